/* Compiles SQL: writes out each reference, call and parameter, and copies the rest. */
#include "frontend/smelt/scope.h"

enum { INLINED_MIB_LIMIT = 8 };

void scope_clear(Scope *scope) {
    g_clear_pointer(&scope->values, g_ptr_array_unref);
    g_clear_pointer(&scope->qualifiers, g_hash_table_unref);
}

bool expansion_spend(Expansion *expansion, const MappedText *text) {
    expansion->inlined += text->string->len;
    return expansion->inlined <= (size_t)INLINED_MIB_LIMIT << 20 ||
           diag_fail(expansion->compilation->diags, expansion->outermost,
                     "inlining functions goes past the limit of %d MiB of SQL", INLINED_MIB_LIMIT);
}

bool scope_lacks_alias(const Scope *scope, SqlRange table) {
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
        scope_lacks_alias(scope, *reference) ? find_qualifier(scope, last_segment) : SQL_NONE;
    if (qualifier != SQL_NONE)
        append_alias(scope, qualifier, out);
}

Value *scope_value(const Scope *scope, unsigned index, const Parameter **parameter) {
    const SqlToken *token = sql_token(scope->tokens, index);
    if (!scope->values || token->kind != SQL_WORD || token->is_variable)
        return NULL;
    int found = function_parameter(scope->function, scope->tokens, index);
    if (found < 0 || (unsigned)found >= scope->values->len)
        return NULL;
    *parameter = scope->function->parameters->pdata[found];
    return scope->values->pdata[found];
}

static bool expand_reference(Scope *scope, SqlRange *range, MappedText *out) {
    Compilation *compilation = scope->expansion->compilation;
    const Node *node = reference_resolve(compilation->project, scope->source, scope->tokens, *range,
                                         compilation->diags);
    if (node && node->kind == NODE_FUNCTION)
        return call_expand(scope, node, range, out);
    if (node)
        expand_table(scope, node, range, out);
    return node;
}

/* The value that replaces the token, or NULL if it stays. */
static const Value *replacement(const Scope *scope, unsigned index) {
    const Parameter *parameter;
    const Value *value = scope_value(scope, index, &parameter);
    if (!value)
        return NULL;
    if (sql_token(scope->tokens, index)->starts_table)
        return parameter->is_table && !sql_is_any(scope->tokens, index + 1, ". (") ? value : NULL;
    return !parameter->is_table && sql_is_operand(scope->tokens, index) ? value : NULL;
}

static bool expand_parameter(Scope *scope, SqlRange token, const Value *value, MappedText *out) {
    /* INTERVAL takes a literal as it is, and a name only in brackets. */
    bool brackets = sql_is(scope->tokens, token.from - 1, "interval") && !value->is_literal;
    mapped_text_add(out, brackets ? "(" : "", -1, NO_SPAN);
    mapped_text_append(out, value->text, NO_SPAN);
    mapped_text_add(out, brackets ? ")" : "", -1, NO_SPAN);
    if (scope_lacks_alias(scope, token))
        append_alias(scope, token.from, out);
    return expansion_spend(scope->expansion, value->text);
}

/* A lambda in a function's body would otherwise capture a column of that name in an argument. */
static bool rename_variable(const Scope *scope, SqlRange token, MappedText *out) {
    mapped_text_printf(out, "smelt_%u_", scope->depth);
    mapped_text_copy(out, scope_span(scope, token));
    return true;
}

bool scope_expand(Scope *scope, SqlRange range, MappedText *out) {
    Span rest = scope_span(scope, range);
    for (unsigned i = range.from; i < range.to; i++) {
        unsigned reference_end = sql_reference_end(scope->tokens, i);
        unsigned subquery_end = scope->shields ? capture_subquery_end(scope, i) : 0;
        const Value *value = replacement(scope, i);
        if (!reference_end && !subquery_end && !value && !scope->tokens->items[i].is_variable)
            continue;
        mapped_text_copy(out, span_of(rest.source, rest.start, scope->tokens->items[i].start));
        SqlRange found = {i, MAX(i + 1, MAX(reference_end, subquery_end))};
        bool ok = reference_end  ? expand_reference(scope, &found, out)
                  : subquery_end ? capture_expand_subquery(scope, found, out)
                  : value        ? expand_parameter(scope, found, value, out)
                                 : rename_variable(scope, found, out);
        if (!ok)
            return false;
        i = found.to - 1;
        rest.start = MIN(scope->tokens->items[i].end, rest.end);
    }
    mapped_text_copy(out, rest);
    return true;
}

MappedText *expand_sql(Compilation *compilation, Span sql, Span origin) {
    g_auto(SqlTokens) tokens = sql_tokenize(sql.source->text, sql.start, sql.end,
                                            compilation_dialect(compilation)->backslash_escapes);
    sql_mark_tables(&tokens);
    Expansion expansion = {.compilation = compilation};
    g_auto(Scope) scope = {&expansion, sql.source, &tokens, .whole = {0, tokens.count}};
    g_autoptr(MappedText) text = mapped_text_new();
    mapped_text_copy(text, span_of(sql.source, sql.start, tokens.items[0].start));
    if (!scope_expand(&scope, scope.whole, text))
        return NULL;
    if (sql.source == origin.source)
        return g_steal_pointer(&text);
    /* Text that is in no file is shown as if `origin` had called it. */
    MappedText *anchored = mapped_text_new();
    mapped_text_append(anchored, text, origin);
    return anchored;
}
