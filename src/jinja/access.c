/* Looking into values: attributes, items, slices and iteration. */
#include "jinja/library.h"

static const Native *methods_of(Value value) {
    static const Native *const METHODS[VALUE_OBJECT] = {
        [VALUE_STRING] = STRING_METHODS, [VALUE_LIST] = LIST_METHODS, [VALUE_TUPLE] = TUPLE_METHODS,
        [VALUE_DICT] = DICT_METHODS,     [VALUE_SET] = SET_METHODS,
    };
    return value.kind == VALUE_OBJECT ? value.object->class->methods : METHODS[value.kind];
}

static Value find_attribute(Render *render, Value value, const char *name) {
    const Native *method = native_find(methods_of(value), name);
    if (method)
        return native_bind(render->arena, method, value);
    if (value.kind == VALUE_OBJECT && value.object->class->attribute)
        return value.object->class->attribute(render, value.object, name);
    return ABSENT;
}

static Value character_at(Arena *arena, const char *at) {
    return value_string(arena, at, (size_t)(g_utf8_next_char(at) - at));
}

static Value find_item(Render *render, Value value, Value key) {
    if (value.kind == VALUE_OBJECT && value.object->class->item) {
        Value item = value.object->class->item(render, value.object, key);
        if (value_present(item))
            return item;
    }
    value = value_plain(value);
    if (value.kind == VALUE_DICT)
        return dict_find(value, key);
    if (!value_is_integer(key) || (value.kind != VALUE_STRING && !value_is_sequence(value)))
        return ABSENT;
    int64_t count = value_count(value), index = key.integer < 0 ? key.integer + count : key.integer;
    if (index < 0 || index >= count)
        return ABSENT;
    if (value.kind == VALUE_STRING)
        return character_at(render->arena, g_utf8_offset_to_pointer(value.text, index));
    return value.list->items[index];
}

static Value look_into_undefined(Render *render, Value value) {
    return render->lenient ? value : value_refuse(render, value, "be looked into");
}

Value value_attribute(Render *render, Value value, Value name) {
    if (value.kind == VALUE_UNDEFINED)
        return look_into_undefined(render, value);
    Value found = find_attribute(render, value, name.text);
    if (!value_present(found))
        found = find_item(render, value, name);
    return value_or(found, value_undefined(name.text));
}

Value value_item(Render *render, Value value, Value key) {
    if (value.kind == VALUE_UNDEFINED)
        return look_into_undefined(render, value);
    Value found = find_item(render, value, key);
    if (!value_present(found) && key.kind == VALUE_STRING)
        found = find_attribute(render, value, key.text);
    return value_or(found, value_undefined(value_text_or(key, NULL)));
}

static int64_t slice_bound(Value bound, int64_t count, int64_t step, bool is_start) {
    int64_t lowest = step < 0 ? -1 : 0, highest = count + lowest;
    if (bound.kind == VALUE_NONE)
        return is_start == (step > 0) ? lowest : highest;
    int64_t index = bound.integer < 0 ? bound.integer + count : bound.integer;
    return CLAMP(index, lowest, highest);
}

static Value slice_string(Render *render, Value string, int64_t from, int64_t to, int64_t step) {
    size_t mark = render_mark(render);
    const char *at = string.text;
    for (int64_t i = from, before = 0; step > 0 ? i < to : i > to; before = i, i += step) {
        at = g_utf8_offset_to_pointer(at, i - before);
        g_string_append_len(render->buffer, at, g_utf8_next_char(at) - at);
    }
    return render_take(render, mark);
}

static bool is_bound(Value value) {
    return value.kind == VALUE_NONE || value_is_integer(value);
}

Value value_slice(Render *render, Value value, Value start, Value stop, Value step) {
    if (value.kind == VALUE_UNDEFINED)
        return look_into_undefined(render, value);
    value = value_plain(value);
    if (value.kind != VALUE_STRING && !value_is_sequence(value))
        return value_refuse(render, value, "be sliced");
    if (!is_bound(start) || !is_bound(stop) || !is_bound(step))
        return jinja_fail(render, "the bounds of a slice must be integers");
    int64_t by = step.kind == VALUE_NONE ? 1 : CLAMP(step.integer, -INT32_MAX, INT32_MAX);
    if (by == 0)
        return jinja_fail(render, "the step of a slice cannot be zero");
    int64_t count = value_count(value);
    int64_t from = slice_bound(start, count, by, true), to = slice_bound(stop, count, by, false);
    if (value.kind == VALUE_STRING)
        return slice_string(render, value, from, to, by);
    Value slice = value_sequence(render->arena, value.kind, NULL, 0);
    for (int64_t i = from; by > 0 ? i < to : i > to; i += by)
        value_append(render->arena, slice, value.list->items[i]);
    return render_has_room(render, 0) ? slice : FAILED;
}

int64_t value_count(Value value) {
    value = value_plain(value);
    if (value.kind == VALUE_STRING)
        return string_count(value.text, value.length);
    if (value_is_sequence(value))
        return value.list->count;
    if (value.kind == VALUE_DICT || value.kind == VALUE_SET)
        return value.dict->count;
    return value.kind == VALUE_UNDEFINED ? 0 : -1;
}

bool value_is_iterable(Value value) {
    return value.kind == VALUE_STRING || value_count(value) >= 0;
}

Value value_items(Render *render, Value value) {
    value = value_plain(value);
    if (value_is_sequence(value) || value_failed(value))
        return value;
    if (!value_is_iterable(value))
        return value_refuse(render, value, "be looped over");
    if (!render_has_room(render, 4.0 * (double)value_count(value)))
        return FAILED;
    Value items = value_list(render->arena);
    if (value.kind == VALUE_STRING) {
        for (const char *at = value.text; *at; at = g_utf8_next_char(at))
            value_append(render->arena, items, character_at(render->arena, at));
    } else if (value.kind != VALUE_UNDEFINED) {
        ENTRIES_EACH (entry, value)
            value_append(render->arena, items, entry->key);
    }
    return items;
}

Value value_call_method(Render *render, Value value, const char *name, const Value *items,
                        unsigned count) {
    TRY(method, value_failed(value) ? FAILED : value_attribute(render, value, value_text(name)));
    return jinja_call(render, method, (Arguments){items, count, ABSENT});
}

typedef struct {
    Object object;
    const char *const *names;
    Value items;
} NamedTuple;

static Value named_tuple_items(const void *self) {
    return ((const NamedTuple *)self)->items;
}

static Value named_tuple_attribute(Render *render G_GNUC_UNUSED, const void *self,
                                   const char *name) {
    const NamedTuple *tuple = self;
    for (size_t i = 0; tuple->names[i]; i++)
        if (strcmp(name, tuple->names[i]) == 0)
            return tuple->items.list->items[i];
    return ABSENT;
}

Value named_tuple(Arena *arena, const char *const *names, const Value *items) {
    static const Class CLASS = {"tuple", .attribute = named_tuple_attribute,
                                .plain = named_tuple_items};
    NamedTuple *tuple = arena_create(arena, NamedTuple);
    *tuple = (NamedTuple){
        {&CLASS}, names, value_sequence(arena, VALUE_TUPLE, items, g_strv_length((char **)names))};
    return value_object(tuple);
}
