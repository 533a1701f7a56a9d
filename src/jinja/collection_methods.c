/* The methods of Python's list, tuple, dict and set. */
#include "jinja/library.h"

static void note_change(const Call *call) {
    call->render->changed_lent |=
        value_is_sequence(call->self) ? call->self.list->lent : call->self.dict->lent;
}

static Value refuse_missing(const Call *call, Value key) {
    g_autoptr(GString) text = g_string_new(NULL);
    value_repr(text, key);
    return jinja_fail(call->render, "%s is not in the %s", text->str, value_type_name(call->self));
}

static Value copy(Call *call) {
    Value self = call->self;
    if (value_is_sequence(self))
        return value_sequence(call->arena, self.kind, self.list->items, self.list->count);
    Value dict = value_dict(call->arena);
    dict_update(call->arena, dict, self);
    dict.kind = self.kind;
    return dict;
}

static Value clear(Call *call) {
    note_change(call);
    if (call->self.kind == VALUE_LIST)
        call->self.list->count = 0;
    else
        dict_clear(call->self);
    return NONE;
}

static Value append(Call *call) {
    note_change(call);
    value_append(call->arena, call->self, call->args[0]);
    return NONE;
}

static Value extend(Call *call) {
    TRY(items, value_items(call->render, call->args[0]));
    if (!render_has_room(call->render, 2.0 * items.list->count))
        return FAILED;
    note_change(call);
    ITEMS_EACH (item, items)
        value_append(call->arena, call->self, *item);
    return NONE;
}

static Value insert(Call *call) {
    Sequence *list = call->self.list;
    int64_t count = list->count, index = call->args[0].integer;
    index = CLAMP(index < 0 ? index + count : index, 0, count);
    append(call);
    memmove(list->items + index + 1, list->items + index, (size_t)(count - index) * sizeof(Value));
    list->items[index] = call->args[1];
    return NONE;
}

static Value take_out(const Call *call, int64_t index) {
    Sequence *list = call->self.list;
    index += index < 0 ? list->count : 0;
    if (index < 0 || index >= list->count)
        return jinja_fail(call->render, "the list has no such item to pop");
    note_change(call);
    Value item = list->items[index];
    list->count--;
    memmove(list->items + index, list->items + index + 1, (list->count - index) * sizeof(Value));
    return item;
}

static Value pop_item(Call *call) {
    return take_out(call, argument_int(call, 0, -1));
}

static Value index_of(Call *call) {
    int64_t start = argument_int(call, 1, 0), count = call->self.list->count;
    for (int64_t i = start < 0 ? MAX(start + count, 0) : start; i < count; i++)
        if (value_equal(call->self.list->items[i], call->args[0]))
            return value_int(i);
    return refuse_missing(call, call->args[0]);
}

static Value remove_item(Call *call) {
    TRY(index, index_of(call));
    return value_failed(take_out(call, index.integer)) ? FAILED : NONE;
}

static Value count_of(Call *call) {
    int64_t count = 0;
    ITEMS_EACH (item, call->self)
        count += value_equal(*item, call->args[0]);
    return value_int(count);
}

void list_reverse(Value list) {
    Value *items = list.list->items;
    for (uint32_t low = 0, high = list.list->count; low + 1 < high; low++, high--) {
        Value swapped = items[low];
        items[low] = items[high - 1];
        items[high - 1] = swapped;
    }
}

static Value reverse(Call *call) {
    note_change(call);
    list_reverse(call->self);
    return NONE;
}

typedef struct {
    Render *render;
    bool reverse, failed;
} Sorting;

static int compare_entries(const void *left, const void *right, void *data) {
    Sorting *sorting = data;
    int order = 0;
    sorting->failed = sorting->failed || !value_order(sorting->render, ((const Entry *)left)->key,
                                                      ((const Entry *)right)->key, &order);
    return sorting->reverse ? -order : order;
}

