/* Keeps a seed's new columns from breaking someone else's view.
 *
 * DuckDB binds a view each time it is read, so it outlives its table but may stop working. smelt's
 * own views are left to fail or be rebuilt in their turn. */
#include "engine/duckdb/duck.h"

/* Asked outside the transaction, which a view of a missing file would end. */
static bool works_now(DuckSession *session, Arena *arena, Relation view) {
    const char *name = dialect_relation(&DIALECT_DUCKDB, arena, view);
    return duck_aside(session, NULL) &&
           duck_run(session->aside, arena_printf(arena, "DESCRIBE %s", name), NULL, NULL);
}

static bool same_columns(Columns old, Columns new, Arena *arena) {
    if (old.count != new.count)
        return false;
    for (unsigned i = 0; i < old.count; i++)
        if (strcmp(old.items[i].name, new.items[i].name) != 0 ||
            strcmp(old.items[i].engine_type, column_type_text(arena, &new.items[i])) != 0)
            return false;
    return true;
}

static bool has_state(const GPtrArray *entries, const char *name) {
    LIST_EACH (const CatalogEntry, entry, entries)
        if (strcmp(entry->name, name) == 0)
            return entry->state != NULL;
    return false;
}

GPtrArray *duck_readers_find(Session *session, const Replacement *replacement, Arena *arena,
                             Diagnostics *diags) {
    GPtrArray *readers = arena_list(arena);
    Relation table = replacement->relation;
    Columns columns;
    if (!replacement->rows || !replacement->state || replacement->existing.kind != RELATION_TABLE ||
        !session_columns(session, table, arena, &columns, NULL) ||
        same_columns(columns, replacement->rows->columns, arena))
        return readers;
    const Rows *views =
        duck_catalog_rows(session, arena, "engine/duckdb/readers.sql", table, diags);
    const GPtrArray *entries = NULL;
    for (size_t row = 0; views && row < views->count; row++) {
        Relation *view = arena_create(arena, Relation);
        *view = (Relation){table.catalog, rows_cell(views, row, 0), NULL};
        if (row == 0 || strcmp(view->schema, rows_cell(views, row - 1, 0)) != 0)
            entries = duck_list(session, *view, arena, diags);
        if (!entries)
            return NULL;
        view->name = rows_cell(views, row, 1);
        if (!has_state(entries, view->name) && works_now(duck_session(session), arena, *view))
            g_ptr_array_add(readers, view);
    }
    return views ? readers : NULL;
}

bool duck_readers_check(Session *session, const GPtrArray *readers, bool may_break,
                        Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    LIST_EACH (const Relation, view, readers) {
        g_auto(Diagnostics) why = {0};
        Columns columns;
        if (session_columns(session, *view, arena, &columns, &why))
            continue;
        const Diagnostic *cause = diagnostics_first_error(&why);
        bool goes_on = may_break && duck_is_misfit(cause);
        Diagnostic *diagnostic =
            diag_at(diags, goes_on ? SEVERITY_WARNING : SEVERITY_ERROR, (Location){0},
                    "view \"%s.%s\" does not fit the new columns: %s", view->schema, view->name,
                    cause->message);
        if (!goes_on) {
            diag_hint(diagnostic, "change or drop the view%s",
                      may_break ? "" : "; --full-refresh loads in spite of it");
            return false;
        }
    }
    return true;
}
