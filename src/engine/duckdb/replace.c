/* Gives a table or view new contents, inside the caller's transaction. */
#include "engine/duckdb/duck.h"
#include "engine/state_table.h"

static const char *kind_word(RelationKind kind) {
    return kind == RELATION_VIEW ? "VIEW" : "TABLE";
}

/* Runs `head` followed by the caller's query, in which errors are placed. */
static bool run_wrapped(Session *session, const char *head, const char *select, int64_t *rows,
                        Diagnostics *diags) {
    g_autofree char *sql = g_strconcat(head, " (", select, "\n)", NULL);
    if (duck_execute(session, sql, rows, diags))
        return true;
    engine_shift_offsets(diags, strlen(head) + 2);
    return false;
}

static bool needs_declaring(Columns columns) {
    for (unsigned i = 0; i < columns.count; i++)
        if (columns.items[i].engine_type || columns.items[i].not_null)
            return true;
    return false;
}

static bool declare_table(Session *session, const char *create, Columns columns, Arena *arena,
                          Diagnostics *diags) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < columns.count; i++) {
        const Column *column = &columns.items[i];
        g_string_append_printf(list, "%s%s %s%s", i ? ", " : "",
                               dialect_identifier(&DIALECT_DUCKDB, arena, column->name),
                               dialect_type(&DIALECT_DUCKDB, arena, column),
                               column->not_null ? " NOT NULL" : "");
    }
    return session_run(session, diags, "%s (%s)", create, list->str);
}

static bool create(Session *session, const Replacement *replacement, const char *name, Arena *arena,
                   int64_t *rows, Diagnostics *diags) {
    RelationKind old = replacement->existing.kind;
    if (old != RELATION_NONE && old != replacement->kind &&
        !session_run(session, diags, "DROP %s %s", kind_word(old), name))
        return false;
    const char *head =
        arena_printf(arena, "CREATE OR REPLACE %s %s", kind_word(replacement->kind), name);
    const char *fill = arena_printf(arena, "%s AS", head);
    if (!replacement->rows)
        return run_wrapped(session, fill, replacement->select, rows, diags);
    if (needs_declaring(replacement->rows->columns)) {
        if (!declare_table(session, head, replacement->rows->columns, arena, diags))
            return false;
        fill = arena_printf(arena, "INSERT INTO %s", name);
    }
    return duck_feed(duck_session(session), fill, replacement->rows, rows, diags);
}

bool duck_replace(Session *session, const Replacement *replacement, int64_t *rows,
                  Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    const char *name = dialect_relation(&DIALECT_DUCKDB, arena, replacement->relation);
    return create(session, replacement, name, arena, rows, diags) &&
           (!replacement->check ||
            replacement->check(session, name, replacement->check_data, diags)) &&
           state_table_write(session, replacement->relation, replacement->existing.state,
                             replacement->state, diags);
}

bool duck_overwrite(Session *session, const Overwrite *overwrite, int64_t *rows,
                    Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    const char *name = dialect_relation(&DIALECT_DUCKDB, arena, overwrite->relation);
    /* The query may read the table, so its rows are set aside before any are deleted. */
    return run_wrapped(session, "CREATE TEMPORARY TABLE _smelt_new_rows AS", overwrite->select,
                       rows, diags) &&
           session_run(session, diags,
                       "DELETE FROM %s WHERE %s; INSERT INTO %s BY NAME FROM temp._smelt_new_rows; "
                       "DROP TABLE temp._smelt_new_rows",
                       name, overwrite->condition, name) &&
           state_table_write(session, overwrite->relation, "", overwrite->state, diags);
}
