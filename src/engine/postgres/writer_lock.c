/* Keeps other runs away from a target, even if a connection is lost on the way.
 *
 * The guard, an idle connection, holds the writer's lock. Each session that writes shares a second
 * lock, which it gets only while its guard lives, and which a new run must find free. */
#include "engine/postgres/pg.h"

#define LOCK_NOT_AVAILABLE "55P03"

static const char *schema_key(const Session *session, Arena *arena) {
    return arena_printf(arena, "hashtext(%s)",
                        dialect_string(&DIALECT_POSTGRES, arena, session->engine->target->schema));
}

/* The waits let the server finish with a run that has just ended. It takes longer to notice that
 * in a session that is busy. */
bool pg_lock_target(Session *guard, int run, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    const char *key = schema_key(guard, arena);
    g_auto(Diagnostics) refusal = {0};
    if (session_run(guard, &refusal,
                    "SET idle_session_timeout = 0; SET LOCAL statement_timeout = 0; "
                    "SET LOCAL lock_timeout = '250ms'; SELECT pg_advisory_lock(%d, %s); "
                    "SET LOCAL lock_timeout = '3s'; SELECT pg_advisory_xact_lock(%d, %s); "
                    "SELECT pg_advisory_lock(%d, %d)",
                    PG_WRITER_LOCK, key, PG_SESSIONS_LOCK, key, PG_RUN_LOCK, run))
        return true;
    if (g_strcmp0(diagnostics_first_error(&refusal)->code, LOCK_NOT_AVAILABLE) == 0)
        diag_hint(diag_error(diags, NO_SPAN, "another smelt run is writing to target \"%s\"",
                             guard->engine->target->name),
                  "wait for it to finish; it may be on another machine");
    else
        diagnostics_move(diags, &refusal);
    return false;
}

/* The guard is looked for second, so that no run can slip in between. */
bool pg_join_lock(Session *session, int run, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    const char *sql = arena_printf(arena,
                                   "SELECT CASE WHEN pg_try_advisory_lock_shared(%d, %s) "
                                   "THEN NOT pg_try_advisory_xact_lock_shared(%d, %d) END",
                                   PG_SESSIONS_LOCK, schema_key(session, arena), PG_RUN_LOCK, run);
    g_autoptr(PGresult) joined = pg_fetch(session, diags, sql, NULL);
    if (!joined || pg_is_true(joined, 0, 0))
        return joined != NULL;
    diag_hint(
        diag_error(diags, NO_SPAN, "lost the lock on target \"%s\"", session->engine->target->name),
        "the server restarted or closed a connection; run again");
    return false;
}
