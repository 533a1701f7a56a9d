/* The functions that every template has: range, dict, namespace, cycler and joiner. */
#include "jinja/library.h"

#include <math.h>

static Value range(Call *call) {
    bool from_zero = !value_present(call->args[1]);
    int64_t at = from_zero ? 0 : call->args[0].integer, stop = call->args[!from_zero].integer;
    int64_t step = argument_int(call, 2, 1);
    if (step == 0)
        return jinja_fail(call->render, "the step of a range cannot be zero");
    if (!render_has_room(call->render, 3 * fmax(((double)stop - (double)at) / (double)step, 0)))
        return FAILED;
    Value numbers = value_list(call->arena);
    while (step > 0 ? at < stop : at > stop) {
        value_append(call->arena, numbers, value_int(at));
        if (__builtin_add_overflow(at, step, &at))
            break;
    }
    return numbers;
}

static Value dict(Call *call) {
    return dict_fill(call->render, value_dict(call->arena), call->rest);
}

/* The state of a namespace, a cycler or a joiner. */
typedef struct {
    Object object;
    Value value;
    uint32_t position;
    /* Of a namespace: by name, the room after each string that only the namespace has seen. */
    Value room;
} Holder;

static Value holder_new(Arena *arena, const Class *class, Value value) {
    Holder *holder = arena_create(arena, Holder);
    *holder = (Holder){{class}, value, 0, value_dict(arena)};
    return value_failed(value) ? FAILED : value_object(holder);
}

static Value namespace_attribute(Render *render G_GNUC_UNUSED, const void *self, const char *name) {
    const Holder *holder = self;
    dict_remove(holder->room, value_text(name));
    return dict_get(holder->value, name);
}

static const Class NAMESPACE = {"Namespace", .attribute = namespace_attribute};

bool namespace_set(Arena *arena, Value namespace, Value name, Value value) {
    const Holder *holder = value_as(namespace, &NAMESPACE);
    if (holder) {
        dict_remove(holder->room, name);
        dict_put(arena, holder->value, name, value);
    }
    return holder;
}

Value namespace_peek(Value namespace, Value name) {
    const Holder *holder = value_as(namespace, &NAMESPACE);
    return holder ? dict_find(holder->value, name) : ABSENT;
}

Value namespace_extend(Render *render, Value namespace, Value name, Value start, Value more) {
    const Holder *holder = value_as(namespace, &NAMESPACE);
    size_t length = (size_t)start.length + more.length;
    if (length > JINJA_TEXT_LIMIT)
        return render_refuse_text(render);
    Value now = dict_find(holder->value, name), room = dict_find(holder->room, name);
    bool unseen = value_present(room) && now.text == start.text && now.length == start.length;
    char *text = (char *)start.text;
    if (!unseen || room.integer < more.length) {
        room = value_int((int64_t)(more.length + (unseen ? length : 0)));
        text = memcpy(arena_alloc(render->arena, start.length + (size_t)room.integer + 1),
                      start.text, start.length);
    }
    memcpy(text + start.length, more.text, more.length);
    dict_put(render->arena, holder->value, name,
             (Value){VALUE_STRING, (uint32_t)length, .text = text});
    dict_put(render->arena, holder->room, name, value_int(room.integer - more.length));
    return render_has_room(render, 0) ? NONE : FAILED;
}

static Value new_namespace(Call *call) {
    return holder_new(call->arena, &NAMESPACE, dict(call));
}

static Value cycler_attribute(Render *render G_GNUC_UNUSED, const void *self, const char *name) {
    const Holder *cycler = self;
    return strcmp(name, "current") == 0 ? cycler->value.list->items[cycler->position] : ABSENT;
}

static Value cycler_next(Call *call) {
    Holder *cycler = (Holder *)call->self.object;
    Value current = cycler->value.list->items[cycler->position];
    cycler->position = (cycler->position + 1) % cycler->value.list->count;
    return current;
}

static Value cycler_reset(Call *call) {
    ((Holder *)call->self.object)->position = 0;
    return NONE;
}

static const Native CYCLER_METHODS[] = {
    {"next", "", cycler_next, 0},
    {"reset", "", cycler_reset, 0},
    {0},
};

static const Class CYCLER = {"Cycler", CYCLER_METHODS, .attribute = cycler_attribute};

static Value new_cycler(Call *call) {
    if (!call->rest.count)
        return jinja_fail(call->render, "\"cycler\" needs something to cycle through");
    return holder_new(call->arena, &CYCLER,
                      value_sequence(call->arena, VALUE_TUPLE, call->rest.items, call->rest.count));
}

static Value joiner_call(Render *render G_GNUC_UNUSED, const void *self,
                         Arguments arguments G_GNUC_UNUSED) {
    Holder *joiner = (Holder *)self;
    return joiner->position++ ? joiner->value : value_text("");
}

static const Class JOINER = {"Joiner", .call = joiner_call};

static Value new_joiner(Call *call) {
    return holder_new(call->arena, &JOINER, value_or(call->args[0], value_text(", ")));
}

const Native JINJA_GLOBALS[] = {
    {"range", "start:i | stop:i step:i", range, 0},
    {"dict", "*", dict, 0},
    {"namespace", "*", new_namespace, 0},
    {"cycler", "*", new_cycler, 0},
    {"joiner", "| sep", new_joiner, 0},
    {0},
};
