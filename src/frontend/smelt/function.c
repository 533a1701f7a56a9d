/* Reads the declarations of functions, and matches the arguments of calls to them. */
#include "frontend/smelt/loader.h"

enum { PARAMETER_LIMIT = 1000 };

typedef struct {
    Arena *arena;
    const Source *source;
    const SqlTokens *tokens;
    Diagnostics *diags;
} Parser;

static Span span_at(const Parser *parser, unsigned index) {
    return sql_span(parser->source, parser->tokens, (SqlRange){index, index + 1});
}

static bool expected(const Parser *parser, unsigned index, const char *what) {
    return diag_fail(parser->diags, span_at(parser, index), "expected %s here", what);
}

static const char *text_of(const Parser *parser, SqlRange range) {
    Span span = sql_span(parser->source, parser->tokens, range);
    return arena_strndup(parser->arena, span_text(span), span_length(span));
}

/* type = name { "precision" | "zone" ... } [ "(" ... ")" | "[" "]" | "<" ... ">" ]
 * Returns the index after it, or 0. */
static unsigned skip_type(const SqlTokens *tokens, unsigned at) {
    if (!sql_is_name(tokens, at++))
        return 0;
    while (sql_is_any(tokens, at, "( [ precision varying without time zone") ||
           (sql_is(tokens, at, "with") && sql_is(tokens, at + 1, "time")))
        at = sql_skip(tokens, at);
    for (unsigned depth = 0; depth || sql_is(tokens, at, "<"); at = sql_skip(tokens, at)) {
        if (at >= tokens->count)
            return 0;
        depth += sql_is(tokens, at, "<") - sql_is(tokens, at, ">");
    }
    return at;
}

/* columns = "{" name ":" type { "," name ":" type } [ "," ".." [name] ] "}" */
static bool parse_columns(const Parser *parser, unsigned open, Annotation *annotation) {
    const SqlTokens *tokens = parser->tokens;
    if (!sql_is(tokens, open, "{"))
        return expected(parser, open, "columns, as in TableExpr<{id: Integer}>,");
    for (SqlRange item = {0}; sql_next_item(tokens, open, &item);) {
        if (sql_is(tokens, item.from, "."))
            continue;
        item.to = skip_type(tokens, item.from + 2);
        if (!sql_is_name(tokens, item.from) || !sql_is(tokens, item.from + 1, ":") ||
            !sql_is_any(tokens, item.to, ", }"))
            return expected(parser, item.from, "a column's name, a colon and its type");
        ColumnInfo *column = arena_create(parser->arena, ColumnInfo);
        column->name = sql_name(parser->arena, tokens, item.from);
        column->span = span_at(parser, item.from);
        column->type = text_of(parser, (SqlRange){item.from + 2, item.to});
        arena_append(parser->arena, &annotation->columns, column);
    }
    return true;
}

/* annotation = "TableExpr" [ "<" columns ">" ] | "Expr" [ "<" type ">" ] | type */
static bool parse_annotation(const Parser *parser, unsigned *at, Annotation *out) {
    const SqlTokens *tokens = parser->tokens;
    SqlRange whole = {*at, skip_type(tokens, *at)};
    if (!whole.to)
        return expected(parser, *at, "a type, such as Expr<Integer> or TableExpr,");
    *at = whole.to;
    SqlRange inner = {whole.from + 2, whole.to - 1};
    bool has_inner = sql_is(tokens, whole.from + 1, "<");
    out->span = sql_span(parser->source, tokens, whole);
    out->shape = sql_is(tokens, whole.from, "TableExpr") ? SHAPE_TABLE : SHAPE_SCALAR;
    /* Inlined as a value, its items would become one struct. */
    if (sql_is(tokens, whole.from, "SelectItems"))
        return diag_fail(parser->diags, out->span,
                         "SelectItems is not supported: give each item a parameter of its own");
    if (out->shape == SHAPE_TABLE)
        return !has_inner || parse_columns(parser, inner.from, out);
    if (!sql_is_any(tokens, whole.from, "expr aggexpr windowexpr"))
        out->type = text_of(parser, whole);
    else if (has_inner)
        out->type = text_of(parser, inner);
    return true;
}

