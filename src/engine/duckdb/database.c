/* Opens and closes databases and connections. */
#include "engine/duckdb/duck.h"
#include "engine/file_stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#define IN_MEMORY ":memory:"

static const Setting SANDBOX_OPTIONS[] = {
    {"threads", "1"},
    {"temp_directory", ""},
    {"autoinstall_known_extensions", "false"},
    {"autoload_known_extensions", "false"},
    {"enable_external_access", "false"},
    {"lock_configuration", "true"},
};

static bool set_option(duckdb_config config, const Setting *option, const Target *target,
                       Diagnostics *diags) {
    return duckdb_set_config(config, option->key, option->value) == DuckDBSuccess ||
           diag_fail(diags, target->span, "DuckDB's option \"%s\" cannot be \"%s\"", option->key,
                     option->value);
}

static bool configure(duckdb_config config, const DuckEngine *engine, bool has_file,
                      Diagnostics *diags) {
    const Target *target = engine->base.target;
    duckdb_set_config(config, "errors_as_json", "true");
    /* smelt tries an index or a view on new columns, and goes on if it does not bind. */
    if (!duck_is_version_1())
        duckdb_set_config(config, "default_transaction_invalidation_policy",
                          "SYNTACTIC_ERRORS_DO_NOT_INVALIDATE");
    if (engine->access == ACCESS_SANDBOX) {
        for (size_t i = 0; i < G_N_ELEMENTS(SANDBOX_OPTIONS); i++)
            if (!set_option(config, &SANDBOX_OPTIONS[i], target, diags))
                return false;
        return true;
    }
    /* For new files. Format 1.3 is much the quicker to checkpoint small tables. Older ones have the
     * codecs that are quickest for large tables: see codecs.c. */
    duckdb_set_config(config, "storage_compatibility_version",
                      target->is_bulky ? "v1.0.0" : "v1.3.0");
    /* A commit larger than this goes straight to the file, and is not written to the log first. */
    duckdb_set_config(config, "checkpoint_threshold", "4MiB");
    LIST_EACH (const Setting, option, target->options) {
        if (!set_option(config, option, target, diags))
            return false;
    }
    if (!has_file || engine->access == ACCESS_READ)
        duckdb_set_config(config, "access_mode", has_file ? "read_only" : "read_write");
    return true;
}

