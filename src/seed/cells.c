/* Takes the cells of a column out of a chunk: quotes, padding and the spellings of NULL end here.
 */
#include "seed/chunk.h"

static Cell cell_between(const Chunk *chunk, const char *start, const char *end) {
    return (Cell){start - chunk->text, end - start};
}

Cell chunk_cell(const Chunk *chunk, unsigned column, size_t row, bool trim) {
    ScanSyntax syntax = chunk->layout->syntax;
    ChunkRow cells = chunk->rows[row];
    const uint32_t *bounds = chunk->scan.bounds + cells.first;
    if (column >= cells.count)
        return (Cell){bounds[cells.count] - 1, 0};
    const char *start = chunk->text + bounds[column], *end = chunk->text + bounds[column + 1] - 1;
    const char *inner = scan_skip_spaces(start, end, syntax.delimiter);
    const char *inner_end = scan_skip_spaces_back(inner, end, syntax.delimiter);
    if ((uint8_t) * (scan_opens_after(syntax, start, inner) ? inner : start) == syntax.quote)
        return cell_between(chunk, inner + 1, inner_end - 1);
    return trim ? cell_between(chunk, inner, inner_end) : cell_between(chunk, start, end);
}

/* For whole rows. `quotes` and `padding` say whether the chunk may have any. */
static inline size_t gather_whole(const Chunk *chunk, unsigned column, size_t row, size_t count,
                                  bool quotes, bool padding, Cell *out) {
    const signed char *text = (const signed char *)chunk->text;
    const uint32_t *bounds = chunk->scan.bounds + column;
    const ChunkRow *rows = chunk->rows + row;
    ScanSyntax syntax = chunk->layout->syntax;
    size_t nulls = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *bound = bounds + rows[i].first;
        uint32_t start = bound[0], end = bound[1] - 1;
        uint32_t quoted = quotes && (uint8_t)text[start] == syntax.quote;
        Cell cell = {start + quoted, end - start - 2 * quoted};
        if (padding && (text[start] <= ' ' || (text + end)[-1] <= ' '))
            cell = chunk_cell(chunk, column, row + i, syntax.trim);
        out[i] = cell;
        nulls += !cell.length;
    }
    return nulls;
}

static size_t gather_any(const Chunk *chunk, unsigned column, size_t row, size_t count, Cell *out) {
    const Layout *layout = chunk->layout;
    size_t nulls = 0;
    for (size_t i = 0; i < count; i++) {
        Cell cell = chunk_cell(chunk, column, row + i, layout->syntax.trim);
        bool null = !cell.length &&
                    !(layout->settings->keep_empty_strings && column < chunk->rows[row + i].count &&
                      (uint8_t)chunk->text[cell.start] == layout->syntax.quote);
        out[i] = null ? (Cell){0} : cell;
        nulls += null;
    }
    return nulls;
}

/* dbt looks at a cell without its spaces, and takes nothing or the word "null" for NULL. */
static size_t apply_dbt_rules(const Chunk *chunk, size_t count, CellUse use, Cell *cells) {
    size_t nulls = 0;
    for (Cell *cell = cells; cell < cells + count; cell++) {
        const char *start = chunk->text + cell->start, *end = start + cell->length;
        bool plain =
            ((signed char)*start > ' ') & ((signed char)end[-1] > ' ') & ((*start | 0x20) != 'n');
        if (plain | !cell->length)
            continue;
        start = scan_skip_spaces(start, end, 0);
        end = scan_skip_spaces_back(start, end, 0);
        if (start == end || (end - start == 4 && g_ascii_strncasecmp(start, "null", 4) == 0)) {
            *cell = (Cell){0};
            nulls++;
        } else if (use == CELLS_AS_VALUES) {
            *cell = cell_between(chunk, start, end);
        }
    }
    return nulls;
}

static size_t apply_null_value(const Chunk *chunk, size_t count, const char *value, Cell *cells) {
    size_t length = strlen(value), nulls = 0;
    for (Cell *cell = cells; cell < cells + count; cell++)
        if (cell->length == length && chunk->text[cell->start] == *value &&
            memcmp(chunk->text + cell->start, value, length) == 0) {
            *cell = (Cell){0};
            nulls++;
        }
    return nulls;
}

size_t chunk_cells(const Chunk *chunk, unsigned column, size_t row, size_t count, CellUse use,
                   Cell *out) {
    const SeedSettings *settings = chunk->layout->settings;
    size_t nulls;
    if (chunk->ragged || settings->keep_empty_strings)
        nulls = gather_any(chunk, column, row, count, out);
    else if (chunk->scan.padded)
        nulls = gather_whole(chunk, column, row, count, true, true, out);
    else if (chunk->scan.quoted)
        nulls = gather_whole(chunk, column, row, count, true, false, out);
    else
        nulls = gather_whole(chunk, column, row, count, false, false, out);
    if (settings->rules == SEED_RULES_DBT_INSERT ||
        (settings->rules == SEED_RULES_DBT_COPY && use == CELLS_AS_VALUES))
        nulls += apply_dbt_rules(chunk, count, use, out);
    LIST_EACH (char, value, settings->null_values)
        nulls += apply_null_value(chunk, count, value, out);
    return nulls;
}

char *chunk_copy_cell(const Chunk *chunk, Cell cell, char *out) {
    enum { STEP = 48 };
    size_t at = cell.start, end = at + cell.length;
    while (at < end) {
        size_t kept = __builtin_ctzll(scan_bits(chunk->scan.escapes, at) | UINT64_C(1) << STEP);
        memcpy(out, chunk->text + at, STEP);
        out += MIN(kept, end - at);
        at += kept + (kept < STEP);
    }
    return out;
}

char *chunk_cell_text(const Chunk *chunk, Cell cell, Arena *arena) {
    char *text = arena_alloc(arena, cell.length + SCAN_MARGIN);
    *chunk_copy_cell(chunk, cell, text) = '\0';
    return text;
}
