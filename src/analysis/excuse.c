/* Tells the binder's errors that a build would meet too from those that come of the sandbox, which
 * lacks the target's tables, files, extensions and dialect. In doubt, an error is excused. */
#include "analysis/query.h"

#include "analysis/outline.h"
#include "project/function.h"

/* Words that another engine reads as something other than a column of the table. */
#define FOREIGN_WORDS                                                                              \
    "year years quarter month months week weeks day days dayofyear hour hours minute minutes "     \
    "second seconds millisecond microsecond ctid xmin xmax cmin cmax oid tableoid _metadata "      \
    "system_user current_timezone"

/* Errors about what only the real database can know. The first that fits gives the reason. */
static const struct {
    const char *code; /* DuckDB's class of error, or NULL for any */
    const char *says; /* or NULL */
    const char *reason;
} OUT_OF_REACH[] = {
    {"Statements", NULL, "the columns of a PIVOT without IN depend on the data"},
    {"Permission", NULL, "it reads a file or the network"},
    {"IO", NULL, "it reads a file or the network"},
    {"Extension Autoloading", NULL, "it needs an extension"},
    {"Missing Extension", NULL, "it needs an extension"},
    {"Catalog", "exists in the", "it needs an extension"},
    {"Catalog", "smelt:unknown", "it reads its own table"},
    {"Catalog", "table with name", "it names a table of the database directly"},
    {"Catalog", "schema with name", "it names a table of the database directly"},
    {"Binder", "catalog \"", "it names a table of the database directly"},
    {"Catalog", "sequence with name", "it uses a sequence of the database"},
    {"Catalog", "type with name", "it uses a type that the database may have"},
    {"Catalog", "configuration parameter", "it reads a setting"},
    {"Out of Memory", NULL, "DuckDB's binder ran out of memory"},
};

static bool is_error(const Diagnostic *error, const char *code, const char *says) {
    return (!code || g_strcmp0(error->code, code) == 0) && (!says || strstr(error->message, says));
}

static bool is_missing_column(const Diagnostic *error) {
    return is_error(error, "Binder", "referenced column \"") ||
           is_error(error, "Binder", "does not have a column named");
}

/* Other engines name an expression without an alias after its function, its keyword or the column
 * or type of a cast. This says whether the name at `offset` may be that of such an expression. */
static bool may_name_expression(const Query *query, const char *select, size_t offset) {
    g_auto(SqlTokens) tokens = query_tokens(query, select);
    if (outline_has_unnamed(query, &tokens, query->compilation.arena))
        return true;
    unsigned missing = 0;
    while (missing < tokens.count && tokens.items[missing].start < offset)
        missing++;
    while (sql_is(&tokens, missing + 1, "."))
        missing += 2;
    const char *name = sql_name(query->compilation.arena, &tokens, missing);
    bool names_outputs = false, found = strcmp(name, "?column?") == 0;
    for (unsigned i = 0; i < tokens.count; i++) {
        names_outputs |= sql_is_any(&tokens, i, "group order");
        bool is_cast =
            sql_is(&tokens, i + 1, "as") && sql_is(&tokens, tokens.items[i].parent - 1, "cast");
        found |= i != missing && sql_is(&tokens, i, name) &&
                 (is_cast || sql_is_any(&tokens, i + 1, "( [ ::") || sql_is(&tokens, i, "case"));
    }
    return names_outputs && found;
}

static bool is_missing_column_anywhere(const Query *query, const char *select,
                                       const Diagnostic *error) {
    if (!is_missing_column(error) || error->sql_offset < 0 || query_has_engine_names(query, select))
        return false;
    g_auto(SqlTokens) tokens = sql_tokenize(select, error->sql_offset, strlen(select), false);
    bool is_string = sql_token(&tokens, 0)->kind == SQL_QUOTED_NAME &&
                     compilation_dialect(&query->compilation)->identifier_quote != '"';
    return !is_string && !sql_is_any(&tokens, 0, FOREIGN_WORDS) &&
           !may_name_expression(query, select, (size_t)error->sql_offset);
}

/* Whether the error is that of a function which smelt.extern declares. */
static bool names_extern(const Query *query, const Diagnostic *error) {
    LIST_EACH (const Node, node, query->analysis->project->nodes) {
        const Function *function = node->function;
        if (function && function->is_extern &&
            strcasestr(error->message,
                       arena_printf(query->compilation.arena, " name %s ", function->name)))
            return true;
    }
    return false;
}

static const char *doubt_inputs(const Query *query) {
    Arena *arena = query->compilation.arena;
    if (query->unknown_input)
        return arena_printf(arena, "the columns of \"%s\" are not known",
                            query->unknown_input->name);
    if (query->partial_input)
        return arena_printf(arena, "\"%s\" may have columns beyond those that are known",
                            query->partial_input->name);
    return NULL;
}

const char *query_excuse(const Query *query, const char *select, const Diagnostic *error) {
    const Dialect *dialect = compilation_dialect(&query->compilation);
    if (dialect == &DIALECT_DUCKDB && is_error(error, "Parser", "syntax error"))
        return NULL;
    if (strcasestr(select, "getvariable"))
        return "it reads a variable that a hook may set";
    const char *doubt = doubt_inputs(query);
    if (doubt)
        return doubt;
    for (size_t i = 0; i < G_N_ELEMENTS(OUT_OF_REACH); i++)
        if (is_error(error, OUT_OF_REACH[i].code, OUT_OF_REACH[i].says))
            return OUT_OF_REACH[i].reason;
    if (is_error(error, "Binder", "referenced table") && strchr(error->message, '.'))
        return "it qualifies a column by a schema of the database";
    if (query->approximate && !is_missing_column_anywhere(query, select, error))
        return arena_printf(
            query->compilation.arena,
            "it or an input is for another engine or other settings, and DuckDB says: %s",
            error->message);
    if (is_error(error, "Catalog", NULL) && names_extern(query, error))
        return "it calls a function that smelt.extern declares";
    if (is_error(error, "Catalog", NULL) && query->analysis->runs_setup)
        return arena_printf(query->compilation.arena,
                            "a hook or an extension may add what DuckDB lacks (%s)",
                            error->message);
    return NULL;
}
