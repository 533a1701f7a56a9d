/* Says why an inferred column is text, and warns where the user probably meant something else. */
#include "seed/reader.h"

/* Timestamps that are text on purpose, and so get no warning. */
enum {
    KINDS_KEPT_AS_TEXT =
        KIND_SET(KIND_ISO_TIMESTAMP) | KIND_SET(KIND_ISO_ZONED) | KIND_SET(KIND_ZONED_TIMESTAMP)
};

static const char *how_to_keep(const Seed *seed) {
    return seed_follows_dbt(seed->settings) ? "make the column text in `column_types`"
                                            : "pin the column as TEXT";
}

/* Gives the column its reason, and a warning that says the same. */
static Diagnostic *warn(Seed *seed, Field *field, Sighting cell, const char *because,
                        Diagnostics *diags) {
    field->reason = arena_printf(seed->arena, "\"%s\" %s", cell.text, because);
    Diagnostic *warning =
        diag_at(diags, SEVERITY_WARNING, seed_sighting_location(seed, field, cell),
                "column \"%s\" is text because %s", field->column.name, field->reason);
    field->warning = warning;
    field->warned_row = seed_extent(seed, cell.extent)->first_row + (int64_t)cell.row;
    return warning;
}

/* dbt would have made a number of the cell, so its users are told. */
static void explain_code(Seed *seed, Field *field, Sighting cell, const char *because,
                         Diagnostics *diags) {
    field->reason = arena_printf(seed->arena, "%s %s", cell.text, because);
    if (seed_follows_dbt(seed->settings))
        diag_at(diags, SEVERITY_NOTE, seed_sighting_location(seed, field, cell),
                "column \"%s\" stays text because %s; for a number, set `column_types`",
                field->column.name, field->reason);
}

static void explain_numbers(Seed *seed, Field *field, Diagnostics *diags) {
    if (field->tally.kinds[KIND_CODE]) {
        Sighting cell = seed_find_marked(seed, field, KIND_SET(KIND_CODE));
        const char *digits = cell.text + strspn(cell.text, "+-");
        explain_code(seed, field, cell,
                     *digits == '0' && g_ascii_isdigit(digits[1]) ? "has a leading zero"
                     : strchr(digits, 'E')                        ? "looks like a code"
                                                                  : "does not fit 64 bits",
                     diags);
    } else if (field->tally.traits & TRAIT_PLUS && !field->tally.scale) {
        explain_code(seed, field, seed_find_marked(seed, field, TRAIT_PLUS),
                     "has a plus sign, as phone numbers do", diags);
    } else {
        explain_code(seed, field, seed_find_marked(seed, field, TRAIT_OVER_DOUBLE),
                     "would be rounded by DOUBLE, and the column needs over 38 digits", diags);
    }
}

static void explain_moments(Seed *seed, Field *field) {
    bool dbt = seed_follows_dbt(seed->settings);
    unsigned odd = dbt ? KIND_SET(KIND_ZONED_TIMESTAMP) | TRAIT_SUBSECOND : KINDS_KEPT_AS_TEXT;
    Sighting cell = seed_find_marked(seed, field, odd);
    const char *because = cell.text[strcspn(cell.text, " T")] == 'T'
                              ? "has a T between its date and time"
                              : "has a time zone";
    field->reason = cell.found ? arena_printf(seed->arena, "%s %s", cell.text,
                                              dbt ? "is not a form that dbt infers" : because)
                               : "it mixes different forms of dates and timestamps";
}

/* A type that all but a few cells fit. */
typedef struct {
    const char *noun;
    int64_t fitting;
    unsigned misfit_marks;
} NearMiss;

static NearMiss near_miss_of(const Tally *tally, const char *noun, unsigned kinds) {
    return (NearMiss){noun, tally_count(tally, kinds), (KIND_SET(KIND_COUNT) - 1) & ~kinds};
}

