/* What loading a seed would change: in its table, or since a commit. Nothing is written. */
#pragma once

#include "project/project.h"

typedef enum {
    CHANGE_SEED_ADDED,
    CHANGE_SEED_REMOVED,
    CHANGE_COLUMN_ADDED,
    CHANGE_COLUMN_REMOVED,
    CHANGE_COLUMN_RENAMED, /* in its letters' case; any other new name is a new column */
    CHANGE_COLUMN_TYPE,
    CHANGE_COLUMN_ORDER,
    CHANGE_ROW_ADDED,
    CHANGE_ROW_REMOVED,
    CHANGE_CELL,
    CHANGE_ROW_ORDER, /* reported only when the rows are otherwise the same */
} ChangeKind;

/* Strings that do not apply are NULL, as is a cell's NULL. A whole row is a line of CSV. */
typedef struct {
    ChangeKind kind;
    uint64_t line; /* in the file; for a removed row, in the old file; 0 for none */
    const char *key, *column, *old, *new;
} Change;

typedef struct {
    const char *name;
    GPtrArray *changes;              /* of Change; may be NULL */
    int64_t added, removed, changed; /* rows, listed or not */
    bool is_cut;                     /* the limit kept some rows from being listed */
    const char *key_column;          /* by which changed rows were paired, or NULL */
    GPtrArray *downstream;           /* of Node: the models that read it, parents first */
} SeedDiff;

static inline bool seed_diff_is_different(const SeedDiff *diff) {
    return diff->changes || diff->is_cut;
}

typedef struct {
    const char *against; /* a git revision, or NULL for the target */
    size_t limit;        /* rows listed for each of added, removed and changed */
    bool all_seeds;      /* the seeds given are all the project's, so others have been removed */
} DiffOptions;

/* A list of SeedDiff in the arena, or NULL if there is nothing to compare with. A seed that cannot
 * be read adds an error and is left out. */
GPtrArray *diff_seeds(const Project *project, const GPtrArray *seeds, const DiffOptions *options,
                      Arena *arena, Diagnostics *diags);

/* "row added", "type changed" ... */
const char *change_kind_name(ChangeKind kind);
