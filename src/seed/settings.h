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

typedef struct SeedSettings {
    SeedRules rules;
    GPtrArray *columns; /* of SeedColumn */
    bool fold_names;    /* header names that are plain identifiers go to lower case */
} SeedSettings;

/* The keys that seed_settings_read knows, ending in NULL. */
extern const char *const SEED_SETTING_KEYS[];

SeedSettings *seed_settings_new(Arena *arena, SeedRules rules);
/* Applies those entries of `map` that SEED_SETTING_KEYS names, and passes over the others. The map
 * must outlive the settings. */
bool seed_settings_read(SeedSettings *settings, Arena *arena, const Yaml *map, Diagnostics *diags);
