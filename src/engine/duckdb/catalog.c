/* What a schema holds. */
#include "base/embedded.h"
#include "engine/duckdb/duck.h"
#include "engine/state_table.h"

Rows *duck_own_rows(Session *session, Arena *arena, const char *sql, Diagnostics *diags) {
    Rows *rows = session_rows(session, arena, sql, SIZE_MAX, diags);
    if (!rows)
        engine_forget_offsets(diags);
    return rows;
}

/* Names ignore case in DuckDB, so `wanted` has them in lower case. */
Rows *duck_catalog_rows(Session *session, Arena *arena, const char *file, Relation relation,
                        Diagnostics *diags) {
    const Dialect *dialect = &DIALECT_DUCKDB;
    const char *sql = arena_printf(
        arena, "WITH wanted(catalog, schema, name) AS (SELECT lower(%s), lower(%s), lower(%s))\n%s",
        relation.catalog ? dialect_string(dialect, arena, relation.catalog) : "current_database()",
        dialect_string(dialect, arena, relation.schema),
        dialect_string(dialect, arena, relation.name ? relation.name : ""),
        embedded_file(file)->text);
    return duck_own_rows(session, arena, sql, diags);
}

/* The first listing makes DuckDB build its system views, which takes as long as opening it. */
GPtrArray *duck_list(Session *session, Relation schema, Arena *arena, Diagnostics *diags) {
    if (g_atomic_int_get(&duck_engine(session)->is_new))
        return arena_list(arena);
    Rows *rows = duck_catalog_rows(session, arena, "engine/duckdb/list.sql", schema, diags);
    if (!rows)
        return NULL;
    GPtrArray *entries = arena_list(arena);
    for (size_t row = 0; row < rows->count; row++) {
        CatalogEntry *entry = arena_create(arena, CatalogEntry);
        entry->name = rows_cell(rows, row, 0);
        entry->kind = strcmp(rows_cell(rows, row, 1), "true") == 0 ? RELATION_VIEW : RELATION_TABLE;
        entry->has_attachments = strcmp(rows_cell(rows, row, 2), "true") == 0;
        if (entry->has_attachments)
            g_atomic_int_set(&duck_engine(session)->may_have_attachments, true);
        g_ptr_array_add(entries, entry);
    }
    return state_table_read(session, schema, arena, entries, diags) ? entries : NULL;
}

static bool prune_state(Session *session, Relation schema, Arena *arena, Diagnostics *diags) {
    GPtrArray *entries = duck_list(session, schema, arena, diags);
    return entries && state_table_prune(session, schema, entries, diags);
}

/* A killed run leaves nothing half made, since all is done in transactions. */
bool duck_prepare(Session *session, Relation schema, bool stores_state, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    DuckSession *duck = duck_session(session);
    duck->preparing = true;
    bool ok = session_run(session, diags, "CREATE SCHEMA IF NOT EXISTS %s",
                          dialect_relation(&DIALECT_DUCKDB, arena, schema)) &&
              (!stores_state || state_table_create(session, schema, diags));
    duck->preparing = false;
    return ok && (!stores_state || g_atomic_int_get(&duck_engine(session)->is_new) ||
                  prune_state(session, schema, arena, diags));
}
