/* Makes a table of a stream of batches. */
#include "engine/duckdb/duck.h"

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

static bool declare_table(Session *session, const char *name, Columns columns, const char **codecs,
                          Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < columns.count; i++) {
        const Column *column = &columns.items[i];
        g_string_append_printf(list, "%s%s %s%s", i ? ", " : "",
                               dialect_identifier(&DIALECT_DUCKDB, arena, column->name),
                               dialect_type(&DIALECT_DUCKDB, arena, column),
                               column->not_null ? " NOT NULL" : "");
        /* A type of the user's own may name a codec already. */
        if (codecs && codecs[i] &&
            !(column->engine_type && strcasestr(column->engine_type, "compression")))
            g_string_append_printf(list, " USING COMPRESSION %s", codecs[i]);
    }
    return session_run(session, diags, "CREATE OR REPLACE TABLE %s (%s)", name, list->str);
}

bool duck_load(Session *session, BatchStream *rows, Relation table, int64_t *count,
               Diagnostics *diags) {
    Peeked peeked = {{rows->columns, rows->rows, rows->bytes, peeked_next, NULL}, .rest = rows};
    g_atomic_int_set(&duck_engine(session)->is_new, false);
    if (!rows->next(rows, &peeked.first, diags))
        return false;
    g_autoptr(Arena) arena = arena_new();
    const char *name = dialect_relation(&DIALECT_DUCKDB, arena, table);
    DuckCodecs codecs = duck_choose_codecs(duck_engine(session), table, rows, &peeked.first, arena);
    bool declared = codecs.of_each || needs_declaring(rows->columns);
    const char *statement =
        arena_printf(arena, declared ? "INSERT INTO %s" : "CREATE OR REPLACE TABLE %s AS", name);
    bool ok = (!declared || declare_table(session, name, rows->columns, codecs.of_each, diags)) &&
              duck_feed_tuned(duck_session(session), statement, &peeked.base, codecs.of_all, count,
                              diags);
    batch_release(&peeked.first);
    return ok;
}
