/* Reads Arrow IPC streams. */
#include "engine/spark/ipc.h"
#include "engine/spark/ipc_format.h"

/* One message. Places in its FlatBuffer are offsets, and 0 means "absent". A read out of bounds
 * gives 0 and sets `damaged`, so that it need be looked at only once. */
typedef struct {
    const uint8_t *flat, *body;
    uint64_t flat_size, body_size;
    bool damaged;
    int64_t kind;
    uint64_t header;
} Message;

static uint64_t load(Message *message, uint64_t at, size_t width) {
    uint64_t value = 0;
    if (at <= message->flat_size && width <= message->flat_size - at)
        memcpy(&value, message->flat + at, width);
    else
        message->damaged = true;
    return value;
}

static uint64_t follow(Message *message, uint64_t at) {
    return at + load(message, at, 4);
}

/* A table starts with the distance back to its list of slots. */
static uint64_t find_slot(Message *message, uint64_t table, unsigned slot) {
    if (!table)
        return 0;
    uint64_t slots = table - (uint64_t)(int32_t)load(message, table, 4), entry = 4 + 2 * slot;
    uint64_t offset = entry < load(message, slots, 2) ? load(message, slots + entry, 2) : 0;
    return offset ? table + offset : 0;
}

static int64_t scalar(Message *message, uint64_t table, unsigned slot, size_t width,
                      int64_t fallback) {
    uint64_t at = find_slot(message, table, slot);
    return at ? (int64_t)load(message, at, width) : fallback;
}

static uint64_t child(Message *message, uint64_t table, unsigned slot) {
    uint64_t at = find_slot(message, table, slot);
    return at ? follow(message, at) : 0;
}

/* Items that all lie within the FlatBuffer. A string is a vector of bytes. */
typedef struct {
    uint64_t start, count;
} Vector;

static Vector vector(Message *message, uint64_t table, unsigned slot, size_t item_size) {
    uint64_t at = child(message, table, slot), count = at ? load(message, at, 4) : 0;
    message->damaged |= at && at + 4 + count * item_size > message->flat_size;
    return at && !message->damaged ? (Vector){at + 4, count} : (Vector){0};
}

/* At the end of the stream the kind is 0. */
static Message next_message(IpcReader *reader) {
    uint32_t prefix[2];
    size_t left = (size_t)(reader->end - reader->at);
    if (left < sizeof prefix)
        return (Message){.damaged = true};
    memcpy(prefix, reader->at, sizeof prefix);
    left -= sizeof prefix;
    if (prefix[0] != IPC_MARKER || prefix[1] > left || prefix[1] == 0)
        return (Message){.damaged = prefix[0] != IPC_MARKER || prefix[1]};
    Message message = {.flat = reader->at + sizeof prefix, .flat_size = prefix[1]};
    uint64_t root = follow(&message, 0);
    message.kind = scalar(&message, root, MESSAGE_KIND, 1, 0);
    message.header = child(&message, root, MESSAGE_HEADER);
    message.body = message.flat + message.flat_size;
    message.body_size = (uint64_t)scalar(&message, root, MESSAGE_BODY_SIZE, 8, 0);
    message.damaged |= !message.kind || !message.header || message.body_size > left - prefix[1];
    if (!message.damaged)
        reader->at = message.body + message.body_size;
    return message;
}

static bool fail_damaged(Diagnostics *diags) {
    return diag_fail(diags, NO_SPAN, "Spark sent damaged Arrow data");
}

static TypeKind integer_kind(Message *message, uint64_t type) {
    int64_t bits = scalar(message, type, 1, 1, false) ? scalar(message, type, 0, 4, 0) : 0;
    return bits == 16   ? TYPE_SMALLINT
           : bits == 32 ? TYPE_INTEGER
           : bits == 64 ? TYPE_BIGINT
                        : TYPE_OTHER;
}

static TypeKind plain_kind(Message *message, int64_t tag, uint64_t type) {
    int64_t unit = scalar(message, type, 0, 2, tag == TAG_DATE ? UNIT_MILLISECOND : 0);
    switch (tag) {
    case TAG_BOOL:
        return TYPE_BOOLEAN;
    case TAG_UTF8:
        return TYPE_VARCHAR;
    case TAG_BINARY:
        return TYPE_BLOB;
    case TAG_INT:
        return integer_kind(message, type);
    case TAG_FLOAT:
        return unit == PRECISION_SINGLE   ? TYPE_FLOAT
               : unit == PRECISION_DOUBLE ? TYPE_DOUBLE
                                          : TYPE_OTHER;
    case TAG_DATE:
        return unit == UNIT_DAY ? TYPE_DATE : TYPE_OTHER;
    case TAG_TIMESTAMP:
        if (unit != UNIT_MICROSECOND)
            return TYPE_OTHER;
        return vector(message, type, 1, 1).count ? TYPE_TIMESTAMPTZ : TYPE_TIMESTAMP;
    default:
        return TYPE_OTHER;
    }
}

static ColumnType field_type(Message *message, uint64_t field) {
    int64_t tag = scalar(message, field, FIELD_TAG, 1, 0);
    uint64_t type = child(message, field, FIELD_TYPE);
    if (child(message, field, FIELD_DICTIONARY))
        return (ColumnType){.kind = TYPE_OTHER};
    if (tag != TAG_DECIMAL)
        return (ColumnType){.kind = plain_kind(message, tag, type)};
    int64_t precision = scalar(message, type, 0, 4, 0), scale = scalar(message, type, 1, 4, 0);
    if (precision < 1 || precision > DECIMAL_DIGIT_LIMIT || scale > precision ||
        scalar(message, type, 2, 4, 128) != 128)
        return (ColumnType){.kind = TYPE_OTHER};
    return (ColumnType){TYPE_DECIMAL, (uint8_t)precision, (uint8_t)scale};
}

