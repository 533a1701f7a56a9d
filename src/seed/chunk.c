/* Reads a part of a seed and divides it into rows. */
#include "seed/chunk.h"

void chunk_clear(Chunk *chunk) {
    if (chunk->bytes)
        g_free(chunk->bytes - SCAN_MARGIN);
    scan_clear(&chunk->scan);
    g_free(chunk->rows);
}

static bool read_up_to(Chunk *chunk, uint64_t end, Diagnostics *diags) {
    const SeedInput *input = chunk->layout->input;
    size_t had = chunk->length, length = MIN(end, input->size) - chunk->offset;
    if (length >= chunk->room) {
        chunk->room = length + length / 16 + 1;
        char *block = chunk->bytes ? chunk->bytes - SCAN_MARGIN : NULL;
        block = g_realloc(block, chunk->room + 2 * SCAN_MARGIN);
        chunk->bytes = (char *)memset(block, '0', SCAN_MARGIN) + SCAN_MARGIN;
    }
    chunk->length = length;
    memset(chunk->bytes + length, '0', SCAN_MARGIN + 1);
    return seed_input_read(input, chunk->offset + had, length - had, chunk->bytes + had, diags);
}

bool chunk_read(Chunk *chunk, uint64_t offset, uint64_t end, Diagnostics *diags) {
    chunk->offset = offset;
    chunk->length = 0;
    return read_up_to(chunk, end, diags);
}

uint64_t chunk_next_line(const Chunk *chunk, uint64_t from) {
    for (size_t at = from - chunk->offset; at < chunk->length; at++)
        if (scan_is_line_end(chunk->bytes[at]))
            return chunk->offset + at + 1 + (memcmp(chunk->bytes + at, "\r\n", 2) == 0);
    return 0;
}

static void set_fault(Chunk *chunk, ChunkFault fault, size_t at) {
    chunk->fault = fault;
    chunk->fault_at = at;
}

/* Whether a row holds only separators and spaces. To dbt, one with all its cells is NULLs. */
static bool is_blank(const Layout *layout, const char *at, const char *end, size_t cells) {
    uint8_t delimiter = layout->syntax.delimiter;
    if (G_LIKELY((signed char)*at > ' ' && (uint8_t)*at != delimiter) || layout->keep_blank_rows)
        return false;
    bool whole = cells == layout->most_cells;
    if (seed_follows_dbt(layout->settings) && (whole || (cells > 1 && layout->settings->pad_rows)))
        return false;
    for (;; at++) {
        if (layout->syntax.trim || !whole)
            at = scan_skip_spaces(at, end, delimiter);
        if (at == end || (uint8_t)*at != delimiter)
            return at == end;
    }
}

/* Lists the rows that the scanner found whole. Returns the cell after them. */
static size_t list_rows(Chunk *chunk) {
    const Layout *layout = chunk->layout;
    const Scan *scan = &chunk->scan;
    if (scan->row_count >= chunk->row_room) {
        chunk->row_room = scan->row_count + scan->row_count / 4 + 1;
        chunk->rows = g_renew(ChunkRow, chunk->rows, chunk->row_room);
    }
    ChunkRow *out = chunk->rows;
    size_t first = 0, fewest = layout->most_cells;
    for (size_t row = 0; row < scan->row_count; row++) {
        size_t next = scan->row_ends[row], cells = next - first;
        const char *start = chunk->text + scan->bounds[first];
        const char *end = chunk->text + scan->bounds[next] - 1;
        if (end - start > SEED_ROW_LIMIT) {
            set_fault(chunk, FAULT_LONG_ROW, start - chunk->text);
            break;
        }
        if (cells <= SEED_COLUMN_LIMIT && is_blank(layout, start, end, cells)) {
            chunk->blank_rows++;
        } else if (cells < layout->least_cells || cells > layout->most_cells) {
            bool over = cells > layout->most_cells;
            set_fault(chunk, FAULT_CELL_COUNT,
                      over ? scan->bounds[first + layout->most_cells] : scan->bounds[next] - 1);
            chunk->fault_cells = cells;
            break;
        } else {
            *out++ = (ChunkRow){first, cells};
            fewest = MIN(fewest, cells);
        }
        first = next + (memcmp(end, "\r\n", 2) == 0);
    }
    chunk->row_count = out - chunk->rows;
    chunk->ragged = fewest < layout->most_cells;
    return MIN(first, scan->cell_count);
}

