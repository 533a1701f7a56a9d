/* Writes rows as an Arrow IPC stream. */
#include "engine/spark/ipc.h"
#include "engine/spark/ipc_format.h"

/* One column's rows so far. */
typedef struct {
    ColumnType type;
    size_t width; /* of a value in the stream; 0 for bits and for bytes with offsets */
    int64_t nulls;
    GByteArray *validity, *values, *bytes; /* `values` are the offsets where there are `bytes` */
} Gathered;

struct IpcWriter {
    Gathered *columns;
    unsigned count;
    int64_t rows;
    size_t size; /* roughly */
};

static void append(GByteArray *out, const void *bytes, size_t size) {
    g_byte_array_append(out, bytes, (guint)size);
}

static void append_32(GByteArray *out, size_t value) {
    append(out, &(uint32_t){(uint32_t)value}, 4);
}

/* Pads so that the byte which lies `ahead` is at a multiple of 8. */
static void align(GByteArray *out, size_t ahead) {
    append(out, &(int64_t){0}, -(out->len + ahead) % 8);
}

static void restart(IpcWriter *writer) {
    writer->rows = 0;
    writer->size = 0;
    for (Gathered *column = writer->columns; column < writer->columns + writer->count; column++) {
        column->nulls = 0;
        g_byte_array_set_size(column->validity, 0);
        g_byte_array_set_size(column->values, 0);
        if (column->bytes) {
            g_byte_array_set_size(column->bytes, 0);
            append_32(column->values, 0);
        }
    }
}

IpcWriter *ipc_writer_new(Columns columns) {
    IpcWriter *writer = g_new(IpcWriter, 1);
    *writer = (IpcWriter){.columns = g_new(Gathered, columns.count), .count = columns.count};
    for (unsigned i = 0; i < columns.count; i++) {
        ColumnType type = columns.items[i].type;
        size_t width = type.kind == TYPE_DECIMAL ? sizeof(Int128) : batch_value_width(type);
        writer->columns[i] =
            (Gathered){type,
                       width,
                       0,
                       g_byte_array_new(),
                       g_byte_array_new(),
                       width || type.kind == TYPE_BOOLEAN ? NULL : g_byte_array_new()};
    }
    restart(writer);
    return writer;
}

void ipc_writer_free(IpcWriter *writer) {
    for (unsigned i = 0; i < writer->count; i++) {
        g_byte_array_unref(writer->columns[i].validity);
        g_byte_array_unref(writer->columns[i].values);
        g_clear_pointer(&writer->columns[i].bytes, g_byte_array_unref);
    }
    g_free(writer->columns);
    g_free(writer);
}

/* Returns about how many bytes the value took. */
static size_t add_value(Gathered *column, int64_t index, const ArrowArray *from, int64_t row) {
    bool is_null = batch_is_null(from, row);
    column->nulls += is_null;
    batch_append_bit(column->validity, index, !is_null);
    if (column->bytes) {
        size_t length = 0;
        const char *bytes = is_null ? "" : batch_bytes(from, row, &length);
        append(column->bytes, bytes, length);
        append_32(column->values, column->bytes->len);
        return length + 5;
    }
    if (column->type.kind == TYPE_BOOLEAN)
        batch_append_bit(column->values, index, batch_bit(from->buffers[1], row));
    else /* A float is copied as the integer that has its bits. */
        append(column->values, &(Int128){is_null ? 0 : batch_integer(from, column->type, row)},
               column->width);
    return column->width + 1;
}

int64_t ipc_writer_add(IpcWriter *writer, const ArrowArray *batch, int64_t row, size_t limit) {
    for (; row < batch->length && writer->size < limit; row++, writer->rows++)
        for (unsigned i = 0; i < writer->count; i++)
            writer->size += add_value(&writer->columns[i], writer->rows, batch->children[i], row);
    return row;
}

/* The FlatBuffers below are written parents first. Every object is given `link`, the place of the
 * offset that is to point at it. */

enum { ABSENT = -1, LINKED = 0 };

