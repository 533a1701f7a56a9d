/* Functions and objects written in C. */
#pragma once

#include "jinja/operators.h"

enum { PARAMETER_LIMIT = 10 };

typedef struct Native Native;

/* A call of a native function, with its arguments matched to its parameters. */
typedef struct {
    Render *render;
    Arena *arena;
    const Native *native;
    Value self;                  /* what a method, filter or test applies to */
    Value args[PARAMETER_LIMIT]; /* ABSENT where an optional one was not given */
    Arguments rest;              /* what `*` took */
} Call;

struct Native {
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
    const Native *methods; /* ended by one without a name */
    /* `self.name` and `self[key]`, or ABSENT. Each is tried when the other finds nothing. */
    Value (*attribute)(Render *render, const void *self, const char *name);
    Value (*item)(Render *render, const void *self, Value key);
    Value (*call)(Render *render, const void *self, Arguments arguments);
    /* The list, dict or number that stands for the object wherever one of those is needed. */
    Value (*plain)(const void *self);
    void (*print)(GString *out, const void *self, bool repr);
    /* Orders two objects of this class, as strcmp does. Without it, each equals only itself. */
    int (*compare)(const void *self, const void *other);
    /* Arithmetic in which either side is of this class; or ABSENT. */
    Value (*operate)(Render *render, Operator op, Value left, Value right);
    bool (*truth)(const void *self);
    bool is_mapping; /* passes the test `mapping`, though no dict stands for it */
};

/* The object in `value` if it is of `class`, else NULL. */
static inline const void *value_as(Value value, const Class *class) {
    return value.kind == VALUE_OBJECT && value.object->class == class ? value.object : NULL;
}

/* A tuple whose items are also attributes. Borrows `names`, which ends in NULL. */
Value named_tuple(Arena *arena, const char *const *names, const Value *items);

/* Calls `value.name(items...)`. */
Value value_call_method(Render *render, Value value, const char *name, const Value *items,
                        unsigned count);

/* The function called `name` in a table, or NULL. */
const Native *native_find(const Native *table, const char *name);
/* A callable value. `self` may be ABSENT. */
Value native_bind(Arena *arena, const Native *function, Value self);
Value native_call(Render *render, const Native *function, Value self, Arguments arguments);

static inline int64_t argument_int(const Call *call, unsigned index, int64_t fallback) {
    return value_present(call->args[index]) ? call->args[index].integer : fallback;
}
static inline bool argument_bool(const Call *call, unsigned index, bool fallback) {
    return value_present(call->args[index]) ? value_truth(call->args[index]) : fallback;
}

/* Building a string: note the mark, append to render->buffer, then take what lies after the mark.
 * Others may build strings in between. Taking fails if the buffer is full. */
size_t render_mark(Render *render);
Value render_take(Render *render, size_t mark);
static inline bool render_is_full(const Render *render) {
    return render->buffer->len > JINJA_TEXT_LIMIT;
}
/* Reports text that is past the limit. */
Value render_refuse_text(Render *render);
Value render_printf(Render *render, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Appends `text` to the buffer `count` times, or until that is full. */
void render_repeat(Render *render, const char *text, size_t length, int64_t count);

/* These fail, with an error that names the limit, once the render has no room for `count` more
 * values, and once it has taken too many steps or has been interrupted. */
bool render_has_room(Render *render, double count);
bool render_step(Render *render);
