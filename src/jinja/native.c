/* Calls native functions: matches arguments to the parameters that a Native lists. */
#include "base/text.h"
#include "jinja/interpreter.h"
#include "jinja/library.h"

typedef struct {
    const char *name;
    int length;
    char type; /* 's', 'i' or NUL */
    bool optional;
} Parameter;

typedef struct {
    Parameter items[PARAMETER_LIMIT];
    unsigned count;
    bool takes_rest;
} Signature;

static void read_signature(const char *at, Signature *signature) {
    bool optional = false;
    signature->count = 0;
    for (; *at && *at != '*'; at += *at == ' ') {
        if (*at == '|') {
            optional = true;
            at++;
            continue;
        }
        const char *name = at;
        while (*at && *at != ' ' && *at != ':')
            at++;
        signature->items[signature->count++] =
            (Parameter){name, (int)(at - name), *at == ':' ? at[1] : (char)0, optional};
        at += *at == ':' ? 2 : 0;
    }
    signature->takes_rest = *at == '*';
}

static Value bind_keyword(Call *call, const Signature *signature, const Entry *keyword) {
    const char *name = keyword->key.text;
    for (unsigned i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->items[i];
        if (parameter->length != (int)keyword->key.length ||
            memcmp(parameter->name, name, keyword->key.length) != 0)
            continue;
        if (value_present(call->args[i]))
            return jinja_fail(call->render, "\"%s\" got two values for the argument \"%s\"",
                              call->native->name, name);
        return call->args[i] = keyword->value;
    }
    if (!signature->takes_rest)
        return jinja_fail(call->render, "\"%s\" takes no argument \"%s\"", call->native->name,
                          name);
    if (!value_present(call->rest.keywords))
        call->rest.keywords = value_dict(call->arena);
    dict_put(call->arena, call->rest.keywords, keyword->key, keyword->value);
    return NONE;
}

static Value check_argument(const Call *call, const Parameter *parameter, Value *argument) {
    if (parameter->type && parameter->optional && argument->kind == VALUE_NONE)
        *argument = ABSENT;
    if (!value_present(*argument))
        return parameter->optional
                   ? NONE
                   : jinja_fail(call->render, "\"%s\" needs the argument \"%.*s\"",
                                call->native->name, parameter->length, parameter->name);
    bool is_string = parameter->type == 's';
    if (!parameter->type ||
        (is_string ? argument->kind == VALUE_STRING : value_is_integer(*argument)))
        return NONE;
    return jinja_fail(call->render, "the argument \"%.*s\" of \"%s\" must be %s, not %s",
                      parameter->length, parameter->name, call->native->name,
                      is_string ? "a string" : "an integer", value_type_name(*argument));
}

Value native_call(Render *render, const Native *function, Value self, Arguments arguments) {
    Call call = {render, render->arena, function, self, .rest = {0}};
    Signature signature;
    read_signature(function->parameters, &signature);
    unsigned used = MIN(arguments.count, signature.count);
    for (unsigned i = 0; i < used; i++)
        call.args[i] = arguments.items[i];
    if (used < arguments.count && !signature.takes_rest)
        return jinja_fail(render, "\"%s\" takes at most %u argument%s, not %u", function->name,
                          used, text_plural(used), arguments.count);
    if (used < arguments.count)
        call.rest = (Arguments){arguments.items + used, arguments.count - used, ABSENT};
    if (!signature.count && signature.takes_rest)
        call.rest.keywords = arguments.keywords;
    else if (value_present(arguments.keywords))
        ENTRIES_EACH (keyword, arguments.keywords)
            if (value_failed(bind_keyword(&call, &signature, keyword)))
                return FAILED;
    for (unsigned i = 0; i < signature.count; i++)
        if (value_failed(check_argument(&call, &signature.items[i], &call.args[i])))
            return FAILED;
    return render_step(render) ? function->run(&call) : FAILED;
}

const Native *native_find(const Native *table, const char *name) {
    for (; table && table->name; table++)
        if (*table->name == *name && strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

typedef struct {
    Object object;
    const Native *function;
    Value self;
} Bound;

static Value bound_call(Render *render, const void *self, Arguments arguments) {
    const Bound *bound = self;
    return native_call(render, bound->function, bound->self, arguments);
}

static const Class BOUND = {"function", .call = bound_call};

Value native_bind(Arena *arena, const Native *function, Value self) {
    Bound *bound = arena_create(arena, Bound);
    *bound = (Bound){{&BOUND}, function, self};
    return value_object(bound);
}

Value jinja_call(Render *render, Value callable, Arguments arguments) {
    if (value_failed(callable) || (callable.kind == VALUE_UNDEFINED && render->lenient))
        return callable;
    if (callable.kind != VALUE_OBJECT || !callable.object->class->call)
        return value_refuse(render, callable, "be called");
    if (!render_descend(render, render->at))
        return FAILED;
    Value result = callable.object->class->call(render, callable.object, arguments);
    render->depth--;
    return result;
}

const Native *filter_find(const char *name) {
    const Native *filter = native_find(LIST_FILTERS, name);
    filter = filter ? filter : native_find(TEXT_FILTERS, name);
    return filter ? filter : native_find(NUMBER_FILTERS, name);
}

Value filter_apply(Render *render, const char *name, Value value, Arguments arguments) {
    const Native *filter = filter_find(name);
    filter = filter ? filter : native_find(render->host->filters, name);
    if (!filter)
        return jinja_fail(render, "there is no filter \"%s\"", name);
    if (!render_descend(render, render->at))
        return FAILED;
    Value result = native_call(render, filter, value, arguments);
    render->depth--;
    return result;
}

Value test_apply(Render *render, const char *name, Value value, Arguments arguments) {
    const Native *test = native_find(JINJA_TESTS, name);
    if (!test)
        return jinja_fail(render, "there is no test \"%s\"", name);
    return native_call(render, test, value, arguments);
}
