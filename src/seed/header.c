/* Reads the header of a seed: passes over the lines above it, and takes its separator and names. */
#include "base/path.h"
#include "seed/division.h"
#include "seed/reader.h"

static bool at_end(const Top *top) {
    return top->start >= top->layout.input->size;
}

static const char *text_at_start(const Top *top) {
    return top->chunk.bytes + (top->start - top->chunk.offset);
}

/* Makes sure that a sample from `start` has been read. */
static bool read_sample(Top *top) {
    Chunk *chunk = &top->chunk;
    uint64_t wanted = MIN(top->start + TOP_SIZE, top->layout.input->size);
    return (chunk->bytes && chunk->offset + chunk->length >= wanted) ||
           chunk_read(chunk, top->start, wanted + TOP_SIZE, top->diags);
}

static bool skip_line(Top *top) {
    for (top->line++; !at_end(top);) {
        uint64_t next = chunk_next_line(&top->chunk, top->start);
        uint64_t end = top->chunk.offset + top->chunk.length;
        /* A CR that ends what has been read may be half of a CRLF. */
        bool whole = next && (next < end || end == top->layout.input->size);
        top->start = whole ? next : end - (next != 0);
        if (!read_sample(top))
            return false;
        if (whole)
            break;
    }
    return true;
}

/* Excel's way to name the separator: "sep=;", perhaps followed by more of them. Gives it, or 0. */
static uint8_t named_separator(const char *line) {
    if (g_ascii_strncasecmp(line, "sep=", 4) != 0 || !(g_ascii_ispunct(line[4]) || line[4] == '\t'))
        return 0;
    const char *end = line + 5;
    while (*end == line[4])
        end++;
    return scan_is_line_end(*end) && line[4] != '"' ? line[4] : 0;
}

