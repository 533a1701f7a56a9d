/* Warns of a file whose every cell fits its type, but whose columns are probably not what they load
 * as. Pinning them puts each doubt to rest. */
#include "seed/reader.h"

#include <math.h>

enum { SAMPLE_ROWS = 40 };

typedef enum { NAME_UNLIKE_CELLS, NAME_AMONG_TEXT, NAME_LIKE_NUMBERS, NAME_LIKE_VALUES } Likeness;

static Likeness compare_name(const Field *field) {
    const char *name = field->column.name;
    CellKind kind = tally_kind(name, strlen(name), field->plan.style);
    if (kind != KIND_TEXT && field->tally.kinds[kind])
        return KIND_SET(kind) & KINDS_NUMERIC ? NAME_LIKE_NUMBERS : NAME_LIKE_VALUES;
    if (field->column.type.kind != TYPE_VARCHAR)
        return NAME_UNLIKE_CELLS;
    return field->look == LOOKS_LIKE_DATES &&
                   seed_is_spelled_date(&(Spellings){0}, name, strlen(name))
               ? NAME_LIKE_VALUES
               : NAME_AMONG_TEXT;
}

/* Years or sizes often head columns of numbers, but not the first, and no date heads dates. */
static void doubt_header(Seed *seed, Diagnostics *diags) {
    const Field *telling = NULL;
    for (unsigned i = 0; i < seed->columns.count; i++) {
        const Field *field = seed->sources[i];
        if (field->declared || field->unnamed)
            return;
        Likeness likeness = compare_name(field);
        if (likeness == NAME_UNLIKE_CELLS)
            return;
        if (!telling && likeness >= (i ? NAME_LIKE_VALUES : NAME_LIKE_NUMBERS))
            telling = field;
    }
    if (telling)
        diag_hint(diag_at(diags, SEVERITY_WARNING, seed_name_location(seed, telling),
                          "this line is taken for the header, but looks like a row of data"),
                  "add a line of column names above it; if these are the names, run `smelt pin`");
}

static void doubt_single_quotes(Seed *seed, Diagnostics *diags) {
    for (unsigned i = 0; i < seed->columns.count; i++) {
        const char *name = seed->columns.items[i].name;
        if (seed->sources[i]->declared || *name != '\'' || !g_str_has_suffix(name + 1, "'"))
            return;
    }
    diag_hint(diag_at(diags, SEVERITY_WARNING, seed_name_location(seed, seed->sources[0]),
                      "the single quotes are taken for part of each name and cell"),
              "set `quote: \"'\"`; if they belong there, run `smelt pin`");
}

static bool all_rows_hold(Seed *seed, const char *mark) {
    if (!seed_visit(seed, 0))
        return false;
    for (size_t row = 0; row < MIN(seed->cursor.chunk.row_count, SAMPLE_ROWS); row++) {
        SeedText cell = seed_text(seed, seed->sources[0], row);
        if (!g_strstr_len(cell.text, (gssize)cell.length, mark))
            return false;
    }
    return true;
}

/* A separator that is not looked for, or not in a file of this name, or that lies within quotes. */
static void doubt_lone_column(Seed *seed, Diagnostics *diags) {
    static const char *const marks[] = {",",    ";",    "\t", "|",  "~", "^",
                                        "\x01", "\x1F", "，", "；", "  "};
    const Field *field = seed->sources[0];
    if (seed->columns.count > 1 || field->declared || seed->settings->delimiter)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        const char *mark = marks[i];
        if (!strstr(field->column.name, mark) || !all_rows_hold(seed, mark))
            continue;
        Diagnostic *warning =
            diag_at(diags, SEVERITY_WARNING, seed_name_location(seed, field),
                    "the file loads as one column, although each line holds \"%s\"", mark);
        diag_hint(warning, "if that separates cells, %s; if not, run `smelt pin`",
                  (uint8_t)*seed->header_text == seed->layout.syntax.quote
                      ? "remove the quotes around whole lines"
                  : mark[1] ? "replace it with an ASCII comma"
                            : "set `delimiter` to it");
        return;
    }
}

/* Files with semicolons mostly come from where 1.234 is over a thousand. */
static void doubt_points(Seed *seed, unsigned column, Diagnostics *diags) {
    const Field *field = seed->sources[column];
    if (field->pin || !column_type_is_numeric(field->column.type) ||
        field->plan.style.point != '.' || field->plan.style.thousands || field->tally.scale != 3 ||
        field->tally.whole > 3 || !seed_visit(seed, 0))
        return;
    int64_t first = -1;
    for (size_t row = 0; row < seed->cursor.chunk.row_count; row++) {
        SeedText cell = seed_text(seed, field, row);
        const char *point = memchr(cell.text, '.', cell.length);
        if (!point)
            continue;
        if (point + 4 != cell.text + cell.length || fabs(seed_number(seed, field, row)) < 1)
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

/* Database shells box their results, and the top line holds no separator. */
static void doubt_box(Seed *seed, Diagnostics *diags) {
    const Field *field = seed->sources[0];
    if (!field->declared && g_regex_match_simple("^(\\+-+\\+|┌─)", field->column.name, 0, 0))
        diag_hint(diag_at(diags, SEVERITY_WARNING, seed_name_location(seed, field),
                          "the file looks like a table drawn for the screen"),
                  "export it as CSV; if this is a name, run `smelt pin`");
}

/* Spreadsheets save a number of twelve digits or more as they show it, with only the first six. */
static void doubt_shortened(Seed *seed, const Field *field, Diagnostics *diags) {
    if (field->pin || !column_type_is_numeric(field->column.type) || field->tally.exact_scale)
        return;
    Sighting cell = seed_find_marked(seed, field, TRAIT_EXPONENT);
    if (cell.found &&
        g_regex_match_simple("^\\d[.,]\\d{3,5}E\\+1[1-9]$", cell.text, G_REGEX_RAW, 0))
        diag_hint(
            diag_at(diags, SEVERITY_WARNING, seed_sighting_location(seed, field, cell),
                    "\"%s\" in column \"%s\" looks like a number that a spreadsheet shortened",
                    cell.text, field->column.name),
            "export the column again as text; if no digit is missing, run `smelt pin`");
}

void seed_raise_doubts(Seed *seed, Diagnostics *diags) {
    doubt_header(seed, diags);
    doubt_single_quotes(seed, diags);
    doubt_lone_column(seed, diags);
    doubt_box(seed, diags);
    for (unsigned i = 0; i < seed->columns.count; i++)
        doubt_shortened(seed, seed->sources[i], diags);
    for (unsigned i = 0; seed->layout.syntax.delimiter == ';' && i < seed->columns.count; i++)
        doubt_points(seed, i, diags);
}
