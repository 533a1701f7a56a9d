/* Turns cells that the survey has vouched for into the buffers of an Arrow column. */
#pragma once

#include "seed/reader.h"

typedef struct {
    const Field *field;
    size_t rows, filled; /* of the batch; so far */
    size_t most_bytes;   /* of text that the batch can hold */
    int64_t nulls;
    uint8_t *validity; /* NULL until the first NULL */
    void *values;      /* or the offsets of text */
    char *bytes;
    size_t room; /* in `bytes` */
} Converter;

/* Starts a column of a batch. It must be finished, even if the batch is given up. */
Converter converter_start(const Field *field, size_t rows, size_t most_bytes);
/* Appends `count` rows of a chunk, TILE_ROWS at most. */
void converter_add(Converter *converter, const Chunk *chunk, size_t row, size_t count);
/* Hands the buffers over. */
void converter_finish(Converter *converter, ArrowArray *column);
