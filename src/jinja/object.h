/* Functions and objects written in C. */
#pragma once

#include "jinja/jinja.h"

enum { PARAMETER_LIMIT = 10 };

typedef struct Function Function;

/* A call of a native function, with its arguments matched to its parameters. */
typedef struct {
    Render *render;
    Arena *arena;
    const Function *function;
    Value self;                  /* what a method, filter or test applies to */
    Value args[PARAMETER_LIMIT]; /* ABSENT where an optional one was not given */
    Arguments rest;              /* what `*` took */
} Call;

struct Function {
    const char *name;
    /* Parameter names between spaces: "old:s new:s | count:i". Those after `|` are optional. `:s`
     * demands a string and `:i` an integer; None counts as not given for an optional one of these.
     * A final `*` takes any other arguments. */
    const char *parameters;
    Value (*run)(Call *call);
    int variant; /* for `run`, where several functions share one */
};

/* The behaviour of a kind of object. All but the name may be NULL. */
struct Class {
    const char *name;
    const Function *methods; /* ended by one without a name */
    /* `self.name` and `self[key]`, or ABSENT. Each is tried when the other finds nothing. */
    Value (*attribute)(Render *render, const void *self, const char *name);
    Value (*item)(Render *render, const void *self, Value key);
    Value (*call)(Render *render, const void *self, Arguments arguments);
    /* The list or dict that stands for the object in loops, `in`, `length`, slices and JSON. */
    Value (*contents)(const void *self);
    void (*print)(GString *out, const void *self, bool repr);
    /* Orders two objects of this class, as strcmp does. Without it, each equals only itself. */
    int (*compare)(const void *self, const void *other);
    /* `left + right` or `left - right`, where either is of this class; or ABSENT. */
    Value (*add)(Render *render, Value left, Value right, bool subtract);
    bool (*truth)(const void *self);
};

/* The object in `value` if it is of `class`, else NULL. */
static inline const void *value_as(Value value, const Class *class) {
    return value.kind == VALUE_OBJECT && value.object->class == class ? value.object : NULL;
}

/* The function called `name` in a table, or NULL. */
const Function *function_find(const Function *table, const char *name);
/* A callable value. `self` may be ABSENT. */
Value function_bind(Arena *arena, const Function *function, Value self);
Value function_call(Render *render, const Function *function, Value self, Arguments arguments);
