/* Carries comments and column defaults over to the relation that replaces another.
 *
 * DuckDB can only list them for all its databases at once, binding every view as it goes. So they
 * are read once, when the first relation is replaced. */
#include "base/embedded.h"
#include "engine/duckdb/duck.h"

enum { CATALOG, SCHEMA, RELATION, COLUMN, COMMENT, DEFAULT_VALUE };

/* A map from a relation's key to a list of its rows of annotations.sql. */
static GHashTable *read_annotations(Session *session, Arena *arena, Diagnostics *diags) {
    const Rows *rows =
        duck_own_rows(session, arena, embedded_file("engine/duckdb/annotations.sql")->text, diags);
    if (!rows)
        return NULL;
    GHashTable *map = arena_string_map(arena);
    for (size_t row = 0; row < rows->count; row++) {
        const char **cells = (const char **)rows->cells->pdata + row * rows->columns.count;
        const char *key = dialect_relation_key(
            &DIALECT_DUCKDB, arena, (Relation){cells[CATALOG], cells[SCHEMA], cells[RELATION]});
        if (!g_hash_table_contains(map, key))
            g_hash_table_insert(map, (char *)key, arena_list(arena));
        g_ptr_array_add(g_hash_table_lookup(map, key), cells);
    }
    return map;
}

bool duck_annotations_find(Session *session, Relation relation, const GPtrArray **out,
                           Diagnostics *diags) {
    DuckEngine *engine = duck_engine(session);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
    if (!engine->annotations)
        engine->annotations = read_annotations(session, engine->arena, diags);
    if (!engine->annotations)
        return false;
    g_autoptr(Arena) arena = arena_new();
    if (!relation.catalog)
        relation.catalog = engine->base.target->catalog;
    *out = g_hash_table_lookup(engine->annotations,
                               dialect_relation_key(&DIALECT_DUCKDB, arena, relation));
    return true;
}

static bool apply(Session *session, Arena *arena, const char *name, RelationKind kind,
                  const char *const *cells, Diagnostics *diags) {
    const char *comment =
        cells[COMMENT] ? dialect_string(&DIALECT_DUCKDB, arena, cells[COMMENT]) : NULL;
    if (!cells[COLUMN])
        return session_run(session, diags, "COMMENT ON %s %s IS %s", duck_kind_word(kind), name,
                           comment);
    const char *column = dialect_identifier(&DIALECT_DUCKDB, arena, cells[COLUMN]);
    if (comment &&
        !session_run(session, diags, "COMMENT ON COLUMN %s.%s IS %s", name, column, comment))
        return false;
    return !cells[DEFAULT_VALUE] || kind == RELATION_VIEW ||
           session_run(session, diags, "ALTER TABLE %s ALTER %s SET DEFAULT %s", name, column,
                       cells[DEFAULT_VALUE]);
}

bool duck_annotations_apply(Session *session, const GPtrArray *annotations, const char *name,
                            RelationKind kind, Diagnostics *diags) {
    if (!annotations)
        return true;
    g_autoptr(Arena) arena = arena_new();
    Columns columns;
    if (!duck_describe(session, arena_printf(arena, "FROM %s", name), arena, &columns, diags))
        return false;
    LIST_EACH (const char *, cells, annotations) {
        bool gone = cells[COLUMN] && columns_find(columns, cells[COLUMN]) < 0;
        if (!gone && !apply(session, arena, name, kind, cells, diags))
            return false;
    }
    return true;
}
