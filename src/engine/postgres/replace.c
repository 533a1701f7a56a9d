/* Gives a table or view new contents, inside the caller's transaction.
 *
 * A relation whose columns stay is refilled, so whatever hangs on it stays too. Any other is made
 * anew, and all that is carried over. A reader whose snapshot is older than the commit would find
 * a truncated or new table empty, so rows go into those frozen, which makes them visible to it. */
#include "base/embedded.h"
#include "engine/postgres/attachments.h"
#include "engine/state_table.h"

/* A query's rows are set aside first, since it may read the table that they are for. */
#define STAGE "pg_temp._smelt_new_rows"

typedef struct {
    Session *session;
    const Replacement *replacement;
    Arena *arena;
    Diagnostics *diags;
    PgRelation old;
    const char *declared; /* the columns, as CREATE TABLE lists them */
    int64_t rows;
} Job;

/* The server cuts a long column name wherever it is written, so queries still find the column. */
static bool check_column_name(const char *name, GHashTable *cut_names, Job *job) {
    unsigned limit = DIALECT_POSTGRES.name_limit;
    bool too_long = strlen(name) > limit;
    size_t kept =
        too_long ? (size_t)(g_utf8_find_prev_char(name, name + limit + 1) - name) : strlen(name);
    char *cut = arena_strndup(job->arena, name, kept);
    const char *other = g_hash_table_lookup(cut_names, cut);
    if (other)
        return diag_fail(job->diags, NO_SPAN,
                         "columns \"%s\" and \"%s\" are the same within PostgreSQL's limit of %u "
                         "bytes for a name",
                         other, name, limit);
    g_hash_table_insert(cut_names, cut, (char *)name);
    if (too_long)
        diag_warning(job->diags, NO_SPAN,
                     "the name of column \"%s\" is cut to PostgreSQL's limit of %u bytes", name,
                     limit);
    return true;
}

static bool declare_columns(Job *job, Columns columns) {
    GHashTable *cut_names = arena_string_map(job->arena);
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < columns.count; i++) {
        const Column *column = &columns.items[i];
        if (!check_column_name(column->name, cut_names, job))
            return false;
        const char *name = dialect_identifier(&DIALECT_POSTGRES, job->arena, column->name);
        g_string_append_printf(list, "%s%s %s", i ? ", " : "", name,
                               dialect_type(&DIALECT_POSTGRES, job->arena, column));
        /* The check marks the NOT NULL as smelt's, which lasts only while it is declared. */
        if (column->not_null)
            g_string_append_printf(list,
                                   " NOT NULL CONSTRAINT _smelt_not_null_%u CHECK (%s IS NOT NULL)",
                                   i + 1, name);
    }
    job->declared = arena_strdup(job->arena, list->str);
    return true;
}

static bool stage(Job *job, const char *select) {
    job->declared = "LIKE " STAGE;
    return pg_run_wrapped(job->session, "CREATE TABLE " STAGE " AS", select, &job->rows,
                          job->diags);
}

static bool copy_rows(Job *job) {
    BatchStream *stream = job->replacement->rows;
    return stream ? pg_copy_stream(job->session, job->old.sql, stream, &job->rows, job->diags)
                  : pg_copy_table(job->session, job->old.sql, STAGE, job->diags);
}

static bool create(Job *job) {
    const Replacement *replacement = job->replacement;
    if (!job->declared)
        return pg_run_wrapped(job->session,
                              arena_printf(job->arena, "CREATE %s %s AS",
                                           relation_kind_word(replacement->kind), job->old.sql),
                              replacement->select, &job->rows, job->diags);
    return session_run(job->session, job->diags, "CREATE %s TABLE %s (%s)",
                       job->old.unlogged ? "UNLOGGED" : "", job->old.sql, job->declared) &&
           copy_rows(job);
}

/* The rows are checked before anything that hangs on the table can hide or refuse them. */
static bool check_rows(Job *job) {
    const Replacement *replacement = job->replacement;
    return !replacement->check ||
           replacement->check(job->session, job->old.sql, replacement->check_data, job->diags);
}

static bool take_lock(Job *job, int lock, bool shared) {
    return session_run(
        job->session, job->diags, "SELECT pg_advisory_xact_lock%s(%d, hashtext(%s))",
        shared ? "_shared" : "", lock,
        dialect_string(&DIALECT_POSTGRES, job->arena, job->session->engine->target->schema));
}

/* Work that reaches other relations takes turns, since two such jobs could deadlock. */
static bool take_turn(Job *job) {
    return take_lock(job, PG_REBUILD_LOCK, false);
}

/* Taking off a foreign key locks the table at its other end, which a job that waits for its turn
 * may have read. So a table that has one is replaced alone, and says so before anything is read. */
static bool announce(Job *job) {
    return take_lock(job, PG_FOREIGN_KEY_LOCK, !job->old.referenced && !job->old.references);
}

