/* Proof that a table is as it was loaded.
 *
 * Each row carries the id of the transaction that wrote it, and a load is one transaction. So while
 * all rows carry that id and are as many, none was added, changed or removed. TRUNCATE and a change
 * of type move the table to a new file. */
#include "base/embedded.h"
#include "engine/postgres/pg.h"

static PGresult *read_definition(Session *session, const char *table, Diagnostics *diags) {
    return pg_fetch(session, diags, embedded_file("engine/postgres/stamp.sql")->text, table, NULL);
}

static char *stamp_text(const PGresult *definition, const char *writer, int64_t rows) {
    return g_strdup_printf("%s %s %" G_GINT64_FORMAT, PQgetvalue(definition, 0, 0),
                           rows ? writer : "", rows);
}

bool pg_stamp_load(Session *session, const char *table, int64_t rows, Diagnostics *diags) {
    g_autoptr(PGresult) definition = read_definition(session, table, diags);
    if (definition && PQntuples(definition))
        g_hash_table_insert(pg_session(session)->load_stamps, g_strdup(table),
                            stamp_text(definition, PQgetvalue(definition, 0, 1), rows));
    return definition != NULL;
}

static char *scan(Session *session, const char *table, Arena *arena) {
    g_autoptr(PGresult) definition = read_definition(session, table, NULL);
    if (!definition || !PQntuples(definition))
        return NULL;
    const char *writer = arena_printf(arena, "(SELECT xmin FROM %s LIMIT 1)", table);
    g_autoptr(PGresult) rows = pg_fetch(
        session, NULL,
        arena_printf(arena, "SELECT bool_and(xmin = %s) IS NOT false, %s, count(*) FROM %s", writer,
                     writer, table),
        NULL);
    return rows && pg_is_true(rows, 0, 0)
               ? stamp_text(definition, PQgetvalue(rows, 0, 1), pg_integer(rows, 0, 2))
               : NULL;
}

char *pg_table_stamp(Session *session, Relation relation) {
    g_autoptr(Arena) arena = arena_new();
    const char *table = pg_relation(arena, relation);
    char *stamp = g_strdup(g_hash_table_lookup(pg_session(session)->load_stamps, table));
    g_hash_table_remove(pg_session(session)->load_stamps, table);
    return stamp ? stamp : scan(session, table, arena);
}
