/* Opens a seed: runs the steps of the first reading in order. */
#include "base/path.h"
#include "seed/reader.h"

size_t seed_suffix_length(const char *path) {
    const char *const suffixes[] = {".csv", ".tsv", ".csv.gz", ".tsv.gz"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (path_suffix_length(path, suffixes[i]))
            return strlen(suffixes[i]);
    return 0;
}

static Seed *seed_new(const SeedInput *input, const SeedSettings *settings) {
    Arena *arena = arena_new();
    Seed *seed = arena_create(arena, Seed);
    seed->arena = arena;
    seed->settings = settings;
    seed->input = input ? input : &seed->own_input;
    seed->own_input.descriptor = -1;
    seed->intruder = -1;
    seed->layout = (Layout){.input = seed->input,
                            .settings = settings,
                            .syntax = {.quote = settings->quote,
                                       .escape = settings->escape,
                                       .trim = settings->trim,
                                       .spaced = settings->quote_after_space,
                                       .vector_bits = settings->tuning.vector_bits}};
    seed->cursor.chunk.layout = &seed->layout;
    seed->extents = g_array_new(false, false, sizeof(Extent));
    return seed;
}

void seed_close(Seed *seed) {
    if (!seed)
        return;
    chunk_clear(&seed->cursor.chunk);
    g_array_unref(seed->extents);
    seed_input_close(&seed->own_input);
    arena_free(seed->arena);
}

static bool plan_fields(Seed *seed, bool spellings, Diagnostics *diags) {
    for (Field *field = seed->fields; field < seed->fields + seed->layout.most_cells; field++) {
        if (!seed_plan_field(seed, field, diags))
            return false;
        field->plan.spellings |= spellings && !field->pin;
    }
    return true;
}

/* Spreadsheets save columns that were once touched, with no name and no values. */
static bool is_leftover(const Seed *seed, const Field *field) {
    return field->unnamed && !field->tally.values && !field->declared &&
           !seed_follows_dbt(seed->settings);
}

static void infer(const Seed *seed, Field *field) {
    seed_infer(seed, field);
    if (field->index >= seed->stays_text_count || !seed->stays_text[field->index] ||
        field->column.type.kind == TYPE_VARCHAR)
        return;
    field->column.type = (ColumnType){.kind = TYPE_VARCHAR};
    field->format = NULL;
    field->reason = "dbt takes its quotes for text";
}

static bool settle_columns(Seed *seed, Diagnostics *diags) {
    unsigned count = seed->layout.most_cells;
    seed->columns.items = arena_array(seed->arena, Column, count);
    seed->sources = arena_array(seed->arena, Field *, count);
    for (Field *field = seed->fields; field < seed->fields + count; field++) {
        if (is_leftover(seed, field))
            continue;
        if (!field->pin)
            infer(seed, field);
        else if (!seed_settle_pinned(seed, field, diags))
            return false;
        seed->sources[seed->columns.count] = field;
        seed->columns.items[seed->columns.count++] = field->column;
    }
    seed_advise_on_names(seed, diags);
    for (unsigned i = 0; i < seed->columns.count; i++) {
        Field *field = seed->sources[i];
        if (!field->pin && field->column.type.kind == TYPE_VARCHAR) {
            if (!field->reason)
                seed_advise(seed, field, diags);
            field->use = CELLS_AS_TEXT;
        }
    }
    if (diags && seed->rows && seed->columns.count && !seed_follows_dbt(seed->settings)) {
        seed_raise_doubts(seed, diags);
        seed_warn_of_strays(seed, diags);
    }
    return true;
}

static bool read_input(Seed *seed, bool spellings, Digest *digest, Diagnostics *diags) {
    bool read = seed_read_header(seed, diags) && seed_name_fields(seed, diags) &&
                plan_fields(seed, spellings, diags) && seed_survey(seed, digest, diags) &&
                seed_check_header(seed, diags) && seed_input_check(seed->input, diags) &&
                settle_columns(seed, diags);
    chunk_clear(&seed->cursor.chunk); /* a project may keep thousands of seeds open */
    seed->cursor = (Cursor){.chunk.layout = &seed->layout};
    return read;
}

Seed *seed_open(const Workspace *workspace, const char *path, const SeedSettings *settings,
                Diagnostics *diags) {
    g_autoptr(Seed) seed = seed_new(NULL, settings);
    SeedInput *input = &seed->own_input;
    if (!seed_input_open(input, workspace, path, settings, diags))
        return NULL;
    bool coded = seed_input_is_coded(input, settings);
    if (coded && !(seed_input_digest(input, settings->tuning, &seed->digest, diags) &&
                   seed_input_decode(input, settings, diags)))
        return NULL;
    seed_guess_quoting(seed, diags);
    bool read = read_input(seed, false, coded ? &(Digest){0} : &seed->digest, diags);
    return read ? g_steal_pointer(&seed) : NULL;
}

Seed *seed_reopen(const Seed *seed, const SeedSettings *settings, bool spellings) {
    g_autoptr(Seed) other = seed_new(seed->input, settings);
    return read_input(other, spellings, &other->digest, NULL) ? g_steal_pointer(&other) : NULL;
}

Columns seed_columns(const Seed *seed) {
    return seed->columns;
}

int64_t seed_row_count(const Seed *seed) {
    return seed->rows;
}

int64_t seed_dropped_rows(const Seed *seed) {
    return seed->dropped_rows;
}

const char *seed_type_reason(const Seed *seed, unsigned column) {
    return seed->sources[column]->reason;
}

/* The ending of the name counts too, since it decides how the bytes are read. */
static Hash hash_load(const char *path, Digest digest, const SeedSettings *settings) {
    g_autoptr(GString) text = g_string_new_len((const char *)&digest, sizeof digest);
    g_string_append(text, path + strlen(path) - seed_suffix_length(path));
    seed_settings_describe(text, settings);
    return text_hash(text->str, text->len);
}

bool seed_hash(const Workspace *workspace, const char *path, const SeedSettings *settings,
               Hash *out, Diagnostics *diags) {
    g_auto(SeedInput) input;
    Digest digest;
    if (!seed_input_open(&input, workspace, path, settings, diags) ||
        !seed_input_digest(&input, settings->tuning, &digest, diags) ||
        !seed_input_check(&input, diags))
        return false;
    *out = hash_load(path, digest, settings);
    return true;
}

Hash seed_loaded_hash(const Seed *seed) {
    return hash_load(seed->input->path, seed->digest, seed->settings);
}

Hash seed_settings_hash(const SeedSettings *settings) {
    return hash_load("", (Digest){0}, settings);
}
