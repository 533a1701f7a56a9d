/* Warns of rows that load like any other, but are not data: what reports put above and below a
 * table, and what joining or merging files leaves within it. */
#include "seed/reader.h"

#include <math.h>

/* Totals are often worked out before their parts are rounded. */
static const double SUM_TOLERANCE = 0.001;

enum { LONGEST_LABEL = 64, MOST_NOTES = 20 };

/* In lower case, and as the start of a word. */
static const char *const TOTAL_WORDS[] = {
    "total", "subtotal", "sum",    "somme",  "soma",     "gesamt", "insgesamt", "totaal", "totalt",
    "i alt", "yhteensä", "razem",  "celkem", "összesen", "toplam", "σύνολο",    "итог",   "всего",
    "разом", "مجموع",    "إجمالي", "סה\"כ",  "कुल",       "รวม",    "tổng",      "jumlah", "合計",
    "合计",  "総計",     "總計",   "总计",   "총계",     "합계"};

static const char CONFLICT_MARK[] = "=======";
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static Diagnostic *warn(Seed *seed, int64_t row, unsigned column, const char *what,
                        Diagnostics *diags) {
    return diag_at(diags, SEVERITY_WARNING, seed_cell_location(seed, row, column), "this row %s",
                   what);
}

/* Among numbers or dates, a line of words shows by making their column text. */
static bool could_hide_header(const Seed *seed, const Tally *tallies) {
    for (unsigned i = 0; i < seed->layout.most_cells; i++) {
        const Field *field = &seed->fields[i];
        if (!tallies[i].kinds[KIND_TEXT] && !tallies[i].kinds[KIND_CODE] && !field->unnamed &&
            !g_ascii_isdigit(*field->column.name))
            return false;
    }
    return true;
}

/* Whether a row ends with the same four bytes, which rules out most chunks at little cost. */
static bool any_row_ends_like(const Chunk *chunk, const char *line, size_t length) {
    const Scan *scan = &chunk->scan;
    char tail[4];
    if (length < sizeof tail)
        return true;
    memcpy(tail, line + length - sizeof tail, sizeof tail);
    const char *text = chunk->text - 1 - sizeof tail;
#pragma GCC unroll 8
    for (size_t row = 0; row < scan->row_count; row++)
        if (memcmp(text + scan->bounds[scan->row_ends[row]], tail, sizeof tail) == 0)
            return true;
    return false;
}

/* In a file of one column the name may well be a value too, but there nothing else stops the marks
 * of a merge conflict. */
int64_t seed_find_intruder(const Seed *seed, const Chunk *chunk, const Tally *tallies) {
    bool alone = seed->layout.most_cells == 1;
    const char *line = alone ? CONFLICT_MARK : seed->header_text;
    uint32_t length = alone ? strlen(line) : seed->header_length, mark = strlen(BYTE_ORDER_MARK);
    if (!could_hide_header(seed, tallies) || !any_row_ends_like(chunk, line, length))
        return -1;
    for (const ChunkRow *row = chunk->rows; row < chunk->rows + chunk->row_count; row++) {
        const uint32_t *bounds = chunk->scan.bounds + row->first;
        uint32_t extra = bounds[row->count] - 1 - bounds[0] - length;
        const char *text = chunk->text + bounds[0];
        if (extra <= mark && (!extra || memcmp(text, BYTE_ORDER_MARK, mark) == 0) &&
            memcmp(text + extra, line, length) == 0)
            return row - chunk->rows;
    }
    return -1;
}

static void warn_of_intruder(Seed *seed, Diagnostics *diags) {
    for (unsigned i = 0; i < seed->columns.count; i++)
        if (seed->sources[i]->warning && seed->sources[i]->warned_row == seed->intruder)
            return;
    bool alone = seed->layout.most_cells == 1;
    diag_hint(warn(seed, seed->intruder, 0,
                   alone ? "is a mark of a merge conflict" : "repeats the header", diags),
              "%s; if it is data, add or remove the quotes around one of its cells",
              alone ? "finish the merge" : "if files were joined, remove it");
}

/* As database shells and Markdown draw under the names. */
static void warn_of_rule(Seed *seed, Diagnostics *diags) {
    if (!seed_visit(seed, 0))
        return;
    for (unsigned i = 0; i < seed->columns.count; i++) {
        SeedText cell = seed_text(seed, seed->sources[i], 0);
        if (seed->sources[i]->pin || seed->sources[i]->warning || cell.length < 2 ||
            strspn(cell.text, "-=:") < cell.length)
            return;
    }
    diag_hint(warn(seed, 0, 0, "looks like a rule under the header", diags),
              "remove it; if it is data, run `smelt pin`");
}

static bool has_first_cell_alone(const Seed *seed, size_t row) {
    for (unsigned i = 1; i < seed->columns.count; i++)
        if (seed_text(seed, seed->sources[i], row).length)
            return false;
    return true;
}

