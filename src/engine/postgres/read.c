/* A query's rows as Arrow batches, for another engine. Values arrive in the server's binary form,
 * decimals as the digits of a whole number. */
#include "engine/postgres/pg.h"

enum { BATCH_ROWS = 1 << 16, BATCH_BYTES = 16 << 20 };

typedef struct {
    BatchStream base;
    Session *session;
    Arena *arena;
    bool in_transaction;
} Reader;

/* One column of the batch that is being filled. */
typedef struct {
    GByteArray *validity, *values, *bytes;
} Buffers;

/* A numeric that declares no scale takes that of its longest fraction. */
static bool measure_decimal(Reader *reader, unsigned index, const char *from, Diagnostics *diags) {
    Column *column = &reader->base.columns.items[index];
    g_autofree char *sql = g_strdup_printf("SELECT max(scale(c%u)) %s", index, from);
    g_autoptr(PGresult) result = pg_fetch(reader->session, diags, sql, NULL);
    if (!result)
        return false;
    int64_t scale = pg_integer(result, 0, 0);
    column->type = (ColumnType){TYPE_DECIMAL, DECIMAL_DIGIT_LIMIT, (uint8_t)scale};
    return scale <= DECIMAL_DIGIT_LIMIT ||
           batch_refuse_column(column, "more than 38 digits", diags);
}

/* Text holds all there is to a value of these types. */
static bool choose_text(Reader *reader, Column *column, Diagnostics *diags) {
    g_autoptr(PGresult) fits = pg_fetch(reader->session, diags,
                                        "SELECT FROM pg_type WHERE oid = $1::regtype AND (typtype "
                                        "= 'e' OR typname IN ('uuid', 'json', 'jsonb', 'citext'))",
                                        column->engine_type, NULL);
    column->type.kind = TYPE_VARCHAR;
    return fits && (PQntuples(fits) || batch_refuse_column(column, NULL, diags));
}

static bool append_selected(GString *sql, Reader *reader, unsigned index, const char *from,
                            Diagnostics *diags) {
    Column *column = &reader->base.columns.items[index];
    bool as_text = column->type.kind == TYPE_OTHER, decimal = column->type.kind == TYPE_DECIMAL;
    if ((as_text && !choose_text(reader, column, diags)) ||
        (decimal && !column->type.precision && !measure_decimal(reader, index, from, diags)))
        return false;
    g_string_append_printf(sql, "%sc%u%s", index ? ", " : "", index,
                           as_text || decimal ? "::text" : "");
    column->engine_type = NULL;
    column->engine_type = dialect_type(&DIALECT_POSTGRES, reader->arena, column);
    return true;
}

static bool reader_start(Reader *reader, const char *select, Diagnostics *diags) {
    PGconn *connection = pg_connection(reader->session);
    if (!pg_describe(reader->session, select, reader->arena, &reader->base.columns, diags))
        return false;
    g_autoptr(GString) from = g_string_new(NULL);
    g_string_printf(from, "FROM (%s\n) AS source(", select);
    for (unsigned i = 0; i < reader->base.columns.count; i++)
        g_string_append_printf(from, "%sc%u", i ? ", " : "", i);
    g_string_append_c(from, ')');
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (unsigned i = 0; i < reader->base.columns.count; i++)
        if (!append_selected(sql, reader, i, from->str, diags))
            return false;
    g_string_append_printf(sql, " %s", from->str);
    reader->in_transaction = PQtransactionStatus(connection) != PQTRANS_IDLE;
    return (PQsendQueryParams(connection, sql->str, 0, NULL, NULL, NULL, NULL, 1) &&
            PQsetSingleRowMode(connection)) ||
           pg_check(reader->session, NULL, NULL, diags);
}

/* Fails for NaN, for infinity, and for more digits than the type has. */
static bool parse_decimal(const char *text, ColumnType type, Int128 *out) {
    const char *digits = text + (*text == '-');
    digits += strspn(digits, "0");
    size_t whole = strcspn(digits, ".");
    const char *fraction = digits + whole + (digits[whole] == '.');
    if (g_ascii_isalpha(*digits) || whole + type.scale > type.precision ||
        strlen(fraction) > type.scale)
        return false;
    Int128 value = 0;
    for (size_t i = 0; i < whole; i++)
        value = value * 10 + (digits[i] - '0');
    for (int i = 0; i < type.scale; i++)
        value = value * 10 + (*fraction ? *fraction++ - '0' : 0);
    *out = *text == '-' ? -value : value;
    return true;
}

