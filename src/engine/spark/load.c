/* Fills a staged table from a stream of batches, a bounded piece at a time. No file system is
 * shared with the server: each piece travels inside a request. */
#include "engine/spark/ipc.h"
#include "engine/spark/spark.h"

/* The server holds a piece several times over, in its driver's heap. */
enum { PIECE_BYTES = 16 << 20, REQUEST_ALLOWANCE = 1 << 16 };

typedef struct {
    const Staged *staged;
    const char *select; /* the rows of the latest piece */
    const char *head;   /* what stores them */
    IpcWriter *piece;
} Load;

/* Whether the column is to be of another type than its values are. */
static bool is_converted(const Column *column) {
    return column->engine_type != NULL;
}

/* A cast does not hold text to a length, and the INSERT after it does. */
static const char *piece_select(const Staged *staged, Columns columns) {
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (unsigned i = 0; i < columns.count; i++) {
        const Column *column = &columns.items[i];
        g_string_append_printf(sql, "%sc%u", i ? ", " : "", i);
        if (is_converted(column))
            g_string_append_printf(sql, "::%s", column->engine_type);
        dialect_append_identifier(&DIALECT_SPARK, g_string_append(sql, " AS "), column->name);
    }
    return arena_printf(staged->arena, "%s FROM (SELECT inline(`rows`) FROM %s)", sql->str,
                        spark_session(staged->session)->upload_view);
}

static const char *insert_head(const Staged *staged) {
    return arena_printf(staged->arena, "INSERT INTO %s ", staged->sql);
}

/* Returns the start of the statement that stores the first piece, or NULL. Where no column needs
 * declaring, that statement makes the table too. */
static const char *first_head(const Staged *staged, const char *clauses, Columns columns,
                              Diagnostics *diags) {
    Arena *arena = staged->arena;
    g_autoptr(GString) list = g_string_new(NULL);
    bool declares = false;
    for (unsigned i = 0; i < columns.count; i++) {
        const Column *column = &columns.items[i];
        declares |= is_converted(column);
        g_string_append_printf(list, "%s%s %s", i ? ", " : "",
                               dialect_identifier(&DIALECT_SPARK, arena, column->name),
                               dialect_type(&DIALECT_SPARK, arena, column));
    }
    if (!declares)
        return arena_printf(arena, "CREATE TABLE %s %s AS ", staged->sql, clauses);
    return session_run(staged->session, diags, "CREATE TABLE %s (%s) %s", staged->sql, list->str,
                       clauses)
               ? insert_head(staged)
               : NULL;
}

static bool send_piece(Load *load, Diagnostics *diags) {
    Session *session = load->staged->session;
    g_autoptr(GByteArray) stream = ipc_writer_take(load->piece);
    if (stream->len > GRPC_MESSAGE_LIMIT - REQUEST_ALLOWANCE)
        return diag_fail(diags, NO_SPAN,
                         "a row is too large for Spark's limit of 128 MiB a request");
    const char *head = load->head;
    load->head = insert_head(load->staged);
    return spark_upload(session, stream, diags) &&
           session_run(session, diags, "%s%s", head, load->select);
}

bool spark_load(const Staged *staged, const char *clauses, BatchStream *stream, int64_t *rows,
                Diagnostics *diags) {
    g_autoptr(IpcWriter) piece = ipc_writer_new(stream->columns);
    Load load = {staged, piece_select(staged, stream->columns),
                 first_head(staged, clauses, stream->columns, diags), piece};
    for (*rows = 0; load.head;) {
        g_auto(ArrowArray) batch = {0};
        if (!stream->next(stream, &batch, diags))
            return false;
        if (!batch.release)
            return send_piece(&load, diags);
        for (int64_t row = 0;
             (row = ipc_writer_add(piece, &batch, row, PIECE_BYTES)) < batch.length;)
            if (!send_piece(&load, diags))
                return false;
        *rows += batch.length;
    }
    return false;
}
