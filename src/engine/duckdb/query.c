/* Runs the caller's SQL. */
#include "engine/duckdb/duck.h"

/* duckdb_rows_changed does not count the rows of CREATE TABLE AS. */
int64_t duck_rows_written(duckdb_result *result) {
    bool counted = duckdb_result_return_type(*result) != DUCKDB_RESULT_TYPE_QUERY_RESULT &&
                   duckdb_column_count(result) == 1 && duckdb_row_count(result) == 1;
    return counted ? duckdb_value_int64(result, 0, 0) : -1;
}

/* Waits until no load has changed the settings. Notes what `sql` may add to the catalog, which
 * is costly to read. */
static GRWLockReaderLocker *begin_statement(DuckSession *session, const char *sql) {
    DuckEngine *engine = duck_engine(&session->base);
    if (!session->preparing && strcmp(sql, "BEGIN") != 0)
        g_atomic_int_set(&engine->is_new, false);
    if ((strcasestr(sql, "index") && strcasestr(sql, "create")) || strcasestr(sql, "primary"))
        g_atomic_int_set(&engine->may_have_attachments, true);
    if (strcasestr(sql, "memory_limit") || strcasestr(sql, "max_memory"))
        g_atomic_int_set(&engine->has_own_limit, true);
    return g_rw_lock_reader_locker_new(&engine->tuning);
}

bool duck_execute(Session *session, const char *sql, int64_t *rows, Diagnostics *diags) {
    g_auto(duckdb_result) result = {0};
    g_autoptr(GRWLockReaderLocker) shared = begin_statement(duck_session(session), sql);
    /* Given a transaction that an error has aborted, COMMIT rolls back and reports success. */
    if (strcmp(sql, "COMMIT") == 0 && duck_has_failed())
        sql = "SELECT 1; COMMIT";
    if (duckdb_query(duck_session(session)->connection, sql, &result) != DuckDBSuccess)
        return duck_fail(diags, duckdb_result_error(&result), sql);
    if (rows)
        *rows = duck_rows_written(&result);
    return true;
}

static bool extract(DuckSession *session, const char *sql, duckdb_extracted_statements *out,
                    idx_t *count, Diagnostics *diags) {
    *count = duckdb_extract_statements(session->connection, sql, out);
    const char *error = duckdb_extract_statements_error(*out);
    return !error || duck_fail(diags, error, sql);
}

static bool prepare(DuckSession *session, const char *sql, duckdb_extracted_statements statements,
                    idx_t index, duckdb_prepared_statement *out, Diagnostics *diags) {
    return duckdb_prepare_extracted_statement(session->connection, statements, index, out) ==
               DuckDBSuccess ||
           duck_fail(diags, duckdb_prepare_error(*out), sql);
}

/* DuckDB copies all the types to give one, so a very wide result is not looked through. */
static bool may_show_time_zone(duckdb_prepared_statement statement) {
    enum { MANY_COLUMNS = 200 };
    if (duckdb_prepared_statement_column_count(statement) > MANY_COLUMNS)
        return true;
    for (idx_t i = 0; i < duckdb_prepared_statement_column_count(statement); i++) {
        duckdb_type type = duckdb_prepared_statement_column_type(statement, i);
        if (type == DUCKDB_TYPE_TIMESTAMP_TZ || type == DUCKDB_TYPE_LIST ||
            type == DUCKDB_TYPE_ARRAY || type == DUCKDB_TYPE_STRUCT || type == DUCKDB_TYPE_MAP ||
            type == DUCKDB_TYPE_UNION)
            return true;
    }
    return false;
}

bool duck_start(DuckSession *session, const char *sql, duckdb_result *out, Diagnostics *diags) {
    g_auto(duckdb_extracted_statements) statements = NULL;
    idx_t count = 0;
    if (!extract(session, sql, &statements, &count, diags))
        return false;
    for (idx_t i = 0; i < count; i++) {
        g_auto(duckdb_prepared_statement) statement = NULL;
        bool last = i + 1 == count;
        if (!prepare(session, sql, statements, i, &statement, diags) ||
            (last && may_show_time_zone(statement) && !duck_share_time_zone(session, diags)))
            return false;
        /* A statement that writes runs to its end, even if not all of its rows are wanted. */
        bool streams =
            last && duckdb_prepared_statement_type(statement) == DUCKDB_STATEMENT_TYPE_SELECT;
        duckdb_destroy_result(out);
        duckdb_state state = streams ? duckdb_execute_prepared_streaming(statement, out)
                                     : duckdb_execute_prepared(statement, out);
        if (state != DuckDBSuccess)
            return duck_fail(diags, duckdb_result_error(out), sql);
    }
    return true;
}

