/* The user's SQL: running it, describing it, and its rows as text or for another engine. */
#include "engine/spark/spark.h"

#include "sql/lexer.h"

static ColumnType parse_type(const char *name) {
    if (strcmp(name, "timestamp") == 0)
        return (ColumnType){.kind = TYPE_TIMESTAMPTZ};
    return column_type_parse(g_str_has_prefix(name, "string collate ") ? "string" : name);
}

bool spark_describe(Session *session, const char *select, Arena *arena, Columns *out,
                    Diagnostics *diags) {
    static const char head[] = "DESCRIBE QUERY (";
    g_auto(Diagnostics) own = {0};
    Rows *rows =
        session_rows(session, arena, arena_printf(arena, "%s%s\n)", head, select), SIZE_MAX, &own);
    engine_shift_offsets(&own, strlen(head));
    diagnostics_move(diags, &own);
    if (!rows || !spark_check_cells(rows, 2, diags))
        return false;
    *out = (Columns){arena_array(arena, Column, rows->count), (unsigned)rows->count};
    for (size_t i = 0; i < rows->count; i++) {
        const char *type = rows_cell(rows, i, 1);
        Column *column = &out->items[i];
        *column = (Column){.name = rows_cell(rows, i, 0), .type = parse_type(type)};
        column->engine_type =
            column->type.kind == TYPE_OTHER ? type : dialect_type(&DIALECT_SPARK, arena, column);
    }
    return true;
}

bool spark_check_cells(const Rows *rows, unsigned count, Diagnostics *diags) {
    bool whole = rows->columns.count >= count;
    for (size_t row = 0; row < rows->count; row++)
        for (unsigned i = 0; i < count && whole; i++)
            whole = rows_cell(rows, row, i) != NULL;
    return whole || diag_fail(diags, NO_SPAN, "Spark's answer does not have the usual columns");
}

/* Runs `select`, whose columns are given, with each that batches cannot hold cast to `carrier`'s
 * choice. Names may repeat, so the columns go by number. */
static BatchStream *start_carried(Session *session, const char *select, Columns columns,
                                  const char *(*carrier)(const Column *), Diagnostics *diags) {
    g_autoptr(GString) sql = g_string_new("SELECT ");
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (unsigned i = 0; i < columns.count; i++) {
        const Column *column = &columns.items[i];
        g_string_append_printf(numbers, "%sc%u", i ? ", " : "", i);
        g_string_append_printf(sql, "%sc%u", i ? ", " : "", i);
        if (column->type.kind == TYPE_OTHER)
            g_string_append_printf(sql, "::%s", carrier(column));
        dialect_append_identifier(&DIALECT_SPARK, g_string_append(sql, " AS "), column->name);
    }
    size_t prefix = g_string_append(sql, " FROM (")->len;
    g_string_append_printf(sql, "%s\n) AS carried(%s)", select, numbers->str);
    g_auto(Diagnostics) own = {0};
    BatchStream *stream = spark_result(session, sql->str, &own);
    engine_shift_offsets(&own, prefix);
    diagnostics_move(diags, &own);
    return stream;
}

static bool send_batch(RowSink *sink, const ArrowArray *batch, Columns columns) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree const char **cells = g_new(const char *, columns.count);
    g_autofree size_t *lengths = g_new(size_t, columns.count);
    for (int64_t row = 0; row < batch->length; row++) {
        g_string_truncate(text, 0);
        for (unsigned i = 0; i < columns.count; i++) {
            size_t start = text->len;
            if (!batch_is_null(batch->children[i], row))
                batch_append_text(text, batch->children[i], columns.items[i].type, row);
            lengths[i] = text->len - start;
            g_string_append_c(text, '\0');
        }
        const char *at = text->str;
        for (unsigned i = 0; i < columns.count; at += lengths[i++] + 1)
            cells[i] = batch_is_null(batch->children[i], row) ? NULL : at;
        if (!sink->row(sink, cells, lengths))
            return false;
    }
    return true;
}

