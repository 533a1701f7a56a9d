/* Makes a table of a stream of batches, in bounded memory. */
#include "base/parallel.h"
#include "engine/duckdb/duck.h"

enum { MIB = 1 << 20, ROW_GROUP_ROWS = 122880, LARGE_LOAD_BYTES = 200 * MIB };

/* A stream whose first batch has been taken out to be looked at. */
typedef struct {
    BatchStream base;
    BatchStream *rest;
    ArrowArray first;
    bool started;
} Peeked;

static bool peeked_next(BatchStream *stream, ArrowArray *out, Diagnostics *diags) {
    Peeked *peeked = (Peeked *)stream;
    if (peeked->started)
        return peeked->rest->next(peeked->rest, out, diags);
    peeked->started = true;
    *out = peeked->first;
    peeked->first.release = NULL;
    return true;
}

static bool needs_declaring(Columns columns) {
    for (unsigned i = 0; i < columns.count; i++)
        if (columns.items[i].engine_type || columns.items[i].not_null)
            return true;
    return false;
}

static bool declare_table(Session *session, const char *name, Columns columns,
                          const char *const *codecs, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < columns.count; i++) {
        const Column *column = &columns.items[i];
        g_string_append_printf(list, "%s%s %s%s", i ? ", " : "",
                               dialect_identifier(&DIALECT_DUCKDB, arena, column->name),
                               dialect_type(&DIALECT_DUCKDB, arena, column),
                               column->not_null ? " NOT NULL" : "");
        if (codecs[i])
            g_string_append_printf(list, " USING COMPRESSION %s", codecs[i]);
    }
    return session_run(session, diags, "CREATE OR REPLACE TABLE %s (%s)", name, list->str);
}

static bool names_memory_limit(const GPtrArray *settings) {
    LIST_EACH (const Setting, setting, settings)
        if (g_ascii_strcasecmp(setting->key, "memory_limit") == 0 ||
            g_ascii_strcasecmp(setting->key, "max_memory") == 0)
            return true;
    return false;
}

/* DuckDB keeps what it has written in memory up to its limit, so a large load lowers that limit to
 * what it needs: room for each thread to fill one row group and compress another. The result is 0
 * where the limit is best left alone. */
static int64_t memory_needed(const Target *target, const BatchStream *rows) {
    if (rows->bytes < LARGE_LOAD_BYTES || rows->rows <= 0 ||
        !g_path_is_absolute(target->location) || names_memory_limit(target->settings) ||
        names_memory_limit(target->options))
        return 0;
    int64_t row_bytes = rows->bytes / rows->rows + 8 * (int64_t)rows->columns.count;
    int64_t group =
        row_bytes * MIN(rows->rows, ROW_GROUP_ROWS) + (int64_t)rows->columns.count * MIB;
    int64_t needed = (int64_t)128 * MIB + 2 * group * parallel_cores();
    return needed < rows->bytes ? needed : 0;
}

/* The limit is the whole database's, so other sessions' statements wait while it is low. */
static bool feed_within_memory(DuckSession *session, const char *statement, BatchStream *rows,
                               int64_t *count, Diagnostics *diags) {
    DuckEngine *engine = duck_engine(&session->base);
    int64_t limit = memory_needed(engine->base.target, rows);
    if (!limit) {
        g_autoptr(GRWLockReaderLocker) shared = g_rw_lock_reader_locker_new(&engine->memory);
        return duck_feed(session, statement, rows, count, diags);
    }
    g_autoptr(GRWLockWriterLocker) alone = g_rw_lock_writer_locker_new(&engine->memory);
    g_autofree char *lower = g_strdup_printf("SET memory_limit = '%" G_GINT64_FORMAT "B'", limit);
    if (!duck_aside(session, diags))
        return false;
    bool lowered = duck_run(session->aside, lower, NULL, NULL);
    bool ok = duck_feed(session, statement, rows, count, diags);
    return (!lowered || duck_run(session->aside, "RESET memory_limit", NULL, diags)) && ok;
}

bool duck_load(Session *session, const Replacement *replacement, const char *name, int64_t *count,
               Diagnostics *diags) {
    BatchStream *rows = replacement->rows;
    Peeked peeked = {{rows->columns, rows->rows, rows->bytes, peeked_next, NULL}, .rest = rows};
    g_atomic_int_set(&duck_engine(session)->is_new, false);
    if (!rows->next(rows, &peeked.first, diags))
        return false;
    g_autofree const char **codecs = g_new0(const char *, rows->columns.count);
    bool declared = duck_choose_codecs(session, replacement, &peeked.first, codecs) ||
                    needs_declaring(rows->columns);
    g_autofree char *statement =
        g_strdup_printf(declared ? "INSERT INTO %s" : "CREATE OR REPLACE TABLE %s AS", name);
    bool ok = (!declared || declare_table(session, name, rows->columns, codecs, diags)) &&
              feed_within_memory(duck_session(session), statement, &peeked.base, count, diags);
    batch_release(&peeked.first);
    return ok;
}
