/* Typed rows on their way to or from an engine, as Arrow C Data record batches.
 *
 * A batch is a struct array with a child for each column; all offsets are 0. The Arrow types:
 *   BOOLEAN b    SMALLINT s    INTEGER i    BIGINT l    FLOAT f    DOUBLE g    DATE tdD
 *   DECIMAL      64 bits up to 18 digits, 128 bits beyond
 *   TIMESTAMP tsu:    TIMESTAMPTZ tsu:UTC    VARCHAR and OTHER u    BLOB z */
#pragma once

#include "base/column.h"
#include "base/diagnostic.h"

#include <string.h>

/* The layout is fixed by the Arrow C Data Interface. */
#define ARROW_C_DATA_INTERFACE
enum { ARROW_NULLABLE = 2 };

typedef struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
} ArrowSchema;

typedef struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
} ArrowArray;

__extension__ typedef __int128 Int128;

/* Releases a batch, if it is live, from any thread. */
void batch_release(ArrowArray *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArrowArray, batch_release)

/* Describes batches of `columns`. The caller releases `out`. */
void batch_schema(Columns columns, ArrowSchema *out);
/* Bytes for each value; 0 for BOOLEAN and for the types that have offsets. */
size_t batch_value_width(ColumnType type);

/* Starts a batch of `rows` rows whose columns have no buffers yet. The producer sets each child's
 * null_count and buffers (validity or NULL, values or offsets, bytes), which g_free will release.
 */
void batch_init(ArrowArray *out, Columns columns, int64_t rows);

static inline bool batch_bit(const void *bits, int64_t row) {
    return ((const uint8_t *)bits)[row >> 3] >> (row & 7) & 1;
}
static inline bool batch_is_null(const ArrowArray *column, int64_t row) {
    return column->buffers[0] && !batch_bit(column->buffers[0], row);
}
/* For a producer: sets the bit of `row`, which follows the last one that was appended. */
static inline void batch_append_bit(GByteArray *bits, int64_t row, bool bit) {
    if (row % 8 == 0)
        g_byte_array_append(bits, &(uint8_t){0}, 1);
    bits->data[row / 8] |= (uint8_t)(bit << row % 8);
}
/* For a producer: sets a column's null_count from its validity. */
void batch_count_nulls(ArrowArray *column);
/* A value of VARCHAR, BLOB or OTHER. It does not end in a NUL. */
static inline const char *batch_bytes(const ArrowArray *column, int64_t row, size_t *length) {
    const int32_t *offsets = column->buffers[1];
    *length = (size_t)(offsets[row + 1] - offsets[row]);
    return *length ? (const char *)column->buffers[2] + offsets[row] : "";
}
/* A whole number, a decimal without its point, days or microseconds since 1970. */
Int128 batch_integer(const ArrowArray *column, ColumnType type, int64_t row);
/* Appends a value that is not NULL as text that every engine casts back to the same value. */
void batch_append_text(GString *out, const ArrowArray *column, ColumnType type, int64_t row);

/* A sequence of batches. An implementation embeds this as its first member. */
typedef struct BatchStream {
    Columns columns;
    int64_t rows;  /* in all, or -1 if not known */
    int64_t bytes; /* roughly, or -1 */
    /* Moves the next batch into `out`; at the end, out->release is NULL. Any one thread at a time
     * may call. A batch may outlive the stream. */
    bool (*next)(struct BatchStream *stream, ArrowArray *out, Diagnostics *diags);
    void (*close)(struct BatchStream *stream);
} BatchStream;

/* For a stream's producer: fails because `column` has `what`, such as "an infinite value", or if
 * that is NULL, because of its type. */
bool batch_refuse_column(const Column *column, const char *what, Diagnostics *diags);

/* Closes and frees a stream, at any point. Accepts NULL. */
void batch_stream_close(BatchStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BatchStream, batch_stream_close)
