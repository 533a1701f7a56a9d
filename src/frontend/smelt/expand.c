/* Compiles SQL: writes out each reference, and inlines each call of a function. */
#include "frontend/smelt/loader.h"

enum { CALL_DEPTH_LIMIT = 100, INLINED_MIB_LIMIT = 8 };

typedef struct {
    Compilation *compilation;
    unsigned depth;   /* of calls in calls, through bodies and through arguments */
    size_t inlined;   /* bytes that calls have produced so far */
    unsigned hoisted; /* tables that have been given a CTE, for unique names */
    Span outermost;   /* the call in the node's own SQL that is being inlined */
} Expansion;

/* The SQL of a node, or the declaration of a function with the values of one call. */
typedef struct Scope {
    Expansion *expansion;
    const Source *source;
    const SqlTokens *tokens;
    SqlRange whole;
    const struct Scope *caller;
    const Function *function; /* or NULL */
    GPtrArray *values;        /* of Value, for the parameters that are bound so far */
    GHashTable *qualifiers;   /* made on first use: lower-case name -> its token's index + 1 */
} Scope;

/* What an argument became: text that keeps its meaning wherever it stands. */
typedef struct {
    MappedText *text;
    bool is_literal;
} Value;

static void value_free(void *value) {
    mapped_text_free(((Value *)value)->text);
    g_free(value);
}

