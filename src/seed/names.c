/* Gives each column of a seed a name of its own, and matches the user's declarations to them. */
#include "seed/reader.h"

enum { NAMES_TO_WARN_OF = 20 };

/* A name without its case. */
static char *name_key(Arena *arena, const char *name) {
    return arena_take(arena,
                      g_str_is_ascii(name) ? g_ascii_strdown(name, -1) : g_utf8_casefold(name, -1));
}

static bool is_identifier(const char *name) {
    return !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

/* dbt counts a to z, then aa, bb and so on. */
static const char *invent_name(Seed *seed, unsigned index) {
    if (!seed_follows_dbt(seed->settings))
        return arena_printf(seed->arena, "column_%u", index + 1);
    return arena_take(seed->arena, g_strnfill(index / 26 + 1, (char)('a' + index % 26)));
}

typedef struct {
    Field *field;
    unsigned repeats;
} Namesake;

static void add_name(Seed *seed, GHashTable *names, Field *field) {
    Arena *arena = seed->arena;
    const char *wanted = field->column.name;
    char *key = name_key(arena, wanted);
    for (Namesake *first = g_hash_table_lookup(names, key); g_hash_table_contains(names, key);) {
        field->column.name = arena_printf(arena, "%s_%u", wanted, ++first->repeats + 1);
        key = name_key(arena, field->column.name);
    }
    Namesake *entry = arena_create(arena, Namesake);
    entry->field = field;
    g_hash_table_insert(names, key, entry);
    if (seed->settings->fold_names && is_identifier(field->column.name))
        field->column.name = key;
}

static Field *find_field(Seed *seed, GHashTable *names, const char *name) {
    Namesake *entry = g_hash_table_lookup(names, name_key(seed->arena, name));
    return entry ? entry->field : NULL;
}

static bool add_names(Seed *seed, GHashTable *names, Diagnostics *diags) {
    bool dbt = seed_follows_dbt(seed->settings);
    Field *end = seed->fields + seed->layout.most_cells;
    for (Field *field = seed->fields; field < end; field++) {
        if ((field->unnamed = !field->column.name))
            field->column.name = invent_name(seed, field->index);
        if (field->unnamed && !dbt)
            continue;
        const Field *first = dbt ? NULL : find_field(seed, names, field->column.name);
        if (first) {
            diag_hint(diag_at(diags, SEVERITY_ERROR, seed_name_location(seed, field),
                              "columns %u and %u are both called \"%s\"", first->index + 1,
                              field->index + 1, first->column.name),
                      "rename one: names must differ in more than their case");
            return false;
        }
        add_name(seed, names, field);
    }
    /* An invented name yields to those in the header. */
    for (Field *field = seed->fields; field < end && !dbt; field++)
        if (field->unnamed)
            add_name(seed, names, field);
    return true;
}

static void report_unmatched(Seed *seed, const SeedColumn *declared, Diagnostics *diags) {
    Diagnostic *problem =
        diag_at(diags, seed_follows_dbt(seed->settings) ? SEVERITY_WARNING : SEVERITY_ERROR,
                declared->span.source ? location_of_span(declared->span)
                                      : location_of_file(seed->input->path),
                "the header of %s has no column \"%s\"", seed->input->path, declared->name);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (unsigned i = 0; i < seed->layout.most_cells; i++)
        if (!seed->fields[i].declared)
            g_ptr_array_add(known, (char *)seed->fields[i].column.name);
    diag_suggest(problem, declared->name, known);
}

bool seed_name_fields(Seed *seed, Diagnostics *diags) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    if (!add_names(seed, names, diags))
        return false;
    bool dbt = seed_follows_dbt(seed->settings);
    g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
    LIST_EACH (SeedColumn, declared, seed->settings->columns) {
        Field *field = find_field(seed, names, declared->name);
        if (!field)
            g_ptr_array_add(unmatched, declared);
        else if (field->declared && !dbt)
            return diag_fail(diags, declared->span, "column \"%s\" is declared twice",
                             declared->name);
        else if (!field->declared || g_str_equal(declared->name, field->column.name))
            field->declared = declared;
    }
    for (unsigned i = 0; i < MIN(unmatched->len, NAMES_TO_WARN_OF); i++)
        report_unmatched(seed, unmatched->pdata[i], diags);
    return dbt || !unmatched->len;
}

void seed_advise_on_names(const Seed *seed, Diagnostics *diags) {
    const SeedSettings *settings = seed->settings;
    if (seed_follows_dbt(settings))
        return;
    bool all_declared = list_length(settings->columns) && !settings->default_type;
    for (unsigned i = 0, warnings = 0; i < seed->columns.count && warnings < NAMES_TO_WARN_OF;
         i++) {
        const Field *field = seed->sources[i];
        if (field->declared || !(field->unnamed || all_declared))
            continue;
        warnings++;
        Location place = seed_name_location(seed, field);
        if (field->unnamed)
            diag_hint(diag_at(diags, SEVERITY_WARNING, place,
                              "column %u has no name, so it is called \"%s\"", field->index + 1,
                              field->column.name),
                      "name it in the header; if the header is further down, set `skip_rows`");
        else
            diag_hint(diag_at(diags, SEVERITY_WARNING, place,
                              "the file has drifted from its sidecar, which lacks column \"%s\"",
                              field->column.name),
                      "its type is inferred; add it to `columns` to pin it");
    }
}
