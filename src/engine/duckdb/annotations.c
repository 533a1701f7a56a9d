/* Carries comments and column defaults over to the relation that replaces another.
 *
 * DuckDB can only list them for all its databases at once, binding every view as it goes. So they
 * are read once, when the first relation is replaced. */
#include "base/embedded.h"
#include "engine/duckdb/duck.h"

typedef struct {
    const char *column;                  /* NULL for the relation itself */
    const char *comment, *default_value; /* either may be NULL */
} Annotation;

/* A map from a relation's key to a list of Annotation. */
static GHashTable *read_annotations(Session *session, Arena *arena, Diagnostics *diags) {
    const Rows *rows =
        duck_own_rows(session, arena, embedded_file("engine/duckdb/annotations.sql")->text, diags);
    if (!rows)
        return NULL;
    GHashTable *map = arena_string_map(arena);
    for (size_t row = 0; row < rows->count; row++) {
        const char **cells = (const char **)rows->cells->pdata + row * rows->columns.count;
        const char *key =
            dialect_relation_key(&DIALECT_DUCKDB, arena, (Relation){cells[0], cells[1], cells[2]});
        Annotation *annotation = arena_create(arena, Annotation);
        *annotation = (Annotation){cells[3], cells[4], cells[5]};
        arena_append_under(arena, map, key, annotation);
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
                  const Annotation *annotation, Diagnostics *diags) {
    const char *comment =
        annotation->comment ? dialect_string(&DIALECT_DUCKDB, arena, annotation->comment) : NULL;
    if (!annotation->column)
        return session_run(session, diags, "COMMENT ON %s %s IS %s", relation_kind_word(kind), name,
                           comment);
    const char *column = dialect_identifier(&DIALECT_DUCKDB, arena, annotation->column);
    if (comment &&
        !session_run(session, diags, "COMMENT ON COLUMN %s.%s IS %s", name, column, comment))
        return false;
    return !annotation->default_value || kind == RELATION_VIEW ||
           session_run(session, diags, "ALTER TABLE %s ALTER %s SET DEFAULT %s", name, column,
                       annotation->default_value);
}

bool duck_annotations_apply(Session *session, const GPtrArray *annotations, const char *name,
                            RelationKind kind, Diagnostics *diags) {
    if (!annotations)
        return true;
    g_autoptr(Arena) arena = arena_new();
    Columns columns;
    if (!duck_describe(session, arena_printf(arena, "FROM %s", name), arena, &columns, diags))
        return false;
    ColumnIndex by_name = column_index_new(arena, columns);
    LIST_EACH (const Annotation, annotation, annotations) {
        bool gone = annotation->column && column_index_find(by_name, annotation->column) < 0;
        if (!gone && !apply(session, arena, name, kind, annotation, diags))
            return false;
    }
    return true;
}
