/* Warns of a file whose every cell fits its type, but which probably does not mean what it loads
 * as. Each doubt is raised at one column, and pinning that column puts it to rest. */
#include "seed/reader.h"

#include <math.h>

/* Totals are often worked out before their parts are rounded. */
static const double SUM_TOLERANCE = 0.001;

/* A repeated header is looked for in this many bytes, so that a large file is not read again. */
enum { REPEAT_REACH = 1 << 20 };

static bool is_number(const Field *field) {
    return column_type_is_numeric(field->column.type);
}

/* The text of a cell in the extent that was last visited; empty for NULL. */
static const char *cell_text(const Seed *seed, const Field *field, size_t row, size_t *length) {
    Cell cell;
    chunk_cells(&seed->cursor.chunk, field->index, row, 1, field->use, &cell);
    *length = cell.length;
    return seed->cursor.chunk.text + cell.start;
}

static double cell_value(const Seed *seed, const Field *field, size_t row) {
    size_t length;
    const char *text = cell_text(seed, field, row, &length);
    Numeral numeral;
    return length && numeral_parse(text, length, field->plan.style, &numeral) != KIND_TEXT
               ? numeral_double(&numeral)
               : 0;
}

static bool says_total(const char *text, size_t length) {
    static const char *const words[] = {"total", "sum",    "somme",  "soma", "gesamt", "toplam",
                                        "razem", "celkem", "totaal", "итог", "всего",  "合計",
                                        "合计",  "总计",   "총계",   "합계"};
    g_autofree char *folded = g_utf8_casefold(text, (gssize)length);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strstr(folded, words[i]))
            return true;
    return false;
}

/* The column in which the last row says "Total", or is the only row with no key; or UINT_MAX. */
static unsigned find_label(Seed *seed, size_t last) {
    for (unsigned i = 0; i < seed->columns.count; i++) {
        const Field *field = seed->sources[i];
        size_t length;
        const char *text = cell_text(seed, field, last, &length);
        if (length ? field->column.type.kind == TYPE_VARCHAR && says_total(text, length)
                   : i == 0 && field->tally.nulls == 1)
            return i;
    }
    return UINT_MAX;
}

/* A column whose last number is the sum of the others, or NULL. */
static const Field *find_sum(Seed *seed) {
    typedef struct {
        double above, last;
        int64_t terms;
    } Sum;
    g_autofree Sum *sums = g_new0(Sum, seed->columns.count);
    for (size_t extent = 0; extent < seed->extents->len; extent++) {
        if (!seed_visit(seed, extent))
            return NULL;
        for (unsigned i = 0; i < seed->columns.count; i++)
            for (size_t row = 0; is_number(seed->sources[i]) && row < seed->cursor.chunk.row_count;
                 row++)
                sums[i] =
                    (Sum){sums[i].above + sums[i].last, cell_value(seed, seed->sources[i], row),
                          sums[i].terms + (sums[i].last != 0)};
    }
    for (unsigned i = 0; i < seed->columns.count; i++)
        if (sums[i].terms > 1 &&
            fabs(sums[i].above - sums[i].last) < fabs(sums[i].last) * SUM_TOLERANCE)
            return seed->sources[i];
    return NULL;
}

static void doubt_last_row(Seed *seed, Diagnostics *diags) {
    if (!seed_visit(seed, seed->extents->len - 1))
        return;
    unsigned column = find_label(seed, seed->cursor.chunk.row_count - 1);
    const Field *label = column < seed->columns.count ? seed->sources[column] : NULL;
    /* A label among numbers or dates has had a warning already. */
    const Field *sum = label && !label->pin && !label->reason ? find_sum(seed) : NULL;
    if (sum)
        diag_hint(diag_at(diags, SEVERITY_WARNING, seed_cell_location(seed, seed->rows - 1, column),
                          "this row looks like totals: its \"%s\" is the sum of the rows above",
                          sum->column.name),
                  "remove it, or models will count everything twice; if it is data, pin the type "
                  "of column \"%s\"",
                  label->column.name);
}