bool duck_fetch(duckdb_result *result, const char *sql, duckdb_data_chunk *out,
                Diagnostics *diags) {
    *out = duckdb_fetch_chunk(*result);
    const char *error = duckdb_result_error(result);
    return !error || duck_fail(diags, error, sql);
}

static void destroy_type(void *type) {
    duckdb_destroy_logical_type((duckdb_logical_type *)&type);
}

static Columns new_columns(Arena *arena, idx_t count) {
    return (Columns){arena_array(arena, Column, count), (unsigned)count};
}

bool duck_query(Session *session, const char *sql, RowSink *sink, Diagnostics *diags) {
    DuckSession *duck = duck_session(session);
    g_auto(duckdb_result) result = {0};
    g_autoptr(GRWLockReaderLocker) shared = begin_statement(duck, sql);
    if (!duck_start(duck, sql, &result, diags))
        return false;
    g_autoptr(Arena) arena = arena_new();
    bool has_rows = duckdb_result_return_type(result) == DUCKDB_RESULT_TYPE_QUERY_RESULT;
    Columns columns = new_columns(arena, has_rows ? duckdb_column_count(&result) : 0);
    duckdb_logical_type *types = arena_array(arena, duckdb_logical_type, columns.count);
    for (unsigned i = 0; i < columns.count; i++) {
        columns.items[i].name = duckdb_column_name(&result, i);
        types[i] = arena_adopt(arena, duckdb_column_logical_type(&result, i), destroy_type);
    }
    if (!duck_name_types(duck, types, arena, columns, diags))
        return false;
    sink->start(sink, columns);
    for (bool more = has_rows; more;) {
        g_auto(duckdb_data_chunk) chunk = NULL;
        if (!duck_fetch(&result, sql, &chunk, diags))
            return false;
        if (!chunk)
            return true;
        if (!duck_print(duck, types, chunk, sink, &more, diags))
            return false;
    }
    /* A stream that is left half read keeps its transaction open until the next statement. */
    duckdb_destroy_result(&result);
    return !has_rows || duck_run(duck->connection, "SELECT 1", NULL, diags);
}

static bool several_statements(Diagnostics *diags) {
    Diagnostic *error = diag_error(diags, NO_SPAN, "the SQL is more than one statement");
    diag_hint(error, "a PIVOT without IN counts as two, since its columns depend on the data");
    if (error)
        error->code = g_intern_static_string("Statements");
    return false;
}

bool duck_describe(Session *session, const char *select, Arena *arena, Columns *out,
                   Diagnostics *diags) {
    DuckSession *duck = duck_session(session);
    g_auto(duckdb_extracted_statements) statements = NULL;
    g_auto(duckdb_prepared_statement) statement = NULL;
    idx_t count = 0;
    if (!extract(duck, select, &statements, &count, diags) ||
        (count == 1 && !prepare(duck, select, statements, 0, &statement, diags)))
        return false;
    if (count > 1 || duckdb_prepared_statement_type(statement) == DUCKDB_STATEMENT_TYPE_MULTI)
        return several_statements(diags);
    if (!statement || duckdb_prepared_statement_type(statement) != DUCKDB_STATEMENT_TYPE_SELECT)
        return diag_fail(diags, NO_SPAN, "the SQL is not a SELECT");
    if (duckdb_nparams(statement) > 0)
        return diag_fail(diags, NO_SPAN, "the SQL has a parameter, which nothing gives a value");

    g_autoptr(Arena) scratch = arena_new();
    *out = new_columns(arena, duckdb_prepared_statement_column_count(statement));
    duckdb_logical_type *types = arena_array(scratch, duckdb_logical_type, out->count);
    for (unsigned i = 0; i < out->count; i++) {
        const char *name = duckdb_prepared_statement_column_name(statement, i);
        out->items[i].name = arena_strdup(arena, name);
        duckdb_free((void *)name);
        types[i] = arena_adopt(scratch, duckdb_prepared_statement_column_logical_type(statement, i),
                               destroy_type);
    }
    return duck_name_types(duck, types, arena, *out, diags);
}
