/* Carries a table's indexes and constraints over to the table that replaces it. */
#include "engine/duckdb/duck.h"

/* The columns of attachments.sql. */
enum {
    DESCRIPTION,
    STATEMENT,  /* that makes an index */
    CLAUSE,     /* that ALTER TABLE can add, which is only a primary key's */
    UNIQUE_KEY, /* of a unique index */
    SUBSTANCE,  /* equal for two that differ only in name */
    INDEX_NAME,
};

struct DuckAttachments {
    Arena *arena;
    Relation relation;
    const Rows *rows; /* of attachments.sql, for the old table */
    bool may_drop, renews_indexes;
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
    if (!replacement->existing.has_attachments ||
        !g_atomic_int_get(&duck_engine(session)->may_have_attachments))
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
        replacement_renews_indexes(replacement),
    };
    return kept->rows != NULL;
}

/* DuckDB would find a repeated key only at the commit, and not say whose it is. */
static bool is_unique(Session *session, const char *table, const char *key, Arena *arena,
                      Diagnostics *diags) {
    const char *sql = arena_printf(arena,
                                   "SELECT keys FROM (SELECT %s FROM %s) keys WHERE COLUMNS(*) IS "
                                   "NOT NULL GROUP BY ALL HAVING count(*) > 1 ORDER BY 1 LIMIT 1",
                                   key, table);
    const Rows *repeated = duck_own_rows(session, arena, sql, diags);
    return repeated && (repeated->count == 0 || diag_fail(diags, NO_SPAN, "the key %s is repeated",
                                                          rows_cell(repeated, 0, 0)));
}

static bool make_again(Session *session, const DuckAttachments *kept, size_t row,
                       Diagnostics *diags) {
    const char *statement = rows_cell(kept->rows, row, STATEMENT),
               *clause = rows_cell(kept->rows, row, CLAUSE);
    const char *key = rows_cell(kept->rows, row, UNIQUE_KEY);
    const char *table = dialect_relation(&DIALECT_DUCKDB, kept->arena, kept->relation);
    if (clause)
        return session_run(session, diags, "ALTER TABLE %s ADD %s", table, clause);
    if (!statement)
        return diag_fail(diags, NO_SPAN, "DuckDB cannot add it to a table that exists");
    return session_run(session, diags, "%s", statement) &&
           (!key || is_unique(session, table, key, kept->arena, diags));
}

static bool restore(Session *session, const DuckAttachments *kept, size_t row, Diagnostics *diags) {
    g_auto(Diagnostics) why = {0};
    if (make_again(session, kept, row, &why))
        return true;
    const char *what = rows_cell(kept->rows, row, DESCRIPTION);
    const Diagnostic *cause = diagnostics_first_error(&why);
    const char *reason = cause->message;
    /* What does not fit the columns may be dropped, but not what objects to the rows. */
    bool misfits = duck_is_misfit(cause) ||
                   (!rows_cell(kept->rows, row, STATEMENT) && !rows_cell(kept->rows, row, CLAUSE));
    if (misfits && kept->may_drop) {
        diag_at(diags, SEVERITY_NOTE, (Location){0}, "dropped %s of \"%s\": %s", what,
                kept->relation.name, reason);
        return true;
    }
    Diagnostic *error = diag_error(diags, NO_SPAN, "%s of \"%s\" cannot be kept: %s", what,
                                   kept->relation.name, reason);
    diag_hint(error, misfits ? "--full-refresh drops it" : "mend the rows, or drop it");
    return false;
}

/* A hook may give its index a new name each time, or keep the name and change the columns. */
static bool is_present(const Rows *present, const Rows *old, size_t row) {
    for (size_t i = 0; i < present->count; i++)
        if (strcmp(rows_cell(present, i, DESCRIPTION), rows_cell(old, row, DESCRIPTION)) == 0 ||
            g_strcmp0(rows_cell(present, i, SUBSTANCE), rows_cell(old, row, SUBSTANCE)) == 0)
            return true;
    return false;
}

static bool is_given_up(const DuckAttachments *kept, size_t row) {
    const char *name = rows_cell(kept->rows, row, INDEX_NAME);
    return kept->renews_indexes && name && g_regex_match_simple("^[0-9a-f]{32}$", name, 0, 0);
}

bool duck_settle(Session *session, Diagnostics *diags) {
    const DuckAttachments *kept = duck_session(session)->attachments;
    if (!kept || kept->rows->count == 0)
        return true;
    const Rows *present = read_attachments(session, kept->arena, kept->relation, diags);
    bool ok = present != NULL;
    for (size_t row = 0; ok && row < kept->rows->count; row++)
        ok = is_given_up(kept, row) || is_present(present, kept->rows, row) ||
             restore(session, kept, row, diags);
    duck_attachments_forget(duck_session(session));
    return ok;
}

/* DuckDB cannot drop a constraint, so these are the indexes. */
GPtrArray *duck_attached(Session *session, Relation relation, Arena *arena, Diagnostics *diags) {
    const Rows *rows = read_attachments(session, arena, relation, diags);
    GPtrArray *list = rows ? arena_list(arena) : NULL;
    for (size_t row = 0; rows && row < rows->count; row++) {
        Relation index = {relation.catalog, relation.schema, rows_cell(rows, row, INDEX_NAME)};
        if (!index.name)
            continue;
        Attached *attached = arena_create(arena, Attached);
        *attached = (Attached){
            rows_cell(rows, row, DESCRIPTION),
            arena_printf(arena, "DROP INDEX %s", dialect_relation(&DIALECT_DUCKDB, arena, index)),
            rows_cell(rows, row, SUBSTANCE)};
        g_ptr_array_add(list, attached);
    }
    return list;
}
