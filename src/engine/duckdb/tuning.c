/* Settings that suit one large load. They are the whole database's, so they last only for the load,
 * during which other sessions' statements wait. */
#include "engine/duckdb/duck.h"

#include <xxhash.h>

enum {
    MIB = 1 << 20,
    SAMPLE_ROWS = 4096,
    LARGE_LOAD_BYTES = 64 * MIB,
    LONG_TEXT_BYTES = 48,
    LONG_TEXT_LOAD_BYTES = 4 * MIB,
};

static bool has_setting(const GPtrArray *settings, const char *key) {
    LIST_EACH (const Setting, setting, settings)
        if (g_ascii_strcasecmp(setting->key, key) == 0)
            return true;
    return false;
}

static bool user_has_set(const Target *target, const char *key) {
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

/* The bytes of the distinct values among the first rows. Hashes stand for the values. */
static size_t distinct_bytes(const ArrowArray *column, int64_t rows) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    size_t total = 0;
    for (int64_t row = 0; row < rows; row++) {
        size_t length = 0;
        const char *bytes = batch_bytes(column, row, &length);
        if (g_hash_table_add(seen, GSIZE_TO_POINTER(XXH3_64bits(bytes, length))))
            total += length;
    }
    return total;
}

/* On long text that does not repeat, zstd is twice as fast as DuckDB's own choice, and smaller.
 * Naming it in the table's definition would stand in the way of ALTER and COPY FROM DATABASE. */
static bool is_long_text(const BatchStream *rows, const ArrowArray *first) {
    if (rows->bytes < LONG_TEXT_LOAD_BYTES || !first->release)
        return false;
    int64_t sampled = MIN(first->length, SAMPLE_ROWS);
    size_t bytes = 0, cells = 0;
    for (unsigned i = 0; i < rows->columns.count; i++) {
        if (rows->columns.items[i].type.kind == TYPE_VARCHAR) {
            bytes += distinct_bytes(first->children[i], sampled);
            cells += (size_t)sampled;
        }
    }
    return bytes > cells * LONG_TEXT_BYTES;
}

static GArray *choose_settings(DuckSession *session, const BatchStream *rows,
                               const ArrowArray *first, Arena *arena) {
    const Target *target = session->base.engine->target;
    GArray *settings = g_array_new(false, false, sizeof(Setting));
    if (!g_path_is_absolute(target->location))
        return settings;
    int64_t bytes = memory_needed(session, rows);
    if (bytes && !g_atomic_int_get(&duck_engine(&session->base)->has_own_limit) &&
        !user_has_set(target, "memory_limit") && !user_has_set(target, "max_memory"))
        g_array_append_val(
            settings,
            ((Setting){"memory_limit", arena_printf(arena, "%" G_GINT64_FORMAT "B", bytes)}));
    if (!user_has_set(target, "force_compression") && is_long_text(rows, first))
        g_array_append_val(settings, ((Setting){"force_compression", "zstd"}));
    return settings;
}

bool duck_feed_tuned(DuckSession *session, const char *statement, BatchStream *rows,
                     const ArrowArray *first, int64_t *count, Diagnostics *diags) {
    DuckEngine *engine = duck_engine(&session->base);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) settings = choose_settings(session, rows, first, arena);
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
