/* Pipelines across engines. A node reads an input that lives on another target from a copy on its
 * own: a table, or on DuckDB for what comes from Spark, a view of a Parquet file.
 *
 * A copy is made once in a run, before its first reader starts. It is kept for later runs only if
 * the original is a table whose state proves that smelt has not written it since. */
#pragma once

#include "run/task.h"

typedef struct Transfers Transfers;

/* NULL if the whole project is on one database. */
Transfers *transfers_new(const Project *project);
/* Accepts NULL. */
void transfers_free(Transfers *transfers);

/* Whether running the node writes a copy. */
bool transfer_is_needed(const Node *node);
/* Brings the copies that the task's node reads up to date. Call it outside any transaction. */
bool transfer_inputs(Task *task);
/* A Compilation's `substitute`, for one whose data is the task. */
const char *transfer_reference(Compilation *compilation, const Node *node);

/* `state`, which may be NULL, as it is to be stored with new rows of the task's relation: marked,
 * if a copy can be made of them, so that it differs from all before it. */
const char *transfer_mark_state(Task *task, const char *state);
