/* Finds the columns that are a bare NULL or an empty list. DuckDB describes them as integers, yet
 * through a view or a CTE they still fit any type, and so must their stand-ins. */
#include "analysis/query.h"

/* Spares most queries a second binding. */
static bool may_have_untyped(const Query *query, const char *sql) {
    if (query->reads_untyped)
        return true;
    g_auto(SqlTokens) tokens = query_tokens(query, sql);
    for (unsigned i = 0; i < tokens.count; i++)
        if ((sql_is(&tokens, i, "null") && !sql_is_any(&tokens, i - 1, "is not") &&
             !sql_is(&tokens, i + 1, "::") && !sql_is(&tokens, i - 2, "cast")) ||
            (sql_is(&tokens, i, "[") && sql_is(&tokens, i + 1, "]")))
            return true;
    return false;
}

/* In a union with a boolean, an integer stays one and a bare NULL becomes a boolean. */
static const char *probe_for(const Column *column) {
    if (strcmp(column->engine_type, "INTEGER") == 0)
        return "true";
    return strcmp(column->engine_type, "INTEGER[]") == 0 ? "[true]" : NULL;
}

const char **untyped_find(const Query *query, const char *sql, Columns bound, Arena *arena) {
    if (!may_have_untyped(query, sql))
        return NULL;
    g_autoptr(GString) select = g_string_new(NULL);
    g_string_printf(select, "FROM (%s\n) UNION ALL SELECT ", sql);
    for (unsigned i = 0; i < bound.count; i++) {
        const char *probe = probe_for(&bound.items[i]);
        g_string_append_printf(select, "%s, ", probe ? probe : "NULL");
    }
    g_autoptr(Finding) probed = query_bind(query, "untyped", select->str);
    const char **untyped = NULL;
    for (unsigned i = 0, kept = 0; i < MIN(bound.count, probed->facts.columns.count); i++) {
        const char *probe = probe_for(&bound.items[i]);
        if (probe && g_str_has_prefix(probed->facts.columns.items[i].engine_type, "BOOLEAN")) {
            untyped = untyped ? untyped : arena_array(arena, const char *, bound.count);
            untyped[kept] = probe[0] == '[' ? "\"NULL\"[]" : "\"NULL\"";
        }
        kept += !strstr(bound.items[i].name, MORE_COLUMNS);
    }
    return untyped;
}
