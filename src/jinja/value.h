/* Python's values, as templates see them. A Value is two words and is passed by value; what it
 * points to lives in an arena. Nothing here can fail: operations that can are in operators.h. */
#pragma once

#include "base/yaml.h"

#include <string.h>

/* On data that leaves a template: see value_is_bounded. */
enum { VALUE_DEPTH_LIMIT = YAML_DEPTH_LIMIT, VALUE_COUNT_LIMIT = YAML_NODE_LIMIT };

typedef enum {
    VALUE_ABSENT,    /* no such key, attribute or argument; templates never see one */
    VALUE_FAILED,    /* the render is being abandoned: pass it up */
    VALUE_UNDEFINED, /* Jinja's; `text` is the name that was asked for, or NULL */
    VALUE_NONE,
    VALUE_BOOL, /* `integer` is 0 or 1 */
    VALUE_INT,
    VALUE_FLOAT,
    VALUE_STRING,
    VALUE_LIST,
    VALUE_TUPLE,
    VALUE_DICT,
    VALUE_SET, /* a Dict whose values are unused */
    VALUE_OBJECT,
} ValueKind;

typedef struct Sequence Sequence;
typedef struct Dict Dict;
typedef struct Class Class;

/* A host's own struct starts with this. See object.h. */
typedef struct {
    const Class *class;
} Object;

typedef struct {
    ValueKind kind;
    uint32_t length; /* of a string, in bytes */
    union {
        int64_t integer;
        double real;
        const char *text; /* UTF-8, ending in a NUL */
        Sequence *list;   /* of a list or a tuple */
        Dict *dict;
        const Object *object;
    };
} Value;

struct Sequence {
    Value *items;
    uint32_t count, capacity;
    bool lent; /* see value_lend */
    bool lazy; /* an iterator in Python, which is true even when it is empty */
};

typedef struct {
    Value key, value;
} Entry;

/* Keeps the order of insertion. */
struct Dict {
    Entry *entries;
    uint32_t *slots; /* a hash index of entry numbers plus one; NULL while the dict is small */
    uint32_t count, capacity;
    bool lent;
};

#define ABSENT ((Value){.kind = VALUE_ABSENT})
#define FAILED ((Value){.kind = VALUE_FAILED})
#define NONE ((Value){.kind = VALUE_NONE})

/* Loop over the items of a list or tuple, and the entries of a dict or set, in place. */
#define ITEMS_EACH(item, sequence)                                                                 \
    for (Value *item = (sequence).list->items, *item##_end = item + (sequence).list->count;        \
         item != item##_end; item++)
#define ENTRIES_EACH(entry, mapping)                                                               \
    for (Entry *entry = (mapping).dict->entries, *entry##_end = entry + (mapping).dict->count;     \
         entry != entry##_end; entry++)

/* Declares a Value, and returns from the enclosing function if it is FAILED. */
#define TRY(name, expression)                                                                      \
    Value name = (expression);                                                                     \
    if (value_failed(name))                                                                        \
    return FAILED

static inline Value value_undefined(const char *name) {
    return (Value){.kind = VALUE_UNDEFINED, .text = name};
}
static inline Value value_bool(bool truth) {
    return (Value){.kind = VALUE_BOOL, .integer = truth};
}
static inline Value value_int(int64_t integer) {
    return (Value){.kind = VALUE_INT, .integer = integer};
}
static inline Value value_float(double real) {
    return (Value){.kind = VALUE_FLOAT, .real = real};
}
/* Borrows `text`. NULL gives None. */
static inline Value value_text(const char *text) {
    return text ? (Value){.kind = VALUE_STRING, .length = (uint32_t)strlen(text), .text = text}
                : NONE;
}
/* `object` starts with an Object. */
static inline Value value_object(const void *object) {
    return (Value){.kind = VALUE_OBJECT, .object = object};
}
/* Copies `text`. */
Value value_string(Arena *arena, const char *text, size_t length);
Value value_list(Arena *arena);
/* A list or a tuple with a copy of `items`. */
Value value_sequence(Arena *arena, ValueKind kind, const Value *items, size_t count);
Value value_pair(Arena *arena, Value first, Value second);
Value value_dict(Arena *arena);

static inline bool value_failed(Value value) {
    return value.kind == VALUE_FAILED;
}
static inline bool value_present(Value value) {
    return value.kind != VALUE_ABSENT;
}
/* Absent, undefined or None. */
static inline bool value_is_nothing(Value value) {
    return value.kind <= VALUE_NONE;
}
static inline bool value_is_integer(Value value) {
    return value.kind == VALUE_INT || value.kind == VALUE_BOOL;
}
static inline bool value_is_number(Value value) {
    return value_is_integer(value) || value.kind == VALUE_FLOAT;
}
static inline bool value_is_sequence(Value value) {
    return value.kind == VALUE_LIST || value.kind == VALUE_TUPLE;
}
static inline Value value_or(Value value, Value fallback) {
    return value_present(value) ? value : fallback;
}
/* The text of a string; `fallback` for any other kind. */
static inline const char *value_text_or(Value value, const char *fallback) {
    return value.kind == VALUE_STRING ? value.text : fallback;
}
static inline double value_real(Value number) {
    return number.kind == VALUE_FLOAT ? number.real : (double)number.integer;
}

void value_append(Arena *arena, Value list, Value item);

/* The value under a key. ABSENT if there is none, or if `dict` is of another kind. */
Value dict_find(Value dict, Value key);
Value dict_get(Value dict, const char *key);
void dict_put(Arena *arena, Value dict, Value key, Value value);
/* Borrows `key`. */
void dict_set(Arena *arena, Value dict, const char *key, Value value);
/* Puts every entry of `from`, unless that is of another kind. */
void dict_update(Arena *arena, Value dict, Value from);
void dict_clear(Value dict);
/* Returns the value that was removed, or ABSENT. */
Value dict_remove(Value dict, Value key);

bool value_truth(Value value);
bool value_equal(Value left, Value right);
/* "str", "list", "NoneType" ... */
const char *value_type_name(Value value);
/* Append Python's str() and repr(). They stop early once `out` passes JINJA_TEXT_LIMIT. */
void value_print(GString *out, Value value);
void value_repr(GString *out, Value value);

/* For an object that stands for a list, a dict or a number, that value; else `value` itself. */
Value value_plain(Value value);
/* Whether the value is within the limits above, which one that holds itself is not. The functions
 * below need that. */
bool value_is_bounded(Value value);

/* Marks the lists and dicts in `value`, so that a render that changes one sets `changed_lent`.
 * Until then the value may go from render to render. */
Value value_lend(Value value);

/* NULL gives None. Strings are borrowed from YAML, and copied from JSON. */
Value value_from_yaml(Arena *arena, const Yaml *yaml);
Value value_from_json(Arena *arena, const json_t *json);
/* A deep copy, all placed at `span`. Objects become their text, and what is undefined null. */
Yaml *value_to_yaml(Arena *arena, Value value, Span span);