/* parameter = name [ ":" annotation ] [ "=" default ] */
static bool parse_parameter(const Parser *parser, Function *function, SqlRange *item) {
    const SqlTokens *tokens = parser->tokens;
    unsigned at = item->from;
    if (sql_token(tokens, at)->kind != SQL_WORD)
        return expected(parser, at, "the name of a parameter");
    Parameter *parameter = arena_create(parser->arena, Parameter);
    parameter->name = sql_name(parser->arena, tokens, at);
    parameter->span = span_at(parser, at);
    if (function_parameter(function, tokens, at++) >= 0)
        return diag_fail(parser->diags, parameter->span, "there are two parameters called \"%s\"",
                         parameter->name);
    if (list_length(function->parameters) == PARAMETER_LIMIT)
        return diag_fail(parser->diags, parameter->span,
                         "the function is past the limit of %d parameters", PARAMETER_LIMIT);
    if (sql_is(tokens, at, ":") && (at++, !parse_annotation(parser, &at, &parameter->annotation)))
        return false;
    parameter->is_table = parameter->annotation.shape == SHAPE_TABLE;
    arena_append(parser->arena, &function->parameters, parameter);

    /* The item ends after its annotation, whose angle brackets may hold commas. */
    unsigned open = sql_token(tokens, item->from)->parent;
    item->to = at;
    if (!sql_is(tokens, at, "="))
        return sql_is_any(tokens, at, ", )") || expected(parser, at, "a comma or a bracket");
    if (!sql_next_item(tokens, open, item) || item->from == item->to)
        return expected(parser, at + 1, "a default value");
    parameter->default_value = *item;
    return true;
}

/* body = "AS" "(" sql ")" */
static bool parse_body(const Parser *parser, Function *function, unsigned *at) {
    const SqlTokens *tokens = parser->tokens;
    unsigned open = *at + 1;
    if (!sql_is(tokens, *at, "as") || !sql_is(tokens, open, "("))
        return expected(parser, *at, "AS and the function's body in brackets");
    function->body = (SqlRange){open + 1, sql_token(tokens, open)->closer};
    *at = sql_skip(tokens, open);
    if (function->body.to == tokens->count)
        return diag_fail(parser->diags, span_at(parser, open), "this bracket never closes");
    if (function->body.from == function->body.to)
        return diag_fail(parser->diags, span_at(parser, open), "the function's body is empty");
    for (unsigned i = function->body.from; i < function->body.to; i++) {
        int index = tokens->items[i].starts_table ? function_parameter(function, tokens, i) : -1;
        Parameter *parameter = index < 0 ? NULL : function->parameters->pdata[index];
        if (parameter && parameter->annotation.shape == SHAPE_ANY &&
            !sql_is_any(tokens, i + 1, ". ("))
            parameter->is_table = true;
    }
    return true;
}

/* declaration = name "(" [ parameter { "," parameter } ] ")" [ "->" annotation ] [ body ] */
static bool parse_declaration(const Parser *parser, Function *function, unsigned *at) {
    const SqlTokens *tokens = parser->tokens;
    unsigned name = *at, open = name + 1;
    function->name = sql_name(parser->arena, tokens, name);
    function->is_extern = sql_is(tokens, name - 1, "extern");
    function->tokens = tokens;
    if (!sql_is(tokens, open, "("))
        return expected(parser, open, "the parameters in brackets");
    for (SqlRange item = {0}; sql_next_item(tokens, open, &item);)
        if (!parse_parameter(parser, function, &item))
            return false;
    *at = sql_skip(tokens, open);
    if (sql_is(tokens, *at, "->") && (++*at, !parse_annotation(parser, at, &function->result)))
        return false;
    function->signature = sql_span(parser->source, tokens, (SqlRange){name, *at});
    return function->is_extern || parse_body(parser, function, at);
}

