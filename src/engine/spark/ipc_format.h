/* The numbers in Arrow's Message.fbs and Schema.fbs that the reader and the writer share. */
#pragma once

#include "base/column.h"

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "numbers are copied as they lie in memory");

#define IPC_MARKER UINT32_MAX
enum { IPC_VERSION_5 = 4, IPC_SCHEMA = 1, IPC_RECORD_BATCH = 3 };

/* The slots of the tables. */
enum { MESSAGE_VERSION, MESSAGE_KIND, MESSAGE_HEADER, MESSAGE_BODY_SIZE, MESSAGE_SLOTS };
enum { SCHEMA_BIG_ENDIAN, SCHEMA_FIELDS, SCHEMA_SLOTS };
enum {
    FIELD_NAME,
    FIELD_NULLABLE,
    FIELD_TAG,
    FIELD_TYPE,
    FIELD_DICTIONARY,
    FIELD_CHILDREN,
    FIELD_SLOTS
};
enum { BATCH_ROWS, BATCH_NODES, BATCH_BUFFERS, BATCH_COMPRESSION, BATCH_SLOTS };

/* A type is a tag and a table, whose slots are listed here. */
enum {
    TAG_INT = 2,   /* bits, is signed */
    TAG_FLOAT = 3, /* precision */
    TAG_BINARY = 4,
    TAG_UTF8 = 5,
    TAG_BOOL = 6,
    TAG_DECIMAL = 7,    /* precision, scale, bits */
    TAG_DATE = 8,       /* unit */
    TAG_TIMESTAMP = 10, /* unit, zone */
    TAG_LIST = 12,
    TAG_STRUCT = 13,
};
enum { PRECISION_SINGLE = 1, PRECISION_DOUBLE = 2 };
enum { UNIT_DAY = 0, UNIT_MILLISECOND = 1, UNIT_MICROSECOND = 2 };

/* The items of a batch's two vectors: a column's rows and nulls; a buffer's start and size. */
typedef struct {
    int64_t first, second;
} IpcPair;
