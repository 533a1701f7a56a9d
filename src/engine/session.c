/* Conveniences on top of any engine's sessions. */
#include "engine/engine.h"

void session_close(Session *session) {
    if (session)
        session_ops(session)->disconnect(session);
}

void engine_shift_offsets(Diagnostics *diags, size_t prefix) {
    LIST_EACH (Diagnostic, diagnostic, diags ? diags->items : NULL)
        if (!diagnostic->location.path)
            diagnostic->sql_offset = MAX(diagnostic->sql_offset - (long)prefix, -1);
}

void engine_forget_offsets(Diagnostics *diags) {
    engine_shift_offsets(diags, G_MAXINT);
}

bool session_columns(Session *session, Relation relation, Arena *arena, Columns *out,
                     Diagnostics *diags) {
    const char *select = arena_printf(arena, "SELECT * FROM %s",
                                      dialect_relation(session_dialect(session), arena, relation));
    return session_ops(session)->describe(session, select, arena, out, diags);
}

bool session_run(Session *session, Diagnostics *diags, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(Diagnostics) own = {0};
    bool ok = session_ops(session)->execute(session, sql, NULL, &own);
    engine_forget_offsets(&own);
    diagnostics_move(diags, &own);
    return ok;
}

typedef struct {
    RowSink sink;
    Arena *arena;
    Rows *rows;
    size_t limit;
} Collector;

static void collect_columns(RowSink *sink, Columns columns) {
    Collector *collector = (Collector *)sink;
    collector->rows->columns = columns_copy(collector->arena, columns);
}

static bool collect_row(RowSink *sink, const char *const *cells, const size_t *lengths) {
    Collector *collector = (Collector *)sink;
    Rows *rows = collector->rows;
    if (rows->count == collector->limit)
        return false;
    for (unsigned i = 0; i < rows->columns.count; i++)
        g_ptr_array_add(rows->cells,
                        cells[i] ? arena_strndup(collector->arena, cells[i], lengths[i]) : NULL);
    rows->count++;
    return true;
}

Rows *session_rows(Session *session, Arena *arena, const char *sql, size_t limit,
                   Diagnostics *diags) {
    Collector collector = {{collect_columns, collect_row}, arena, arena_create(arena, Rows), limit};
    collector.rows->cells = arena_list(arena);
    return session_ops(session)->query(session, sql, &collector.sink, diags) ? collector.rows
                                                                             : NULL;
}