static bool warn_of_few(Seed *seed, Field *field, Diagnostics *diags) {
    const Tally *tally = &field->tally;
    bool numbers = seed_number_type(seed, tally).kind != TYPE_VARCHAR;
    const NearMiss misses[] = {
        {"a date in the `date_format`", tally->formatted[0], TRAIT_UNFORMATTED},
        {"a timestamp in the `timestamp_format`", tally->formatted[1], TRAIT_UNFORMATTED << 1},
        near_miss_of(tally, "true or false", KIND_SET(KIND_BOOLEAN)),
        near_miss_of(tally, "a date", seed_date_kinds(seed)),
        near_miss_of(tally, "a timestamp", seed_timestamp_kinds(seed, tally)),
        near_miss_of(tally, "a number", numbers ? KIND_SET(KIND_NUMBER) : 0),
    };
    for (const NearMiss *miss = misses; miss < misses + G_N_ELEMENTS(misses); miss++) {
        int64_t misfits = tally->values - miss->fitting;
        bool few = seed_are_few(misfits, tally->values), pair = misfits == 1 && miss->fitting == 1;
        if (!(few || pair) || misfits == tally_count(tally, KINDS_KEPT_AS_TEXT))
            continue;
        Sighting cell = seed_find_marked(seed, field, miss->misfit_marks);
        if (!few && (cell.row || !seed_is_unit(cell.text)))
            continue;
        g_autofree char *because =
            misfits == 1 ? g_strdup_printf("is not %s", miss->noun)
                         : g_strdup_printf("is not %s (nor %s %" G_GINT64_FORMAT " more)",
                                           miss->noun, misfits == 2 ? "is" : "are", misfits - 1);
        Diagnostic *warning = warn(seed, field, cell, because, diags);
        int64_t row = field->warned_row;
        diag_hint(warning,
                  "%scorrect the cell, list it in `null_values` if it stands for no value, or %s",
                  row == 0 ? "if this row holds units, remove it; if it is the header, set "
                             "`skip_rows`; otherwise "
                  : row == seed->rows - 1 ? "if this row holds totals, remove it; otherwise "
                                          : "",
                  how_to_keep(seed));
        return true;
    }
    return false;
}

static void warn_of_dates(Seed *seed, Field *field, const Look *look, Diagnostics *diags) {
    bool is_early = g_regex_match_simple("^0\\d{3}-\\d\\d-", look->example.text, G_REGEX_RAW, 0);
    Diagnostic *warning = warn(seed, field, look->example,
                               is_early ? "is a date before the year 1000"
                                        : "is a date in another spelling than YYYY-MM-DD",
                               diags);
    const char *first = spellings_format(look->ruled_out, 0, seed->arena);
    const char *second = spellings_format(look->ruled_out, 1, seed->arena);
    const char *key = moment_format_type(first) == TYPE_DATE ? "date_format" : "timestamp_format";
    if (second)
        diag_hint(warning, "set `%s` to \"%s\" or \"%s\", whichever is meant, or %s", key, first,
                  second, how_to_keep(seed));
    else
        diag_hint(warning, "set `%s: \"%s\"`, or %s", key, first, how_to_keep(seed));
}

static void warn_of_numbers(Seed *seed, Field *field, const Look *look, Diagnostics *diags) {
    g_autoptr(GString) settings = g_string_new(NULL);
    char last_point = 0;
    for (unsigned i = 0; SEED_NUMERAL_STYLES[i].point; i++) {
        NumeralStyle style = SEED_NUMERAL_STYLES[i];
        if (!(look->styles >> i & 1) || style.point == last_point || (i > 1 && settings->len))
            continue;
        g_string_append(settings, settings->len ? " or " : "");
        if (style.point != '.')
            g_string_append_printf(settings, "`decimal_separator: \"%c\"`%s", style.point,
                                   style.thousands ? " and " : "");
        if (style.thousands)
            g_string_append_printf(settings, "`thousands_separator: \"%s\"`", style.thousands);
        last_point = style.point;
    }
    diag_hint(warn(seed, field, look->example, "is a number in another spelling", diags),
              "set %s, or %s", settings->str, how_to_keep(seed));
}

static void warn_of_amounts(Seed *seed, Field *field, const Look *look, Diagnostics *diags) {
    diag_hint(warn(seed, field, look->example, "is a number with a unit or symbol", diags),
              "write plain numbers such as -12.5, with the unit in the column's name; or %s and "
              "convert it in a model",
              how_to_keep(seed));
}

static void warn_of_gaps(Seed *seed, Field *field, const Look *look, Diagnostics *diags) {
    diag_hint(warn(seed, field, look->example, "stands among numbers or dates", diags),
              "if it means no value, set `null_values: ['%s']`; or %s", look->example.text,
              how_to_keep(seed));
}

/* Exports write ="007" so that a spreadsheet keeps the zeros, and SQL Server has seven digits after
 * the seconds. */
