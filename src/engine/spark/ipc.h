/* Arrow's IPC stream format, for the flat types of base/batch.h.
 *
 * A stream is a run of messages, a schema and then record batches. Each is a marker, a length, a
 * FlatBuffer that describes it, and a body that holds the columns' buffers. */
#pragma once

#include "base/batch.h"

/* Reads a stream that nothing vouches for: every offset and length in it is checked. */
typedef struct {
    const uint8_t *at, *end;
    /* A column of a type that batches lack is TYPE_OTHER, and then no batch can be read. */
    Columns columns;
} IpcReader;

/* Reads the schema into the arena. The bytes must outlast the reader. */
bool ipc_open(IpcReader *reader, Arena *arena, const uint8_t *bytes, size_t size,
              Diagnostics *diags);
/* Copies out the next batch. At the end, out->release is NULL. */
bool ipc_next(IpcReader *reader, ArrowArray *out, Diagnostics *diags);

/* Gathers rows into a stream that has a single value: in the column "rows", a list of structs whose
 * fields are "c0", "c1" ... Spark's planner walks and copies each row that a request holds several
 * times over, so one row that a task unpacks loads faster than many. */
typedef struct IpcWriter IpcWriter;

/* `columns` must outlast the writer. */
IpcWriter *ipc_writer_new(Columns columns);
void ipc_writer_free(IpcWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IpcWriter, ipc_writer_free)

/* Adds rows of `batch` from `row` on, until they run out or the writer holds `limit` bytes. Returns
 * the first row that it did not take. */
int64_t ipc_writer_add(IpcWriter *writer, const ArrowArray *batch, int64_t row, size_t limit);
/* The stream of the rows so far, which the caller frees. The writer starts afresh. */
GByteArray *ipc_writer_take(IpcWriter *writer);
