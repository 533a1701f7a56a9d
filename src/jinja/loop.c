/* The `for` statement and its `loop` variable. */
#include "jinja/interpreter.h"

typedef struct {
    Object object;
    const Syntax *syntax;
    Scope *outer;
    Value source;  /* all the items */
    Value kept;    /* those that have passed the loop's `if` so far; without one, `source` */
    uint32_t seen; /* how many of `source` have been put to the `if` */
    int64_t index, depth;
    Value last_changed;
} Loop;

static Flow run_loop(Render *render, Scope *outer, const Syntax *syntax, Value iterable,
                     int64_t depth);

/* The item at `index`, or ABSENT. The `if` is asked no sooner than it must be, since the body may
 * change its answer. */
static Value fetch(Render *render, Loop *loop, int64_t index) {
    const Syntax *condition = loop->syntax->condition;
    Scope *scope = NULL;
    while (condition && index >= loop->kept.list->count && loop->seen < loop->source.list->count) {
        Value item = loop->source.list->items[loop->seen++];
        scope = scope ? scope : scope_new(render, loop->outer);
        if (!render_step(render) || !syntax_assign(render, scope, loop->syntax->left, item))
            return FAILED;
        TRY(keep, syntax_evaluate(render, scope, condition));
        if (value_truth(keep))
            value_append(render->arena, loop->kept, item);
    }
    return index >= 0 && index < loop->kept.list->count ? loop->kept.list->items[index] : ABSENT;
}

static Value loop_attribute(Render *render, const void *self, const char *name) {
    Loop *loop = (Loop *)self;
    if (strcmp(name, "last") == 0) {
        TRY(next, fetch(render, loop, loop->index + 1));
        return value_bool(!value_present(next));
    }
    if (strcmp(name, "first") == 0)
        return value_bool(loop->index == 0);
    if (strcmp(name, "index") == 0 || strcmp(name, "index0") == 0)
        return value_int(loop->index + !g_str_has_suffix(name, "0"));
    if (strcmp(name, "depth") == 0 || strcmp(name, "depth0") == 0)
        return value_int(loop->depth + !g_str_has_suffix(name, "0"));
    if (strcmp(name, "previtem") == 0 || strcmp(name, "nextitem") == 0)
        return fetch(render, loop, loop->index + (*name == 'p' ? -1 : 1));
    bool is_length = strcmp(name, "length") == 0;
    if (!is_length && strcmp(name, "revindex") != 0 && strcmp(name, "revindex0") != 0)
        return ABSENT;
    if (value_failed(fetch(render, loop, INT64_MAX)))
        return FAILED;
    int64_t length = loop->kept.list->count;
    return value_int(is_length ? length : length - loop->index - g_str_has_suffix(name, "0"));
}

static Value loop_cycle(Call *call) {
    const Loop *loop = (const Loop *)call->self.object;
    if (!call->rest.count)
        return jinja_fail(call->render, "\"cycle\" needs something to cycle through");
    return call->rest.items[loop->index % call->rest.count];
}

static Value loop_changed(Call *call) {
    Loop *loop = (Loop *)call->self.object;
    Value previous = loop->last_changed;
    loop->last_changed =
        value_sequence(call->arena, VALUE_TUPLE, call->rest.items, call->rest.count);
    return value_bool(!value_equal(previous, loop->last_changed));
}

static Value loop_call(Render *render, const void *self, Arguments arguments) {
    const Loop *loop = self;
    if (!(loop->syntax->flags & IS_RECURSIVE) || arguments.count != 1)
        return jinja_fail(render, "loop() needs a recursive loop and one argument");
    Capture capture = capture_begin(render);
    return capture_end(
        render, capture,
        run_loop(render, loop->outer, loop->syntax, *arguments.items, loop->depth + 1));
}

static const Native LOOP_METHODS[] = {
    {"cycle", "*", loop_cycle, 0},
    {"changed", "*", loop_changed, 0},
    {0},
};

static const Class LOOP = {"LoopContext", LOOP_METHODS, .attribute = loop_attribute,
                           .call = loop_call};

static Flow run_loop(Render *render, Scope *outer, const Syntax *syntax, Value iterable,
                     int64_t depth) {
    render->at = syntax->right->span;
    Value items = value_failed(iterable) ? FAILED : value_items(render, iterable);
    if (value_failed(items))
        return FLOW_FAILED;
    Loop *loop = arena_create(render->arena, Loop);
    *loop = (Loop){{&LOOP}, syntax, outer, items, .depth = depth};
    loop->kept = syntax->condition ? value_list(render->arena) : items;
    Scope *scope = scope_new(render, outer);
    bool completed_a_turn = false; /* Jinja runs `else` unless a turn reached the body's end */
    for (Value item; value_present(item = fetch(render, loop, loop->index)); loop->index++) {
        render->at = syntax->span;
        dict_clear(scope->variables);
        dict_set(render->arena, scope->variables, "loop", value_object(loop));
        if (value_failed(item) || !render_step(render) ||
            !syntax_assign(render, scope, syntax->left, item))
            return FLOW_FAILED;
        Flow flow = syntax_execute(render, scope, syntax->body);
        if (flow == FLOW_FAILED)
            return flow;
        if (flow == FLOW_BREAK)
            break;
        completed_a_turn |= flow == FLOW_NEXT;
    }
    dict_clear(scope->variables);
    return completed_a_turn ? FLOW_NEXT : syntax_execute(render, scope, syntax->items);
}

Flow syntax_execute_for(Render *render, Scope *scope, const Syntax *loop) {
    return run_loop(render, scope, loop, syntax_evaluate(render, scope, loop->right), 0);
}
