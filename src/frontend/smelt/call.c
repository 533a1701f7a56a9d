/* Inlines a call of a function. */
#include "frontend/smelt/scope.h"

enum { CALL_DEPTH_LIMIT = 100 };

static void value_free(void *value) {
    mapped_text_free(((Value *)value)->text);
    g_free(value);
}

static Scope function_scope(Expansion *expansion, const Function *function, const Scope *caller) {
    return (Scope){.expansion = expansion,
                   .source = function->signature.source,
                   .tokens = function->tokens,
                   .whole = function->body,
                   .caller = caller,
                   .function = function,
                   .depth = expansion->depth,
                   .values = g_ptr_array_new_with_free_func(value_free)};
}

/* Takes `text`. */
static MappedText *bracketed(MappedText *text) {
    MappedText *out = mapped_text_new();
    mapped_text_add(out, "(", -1, NO_SPAN);
    mapped_text_append(out, text, NO_SPAN);
    mapped_text_add(out, ")", -1, NO_SPAN);
    mapped_text_free(text);
    return out;
}

/* Takes `text`. */
static MappedText *offer_for_check(Compilation *compilation, MappedText *text,
                                   const Annotation *annotation, const char *parameter, Span at) {
    return compilation->annotated && annotation->span.source
               ? compilation->annotated(compilation, text, annotation, parameter, at)
               : text;
}

/* A parameter that is passed on whole, even a table's, gives the value that it has. */
static Value *evaluate(Scope *scope, SqlRange range, const Parameter *parameter) {
    const Parameter *passed;
    bool is_single = range.to == range.from + 1;
    const Value *forwarded = is_single ? scope_value(scope, range.from, &passed) : NULL;
    g_autoptr(MappedText) text = mapped_text_new();
    scope->table_argument = parameter->is_table ? range.from + 1 : 0;
    if (forwarded)
        mapped_text_append(text, forwarded->text, NO_SPAN);
    else if (!scope_expand(scope, range, text))
        return NULL;
    if (!sql_is_atom(scope->tokens, range))
        text = bracketed(text);
    Value value = {
        offer_for_check(scope->expansion->compilation, g_steal_pointer(&text),
                        &parameter->annotation, parameter->name, scope_span(scope, range)),
        forwarded ? forwarded->is_literal : is_single && !sql_is_name(scope->tokens, range.from)};
    return g_memdup2(&value, sizeof value);
}

static bool bind_values(Scope *caller, Scope *callee, const SqlRange *arguments) {
    LIST_EACH (Parameter, parameter, callee->function->parameters) {
        SqlRange given = arguments[callee->values->len];
        Value *value = given.to ? evaluate(caller, given, parameter)
                                : evaluate(callee, parameter->default_value, parameter);
        if (!value)
            return false;
        g_ptr_array_add(callee->values, value);
        if (!expansion_spend(caller->expansion, value->text))
            return false;
    }
    return true;
}

static MappedText *call_extern(const Scope *callee, Span call) {
    MappedText *text = mapped_text_new();
    const char *separator = "";
    mapped_text_add(text, callee->function->name, -1, call);
    mapped_text_add(text, "(", -1, call);
    LIST_EACH (Value, value, callee->values) {
        mapped_text_add(text, separator, -1, call);
        mapped_text_append(text, value->text, NO_SPAN);
        separator = ", ";
    }
    mapped_text_add(text, ")", -1, call);
    return text;
}

static MappedText *inline_body(Scope *callee) {
    SqlRange body = callee->function->body;
    g_autoptr(MappedText) text = mapped_text_new();
    if (!capture_expand_body(callee, text))
        return NULL;
    bool is_atom =
        !sql_starts_query(callee->tokens, body.from) && sql_is_atom(callee->tokens, body);
    return is_atom ? g_steal_pointer(&text) : bracketed(g_steal_pointer(&text));
}

/* The arguments of a function over tables may well name those tables' columns. */
static bool works_on_tables(const Scope *caller, const Function *function, unsigned call) {
    LIST_EACH (Parameter, parameter, function->parameters)
        if (parameter->is_table)
            return true;
    return function->result.shape == SHAPE_TABLE || caller->table_argument == call + 1 ||
           sql_token(caller->tokens, call)->starts_table;
}

static bool may_enter(const Scope *scope, const Node *node, Span call) {
    Diagnostics *diags = scope->expansion->compilation->diags;
    if (!node->function)
        return diag_fail(diags, node->span, "the declaration of \"%s\" is malformed", node->name);
    for (const Scope *outer = scope; outer; outer = outer->caller)
        if (outer->function == node->function)
            return diag_fail(diags, call, "the function \"%s\" calls itself", node->name);
    return scope->expansion->depth < CALL_DEPTH_LIMIT ||
           diag_fail(diags, scope->expansion->outermost,
                     "calls are nested deeper than the limit of %d", CALL_DEPTH_LIMIT);
}

bool call_expand(Scope *scope, const Node *node, SqlRange *range, MappedText *out) {
    Expansion *expansion = scope->expansion;
    Compilation *compilation = expansion->compilation;
    const Function *function = node->function;
    Span call = scope_span(scope, *range);
    if (!expansion->depth)
        expansion->outermost = call;
    if (!may_enter(scope, node, call))
        return false;
    g_autofree SqlRange *arguments =
        function_match(node, scope->source, scope->tokens, *range, compilation->diags);
    g_auto(Scope) callee = function_scope(expansion, function, scope);
    callee.shields = !works_on_tables(scope, function, range->from);
    g_autoptr(MappedText) text = NULL;
    expansion->depth++;
    if (arguments && bind_values(scope, &callee, arguments))
        text = function->is_extern ? call_extern(&callee, call) : inline_body(&callee);
    expansion->depth--;
    if (!text || !expansion_spend(expansion, text))
        return false;
    text = offer_for_check(compilation, text, &function->result, NULL, call);
    range->to = sql_skip(scope->tokens, range->to);
    mapped_text_append(out, text, function->is_extern ? NO_SPAN : scope_span(scope, *range));
    if (!function->is_extern && scope_lacks_alias(scope, *range)) {
        /* Quoted, since it may be a keyword; in lower case, so that it matches a plain name. */
        g_autofree char *name = g_ascii_strdown(function->name, -1);
        mapped_text_printf(
            out, " AS %s",
            dialect_identifier(compilation_dialect(compilation), compilation->arena, name));
    }
    return true;
}

MappedText *expand_function(Compilation *compilation) {
    const Function *function = compilation->node->function;
    Expansion expansion = {.compilation = compilation, .outermost = function->signature};
    g_auto(Scope) scope = function_scope(&expansion, function, NULL);
    LIST_EACH (Parameter, parameter, function->parameters) {
        Value value = {.text = mapped_text_new()};
        mapped_text_printf(value.text, "smelt_argument");
        value.text = offer_for_check(compilation, value.text, &parameter->annotation,
                                     parameter->name, NO_SPAN);
        g_ptr_array_add(scope.values, g_memdup2(&value, sizeof value));
    }
    MappedText *body = inline_body(&scope);
    return body ? offer_for_check(compilation, body, &function->result, NULL,
                                  scope_span(&scope, function->body))
                : NULL;
}
