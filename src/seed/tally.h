/* What the cells of a column have turned out to be. Tallies of the parts of a file add up to that
 * of the whole, so threads can each take a part. */
#pragma once

#include "seed/chunk.h"
#include "seed/moment.h"

enum { FORMAT_COUNT = 2 /* one for dates and one for timestamps */ };

/* What to find out about a column. */
typedef struct {
    NumeralStyle style;
    const char *formats[FORMAT_COUNT]; /* the user's; each may be NULL */
    bool spellings;                    /* try the common spellings of dates */
    bool narrow;                       /* find the traits that SMALLINT and FLOAT depend on */
    bool every_cell;                   /* go on even when the column is plainly text */
} TallyPlan;

typedef struct {
    int64_t values, nulls;
    int64_t kinds[KIND_COUNT];
    int64_t formatted[FORMAT_COUNT]; /* cells that each format reads */
    Spellings ruled_out;             /* by cells that are not in an ISO form */
    unsigned traits;                 /* the set of the kinds and the traits that have been seen */
    /* Of numbers: the most digits before the point, written after it, and needed after it. */
    int whole, scale, exact_scale;
} Tally;

/* Counts up to TILE_ROWS cells, none of them NULL. */
void tally_cells(Tally *tally, const TallyPlan *plan, const Chunk *chunk, const Cell *cells,
                 size_t count);
/* Whether the column is text beyond doubt, so that the chunk's further cells need only
 * tally_unseen. */
bool tally_is_settled(const Tally *tally, const TallyPlan *plan, const Chunk *chunk);
void tally_unseen(Tally *tally, size_t count);
/* The order of the parts makes no difference. */
void tally_add(Tally *total, const Tally *part);

/* The number of cells that are of one of `kinds`. */
int64_t tally_count(const Tally *tally, unsigned kinds);
static inline bool tally_is_all(const Tally *tally, unsigned kinds) {
    return tally_count(tally, kinds) == tally->values;
}

/* The kind of one cell. */
CellKind tally_kind(const char *text, size_t length, NumeralStyle style);
