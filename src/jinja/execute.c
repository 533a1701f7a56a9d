/* Runs statements and whole templates. */
#include "jinja/interpreter.h"
#include "jinja/library.h"

Scope *scope_new(Render *render, Scope *parent) {
    Scope *scope = arena_create(render->arena, Scope);
    *scope = (Scope){value_dict(render->arena), parent};
    return scope;
}

Capture capture_begin(Render *render) {
    Capture capture = {render->output, render_mark(render)};
    render->output = NULL;
    return capture;
}

Value capture_end(Render *render, Capture capture, Flow flow) {
    render->output = capture.outer;
    if (flow != FLOW_FAILED)
        return render_take(render, capture.mark);
    g_string_truncate(render->buffer, capture.mark);
    return FAILED;
}

/* Writes `value`, or if that is ABSENT, the template's own text. */
static bool write_output(Render *render, Span span, Value value) {
    MappedText *text = render->output ? render->output->text : NULL;
    if (render->output && !text)
        return true;
    render->at = span;
    if (text)
        *render->output = (Output){text, render->output->pieces + 1, value};
    if (!text && !value_present(value)) {
        g_string_append_len(render->buffer, span_text(span), (gssize)span_length(span));
    } else if (!text) {
        value_print(render->buffer, value);
    } else if (!value_present(value)) {
        mapped_text_copy(text, span);
    } else {
        Value string = value_str(render, value);
        if (value_failed(string))
            return false;
        mapped_text_add(text, string.text, string.length, span);
    }
    if ((text ? text->string : render->buffer)->len > JINJA_TEXT_LIMIT)
        return !value_failed(render_refuse_text(render));
    return true;
}

static Value unpack(Render *render, Scope *scope, const Syntax *targets, Value value) {
    TRY(items, value_items(render, value));
    uint32_t count = 0;
    for (const Syntax *target = targets; target; target = target->next)
        count++;
    if (count != items.list->count)
        return jinja_fail(render, "expected %u values to unpack, not %u", count, items.list->count);
    const Value *item = items.list->items;
    for (const Syntax *target = targets; target; target = target->next)
        if (!syntax_assign(render, scope, target, *item++))
            return FAILED;
    return NONE;
}

static Value assign_attribute(Render *render, Scope *scope, const Syntax *target, Value value) {
    TRY(owner, syntax_evaluate(render, scope, target->left));
    if (!namespace_set(render->arena, owner, target->value, value))
        return jinja_fail(render, "\"%s\" is not a namespace(), so its attributes cannot be set",
                          target->left->value.text);
    return NONE;
}

bool syntax_assign(Render *render, Scope *scope, const Syntax *target, Value value) {
    if (target->kind == SYNTAX_NAME) {
        dict_put(render->arena, scope->variables, target->value, value);
        return true;
    }
    render->at = target->span;
    return !value_failed(target->kind == SYNTAX_TUPLE
                             ? unpack(render, scope, target->items, value)
                             : assign_attribute(render, scope, target, value));
}

/* A chain of `elif` is followed in a loop, so its length is no depth. */
static Flow execute_if(Render *render, Scope *scope, const Syntax *node) {
    do {
        Value condition = syntax_evaluate(render, scope, node->condition);
        if (value_failed(condition))
            return FLOW_FAILED;
        if (value_truth(condition))
            return syntax_execute(render, scope, node->body);
        node = node->items;
    } while (node && node->kind == SYNTAX_IF && !node->next);
    return syntax_execute(render, scope, node);
}

static Flow execute_with(Render *render, Scope *scope, const Syntax *node) {
    Scope *inner = scope_new(render, scope);
    for (const Syntax *set = node->items; set; set = set->next) {
        Value value = syntax_evaluate(render, scope, set->right);
        if (value_failed(value) || !syntax_assign(render, inner, set->left, value))
            return FLOW_FAILED;
    }
    return syntax_execute(render, inner, node->body);
}

/* Whether the target is an attribute, and the expression is `target ~ a ~ b ...` or the same with
 * +. */
