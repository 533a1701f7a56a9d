/* Takes the steps of a plan on several threads. It knows nothing of engines or results. */
#pragma once

#include "run/plan.h"

typedef struct {
    /* Runs a node, or if `blocked`, passes over it because something it needs has failed. Returns
     * whether its followers may run. Threads call this at once. */
    bool (*take)(const Node *node, bool blocked, unsigned worker, void *data);
    /* Called for each node once it is done: by one thread at a time, in the plan's order. */
    void (*done)(const Node *node, void *data);
    void *data;
} Worker;

void scheduler_run(const GPtrArray *plan, unsigned threads, const Worker *worker);
