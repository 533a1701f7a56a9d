/* Spreads independent pieces of work over the cores. */
#pragma once

#include <stddef.h>

/* The cores that this process may use. */
unsigned parallel_cores(void);

/* Calls `work` once for each index below `count`, in any order, and returns when all are done.
 * `worker` is below `workers` and tells the threads apart; the caller's thread is worker 0. */
typedef void ParallelWork(size_t index, unsigned worker, void *data);
void parallel_for(size_t count, unsigned workers, ParallelWork *work, void *data);
