/* Tries each separator on the top of a seed, and looks there for titles and for the header. */
#include "seed/division.h"

#include "seed/tally.h"

enum { SAMPLE_ROWS = 40 };

static size_t sample_rows(const Chunk *chunk) {
    return MIN(chunk->row_count, SAMPLE_ROWS);
}

typedef struct {
    size_t filled, values; /* cells that are not empty; of those, numbers and dates */
} RowCensus;

static bool is_empty(const Chunk *chunk, size_t row) {
    for (unsigned column = 0; column < chunk->rows[row].count; column++)
        if (chunk_cell(chunk, column, row, true).length)
            return false;
    return true;
}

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

bool division_make(Top *top, uint8_t delimiter, Division *out) {
    Chunk *chunk = &top->chunk;
    top->layout.syntax.delimiter = delimiter;
    if (!chunk_index_on(chunk, top->start, top->start + TOP_SIZE, CHUNK_WHOLE_ROW, top->diags))
        return false;
    *out = (Division){.delimiter = delimiter};
    find_header_row(chunk, out);
    if (out->header == SIZE_MAX)
        return true;
    out->cells = chunk->rows[out->header].count;
    out->steady = !chunk->fault || chunk->row_count >= SAMPLE_ROWS;
    for (size_t row = out->header + 1; row < sample_rows(chunk); row++, out->rows++)
        out->steady &= chunk->rows[row].count == out->cells || is_empty(chunk, row);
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

Location top_locate_row(const Top *top, size_t row) {
    const Chunk *chunk = &top->chunk;
    size_t start = chunk->scan.bounds[chunk->rows[row].first];
    return chunk_locate(chunk, top->line + chunk_count_lines(chunk, 0, start), start, chunk->size);
}

bool division_choose(Top *top, Division *best) {
    const Chunk *chunk = &top->chunk;
    Division rival = {0}, other;
    if (!division_make(top, ',', best))
        return false;
    for (const char *mark = ";\t|"; *mark; mark++) {
        if (!memchr(chunk->text, *mark, chunk->bytes + chunk->length - chunk->text))
            continue;
        if (!division_make(top, *mark, &other))
            return false;
        bool tied = merit(&other) == merit(best);
        if (merit(&other) > merit(best) || (tied && !best->rows && other.cells > best->cells))
            *best = other;
        else if (tied)
            rival = other;
    }
    if (top->layout.syntax.delimiter != best->delimiter &&
        !division_make(top, best->delimiter, best))
        return false;
    /* dbt knows only the comma, so its projects rely on that. */
    bool settled = seed_follows_dbt(top->layout.settings) && best->delimiter == ',';
    if (settled || merit(&rival) != merit(best) || merit(best) <= SEED_COLUMN_LIMIT || !best->rows)
        return true;
    diag_hint(diag_at(top->diags, SEVERITY_ERROR, top_locate_row(top, best->header),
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
        unsigned count = chunk->rows[row].count;
        bool ends_with_separator = !chunk_cell(chunk, count - 1, row, true).length;
        bool full =
            cells.filled == count - (ends_with_separator && count > chunk->rows[header].count);
        if (full && cells.filled > fullest)
            return !cells.values && chunk->rows[row + 1].count == count && (!above || below.values)
                       ? row
                       : 0;
        above = cells.filled;
        fullest = MAX(fullest, above);
    }
    return 0;
}

static bool ends_with_colon(const Chunk *chunk, unsigned column, size_t row) {
    Cell cell = chunk_cell(chunk, column, row, true);
    return cell.length && chunk->text[cell.start + cell.length - 1] == ':';
}

/* As in "Account:,1234". */
static bool has_label(const Chunk *chunk, size_t row) {
    return ends_with_colon(chunk, 0, row) && !ends_with_colon(chunk, 1, row);
}

static bool tells_of_export(const Chunk *chunk, size_t row) {
    static const char *const words[] = {"report", "exported", "generated", "printed", "downloaded"};
    Cell cell = chunk_cell(chunk, 0, row, true);
    const char *text = chunk->text + cell.start;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        size_t length = strlen(words[i]);
        if (cell.length >= length && g_ascii_strncasecmp(text, words[i], length) == 0 &&
            (cell.length == length || text[length] == ' '))
            return true;
    }
    return false;
}

/* Whether a row is all names, and has another below it. */
static bool could_be_header(const Chunk *chunk, size_t row) {
    return row + 1 < sample_rows(chunk) && !census(chunk, row).values &&
           census(chunk, row).filled == chunk->rows[row].count;
}

/* The names after an empty row, if the rows above tell of an export or those below all have
 * values; or 0. */
static size_t find_header_after_gap(const Chunk *chunk, size_t header) {
    size_t rows = sample_rows(chunk), row = header;
    bool details = census(chunk, header).values;
    for (; row < rows && !is_empty(chunk, row); row++)
        details |= has_label(chunk, row) || tells_of_export(chunk, row);
    while (row < rows && is_empty(chunk, row))
        row++;
    if (!could_be_header(chunk, row))
        return 0;
    for (size_t below = row + 1; below < rows && !details; below++)
        if (!is_empty(chunk, below) && !census(chunk, below).values)
            return 0;
    return row;
}

/* The names right after rows such as "Account:,1234" and "Exported,2025-01-31"; or 0. */
static size_t find_header_after_details(const Chunk *chunk, size_t header) {
    size_t row = header;
    while (row < sample_rows(chunk) &&
           (has_label(chunk, row) || (tells_of_export(chunk, row) && census(chunk, row).values)))
        row++;
    return row > header && could_be_header(chunk, row) ? row : 0;
}

/* Details as wide as the table cannot be told from data for sure, so a sidecar that names the
 * columns settles it. */
static size_t find_second_header(const Chunk *chunk, size_t header) {
    if (list_length(chunk->layout->settings->columns))
        return 0;
    size_t row = find_header_after_gap(chunk, header);
    return row ? row : find_header_after_details(chunk, header);
}

static bool report_header(Top *top, size_t row, Severity severity) {
    Location place = top_locate_row(top, row);
    uint64_t above = place.line - 1;
    diag_hint(diag_at(top->diags, severity, place,
                      "this line looks like the header, but other lines come before it"),
              "set `skip_rows: %" G_GUINT64_FORMAT "` to start here; if it is data, %s", above,
              severity == SEVERITY_ERROR ? "name every column in the header, or set `delimiter`"
                                         : "run `smelt pin`");
    return severity != SEVERITY_ERROR;
}

bool division_check_header(Top *top, Division *found, bool delimiter_is_set) {
    const Chunk *chunk = &top->chunk;
    size_t row;
    if (seed_follows_dbt(top->layout.settings))
        return true;
    if (found->cells > 1 && found->steady && census(chunk, found->header).filled == found->cells)
        return !(row = find_second_header(chunk, found->header)) ||
               report_header(top, row, SEVERITY_WARNING);
    if ((row = find_buried_header(chunk, found->header)))
        return report_header(top, row, SEVERITY_ERROR);
    if (delimiter_is_set || (found->steady && found->cells > 1))
        return true;
    for (const char *mark = ",;\t|"; *mark; mark++) {
        Division other;
        if (!division_make(top, *mark, &other))
            return false;
        if (other.cells && (row = find_buried_header(chunk, other.header)))
            return report_header(top, row, SEVERITY_ERROR);
    }
    return division_make(top, found->delimiter, found);
}
