/* Brings new rows into a table that exists: what incremental models and snapshots have in common.
 * The steps are merge_stage, merge_fit_columns and merge_apply, and then always merge_finish. */
#pragma once

#include "project/incremental.h"
#include "run/task.h"

/* A column that the table will have. */
typedef struct {
    const char *sql;     /* its name */
    const char *type;    /* in the engine's words */
    const Column *kept;  /* as the table has it now, or NULL if it is added */
    const Column *given; /* as the new rows have it, or NULL if they lack it */
} MergeColumn;

typedef struct {
    Task *task;
    Session *session;
    CatalogEntry existing;
    Columns table;      /* the columns that it has now */
    const char *staged; /* the SQL name of the new rows, or NULL until they are staged */
    Columns given;      /* their columns */
    int64_t rows;       /* how many they are */
    GPtrArray *columns; /* of MergeColumn */
    bool reshaped;      /* a column is dropped or changes its type */
} Merge;

/* What happens to the table's rows. The zero value leaves them and adds all the new ones. */
typedef struct {
    const char *table_alias; /* may be NULL where there is no `match` */
    const char *rows_alias;
    const char *remove; /* a condition on the table's rows: these are deleted first */
    /* Or a condition on both: a new row that meets it updates the old one instead of being added.
     * No two new rows may match one old row. */
    const char *match;
    GPtrArray *updates; /* of MergeColumn: what a match changes */
} MergeRule;

/* rows.c */

/* Starts on the node's table, which exists. */
bool merge_start(Merge *merge, Task *task, CatalogEntry existing);
/* Runs `select` once and sets its rows aside. */
bool merge_stage(Merge *merge, const MappedText *select);
/* Gives the table its columns and its new rows. A failure leaves it as it was. */
bool merge_apply(Merge *merge, const MergeRule *rule);
/* Removes the staged rows. Returns `ok`, unless that fails. */
bool merge_finish(Merge *merge, bool ok);
/* The columns of a query, in the task's arena. */
bool merge_describe(Merge *merge, const char *select, Columns *out);
/* The first row of a query of smelt's own, if it has one. NULL on error. */
const Rows *merge_probe(Merge *merge, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* columns.c */

/* Settles the table's columns. A value, old or new, that its column's type would change makes the
 * type wider, or failing that is an error. */
bool merge_fit_columns(Merge *merge, SchemaChange on_change);
/* Maps names to Column as the engine matches them, for merge_find. It dies with the task. */
GHashTable *merge_index(Task *task, Columns columns);
const Column *merge_find(Task *task, GHashTable *index, const char *name);