static bool open_failed(const char *path, const char *error, Diagnostics *diags) {
    if (!strstr(error, "Could not set lock on file"))
        return duck_fail(diags, error, NULL);
    g_autoptr(GRegex) pattern = g_regex_new("held in (.*\\(PID \\d+\\))", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *holder =
        g_regex_match(pattern, error, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    Diagnostic *diagnostic = diag_error(diags, NO_SPAN, "the database \"%s\" is in use by %s", path,
                                        holder ? holder : "another program");
    diag_hint(diagnostic, "DuckDB locks its file: close that program or let it finish");
    return false;
}

static bool make_folder(const char *path, Diagnostics *diags) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           diag_fail(diags, NO_SPAN, "cannot create \"%s\": %s", folder, g_strerror(errno));
}

/* The file to open, or NULL for a database in memory. */
static const char *file_to_open(const Target *target, EngineAccess access) {
    if (access > ACCESS_READ || g_str_has_prefix(target->location, IN_MEMORY))
        return NULL;
    bool missing = access == ACCESS_READ && duck_file_is_unmade(target->location);
    return missing ? NULL : target->location;
}

static bool open_database(DuckEngine *engine, const char *path, Diagnostics *diags) {
    g_auto(duckdb_config) config = NULL;
    duckdb_create_config(&config);
    bool is_local = path && g_path_is_absolute(path);
    if (!configure(config, engine, path != NULL, diags) || (is_local && !make_folder(path, diags)))
        return false;
    if (is_local)
        duck_recover(path);
    if (is_local && engine->access == ACCESS_WRITE)
        engine->mark = duck_mark_new(path);
    int turn = path && duck_file_is_unmade(path) ? duck_file_begin(path) : -1;
    char *error = NULL;
    bool ok = duckdb_open_ext(path, &engine->database, config, &error) == DuckDBSuccess ||
              open_failed(path, error, diags);
    duckdb_free(error);
    if (turn >= 0)
        close(turn);
    return ok;
}

static bool connect_to(DuckEngine *engine, duckdb_connection *out, Diagnostics *diags) {
    return duckdb_connect(engine->database, out) == DuckDBSuccess ||
           diag_fail(diags, NO_SPAN, "cannot connect to DuckDB");
}

static const char *catalog_name(const DuckEngine *engine, Arena *arena) {
    return dialect_identifier(&DIALECT_DUCKDB, arena, engine->base.target->catalog);
}

static bool run_setup(DuckEngine *engine, duckdb_connection connection, Diagnostics *diags) {
    if (engine->access == ACCESS_SANDBOX)
        return true;
    LIST_EACH (const char, statement, engine->base.target->setup) {
        /* File locks belong to the process, so they would not keep a scratch database from
         * writing to a file that the real one has attached too. */
        if (engine->access == ACCESS_SCRATCH && g_ascii_strncasecmp(statement, "ATTACH", 6) == 0)
            continue;
        if (!duck_run(connection, statement, NULL, diags))
            return false;
    }
    return true;
}

/* After the setup, which may have attached the real database of that name. */
static bool attach_stand_in(DuckEngine *engine, duckdb_connection connection, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    return !engine->stands_in ||
           duck_run(connection,
                    arena_printf(arena, "ATTACH IF NOT EXISTS ':memory:' AS %s",
                                 catalog_name(engine, arena)),
                    NULL, diags);
}

/* Whether the database has its headers and nothing else. */
static bool is_empty_file(const char *path) {
    g_autofree char *log = g_strconcat(path, ".wal", NULL);
    struct stat info;
    return lstat(path, &info) == 0 && S_ISREG(info.st_mode) &&
           info.st_size == DUCKDB_HEADER_BYTES && !g_file_test(log, G_FILE_TEST_EXISTS);
}

Engine *duck_open(const Target *target, EngineAccess access, Diagnostics *diags) {
    const char *path = file_to_open(target, access);
    DuckEngine *engine = g_new0(DuckEngine, 1);
    engine->base = (Engine){&smelt_engine, target};
    engine->access = access;
    engine->arena = arena_new();
    engine->feeds = g_async_queue_new_full(duck_feed_free);
    g_mutex_init(&engine->lock);
    g_rw_lock_init(&engine->tuning);
    engine->stands_in = !path && target->catalog && strcmp(target->catalog, "memory") != 0;
    duckdb_connection connection = NULL;
    bool ok = open_database(engine, path, diags) && connect_to(engine, &connection, diags) &&
              run_setup(engine, connection, diags) && attach_stand_in(engine, connection, diags);
    duckdb_disconnect(&connection);
    engine->file = ok && path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    engine->is_new = list_length(target->setup) == 0 && (!path || is_empty_file(path));
    if (ok)
        return &engine->base;
    duck_close(&engine->base, NULL);
    return NULL;
}

/* Closing would do this too, but would not say whether it worked. */
static bool checkpoint(DuckEngine *engine) {
    duckdb_connection connection = NULL;
    bool ok =
        connect_to(engine, &connection, NULL) && duck_run(connection, "CHECKPOINT", NULL, NULL);
    duckdb_disconnect(&connection);
    return ok;
}

/* Each commit was durable. If the checkpoint fails, the log stays for the next opening. */
bool duck_close(Engine *engine, G_GNUC_UNUSED Diagnostics *diags) {
    DuckEngine *duck = (DuckEngine *)engine;
    if (duck->mark)
        duck_mark_free(duck->mark, !duck->database || checkpoint(duck));
    duckdb_close(&duck->database);
    if (duck->file >= 0)
        close(duck->file);
    g_async_queue_unref(duck->feeds);
    g_mutex_clear(&duck->lock);
    g_rw_lock_clear(&duck->tuning);
    arena_free(duck->arena);
    g_free(engine);
    return true;
}

static bool apply_settings(DuckSession *session, Diagnostics *diags) {
    const DuckEngine *engine = duck_engine(&session->base);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) sql = g_string_new(NULL);
    if (engine->stands_in)
        g_string_append_printf(sql, "USE %s;", catalog_name(engine, arena));
    const GPtrArray *settings =
        engine->access == ACCESS_SANDBOX ? NULL : engine->base.target->settings;
    LIST_EACH (const Setting, setting, settings)
        g_string_append_printf(sql, "SET %s = %s;",
                               dialect_identifier(&DIALECT_DUCKDB, arena, setting->key),
                               dialect_string(&DIALECT_DUCKDB, arena, setting->value));
    return sql->len == 0 || duck_run(session->connection, sql->str, NULL, diags);
}

Session *duck_connect(Engine *engine, Diagnostics *diags) {
    DuckSession *session = g_new0(DuckSession, 1);
    session->base.engine = engine;
    DuckEngine *duck = duck_engine(&session->base);
    session->number = (unsigned)g_atomic_int_add(&duck->sessions, 1);
    if (connect_to(duck, &session->connection, diags) && apply_settings(session, diags))
        return &session->base;
    duck_disconnect(&session->base);
    return NULL;
}

duckdb_connection duck_aside(DuckSession *session, Diagnostics *diags) {
    if (!session->aside)
        connect_to(duck_engine(&session->base), &session->aside, diags);
    return session->aside;
}

void duck_disconnect(Session *session) {
    DuckSession *duck = duck_session(session);
    duckdb_disconnect(&duck->connection);
    duck_attachments_forget(duck);
    duckdb_disconnect(&duck->aside);
    g_free(duck);
}

void duck_interrupt(Session *session) {
    duckdb_interrupt(duck_session(session)->connection);
}
