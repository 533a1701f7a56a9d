/* Rows of a batch in COPY's binary and text formats. */
#include "engine/postgres/pg.h"

enum {
    NUMERIC_BASE = 10000,
    NUMERIC_BASE_DIGITS = 4,
    NUMERIC_NEGATIVE = 0x4000,
    MOST_NUMERIC_GROUPS = 12,
    /* The longest value that is not text, with its length. */
    MOST_FIELD_BYTES = 12 + 2 * MOST_NUMERIC_GROUPS,
};

__extension__ typedef unsigned __int128 UInt128;

static char *put16(char *at, uint16_t value) {
    return mempcpy(at, &(uint16_t){GUINT16_TO_BE(value)}, sizeof value);
}

static char *put32(char *at, uint32_t value) {
    return mempcpy(at, &(uint32_t){GUINT32_TO_BE(value)}, sizeof value);
}

static char *put64(char *at, uint64_t value) {
    return mempcpy(at, &(uint64_t){GUINT64_TO_BE(value)}, sizeof value);
}

/* A numeric is groups of four digits, counted outwards from the point. */
static char *put_numeric(char *at, Int128 value, int scale) {
    static const unsigned POWERS[] = {1, 10, 100, 1000};
    uint16_t groups[MOST_NUMERIC_GROUPS]; /* the least significant first */
    int count = 0, partial = scale % NUMERIC_BASE_DIGITS;
    UInt128 wide = value < 0 ? -(UInt128)value : (UInt128)value;
    if (partial) {
        groups[count++] = (uint16_t)(wide % POWERS[partial] * (NUMERIC_BASE / POWERS[partial]));
        wide /= POWERS[partial];
    }
    for (; wide > UINT64_MAX; wide /= NUMERIC_BASE)
        groups[count++] = (uint16_t)(wide % NUMERIC_BASE);
    for (uint64_t narrow = (uint64_t)wide; narrow; narrow /= NUMERIC_BASE)
        groups[count++] = (uint16_t)(narrow % NUMERIC_BASE);
    int fraction_groups = scale / NUMERIC_BASE_DIGITS + (partial > 0);
    at = put32(at, (uint32_t)(8 + 2 * count));
    at = put16(put16(at, (uint16_t)count), (uint16_t)(count - fraction_groups - 1));
    at = put16(put16(at, value < 0 ? NUMERIC_NEGATIVE : 0), (uint16_t)scale);
    while (count)
        at = put16(at, groups[--count]);
    return at;
}

/* Floats travel as their bits. A time too early to shift wraps round, and the server refuses it. */
static char *put_fixed(char *at, const ArrowArray *column, ColumnType type, int64_t row) {
    const void *values = column->buffers[1];
    switch (type.kind) {
    case TYPE_BOOLEAN:
        return mempcpy(put32(at, 1), &(char){batch_bit(values, row)}, 1);
    case TYPE_SMALLINT:
        return put16(put32(at, 2), ((const uint16_t *)values)[row]);
    case TYPE_INTEGER:
    case TYPE_FLOAT:
        return put32(put32(at, 4), ((const uint32_t *)values)[row]);
    case TYPE_DATE:
        return put32(put32(at, 4), ((const uint32_t *)values)[row] - PG_EPOCH_DAYS);
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMPTZ:
        return put64(put32(at, 8), ((const uint64_t *)values)[row] - PG_EPOCH_MICROS);
    case TYPE_DECIMAL:
        return put_numeric(at, batch_integer(column, type, row), type.scale);
    default:
        return put64(put32(at, 8), ((const uint64_t *)values)[row]);
    }
}

/* Where to write up to `bytes` more. The caller then sets the length. */
static char *reserve(GString *out, size_t bytes) {
    size_t length = out->len;
    if (length + bytes >= out->allocated_len)
        g_string_truncate(g_string_set_size(out, length + bytes), length);
    return out->str + length;
}

void pg_encode_binary(GString *out, Columns columns, const ArrowArray *batch, int64_t row) {
    put16(reserve(out, sizeof(uint16_t)), (uint16_t)columns.count);
    out->len += sizeof(uint16_t);
    for (unsigned i = 0; i < columns.count; i++) {
        const ArrowArray *column = batch->children[i];
        size_t length = 0;
        const char *bytes = column->n_buffers > 2 ? batch_bytes(column, row, &length) : NULL;
        char *at = reserve(out, MOST_FIELD_BYTES + length);
        if (batch_is_null(column, row))
            at = put32(at, UINT32_MAX);
        else if (bytes)
            at = mempcpy(put32(at, (uint32_t)length), bytes, length);
        else
            at = put_fixed(at, column, columns.items[i].type, row);
        out->len = (size_t)(at - out->str);
    }
}

static void append_escaped(GString *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\\' || (uint8_t)text[i] < ' ')
            g_string_append_printf(out, "\\%03o", text[i]);
        else
            g_string_append_c(out, text[i]);
    }
}

static void append_text_field(GString *out, const ArrowArray *column, ColumnType type,
                              int64_t row) {
    if (column->n_buffers < 3) {
        batch_append_text(out, column, type, row);
        return;
    }
    size_t length;
    const char *bytes = batch_bytes(column, row, &length);
    if (type.kind != TYPE_BLOB) {
        append_escaped(out, bytes, length);
        return;
    }
    g_string_append(out, "\\\\x");
    for (size_t i = 0; i < length; i++)
        g_string_append_printf(out, "%02x", (uint8_t)bytes[i]);
}

void pg_encode_text(GString *out, Columns columns, const ArrowArray *batch, int64_t row) {
    for (unsigned i = 0; i < columns.count; i++) {
        if (batch_is_null(batch->children[i], row))
            g_string_append(out, "\\N");
        else
            append_text_field(out, batch->children[i], columns.items[i].type, row);
        g_string_append_c(out, i + 1 < columns.count ? '\t' : '\n');
    }
}
