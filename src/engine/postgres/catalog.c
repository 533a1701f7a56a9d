/* What a schema holds, and what is known of one relation in it. */
#include "base/embedded.h"
#include "engine/postgres/pg.h"
#include "engine/state_table.h"

/* The server would cut a long name short, and so take it for another. */
static bool check_name(const char *name, Diagnostics *diags) {
    return !name || strlen(name) <= DIALECT_POSTGRES.name_limit ||
           diag_fail(diags, NO_SPAN,
                     "the name \"%s\" is longer than PostgreSQL's limit of %u bytes", name,
                     DIALECT_POSTGRES.name_limit);
}

static bool check_relation(Session *session, Relation relation, Diagnostics *diags) {
    const char *database = PQdb(pg_connection(session));
    if (relation.catalog && strcmp(relation.catalog, database) != 0)
        return diag_fail(diags, NO_SPAN, "cannot write to database \"%s\" from database \"%s\"",
                         relation.catalog, database);
    return check_name(relation.schema, diags) && check_name(relation.name, diags);
}

bool pg_inspect(Session *session, Relation relation, Arena *arena, PgRelation *out,
                Diagnostics *diags) {
    *out = (PgRelation){.sql = pg_relation(arena, relation)};
    if (!check_relation(session, relation, diags))
        return false;
    g_autoptr(PGresult) result = pg_fetch(
        session, diags, embedded_file("engine/postgres/inspect.sql")->text, out->sql, NULL);
    if (result && PQntuples(result))
        *out = (PgRelation){.sql = out->sql,
                            .word = pg_cell(result, 0, 0, arena),
                            .view_options = pg_cell(result, 0, 1, arena),
                            .partitioned = pg_is_true(result, 0, 2),
                            .unlogged = pg_is_true(result, 0, 3),
                            .watched = pg_is_true(result, 0, 4),
                            .hides_rows = pg_is_true(result, 0, 5),
                            .referenced = pg_is_true(result, 0, 6),
                            .references = pg_is_true(result, 0, 7),
                            .hashed_indexes = pg_cell(result, 0, 8, arena)};
    return result != NULL;
}

GPtrArray *pg_list(Session *session, Relation schema, Arena *arena, Diagnostics *diags) {
    g_autoptr(PGresult) result =
        pg_fetch(session, diags,
                 "SELECT relname, relkind IN ('v', 'm') FROM pg_class WHERE relnamespace = "
                 "to_regnamespace($1) AND relkind IN ('r', 'p', 'f', 'v', 'm') ORDER BY 1",
                 pg_relation(arena, schema), NULL);
    if (!result)
        return NULL;
    GPtrArray *entries = arena_list(arena);
    for (int row = 0; row < PQntuples(result); row++) {
        CatalogEntry *entry = arena_create(arena, CatalogEntry);
        entry->name = pg_cell(result, row, 0, arena);
        entry->kind = pg_is_true(result, row, 1) ? RELATION_VIEW : RELATION_TABLE;
        g_ptr_array_add(entries, entry);
    }
    return state_table_read(session, schema, arena, entries, diags) ? entries : NULL;
}

/* Without a replica identity, a database that publishes all its tables would refuse to DELETE. */
static bool create_state_table(Session *session, Relation schema, const char *table,
                               Diagnostics *diags) {
    return state_table_create(session, schema, diags) &&
           session_run(session, diags,
                       "ALTER TABLE %s REPLICA IDENTITY FULL; CREATE INDEX ON %s (name)", table,
                       table);
}

/* CREATE SCHEMA needs the right to create one even if it exists, so look first. A killed run
 * leaves nothing half made, since all is done in transactions. */
bool pg_prepare(Session *session, Relation schema, bool stores_state, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    const char *name = pg_relation(arena, schema);
    const char *state_table = arena_printf(arena, "%s." STATE_TABLE, name);
    if (!check_relation(session, schema, diags))
        return false;
    g_autoptr(PGresult) missing =
        pg_fetch(session, diags, "SELECT to_regnamespace($1) IS NULL, to_regclass($2) IS NULL",
                 name, state_table, NULL);
    if (!missing || (pg_is_true(missing, 0, 0) &&
                     !session_run(session, diags, "CREATE SCHEMA IF NOT EXISTS %s", name)))
        return false;
    if (!stores_state)
        return true;
    if (pg_is_true(missing, 0, 1))
        return create_state_table(session, schema, state_table, diags);
    GPtrArray *entries = pg_list(session, schema, arena, diags);
    return entries && state_table_prune(session, schema, entries, diags);
}
