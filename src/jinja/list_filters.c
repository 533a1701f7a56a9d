/* Jinja's filters on collections. Where Jinja gives a generator these give a list marked lazy. */
#include "jinja/library.h"

static Value lazy_list(Arena *arena) {
    Value list = value_list(arena);
    list.list->lazy = true;
    return list;
}

static Value copy_items(const Call *call, Value iterable) {
    TRY(items, value_items(call->render, iterable));
    return value_sequence(call->arena, VALUE_LIST, items.list->items, items.list->count);
}

/* Follows a path such as "a.b.0" from `value`. What is undefined becomes `fallback`, if given. */
static Value follow(Render *render, Value value, Value path, Value fallback) {
    if (value_is_nothing(path))
        return value;
    const char *rest = value_text_or(path, "");
    do {
        size_t length = strcspn(rest, ".");
        Value key = path;
        if (length && strspn(rest, "0123456789") == length)
            key = value_int(g_ascii_strtoll(rest, NULL, 10));
        else if (length != path.length)
            key = value_string(render->arena, rest, length);
        value = value_item(render, value, key);
        if (value.kind == VALUE_UNDEFINED && !value_is_nothing(fallback))
            value = fallback;
        rest += length;
    } while (!value_failed(value) && *rest++);
    return value;
}

/* What lies at `path` in each item, with strings in lower case unless `case_sensitive`. */
static Value keys_of(Render *render, Value items, Value path, bool case_sensitive, Value fallback) {
    Value keys = lazy_list(render->arena);
    ITEMS_EACH (item, items) {
        TRY(key, follow(render, *item, path, fallback));
        if (!case_sensitive && key.kind == VALUE_STRING)
            key = string_change_case(render->arena, key, false);
        value_append(render->arena, keys, key);
        if (!render_has_room(render, 0))
            return FAILED;
    }
    return keys;
}

static Value or_default(Call *call) {
    bool replaced = call->self.kind == VALUE_UNDEFINED ||
                    (value_truth(call->args[1]) && !value_truth(call->self));
    return replaced ? value_or(call->args[0], value_text("")) : call->self;
}

static Value attribute(Call *call) {
    bool is_key = value_present(dict_find(call->self, call->args[0])) &&
                  !native_find(DICT_METHODS, call->args[0].text);
    return is_key ? value_undefined(call->args[0].text)
                  : value_attribute(call->render, call->self, call->args[0]);
}

static Value length(Call *call) {
    int64_t count = value_count(call->self);
    return count < 0 ? value_refuse(call->render, call->self, "have a length") : value_int(count);
}

static Value list(Call *call) {
    return copy_items(call, call->self);
}

enum { FIRST, LAST, RANDOM };

static Value pick(Call *call) {
    TRY(items, value_items(call->render, call->self));
    int32_t count = (int32_t)items.list->count, which = call->native->variant;
    if (!count)
        return value_undefined(NULL);
    return items.list->items[which == FIRST  ? 0
                             : which == LAST ? count - 1
                                             : g_random_int_range(0, count)];
}

static Value join(Call *call) {
    TRY(items, value_items(call->render, call->self));
    size_t mark = render_mark(call->render);
    ITEMS_EACH (item, items) {
        TRY(value, follow(call->render, *item, call->args[1], ABSENT));
        if (item != items.list->items)
            value_print(call->render->buffer, call->args[0]);
        value_print(call->render->buffer, value);
    }
    return render_take(call->render, mark);
}

static Value reverse(Call *call) {
    if (call->self.kind == VALUE_STRING)
        return value_slice(call->render, call->self, NONE, NONE, value_int(-1));
    TRY(items, copy_items(call, call->self));
    list_reverse(items);
    items.list->lazy = true;
    return items;
}

/* Sorting by "a,b" is a stable sort by b and then one by a. */
static Value sort(Call *call) {
    TRY(items, copy_items(call, call->self));
    Value path = call->args[2];
    g_auto(GStrv) paths = path.kind == VALUE_STRING ? g_strsplit(path.text, ",", -1) : NULL;
    for (unsigned left = paths ? g_strv_length(paths) : 1; left-- > 0;) {
        if (paths)
            path = value_string(call->arena, paths[left], strlen(paths[left]));
        TRY(keys, keys_of(call->render, items, path, value_truth(call->args[1]), ABSENT));
        if (value_failed(list_sort(call->render, items, keys, value_truth(call->args[0]))))
            return FAILED;
    }
    return items;
}