/* Years or sizes often head columns of numbers, but not the first, and no date heads dates. */
static void doubt_header(Seed *seed, Diagnostics *diags) {
    const Field *telling = NULL;
    for (unsigned i = 0; i < seed->columns.count; i++) {
        const Field *field = seed->sources[i];
        const char *name = field->column.name;
        if (field->declared || field->unnamed)
            return;
        if (field->column.type.kind == TYPE_VARCHAR)
            continue;
        CellKind kind = tally_kind(name, strlen(name), field->plan.style);
        if (kind == KIND_TEXT || !field->tally.kinds[kind])
            return;
        if (!telling && (i == 0 || kind != KIND_NUMBER))
            telling = field;
    }
    if (telling)
        diag_hint(diag_at(diags, SEVERITY_WARNING, seed_name_location(seed, telling),
                          "this line is taken for the header, but looks like a row of data"),
                  "add a line of column names above it; if these are the names, run `smelt pin`");
}

static bool repeats_header(const Seed *seed, size_t row) {
    for (unsigned i = 0; i < seed->columns.count; i++) {
        const char *name = seed->sources[i]->column.name;
        size_t length;
        const char *text = cell_text(seed, seed->sources[i], row, &length);
        size_t mark = length > 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        if (length - mark != strlen(name) || g_ascii_strncasecmp(text + mark, name, length - mark))
            return false;
    }
    return true;
}

/* Among numbers or dates a second header has had a warning already. */
static void doubt_repeats(Seed *seed, Diagnostics *diags) {
    if (seed->columns.count < 2 || seed->sources[0]->pin)
        return;
    for (unsigned i = 0; i < seed->columns.count; i++)
        if (seed->sources[i]->column.type.kind != TYPE_VARCHAR || seed->sources[i]->warning)
            return;
    for (size_t i = 0; i < seed->extents->len && seed_extent(seed, i)->start < REPEAT_REACH; i++)
        for (size_t row = 0; seed_visit(seed, i) && row < seed->cursor.chunk.row_count; row++) {
            if (!repeats_header(seed, row))
                continue;
            Location place =
                seed_cell_location(seed, seed_extent(seed, i)->first_row + (int64_t)row, 0);
            diag_hint(
                diag_at(diags, SEVERITY_WARNING, place, "this row repeats the header"),
                "if files were joined, remove it; if it is data, pin the type of column \"%s\"",
                seed->sources[0]->column.name);
            return;
        }
}

/* Files with semicolons mostly come from where 1.234 is over a thousand. */
static void doubt_points(Seed *seed, unsigned column, Diagnostics *diags) {
    const Field *field = seed->sources[column];
    if (field->pin || !is_number(field) || field->plan.style.point != '.' ||
        field->plan.style.thousands || field->tally.scale != 3 || field->tally.whole > 3 ||
        !seed_visit(seed, 0))
        return;
    int64_t first = -1;
    for (size_t row = 0, length; row < seed->cursor.chunk.row_count; row++) {
        const char *text = cell_text(seed, field, row, &length), *point = memchr(text, '.', length);
        if (!point)
            continue;
        if (point + 4 != text + length || fabs(cell_value(seed, field, row)) < 1)
            return;
        first = first < 0 ? (int64_t)row : first;
    }
    if (first >= 0)
        diag_hint(
            diag_at(diags, SEVERITY_WARNING, seed_cell_location(seed, first, column),
                    "the points in column \"%s\" are read as decimal points, but could "
                    "separate thousands",
                    field->column.name),
            "if they do, set `thousands_separator: \".\"`; if not, pin the column as DECIMAL");
}

void seed_raise_doubts(Seed *seed, Diagnostics *diags) {
    if (!diags || !seed->rows || seed_follows_dbt(seed->settings))
        return;
    doubt_header(seed, diags);
    doubt_repeats(seed, diags);
    for (unsigned i = 0; seed->layout.syntax.delimiter == ';' && i < seed->columns.count; i++)
        doubt_points(seed, i, diags);
    doubt_last_row(seed, diags);
}