bool pg_announce(Session *session, Relation relation, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    Job job = {session, .arena = arena, .diags = diags};
    return pg_inspect(session, relation, arena, &job.old, diags) &&
           (!job.old.word || announce(&job));
}

static bool hooks_expect_bare_table(const Replacement *replacement) {
    return replacement->will_be_altered && replacement_counts_as_new(replacement);
}

static bool renews_indexes(const Job *job) {
    return job->old.hashed_indexes && replacement_renews_indexes(job->replacement);
}

static Attachments *read_attachments(Job *job) {
    Attachments *attachments =
        attachments_read(job->session, job->old.sql, relation_kind_word(job->replacement->kind),
                         job->replacement->drop_dependents, job->diags);
    if (attachments && renews_indexes(job))
        attachments_give_up(attachments, job->old.hashed_indexes);
    return attachments;
}

/* Restores `kinds`, but leaves to `settle` what hooks may make themselves. */
static bool reattach(Job *job, Attachments **attachments, AttachedKinds kinds) {
    if (!hooks_expect_bare_table(job->replacement))
        return attachments_restore(job->session, *attachments, kinds, job->diags);
    pg_session(job->session)->unsettled = g_steal_pointer(attachments);
    return attachments_restore(job->session, pg_session(job->session)->unsettled,
                               kinds & ATTACHED_PROPERTIES, job->diags);
}

bool pg_settle(Session *session, Diagnostics *diags) {
    g_autoptr(Attachments) attachments = g_steal_pointer(&pg_session(session)->unsettled);
    g_autoptr(Dependents) views = g_steal_pointer(&pg_session(session)->unsettled_views);
    return (!attachments || attachments_restore(session, attachments,
                                                ATTACHED_OBJECTS | ATTACHED_REFERENCES, diags)) &&
           (!views || dependents_restore(session, views, true, diags));
}

/* A view may need a column that a hook is about to add. */
static bool restore_views(Job *job, Dependents **views) {
    if (!job->replacement->will_be_altered)
        return dependents_restore(job->session, *views, true, job->diags);
    PgSession *session = pg_session(job->session);
    session->unsettled_views = g_steal_pointer(views);
    return dependents_restore(job->session, session->unsettled_views, false, job->diags);
}

static bool make_anew(Job *job) {
    Session *session = job->session;
    if (!take_turn(job))
        return false;
    g_autoptr(Attachments) attachments = read_attachments(job);
    /* Where hooks follow, it shows only afterwards whether anything would be lost. */
    if (!attachments || (!hooks_expect_bare_table(job->replacement) &&
                         !attachments_check_movable(attachments, job->diags)))
        return false;
    g_autoptr(Dependents) views = dependents_drop(session, job->replacement, job->diags);
    return views && attachments_remove(session, attachments, ATTACHED_REFERENCES, job->diags) &&
           session_run(session, job->diags, "DROP %s %s", job->old.word, job->old.sql) &&
           create(job) && check_rows(job) && reattach(job, &attachments, ATTACHED_ALL) &&
           restore_views(job, &views);
}

/* Replaces the rows that meet `condition` with those in the stage. No reader waits for this, and
 * each sees the rows of its own snapshot. */
static bool swap_rows(Job *job, const char *condition) {
    Columns columns;
    return pg_describe(job->session, "TABLE " STAGE, job->arena, &columns, job->diags) &&
           session_run(job->session, job->diags,
                       "DELETE FROM %s WHERE %s; INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE "
                       "TABLE " STAGE,
                       job->old.sql, condition, job->old.sql,
                       dialect_column_names(&DIALECT_POSTGRES, job->arena, columns));
}

/* Rows cannot be frozen into a partitioned table, so a stream too goes by way of the stage. */
static bool stage_stream(Job *job) {
    BatchStream *stream = job->replacement->rows;
    return !stream || (session_run(job->session, job->diags, "CREATE TABLE " STAGE " (LIKE %s)",
                                   job->old.sql) &&
                       pg_copy_stream(job->session, STAGE, stream, &job->rows, job->diags));
}

/* TRUNCATE leaves no dead rows and keeps the new ones in order, but readers wait for the commit. */
static bool write_rows(Job *job, const char *condition) {
    if (condition || job->old.partitioned || (job->replacement->select && !job->old.watched))
        return stage_stream(job) && swap_rows(job, condition ? condition : "true");
    return session_run(job->session, job->diags, "TRUNCATE ONLY %s", job->old.sql) &&
           copy_rows(job);
}

/* Policies would hide old rows from DELETE. Only a table's owner may lift them. */
static bool force_row_security(Job *job, bool force) {
    return !job->old.hides_rows ||
           session_run(job->session, job->diags, "ALTER TABLE %s %s FORCE ROW LEVEL SECURITY",
                       job->old.sql, force ? "" : "NO");
}

