/* Evaluates expressions. */
#include "jinja/interpreter.h"
#include "jinja/library.h"
#include "jinja/parser.h"

static Value look_up(Render *render, const Scope *scope, const Syntax *node) {
    for (; scope; scope = scope->parent) {
        Value value = dict_find(scope->variables, node->value);
        if (value_present(value))
            return value;
    }
    const char *name = node->value.text;
    render->at = node->span;
    Value value = render->host->global ? render->host->global(render, name) : ABSENT;
    if (value_present(value))
        return value;
    const Native *function = native_find(JINJA_GLOBALS, name);
    return function ? native_bind(render->arena, function, ABSENT) : value_undefined(name);
}

static Value evaluate_sequence(Render *render, Scope *scope, const Syntax *node, ValueKind kind) {
    Value sequence = value_sequence(render->arena, kind, NULL, 0);
    for (const Syntax *item = node->items; item; item = item->next) {
        TRY(value, syntax_evaluate(render, scope, item));
        value_append(render->arena, sequence, value);
    }
    return sequence;
}

static Value evaluate_dict(Render *render, Scope *scope, const Syntax *node) {
    Value dict = value_dict(render->arena);
    for (const Syntax *item = node->items; item; item = item->next->next) {
        TRY(key, syntax_evaluate(render, scope, item));
        TRY(value, syntax_evaluate(render, scope, item->next));
        dict_put(render->arena, dict, key, value);
    }
    return dict;
}

static Value add_keyword(Render *render, Value *keywords, Value name, Value value) {
    if (name.kind != VALUE_STRING)
        return value_refuse(render, name, "name an argument");
    if (value_present(dict_find(*keywords, name)))
        return jinja_fail(render, "the argument \"%s\" is given twice", name.text);
    if (!value_present(*keywords))
        *keywords = value_dict(render->arena);
    dict_put(render->arena, *keywords, name, value);
    return NONE;
}

static Value add_keywords(Render *render, Value *keywords, Value dict) {
    if (value_plain(dict).kind != VALUE_DICT)
        return value_refuse(render, dict, "be unpacked with **");
    ENTRIES_EACH (entry, value_plain(dict))
        if (value_failed(add_keyword(render, keywords, entry->key, entry->value)))
            return FAILED;
    return NONE;
}

/* Adds one argument to the list `items` or to `keywords`. */
static Value add_argument(Render *render, Scope *scope, const Syntax *node, Value items,
                          Value *keywords) {
    bool plain = node->kind != SYNTAX_KEYWORD && node->kind != SYNTAX_SPREAD;
    TRY(value, syntax_evaluate(render, scope, plain ? node : node->right));
    render->at = node->span;
    if (plain) {
        value_append(render->arena, items, value);
        return NONE;
    }
    if (node->kind == SYNTAX_KEYWORD)
        return add_keyword(render, keywords, node->value, value);
    if (node->op == OP_POWER)
        return add_keywords(render, keywords, value);
    TRY(spread, value_items(render, value));
    ITEMS_EACH (item, spread)
        value_append(render->arena, items, *item);
    return NONE;
}

/* A call, a filter or a test of `subject`. */
static Value evaluate_application(Render *render, Scope *scope, const Syntax *node, Value subject) {
    Value room[6], keywords = ABSENT;
    Sequence items = {.items = room, .capacity = G_N_ELEMENTS(room)};
    for (const Syntax *item = node->items; item; item = item->next)
        if (value_failed(
                add_argument(render, scope, item, (Value){VALUE_LIST, .list = &items}, &keywords)))
            return FAILED;
    Arguments arguments = {items.items, items.count, keywords};
    render->at = node->span;
    if (node->kind == SYNTAX_CALL)
        return jinja_call(render, subject, arguments);
    if (node->function)
        return native_call(render, node->function, subject, arguments);
    return (node->kind == SYNTAX_FILTER ? filter_apply : test_apply)(render, node->value.text,
                                                                     subject, arguments);
}

static Value evaluate_comparison(Render *render, Scope *scope, const Syntax *node, Value left) {
    for (const Syntax *operand = node->items; operand; operand = operand->next) {
        TRY(right, syntax_evaluate(render, scope, operand->right));
        render->at = node->span;
        TRY(holds, value_operate(render, operand->op, left, right));
        if (!holds.integer)
            return holds;
        left = right;
    }
    return value_bool(true);
}

