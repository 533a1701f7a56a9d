/* Numbered jobs that threads do ahead of one consumer, who takes the results in order. At most
 * `window` jobs are begun and not yet released, so results fit in that many slots. */
#pragma once

#include "base/parallel.h"

#include <glib.h>

typedef struct Ahead Ahead;

/* Starts `helpers` threads, which are workers 1 and up. The consumer is worker 0. */
Ahead *ahead_start(size_t count, unsigned window, unsigned helpers, ParallelWork *work, void *data);
/* Returns when the oldest job that is not released is done. The caller does jobs meanwhile. */
void ahead_wait(Ahead *ahead);
/* Frees that job's slot for a later job. */
void ahead_release(Ahead *ahead);
/* Waits for the jobs that are running, and drops the rest. */
void ahead_stop(Ahead *ahead);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ahead, ahead_stop)
