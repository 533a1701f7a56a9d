/* The second reading: divides the rows into batches, which threads convert ahead of the engine. */
#include "base/interrupt.h"
#include "seed/ahead.h"
#include "seed/convert.h"

/* These count the text of the rows and their fixed-size values, so a batch takes less. */
enum { BATCH_BYTES = 64 << 20, QUEUE_BYTES = 96 << 20 };

typedef struct {
    ArrowArray batch;
    Diagnostics diags;
} Slot;

typedef struct {
    BatchStream base;
    const Seed *seed;
    GArray *starts; /* of int64_t: the first row of each batch, and last the number of rows */
    size_t taken;
    unsigned window, workers;
    Slot *slots;
    Chunk *chunks; /* one for each worker */
    Ahead *ahead;
    int closing; /* atomic */
} SeedStream;

static int64_t batch_start(const SeedStream *stream, size_t batch) {
    return g_array_index(stream->starts, int64_t, batch);
}

/* Where rows are too long for a whole row group, an even share of one still fills row groups. */
static int64_t rows_per_batch(int64_t most_rows, uint64_t row_bytes) {
    int64_t rows = most_rows;
    for (int64_t parts = 2; rows > 1 && rows * row_bytes > BATCH_BYTES; parts++)
        if (most_rows % parts == 0)
            rows = most_rows / parts;
    return rows;
}

/* Returns the bytes in the largest batch. */
static uint64_t plan_batches(SeedStream *stream) {
    const Seed *seed = stream->seed;
    uint64_t fixed = 0, bytes = 0, largest = 1;
    for (unsigned i = 0; i < seed->columns.count; i++)
        fixed += MAX(batch_value_width(seed->columns.items[i].type), sizeof(int32_t));
    int64_t start = 0, rows = rows_per_batch(seed->settings->tuning.batch_rows,
                                             fixed + seed->input->size / MAX(seed->rows, 1));
    g_array_append_val(stream->starts, start);
    for (size_t i = 0; i < seed->extents->len; i++) {
        const Extent *extent = seed_extent(seed, i);
        uint64_t row_bytes = fixed + (extent->end - extent->start) / extent->rows;
        for (int64_t row = extent->first_row, end = row + extent->rows; row < end;) {
            /* A run of rows far longer than the average ends a batch early. */
            int64_t room = (int64_t)((BATCH_BYTES * 3 / 2 - bytes) / row_bytes) + 1;
            int64_t count = MIN(MIN(end, start + rows) - row, room);
            row += count;
            bytes += count * row_bytes;
            largest = MAX(largest, bytes);
            if (count == room || row == start + rows || row == seed->rows) {
                g_array_append_val(stream->starts, row);
                start = row;
                bytes = 0;
            }
        }
    }
    return largest;
}

static bool convert_rows(SeedStream *stream, Chunk *chunk, int64_t row, int64_t end,
                         Converter *converters, Diagnostics *diags) {
    const Seed *seed = stream->seed;
    for (const Extent *extent = seed_extent(seed, seed_find_extent(seed, row)); row < end;
         extent++) {
        if (g_atomic_int_get(&stream->closing) || !interrupt_check(diags) ||
            !seed_load_extent(chunk, extent, diags))
            return false;
        for (int64_t last = MIN(end, extent->first_row + extent->rows); row < last;) {
            int64_t count = MIN(TILE_ROWS, last - row);
            for (unsigned i = 0; i < seed->columns.count; i++)
                converter_add(&converters[i], chunk, row - extent->first_row, count);
            row += count;
        }
    }
    return true;
}

static void convert_batch(size_t batch, unsigned worker, void *data) {
    SeedStream *stream = data;
    const Seed *seed = stream->seed;
    Slot *slot = &stream->slots[batch % stream->window];
    int64_t start = batch_start(stream, batch), end = batch_start(stream, batch + 1);
    uint64_t bytes = seed_extent(seed, seed_find_extent(seed, end - 1))->end -
                     seed_extent(seed, seed_find_extent(seed, start))->start;

    g_autofree Converter *converters = g_new(Converter, seed->columns.count);
    for (unsigned i = 0; i < seed->columns.count; i++)
        converters[i] = converter_start(seed->sources[i], end - start, bytes);
    bool whole =
        convert_rows(stream, &stream->chunks[worker], start, end, converters, &slot->diags);
    batch_init(&slot->batch, seed->columns, end - start);
    for (unsigned i = 0; i < seed->columns.count; i++)
        converter_finish(&converters[i], slot->batch.children[i]);
    if (!whole)
        batch_release(&slot->batch);
}

static bool stream_next(BatchStream *base, ArrowArray *out, Diagnostics *diags) {
    SeedStream *stream = (SeedStream *)base;
    *out = (ArrowArray){0};
    if (stream->taken + 1 == stream->starts->len)
        return seed_input_check(stream->seed->input, diags);
    ahead_wait(stream->ahead);
    Slot *slot = &stream->slots[stream->taken % stream->window];
    if (!slot->batch.release) {
        diagnostics_copy(diags, &slot->diags); /* it stays, so a further call fails too */
        return false;
    }
    *out = slot->batch;
    slot->batch.release = NULL;
    stream->taken++;
    ahead_release(stream->ahead);
    return true;
}

static void stream_close(BatchStream *base) {
    SeedStream *stream = (SeedStream *)base;
    g_atomic_int_set(&stream->closing, true);
    ahead_stop(stream->ahead);
    for (unsigned i = 0; i < stream->window; i++) {
        batch_release(&stream->slots[i].batch);
        diagnostics_clear(&stream->slots[i].diags);
    }
    for (unsigned i = 0; i < stream->workers; i++)
        chunk_clear(&stream->chunks[i]);
    g_array_unref(stream->starts);
    g_free(stream->slots);
    g_free(stream->chunks);
    g_free(stream);
}

BatchStream *seed_stream(Seed *seed) {
    SeedStream *stream = g_new(SeedStream, 1);
    *stream = (SeedStream){
        .base = {seed->columns, seed->rows, (int64_t)seed->input->size, stream_next, stream_close},
        .seed = seed,
        .starts = g_array_new(false, false, sizeof(int64_t))};
    uint64_t fitting = QUEUE_BYTES / plan_batches(stream);
    size_t batches = stream->starts->len - 1;
    unsigned threads = seed_input_threads(seed->input, seed->settings->tuning);
    stream->window = MAX(MIN(MIN(fitting, batches), threads), 1);
    stream->slots = g_new0(Slot, stream->window);
    stream->workers = threads > 1 ? stream->window + 1 : 1;
    stream->chunks = g_new(Chunk, stream->workers);
    for (unsigned i = 0; i < stream->workers; i++)
        stream->chunks[i] = (Chunk){.layout = &seed->layout};
    stream->ahead =
        ahead_start(batches, stream->window, stream->workers - 1, convert_batch, stream);
    return &stream->base;
}
