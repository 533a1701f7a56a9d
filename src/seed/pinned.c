/* Columns whose type the user has declared. In a smelt project every cell must fit exactly. In a
 * dbt project the type is the engine's, which gets the text of any column that might not. */
#include "seed/pin.h"
#include "seed/reader.h"

enum { ROOMY_PRECISION = 18 };

static bool is_temporal(TypeKind kind) {
    return kind == TYPE_DATE || kind == TYPE_TIMESTAMP || kind == TYPE_TIMESTAMPTZ;
}

static bool is_one_of(const char *name, const char *const *names) {
    while (*names && g_ascii_strcasecmp(name, *names) != 0)
        names++;
    return *names;
}

bool seed_plan_field(Seed *seed, Field *field, Diagnostics *diags) {
    const SeedSettings *settings = seed->settings;
    const SeedColumn *declared = field->declared ? field->declared : &(SeedColumn){0};
    const char *format = declared->date_format;
    if (format && !moment_check_format(format, declared->span, diags))
        return false;
    field->column.not_null = declared->not_null;
    field->pin = declared->type ? declared->type : settings->default_type;
    if (format && !declared->type)
        field->pin = arena_strdup(
            seed->arena, column_type_name((ColumnType){.kind = moment_format_type(format)}).text);
    if (field->pin)
        field->pinned = pin_parse(settings, field->pin).type;

    TypeKind kind = field->pinned.kind;
    bool text = kind == TYPE_VARCHAR || kind == TYPE_OTHER;
    field->use = text ? CELLS_AS_TEXT : CELLS_AS_VALUES;
    field->ignored = text && !field->unnamed;
    TallyPlan *plan = &field->plan;
    *plan = (TallyPlan){.style = {(char)settings->decimal_separator, settings->thousands_separator},
                        .narrow = kind == TYPE_SMALLINT || kind == TYPE_FLOAT,
                        .every_cell = field->pin && !text};
    if (!field->pin || is_temporal(kind)) {
        plan->formats[0] = format ? format : settings->date_format;
        plan->formats[1] = format ? NULL : settings->timestamp_format;
    }
    /* A format that the user gave for the type is not second-guessed. */
    plan->spellings = is_temporal(kind) && !seed_follows_dbt(settings) && !format &&
                      !plan->formats[kind != TYPE_DATE];
    return true;
}

/* Whether the cells are of the right sort for the type, whatever their size. */
static bool are_readable(const Field *field, const Tally *tally) {
    TypeKind kind = field->pinned.kind;
    if (kind == TYPE_BOOLEAN)
        return tally_is_all(tally, KIND_SET(KIND_BOOLEAN));
    if (column_type_is_numeric(field->pinned))
        return tally_is_all(tally, KINDS_NUMERIC);
    return !is_temporal(kind) || tally_is_all(tally, KINDS_TEMPORAL) ||
           seed_fitting_format(field, tally) ||
           (field->plan.spellings && spellings_remain(tally->ruled_out) &&
            !tally_count(tally, KINDS_TEMPORAL | KIND_SET(KIND_BOOLEAN)));
}

static bool would_round(const Tally *tally, const void *data) {
    ColumnType type = ((const Field *)data)->pinned;
    switch (type.kind) {
    case TYPE_SMALLINT:
    case TYPE_INTEGER:
    case TYPE_BIGINT:
        return tally->exact_scale;
    case TYPE_DECIMAL:
        return type.precision && tally->exact_scale > type.scale;
    case TYPE_FLOAT:
        return tally->traits & TRAIT_OVER_FLOAT;
    case TYPE_DOUBLE:
        return tally->traits & TRAIT_OVER_DOUBLE;
    case TYPE_DATE:
        return tally->traits & (TRAIT_TIME_OF_DAY | TRAIT_OFFSET);
    case TYPE_TIMESTAMP:
        return tally->traits & TRAIT_OFFSET;
    default:
        return false;
    }
}

static bool would_overflow(const Tally *tally, ColumnType type) {
    if (type.kind == TYPE_DECIMAL)
        return type.precision ? tally->whole > type.precision - type.scale
                              : seed_decimal_type(tally).kind != TYPE_DECIMAL;
    if (type.kind == TYPE_INTEGER || type.kind == TYPE_BIGINT)
        return tally->traits & TRAIT_OVER_64_BITS;
    return type.kind == TYPE_SMALLINT && tally->traits & TRAIT_OVER_16_BITS;
}

static bool misfits(const Tally *tally, const void *data) {
    const Field *field = data;
    return !are_readable(field, tally) || would_round(tally, field) ||
           would_overflow(tally, field->pinned);
}