/* Says why the scanner stopped within the row that starts with cell `first`. */
static void explain_outcome(Chunk *chunk, ScanOutcome outcome, size_t first, bool at_end) {
    const Scan *scan = &chunk->scan;
    bool too_long = scan->end - scan->bounds[first] > SEED_ROW_LIMIT + 1;
    if (scan->cell_count - first >= SEED_COLUMN_LIMIT) {
        set_fault(chunk, FAULT_CELL_COUNT, scan->bounds[first + chunk->layout->most_cells]);
        chunk->fault_cells = SEED_COLUMN_LIMIT + 1;
    } else if (outcome == SCAN_AFTER_QUOTE) {
        set_fault(chunk, FAULT_AFTER_QUOTE, scan->end);
    } else if (outcome == SCAN_OPEN_QUOTE && (at_end || too_long)) {
        set_fault(chunk, FAULT_OPEN_QUOTE, scan->bounds[scan->cell_count]);
    } else {
        set_fault(chunk, too_long ? FAULT_LONG_ROW : FAULT_UNREAD, scan->bounds[first]);
    }
}

void chunk_index(Chunk *chunk, uint64_t start, uint64_t limit) {
    char *text = chunk->bytes + (start - chunk->offset);
    size_t available = chunk->length - (start - chunk->offset), length = available;
    bool at_end = chunk->offset + chunk->length == chunk->layout->input->size;
    if (at_end && (!length || !scan_is_line_end(text[length - 1])))
        text[length++] = '\n';
    ScanOutcome outcome = scan_rows(&chunk->scan, chunk->layout->syntax, text, length,
                                    MIN(limit - start, length - at_end));
    chunk->text = text;
    chunk->blank_rows = 0;
    chunk->fault = FAULT_NONE;
    size_t first = list_rows(chunk), end = chunk->scan.end;
    chunk->size = MIN(end + (end && memcmp(text + end - 1, "\r\n", 2) == 0), available);
    if (chunk->fault)
        return;
    if (outcome != SCAN_DONE)
        explain_outcome(chunk, outcome, first, at_end);
    else if (!at_end && end == available && text[end - 1] == '\r')
        set_fault(chunk, FAULT_UNREAD, end); /* an LF may follow */
}

bool chunk_index_on(Chunk *chunk, uint64_t start, uint64_t limit, size_t reach,
                    Diagnostics *diags) {
    for (;;) {
        chunk_index(chunk, start, limit);
        uint64_t end = chunk->offset + chunk->length;
        if (chunk->fault != FAULT_UNREAD || end >= limit + reach)
            return true;
        if (!read_up_to(chunk, MIN(end + chunk->length + 1, limit + reach), diags))
            return false;
    }
}

void chunk_check_bytes(Chunk *chunk) {
    /* A wrong encoding also garbles quotes and line ends, so it comes before those faults. */
    size_t end = chunk->size;
    if (chunk->fault == FAULT_UNREAD)
        return;
    if (chunk->fault) {
        uint64_t next = chunk_next_line(chunk, chunk_offset(chunk, chunk->fault_at));
        end = next ? next - chunk_offset(chunk, 0) : chunk->fault_at;
    }
    size_t scanned = MIN(end, chunk->scan.end);
    const uint64_t *foreign = chunk->scan.foreign;
    for (size_t word = 0; word * 64 < scanned; word++) {
        if (!foreign[word])
            continue;
        size_t from = word * 64 + __builtin_ctzll(foreign[word]);
        while ((word + 1) * 64 < scanned && foreign[word] >> 63 && foreign[word + 1])
            word++;
        size_t to = word * 64 + 64 - __builtin_clzll(foreign[word]);
        if (to >= scanned)
            to = end;
        const char *bad;
        if (from < to && !g_utf8_validate_len(chunk->text + from, to - from, &bad)) {
            set_fault(chunk, FAULT_BYTE, bad - chunk->text);
            return;
        }
    }
}