/* A value of fixed width as the bits that a batch keeps. Fails for what a batch cannot hold. */
static bool decode_fixed(const char *value, ColumnType type, Int128 *out) {
    if (type.kind == TYPE_DECIMAL)
        return parse_decimal(value, type, out);
    Int128 bits = (uint8_t)value[0] & 0x80 ? -1 : 0;
    for (size_t i = 0; i < batch_value_width(type); i++)
        bits = bits * 256 + (uint8_t)value[i];
    bool date = type.kind == TYPE_DATE;
    if (!date && type.kind != TYPE_TIMESTAMP && type.kind != TYPE_TIMESTAMPTZ) {
        *out = bits;
        return true;
    }
    /* The two infinities are the least and the greatest number. */
    *out = bits + (date ? PG_EPOCH_DAYS : PG_EPOCH_MICROS);
    return date ? bits > INT32_MIN && *out < INT32_MAX : bits > INT64_MIN && *out < INT64_MAX;
}

/* `value` is NULL for NULL. */
static bool append_value(Buffers *buffers, const Column *column, int64_t row, const char *value,
                         int length, Diagnostics *diags) {
    size_t width = batch_value_width(column->type);
    batch_append_bit(buffers->validity, row, value != NULL);
    if (column->type.kind == TYPE_BOOLEAN) {
        batch_append_bit(buffers->values, row, value && *value);
        return true;
    }
    if (!width) {
        if (row == 0)
            g_byte_array_append(buffers->values, (uint8_t *)&(int32_t){0}, sizeof(int32_t));
        g_byte_array_append(buffers->bytes, (const uint8_t *)(value ? value : ""), (guint)length);
        g_byte_array_append(buffers->values, (uint8_t *)&buffers->bytes->len, sizeof(int32_t));
        return true;
    }
    Int128 bits = 0;
    if (value && !decode_fixed(value, column->type, &bits))
        return batch_refuse_column(column, "a value that is infinite, NaN or too large", diags);
    G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
    g_byte_array_append(buffers->values, (uint8_t *)&bits, (guint)width);
    return true;
}

static bool fill(Reader *reader, Buffers *buffers, int64_t *rows, Diagnostics *diags) {
    Columns columns = reader->base.columns;
    for (size_t bytes = 0; *rows < BATCH_ROWS && bytes < BATCH_BYTES;) {
        g_autoptr(PGresult) result = PQgetResult(pg_connection(reader->session));
        if (!result)
            break;
        if (!pg_check(reader->session, result, NULL, diags))
            return false;
        for (int i = 0; i < (int)columns.count && PQntuples(result); i++) {
            const char *value = PQgetisnull(result, 0, i) ? NULL : PQgetvalue(result, 0, i);
            int length = PQgetlength(result, 0, i);
            if (!append_value(&buffers[i], &columns.items[i], *rows, value, length, diags))
                return false;
            bytes += (size_t)length + sizeof(int32_t);
        }
        *rows += PQntuples(result);
    }
    return true;
}

static void hand_over(Buffers buffers, ArrowArray *column) {
    column->buffers[0] = g_byte_array_free(buffers.validity, false);
    column->buffers[1] = g_byte_array_free(buffers.values, false);
    uint8_t *bytes = g_byte_array_free(buffers.bytes, column->n_buffers < 3);
    column->buffers[2] = bytes;
    batch_count_nulls(column);
}

static bool reader_next(BatchStream *stream, ArrowArray *out, Diagnostics *diags) {
    g_autofree Buffers *buffers = g_new(Buffers, stream->columns.count);
    for (unsigned i = 0; i < stream->columns.count; i++)
        buffers[i] = (Buffers){g_byte_array_new(), g_byte_array_new(), g_byte_array_sized_new(1)};
    int64_t rows = 0;
    bool ok = fill((Reader *)stream, buffers, &rows, diags);
    batch_init(out, stream->columns, rows);
    for (unsigned i = 0; i < stream->columns.count; i++)
        hand_over(buffers[i], out->children[i]);
    if (!ok || rows == 0)
        batch_release(out);
    return ok;
}

static void reader_close(BatchStream *stream) {
    Reader *reader = (Reader *)stream;
    pg_abandon(reader->session, reader->in_transaction);
    arena_free(reader->arena);
}

BatchStream *pg_read(Session *session, const char *select, Diagnostics *diags) {
    Arena *arena = arena_new();
    Reader *reader = arena_create(arena, Reader);
    reader->base =
        (BatchStream){.rows = -1, .bytes = -1, .next = reader_next, .close = reader_close};
    reader->session = session;
    reader->arena = arena;
    if (reader_start(reader, select, diags))
        return &reader->base;
    reader_close(&reader->base);
    return NULL;
}