static bool has_null(const Tally *tally, const void *data G_GNUC_UNUSED) {
    return tally->nulls;
}

static bool has_text(const Tally *tally, const void *data G_GNUC_UNUSED) {
    return tally->kinds[KIND_TEXT];
}

static Sighting find_newest(Seed *seed, const Field *field, TallyTest *test) {
    return seed_find_cell(seed, field, seed->extents->len - 1, field->tally, test, field);
}

static const char *misfit_hint(const Field *field, const char *text) {
    unsigned kind = KIND_SET(tally_kind(text, strlen(text), field->plan.style));
    bool cut = field->pinned.kind == TYPE_DATE ? kind & KINDS_TIMED : kind & KINDS_ZONED;
    if (is_temporal(field->pinned.kind))
        return cut ? "nothing is cut off to make it fit: TIMESTAMP keeps a time, and TIMESTAMPTZ "
                     "an offset"
                   : "all cells must be real dates in one spelling: correct it, set `date_format`, "
                     "or list it in `null_values`";
    if (field->pinned.kind == TYPE_OTHER && strchr(text, ':'))
        return "nothing is cut off to make it fit: write times as 14:30:00, or widen the type";
    if (field->pinned.kind == TYPE_OTHER ||
        (column_type_is_numeric(field->pinned) && kind & KINDS_NUMERIC))
        return "nothing is rounded or cut to make it fit: correct it, or widen the type";
    if (column_type_is_numeric(field->pinned) && strpbrk(text, G_CSET_DIGITS))
        return "correct it, or say how numbers are written with `decimal_separator` and "
               "`thousands_separator`";
    return "correct it, change the type, or list it in `null_values` if it stands for no value";
}

static bool report_misfit(Seed *seed, const Field *field, Sighting cell, Diagnostics *diags) {
    diag_hint(diag_at(diags, SEVERITY_ERROR, seed_sighting_location(seed, field, cell),
                      "\"%s\" does not fit column \"%s\", which is %s", cell.text,
                      field->column.name, field->pin),
              "%s", misfit_hint(field, cell.text));
    return false;
}

static void warn_of_rounding(Seed *seed, const Field *field, Sighting cell, const char *fate,
                             Diagnostics *diags) {
    diag_hint(diag_at(diags, SEVERITY_WARNING, seed_sighting_location(seed, field, cell),
                      "\"%s\" %s to fit column \"%s\", which is %s", cell.text, fate,
                      field->column.name, field->pin),
              "to keep it as written, widen the type in `column_types`");
}

/* Engines read numbers that the reader does not, such as 1_000 and NaN. Any other word is reported
 * here, where its line is known. */
static bool check_for_engine(Seed *seed, Field *field, const Tally *part, Diagnostics *diags) {
    if (column_type_is_numeric(field->pinned) && has_text(part, NULL) &&
        !has_text(&field->tally, NULL)) {
        Sighting cell = find_newest(seed, field, has_text);
        const char *word = cell.text + strspn(cell.text, "+-");
        if (!strpbrk(word, G_CSET_DIGITS) &&
            !is_one_of(word, (const char *const[]){"NaN", "Inf", "Infinity", NULL}))
            return report_misfit(seed, field, cell, diags);
    }
    if (would_round(part, field) && !would_round(&field->tally, field))
        warn_of_rounding(seed, field, find_newest(seed, field, would_round), "is rounded", diags);
    return true;
}

bool seed_check_declared(Seed *seed, Field *field, const Tally *part, Diagnostics *diags) {
    if (field->column.not_null && part->nulls) {
        diag_hint(diag_at(diags, SEVERITY_ERROR,
                          seed_sighting_location(seed, field, find_newest(seed, field, has_null)),
                          "column \"%s\" has no value here, but it is not nullable",
                          field->column.name),
                  "fill in the cell, or remove `nullable: false`");
        return false;
    }
    if (seed_follows_dbt(seed->settings))
        return check_for_engine(seed, field, part, diags);
    Tally sum = field->tally;
    tally_add(&sum, part);
    return !misfits(&sum, field) ||
           report_misfit(seed, field, find_newest(seed, field, misfits), diags);
}

/* The reader converts a column only where every engine would arrive at the same values. */
static ColumnType type_for_engine(const Seed *seed, const Field *field) {
    const Tally *tally = &field->tally;
    ColumnType type = field->pinned;
    bool is_local_time =
        type.kind == TYPE_TIMESTAMPTZ && !field->format && !tally_is_all(tally, KINDS_ZONED);
    if (type.kind == TYPE_INTEGER && tally->traits & TRAIT_OVER_32_BITS)
        type.kind = TYPE_BIGINT;
    if (!misfits(tally, field) && !is_local_time && (type.kind != TYPE_DECIMAL || type.precision))
        return type;
    const SeedSettings *settings = seed->settings;
    bool engine_reads_them = settings->decimal_separator == '.' && !settings->thousands_separator;
    if (!engine_reads_them && column_type_is_numeric(type) && are_readable(field, tally))
        return seed_decimal_type(tally);
    return (ColumnType){.kind = TYPE_OTHER};
}