Function *function_parse(Loader *loader, const Source *source, const SqlTokens *tokens,
                         unsigned *at) {
    Parser parser = {loader->arena, source, tokens, loader->diags};
    Function *function = arena_create(loader->arena, Function);
    return parse_declaration(&parser, function, at) ? function : NULL;
}

int function_parameter(const Function *function, const SqlTokens *tokens, unsigned index) {
    for (unsigned i = 0; i < list_length(function->parameters); i++)
        if (sql_is(tokens, index, ((Parameter *)function->parameters->pdata[i])->name))
            return (int)i;
    return -1;
}

static void suggest_parameter(const Function *function, const char *name, Diagnostic *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    LIST_EACH (Parameter, parameter, function->parameters)
        g_ptr_array_add(names, (char *)parameter->name);
    diag_suggest(error, name, names);
}

/* `position` counts the positional arguments so far, and is -1 after a named one. */
static void bind_argument(const Parser *call, const Function *function, SqlRange item,
                          int *position, SqlRange *arguments) {
    Span span = span_at(call, item.from);
    bool named =
        sql_is_name(call->tokens, item.from) && sql_is_any(call->tokens, item.from + 1, "=> :=");
    int index = named ? function_parameter(function, call->tokens, item.from) : *position;
    *position = named ? -1 : index + 1;
    item.from += named ? 2 : 0;
    g_autofree char *word = named ? g_strndup(span_text(span), span_length(span)) : NULL;
    unsigned count = list_length(function->parameters);
    if (named && index < 0)
        suggest_parameter(
            function, word,
            diag_error(call->diags, span, "\"%s\" has no parameter \"%s\"", function->name, word));
    else if (index < 0)
        diag_error(call->diags, span, "an argument without a name follows one with a name");
    else if ((unsigned)index >= count)
        diag_error(call->diags, span, "too many arguments: \"%s\" takes %u", function->name, count);
    else if (arguments[index].to)
        diag_error(call->diags, span, "\"%s\" is given twice", word);
    else if (item.from == item.to)
        expected(call, item.from, "an argument");
    else
        arguments[index] = item;
}

SqlRange *function_match(const Node *node, const Source *source, const SqlTokens *tokens,
                         SqlRange callee, Diagnostics *diags) {
    const Function *function = node->function;
    g_auto(Diagnostics) found = {0};
    Parser call = {NULL, source, tokens, &found};
    g_autofree SqlRange *arguments = g_new0(SqlRange, list_length(function->parameters) + 1);
    if (sql_token(tokens, callee.to)->closer == tokens->count)
        diag_error(&found, span_at(&call, callee.to), "this bracket never closes");
    int position = 0;
    for (SqlRange item = {0}; !found.errors && sql_next_item(tokens, callee.to, &item);)
        bind_argument(&call, function, item, &position, arguments);
    unsigned after = sql_skip(tokens, callee.to);
    if (sql_is(tokens, after, "passing") && sql_is(tokens, after + 2, "as"))
        diag_hint(diag_error(&found, span_at(&call, after), "PASSING is not supported on a call"),
                  "give the argument within the brackets, as name => value");
    for (unsigned i = 0; !found.errors && i < list_length(function->parameters); i++) {
        const Parameter *parameter = function->parameters->pdata[i];
        if (!arguments[i].to && !parameter->default_value.to)
            diag_error(&found, sql_span(source, tokens, callee),
                       "the call of \"%s\" lacks the argument \"%s\"", function->name,
                       parameter->name);
    }
    if (!found.errors)
        return g_steal_pointer(&arguments);
    diag_relate(diagnostics_first_error(&found), function->signature, "\"%s\" is defined here",
                function->name);
    diagnostics_move(diags, &found);
    return NULL;
}
