/* Gives a table or view new contents, inside the caller's transaction. */
#include "engine/duckdb/duck.h"
#include "engine/state_table.h"

/* Runs `head` followed by the caller's query, in which errors are placed. */
static bool run_wrapped(Session *session, const char *head, const char *select, int64_t *rows,
                        Diagnostics *diags) {
    g_autofree char *sql = g_strconcat(head, " (", select, "\n)", NULL);
    if (duck_execute(session, sql, rows, diags))
        return true;
    engine_shift_offsets(diags, strlen(head) + 2);
    return false;
}

static bool create(Session *session, const Replacement *replacement, const char *name,
                   int64_t *rows, Diagnostics *diags) {
    RelationKind old = replacement->existing.kind;
    if (old != RELATION_NONE && old != replacement->kind &&
        !session_run(session, diags, "DROP %s %s", relation_kind_word(old), name))
        return false;
    if (replacement->rows)
        return duck_load(session, replacement->rows, replacement->relation, rows, diags);
    g_autofree char *head =
        g_strdup_printf("CREATE OR REPLACE %s %s AS", relation_kind_word(replacement->kind), name);
    return run_wrapped(session, head, replacement->select, rows, diags);
}

bool duck_replace(Session *session, const Replacement *replacement, int64_t *rows,
                  Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    const char *name = dialect_relation(&DIALECT_DUCKDB, arena, replacement->relation);
    const GPtrArray *annotations = NULL;
    const GPtrArray *readers = duck_readers_find(session, replacement, arena, diags);
    bool ok = readers && duck_attachments_keep(session, replacement, diags) &&
              (replacement->existing.kind == RELATION_NONE ||
               duck_annotations_find(session, replacement->relation, &annotations, diags)) &&
              create(session, replacement, name, rows, diags) &&
              (!replacement->check ||
               replacement->check(session, name, replacement->check_data, diags)) &&
              duck_readers_check(session, readers, replacement->drop_dependents, diags) &&
              duck_annotations_apply(session, annotations, name, replacement->kind, diags) &&
              state_table_write(session, replacement->relation, replacement->existing.state,
                                replacement->state, diags) &&
              (replacement->will_be_altered || duck_settle(session, diags));
    if (!ok)
        duck_attachments_forget(duck_session(session));
    return ok;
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
