/* Reaches the server, and sets up each session. */
#include "base/embedded.h"
#include "engine/postgres/attachments.h"

enum { OLDEST_SERVER = 150000 };

typedef struct {
    Engine base;
    EngineAccess access;
    /* Holds the writer's lock. It stays idle, so the server sees at once when this process dies. */
    Session *guard;
    int run; /* names the guard to the other sessions */
} PgEngine;

/* What the target's own options may override. Keep-alives find a silent network within a minute. */
static const Setting DEFAULTS[] = {
    {"fallback_application_name", "smelt"},
    {"keepalives_idle", "20"},
    {"keepalives_interval", "5"},
    {"keepalives_count", "4"},
};

/* A "/" or "@" in a password ends it early, and libpq would take the rest for a host's name. */
static bool has_stray_at_sign(const char *url) {
    return g_regex_match_simple("^\\w+://[^@/]*[@/][^?]*@", url, 0, 0);
}

/* libpq's own message for a bad URL quotes it, password and all. */
static bool check_url(const Target *target, Diagnostics *diags) {
    PQconninfoOption *parsed = PQconninfoParse(target->location, NULL);
    bool valid = parsed && !has_stray_at_sign(target->location);
    PQconninfoFree(parsed);
    if (!valid)
        diag_hint(diag_error(diags, NO_SPAN, "the url of target \"%s\" is not valid", target->name),
                  "write postgresql://user:password@host:port/database, with %%40 for \"@\", %%2F "
                  "for \"/\" and %%25 for \"%%\" in the password");
    return valid;
}

static void add_option(GPtrArray *keys, GPtrArray *values, Setting option) {
    g_ptr_array_add(keys, (char *)option.key);
    g_ptr_array_add(values, (char *)option.value);
}

/* Of two options with one key, libpq takes the later. */
static PGconn *dial(const Target *target) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(DEFAULTS); i++)
        add_option(keys, values, DEFAULTS[i]);
    if (!g_getenv("PGCONNECT_TIMEOUT"))
        add_option(keys, values, (Setting){"connect_timeout", "10"});
    if (target->location)
        add_option(keys, values, (Setting){"dbname", target->location});
    LIST_EACH (Setting, option, target->options)
        add_option(keys, values, *option);
    add_option(keys, values, (Setting){"client_encoding", "UTF8"});
    add_option(keys, values, (Setting){0});
    return PQconnectdbParams((const char *const *)keys->pdata, (const char *const *)values->pdata,
                             target->location != NULL);
}

static bool check_connected(const Target *target, PGconn *connection, Diagnostics *diags) {
    if (PQstatus(connection) != CONNECTION_OK) {
        const char *reason = PQerrorMessage(connection);
        return diag_fail(diags, NO_SPAN, "cannot connect to target \"%s\": %.*s", target->name,
                         (int)strcspn(reason, "\n"), reason);
    }
    return PQserverVersion(connection) >= OLDEST_SERVER ||
           diag_fail(diags, NO_SPAN, "target \"%s\" is PostgreSQL %d, and smelt needs %d or later",
                     target->name, PQserverVersion(connection) / 10000, OLDEST_SERVER / 10000);
}

static bool configure(Session *session, Diagnostics *diags) {
    LIST_EACH (Setting, setting, session->engine->target->settings) {
        g_autoptr(PGresult) set = pg_fetch(session, diags, "SELECT set_config($1, $2, false)",
                                           setting->key, setting->value, NULL);
        if (!set)
            return false;
    }
    if (!session_run(session, diags, "%s%s", embedded_file("engine/postgres/session.sql")->text,
                     pg_session(session)->read_only ? "SET default_transaction_read_only = on"
                                                    : ""))
        return false;
    /* Ends a statement whose client was killed. A server on Windows cannot, and refuses. */
    session_run(session, NULL, "SET client_connection_check_interval = '500ms'");
    return true;
}

static void ignore_notice(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *notice) {}

Session *pg_connect(Engine *engine, Diagnostics *diags) {
    const PgEngine *own = (PgEngine *)engine;
    PgSession *session = g_new0(PgSession, 1);
    session->base.engine = engine;
    session->read_only = own->access == ACCESS_READ;
    session->load_stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    session->connection = dial(engine->target);
    session->cancel = PQgetCancel(session->connection);
    PQsetNoticeProcessor(session->connection, ignore_notice, NULL);
    if (check_connected(engine->target, session->connection, diags) &&
        configure(&session->base, diags) &&
        (!own->guard || pg_join_lock(&session->base, own->run, diags)))
        return &session->base;
    pg_disconnect(&session->base);
    return NULL;
}

void pg_disconnect(Session *session) {
    attachments_free(pg_session(session)->unsettled);
    dependents_free(pg_session(session)->unsettled_views);
    g_hash_table_unref(pg_session(session)->load_stamps);
    PQfreeCancel(pg_session(session)->cancel);
    PQfinish(pg_connection(session));
    g_free(session);
}

void pg_interrupt(Session *session) {
    char ignored[256];
    PQcancel(pg_session(session)->cancel, ignored, sizeof ignored);
}

static bool start_writing(PgEngine *engine, Diagnostics *diags) {
    engine->guard = pg_connect(&engine->base, diags);
    engine->run = g_random_int_range(0, G_MAXINT32);
    if (!engine->guard || !pg_lock_target(engine->guard, engine->run, diags))
        return false;
    LIST_EACH (char, statement, engine->base.target->setup)
        if (!session_run(engine->guard, diags, "%s", statement))
            return false;
    return true;
}

Engine *pg_open(const Target *target, EngineAccess access, Diagnostics *diags) {
    g_return_val_if_fail(access == ACCESS_WRITE || access == ACCESS_READ, NULL);
    if (target->location && !check_url(target, diags))
        return NULL;
    extern const EngineOps smelt_engine;
    PgEngine *engine = g_new0(PgEngine, 1);
    engine->base = (Engine){&smelt_engine, target};
    engine->access = access;
    if (access == ACCESS_READ || start_writing(engine, diags))
        return &engine->base;
    pg_close(&engine->base, NULL);
    return NULL;
}

/* Each commit was durable when the server answered it. */
bool pg_close(Engine *engine, G_GNUC_UNUSED Diagnostics *diags) {
    session_close(((PgEngine *)engine)->guard);
    g_free(engine);
    return true;
}