Value list_sort(Render *render, Value list, Value keys, bool reverse) {
    uint32_t count = list.list->count;
    g_autofree Entry *entries = g_new(Entry, count);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (Entry){keys.list->items[i], list.list->items[i]};
    Sorting sorting = {render, reverse, false};
    g_qsort_with_data(entries, (int)count, sizeof(Entry), compare_entries, &sorting);
    for (uint32_t i = 0; i < count; i++)
        list.list->items[i] = entries[i].value;
    return sorting.failed ? FAILED : list;
}

static Value sort(Call *call) {
    note_change(call);
    Value sorted = list_sort(call->render, call->self, call->self, value_truth(call->args[0]));
    return value_failed(sorted) ? FAILED : NONE;
}

const Native LIST_METHODS[] = {
    {"append", "object", append, 0},
    {"extend", "iterable", extend, 0},
    {"insert", "index:i object", insert, 0},
    {"pop", "| index:i", pop_item, 0},
    {"remove", "value", remove_item, 0},
    {"index", "value | start:i", index_of, 0},
    {"count", "value", count_of, 0},
    {"reverse", "", reverse, 0},
    {"sort", "| reverse", sort, 0},
    {"copy", "", copy, 0},
    {"clear", "", clear, 0},
    {0},
};

const Native TUPLE_METHODS[] = {
    {"index", "value | start:i", index_of, 0},
    {"count", "value", count_of, 0},
    {0},
};

Value dict_pairs(Arena *arena, Value dict) {
    Value pairs = value_list(arena);
    ENTRIES_EACH (entry, dict)
        value_append(arena, pairs, value_pair(arena, entry->key, entry->value));
    return pairs;
}

static Value put_pairs(Render *render, Value dict, Value iterable) {
    bool has_items =
        iterable.kind == VALUE_OBJECT && native_find(iterable.object->class->methods, "items");
    TRY(pairs, value_items(render, has_items ? value_call_method(render, iterable, "items", NULL, 0)
                                             : iterable));
    ITEMS_EACH (item, pairs) {
        TRY(pair, value_items(render, *item));
        if (pair.list->count != 2)
            return jinja_fail(render, "a dict is made of pairs, not of %u values",
                              pair.list->count);
        dict_put(render->arena, dict, pair.list->items[0], pair.list->items[1]);
    }
    return dict;
}

Value dict_fill(Render *render, Value dict, Arguments arguments) {
    if (arguments.count > 1)
        return jinja_fail(render, "a dict is filled from one value, not %u", arguments.count);
    if (arguments.count && value_plain(*arguments.items).kind == VALUE_DICT)
        dict_update(render->arena, dict, value_plain(*arguments.items));
    else if (arguments.count && value_failed(put_pairs(render, dict, *arguments.items)))
        return FAILED;
    dict_update(render->arena, dict, arguments.keywords);
    return dict;
}

static Value get(Call *call) {
    return value_or(dict_find(call->self, call->args[0]), value_or(call->args[1], NONE));
}

static Value keys(Call *call) {
    return value_items(call->render, call->self);
}

static Value values(Call *call) {
    Value list = value_list(call->arena);
    ENTRIES_EACH (entry, call->self)
        value_append(call->arena, list, entry->value);
    return list;
}

static Value items(Call *call) {
    return dict_pairs(call->arena, call->self);
}

static Value update(Call *call) {
    note_change(call);
    return value_failed(dict_fill(call->render, call->self, call->rest)) ? FAILED : NONE;
}

/* setdefault() and a set's add(). */
static Value set_default(Call *call) {
    note_change(call);
    Value value = get(call);
    dict_put(call->arena, call->self, call->args[0], value);
    return value;
}

/* pop(), and a set's remove() and discard(). The variant allows a missing key. */
static Value pop_key(Call *call) {
    note_change(call);
    Value removed = value_or(dict_remove(call->self, call->args[0]), call->args[1]);
    if (value_present(removed) || call->native->variant)
        return value_or(removed, NONE);
    return refuse_missing(call, call->args[0]);
}

