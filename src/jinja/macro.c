/* Calls macros. */
#include "base/text.h"
#include "jinja/interpreter.h"

typedef struct {
    Object object;
    const Syntax *syntax;
    Scope *scope; /* where it was defined */
} Closure;

static bool has_parameter(const Syntax *macro, Value name) {
    for (const Syntax *parameter = macro->items; parameter; parameter = parameter->next)
        if (value_equal(parameter->value, name))
            return true;
    return false;
}

/* Keywords go to the parameters that are still free, then to `caller` and `kwargs`. */
static Value bind_keywords(Render *render, Scope *scope, const Syntax *macro, Value keywords) {
    Value extra = macro->flags & USES_KWARGS ? value_dict(render->arena) : ABSENT;
    if (value_present(keywords))
        ENTRIES_EACH (entry, keywords) {
            bool taken = value_present(dict_find(scope->variables, entry->key));
            bool is_caller = macro->flags & USES_CALLER && strcmp(entry->key.text, "caller") == 0;
            if (!taken && (is_caller || has_parameter(macro, entry->key)))
                dict_put(render->arena, scope->variables, entry->key, entry->value);
            else if (value_present(extra))
                dict_put(render->arena, extra, entry->key, entry->value);
            else
                return jinja_fail(render, "the macro \"%s\" %s argument \"%s\"", macro->value.text,
                                  taken ? "got two values for the" : "takes no", entry->key.text);
        }
    if (value_present(extra) && !has_parameter(macro, value_text("kwargs")))
        dict_set(render->arena, scope->variables, "kwargs", extra);
    return NONE;
}

static Value bind_arguments(Render *render, Scope *scope, const Syntax *macro,
                            Arguments arguments) {
    unsigned used = 0;
    for (const Syntax *at = macro->items; at && used < arguments.count; at = at->next)
        dict_put(render->arena, scope->variables, at->value, arguments.items[used++]);
    unsigned left = arguments.count - used;
    if (macro->flags & USES_VARARGS && !has_parameter(macro, value_text("varargs")))
        dict_set(
            render->arena, scope->variables, "varargs",
            value_sequence(render->arena, VALUE_TUPLE, left ? arguments.items + used : NULL, left));
    else if (left)
        return jinja_fail(render, "the macro \"%s\" takes at most %u argument%s, not %u",
                          macro->value.text, used, text_plural(used), arguments.count);
    return bind_keywords(render, scope, macro, arguments.keywords);
}

/* Defaults are evaluated at each call, and see the parameters before them. */
static bool bind_defaults(Render *render, Scope *scope, const Syntax *macro) {
    for (const Syntax *at = macro->items; at; at = at->next) {
        if (value_present(dict_find(scope->variables, at->value)))
            continue;
        dict_put(render->arena, scope->variables, at->value, value_undefined(at->value.text));
        if (!at->right)
            continue;
        Value value = syntax_evaluate(render, scope, at->right);
        if (value_failed(value))
            return false;
        dict_put(render->arena, scope->variables, at->value, value);
    }
    return true;
}

static Value call_macro(Render *render, const Syntax *macro, Scope *outer, Arguments arguments) {
    Scope *scope = scope_new(render, outer);
    if (!render_step(render) || value_failed(bind_arguments(render, scope, macro, arguments)))
        return FAILED;
    Frame frame = {macro->value.text, render->at, macro->flags & IS_CALLER, render->frame};
    render->frame = &frame;
    Capture capture = capture_begin(render);
    Flow flow = bind_defaults(render, scope, macro) ? syntax_execute(render, scope, macro->body)
                                                    : FLOW_FAILED;
    Value result = capture_end(render, capture, flow);
    render->frame = frame.parent;
    render->at = frame.call;
    if (value_present(render->returned) && !frame.is_caller) {
        result = render->returned;
        render->returned = ABSENT;
    }
    return result;
}

Value jinja_call_definition(Render *render, const Definition *definition, Arguments arguments) {
    return call_macro(render, definition->syntax, NULL, arguments);
}

Value jinja_match_arguments(Render *render, const Definition *definition, Arguments arguments) {
    Scope *scope = scope_new(render, NULL);
    if (value_failed(bind_arguments(render, scope, definition->syntax, arguments)) ||
        !bind_defaults(render, scope, definition->syntax))
        return FAILED;
    Value values = value_list(render->arena);
    for (const Syntax *at = definition->syntax->items; at; at = at->next)
        value_append(render->arena, values, dict_find(scope->variables, at->value));
    return values;
}

Value jinja_return(Render *render, Value value) {
    const Frame *frame = render->frame;
    while (frame && frame->is_caller)
        frame = frame->parent;
    if (!frame)
        return jinja_fail(render, "there is no macro to return from");
    render->returned = value;
    return FAILED;
}

static Value closure_call(Render *render, const void *self, Arguments arguments) {
    const Closure *closure = self;
    return call_macro(render, closure->syntax, closure->scope, arguments);
}

static Value closure_attribute(Render *render G_GNUC_UNUSED, const void *self, const char *name) {
    return strcmp(name, "name") == 0 ? ((const Closure *)self)->syntax->value : ABSENT;
}

static const Class CLOSURE = {"Macro", .attribute = closure_attribute, .call = closure_call};

Value closure_new(Render *render, Scope *scope, const Syntax *syntax) {
    Closure *closure = arena_create(render->arena, Closure);
    *closure = (Closure){{&CLOSURE}, syntax, scope};
    return value_object(closure);
}
