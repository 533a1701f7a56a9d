/* Settings of the models that add to a table instead of replacing it. */
#pragma once

#include "base/source.h"

typedef enum {
    GRAIN_HOUR,
    GRAIN_DAY,
    GRAIN_WEEK,
    GRAIN_MONTH,
    GRAIN_QUARTER,
    GRAIN_YEAR
} Granularity;
/* As users write them, ending in NULL. */
extern const char *const GRANULARITY_NAMES[];

/* A table that is rebuilt a range of time at a time. */
typedef struct Partitioning {
    Span span;
    const char *event_time_column; /* of the input, or NULL */
    const char *partition_column;  /* of the output */
    Granularity granularity;
    unsigned lookback; /* partitions */
} Partitioning;

typedef enum { STRATEGY_APPEND, STRATEGY_DELETE_INSERT, STRATEGY_MERGE } MergeStrategy;
typedef enum {
    CHANGE_IGNORE,
    CHANGE_FAIL,
    CHANGE_APPEND_NEW_COLUMNS,
    CHANGE_SYNC_ALL_COLUMNS
} SchemaChange;

/* A table that takes the rows which its SQL picks when compiled as incremental. Lists hold SQL. */
typedef struct Merging {
    MergeStrategy strategy;
    GPtrArray *unique_key;
    GPtrArray *predicates; /* further conditions for a row of the table to be replaced */
    /* What the predicates call the table and, for STRATEGY_MERGE, the new rows; or NULL. */
    const char *table_alias, *rows_alias;
    GPtrArray *update_columns, *exclude_columns;
    SchemaChange on_schema_change;
} Merging;

typedef enum { DELETES_IGNORE, DELETES_INVALIDATE, DELETES_NEW_RECORD } HardDeletes;

/* A table that keeps every version of each row. Strings and lists hold SQL. */
typedef struct Snapshot {
    GPtrArray *unique_key;
    bool by_timestamp;        /* a change shows in updated_at, not in check_columns */
    const char *updated_at;   /* or NULL */
    GPtrArray *check_columns; /* NULL means all */
    HardDeletes hard_deletes;
    const char *valid_to_current; /* stands for NULL in the current version, or NULL */
    /* The names of the added columns. */
    const char *scd_id_name, *updated_at_name, *valid_from_name, *valid_to_name, *is_deleted_name;
} Snapshot;
