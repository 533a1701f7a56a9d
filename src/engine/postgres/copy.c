/* Fills a table through COPY. */
#include "base/interrupt.h"
#include "engine/postgres/pg.h"

enum {
    MESSAGE_BYTES = 64 << 10, /* small enough that the server works while the next is encoded */
    PIECE_BYTES = 16 << 20,   /* of a table that passes through this process */
};

/* The signature, no flags and no extension; and a row of -1 fields. */
static const char BINARY_HEADER[19] = "PGCOPY\n\377\r\n";
static const char BINARY_TRAILER[2] = {'\377', '\377'};

static bool start(Session *session, const char *table, bool binary, Diagnostics *diags) {
    g_autofree char *sql = g_strdup_printf("COPY %s FROM STDIN (FREEZE, FORMAT %s)", table,
                                           binary ? "binary" : "text");
    g_autoptr(PGresult) result = pg_fetch(session, diags, sql, NULL);
    return result != NULL;
}

/* Sends and empties `data`. */
static bool put(Session *session, GString *data, Diagnostics *diags) {
    bool sent = true;
    for (size_t at = 0; sent && at < data->len; at += PIECE_BYTES)
        sent = PQputCopyData(pg_connection(session), data->str + at,
                             (int)MIN(data->len - at, PIECE_BYTES)) == 1;
    g_string_truncate(data, 0);
    return sent ? interrupt_check(diags) : pg_check(session, NULL, NULL, diags);
}

/* Ends the COPY, or gives it up unless `complete`. A trigger can turn rows away, hence the count.
 */
static bool finish(Session *session, bool complete, int64_t rows, Diagnostics *diags) {
    PQputCopyEnd(pg_connection(session), complete ? NULL : "given up by the client");
    g_autoptr(PGresult) result = PQgetResult(pg_connection(session));
    pg_drain(session);
    if (!complete || !pg_check(session, result, NULL, diags))
        return false;
    return pg_row_count(result) == rows ||
           diag_fail(diags, NO_SPAN,
                     "a trigger let only %s of %" G_GINT64_FORMAT " rows into the table",
                     PQcmdTuples(result), rows);
}

static bool check_no_nul(Columns columns, const ArrowArray *batch, int64_t rows_before,
                         Diagnostics *diags) {
    for (unsigned i = 0; i < columns.count; i++) {
        const ArrowArray *column = batch->children[i];
        if (column->n_buffers < 3 || columns.items[i].type.kind == TYPE_BLOB)
            continue;
        const int32_t *offsets = column->buffers[1];
        const char *bytes = column->buffers[2];
        size_t length = (size_t)offsets[batch->length];
        const char *nul = length ? memchr(bytes, 0, length) : NULL;
        if (!nul)
            continue;
        int64_t row = 1;
        while (offsets[row] <= nul - bytes)
            row++;
        return diag_fail(diags, NO_SPAN,
                         "column \"%s\" has a NUL character in row %" G_GINT64_FORMAT
                         ", which PostgreSQL cannot store in text",
                         columns.items[i].name, rows_before + row);
    }
    return true;
}

static bool put_batches(Session *session, BatchStream *stream, bool binary, int64_t *rows,
                        Diagnostics *diags) {
    g_autoptr(GString) data = g_string_new_len(BINARY_HEADER, binary ? sizeof BINARY_HEADER : 0);
    for (;;) {
        g_auto(ArrowArray) batch = {0};
        if (!stream->next(stream, &batch, diags))
            return false;
        if (!batch.release)
            break;
        if (!check_no_nul(stream->columns, &batch, *rows, diags))
            return false;
        for (int64_t row = 0; row < batch.length; row++) {
            (binary ? pg_encode_binary : pg_encode_text)(data, stream->columns, &batch, row);
            if (data->len >= MESSAGE_BYTES && !put(session, data, diags))
                return false;
        }
        *rows += batch.length;
    }
    g_string_append_len(data, BINARY_TRAILER, binary ? sizeof BINARY_TRAILER : 0);
    return put(session, data, diags);
}

/* The binary format serves when each column is declared as the kind of value that it is sent. The
 * text format makes the server read a value as it reads a literal in an INSERT. */
static bool choose_binary(Session *session, const char *table, Columns sent, bool *binary,
                          Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    Columns declared;
    if (!pg_describe(session, arena_printf(arena, "TABLE %s", table), arena, &declared, diags))
        return false;
    *binary = declared.count == sent.count;
    for (unsigned i = 0; *binary && i < sent.count; i++) {
        TypeKind kind = sent.items[i].type.kind;
        *binary = declared.items[i].type.kind == (kind == TYPE_OTHER ? TYPE_VARCHAR : kind);
    }
    return true;
}

bool pg_copy_stream(Session *session, const char *table, BatchStream *stream, int64_t *rows,
                    Diagnostics *diags) {
    bool binary;
    if (!choose_binary(session, table, stream->columns, &binary, diags) ||
        !start(session, table, binary, diags))
        return false;
    *rows = 0;
    bool complete = put_batches(session, stream, binary, rows, diags);
    return finish(session, complete, *rows, diags);
}

/* Appends the rows on some of a table's pages, in the text format, which every type has. */
static bool take_pages(Session *session, const char *table, int64_t first, int64_t count,
                       GString *data, int64_t *rows, Diagnostics *diags) {
    g_autofree char *sql =
        g_strdup_printf("COPY (SELECT * FROM %s WHERE ctid >= '(%" G_GINT64_FORMAT
                        ",0)' AND ctid < '(%" G_GINT64_FORMAT ",0)') TO STDOUT",
                        table, first, first + count);
    g_autoptr(PGresult) started = pg_fetch(session, diags, sql, NULL);
    if (!started)
        return false;
    char *row;
    int length;
    for (; (length = PQgetCopyData(pg_connection(session), &row, false)) > 0; ++*rows) {
        g_string_append_len(data, row, length);
        PQfreemem(row);
    }
    /* After a failure, unlike after the end, libpq may stay in the COPY and never run dry. */
    if (length != -1)
        return pg_check(session, NULL, NULL, diags);
    g_autoptr(PGresult) ended = PQgetResult(pg_connection(session));
    pg_drain(session);
    return pg_check(session, ended, NULL, diags);
}

/* Only COPY FROM freezes rows, and it reads only from the client, so they make the round trip. */
bool pg_copy_table(Session *session, const char *table, const char *from, Diagnostics *diags) {
    g_autoptr(PGresult) size = pg_fetch(
        session, diags,
        "SELECT pg_relation_size($1) / current_setting('block_size')::int, pg_table_size($1)", from,
        NULL);
    if (!size)
        return false;
    int64_t pages = pg_integer(size, 0, 0);
    int64_t pieces = pg_integer(size, 0, 1) / PIECE_BYTES + 1;
    g_autoptr(GString) data = g_string_new(NULL);
    for (int64_t page = 0, step = pages / pieces + 1; page < pages; page += step) {
        int64_t rows = 0;
        if (!take_pages(session, from, page, step, data, &rows, diags) ||
            !start(session, table, false, diags) ||
            !finish(session, put(session, data, diags), rows, diags))
            return false;
    }
    return true;
}
