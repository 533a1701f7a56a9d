/* Returns to rows that the survey has seen: to convert them, or to find a cell for a message. */
#include "seed/reader.h"

enum { SHOWN_CHARACTERS = 60 };

static size_t block_size(const Chunk *chunk) {
    return chunk->layout->settings->tuning.block_size;
}

Digest seed_block_digest(const Chunk *chunk) {
    return seed_digest(chunk->bytes, MIN(chunk->length, block_size(chunk)));
}

uint64_t seed_extent_check(const Chunk *chunk, const Extent *extent, Digest block) {
    size_t size = block_size(chunk), length = extent->end - extent->block;
    if (length > size)
        block = seed_digest_chain(block, seed_digest(chunk->bytes + size, length - size));
    return block.low64;
}

bool seed_load_extent(Chunk *chunk, const Extent *extent, Diagnostics *diags) {
    if (!chunk_read(chunk, extent->block, MAX(extent->end, extent->block + block_size(chunk)),
                    diags))
        return false;
    if (seed_extent_check(chunk, extent, seed_block_digest(chunk)) != extent->check)
        return seed_input_changed(chunk->layout->input, diags);
    chunk_index(chunk, extent->start, extent->end - 1);
    g_assert((int64_t)chunk->row_count == extent->rows);
    return true;
}

size_t seed_find_extent(const Seed *seed, int64_t row) {
    size_t low = 0, high = seed->extents->len;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(seed_extent(seed, middle)->first_row <= row ? &low : &high) = middle;
    }
    return low;
}

bool seed_visit(Seed *seed, size_t index) {
    Cursor *cursor = &seed->cursor;
    if (cursor->loaded && cursor->extent == index)
        return true;
    cursor->extent = index;
    cursor->counted = 0;
    cursor->line = seed_extent(seed, index)->line;
    return cursor->loaded = seed_load_extent(&cursor->chunk, seed_extent(seed, index), NULL);
}

SeedText seed_text(const Seed *seed, const Field *field, size_t row) {
    Cell cell;
    chunk_cells(&seed->cursor.chunk, field->index, row, 1, field->use, &cell);
    return (SeedText){seed->cursor.chunk.text + cell.start, cell.length};
}

double seed_number(const Seed *seed, const Field *field, size_t row) {
    SeedText cell = seed_text(seed, field, row);
    Numeral numeral;
    return numeral_parse(cell.text, cell.length, field->plan.style, &numeral) != KIND_TEXT
               ? numeral_double(&numeral)
               : 0;
}

Sighting seed_sight(Seed *seed, size_t row, Cell cell) {
    bool cut = false;
    const char *text = seed->cursor.chunk.text + cell.start, *end = text;
    for (int shown = 0; end < text + cell.length && !(cut = shown == SHOWN_CHARACTERS); shown++)
        end = g_utf8_next_char(end);
    cell.length = end - text;
    char *copy = chunk_cell_text(&seed->cursor.chunk, cell, seed->arena);
    return (Sighting){cut ? arena_printf(seed->arena, "%s...", copy) : copy, seed->cursor.extent,
                      row, true};
}

Sighting seed_find_cell(Seed *seed, const Field *field, size_t extent, Tally before,
                        TallyTest *test, const void *data) {
    TallyPlan plan = field->plan;
    plan.every_cell = true;
    for (size_t row = 0; seed_visit(seed, extent) && row < seed->cursor.chunk.row_count; row++) {
        Cell cell;
        size_t nulls = chunk_cells(&seed->cursor.chunk, field->index, row, 1, field->use, &cell);
        before.nulls += (int64_t)nulls;
        tally_cells(&before, &plan, &seed->cursor.chunk, &cell, 1 - nulls);
        if (test(&before, data))
            return seed_sight(seed, row, cell);
    }
    return (Sighting){.text = ""};
}

static bool has_marks(const Tally *tally, const void *marks) {
    return tally->traits & *(const unsigned *)marks;
}

Sighting seed_find_marked(Seed *seed, const Field *field, unsigned marks) {
    uint32_t extent = UINT32_MAX;
    for (unsigned seen = marks & field->tally.traits; seen; seen &= seen - 1)
        extent = MIN(extent, field->first_extent[__builtin_ctz(seen)]);
    if (extent == UINT32_MAX)
        return (Sighting){.text = ""};
    return seed_find_cell(seed, field, extent, (Tally){0}, has_marks, &marks);
}

Location seed_sighting_location(Seed *seed, const Field *field, Sighting sighting) {
    Cursor *cursor = &seed->cursor;
    if (!sighting.found || !seed_visit(seed, sighting.extent))
        return location_of_file(seed->input->path);
    Cell cell = chunk_cell(&cursor->chunk, field->index, sighting.row, seed->layout.syntax.trim);
    /* Counting goes on from the last cell, so that a walk down the rows takes linear time. */
    cursor->line += chunk_count_lines(&cursor->chunk, cursor->counted, cell.start);
    cursor->line -= chunk_count_lines(&cursor->chunk, cell.start, cursor->counted);
    cursor->counted = cell.start;
    return chunk_locate(&cursor->chunk, cursor->line, cell.start, cell.start + cell.length);
}

Location seed_cell_location(Seed *seed, int64_t row, unsigned column) {
    if (row < 0 || row >= seed->rows || column >= seed->columns.count)
        return location_of_file(seed->input->path);
    size_t extent = seed_find_extent(seed, row);
    Sighting cell = {
        .extent = extent, .row = row - seed_extent(seed, extent)->first_row, .found = true};
    return seed_sighting_location(seed, seed->sources[column], cell);
}
