/* A query's rows as Arrow batches, for another engine. */
#include "engine/duckdb/duck.h"

typedef struct {
    BatchStream base;
    DuckSession *session;
    Arena *arena;
    duckdb_result result;
} Reader;

/* DuckDB's own types, by the start of their names, and what holds all their values elsewhere. A
 * 128-bit number with 39 digits fails its cast. */
static const Setting CARRIERS[] = {
    {"TINYINT", "SMALLINT"},       {"UTINYINT", "SMALLINT"},     {"USMALLINT", "INTEGER"},
    {"UINTEGER", "BIGINT"},        {"UBIGINT", "DECIMAL(20,0)"}, {"HUGEINT", "DECIMAL(38,0)"},
    {"UHUGEINT", "DECIMAL(38,0)"}, {"TIMESTAMP_S", "TIMESTAMP"}, {"TIMESTAMP_MS", "TIMESTAMP"},
    {"UUID", "VARCHAR"},           {"JSON", "VARCHAR"},          {"ENUM(", "VARCHAR"},
    {"\"NULL\"", "INTEGER"},
};

static bool choose_carrier(Column *column, Diagnostics *diags) {
    if (column->type.kind != TYPE_OTHER)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(CARRIERS); i++) {
        if (g_str_has_prefix(column->engine_type, CARRIERS[i].key) &&
            !g_str_has_suffix(column->engine_type, "]")) {
            column->engine_type = CARRIERS[i].value;
            column->type = column_type_parse(column->engine_type);
            return true;
        }
    }
    return batch_refuse_column(column, NULL, diags);
}

/* DuckDB keeps a narrow decimal in fewer bits than a batch does, so those are widened. */
static void append_cast(GString *sql, const Column *column, unsigned index) {
    g_string_append_printf(sql, "%s#%u::", index ? ", " : "", index + 1);
    if (column->type.kind == TYPE_DECIMAL && column->type.precision < 18)
        g_string_append_printf(sql, "DECIMAL(18,%u)", column->type.scale);
    else
        g_string_append(sql, column->engine_type);
}

static void copy_validity(ArrowArray *out, const uint64_t *validity) {
    if (!validity)
        return;
    out->buffers[0] = g_memdup2(validity, (size_t)(out->length + 7) / 8);
    batch_count_nulls(out);
}

static void copy_booleans(ArrowArray *out, const uint8_t *values) {
    uint8_t *bits = g_malloc0((size_t)(out->length + 7) / 8);
    for (int64_t row = 0; row < out->length; row++)
        bits[row / 8] |= (uint8_t)((values[row] & 1) << row % 8);
    out->buffers[1] = bits;
}

static bool copy_strings(ArrowArray *out, const void *values) {
    int32_t *offsets = g_new0(int32_t, (size_t)out->length + 1);
    GString *bytes = g_string_new(NULL);
    for (int64_t row = 0; row < out->length; row++) {
        if (!batch_is_null(out, row)) {
            size_t length = 0;
            const char *value = duck_string(values, (idx_t)row, &length);
            g_string_append_len(bytes, value, (gssize)length);
        }
        offsets[row + 1] = (int32_t)bytes->len;
    }
    bool fits = bytes->len <= INT32_MAX;
    out->buffers[1] = offsets;
    out->buffers[2] = g_string_free(bytes, false);
    return fits;
}

/* DuckDB's infinite times are the largest numbers, which elsewhere would be taken for real ones. */
static bool is_finite(const ArrowArray *column, ColumnType type) {
    if (type.kind != TYPE_DATE && type.kind != TYPE_TIMESTAMP && type.kind != TYPE_TIMESTAMPTZ)
        return true;
    int64_t infinity = type.kind == TYPE_DATE ? INT32_MAX : INT64_MAX;
    for (int64_t row = 0; row < column->length; row++) {
        Int128 value = batch_integer(column, type, row);
        if (!batch_is_null(column, row) && (value == infinity || value == -infinity))
            return false;
    }
    return true;
}

static bool copy_column(ArrowArray *out, const Column *column, duckdb_vector vector,
                        Diagnostics *diags) {
    const void *values = duckdb_vector_get_data(vector);
    size_t width = batch_value_width(column->type);
    copy_validity(out, duckdb_vector_get_validity(vector));
    if (column->type.kind == TYPE_BOOLEAN) {
        copy_booleans(out, values);
        return true;
    }
    if (width == 0)
        return copy_strings(out, values) ||
               diag_fail(diags, NO_SPAN, "column \"%s\" has more than 2 GiB in %d rows",
                         column->name, (int)out->length);
    out->buffers[1] = g_memdup2(values, width * (size_t)out->length);
    return is_finite(out, column->type) || batch_refuse_column(column, "an infinite value", diags);
}

static bool reader_next(BatchStream *stream, ArrowArray *out, Diagnostics *diags) {
    g_auto(duckdb_data_chunk) chunk = NULL;
    *out = (ArrowArray){0};
    if (!duck_fetch(&((Reader *)stream)->result, NULL, &chunk, diags))
        return false;
    if (!chunk)
        return true;
    batch_init(out, stream->columns, (int64_t)duckdb_data_chunk_get_size(chunk));
    for (unsigned i = 0; i < stream->columns.count; i++) {
        if (!copy_column(out->children[i], &stream->columns.items[i],
                         duckdb_data_chunk_get_vector(chunk, i), diags)) {
            batch_release(out);
            return false;
        }
    }
    return true;
}

static void reader_close(BatchStream *stream) {
    Reader *reader = (Reader *)stream;
    duckdb_destroy_result(&reader->result);
    arena_free(reader->arena);
}

static bool reader_start(Reader *reader, const char *select, Diagnostics *diags) {
    Columns *columns = &reader->base.columns;
    if (!duck_describe(&reader->session->base, select, reader->arena, columns, diags))
        return false;
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (unsigned i = 0; i < columns->count; i++) {
        if (!choose_carrier(&columns->items[i], diags))
            return false;
        append_cast(sql, &columns->items[i], i);
    }
    size_t prefix = g_string_append(sql, " FROM (")->len;
    g_string_append_printf(sql, "%s\n)", select);
    if (duck_start(reader->session, sql->str, &reader->result, diags))
        return true;
    engine_shift_offsets(diags, prefix);
    return false;
}

BatchStream *duck_read(Session *session, const char *select, Diagnostics *diags) {
    Arena *arena = arena_new();
    Reader *reader = arena_create(arena, Reader);
    reader->base =
        (BatchStream){.rows = -1, .bytes = -1, .next = reader_next, .close = reader_close};
    reader->session = duck_session(session);
    reader->arena = arena;
    if (reader_start(reader, select, diags))
        return &reader->base;
    reader_close(&reader->base);
    return NULL;
}
