/* Reads a run's first seed while its target is being opened, which takes one core a long time. */
#pragma once

#include "run/task.h"
#include "seed/seed.h"

typedef struct SeedAhead SeedAhead;

/* NULL if no seed is sure to be loaded. The run must have its proofs. */
SeedAhead *seed_ahead_start(const Run *run);
void seed_ahead_free(SeedAhead *ahead);

/* seed_open for the task's seed, or its outcome if that was read ahead. */
Seed *seed_ahead_open(Task *task);