static bool extends(const Syntax *expression, const Syntax *target) {
    const Syntax *first = expression;
    for (int n = 0;
         n < JINJA_NESTING_LIMIT && first->kind == SYNTAX_BINARY && first->op == expression->op;
         n++)
        first = first->left;
    return first != expression && (expression->op == OP_CONCAT || expression->op == OP_ADD) &&
           first->kind == SYNTAX_ATTRIBUTE && target->kind == SYNTAX_ATTRIBUTE &&
           first->left->kind == SYNTAX_NAME && value_equal(first->value, target->value) &&
           value_equal(first->left->value, target->left->value);
}

/* What such an expression adds to its first operand, which is a string. */
static Value evaluate_extension(Render *render, Scope *scope, const Syntax *node) {
    if (node->kind != SYNTAX_BINARY)
        return value_text("");
    TRY(left, evaluate_extension(render, scope, node->left));
    TRY(right, syntax_evaluate(render, scope, node->right));
    render->at = node->span;
    return value_operate(render, node->op, left, right);
}

static Value execute_set(Render *render, Scope *scope, const Syntax *node) {
    const Syntax *target = node->left;
    TRY(owner, extends(node->right, target) ? syntax_evaluate(render, scope, target->left) : NONE);
    Value start = namespace_peek(owner, target->value);
    if (start.kind == VALUE_STRING) {
        TRY(more, evaluate_extension(render, scope, node->right));
        TRY(text, value_str(render, more));
        return namespace_extend(render, owner, target->value, start, text);
    }
    TRY(value, syntax_evaluate(render, scope, node->right));
    return syntax_assign(render, scope, target, value) ? NONE : FAILED;
}

/* `{{ }}` and `do`. */
static bool execute_expression(Render *render, Scope *scope, const Syntax *node) {
    Value value = syntax_evaluate(render, scope, node->right);
    if (value_failed(value))
        return false;
    return node->kind == SYNTAX_DO || write_output(render, node->span, value);
}

static Flow execute_one(Render *render, Scope *scope, const Syntax *node) {
    switch (node->kind) {
    case SYNTAX_TEXT:
        return write_output(render, node->span, node->value) ? FLOW_NEXT : FLOW_FAILED;
    case SYNTAX_SET:
        return value_failed(execute_set(render, scope, node)) ? FLOW_FAILED : FLOW_NEXT;
    case SYNTAX_IF:
        return execute_if(render, scope, node);
    case SYNTAX_FOR:
        return syntax_execute_for(render, scope, node);
    case SYNTAX_WITH:
        return execute_with(render, scope, node);
    case SYNTAX_BREAK:
        return FLOW_BREAK;
    case SYNTAX_CONTINUE:
        return FLOW_CONTINUE;
    default:
        return execute_expression(render, scope, node) ? FLOW_NEXT : FLOW_FAILED;
    }
}

Flow syntax_execute(Render *render, Scope *scope, const Syntax *statements) {
    if (!statements)
        return FLOW_NEXT;
    if (!render_descend(render, statements->span))
        return FLOW_FAILED;
    Flow flow = FLOW_NEXT;
    for (const Syntax *node = statements; node && flow == FLOW_NEXT; node = node->next)
        flow = execute_one(render, scope, node);
    render->depth--;
    return flow;
}

static bool render_into(Render *render, const Template *template, Output *output) {
    Output *outer = render->output;
    Span at = render->at;
    render->output = output;
    Flow flow = syntax_execute(render, scope_new(render, NULL), template->body);
    render->output = outer;
    render->at = at;
    return flow != FLOW_FAILED;
}

bool jinja_render(Render *render, const Template *template, MappedText *out) {
    return render_into(render, template, &(Output){.text = out});
}

Value jinja_evaluate(Render *render, const Template *template, bool native) {
    g_autoptr(MappedText) text = mapped_text_new();
    Output output = {.text = text};
    if (!render_into(render, template, &output))
        return FAILED;
    if (native && output.pieces == 1 && value_present(output.last))
        return output.last;
    return value_string(render->arena, text->string->str, text->string->len);
}
