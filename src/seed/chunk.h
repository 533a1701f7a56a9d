/* A run of whole rows of a seed, read into memory and indexed. Each thread has its own. */
#pragma once

#include "seed/input.h"
#include "seed/scan.h"

/* How the rows of one file are laid out. */
typedef struct {
    const SeedInput *input;
    const SeedSettings *settings;
    ScanSyntax syntax;
    unsigned least_cells, most_cells; /* in a row */
    bool keep_blank_rows;             /* for the search for the header */
} Layout;

/* A value within Chunk.text, without its quotes and padding but with its escapes. */
typedef struct {
    uint32_t start, length;
} Cell;

/* Cells are worked on a column at a time, for this many rows: few enough to stay in the cache. */
enum { TILE_ROWS = 256 };

typedef struct {
    uint32_t first, count; /* of Scan.bounds */
} ChunkRow;

typedef enum {
    FAULT_NONE,
    FAULT_UNREAD, /* the last row goes on beyond what could be read */
    FAULT_LONG_ROW,
    FAULT_OPEN_QUOTE,
    FAULT_AFTER_QUOTE,
    FAULT_CELL_COUNT,
    FAULT_BYTE, /* NUL, or not UTF-8 */
} ChunkFault;

typedef struct {
    const Layout *layout;
    char *bytes;     /* a part of the input */
    uint64_t offset; /* of that part */
    size_t length, room;

    const char *text; /* the first row, within `bytes` */
    size_t size;      /* of the rows, with their line ends */
    Scan scan;
    ChunkRow *rows;
    size_t row_count, row_room, blank_rows;
    bool ragged; /* some row has fewer cells than the most */

    ChunkFault fault; /* the rows before it are still there */
    size_t fault_at;  /* in `text` */
    size_t fault_cells;
} Chunk;

/* A chunk starts as `{.layout = layout}`. */
void chunk_clear(Chunk *chunk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chunk, chunk_clear)

/* Reads the input from `offset` to `end`, or to its own end. */
bool chunk_read(Chunk *chunk, uint64_t offset, uint64_t end, Diagnostics *diags);
/* Indexes the rows from `start`, which has been read, through the first one that ends at or after
 * `limit`. All are offsets in the input. */
void chunk_index(Chunk *chunk, uint64_t start, uint64_t limit);
/* The same, but reads on if the last row needs it, up to `reach` bytes beyond the limit. It fails
 * only if reading does. CHUNK_WHOLE_ROW reaches far enough never to leave FAULT_UNREAD. */
enum { CHUNK_WHOLE_ROW = SEED_ROW_LIMIT + SCAN_MARGIN };
bool chunk_index_on(Chunk *chunk, uint64_t start, uint64_t limit, size_t reach, Diagnostics *diags);
/* Makes a fault of the first byte in the rows that is NUL or not UTF-8. */
void chunk_check_bytes(Chunk *chunk);
/* The offset after the next line end from `from` in what has been read, or 0. */
uint64_t chunk_next_line(const Chunk *chunk, uint64_t from);

static inline uint64_t chunk_offset(const Chunk *chunk, size_t at) {
    return chunk->offset + (chunk->text - chunk->bytes) + at;
}

/* An empty cell is NULL. Where `keep_empty_strings` tells the two apart, only NULL starts at 0. */
static inline bool chunk_is_null(const Chunk *chunk, Cell cell) {
    return !(cell.length | (chunk->layout->settings->keep_empty_strings ? cell.start : 0));
}

/* What cells are wanted as. The two differ only by dbt's rules, where text keeps its spaces. */
typedef enum { CELLS_AS_TEXT, CELLS_AS_VALUES } CellUse;

/* Fills `out` with the cells of `column` in `count` rows from `row`. Returns how many are NULL. */
size_t chunk_cells(const Chunk *chunk, unsigned column, size_t row, size_t count, CellUse use,
                   Cell *out);
/* One cell before any setting makes it NULL. A cell that a short row lacks is empty. */
Cell chunk_cell(const Chunk *chunk, unsigned column, size_t row, bool trim);
/* Copies a cell without its escapes, and returns the end. It may write SCAN_MARGIN bytes more. */
char *chunk_copy_cell(const Chunk *chunk, Cell cell, char *out);
/* The same as a string in `arena`. */
char *chunk_cell_text(const Chunk *chunk, Cell cell, Arena *arena);

/* The line ends in `text` from one byte up to another. */
uint64_t chunk_count_lines(const Chunk *chunk, size_t from, size_t to);
/* The place of some bytes of `text`, the first of which is on line number `line`. */
Location chunk_locate(const Chunk *chunk, uint64_t line, size_t start, size_t end);
/* Adds the error for chunk->fault. `text` starts on line number `line`. */
Diagnostic *chunk_report_fault(const Chunk *chunk, uint64_t line, Diagnostics *diags);