bool ipc_open(IpcReader *reader, Arena *arena, const uint8_t *bytes, size_t size,
              Diagnostics *diags) {
    *reader = (IpcReader){.at = bytes, .end = size ? bytes + size : bytes};
    Message message = next_message(reader);
    if (message.damaged || message.kind != IPC_SCHEMA ||
        scalar(&message, message.header, SCHEMA_BIG_ENDIAN, 2, false))
        return fail_damaged(diags);
    Vector fields = vector(&message, message.header, SCHEMA_FIELDS, 4);
    reader->columns = (Columns){arena_array(arena, Column, fields.count), (unsigned)fields.count};
    /* Fields that shared one long name could ask for far more memory than the stream has. */
    uint64_t name_bytes = 0;
    for (uint64_t i = 0; i < fields.count && name_bytes <= size; i++) {
        uint64_t field = follow(&message, fields.start + 4 * i);
        Vector name = vector(&message, field, FIELD_NAME, 1);
        name_bytes += name.count;
        reader->columns.items[i] = (Column){
            .name = arena_strndup(arena, (const char *)message.flat + name.start, name.count),
            .type = field_type(&message, field)};
    }
    return (!message.damaged && name_bytes <= size) || fail_damaged(diags);
}

/* A record batch, whose nodes and buffers are taken in order. */
typedef struct {
    Message *message;
    Vector nodes, buffers;
    uint64_t used; /* of the body: buffers may not overlap, which bounds what is copied */
} Body;

static IpcPair next_pair(Message *message, Vector *pairs) {
    IpcPair pair = {-1, -1};
    if (pairs->count) {
        memcpy(&pair, message->flat + pairs->start, sizeof pair);
        *pairs = (Vector){pairs->start + sizeof pair, pairs->count - 1};
    }
    return pair;
}

/* A copy of the first `size` bytes of the next buffer, or NULL if it is shorter. */
static void *next_buffer(Body *body, uint64_t size) {
    IpcPair buffer = next_pair(body->message, &body->buffers);
    uint64_t start = (uint64_t)buffer.first, length = (uint64_t)buffer.second;
    if (start > body->message->body_size || length > body->message->body_size - start ||
        size > length || (size && start < body->used))
        return NULL;
    body->used = size ? start + size : body->used;
    return size ? g_memdup2(body->message->body + start, size) : g_malloc0(sizeof(Int128));
}

static bool read_validity(Body *body, ArrowArray *out) {
    IpcPair node = next_pair(body->message, &body->nodes);
    g_autofree void *bits = next_buffer(body, node.second ? ((uint64_t)out->length + 7) / 8 : 0);
    if (!bits || node.first != out->length)
        return false;
    if (node.second) {
        out->buffers[0] = g_steal_pointer(&bits);
        batch_count_nulls(out);
    }
    return out->null_count == node.second;
}

static bool read_bytes(Body *body, ArrowArray *out) {
    uint64_t rows = (uint64_t)out->length;
    const int32_t *offsets = out->buffers[1] = next_buffer(body, rows ? 4 * (rows + 1) : 0);
    if (!offsets || offsets[0] < 0)
        return false;
    for (uint64_t row = 0; row < rows; row++)
        if (offsets[row + 1] < offsets[row])
            return false;
    return (out->buffers[2] = next_buffer(body, (uint64_t)offsets[rows])) != NULL;
}

/* Spark's decimals all have 128 bits. */
static bool read_narrow_decimals(Body *body, ArrowArray *out) {
    int64_t *halves = next_buffer(body, sizeof(Int128) * (uint64_t)out->length);
    out->buffers[1] = halves;
    for (int64_t row = 0; halves && row < out->length; row++) {
        if (halves[2 * row + 1] != -(halves[2 * row] < 0) && !batch_is_null(out, row))
            return false;
        halves[row] = halves[2 * row];
    }
    return halves != NULL;
}

static bool read_column(Body *body, ColumnType type, ArrowArray *out) {
    uint64_t rows = (uint64_t)out->length, width = batch_value_width(type);
    if (type.kind == TYPE_OTHER || !read_validity(body, out))
        return false;
    if (type.kind == TYPE_VARCHAR || type.kind == TYPE_BLOB)
        return read_bytes(body, out);
    if (type.kind == TYPE_DECIMAL && width < sizeof(Int128))
        return read_narrow_decimals(body, out);
    return (out->buffers[1] = next_buffer(body, width ? width * rows : (rows + 7) / 8)) != NULL;
}

bool ipc_next(IpcReader *reader, ArrowArray *out, Diagnostics *diags) {
    *out = (ArrowArray){0};
    Message message = next_message(reader);
    if (!message.damaged && !message.kind)
        return true;
    int64_t rows = scalar(&message, message.header, BATCH_ROWS, 8, 0);
    Body body = {.message = &message,
                 .nodes = vector(&message, message.header, BATCH_NODES, sizeof(IpcPair)),
                 .buffers = vector(&message, message.header, BATCH_BUFFERS, sizeof(IpcPair))};
    if (message.damaged || message.kind != IPC_RECORD_BATCH || rows < 0 || rows > INT32_MAX)
        return fail_damaged(diags);
    if (child(&message, message.header, BATCH_COMPRESSION))
        return diag_fail(diags, NO_SPAN,
                         "Spark sent compressed Arrow data, which is not supported");
    batch_init(out, reader->columns, rows);
    for (unsigned i = 0; i < reader->columns.count; i++) {
        if (!read_column(&body, reader->columns.items[i].type, out->children[i])) {
            batch_release(out);
            return fail_damaged(diags);
        }
    }
    return true;
}