/* Files that are often saved under a seed's name. Some would even load. */
static bool refuse_other_format(const Top *top) {
    static const struct {
        const char *start, *what, *remedy;
    } formats[] = {
        {"version https://git-lfs.", "a Git LFS pointer", "fetch its content with `git lfs pull`"},
        {"\x1F\x8B", "compressed with gzip", "give it a name that ends in .csv.gz"},
        {"PK\x03\x04", "a workbook or zip archive", "save or unpack the sheet as CSV"},
        {"\xD0\xCF\x11\xE0", "a workbook", "save the sheet as CSV"},
        {"PAR1\x15", "Parquet", "export it as CSV, or read it in a model"},
        {"<!DOCTYPE ", "a web page", "download the file itself, and not the page that shows it"},
        {"<html", "a web page", "download the file itself, and not the page that shows it"},
        {"<?xml ", "XML", "export it as CSV"},
        {"[{\"", "JSON", "export it as CSV, or read it in a model"},
        {"{\"", "JSON", "export it as CSV, or read it in a model"},
        {"{\\rtf", "rich text", "save it as plain text"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strncasecmp(text_at_start(top), formats[i].start, strlen(formats[i].start)) ==
            0) {
            diag_hint(diag_at(top->diags, SEVERITY_ERROR, location_of_file(top->layout.input->path),
                              "the file is not CSV, but %s", formats[i].what),
                      "%s", formats[i].remedy);
            return true;
        }
    return false;
}

static bool skip_preamble(Top *top, int64_t *blank_rows, uint8_t *delimiter) {
    const SeedSettings *settings = top->layout.settings;
    if (!read_sample(top) || refuse_other_format(top))
        return false;
    /* A program that keeps one byte order mark as text saves the file with two. */
    while (top->start < 6 && memcmp(text_at_start(top), "\xEF\xBB\xBF", 3) == 0)
        top->start += 3;
    uint8_t named = named_separator(text_at_start(top));
    *delimiter = settings->delimiter ? settings->delimiter : named;
    for (int64_t skip = MAX(settings->skip_rows, named != 0); !at_end(top); skip--) {
        if (skip <= 0 && !scan_is_line_end(*text_at_start(top)))
            break;
        *blank_rows += skip <= 0;
        if (!skip_line(top))
            return false;
    }
    return true;
}

/* Reads on until the top holds a row that is not empty, or the file ends. */
static bool divide_top(Top *top, uint8_t delimiter, int64_t *blank_rows, Division *found) {
    Chunk *chunk = &top->chunk;
    while (!at_end(top)) {
        if (!(delimiter ? division_make(top, delimiter, found) : division_choose(top, found)))
            return false;
        chunk_check_bytes(chunk);
        if (chunk->fault == FAULT_BYTE || (chunk->fault && !found->cells)) {
            chunk_report_fault(chunk, top->line, top->diags);
            return false;
        }
        if (found->cells)
            return true;
        *blank_rows += (int64_t)chunk->row_count;
        top->start += chunk->size;
        top->line += chunk->scan.lines;
        if (!read_sample(top))
            return false;
    }
    return true;
}

static bool find_header(Top *top, uint8_t delimiter, int64_t *blank_rows, Division *found) {
    const SeedSettings *settings = top->layout.settings;
    const char *path = top->layout.input->path;
    if (!delimiter && (path_suffix_length(path, ".tsv") || path_suffix_length(path, ".tsv.gz")))
        delimiter = '\t';
    if (!divide_top(top, delimiter, blank_rows, found))
        return false;
    if (!found->cells) {
        diag_hint(diag_at(top->diags, SEVERITY_ERROR, location_of_file(path),
                          settings->skip_rows ? "the file is empty below the lines of `skip_rows`"
                                              : "the file is empty"),
                  "a seed starts with a line of column names");
        return false;
    }
    bool comma_in_numbers =
        settings->decimal_separator == ',' || g_strcmp0(settings->thousands_separator, ",") == 0;
    if (!delimiter && found->cells == 1 && comma_in_numbers)
        return division_make(top, SEED_NO_CHARACTER, found);
    return division_check_header(top, found, delimiter);
}

static void note_titles(const Top *top, const Division *found) {
    Location first = top_locate_row(top, 0), last = top_locate_row(top, found->titles - 1);
    if (first.line == last.line)
        diag_at(top->diags, SEVERITY_NOTE, first, "skipped the title on line %" G_GUINT64_FORMAT,
                first.line);
    else
        diag_at(top->diags, SEVERITY_NOTE, first,
                "skipped the titles on lines %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT,
                first.line, last.line);
    location_clear(&last);
}

static void take_header(Seed *seed, const Top *top, const Division *found) {
    const Chunk *chunk = &top->chunk;
    seed->layout.syntax.delimiter = found->delimiter;
    seed->layout.most_cells = found->cells;
    seed->layout.least_cells = 1;
    seed->fields = arena_array(seed->arena, Field, found->cells);
    for (unsigned i = 0; i < found->cells; i++) {
        Cell cell = chunk_cell(chunk, i, found->header, true);
        const char *text = chunk->text + cell.start, *end = text + cell.length;
        seed->fields[i].index = i;
        if (scan_skip_spaces(text, end, 0) == end)
            continue;
        seed->fields[i].column.name = chunk_cell_text(chunk, cell, seed->arena);
        if (!seed->settings->pad_rows)
            seed->layout.least_cells = i + 1;
    }
    if (!found->titles)
        seed->dropped_rows += (int64_t)found->header;

    ChunkRow row = chunk->rows[found->header];
    size_t start = chunk->scan.bounds[row.first], end = chunk->scan.bounds[row.first + row.count];
    seed->header = chunk_offset(chunk, start);
    seed->header_line = top->line + chunk_count_lines(chunk, 0, start);
    seed->body_line = seed->header_line + chunk_count_lines(chunk, start, end - 1) + 1;
    seed->header_length = end - 1 - start;
    end += memcmp(chunk->text + end - 1, "\r\n", 2) == 0;
    seed->body = MIN(chunk_offset(chunk, end), seed->input->size);
    seed->header_text = arena_strndup(seed->arena, chunk->text + start, seed->body - seed->header);
}

static Layout any_rows(const Seed *seed) {
    Layout layout = seed->layout;
    layout.least_cells = 1;
    layout.most_cells = SEED_COLUMN_LIMIT;
    layout.keep_blank_rows = true;
    return layout;
}

bool seed_read_header(Seed *seed, Diagnostics *diags) {
    Top top = {.layout = any_rows(seed), .line = 1, .diags = diags};
    top.chunk.layout = &top.layout;
    uint8_t delimiter;
    Division found = {0};
    bool read = skip_preamble(&top, &seed->dropped_rows, &delimiter) &&
                find_header(&top, delimiter, &seed->dropped_rows, &found);
    if (read && found.titles)
        note_titles(&top, &found);
    if (read)
        take_header(seed, &top, &found);
    chunk_clear(&top.chunk);
    return read;
}

bool seed_check_header(const Seed *seed, Diagnostics *diags) {
    g_auto(Chunk) chunk = {.layout = &seed->layout};
    return chunk_read(&chunk, seed->header, seed->body, diags) &&
           (memcmp(chunk.bytes, seed->header_text, chunk.length) == 0 ||
            seed_input_changed(seed->input, diags));
}

Location seed_name_location(const Seed *seed, const Field *field) {
    Layout layout = any_rows(seed);
    g_auto(Chunk) chunk = {.layout = &layout};
    if (chunk_read(&chunk, seed->header, seed->body, NULL))
        chunk_index(&chunk, seed->header, seed->header);
    if (!chunk.row_count)
        return location_of_file(seed->input->path);
    Cell name = chunk_cell(&chunk, field->index, 0, true);
    return chunk_locate(&chunk, seed->header_line + chunk_count_lines(&chunk, 0, name.start),
                        name.start, name.start + name.length);
}
