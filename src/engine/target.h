/* Where a project is built: a target of smelt.yml, or an output of a dbt profile. */
#pragma once

#include "base/source.h"
#include "engine/dialect.h"

typedef struct {
    const char *key, *value;
} Setting;

typedef struct {
    const char *name;
    Span span;
    const Dialect *dialect;
    const char *catalog; /* DuckDB: target_duckdb_catalog; PostgreSQL: NULL; Spark: as given */
    const char *schema;
    /* DuckDB: the file's absolute path, or ":memory:". PostgreSQL: `url`, or NULL. Spark:
     * `connect_url`. */
    const char *location;
    /* Of Setting, applied on opening: libpq's keywords (host, user, dbname ...), or DuckDB's
     * start-up options. */
    GPtrArray *options;
    GPtrArray *settings; /* of Setting, each SET in every session */
    GPtrArray *setup;    /* statements run once after opening, such as ATTACH */
    unsigned threads;    /* nodes built at once, or 0 for the default */
    /* The project has a large seed, and no hook that could alter its table. Set on opening. */
    bool is_bulky;
} Target;

/* The name that DuckDB gives the database at `location`. */
const char *target_duckdb_catalog(Arena *arena, const char *location);

/* Text that is equal for targets known to be one database. Two on one DuckDB file must share an
 * engine, since its lock does not keep out a second one in the same process. */
static inline const char *target_database_key(const Target *target) {
    return target->dialect->embedded ? target->location : target->name;
}