/* Replaces the rows that meet `condition`, or all if that is NULL. Foreign keys that lead here are
 * taken off meanwhile, as they would refuse the deletion or pass it on to their own tables. */
static bool refill(Job *job, const char *condition) {
    AttachedKinds kinds = job->old.referenced ? ATTACHED_REFERENCES : 0;
    if ((hooks_expect_bare_table(job->replacement) || renews_indexes(job)) && !job->old.partitioned)
        kinds |= ATTACHED_OBJECTS;
    if ((job->old.referenced || job->old.references) && !take_turn(job))
        return false;
    g_autoptr(Attachments) attachments = kinds ? read_attachments(job) : NULL;
    if (kinds &&
        (!attachments || !attachments_remove(job->session, attachments, kinds, job->diags)))
        return false;
    return force_row_security(job, false) && write_rows(job, condition) && check_rows(job) &&
           force_row_security(job, true) && (!kinds || reattach(job, &attachments, kinds));
}

/* Only the server knows what a declared type means, so a stream's columns are tried on a table
 * that is then undone. It is no temporary one, as those cannot have a foreign key to others. */
static bool has_same_shape(Job *job, bool *same) {
    Relation trial = job->replacement->relation;
    trial.name =
        arena_printf(job->arena, "_smelt_trial_%d", PQbackendPID(pg_connection(job->session)));
    const char *other = job->replacement->rows ? pg_relation(job->arena, trial) : STAGE;
    if (job->replacement->rows &&
        !session_run(job->session, job->diags, "SAVEPOINT smelt_trial; CREATE TABLE %s (%s)", other,
                     job->declared))
        return false;
    g_autoptr(PGresult) result =
        pg_fetch(job->session, job->diags, embedded_file("engine/postgres/same_shape.sql")->text,
                 job->old.sql, other, NULL);
    *same = result && pg_is_true(result, 0, 0);
    return result &&
           (!job->replacement->rows ||
            session_run(job->session, job->diags, "ROLLBACK TO smelt_trial; RELEASE smelt_trial"));
}

static bool drop_stage(Job *job) {
    return session_run(job->session, job->diags, "DROP TABLE IF EXISTS " STAGE);
}

static bool replace_table(Job *job) {
    const Replacement *replacement = job->replacement;
    bool same = false;
    return (replacement->rows || stage(job, replacement->select)) &&
           (strcmp(job->old.word, "TABLE") != 0 || has_same_shape(job, &same)) &&
           (same ? refill(job, NULL) : make_anew(job)) && drop_stage(job);
}

/* CREATE OR REPLACE can only add columns, and resets the options unless they are repeated. The
 * query is bound first, so that its own errors are not taken for a misfit. */
static bool replace_view(Job *job) {
    const char *select = job->replacement->select, *misfit = "it is no view";
    Columns columns;
    if (!pg_describe(job->session, select, job->arena, &columns, job->diags))
        return false;
    if (strcmp(job->old.word, "VIEW") == 0 &&
        !pg_try(job->session,
                arena_printf(job->arena, "CREATE OR REPLACE VIEW %s %s AS %s", job->old.sql,
                             job->old.view_options, select),
                job->arena, &misfit, job->diags))
        return false;
    return misfit ? make_anew(job) : check_rows(job);
}

static bool replace(Job *job) {
    const Replacement *replacement = job->replacement;
    if (replacement->rows && !declare_columns(job, replacement->rows->columns))
        return false;
    if (!job->old.word)
        return create(job) && check_rows(job);
    return announce(job) &&
           (replacement->kind == RELATION_VIEW ? replace_view(job) : replace_table(job));
}

bool pg_replace(Session *session, const Replacement *replacement, int64_t *rows,
                Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    Job job = {session, replacement, arena, diags, .rows = -1};
    attachments_free(g_steal_pointer(&pg_session(session)->unsettled));
    dependents_free(g_steal_pointer(&pg_session(session)->unsettled_views));
    bool ok = pg_inspect(session, replacement->relation, arena, &job.old, diags) && replace(&job) &&
              (!replacement->rows || pg_stamp_load(session, job.old.sql, job.rows, diags)) &&
              state_table_write(session, replacement->relation, replacement->existing.state,
                                replacement->state, diags);
    if (rows)
        *rows = job.rows;
    return ok;
}

bool pg_overwrite(Session *session, const Overwrite *overwrite, int64_t *rows, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    Replacement part = {overwrite->relation, RELATION_TABLE, .select = overwrite->select,
                        .state = overwrite->state};
    Job job = {session, &part, arena, diags, .rows = -1};
    bool ok = pg_inspect(session, part.relation, arena, &job.old, diags) &&
              stage(&job, part.select) && refill(&job, overwrite->condition) && drop_stage(&job) &&
              state_table_write(session, part.relation, "", overwrite->state, diags);
    if (rows)
        *rows = job.rows;
    return ok;
}