static Value pairs(Call *call) {
    Value dict = value_plain(call->self);
    if (dict.kind != VALUE_DICT)
        return dict.kind == VALUE_UNDEFINED ? lazy_list(call->arena)
                                            : value_refuse(call->render, dict, "have items");
    return dict_pairs(call->arena, dict);
}

static Value dict_sort(Call *call) {
    const char *by = value_text_or(call->args[1], "key");
    if (strcmp(by, "key") != 0 && strcmp(by, "value") != 0)
        return jinja_fail(call->render, "\"dictsort\" sorts by \"key\" or by \"value\"");
    if (call->self.kind == VALUE_UNDEFINED && !call->render->lenient)
        return value_refuse(call->render, call->self, "have items");
    TRY(items, pairs(call));
    TRY(keys,
        keys_of(call->render, items, value_int(*by == 'v'), value_truth(call->args[0]), ABSENT));
    return list_sort(call->render, items, keys, value_truth(call->args[2]));
}

static Value unique(Call *call) {
    TRY(items, value_items(call->render, call->self));
    TRY(keys, keys_of(call->render, items, call->args[1], value_truth(call->args[0]), ABSENT));
    Value seen = value_dict(call->arena), kept = lazy_list(call->arena);
    for (uint32_t i = 0; i < keys.list->count; i++) {
        dict_put(call->arena, seen, keys.list->items[i], NONE);
        if (seen.dict->count > kept.list->count)
            value_append(call->arena, kept, items.list->items[i]);
    }
    return kept;
}

/* The variant is -1 for the least and 1 for the greatest. */
static Value extreme(Call *call) {
    TRY(items, value_items(call->render, call->self));
    TRY(keys, keys_of(call->render, items, call->args[1], value_truth(call->args[0]), ABSENT));
    uint32_t best = 0;
    for (uint32_t i = 1; i < keys.list->count; i++) {
        int order;
        if (!value_order(call->render, keys.list->items[i], keys.list->items[best], &order))
            return FAILED;
        if (order * call->native->variant > 0)
            best = i;
    }
    return keys.list->count ? items.list->items[best] : value_undefined(NULL);
}

static Value sum(Call *call) {
    TRY(items, value_items(call->render, call->self));
    Value total = value_or(call->args[1], value_int(0));
    ITEMS_EACH (item, items) {
        TRY(term, follow(call->render, *item, call->args[0], ABSENT));
        if (value_failed(total = value_operate(call->render, OP_ADD, total, term)))
            return FAILED;
    }
    return total;
}

/* Jinja takes a false value, None for one, as having no items here. */
static Value items_if_true(const Call *call) {
    return value_truth(call->self) ? value_items(call->render, call->self)
                                   : value_list(call->arena);
}

/* Splits off the name of a filter or a test, which is ABSENT if there are no arguments. */
static Value shift_name(Render *render, Arguments *arguments) {
    if (!arguments->count)
        return ABSENT;
    arguments->count--;
    return value_str(render, *arguments->items++);
}

static Value map(Call *call) {
    TRY(items, items_if_true(call));
    Arguments arguments = call->rest;
    TRY(name, shift_name(call->render, &arguments));
    Value path = dict_get(arguments.keywords, "attribute");
    if (!value_present(name) && value_present(path))
        return keys_of(call->render, items, path, true, dict_get(arguments.keywords, "default"));
    if (!value_present(name))
        return jinja_fail(call->render, "\"map\" needs a filter or an attribute");
    Value results = lazy_list(call->arena);
    ITEMS_EACH (item, items) {
        TRY(result, filter_apply(call->render, name.text, *item, arguments));
        value_append(call->arena, results, result);
    }
    return results;
}

/* The variant is the verdict of the items that stay. */
static Value select_items(Call *call) {
    TRY(items, items_if_true(call));
    Arguments arguments = call->rest;
    TRY(test, shift_name(call->render, &arguments));
    Value kept = lazy_list(call->arena);
    ITEMS_EACH (item, items) {
        TRY(subject, follow(call->render, *item, call->args[0], ABSENT));
        TRY(verdict, value_present(test) ? test_apply(call->render, test.text, subject, arguments)
                                         : subject);
        if (value_truth(verdict) == call->native->variant)
            value_append(call->arena, kept, *item);
    }
    return kept;
}