/* An expression whose `left` has been evaluated. */
static Value evaluate_rest(Render *render, Scope *scope, const Syntax *node, Value left) {
    render->at = node->span;
    switch (node->kind) {
    case SYNTAX_ATTRIBUTE:
        return value_attribute(render, left, node->value);
    case SYNTAX_NOT:
        return value_bool(!value_truth(left));
    case SYNTAX_AND:
        return value_truth(left) ? syntax_evaluate(render, scope, node->right) : left;
    case SYNTAX_OR:
        return value_truth(left) ? left : syntax_evaluate(render, scope, node->right);
    case SYNTAX_COMPARISON:
        return evaluate_comparison(render, scope, node, left);
    case SYNTAX_SIGN:
        if (left.kind < VALUE_NONE || (left.kind != VALUE_OBJECT && !value_is_number(left)))
            return value_refuse(render, left, "have a sign");
        return value_operate(render, OP_MULTIPLY, left, value_int(node->op == '-' ? -1 : 1));
    case SYNTAX_SLICE: {
        TRY(bounds, evaluate_sequence(render, scope, node, VALUE_TUPLE));
        const Value *bound = bounds.list->items;
        render->at = node->span;
        return value_slice(render, left, bound[0], bound[1], bound[2]);
    }
    case SYNTAX_ITEM:
    case SYNTAX_BINARY: {
        TRY(right, syntax_evaluate(render, scope, node->right));
        render->at = node->span;
        return node->kind == SYNTAX_ITEM ? value_item(render, left, right)
                                         : value_operate(render, node->op, left, right);
    }
    default:
        return evaluate_application(render, scope, node, left);
    }
}

static Value evaluate_compound(Render *render, Scope *scope, const Syntax *node) {
    switch (node->kind) {
    case SYNTAX_LIST:
        return evaluate_sequence(render, scope, node, VALUE_LIST);
    case SYNTAX_TUPLE:
        return evaluate_sequence(render, scope, node, VALUE_TUPLE);
    case SYNTAX_DICT:
        return evaluate_dict(render, scope, node);
    case SYNTAX_CLOSURE:
        return closure_new(render, scope, node);
    case SYNTAX_CAPTURE: {
        Capture capture = capture_begin(render);
        return capture_end(render, capture,
                           syntax_execute(render, scope_new(render, scope), node->body));
    }
    case SYNTAX_CONDITIONAL: {
        TRY(condition, syntax_evaluate(render, scope, node->condition));
        return syntax_evaluate(render, scope, value_truth(condition) ? node->left : node->right);
    }
    default: {
        TRY(left, syntax_evaluate(render, scope, node->left));
        return evaluate_rest(render, scope, node, left);
    }
    }
}

Value syntax_evaluate(Render *render, Scope *scope, const Syntax *expression) {
    if (expression->kind == SYNTAX_LITERAL)
        return expression->value;
    if (expression->kind == SYNTAX_NAME)
        return look_up(render, scope, expression);
    if (!render_descend(render, expression->span))
        return FAILED;
    Value value = evaluate_compound(render, scope, expression);
    render->depth--;
    return value;
}

static bool is_constant(const Syntax *node) {
    if (node->kind == SYNTAX_SIGN)
        return node->left->kind == SYNTAX_LITERAL;
    if (node->kind == SYNTAX_LITERAL) /* Python has no `true`, `false` or `none` */
        return !g_ascii_islower(*span_text(node->span));
    for (const Syntax *item = node->items; item; item = item->next)
        if (!is_constant(item))
            return false;
    return node->kind == SYNTAX_LIST || node->kind == SYNTAX_TUPLE || node->kind == SYNTAX_DICT;
}

Value jinja_literal(Arena *arena, const char *text) {
    Source source = {"", text, .length = strlen(text)};
    Parser parser = {0};
    lexer_start(&parser.lexer, arena, span_whole(&source), true, NULL);
    const Syntax *node = parse_tuple(&parser, parse_expression);
    if (parser.lexer.failed || !parser_at(&parser, TOKEN_EOF) || !is_constant(node))
        return ABSENT;
    Value value = syntax_evaluate(&(Render){.arena = arena}, NULL, node);
    return value_failed(value) ? ABSENT : value;
}
