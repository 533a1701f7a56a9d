/* Keeps the names in a function's body from capturing those in its arguments. Plain substitution
 * would turn `WHERE id = wanted`, called with `id`, into a condition that always holds. Where that
 * can happen, the arguments are defined outside the body under new names. */
#include "frontend/smelt/scope.h"

#define AGGREGATES "count sum avg min max median stddev variance any_value array_agg"

static bool range_has(const SqlTokens *tokens, SqlRange range, const char *word) {
    for (unsigned i = range.from; i < range.to; i++)
        if (sql_is(tokens, i, word))
            return true;
    return false;
}

static const Parameter *parameter_at(const Scope *scope, unsigned index) {
    return scope->function->parameters->pdata[index];
}

/* Whether the body is a query, perhaps in brackets, and not an expression that holds one. */
static bool is_query(const Scope *callee) {
    SqlRange body = callee->whole;
    while (sql_is(callee->tokens, body.from, "(") && sql_skip(callee->tokens, body.from) == body.to)
        body = (SqlRange){body.from + 1, body.to - 1};
    return sql_starts_query(callee->tokens, body.from);
}

/* A CTE in the body would hide a CTE that is passed in. Returns how many tables `out` now has. */
static unsigned define_tables(Scope *callee, MappedText *out) {
    const SqlTokens *tokens = callee->tokens;
    if (!is_query(callee) || !range_has(tokens, callee->whole, "with"))
        return 0;
    unsigned count = 0;
    for (unsigned i = 0; i < callee->values->len; i++) {
        Value *value = callee->values->pdata[i];
        if (!parameter_at(callee, i)->is_table)
            continue;
        MappedText *name = mapped_text_new();
        mapped_text_printf(name, "smelt_argument_%u", ++callee->expansion->names);
        mapped_text_printf(out, "%s %s AS (SELECT * FROM ", count++ ? "," : "(WITH",
                           name->string->str);
        mapped_text_append(out, value->text, NO_SPAN);
        mapped_text_printf(out, " AS smelt_argument)");
        mapped_text_free(value->text);
        value->text = name;
    }
    return count;
}

/* Whether the value has a column without a table, or with one whose name is also in `subquery`. */
static bool can_be_captured(const Scope *scope, const Value *value, SqlRange subquery) {
    const GString *text = value->text->string;
    g_auto(SqlTokens) tokens =
        sql_tokenize(text->str, 0, text->len,
                     compilation_dialect(scope->expansion->compilation)->backslash_escapes);
    for (unsigned i = 0; i < tokens.count; i++) {
        if (!sql_is_name(&tokens, i) || !sql_is_operand(&tokens, i) ||
            sql_is_any(&tokens, i, "null true false interval"))
            continue;
        g_autoptr(GString) name = g_string_new(NULL);
        sql_append_name(name, &tokens, i);
        if (!sql_is(&tokens, i + 1, ".") || range_has(scope->tokens, subquery, name->str))
            return true;
    }
    return false;
}

/* As in sum(column), which only makes sense of one of the subquery's own columns. */
static bool is_aggregated(const SqlTokens *tokens, unsigned index) {
    return sql_is_any(tokens, index - 1, "( distinct") && sql_is(tokens, index + 1, ")") &&
           sql_is_any(tokens, sql_token(tokens, index)->parent - 1, AGGREGATES);
}

static bool is_exposed(const Scope *scope, unsigned parameter, SqlRange subquery) {
    bool is_used = false;
    for (unsigned i = subquery.from; i < subquery.to; i++) {
        if (!sql_is(scope->tokens, i, parameter_at(scope, parameter)->name))
            continue;
        if (is_aggregated(scope->tokens, i))
            return false;
        is_used = true;
    }
    return is_used && can_be_captured(scope, scope->values->pdata[parameter], subquery);
}

static bool needs_shield(const Scope *scope, SqlRange subquery) {
    if (!scope->shields || !sql_starts_query(scope->tokens, subquery.from) ||
        !range_has(scope->tokens, subquery, "from"))
        return false;
    for (unsigned i = 0; i < scope->values->len; i++)
        if (is_exposed(scope, i, subquery))
            return true;
    return false;
}

/* Appends a table of one row that holds the exposed arguments. Returns the values to use where
 * that table is in sight, which live in the compilation's arena. */
static GPtrArray *define_columns(Scope *scope, SqlRange subquery, MappedText *out) {
    Arena *arena = scope->expansion->compilation->arena;
    unsigned table = ++scope->expansion->names, count = 0;
    GPtrArray *values = arena_list(arena);
    for (unsigned i = 0; i < scope->values->len; i++) {
        Value *value = scope->values->pdata[i];
        if (is_exposed(scope, i, subquery)) {
            mapped_text_printf(out, count++ ? ", " : " FROM (SELECT ");
            mapped_text_append(out, value->text, NO_SPAN);
            mapped_text_printf(out, " AS smelt_%u", i + 1);
            value = arena_create(arena, Value);
            value->text = mapped_text_keep(arena, mapped_text_new());
            mapped_text_printf(value->text, "smelt_arguments_%u.smelt_%u", table, i + 1);
        }
        g_ptr_array_add(values, value);
    }
    mapped_text_printf(out, ") AS smelt_arguments_%u", table);
    return values;
}

/* A lateral join suits a value, IN and EXISTS alike, but would lose the order of an ARRAY. */
static bool expand_shielded(Scope *scope, SqlRange subquery, bool is_array, MappedText *out) {
    g_autoptr(MappedText) from = mapped_text_new();
    GPtrArray *values = scope->values;
    scope->values = define_columns(scope, subquery, from);
    scope->shields = false;
    mapped_text_printf(out, is_array ? "(SELECT ARRAY(" : "(SELECT smelt_result.*");
    if (!is_array) {
        mapped_text_append(out, from, NO_SPAN);
        mapped_text_printf(out, ", LATERAL (");
    }
    bool ok = scope_expand(scope, subquery, out);
    mapped_text_printf(out, is_array ? ")" : ") AS smelt_result");
    if (is_array)
        mapped_text_append(out, from, NO_SPAN);
    mapped_text_printf(out, ")");
    scope->values = values;
    scope->shields = true;
    return ok;
}

/* What the bracket at `index`, or after an ARRAY there, holds. */
static SqlRange inside(const SqlTokens *tokens, unsigned index) {
    unsigned open = index + sql_is(tokens, index, "array");
    return (SqlRange){open + 1, sql_is(tokens, open, "(") ? sql_token(tokens, open)->closer : 0};
}

unsigned capture_subquery_end(const Scope *scope, unsigned index) {
    SqlRange subquery = inside(scope->tokens, index);
    return subquery.to && needs_shield(scope, subquery) ? subquery.to + 1 : 0;
}

bool capture_expand_subquery(Scope *scope, SqlRange range, MappedText *out) {
    return expand_shielded(scope, inside(scope->tokens, range.from),
                           sql_is(scope->tokens, range.from, "array"), out);
}

bool capture_expand_body(Scope *callee, MappedText *out) {
    SqlRange body = callee->whole;
    if (needs_shield(callee, body))
        return expand_shielded(callee, body, false, out);
    if (!define_tables(callee, out))
        return scope_expand(callee, body, out);
    mapped_text_printf(out, " SELECT * FROM (");
    bool ok = scope_expand(callee, body, out);
    mapped_text_printf(out, ") AS smelt_result)");
    return ok;
}
