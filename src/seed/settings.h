/* How one seed file is read. A front end fills this in. */
#pragma once

#include "base/column.h"
#include "base/yaml.h"

/* What the user declared about a column. Names match the header ignoring case. */
typedef struct {
    const char *name;
    Span span;
    const char *type; /* as written, or NULL to infer it */
    const char *date_format;
    bool not_null;
} SeedColumn;

/* The rules that a file is read by, before the user's settings. */
typedef enum {
    SEED_RULES_SMELT,
    SEED_RULES_DBT_COPY,   /* dbt-duckdb's `fast` load */
    SEED_RULES_DBT_INSERT, /* dbt everywhere else */
} SeedRules;

/* Stands for a separator, quote or escape that the file does not have. UTF-8 never holds it. */
enum { SEED_NO_CHARACTER = 0xFF };

/* How the work is divided. No value depends on it, and tests vary it to prove that. */
typedef struct {
    size_t block_size;    /* bytes that one thread reads at a time */
    unsigned batch_rows;  /* the most rows in a batch */
    unsigned threads;     /* 0 for one on each core */
    unsigned vector_bits; /* the widest vector instructions to use; 0 for none */
} SeedTuning;

typedef struct SeedSettings {
    SeedRules rules;
    GPtrArray *columns; /* of SeedColumn */
    bool fold_names;    /* header names that are plain identifiers go to lower case */
    bool guess_quoting; /* as DuckDB does for dbt, unless a setting says how the file is written */
    bool on_duckdb;     /* in a dbt project, whose names of types are the engine's */
    bool quote_after_space; /* a quote opens a cell after one space, as it does to DuckDB */

    /* What seed_settings_read fills in; docs/seeds.md describes each. Strings may be NULL. */
    uint8_t delimiter; /* 0 leaves it to the header */
    uint8_t quote, escape, decimal_separator;
    bool trim, pad_rows, keep_empty_strings;
    int64_t skip_rows;
    GPtrArray *null_values;
    const char *encoding, *thousands_separator, *date_format, *timestamp_format, *default_type;

    SeedTuning tuning;
} SeedSettings;

/* The keys that seed_settings_read knows, ending in NULL. */
extern const char *const SEED_SETTING_KEYS[];

SeedSettings *seed_settings_new(Arena *arena, SeedRules rules);
/* Applies those entries of `map` that SEED_SETTING_KEYS names, and passes over the others. The map
 * must outlive the settings. */
bool seed_settings_read(SeedSettings *settings, Arena *arena, const Yaml *map, Diagnostics *diags);
/* Appends all that the result of reading depends on, for a hash. */
void seed_settings_describe(GString *out, const SeedSettings *settings);

static inline bool seed_follows_dbt(const SeedSettings *settings) {
    return settings->rules != SEED_RULES_SMELT;
}
