/* Python's itertools, less the functions that never end. Each gives a list. */
#include "jinja/modules.h"

/* A list of the items of each iterable. */
static Value read_pools(Render *render, Arguments iterables) {
    Value pools = value_list(render->arena);
    for (unsigned i = 0; i < iterables.count; i++) {
        TRY(items, value_items(render, iterables.items[i]));
        value_append(render->arena, pools, items);
    }
    return pools;
}

Value itertools_zip(Render *render, Arguments iterables, Value fill) {
    TRY(pools, read_pools(render, iterables));
    Value rows = value_list(render->arena);
    for (uint32_t at = 0; render_step(render); at++) {
        Value row = value_sequence(render->arena, VALUE_TUPLE, NULL, 0);
        unsigned found = 0;
        ITEMS_EACH (pool, pools) {
            found += at < pool->list->count;
            value_append(render->arena, row, at < pool->list->count ? pool->list->items[at] : fill);
        }
        if (!found || (found < iterables.count && !value_present(fill)))
            return rows;
        value_append(render->arena, rows, row);
    }
    return FAILED;
}

static Value zip_longest(Call *call) {
    return itertools_zip(call->render, call->rest,
                         value_or(dict_get(call->rest.keywords, "fillvalue"), NONE));
}

static Value chain(Call *call) {
    TRY(pools, read_pools(call->render, call->rest));
    Value all = value_list(call->arena);
    ITEMS_EACH (pool, pools) {
        if (!render_has_room(call->render, 2.0 * pool->list->count))
            return FAILED;
        ITEMS_EACH (item, *pool)
            value_append(call->arena, all, *item);
    }
    return all;
}

static Value chain_from_iterable(Call *call) {
    TRY(iterables, value_items(call->render, call->args[0]));
    call->rest = (Arguments){iterables.list->items, iterables.list->count, ABSENT};
    return chain(call);
}

static Value chain_call(Render *render, const void *self G_GNUC_UNUSED, Arguments arguments) {
    static const Native CHAIN = {"chain", "*", chain, 0};
    return native_call(render, &CHAIN, ABSENT, arguments);
}

static Value find_chain(Render *render G_GNUC_UNUSED, const void *self G_GNUC_UNUSED,
                        const char *name) {
    static const Native METHODS[] = {{"from_iterable", "iterable", chain_from_iterable, 0}, {0}};
    static const Class TYPE = {"type", METHODS, .call = chain_call};
    static const Object CHAIN = {&TYPE};
    return strcmp(name, "chain") == 0 ? value_object(&CHAIN) : ABSENT;
}

static Value repeat(Call *call) {
    return value_operate(call->render, OP_MULTIPLY,
                         value_sequence(call->arena, VALUE_LIST, call->args, 1), call->args[1]);
}

static Value accumulate(Call *call) {
    TRY(items, value_items(call->render, call->args[0]));
    Value totals = value_list(call->arena), total = ABSENT;
    ITEMS_EACH (item, items) {
        total = value_present(total) ? value_operate(call->render, OP_ADD, total, *item) : *item;
        if (value_failed(total))
            return FAILED;
        value_append(call->arena, totals, total);
    }
    return totals;
}

static Value compress(Call *call) {
    TRY(pairs, itertools_zip(call->render, (Arguments){call->args, 2, ABSENT}, ABSENT));
    Value kept = value_list(call->arena);
    ITEMS_EACH (pair, pairs)
        if (value_truth(pair->list->items[1]))
            value_append(call->arena, kept, pair->list->items[0]);
    return kept;
}

static Value slice(Call *call) {
    TRY(items, value_items(call->render, call->args[0]));
    bool from_start = !value_present(call->args[2]);
    return value_slice(call->render, items, from_start ? NONE : call->args[1],
                       call->args[from_start ? 1 : 2], value_or(call->args[3], NONE));
}

static Value star_map(Call *call) {
    TRY(rows, value_items(call->render, call->args[1]));
    Value results = value_list(call->arena);
    ITEMS_EACH (row, rows) {
        TRY(items, value_items(call->render, *row));
        Arguments arguments = {items.list->items, items.list->count, ABSENT};
        TRY(result, jinja_call(call->render, call->args[0], arguments));
        value_append(call->arena, results, result);
    }
    return results;
}

enum { PRODUCT, PERMUTATIONS, COMBINATIONS, WITH_REPLACEMENT, LONGEST_TUPLE = 256 };

/* Tuples that take one item from each pool in turn, going round the pools until they are full. */
typedef struct {
    Call *call;
    Value pools, results;
    int64_t length;
    uint32_t chosen[LONGEST_TUPLE];
    Value row[LONGEST_TUPLE];
} Choosing;

static bool may_choose(const Choosing *choosing, int64_t place, uint32_t index) {
    int rule = choosing->call->native->variant;
    for (int64_t before = 0; before < place && rule != PRODUCT; before++)
        if (index == choosing->chosen[before]
                ? rule != WITH_REPLACEMENT
                : index < choosing->chosen[before] && rule != PERMUTATIONS)
            return false;
    return true;
}

static bool choose_from(Choosing *choosing, int64_t place) {
    Arena *arena = choosing->call->arena;
    if (place == choosing->length) {
        value_append(arena, choosing->results,
                     value_sequence(arena, VALUE_TUPLE, choosing->row, (size_t)place));
        return true;
    }
    const Sequence *pool = choosing->pools.list->items[place % choosing->pools.list->count].list;
    /* A combination leaves an item for each place after this one. */
    int64_t spared =
        choosing->call->native->variant == COMBINATIONS ? choosing->length - place - 1 : 0;
    for (uint32_t i = 0; i + spared < pool->count; i++) {
        choosing->chosen[place] = i;
        choosing->row[place] = pool->items[i];
        if (!render_step(choosing->call->render) ||
            (may_choose(choosing, place, i) && !choose_from(choosing, place + 1)))
            return false;
    }
    return true;
}

static Value choose(Call *call) {
    bool product = call->native->variant == PRODUCT;
    TRY(pools, read_pools(call->render, product ? call->rest : (Arguments){call->args, 1, ABSENT}));
    Value rounds = product ? value_or(dict_get(call->rest.keywords, "repeat"), value_int(1))
                           : value_or(call->args[1], value_int(pools.list->items->list->count));
    if (!value_is_integer(rounds) || rounds.integer < 0 ||
        (double)rounds.integer * pools.list->count > LONGEST_TUPLE)
        return jinja_fail(call->render, "\"%s\" makes tuples of 0 to %d items", call->native->name,
                          LONGEST_TUPLE);
    Choosing choosing = {call, pools, value_list(call->arena),
                         .length = rounds.integer * pools.list->count};
    return choose_from(&choosing, 0) ? choosing.results : FAILED;
}

static const Native FUNCTIONS[] = {
    {"zip_longest", "*", zip_longest, 0},
    {"repeat", "object times:i", repeat, 0},
    {"accumulate", "iterable", accumulate, 0},
    {"compress", "data selectors", compress, 0},
    {"islice", "iterable start | stop step", slice, 0},
    {"starmap", "function iterable", star_map, 0},
    {"product", "*", choose, PRODUCT},
    {"permutations", "iterable | r:i", choose, PERMUTATIONS},
    {"combinations", "iterable r:i", choose, COMBINATIONS},
    {"combinations_with_replacement", "iterable r:i", choose, WITH_REPLACEMENT},
    {0},
};

const Object ITERTOOLS_MODULE = {&(const Class){"module", FUNCTIONS, .attribute = find_chain}};