static void scope_clear(Scope *scope) {
    g_clear_pointer(&scope->values, g_ptr_array_unref);
    g_clear_pointer(&scope->qualifiers, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)

static bool expand_range(Scope *scope, SqlRange range, MappedText *out);

static Span scope_span(const Scope *scope, SqlRange range) {
    return sql_span(scope->source, scope->tokens, range);
}

static MappedText *expanded(Scope *scope, SqlRange range) {
    g_autoptr(MappedText) text = mapped_text_new();
    return expand_range(scope, range, text) ? g_steal_pointer(&text) : NULL;
}

static bool spend(Expansion *expansion, const MappedText *text) {
    expansion->inlined += text->string->len;
    return expansion->inlined <= (size_t)INLINED_MIB_LIMIT << 20 ||
           diag_fail(expansion->compilation->diags, expansion->outermost,
                     "inlining functions goes past the limit of %d MiB of SQL", INLINED_MIB_LIMIT);
}

static void append_value(MappedText *out, const MappedText *value, bool brackets) {
    mapped_text_add(out, brackets ? "(" : "", -1, NO_SPAN);
    mapped_text_append(out, value, NO_SPAN);
    mapped_text_add(out, brackets ? ")" : "", -1, NO_SPAN);
}

/* Takes `text`. */
static MappedText *bracketed(MappedText *text) {
    MappedText *out = mapped_text_new();
    append_value(out, text, true);
    mapped_text_free(text);
    return out;
}

static bool lacks_alias(const Scope *scope, SqlRange table) {
    return sql_token(scope->tokens, table.from)->starts_table &&
           !sql_is_alias(scope->tokens, table.to);
}

static void append_alias(const Scope *scope, unsigned name, MappedText *out) {
    mapped_text_add(out, " AS ", -1, NO_SPAN);
    mapped_text_copy(out, scope_span(scope, (SqlRange){name, name + 1}));
}

static char *folded_name(const SqlTokens *tokens, unsigned index) {
    g_autoptr(GString) name = g_string_new(NULL);
    sql_append_name(name, tokens, index);
    return g_ascii_strdown(name->str, -1);
}

/* A token that qualifies a column with the name at `name`, or SQL_NONE. */
static unsigned find_qualifier(Scope *scope, unsigned name) {
    const SqlTokens *tokens = scope->tokens;
    if (!scope->qualifiers) {
        scope->qualifiers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (unsigned i = scope->whole.from; i < scope->whole.to; i++)
            if (sql_is(tokens, i + 1, ".") && sql_is_name(tokens, i) && !sql_is(tokens, i - 1, "."))
                g_hash_table_insert(scope->qualifiers, folded_name(tokens, i),
                                    GUINT_TO_POINTER(i + 1));
    }
    g_autofree char *wanted = folded_name(tokens, name);
    return GPOINTER_TO_UINT(g_hash_table_lookup(scope->qualifiers, wanted)) - 1;
}

/* The last segment becomes an alias only where it is used as one, since two references in one
 * FROM may end alike. It is spelt as it is used, so that quotes and case agree. */
static void expand_table(Scope *scope, const Node *node, SqlRange *reference, MappedText *out) {
    Compilation *compilation = scope->expansion->compilation;
    unsigned last_segment = reference->to - 1;
    if (compilation->node && compilation->node->kind == NODE_UNIT_TEST &&
        sql_is(scope->tokens, reference->to, "#") && sql_is_name(scope->tokens, reference->to + 1))
        reference->to += 2;
    mapped_text_add(out, compilation_reference(compilation, node), -1,
                    scope_span(scope, *reference));
    unsigned qualifier =
        lacks_alias(scope, *reference) ? find_qualifier(scope, last_segment) : SQL_NONE;
    if (qualifier != SQL_NONE)
        append_alias(scope, qualifier, out);
}

/* The value of the parameter that the token names, or NULL. */
static const Value *bound_value(const Scope *scope, unsigned index, const Parameter **parameter) {
    if (!scope->values || sql_token(scope->tokens, index)->kind != SQL_WORD)
        return NULL;
    int found = function_parameter(scope->function, scope->tokens, index);
    if (found < 0 || (unsigned)found >= scope->values->len)
        return NULL;
    *parameter = scope->function->parameters->pdata[found];
    return scope->values->pdata[found];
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
    const Value *forwarded = is_single ? bound_value(scope, range.from, &passed) : NULL;
    Value value = {.is_literal = is_single && !sql_is_name(scope->tokens, range.from)};
    if (forwarded) {
        value = *forwarded;
        value.text = mapped_text_new();
        mapped_text_append(value.text, forwarded->text, NO_SPAN);
    } else if (!(value.text = expanded(scope, range))) {
        return NULL;
    }
    if (!sql_is_atom(scope->tokens, range))
        value.text = bracketed(value.text);
    value.text = offer_for_check(scope->expansion->compilation, value.text, &parameter->annotation,
                                 parameter->name, scope_span(scope, range));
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
        if (!spend(caller->expansion, value->text))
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

static bool body_has_ctes(const Function *function) {
    for (unsigned i = function->body.from; i < function->body.to; i++)
        if (sql_is(function->tokens, i, "with") && sql_is(function->tokens, i - 1, "("))
            return true;
    return false;
}

/* A CTE in the body would hide a CTE of the same name that is passed in. So such a body gets its
 * tables under new names, defined outside it. Returns whether `out` now has a WITH. */
static bool hoist_tables(Scope *callee, MappedText *out) {
    for (unsigned i = 0; i < callee->values->len; i++) {
        const Parameter *parameter = callee->function->parameters->pdata[i];
        Value *value = callee->values->pdata[i];
        if (!parameter->is_table || !body_has_ctes(callee->function))
            continue;
        unsigned number = ++callee->expansion->hoisted;
        mapped_text_printf(out, "%s smelt_argument_%u AS (SELECT * FROM ",
                           out->string->len ? "," : "WITH", number);
        mapped_text_append(out, value->text, NO_SPAN);
        mapped_text_printf(out, " AS smelt_argument)");
        mapped_text_free(value->text);
        value->text = mapped_text_new();
        mapped_text_printf(value->text, "smelt_argument_%u", number);
    }
    return out->string->len;
}

static MappedText *inline_body(Scope *callee) {
    const Function *function = callee->function;
    g_autoptr(MappedText) text = mapped_text_new();
    bool hoisted = hoist_tables(callee, text);
    mapped_text_add(text, hoisted ? " SELECT * FROM (" : "", -1, NO_SPAN);
    if (!expand_range(callee, function->body, text))
        return NULL;
    mapped_text_add(text, hoisted ? ") AS smelt_result" : "", -1, NO_SPAN);
    bool is_atom = !hoisted && !sql_starts_query(callee->tokens, function->body.from) &&
                   sql_is_atom(callee->tokens, function->body);
    return is_atom ? g_steal_pointer(&text) : bracketed(g_steal_pointer(&text));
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

/* `range` comes in as the reference, and goes out as the whole call. */
static bool expand_call(Scope *scope, const Node *node, SqlRange *range, MappedText *out) {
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
    g_auto(Scope) callee = {expansion,
                            function->signature.source,
                            function->tokens,
                            function->body,
                            scope,
                            function,
                            .values = g_ptr_array_new_with_free_func(value_free)};
    g_autoptr(MappedText) text = NULL;
    expansion->depth++;
    if (arguments && bind_values(scope, &callee, arguments))
        text = function->is_extern ? call_extern(&callee, call) : inline_body(&callee);
    expansion->depth--;
    if (!text || !spend(expansion, text))
        return false;
    text = offer_for_check(compilation, text, &function->result, NULL, call);
    mapped_text_append(out, text, function->is_extern ? NO_SPAN : call);

    unsigned name = range->to - 1;
    range->to = sql_skip(scope->tokens, range->to);
    if (lacks_alias(scope, *range) && !function->is_extern)
        append_alias(scope, name, out);
    return true;
}

static bool expand_reference(Scope *scope, SqlRange *range, MappedText *out) {
    Compilation *compilation = scope->expansion->compilation;
    const Node *node = reference_resolve(compilation->project, scope->source, scope->tokens, *range,
                                         compilation->diags);
    if (node && node->kind == NODE_FUNCTION)
        return expand_call(scope, node, range, out);
    if (node)
        expand_table(scope, node, range, out);
    return node;
}

/* The value that replaces the token, or NULL if it stays. */
static const Value *replacement(const Scope *scope, unsigned index) {
    const Parameter *parameter;
    const Value *value = bound_value(scope, index, &parameter);
    if (!value)
        return NULL;
    if (sql_token(scope->tokens, index)->starts_table)
        return parameter->is_table && !sql_is_any(scope->tokens, index + 1, ". (") ? value : NULL;
    return !parameter->is_table && sql_is_operand(scope->tokens, index) ? value : NULL;
}

static bool expand_parameter(Scope *scope, unsigned index, const Value *value, MappedText *out) {
    /* INTERVAL takes a literal as it is, and a name only in brackets. */
    bool brackets = sql_is(scope->tokens, index - 1, "interval") && !value->is_literal;
    append_value(out, value->text, brackets);
    if (lacks_alias(scope, (SqlRange){index, index + 1}))
        append_alias(scope, index, out);
    return spend(scope->expansion, value->text);
}

static bool expand_range(Scope *scope, SqlRange range, MappedText *out) {
    Span rest = scope_span(scope, range);
    for (unsigned i = range.from; i < range.to; i++) {
        SqlRange found = {i, sql_reference_end(scope->tokens, i)};
        const Value *value = found.to ? NULL : replacement(scope, i);
        if (!found.to && !value)
            continue;
        mapped_text_copy(out, span_of(rest.source, rest.start, scope->tokens->items[i].start));
        if (!(value ? expand_parameter(scope, i, value, out)
                    : expand_reference(scope, &found, out)))
            return false;
        i = value ? i : found.to - 1;
        rest.start = scope->tokens->items[i].end;
    }
    mapped_text_copy(out, rest);
    return true;
}

MappedText *expand_function(Compilation *compilation) {
    const Function *function = compilation->node->function;
    Expansion expansion = {.compilation = compilation, .outermost = function->signature};
    g_auto(Scope) scope = {
        &expansion,           function->signature.source,
        function->tokens,     function->body,
        .function = function, .values = g_ptr_array_new_with_free_func(value_free)};
    LIST_EACH (Parameter, parameter, function->parameters) {
        Value value = {.text = mapped_text_new()};
        mapped_text_printf(value.text, parameter->is_table ? "smelt_argument" : "NULL");
        value.text = offer_for_check(compilation, value.text, &parameter->annotation,
                                     parameter->name, NO_SPAN);
        g_ptr_array_add(scope.values, g_memdup2(&value, sizeof value));
    }
    MappedText *body = inline_body(&scope);
    return body ? offer_for_check(compilation, body, &function->result, NULL,
                                  scope_span(&scope, function->body))
                : NULL;
}

MappedText *expand_sql(Compilation *compilation, Span sql, Span origin) {
    g_auto(SqlTokens) tokens = sql_tokenize(sql.source->text, sql.start, sql.end,
                                            compilation_dialect(compilation)->backslash_escapes);
    sql_mark_tables(&tokens);
    Expansion expansion = {.compilation = compilation};
    g_auto(Scope) scope = {&expansion, sql.source, &tokens, .whole = {0, tokens.count}};
    g_autoptr(MappedText) text = mapped_text_new();
    mapped_text_copy(text, span_of(sql.source, sql.start, tokens.items[0].start));
    if (!expand_range(&scope, scope.whole, text))
        return NULL;
    if (sql.source == origin.source)
        return g_steal_pointer(&text);
    /* Text that is in no file is shown as if `origin` had called it. */
    MappedText *anchored = mapped_text_new();
    mapped_text_append(anchored, text, origin);
    return anchored;
}
