/* Runs statements, and turns the server's errors into diagnostics. */
#include "base/interrupt.h"
#include "engine/postgres/pg.h"

enum { MOST_PARAMETERS = 2 };

/* The server counts characters, from 1. */
static long error_offset(const PGresult *result, const char *sql) {
    const char *field = PQresultErrorField(result, PG_DIAG_STATEMENT_POSITION);
    long position = field ? (long)g_ascii_strtoll(field, NULL, 10) : 0;
    if (!sql || position < 1)
        return -1;
    return g_utf8_offset_to_pointer(sql, MIN(position - 1, g_utf8_strlen(sql, -1))) - sql;
}

static void append_aside(GString *message, const char *aside) {
    g_auto(GStrv) lines = g_strsplit(aside, "\n", -1);
    g_autofree char *joined = g_strjoinv("; ", lines);
    g_string_append_printf(message, " (%.*s)", (int)strlen(joined) - g_str_has_suffix(joined, "."),
                           joined);
}

static void add_server_error(const PGresult *result, const char *sql, Diagnostics *diags) {
    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL);
    const char *context = PQresultErrorField(result, PG_DIAG_CONTEXT);
    const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);
    g_autoptr(GString) message = g_string_new(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    if (detail)
        append_aside(message, detail);
    if (context)
        append_aside(message, context);
    Diagnostic *error = diag_error(diags, NO_SPAN, "%s", message->str);
    if (!error)
        return;
    error->code = g_intern_string(code);
    error->sql_offset = error_offset(result, sql);
    /* The hint for a DROP that is refused is to cascade, which would lose the dependents. */
    if (hint && strcmp(code, "2BP01") != 0)
        diag_hint(error, "%s", hint);
}

bool pg_check(Session *session, const PGresult *result, const char *sql, Diagnostics *diags) {
    switch (PQresultStatus(result)) {
    case PGRES_FATAL_ERROR:
    case PGRES_BAD_RESPONSE:
        break;
    case PGRES_COPY_IN:
    case PGRES_COPY_OUT:
        return !sql || diag_fail(diags, NO_SPAN, "COPY cannot use STDIN or STDOUT here");
    default:
        return true;
    }
    const char *reason = PQerrorMessage(pg_connection(session));
    bool lost = PQstatus(pg_connection(session)) == CONNECTION_BAD;
    if (!lost && PQresultErrorField(result, PG_DIAG_SQLSTATE))
        add_server_error(result, sql, diags);
    else
        diag_error(diags, NO_SPAN, "%s target \"%s\": %.*s",
                   lost ? "lost the connection to" : "cannot talk to",
                   session->engine->target->name, (int)strcspn(reason, "\n"), reason);
    return false;
}

/* A cancel that arrives between two statements is ignored, hence the look at the flag. */
static PGresult *run_one(Session *session, const char *sql, const char *const *parameters,
                         int count, bool is_callers, Diagnostics *diags) {
    if (!interrupt_check(diags))
        return NULL;
    g_autoptr(PGresult) result =
        PQexecParams(pg_connection(session), sql, count, NULL, parameters, NULL, NULL, 0);
    return pg_check(session, result, is_callers ? sql : NULL, diags) ? g_steal_pointer(&result)
                                                                     : NULL;
}

PGresult *pg_fetch(Session *session, Diagnostics *diags, const char *sql, ...) {
    const char *parameters[MOST_PARAMETERS + 1];
    int count = 0;
    va_list arguments;
    va_start(arguments, sql);
    while ((parameters[count] = va_arg(arguments, const char *)) && count < MOST_PARAMETERS)
        count++;
    va_end(arguments);
    return run_one(session, sql, parameters, count, false, diags);
}

int64_t pg_row_count(PGresult *result) {
    const char *count = PQcmdTuples(result);
    return *count ? g_ascii_strtoll(count, NULL, 10) : -1;
}

bool pg_run_wrapped(Session *session, const char *head, const char *select, int64_t *rows,
                    Diagnostics *diags) {
    g_autofree char *sql = g_strconcat(head, " ", select, NULL);
    g_autoptr(PGresult) result = run_one(session, sql, NULL, 0, true, diags);
    if (!result)
        engine_shift_offsets(diags, strlen(head) + 1);
    else if (rows)
        *rows = pg_row_count(result);
    return result != NULL;
}

void pg_drain(Session *session) {
    for (PGresult *result; (result = PQgetResult(pg_connection(session)));)
        PQclear(result);
}

void pg_abandon(Session *session, bool in_transaction) {
    if (!in_transaction && PQtransactionStatus(pg_connection(session)) == PQTRANS_ACTIVE)
        pg_interrupt(session);
    pg_drain(session);
}

bool pg_execute(Session *session, const char *sql, int64_t *rows, Diagnostics *diags) {
    bool doomed = PQtransactionStatus(pg_connection(session)) == PQTRANS_INERROR;
    g_autoptr(PGresult) result = PQexec(pg_connection(session), sql);
    if (!pg_check(session, result, sql, diags))
        return false;
    if (rows)
        *rows = pg_row_count(result);
    /* The server answers such a COMMIT by rolling back, and calls that a success. */
    return !doomed || g_ascii_strncasecmp(sql, "COMMIT", strlen("COMMIT")) != 0 ||
           diag_fail(diags, NO_SPAN, "nothing was committed, because an earlier statement failed");
}