static bool choose_spelling(Seed *seed, Field *field, Diagnostics *diags) {
    Spellings ruled_out = field->tally.ruled_out;
    if ((field->format = spellings_only_format(ruled_out, seed->arena)))
        return true;
    Sighting cell = seed_find_marked(seed, field, KIND_SET(KIND_TEXT) | KINDS_NUMERIC);
    const char *first = spellings_format(ruled_out, 0, seed->arena);
    const char *second = spellings_format(ruled_out, 1, seed->arena);
    Diagnostic *error =
        diag_at(diags, SEVERITY_ERROR, seed_sighting_location(seed, field, cell),
                "dates such as \"%s\" in column \"%s\" %s", cell.text, field->column.name,
                second ? "can be read in two ways" : "do not name their century");
    if (second)
        diag_hint(error, "set the column's `date_format` to \"%s\" or \"%s\"", first, second);
    else
        diag_hint(error, "set the column's `date_format` to \"%s\", which takes 69 to 99 as 19xx",
                  first);
    return false;
}

/* The first cell of which the engine's cast would lose a part. */
static Sighting find_cut(Seed *seed, const Field *field, const Pin *pin) {
    const Chunk *chunk = &seed->cursor.chunk;
    for (size_t extent = 0;
         pin_may_lose(pin) && extent < seed->extents->len && seed_visit(seed, extent); extent++)
        for (size_t row = 0; row < chunk->row_count; row++) {
            Cell cell;
            chunk_cells(chunk, field->index, row, 1, field->use, &cell);
            if (pin_loses(pin, chunk->text + cell.start, cell.length))
                return seed_sight(seed, row, cell);
        }
    return (Sighting){0};
}

static bool check_cast_is_exact(Seed *seed, const Field *field, const Pin *pin,
                                Diagnostics *diags) {
    if (pin->has_members) {
        diag_hint(diag_at(diags, SEVERITY_ERROR, seed_name_location(seed, field),
                          "column \"%s\" cannot be %s: the engine may round its members",
                          field->column.name, field->pin),
                  "pin it as JSON or TEXT, and cast it in a model");
        return false;
    }
    Sighting cell = find_cut(seed, field, pin);
    return !cell.found || report_misfit(seed, field, cell, diags);
}

static void warn_of_cast(Seed *seed, const Field *field, const Pin *pin, Diagnostics *diags) {
    if (pin->has_members)
        diag_at(diags, SEVERITY_NOTE, seed_name_location(seed, field),
                "the members of column \"%s\" are not checked, and the engine may round them",
                field->column.name);
    Sighting cell = would_round(&field->tally, field) ? (Sighting){0} : find_cut(seed, field, pin);
    if (cell.found)
        warn_of_rounding(seed, field, cell, "may be rounded or cut", diags);
}

bool seed_settle_pinned(Seed *seed, Field *field, Diagnostics *diags) {
    const Tally *tally = &field->tally;
    Column *column = &field->column;
    if (is_temporal(field->pinned.kind))
        field->format = seed_fitting_format(field, tally);
    Pin pin = pin_parse(seed->settings, field->pin);
    if (seed_follows_dbt(seed->settings)) {
        column->type = type_for_engine(seed, field);
        column->engine_type = field->pin;
        if (column->type.kind == TYPE_OTHER)
            warn_of_cast(seed, field, &pin, diags);
        return true;
    }
    ColumnType *type = &column->type;
    *type = field->pinned;
    if (type->kind == TYPE_OTHER && !check_cast_is_exact(seed, field, &pin, diags))
        return false;
    if (pin.needs_name)
        column->engine_type = field->pin;
    if (type->kind == TYPE_INTEGER && tally->traits & TRAIT_OVER_32_BITS)
        type->kind = TYPE_BIGINT;
    if (type->kind == TYPE_DECIMAL && !type->precision)
        *type = seed_roomy_type(seed_decimal_type(tally));
    return !is_temporal(type->kind) || field->format || tally_is_all(tally, KINDS_TEMPORAL) ||
           choose_spelling(seed, field, diags);
}

ColumnType seed_roomy_type(ColumnType type) {
    if (type.kind == TYPE_DECIMAL)
        type.precision = MAX(type.precision, ROOMY_PRECISION);
    return type;
}
