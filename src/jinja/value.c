/* Making values, and what can be said of any value: its truth, its equals and its type. */
#include "jinja/object.h"

enum { FIRST_CAPACITY = 4 };

Value value_string(Arena *arena, const char *text, size_t length) {
    return (Value){VALUE_STRING, (uint32_t)length, .text = arena_strndup(arena, text, length)};
}

Value value_sequence(Arena *arena, ValueKind kind, const Value *items, size_t count) {
    uint32_t capacity = count ? (uint32_t)count : FIRST_CAPACITY;
    Sequence *list = arena_alloc(arena, sizeof(Sequence) + capacity * sizeof(Value));
    *list = (Sequence){.items = (Value *)(list + 1), .count = count, .capacity = capacity};
    if (count)
        memcpy(list->items, items, count * sizeof(Value));
    return (Value){.kind = kind, .list = list};
}

Value value_list(Arena *arena) {
    return value_sequence(arena, VALUE_LIST, NULL, 0);
}

Value value_pair(Arena *arena, Value first, Value second) {
    return value_sequence(arena, VALUE_TUPLE, (Value[]){first, second}, 2);
}

/* The old items stay where they were, so a loop over them survives the growth. */
void value_append(Arena *arena, Value list, Value item) {
    Sequence *sequence = list.list;
    if (sequence->count == sequence->capacity) {
        sequence->capacity *= 2;
        sequence->items = memcpy(arena_array(arena, Value, sequence->capacity), sequence->items,
                                 sequence->count * sizeof(Value));
    }
    sequence->items[sequence->count++] = item;
}

Value value_plain(Value value) {
    if (value.kind == VALUE_OBJECT && value.object->class->plain)
        return value.object->class->plain(value.object);
    return value;
}

bool value_truth(Value value) {
    if (value.kind == VALUE_OBJECT && value.object->class->truth)
        return value.object->class->truth(value.object);
    value = value_plain(value);
    switch (value.kind) {
    case VALUE_BOOL:
    case VALUE_INT:
        return value.integer != 0;
    case VALUE_FLOAT:
        return value.real != 0;
    case VALUE_STRING:
        return value.length > 0;
    case VALUE_LIST:
    case VALUE_TUPLE:
        return value.list->count > 0 || value.list->lazy;
    case VALUE_DICT:
    case VALUE_SET:
        return value.dict->count > 0;
    default:
        return value.kind == VALUE_OBJECT;
    }
}

static bool equal_at(Value left, Value right, unsigned depth);

static bool sequences_equal(const Sequence *left, const Sequence *right, unsigned depth) {
    if (left->count != right->count)
        return false;
    for (uint32_t i = 0; i < left->count; i++)
        if (!equal_at(left->items[i], right->items[i], depth))
            return false;
    return true;
}

static bool dicts_equal(Value left, Value right, unsigned depth) {
    if (left.dict->count != right.dict->count)
        return false;
    ENTRIES_EACH (entry, left)
        if (!equal_at(entry->value, dict_find(right, entry->key), depth))
            return false;
    return true;
}

static bool equal_at(Value left, Value right, unsigned depth) {
    if (left.kind == VALUE_OBJECT) {
        const Class *class = left.object->class;
        if (value_as(right, class) && class->compare)
            return class->compare(left.object, right.object) == 0;
    }
    left = value_plain(left);
    right = value_plain(right);
    if (value_is_integer(left) && value_is_integer(right))
        return left.integer == right.integer;
    if (value_is_number(left) && value_is_number(right))
        return value_real(left) == value_real(right);
    if (left.kind != right.kind || depth > VALUE_DEPTH_LIMIT)
        return false;
    switch (left.kind) {
    case VALUE_STRING:
        return left.length == right.length && memcmp(left.text, right.text, left.length) == 0;
    case VALUE_LIST:
    case VALUE_TUPLE:
        return left.list == right.list || sequences_equal(left.list, right.list, depth + 1);
    case VALUE_DICT:
    case VALUE_SET:
        return left.dict == right.dict || dicts_equal(left, right, depth + 1);
    case VALUE_OBJECT:
        return left.object == right.object;
    default:
        return true;
    }
}

bool value_equal(Value left, Value right) {
    return equal_at(left, right, 0);
}

const char *value_type_name(Value value) {
    static const char *const NAMES[] = {
        [VALUE_NONE] = "NoneType", [VALUE_BOOL] = "bool",  [VALUE_INT] = "int",
        [VALUE_FLOAT] = "float",   [VALUE_STRING] = "str", [VALUE_LIST] = "list",
        [VALUE_TUPLE] = "tuple",   [VALUE_DICT] = "dict",  [VALUE_SET] = "set",
    };
    if (value.kind == VALUE_OBJECT)
        return value.object->class->name;
    return value.kind < VALUE_NONE ? "Undefined" : NAMES[value.kind];
}

static bool is_bounded(Value value, unsigned depth, size_t *count) {
    if (depth > VALUE_DEPTH_LIMIT || ++*count > VALUE_COUNT_LIMIT)
        return false;
    value = value_plain(value);
    if (value_is_sequence(value)) {
        ITEMS_EACH (item, value)
            if (!is_bounded(*item, depth + 1, count))
                return false;
    } else if (value.kind == VALUE_DICT || value.kind == VALUE_SET) {
        ENTRIES_EACH (entry, value)
            if (!is_bounded(entry->key, depth + 1, count) ||
                !is_bounded(entry->value, depth + 1, count))
                return false;
    }
    return true;
}

bool value_is_bounded(Value value) {
    size_t count = 0;
    return is_bounded(value, 0, &count);
}

Value value_lend(Value value) {
    if (value_is_sequence(value)) {
        value.list->lent = true;
        ITEMS_EACH (item, value)
            value_lend(*item);
    } else if (value.kind == VALUE_DICT || value.kind == VALUE_SET) {
        value.dict->lent = true;
        ENTRIES_EACH (entry, value)
            value_lend(entry->value);
    }
    return value;
}
