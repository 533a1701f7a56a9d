/* Carries a table's indexes and constraints over to the table that replaces it. */
#include "base/text.h"
#include "engine/duckdb/duck.h"

struct DuckAttachments {
    Arena *arena;
    Relation relation;
    const Rows *rows; /* of attachments.sql, for the old table */
    bool may_drop;
};

static Rows *read_attachments(Session *session, Arena *arena, Relation relation,
                              Diagnostics *diags) {
    return duck_catalog_rows(session, arena, "engine/duckdb/attachments.sql", relation, diags);
}

void duck_attachments_forget(DuckSession *session) {
    DuckAttachments *kept = g_steal_pointer(&session->attachments);
    if (kept)
        arena_free(kept->arena);
}

bool duck_attachments_keep(Session *session, const Replacement *replacement, Diagnostics *diags) {
    DuckSession *duck = duck_session(session);
    duck_attachments_forget(duck);
    if (!replacement->existing.has_attachments)
        return true;
    Arena *arena = arena_new();
    Relation relation = replacement->relation;
    DuckAttachments *kept = duck->attachments = arena_create(arena, DuckAttachments);
    *kept = (DuckAttachments){
        arena,
        {arena_strdup(arena, relation.catalog), arena_strdup(arena, relation.schema),
         arena_strdup(arena, relation.name)},
        read_attachments(session, arena, relation, diags),
        replacement->drop_dependents,
    };
    return kept->rows != NULL;
}

static bool make_again(Session *session, const DuckAttachments *kept, size_t row,
                       Diagnostics *diags) {
    const char *statement = rows_cell(kept->rows, row, 1), *clause = rows_cell(kept->rows, row, 2);
    if (!statement && !clause)
        return diag_fail(diags, NO_SPAN, "DuckDB cannot add it to a table that exists");
    const char *table = dialect_relation(&DIALECT_DUCKDB, kept->arena, kept->relation);
    if (clause)
        return session_run(session, diags, "ALTER TABLE %s ADD %s", table, clause);
    return session_run(session, diags, "%s", statement);
}

static bool restore(Session *session, const DuckAttachments *kept, size_t row, Diagnostics *diags) {
    g_auto(Diagnostics) why = {0};
    if (make_again(session, kept, row, &why))
        return true;
    const char *what = rows_cell(kept->rows, row, 0);
    const char *reason = diagnostics_first_error(&why)->message;
    /* An error in the rows, such as a repeated key, has ended the transaction. */
    bool can_go_on = session_run(session, NULL, "SELECT 1");
    if (can_go_on && kept->may_drop) {
        diag_at(diags, SEVERITY_NOTE, (Location){0}, "dropped %s of \"%s\": %s", what,
                kept->relation.name, reason);
        return true;
    }
    Diagnostic *error = diag_error(diags, NO_SPAN, "%s of \"%s\" cannot be kept: %s", what,
                                   kept->relation.name, reason);
    diag_hint(error, can_go_on ? "--full-refresh drops it" : "mend the rows, or drop it");
    return false;
}

bool duck_settle(Session *session, Diagnostics *diags) {
    const DuckAttachments *kept = duck_session(session)->attachments;
    if (!kept)
        return true;
    const Rows *present = read_attachments(session, kept->arena, kept->relation, diags);
    GPtrArray *made = arena_list(kept->arena);
    for (size_t row = 0; present && row < present->count; row++)
        g_ptr_array_add(made, (char *)rows_cell(present, row, 0));
    bool ok = present != NULL;
    for (size_t row = 0; ok && row < kept->rows->count; row++)
        ok = text_list_has(made, rows_cell(kept->rows, row, 0)) ||
             restore(session, kept, row, diags);
    duck_attachments_forget(duck_session(session));
    return ok;
}