static void link_here(GByteArray *out, size_t link) {
    memcpy(out->data + link, &(uint32_t){(uint32_t)(out->len - link)}, 4);
}

/* Every slot gets 8 bytes, which on a little-endian machine serve any narrower number too. Returns
 * the place of the first. */
static size_t put_table(GByteArray *out, size_t link, const int64_t *slots, unsigned count) {
    align(out, 0);
    size_t start = out->len;
    append(out, (uint16_t[]){4 + 2 * count, 4 + 8 * count}, 4);
    for (unsigned i = 0; i < count; i++)
        append(out, &(uint16_t){slots[i] == ABSENT ? 0 : 4 + 8 * i}, 2);
    align(out, 4);
    link_here(out, link);
    append_32(out, out->len - start);
    append(out, slots, 8 * count);
    return out->len - 8 * count;
}

static size_t slot(size_t table, unsigned index) {
    return table + 8 * index;
}

/* Starts a vector whose items follow. */
static void put_count(GByteArray *out, size_t link, size_t count) {
    align(out, 4);
    link_here(out, link);
    append_32(out, count);
}

static void put_string(GByteArray *out, size_t link, const char *text) {
    put_count(out, link, strlen(text));
    append(out, text, strlen(text) + 1);
}

/* A vector of `count` links, 4 bytes each. Returns the place of the first. */
static size_t put_links(GByteArray *out, size_t link, unsigned count) {
    put_count(out, link, count);
    for (unsigned i = 0; i < count; i++)
        append_32(out, 0);
    return out->len - 4 * count;
}

typedef struct {
    int tag;
    unsigned count;
    int64_t slots[3];
} ArrowType;

static ArrowType arrow_type(ColumnType type) {
    switch (type.kind) {
    case TYPE_BOOLEAN:
        return (ArrowType){.tag = TAG_BOOL};
    case TYPE_SMALLINT:
    case TYPE_INTEGER:
    case TYPE_BIGINT:
        return (ArrowType){TAG_INT, 2, {8 * (int64_t)batch_value_width(type), true}};
    case TYPE_DECIMAL:
        return (ArrowType){TAG_DECIMAL, 3, {type.precision, type.scale, 128}};
    case TYPE_FLOAT:
        return (ArrowType){TAG_FLOAT, 1, {PRECISION_SINGLE}};
    case TYPE_DOUBLE:
        return (ArrowType){TAG_FLOAT, 1, {PRECISION_DOUBLE}};
    case TYPE_DATE:
        return (ArrowType){TAG_DATE, 1, {UNIT_DAY}};
    case TYPE_TIMESTAMP:
        return (ArrowType){TAG_TIMESTAMP, 1, {UNIT_MICROSECOND}};
    case TYPE_TIMESTAMPTZ:
        return (ArrowType){TAG_TIMESTAMP, 2, {UNIT_MICROSECOND, LINKED}};
    case TYPE_BLOB:
        return (ArrowType){.tag = TAG_BINARY};
    default:
        return (ArrowType){.tag = TAG_UTF8};
    }
}

/* Returns the link of the field's first child. */
static size_t put_field(GByteArray *out, size_t link, const char *name, ArrowType type,
                        unsigned children) {
    int64_t slots[FIELD_SLOTS] = {
        [FIELD_NULLABLE] = true, [FIELD_TAG] = type.tag, [FIELD_DICTIONARY] = ABSENT};
    size_t field = put_table(out, link, slots, FIELD_SLOTS);
    put_string(out, slot(field, FIELD_NAME), name);
    size_t details = put_table(out, slot(field, FIELD_TYPE), type.slots, type.count);
    if (type.tag == TAG_TIMESTAMP && type.count > 1)
        put_string(out, slot(details, 1), "UTC");
    return put_links(out, slot(field, FIELD_CHILDREN), children);
}

