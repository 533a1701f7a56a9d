/* Finds the header of a seed: the lines above it, the separator, and the names. */
#include "seed/reader.h"

enum {
    SAMPLE_SIZE = 8 << 10, /* bytes of rows that settle the separator */
    SAMPLE_ROWS = 40,
};

/* The top of the file as one separator divides it. */
typedef struct {
    uint8_t delimiter;
    size_t titles; /* rows through the last title */
    size_t header; /* its row */
    size_t cells;  /* in the header */
    size_t rows;   /* below it in the sample */
    bool steady;   /* those all have as many cells */
} Division;

typedef struct {
    Seed *seed;
    Layout layout; /* takes rows of any length */
    Chunk chunk;
    uint64_t start, line; /* of the sample */
    Diagnostics *diags;
} Search;

static bool at_end(const Search *search) {
    return search->start >= search->seed->input->size;
}

static const char *text_at_start(const Search *search) {
    return search->chunk.bytes + (search->start - search->chunk.offset);
}

/* Makes sure that a sample from `start` has been read. */
static bool read_sample(Search *search) {
    Chunk *chunk = &search->chunk;
    uint64_t wanted = MIN(search->start + SAMPLE_SIZE, search->seed->input->size);
    return (chunk->bytes && chunk->offset + chunk->length >= wanted) ||
           chunk_read(chunk, search->start, wanted + SAMPLE_SIZE, search->diags);
}