static void explain_text(Seed *seed, Field *field, Diagnostics *diags) {
    Sighting cell = seed_find_marked(seed, field, KIND_SET(KIND_TEXT));
    size_t length = strlen(cell.text), micros = strlen("2025-01-31 12:00:00.000000");
    if (g_str_has_prefix(cell.text, "=\"") && g_str_has_suffix(cell.text, "\""))
        diag_hint(warn(seed, field, cell, "is a spreadsheet's formula", diags),
                  "remove the =\"\" around each value, or %s", how_to_keep(seed));
    else if (length > micros && g_ascii_isdigit(cell.text[micros]) &&
             moment_parse(cell.text, micros, &(Moment){0}) != KIND_TEXT)
        field->reason = arena_printf(seed->arena, "%s is finer than a microsecond", cell.text);
}

/* Text that dbt takes for another type, which would lose or invent part of it. */
static const struct {
    const char *pattern, *because, *type;
} LOSSY_IN_DBT[] = {
    {"^\\d[\\d_]*$", "has an underscore", "number"},
    {"^\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{7}", "is finer than a microsecond", "timestamp"},
    {"^\\d{4}-\\d\\d-\\d\\dT\\d\\d$", "has no minutes", "timestamp"},
};

/* Where DuckDB's guess at the quoting is not followed, models may expect such quotes to be gone. */
static void warn_of_quotes(Seed *seed, Field *field, Sighting cell, Diagnostics *diags) {
    const SeedSettings *settings = seed->settings;
    if (!settings->guess_quoting || seed->layout.syntax.spaced || !cell.found ||
        !seed_visit(seed, cell.extent))
        return;
    Cell whole = chunk_cell(&seed->cursor.chunk, field->index, cell.row, settings->trim);
    const char *text = seed->cursor.chunk.text + whole.start;
    bool is_single = whole.length >= 2 && *text == '\'' && text[whole.length - 1] == '\'';
    bool is_spaced =
        whole.length >= 3 && *text == ' ' && text[1] == '"' && text[whole.length - 1] == '"';
    if (is_single || is_spaced)
        diag_hint(diag_at(diags, SEVERITY_WARNING, seed_sighting_location(seed, field, cell),
                          "column \"%s\" keeps quotes that dbt on DuckDB may strip",
                          field->column.name),
                  "to strip them, set `%s`; to keep them in dbt too, set `fast: false`",
                  is_single ? "quote: \"'\"" : "trim: true");
}

static void note_lossy_in_dbt(Seed *seed, Field *field, Diagnostics *diags) {
    Sighting cell = seed_find_marked(seed, field, KIND_SET(KIND_TEXT));
    warn_of_quotes(seed, field, cell, diags);
    for (size_t i = 0; g_ascii_isdigit(*cell.text) && i < G_N_ELEMENTS(LOSSY_IN_DBT); i++)
        if (g_regex_match_simple(LOSSY_IN_DBT[i].pattern, cell.text, G_REGEX_RAW, 0))
            diag_at(diags, SEVERITY_NOTE, seed_sighting_location(seed, field, cell),
                    "column \"%s\" stays text because %s %s; for a %s, set `column_types`",
                    field->column.name, cell.text, LOSSY_IN_DBT[i].because, LOSSY_IN_DBT[i].type);
}

void seed_advise(Seed *seed, Field *field, Diagnostics *diags) {
    const Tally *tally = &field->tally;
    if (!tally->values) {
        field->reason = "it has no values";
        return;
    }
    Look look = seed_look(seed, field);
    field->look = look.like;
    /* Where the user's format reads most dates, the rest are slips and not another spelling. */
    bool formatted = tally->formatted[0] || tally->formatted[1];
    if ((look.like == LOOKS_LIKE_TEXT || look.like == LOOKS_LIKE_GAPS || formatted) &&
        warn_of_few(seed, field, diags))
        return;
    if (look.like == LOOKS_LIKE_DATES)
        warn_of_dates(seed, field, &look, diags);
    else if (look.like == LOOKS_LIKE_NUMBERS)
        warn_of_numbers(seed, field, &look, diags);
    else if (look.like == LOOKS_LIKE_AMOUNTS)
        warn_of_amounts(seed, field, &look, diags);
    else if (look.like == LOOKS_LIKE_GAPS)
        warn_of_gaps(seed, field, &look, diags);
    else if (tally_is_all(tally, KINDS_NUMERIC))
        explain_numbers(seed, field, diags);
    else if (tally_is_all(tally, KINDS_TEMPORAL))
        explain_moments(seed, field);
    else if (seed_follows_dbt(seed->settings))
        note_lossy_in_dbt(seed, field, diags);
    else
        explain_text(seed, field, diags);
}