/* Returns the link of the message's header. */
static size_t begin_message(GByteArray *out, int kind, size_t body_size) {
    append(out, (uint32_t[]){IPC_MARKER, 0, LINKED}, 12);
    int64_t slots[MESSAGE_SLOTS] = {IPC_VERSION_5, kind, LINKED, (int64_t)body_size};
    return slot(put_table(out, out->len - 4, slots, MESSAGE_SLOTS), MESSAGE_HEADER);
}

static void end_message(GByteArray *out, size_t start) {
    align(out, 0);
    memcpy(out->data + start + 4, &(uint32_t){(uint32_t)(out->len - start - 8)}, 4);
}

static void put_schema(GByteArray *out, const IpcWriter *writer) {
    size_t start = out->len, link = begin_message(out, IPC_SCHEMA, 0);
    link = slot(put_table(out, link, (int64_t[SCHEMA_SLOTS]){0}, SCHEMA_SLOTS), SCHEMA_FIELDS);
    link = put_field(out, put_links(out, link, 1), "rows", (ArrowType){.tag = TAG_LIST}, 1);
    link = put_field(out, link, "element", (ArrowType){.tag = TAG_STRUCT}, writer->count);
    for (unsigned i = 0; i < writer->count; i++) {
        g_autofree char *name = g_strdup_printf("c%u", i);
        put_field(out, link + 4 * i, name, arrow_type(writer->columns[i].type), 0);
    }
    end_message(out, start);
}

/* A record batch's body, and the two vectors of IpcPair that describe it. */
typedef struct {
    GByteArray *bytes, *nodes, *buffers;
} Body;

static void add_buffer(Body *body, const void *bytes, size_t size) {
    append(body->buffers, &(IpcPair){body->bytes->len, (int64_t)size}, sizeof(IpcPair));
    append(body->bytes, bytes, size);
    align(body->bytes, 0);
}

static void add_node(Body *body, int64_t rows, int64_t nulls, const GByteArray *validity) {
    append(body->nodes, &(IpcPair){rows, nulls}, sizeof(IpcPair));
    add_buffer(body, nulls ? validity->data : NULL, nulls ? validity->len : 0);
}

static void fill_body(Body *body, const IpcWriter *writer) {
    add_node(body, 1, 0, NULL);
    add_buffer(body, (int32_t[]){0, (int32_t)writer->rows}, 8);
    add_node(body, writer->rows, 0, NULL);
    for (Gathered *column = writer->columns; column < writer->columns + writer->count; column++) {
        add_node(body, writer->rows, column->nulls, column->validity);
        add_buffer(body, column->values->data, column->values->len);
        if (column->bytes)
            add_buffer(body, column->bytes->data, column->bytes->len);
    }
}

static void put_pairs(GByteArray *out, size_t link, const GByteArray *pairs) {
    put_count(out, link, pairs->len / sizeof(IpcPair));
    append(out, pairs->data, pairs->len);
}

static void put_batch(GByteArray *out, const IpcWriter *writer) {
    g_autoptr(GByteArray) bytes = g_byte_array_sized_new((guint)writer->size);
    g_autoptr(GByteArray) nodes = g_byte_array_new();
    g_autoptr(GByteArray) buffers = g_byte_array_new();
    fill_body(&(Body){bytes, nodes, buffers}, writer);
    int64_t slots[BATCH_SLOTS] = {[BATCH_ROWS] = 1, [BATCH_COMPRESSION] = ABSENT};
    size_t start = out->len, link = begin_message(out, IPC_RECORD_BATCH, bytes->len);
    size_t batch = put_table(out, link, slots, BATCH_SLOTS);
    put_pairs(out, slot(batch, BATCH_NODES), nodes);
    put_pairs(out, slot(batch, BATCH_BUFFERS), buffers);
    end_message(out, start);
    append(out, bytes->data, bytes->len);
}

GByteArray *ipc_writer_take(IpcWriter *writer) {
    GByteArray *out = g_byte_array_new();
    put_schema(out, writer);
    put_batch(out, writer);
    append(out, (uint32_t[]){IPC_MARKER, 0}, 8);
    restart(writer);
    return out;
}