/* Rows of one cell each, which an empty row sets apart from a full one. */
static void warn_of_notes(Seed *seed, Diagnostics *diags) {
    const Chunk *chunk = &seed->cursor.chunk;
    if (!seed->dropped_rows || !seed_visit(seed, seed->extents->len - 1))
        return;
    size_t row = chunk->row_count;
    while (row && chunk->row_count - row < MOST_NOTES && has_first_cell_alone(seed, row - 1))
        row--;
    if (!row || row == chunk->row_count || has_first_cell_alone(seed, row - 1))
        return;
    ChunkRow above = chunk->rows[row - 1];
    if (chunk_count_lines(chunk, chunk->scan.bounds[above.first + above.count] - 1,
                          chunk->scan.bounds[chunk->rows[row].first]) > 1)
        diag_hint(warn(seed, seed->rows - (int64_t)(chunk->row_count - row), 0,
                       "looks like a note below the table", diags),
                  "remove the notes; if it is data, remove the empty row above it");
}

static bool says_total(SeedText cell) {
    if (cell.length > LONGEST_LABEL)
        return false;
    g_autofree char *folded = g_utf8_casefold(cell.text, (gssize)cell.length);
    for (size_t i = 0; i < G_N_ELEMENTS(TOTAL_WORDS); i++) {
        const char *found = strstr(folded, TOTAL_WORDS[i]);
        if (found && (found == folded || !g_ascii_isalpha(found[-1])))
            return true;
    }
    return false;
}

/* The column in which a row says "Total", or is the only row with no key; or UINT_MAX. */
static unsigned find_label(Seed *seed, int64_t row) {
    size_t extent = seed_find_extent(seed, row);
    for (unsigned i = 0; i < seed->columns.count && seed_visit(seed, extent); i++) {
        const Field *field = seed->sources[i];
        SeedText cell = seed_text(seed, field, row - seed_extent(seed, extent)->first_row);
        if (cell.length ? field->column.type.kind == TYPE_VARCHAR && says_total(cell)
                        : i == 0 && !field->pin && field->tally.nulls == 1)
            return i;
    }
    return UINT_MAX;
}

/* One number of a column, and all of them so far. */
typedef struct {
    double own, all;
    int64_t terms;
} Sum;

/* With a row of subtotals for each group, the other rows add up to twice as much. */
static bool is_total(Sum sum) {
    double others = sum.all - sum.own, tolerance = fabs(sum.own) * SUM_TOLERANCE;
    return (sum.terms > 2 && fabs(others - sum.own) < tolerance) ||
           (sum.terms > 4 && fabs(others / 2 - sum.own) < tolerance);
}

/* Most sums soon grow too large, which spares reading the rest of the file again. */
static bool may_become_total(const Field *field, Sum sum) {
    return sum.own != 0 && (field->tally.traits & TRAIT_NEGATIVE || sum.all < 4 * sum.own);
}

static void add_extent(const Seed *seed, const Field *field, Sum *sum) {
    for (size_t row = 0; row < seed->cursor.chunk.row_count; row++) {
        double value = seed_number(seed, field, row);
        sum->all += value;
        sum->terms += value != 0;
    }
}

/* A column whose number in `row` is the sum of the others, or NULL. */
static const Field *find_sum(Seed *seed, int64_t row) {
    g_autofree Sum *sums = g_new0(Sum, seed->columns.count);
    size_t home = seed_find_extent(seed, row);
    for (unsigned i = 0; i < seed->columns.count && seed_visit(seed, home); i++)
        if (column_type_is_numeric(seed->columns.items[i].type))
            sums[i].own =
                seed_number(seed, seed->sources[i], row - seed_extent(seed, home)->first_row);
    for (size_t extent = 0; extent < seed->extents->len; extent++)
        for (unsigned i = 0; i < seed->columns.count; i++)
            if (may_become_total(seed->sources[i], sums[i]) && seed_visit(seed, extent))
                add_extent(seed, seed->sources[i], &sums[i]);
    for (unsigned i = 0; i < seed->columns.count; i++)
        if (is_total(sums[i]))
            return seed->sources[i];
    return NULL;
}

/* Statistics put their totals first on purpose, so there a pin ends the doubt. At the end they come
 * with an export, which may be the next one of a file that was pinned long ago. */
static void warn_of_totals(Seed *seed, int64_t row, Diagnostics *diags) {
    unsigned column = find_label(seed, row);
    const Field *label = column < seed->columns.count ? seed->sources[column] : NULL;
    const Field *sum =
        label && !label->warning && (row || !label->pin) ? find_sum(seed, row) : NULL;
    if (sum)
        diag_hint(warn(seed, row, column,
                       arena_printf(seed->arena,
                                    "looks like totals: its \"%s\" is the sum of the other rows",
                                    sum->column.name),
                       diags),
                  "remove it, or models will count everything twice; if it is data, %s",
                  row ? "move it higher up" : "run `smelt pin`");
}

void seed_warn_of_strays(Seed *seed, Diagnostics *diags) {
    warn_of_rule(seed, diags);
    warn_of_totals(seed, 0, diags);
    if (seed->intruder >= 0)
        warn_of_intruder(seed, diags);
    warn_of_notes(seed, diags);
    if (seed->rows > 1)
        warn_of_totals(seed, seed->rows - 1, diags);
}
