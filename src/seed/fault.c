/* Places in a chunk as an editor shows them, and the errors for rows that cannot be read. */
#include "seed/chunk.h"

#include "base/text.h"

uint64_t chunk_count_lines(const Chunk *chunk, size_t from, size_t to) {
    uint64_t lines = 0;
    for (const char *at = chunk->text + from; at < chunk->text + to; at++)
        lines += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return lines;
}

Location chunk_locate(const Chunk *chunk, uint64_t line, size_t start, size_t end) {
    const char *text = chunk->text, *last = chunk->bytes + chunk->length;
    const char *line_start = MIN(text + start, last), *line_end = line_start;
    while (line_start > text && !scan_is_line_end(line_start[-1]))
        line_start--;
    while (line_end < last && !scan_is_line_end(*line_end))
        line_end++;
    size_t before = line_start - text, length = line_end - line_start;
    return location_in_line(chunk->layout->input->path, line, line_start, length,
                            MIN(start - before, length), MIN(end - before, length));
}

static Diagnostic *report_byte(const Chunk *chunk, Location place, Diagnostics *diags) {
    const char *encoding = chunk->layout->settings->encoding;
    uint8_t byte = chunk->text[chunk->fault_at];
    Diagnostic *error;
    if (!byte) {
        error = diag_at(diags, SEVERITY_ERROR, place, "the text holds a NUL byte");
        diag_hint(error, "remove it, or if the file is UTF-16 set `encoding: utf-16le`");
    } else if (encoding) {
        error = diag_at(diags, SEVERITY_ERROR, place, "the text is not valid %s", encoding);
        diag_hint(error, "check the `encoding` setting");
    } else {
        bool marked = byte >= 0xFE && chunk_offset(chunk, chunk->fault_at) == 0;
        error = diag_at(diags, SEVERITY_ERROR, place, "byte 0x%02X is not valid UTF-8", byte);
        diag_hint(error, "save the file as UTF-8, or name its encoding, as in `encoding: %s`",
                  marked ? "utf-16" : "windows-1252");
    }
    return error;
}

static const char *cell_count_hint(const Chunk *chunk) {
    const char *at = chunk->text + chunk->fault_at, *line = at;
    if (chunk->fault_cells > chunk->layout->most_cells)
        return scan_is_line_end(*at) ? "put quotes around a cell that holds the `delimiter`, or if "
                                       "every row ends with one, end the header with one too"
                                     : "put quotes around a cell that holds the `delimiter`";
    while (line > chunk->text && !scan_is_line_end(line[-1]))
        line--;
    return strncmp(line, "<<<<<<< ", 8) == 0
               ? "this line starts a merge conflict, so finish the merge"
               : "remove a line that is not data, or to fill short rows with NULL set "
                 "`pad_rows: true`";
}

static Diagnostic *report_cell_count(const Chunk *chunk, Location place, Diagnostics *diags) {
    size_t cells = chunk->fault_cells;
    if (cells > SEED_COLUMN_LIMIT)
        return diag_at(diags, SEVERITY_ERROR, place,
                       "the row has more cells than the limit of 10,000 columns");
    unsigned wanted = chunk->layout->most_cells;
    Diagnostic *error =
        diag_at(diags, SEVERITY_ERROR, place, "the row has %zu cell%s, but the header has %u",
                cells, text_plural((int64_t)cells), wanted);
    diag_hint(error, "%s", cell_count_hint(chunk));
    return error;
}

Diagnostic *chunk_report_fault(const Chunk *chunk, uint64_t line, Diagnostics *diags) {
    size_t at = chunk->fault_at;
    Location place = chunk_locate(chunk, line + chunk_count_lines(chunk, 0, at), at, at + 1);
    Diagnostic *error;
    switch (chunk->fault) {
    case FAULT_BYTE:
        return report_byte(chunk, place, diags);
    case FAULT_CELL_COUNT:
        return report_cell_count(chunk, place, diags);
    case FAULT_OPEN_QUOTE:
        error = diag_at(diags, SEVERITY_ERROR, place, "the quote that opens this cell %s",
                        chunk_offset(chunk, chunk->size) < chunk->layout->input->size
                            ? "does not close within the limit of 64 MiB for a row"
                            : "never closes");
        diag_hint(error, "if quotes are ordinary data in this file, set `quote: \"\"`");
        return error;
    case FAULT_AFTER_QUOTE: {
        size_t opening = chunk->scan.bounds[chunk->scan.cell_count];
        error =
            diag_at(diags, SEVERITY_ERROR, place,
                    "text follows the quote that closes a cell begun on line %" G_GUINT64_FORMAT,
                    line + chunk_count_lines(chunk, 0, opening));
        diag_hint(error, "double each quote within quotes; or set `escape: \\` if the file writes "
                         "\\\", or `quote: \"\"` if quotes are ordinary data");
        return error;
    }
    default:
        return diag_at(diags, SEVERITY_ERROR, place, "the row is longer than the limit of 64 MiB");
    }
}
