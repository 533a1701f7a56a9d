/* Judges the top of a seed: which separator divides it, and which row is the header. */
#pragma once

#include "seed/chunk.h"

/* The bytes of rows that are judged. */
enum { TOP_SIZE = 8 << 10 };

typedef struct {
    Layout layout; /* takes rows of any length */
    Chunk chunk;
    uint64_t start, line; /* of the rows, which have been read */
    Diagnostics *diags;
} Top;

/* The top as one separator divides it. */
typedef struct {
    uint8_t delimiter;
    size_t titles; /* rows through the last title */
    size_t header; /* its row */
    size_t cells;  /* in the header; 0 if there is none */
    size_t rows;   /* below it */
    bool steady;   /* those all have as many cells */
} Division;

/* These leave top->chunk divided as they describe it. */
bool division_make(Top *top, uint8_t delimiter, Division *out);
/* Fails if two separators fit equally well. */
bool division_choose(Top *top, Division *out);
/* Fails if the real header seems to lie further down. Lines above it that are not plain titles
 * would otherwise become the names. */
bool division_check_header(Top *top, Division *found, bool delimiter_is_set);

Location top_locate_row(const Top *top, size_t row);