static Value pop_last(Call *call) {
    const Dict *dict = call->self.dict;
    if (!dict->count)
        return jinja_fail(call->render, "the %s is empty", value_type_name(call->self));
    Value key = call->args[0] = dict->entries[dict->count - 1].key;
    TRY(value, pop_key(call));
    return call->self.kind == VALUE_SET ? key : value_pair(call->arena, key, value);
}

static Value from_keys(Call *call) {
    TRY(names, value_items(call->render, call->args[0]));
    Value dict = value_dict(call->arena);
    ITEMS_EACH (name, names)
        dict_put(call->arena, dict, *name, value_or(call->args[1], NONE));
    return dict;
}

const Native DICT_METHODS[] = {
    {"get", "key | default", get, 0},
    {"items", "", items, 0},
    {"keys", "", keys, 0},
    {"values", "", values, 0},
    {"update", "*", update, 0},
    {"setdefault", "key | default", set_default, 0},
    {"pop", "key | default", pop_key, false},
    {"popitem", "", pop_last, 0},
    {"fromkeys", "iterable | value", from_keys, 0},
    {"copy", "", copy, 0},
    {"clear", "", clear, 0},
    {0},
};

Value value_set(Render *render, Value iterable) {
    TRY(members, value_items(render, iterable));
    Value set = value_dict(render->arena);
    set.kind = VALUE_SET;
    ITEMS_EACH (member, members)
        dict_put(render->arena, set, *member, NONE);
    return set;
}

Value set_filter(Arena *arena, Value left, Value right, bool inside) {
    Value set = value_dict(arena);
    set.kind = VALUE_SET;
    ENTRIES_EACH (entry, left)
        if (value_present(dict_find(right, entry->key)) == inside)
            dict_put(arena, set, entry->key, NONE);
    return set;
}

enum { UNION, UPDATE, INTERSECTION, DIFFERENCE, SYMMETRIC_DIFFERENCE, SUBSET, SUPERSET, DISJOINT };

static Value combine(Call *call) {
    int how = call->native->variant;
    if (how == UPDATE)
        note_change(call);
    Value set = how == UPDATE ? call->self : copy(call);
    for (unsigned i = 0; i < call->rest.count; i++) {
        TRY(other, value_set(call->render, call->rest.items[i]));
        if (how != UNION && how != UPDATE)
            set = set_filter(call->arena, set, other, how == INTERSECTION);
        if (how == SYMMETRIC_DIFFERENCE)
            other = set_filter(call->arena, other, call->self, false);
        if (how != INTERSECTION && how != DIFFERENCE)
            dict_update(call->arena, set, other);
    }
    return how == UPDATE ? NONE : set;
}

static Value relate(Call *call) {
    TRY(other, value_set(call->render, call->args[0]));
    uint32_t shared = set_filter(call->arena, call->self, other, true).dict->count;
    int how = call->native->variant;
    return value_bool(shared ==
                      (how == DISJOINT ? 0 : (how == SUBSET ? call->self : other).dict->count));
}

const Native SET_METHODS[] = {
    {"add", "element", set_default, 0},
    {"remove", "element", pop_key, false},
    {"discard", "element", pop_key, true},
    {"pop", "", pop_last, 0},
    {"union", "*", combine, UNION},
    {"update", "*", combine, UPDATE},
    {"intersection", "*", combine, INTERSECTION},
    {"difference", "*", combine, DIFFERENCE},
    {"symmetric_difference", "*", combine, SYMMETRIC_DIFFERENCE},
    {"issubset", "other", relate, SUBSET},
    {"issuperset", "other", relate, SUPERSET},
    {"isdisjoint", "other", relate, DISJOINT},
    {"copy", "", copy, 0},
    {"clear", "", clear, 0},
    {0},
};
