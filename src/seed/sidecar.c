/* Writes the sidecar that pins a seed's types. Dates and numbers in another spelling are pinned
 * too, with the setting that reads them, where the whole file allows only one reading. */
#include "seed/reader.h"

static bool is_inferred_text(const Field *field) {
    return !field->pin && field->column.type.kind == TYPE_VARCHAR;
}

/* How many text columns `other` reads as numbers; 0 if it would read any number differently. */
static unsigned count_gains(const Seed *seed, const Seed *other) {
    const SeedSettings *was = seed->settings, *now = other->settings;
    unsigned gains = 0;
    if (other->columns.count != seed->columns.count)
        return 0;
    for (unsigned i = 0; i < seed->columns.count; i++) {
        const Field *field = seed->sources[i];
        bool numeric = column_type_is_numeric(other->columns.items[i].type);
        if (column_type_is_numeric(field->column.type) &&
            (!numeric || (field->tally.scale && was->decimal_separator != now->decimal_separator)))
            return 0;
        gains += numeric && is_inferred_text(field);
    }
    return gains;
}

/* Whether every column that is a number to `rival` is one to `best`. */
static bool covers(const Seed *best, const Seed *rival) {
    for (unsigned i = 0; i < best->columns.count; i++)
        if (column_type_is_numeric(rival->columns.items[i].type) &&
            !column_type_is_numeric(best->columns.items[i].type))
            return false;
    return true;
}

static SeedSettings *with_style(const Seed *seed, NumeralStyle style, Arena *arena) {
    SeedSettings *settings = arena_create(arena, SeedSettings);
    *settings = *seed->settings;
    settings->decimal_separator = style.point;
    settings->thousands_separator = style.thousands;
    return settings;
}

/* The settings under which the most columns are numbers. "1,234" alone settles nothing, as both
 * ways to take the comma read it. */
static const SeedSettings *choose_style(const Seed *seed, unsigned styles, Arena *arena) {
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func((GDestroyNotify)seed_close);
    const Seed *best = NULL;
    for (unsigned i = 0; SEED_NUMERAL_STYLES[i].point; i++) {
        if (!(styles >> i & 1))
            continue;
        Seed *trial = seed_reopen(seed, with_style(seed, SEED_NUMERAL_STYLES[i], arena), false);
        if (!trial)
            continue;
        g_ptr_array_add(trials, trial);
        if (count_gains(seed, trial) > (best ? count_gains(seed, best) : 0))
            best = trial;
    }
    if (!best)
        return seed->settings;
    LIST_EACH (Seed, rival, trials) {
        unsigned gains = count_gains(seed, rival);
        if (gains && rival->settings->decimal_separator != best->settings->decimal_separator &&
            (gains == count_gains(seed, best) || !covers(best, rival)))
            return seed->settings;
    }
    return best->settings;
}

static void append_setting(GString *out, const char *key, const char *value) {
    if (!value)
        return;
    g_string_append_printf(out, "%s: ", key);
    yaml_append_string(out, value);
    g_string_append_c(out, '\n');
}

/* A pinned column takes more spellings of dates than an inferred one. */
static TypeKind pinned_kind(const Field *field, const char **format, Arena *arena) {
    const Tally *tally = &field->tally;
    if (!is_inferred_text(field) || !tally->values)
        return field->column.type.kind;
    if (tally_is_all(tally, KINDS_DATES))
        return TYPE_DATE;
    if (tally_is_all(tally, KINDS_SPACED))
        return TYPE_TIMESTAMP;
    if (field->plan.spellings && tally_is_all(tally, KIND_SET(KIND_TEXT)))
        *format = spellings_only_format(tally->ruled_out, arena);
    return *format ? moment_format_type(*format) : TYPE_VARCHAR;
}

/* Returns the type that it pins. */
static TypeKind append_column(GString *out, const Field *field, Arena *arena) {
    Column column = field->column;
    const char *format = field->format;
    column.type.kind = pinned_kind(field, &format, arena);
    column.type = seed_roomy_type(column.type);
    append_setting(out, "  - name", column.name);
    if (column.type.kind == TYPE_VARCHAR)
        append_setting(out, "    type", "TEXT");
    else if (column.engine_type)
        append_setting(out, "    type", column.engine_type);
    else
        g_string_append_printf(out, "    type: %s\n", column_type_name(column.type).text);
    append_setting(out, "    date_format", format);
    return column.type.kind;
}

char *seed_sidecar_text(Seed *seed, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    unsigned styles = 0;
    bool dates = false;
    for (unsigned i = 0; i < seed->columns.count; i++) {
        if (!is_inferred_text(seed->sources[i]))
            continue;
        Look look = seed_look(seed, seed->sources[i]);
        styles |= look.like == LOOKS_LIKE_NUMBERS ? look.styles : 0;
        dates |= look.like == LOOKS_LIKE_DATES;
    }
    const SeedSettings *settings = choose_style(seed, styles, arena);
    g_autoptr(Seed) better =
        dates || settings != seed->settings ? seed_reopen(seed, settings, dates) : NULL;
    const Seed *read = better ? better : seed;

    GString *out = g_string_new(NULL);
    append_setting(out, "decimal_separator", read->settings->decimal_separator == ',' ? "," : NULL);
    append_setting(out, "thousands_separator", read->settings->thousands_separator);
    g_string_append(out, "columns:\n");
    for (unsigned i = 0; i < read->columns.count; i++)
        if (append_column(out, read->sources[i], arena) != TYPE_VARCHAR && i < seed->columns.count)
            diagnostics_drop_warning(diags, seed->sources[i]->warning);
    return g_string_free(out, false);
}