static bool has_filler(const Call *call) {
    return value_or(call->args[1], NONE).kind != VALUE_NONE;
}

static Value batch(Call *call) {
    TRY(items, value_items(call->render, call->self));
    int64_t size = call->args[0].integer, count = items.list->count;
    bool fills = has_filler(call);
    if (size < 1)
        return jinja_fail(call->render, "the size of a batch must be positive");
    if (!render_has_room(call->render, 4.0 * (double)count + (fills ? 2.0 * (double)size : 0)))
        return FAILED;
    Value batches = lazy_list(call->arena);
    for (int64_t at = 0; at < count; at += MIN(size, count)) {
        Value part = value_sequence(call->arena, VALUE_LIST, items.list->items + at,
                                    (size_t)MIN(size, count - at));
        while (fills && part.list->count < size)
            value_append(call->arena, part, call->args[1]);
        value_append(call->arena, batches, part);
    }
    return batches;
}

static Value slice(Call *call) {
    TRY(items, value_items(call->render, call->self));
    int64_t wanted = call->args[0].integer, count = items.list->count;
    if (wanted < 1)
        return jinja_fail(call->render, "the number of slices must be positive");
    if (!render_has_room(call->render, 8.0 * (double)wanted))
        return FAILED;
    Value slices = lazy_list(call->arena);
    const Value *at = items.list->items;
    for (int64_t i = 0; i < wanted; i++) {
        bool longer = i < count % wanted;
        Value part = value_sequence(call->arena, VALUE_LIST, at, (size_t)(count / wanted + longer));
        at += part.list->count;
        if (!longer && has_filler(call))
            value_append(call->arena, part, call->args[1]);
        value_append(call->arena, slices, part);
    }
    return slices;
}

static Value group_by(Call *call) {
    static const char *const PARTS[] = {"grouper", "list", NULL};
    Render *render = call->render;
    TRY(items, copy_items(call, call->self));
    TRY(keys, keys_of(render, items, call->args[0], value_truth(call->args[2]), call->args[1]));
    if (value_failed(list_sort(render, items, keys, false)) ||
        value_failed(list_sort(render, keys, keys, false)))
        return FAILED;
    Value groups = value_list(call->arena), members = ABSENT;
    for (uint32_t i = 0; i < items.list->count; i++) {
        if (i == 0 || !value_equal(keys.list->items[i - 1], keys.list->items[i])) {
            TRY(grouper, follow(render, items.list->items[i], call->args[0], call->args[1]));
            members = value_list(call->arena);
            value_append(call->arena, groups,
                         named_tuple(call->arena, PARTS, (Value[]){grouper, members}));
        }
        value_append(call->arena, members, items.list->items[i]);
    }
    return groups;
}

const Native LIST_FILTERS[] = {
    {"default", "| default_value boolean", or_default, 0},
    {"d", "| default_value boolean", or_default, 0},
    {"attr", "name:s", attribute, 0},
    {"length", "", length, 0},
    {"count", "", length, 0},
    {"list", "", list, 0},
    {"first", "", pick, FIRST},
    {"last", "", pick, LAST},
    {"random", "", pick, RANDOM},
    {"join", "| d attribute", join, 0},
    {"reverse", "", reverse, 0},
    {"sort", "| reverse case_sensitive attribute", sort, 0},
    {"items", "", pairs, 0},
    {"dictsort", "| case_sensitive by:s reverse", dict_sort, 0},
    {"unique", "| case_sensitive attribute", unique, 0},
    {"min", "| case_sensitive attribute", extreme, -1},
    {"max", "| case_sensitive attribute", extreme, 1},
    {"sum", "| attribute start", sum, 0},
    {"map", "*", map, 0},
    {"select", "*", select_items, true},
    {"reject", "*", select_items, false},
    {"selectattr", "attribute *", select_items, true},
    {"rejectattr", "attribute *", select_items, false},
    {"batch", "linecount:i | fill_with", batch, 0},
    {"slice", "slices:i | fill_with", slice, 0},
    {"groupby", "attribute | default case_sensitive", group_by, 0},
    {0},
};
