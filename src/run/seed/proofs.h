/* Proof that loading a seed would change nothing: its file and settings hash as they did, and its
 * table has the stamp that it had after the load. Proofs are kept in a file in the target folder.
 *
 * A server stamps each table. A DuckDB file has one stamp for all, so there the proofs are carried
 * over smelt's own writes to other tables, and are void after any SQL of the user's. */
#pragma once

#include "run/task.h"

#include "base/text.h"

typedef struct SeedProofs SeedProofs;

/* What a load did. */
typedef struct {
    int64_t rows, dropped_rows;
    bool warned;
} SeedLoad;

/* The life of a run's proofs, in this order. `new` comes before any target is opened, `confirm`
 * between opening the targets and writing to them, and `save` after they are closed. */
SeedProofs *seed_proofs_new(const Run *run);
/* Whether every node is a proven seed, so that the run has no need to open a target. */
bool seed_proofs_cover_run(SeedProofs *proofs);
void seed_proofs_confirm(SeedProofs *proofs);
void seed_proofs_save(SeedProofs *proofs, Diagnostics *diags);
void seed_proofs_free(SeedProofs *proofs);

/* Whether a seed has a proof that nothing has belied so far. This reads no file. */
bool seed_proofs_may_hold(const SeedProofs *proofs, const Node *node);
/* Whether the task's seed need not be loaded. If so, `out` is its last load. */
bool seed_proofs_check(Task *task, SeedLoad *out);
/* Notes a load that has been committed. `hash` is the seed's. */
void seed_proofs_record(Task *task, Hash hash, SeedLoad load);
