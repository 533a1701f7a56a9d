/* Streams Arrow batches into DuckDB.
 *
 * duckdb_arrow_scan is the only way in from C that keeps the order of rows and uses every core. It
 * makes a view that holds a pointer, which must never reach a file, so each session has one such
 * view in a hidden database in memory. DuckDB asks for the schema whenever it binds the view, so
 * that one view serves every load. It ignores a WHERE: read it whole. */
#include "base/interrupt.h"
#include "engine/duckdb/duck.h"

#include <errno.h>
#include <fcntl.h>

/* The layout is fixed by the Arrow C Stream Interface. */
typedef struct ArrowStream {
    int (*get_schema)(struct ArrowStream *, ArrowSchema *out);
    int (*get_next)(struct ArrowStream *, ArrowArray *out);
    const char *(*get_last_error)(struct ArrowStream *);
    void (*release)(struct ArrowStream *);
    void *private_data;
} ArrowStream;

struct DuckFeed {
    ArrowStream stream;
    char catalog[32];
    int file;           /* the engine's */
    int64_t fed;        /* rows since the disk was last set to work */
    ArrowSchema schema; /* of the latest load; DuckDB only borrows it */
    BatchStream *rows;  /* NULL between loads */
    Diagnostics diags;  /* what `rows` has reported */
};

static int feed_schema(ArrowStream *stream, ArrowSchema *out) {
    *out = ((DuckFeed *)stream->private_data)->schema;
    return 0;
}

static int feed_next(ArrowStream *stream, ArrowArray *out) {
    DuckFeed *feed = stream->private_data;
    bool ok = feed->rows && !feed->diags.errors && interrupt_check(&feed->diags) &&
              feed->rows->next(feed->rows, out, &feed->diags);
    /* The commit waits for the disk, so the disk starts on the row groups as they are written. */
    if (ok && out->release && (feed->fed += out->length) >= DUCK_ROW_GROUP_ROWS) {
        feed->fed = 0;
        sync_file_range(feed->file, 0, 0, SYNC_FILE_RANGE_WRITE);
    }
    return ok ? 0 : EIO;
}

static const char *feed_error(G_GNUC_UNUSED ArrowStream *stream) {
    return "there are no rows to read";
}

static bool make_view(DuckSession *session, DuckFeed *feed, Diagnostics *diags) {
    g_snprintf(feed->catalog, sizeof feed->catalog, "_smelt_feed_%u", session->number);
    g_autofree char *attach = g_strdup_printf(
        "ATTACH IF NOT EXISTS ':memory:' AS %s (HIDDEN); USE %s", feed->catalog, feed->catalog);
    return duck_aside(session, diags) && duck_run(session->aside, attach, NULL, diags) &&
           (duckdb_arrow_scan(session->aside, "batches", (duckdb_arrow_stream)&feed->stream) ==
                DuckDBSuccess ||
            diag_fail(diags, NO_SPAN, "DuckDB refused a stream of rows"));
}

void duck_feed_free(void *data) {
    DuckFeed *feed = data;
    feed->schema.release(&feed->schema);
    g_free(feed);
}

/* The view points at the feed, so the feed lives as long as the database. */
static DuckFeed *feed_new(DuckEngine *engine) {
    DuckFeed *feed = g_new0(DuckFeed, 1);
    feed->stream = (ArrowStream){feed_schema, feed_next, feed_error, NULL, feed};
    feed->file = engine->file;
    g_async_queue_push(engine->feeds, feed);
    return feed;
}

/* The session's feed, with the schema of `columns`. */
static DuckFeed *session_feed(DuckSession *session, Columns columns, Diagnostics *diags) {
    DuckFeed *feed = session->feed ? session->feed : feed_new(duck_engine(&session->base));
    if (feed->schema.release)
        feed->schema.release(&feed->schema);
    batch_schema(columns, &feed->schema);
    if (!session->feed && make_view(session, feed, diags))
        session->feed = feed;
    return session->feed;
}

/* DuckDB's parallel insert copies the rows twice when they do not fill a row group. Adding an empty
 * source that is not parallel gets the plain insert, at the price of a little more planning. */
static void avoid_second_copy(GString *sql, const BatchStream *rows) {
    if (rows->rows < DUCK_ROW_GROUP_ROWS / 16 || rows->rows >= DUCK_ROW_GROUP_ROWS)
        return;
    g_string_append(sql, " UNION ALL BY NAME SELECT NULL AS ");
    dialect_append_identifier(&DIALECT_DUCKDB, sql, rows->columns.items[0].name);
    g_string_append(sql, " FROM range(0)");
}

bool duck_feed(DuckSession *session, const char *statement, BatchStream *rows, int64_t *count,
               Diagnostics *diags) {
    DuckFeed *feed = session_feed(session, rows->columns, diags);
    if (!feed)
        return false;
    g_autoptr(GString) sql = g_string_new(statement);
    g_string_append_printf(sql, " FROM %s.main.batches", feed->catalog);
    avoid_second_copy(sql, rows);
    g_auto(Diagnostics) engine_diags = {0};
    g_auto(duckdb_result) result = {0};
    feed->rows = rows;
    bool ok = duck_run(session->connection, sql->str, &result, &engine_diags);
    feed->rows = NULL;
    if (!feed->diags.errors)
        diagnostics_move(diags, &engine_diags);
    diagnostics_move(diags, &feed->diags);
    if (ok && count)
        *count = duck_rows_written(&result);
    return ok;
}