static bool send_rows(RowSink *sink, Columns shown, BatchStream *stream, Diagnostics *diags) {
    if (shown.count != stream->columns.count)
        return diag_fail(diags, NO_SPAN, "Spark changed a result's columns midway");
    sink->start(sink, shown);
    for (;;) {
        g_auto(ArrowArray) batch = {0};
        if (!stream->next(stream, &batch, diags))
            return false;
        if (!batch.release || !send_batch(sink, &batch, stream->columns))
            return true;
    }
}

static bool has_other_types(Columns columns) {
    for (unsigned i = 0; i < columns.count; i++)
        if (columns.items[i].type.kind == TYPE_OTHER)
            return true;
    return false;
}

static const char *text_carrier(G_GNUC_UNUSED const Column *column) {
    return "STRING";
}

/* A result with arrays, structs or the like is asked for again, as Spark's own text. Only a query
 * has such columns, so nothing is changed twice. */
static bool query_statement(Session *session, const char *sql, RowSink *sink, Diagnostics *diags) {
    g_autoptr(BatchStream) stream = spark_result(session, sql, diags);
    if (!stream || !has_other_types(stream->columns))
        return stream && send_rows(sink, stream->columns, stream, diags);
    g_clear_pointer(&stream, batch_stream_close);
    g_autoptr(Arena) arena = arena_new();
    Columns columns;
    if (!spark_describe(session, sql, arena, &columns, diags))
        return false;
    stream = start_carried(session, sql, columns, text_carrier, diags);
    return stream && send_rows(sink, columns, stream, diags);
}

/* Runs the bytes of `sql` from `start` to `end`. `sink` may be NULL. */
static bool run_statement(Session *session, const char *sql, size_t start, size_t end,
                          RowSink *sink, Diagnostics *diags) {
    g_autofree char *statement = g_strndup(sql + start, end - start);
    g_auto(Diagnostics) own = {0};
    bool ok = sink ? query_statement(session, statement, sink, &own)
                   : spark_run(session, "", statement, &own);
    LIST_EACH (Diagnostic, error, own.items)
        error->sql_offset += error->sql_offset < 0 ? 0 : (long)start;
    diagnostics_move(diags, &own);
    return ok;
}

/* Spark takes one statement a request. A script in BEGIN ... END is one. */
bool spark_query(Session *session, const char *sql, RowSink *sink, Diagnostics *diags) {
    g_auto(SqlTokens) tokens = sql_tokenize(sql, 0, strlen(sql), true);
    unsigned count = tokens.count;
    while (count && sql_is(&tokens, count - 1, ";"))
        count--;
    if (!count && sink)
        sink->start(sink, (Columns){0});
    for (unsigned from = 0, to = 0; from < count; from = ++to) {
        while (to < count && (!sql_is(&tokens, to, ";") || sql_is(&tokens, from, "begin")))
            to++;
        if (to > from && !run_statement(session, sql, tokens.items[from].start,
                                        tokens.items[to - 1].end, to == count ? sink : NULL, diags))
            return false;
    }
    return true;
}

bool spark_execute(Session *session, const char *sql, int64_t *rows, Diagnostics *diags) {
    if (rows)
        *rows = -1;
    return spark_query(session, sql, NULL, diags);
}

/* The type that holds all of the column's values elsewhere, or NULL. */
static const char *exact_carrier(const Column *column) {
    return strcmp(column->engine_type, "tinyint") == 0 ? "SMALLINT"
           : strcmp(column->engine_type, "void") == 0  ? "INT"
                                                       : NULL;
}

BatchStream *spark_read(Session *session, const char *select, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    Columns columns;
    if (!spark_describe(session, select, arena, &columns, diags))
        return NULL;
    for (const Column *column = columns.items; column < columns.items + columns.count; column++) {
        if (column->type.kind == TYPE_OTHER && !exact_carrier(column)) {
            batch_refuse_column(column, NULL, diags);
            return NULL;
        }
    }
    BatchStream *stream = start_carried(session, select, columns, exact_carrier, diags);
    if (stream)
        spark_result_for_export(stream);
    return stream;
}
