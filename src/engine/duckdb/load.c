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

static bool declare_table(Session *session, const char *name, Columns columns, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < columns.count; i++) {
        const Column *column = &columns.items[i];
        g_string_append_printf(list, "%s%s %s%s", i ? ", " : "",
                               dialect_identifier(&DIALECT_DUCKDB, arena, column->name),
                               dialect_type(&DIALECT_DUCKDB, arena, column),
                               column->not_null ? " NOT NULL" : "");
    }
    return session_run(session, diags, "CREATE OR REPLACE TABLE %s (%s)", name, list->str);
}

bool duck_load(Session *session, BatchStream *rows, const char *name, int64_t *count,
               Diagnostics *diags) {
    Peeked peeked = {{rows->columns, rows->rows, rows->bytes, peeked_next, NULL}, .rest = rows};
    g_atomic_int_set(&duck_engine(session)->is_new, false);
    if (!rows->next(rows, &peeked.first, diags))
        return false;
    bool declared = needs_declaring(rows->columns);
    g_autofree char *statement =
        g_strdup_printf(declared ? "INSERT INTO %s" : "CREATE OR REPLACE TABLE %s AS", name);
    bool ok = (!declared || declare_table(session, name, rows->columns, diags)) &&
              duck_feed_tuned(duck_session(session), statement, &peeked.base, &peeked.first, count,
                              diags);
    batch_release(&peeked.first);
    return ok;
}