static bool skip_line(Search *search) {
    for (search->line++; !at_end(search);) {
        uint64_t next = chunk_next_line(&search->chunk, search->start);
        uint64_t end = search->chunk.offset + search->chunk.length;
        /* A CR that ends what has been read may be half of a CRLF. */
        bool whole = next && (next < end || end == search->seed->input->size);
        search->start = whole ? next : end - (next != 0);
        if (!read_sample(search))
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

static bool skip_preamble(Search *search, uint8_t *delimiter) {
    const SeedSettings *settings = search->seed->settings;
    if (!read_sample(search))
        return false;
    if (memcmp(text_at_start(search), "\xEF\xBB\xBF", 3) == 0)
        search->start = 3;
    uint8_t named = named_separator(text_at_start(search));
    *delimiter = settings->delimiter ? settings->delimiter : named;
    for (int64_t skip = MAX(settings->skip_rows, named != 0); !at_end(search); skip--) {
        if (skip <= 0 && !scan_is_line_end(*text_at_start(search)))
            break;
        search->seed->dropped_rows += skip <= 0;
        if (!skip_line(search))
            return false;
    }
    return true;
}

static size_t sample_rows(const Chunk *chunk) {
    return MIN(chunk->row_count, SAMPLE_ROWS);
}

typedef struct {
    size_t filled, values; /* cells that are not empty; of those, numbers and dates */
} RowCensus;

static RowCensus census(const Chunk *chunk, size_t row) {
    RowCensus found = {0};
    for (unsigned column = 0; column < chunk->rows[row].count; column++) {
        Cell cell = chunk_cell(chunk, column, row, true);
        CellKind kind =
            tally_kind(chunk->text + cell.start, cell.length, (NumeralStyle){.point = '.'});
        found.filled += cell.length > 0;
        found.values += cell.length > 0 && kind != KIND_TEXT && kind != KIND_BOOLEAN;
    }
    return found;
}

/* top: (blank | title)* blank names | blank* header */
static void find_header_row(const Chunk *chunk, Division *division) {
    size_t first_filled = SIZE_MAX, titles = 0;
    for (size_t row = 0; row < chunk->row_count && (!titles || row < SAMPLE_ROWS); row++) {
        RowCensus cells = census(chunk, row);
        if (cells.filled)
            first_filled = MIN(first_filled, row);
        if (cells.filled == 1)
            titles = row + 1;
        if (cells.filled < 2)
            continue;
        if (titles && titles < row && !cells.values) {
            first_filled = row;
            division->titles = titles;
        }
        break;
    }
    division->header = first_filled;
}

static bool divide(Search *search, uint8_t delimiter, Division *out) {
    Chunk *chunk = &search->chunk;
    search->layout.syntax.delimiter = delimiter;
    if (!chunk_index_on(chunk, search->start, search->start + SAMPLE_SIZE, CHUNK_WHOLE_ROW,
                        search->diags))
        return false;
    *out = (Division){.delimiter = delimiter};
    find_header_row(chunk, out);
    if (out->header == SIZE_MAX)
        return true;
    out->cells = chunk->rows[out->header].count;
    out->steady = !chunk->fault || chunk->row_count >= SAMPLE_ROWS;
    for (size_t row = out->header + 1; row < sample_rows(chunk); row++, out->rows++)
        out->steady &= chunk->rows[row].count == out->cells || !census(chunk, row).filled;
    return true;
}

/* Higher is better. Titles rank last of the steady, since any line is a title to a separator that
 * it lacks. */
static size_t merit(const Division *division) {
    if (division->cells < 2)
        return 0;
    return division->steady ? SEED_COLUMN_LIMIT + 1 + !division->titles : division->cells;
}

static const char *delimiter_name(uint8_t delimiter) {
    return delimiter == ',' ? "," : delimiter == ';' ? ";" : delimiter == '|' ? "|" : "\\t";
}

static Location locate_row(const Search *search, size_t row) {
    const Chunk *chunk = &search->chunk;
    return chunk_locate(chunk, search->line, chunk_row_start(chunk, row), chunk->size);
}

static bool choose_division(Search *search, Division *best) {
    const Chunk *chunk = &search->chunk;
    Division rival = {0}, other;
    if (!divide(search, ',', best))
        return false;
    for (const char *mark = ";\t|"; *mark; mark++) {
        if (!memchr(chunk->text, *mark, chunk->bytes + chunk->length - chunk->text))
            continue;
        if (!divide(search, *mark, &other))
            return false;
        if (merit(&other) > merit(best) || (!best->cells && other.cells))
            *best = other;
        else if (merit(&other) == merit(best))
            rival = other;
    }
    if (search->layout.syntax.delimiter != best->delimiter &&
        !divide(search, best->delimiter, best))
        return false;
    /* dbt knows only the comma, so its projects rely on that. */
    bool settled = seed_follows_dbt(search->seed->settings) && best->delimiter == ',';
    if (settled || merit(&rival) != merit(best) || merit(best) <= SEED_COLUMN_LIMIT || !best->rows)
        return true;
    diag_hint(diag_at(search->diags, SEVERITY_ERROR, locate_row(search, best->header),
                      "both \"%s\" and \"%s\" could be the separator",
                      delimiter_name(best->delimiter), delimiter_name(rival.delimiter)),
              "set `delimiter` to one of them");
    return false;
}

/* A later row that looks more like the header than the one that was found, or 0: it is all names,
 * fuller than any row above it, and has an empty row above it or values below. */
static size_t find_buried_header(const Chunk *chunk, size_t header) {
    size_t fullest = census(chunk, header).filled, above = fullest;
    for (size_t row = header + 1; row + 1 < sample_rows(chunk); row++) {
        RowCensus cells = census(chunk, row), below = census(chunk, row + 1);
        bool full = cells.filled == chunk->rows[row].count;
        if (full && cells.filled > fullest)
            return !cells.values && chunk->rows[row + 1].count == cells.filled &&
                           (!above || below.values)
                       ? row
                       : 0;
        above = cells.filled;
        fullest = MAX(fullest, above);
    }
    return 0;
}

static bool report_buried_header(Search *search, size_t row) {
    Location place = locate_row(search, row);
    uint64_t above = place.line - 1;
    diag_hint(diag_at(search->diags, SEVERITY_ERROR, place,
                      "this line looks like the header, but other lines come before it"),
              "set `skip_rows: %" G_GUINT64_FORMAT "` to start here; if the first line is the "
              "header, give it a name for every column, or set `delimiter`",
              above);
    return false;
}

/* Lines above the header that are not plain titles would otherwise become the names. */
static bool check_header_is_first(Search *search, Division *found, bool delimiter_is_set) {
    if (seed_follows_dbt(search->seed->settings) ||
        (found->cells > 1 && found->steady &&
         census(&search->chunk, found->header).filled == found->cells))
        return true;
    size_t row = find_buried_header(&search->chunk, found->header);
    if (row)
        return report_buried_header(search, row);
    if (found->steady && (delimiter_is_set || found->cells > 1))
        return true;
    Division other;
    for (const char *mark = ",;\t|"; *mark && !delimiter_is_set; mark++) {
        if (!divide(search, *mark, &other))
            return false;
        if (other.cells && (row = find_buried_header(&search->chunk, other.header)))
            return report_buried_header(search, row);
    }
    return divide(search, found->delimiter, found);
}

static bool find_header(Search *search, uint8_t delimiter, Division *found) {
    const SeedSettings *settings = search->seed->settings;
    const char *path = search->seed->input->path;
    if (!delimiter && (seed_path_ends(path, ".tsv") || seed_path_ends(path, ".tsv.gz")))
        delimiter = '\t';
    if (!at_end(search) &&
        !(delimiter ? divide(search, delimiter, found) : choose_division(search, found)))
        return false;
    Chunk *chunk = &search->chunk;
    if (!at_end(search))
        chunk_check_bytes(chunk);
    if (chunk->fault == FAULT_BYTE || (chunk->fault && !found->cells)) {
        chunk_report_fault(chunk, search->line, search->diags);
        return false;
    }
    if (!found->cells) {
        diag_hint(diag_at(search->diags, SEVERITY_ERROR, location_of_file(path),
                          settings->skip_rows ? "the file is empty below the lines of `skip_rows`"
                                              : "the file is empty"),
                  "a seed starts with a line of column names");
        return false;
    }
    bool comma_in_numbers =
        settings->decimal_separator == ',' || g_strcmp0(settings->thousands_separator, ",") == 0;
    if (!delimiter && found->cells == 1 && comma_in_numbers)
        return divide(search, SEED_NO_CHARACTER, found);
    return check_header_is_first(search, found, delimiter);
}

static void note_titles(const Search *search, const Division *found) {
    Location first = locate_row(search, 0), last = locate_row(search, found->titles - 1);
    if (first.line == last.line)
        diag_at(search->diags, SEVERITY_NOTE, first, "skipped the title on line %" G_GUINT64_FORMAT,
                first.line);
    else
        diag_at(search->diags, SEVERITY_NOTE, first,
                "skipped the titles on lines %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT,
                first.line, last.line);
    location_clear(&last);
}

static void take_header(Search *search, const Division *found) {
    Seed *seed = search->seed;
    const Chunk *chunk = &search->chunk;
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
    seed->header_line = chunk_line(chunk, search->line, start);
    seed->body_line = chunk_line(chunk, search->line, end - 1) + 1;
    end += memcmp(chunk->text + end - 1, "\r\n", 2) == 0;
    seed->body = MIN(chunk_offset(chunk, end), seed->input->size);
    seed->header_check = seed_digest(chunk->text + start, seed->body - seed->header).low64;
}

static Layout any_rows(const Seed *seed) {
    Layout layout = seed->layout;
    layout.least_cells = 1;
    layout.most_cells = SEED_COLUMN_LIMIT;
    layout.keep_blank_rows = true;
    return layout;
}

bool seed_read_header(Seed *seed, Diagnostics *diags) {
    Search search = {.seed = seed, .layout = any_rows(seed), .line = 1, .diags = diags};
    search.chunk.layout = &search.layout;
    uint8_t delimiter;
    Division found = {0};
    bool read = skip_preamble(&search, &delimiter) && find_header(&search, delimiter, &found);
    if (read && found.titles)
        note_titles(&search, &found);
    if (read)
        take_header(&search, &found);
    chunk_clear(&search.chunk);
    return read;
}

bool seed_check_header(const Seed *seed, Diagnostics *diags) {
    g_auto(Chunk) chunk = {.layout = &seed->layout};
    return chunk_read(&chunk, seed->header, seed->body, diags) &&
           (seed_digest(chunk.bytes, chunk.length).low64 == seed->header_check ||
            seed_input_changed(seed->input, diags));
}

Location seed_name_location(const Seed *seed, const Field *field) {
    Layout layout = any_rows(seed);
    g_auto(Chunk) chunk = {.layout = &layout};
    if (chunk_read(&chunk, seed->header, seed->body, NULL))
        chunk_index(&chunk, seed->header, seed->header);
    return chunk.row_count ? chunk_locate_cell(&chunk, seed->header_line, field->index, 0)
                           : location_of_file(seed->input->path);
}
