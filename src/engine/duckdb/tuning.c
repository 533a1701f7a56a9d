/* Settings that suit one large load. They are the whole database's, so they last only for the load,
 * during which other sessions' statements wait. */
#include "engine/duckdb/duck.h"

enum { MIB = 1 << 20, LARGE_LOAD_BYTES = 64 * MIB };

static bool has_setting(const GPtrArray *settings, const char *key) {
    LIST_EACH (const Setting, setting, settings)
        if (g_ascii_strcasecmp(setting->key, key) == 0)
            return true;
    return false;
}

bool duck_user_has_set(const Target *target, const char *key) {
    return has_setting(target->settings, key) || has_setting(target->options, key);
}

/* An index is built in memory, and is as large as the rows make it. */
static bool declares_index(Columns columns) {
    for (unsigned i = 0; i < columns.count; i++) {
        const char *type = columns.items[i].engine_type;
        if (type && (strcasestr(type, "primary key") || strcasestr(type, "unique")))
            return true;
    }
    return false;
}

/* DuckDB keeps what it has written in memory, up to its limit. A load needs only what is in use
 * already, and room for each thread to fill one row group and compress another. 0 if that is no
 * less than the whole. */
static int64_t memory_needed(DuckSession *session, const BatchStream *rows) {
    g_auto(duckdb_result) now = {0};
    if (rows->bytes < LARGE_LOAD_BYTES || rows->rows <= 0 || declares_index(rows->columns) ||
        !duck_aside(session, NULL) ||
        !duck_run(session->aside,
                  "SELECT current_setting('threads'), sum(memory_usage_bytes) FROM duckdb_memory() "
                  "WHERE tag <> 'BASE_TABLE'",
                  &now, NULL))
        return 0;
    int64_t threads = duckdb_value_int64(&now, 0, 0), in_use = duckdb_value_int64(&now, 1, 0);
    int64_t columns = rows->columns.count;
    int64_t row_bytes = rows->bytes / rows->rows + 8 * columns;
    int64_t group = row_bytes * MIN(rows->rows, DUCK_ROW_GROUP_ROWS) + columns * MIB;
    int64_t room = LARGE_LOAD_BYTES + 2 * group * threads;
    return room < row_bytes * rows->rows ? in_use + room : 0;
}

static GArray *choose_settings(DuckSession *session, const BatchStream *rows, const char *codec,
                               Arena *arena) {
    const Target *target = session->base.engine->target;
    GArray *settings = g_array_new(false, false, sizeof(Setting));
    if (!g_path_is_absolute(target->location))
        return settings;
    int64_t bytes = memory_needed(session, rows);
    if (bytes && !g_atomic_int_get(&duck_engine(&session->base)->has_own_limit) &&
        !duck_user_has_set(target, "memory_limit") && !duck_user_has_set(target, "max_memory"))
        g_array_append_val(
            settings,
            ((Setting){"memory_limit", arena_printf(arena, "%" G_GINT64_FORMAT "B", bytes)}));
    if (codec)
        g_array_append_val(settings, ((Setting){"force_compression", codec}));
    return settings;
}

bool duck_feed_tuned(DuckSession *session, const char *statement, BatchStream *rows,
                     const char *codec, int64_t *count, Diagnostics *diags) {
    DuckEngine *engine = duck_engine(&session->base);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) settings = choose_settings(session, rows, codec, arena);
    if (settings->len == 0) {
        g_autoptr(GRWLockReaderLocker) shared = g_rw_lock_reader_locker_new(&engine->tuning);
        return duck_feed(session, statement, rows, count, diags);
    }
    if (!duck_aside(session, diags))
        return false;
    g_autoptr(GRWLockWriterLocker) alone = g_rw_lock_writer_locker_new(&engine->tuning);
    g_autoptr(GString) undo = g_string_new(NULL);
    for (unsigned i = 0; i < settings->len; i++) {
        Setting setting = g_array_index(settings, Setting, i);
        /* One that is refused, as in a locked configuration, costs only time or memory. */
        if (duck_run(session->aside,
                     arena_printf(arena, "SET %s = '%s'", setting.key, setting.value), NULL, NULL))
            g_string_append_printf(undo, "RESET %s;", setting.key);
    }
    bool ok = duck_feed(session, statement, rows, count, diags);
    return duck_run(session->aside, undo->str, NULL, diags) && ok;
}
