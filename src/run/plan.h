/* What has to wait for what in a run. */
#pragma once

#include "project/project.h"

typedef struct Step {
    unsigned index;
    unsigned rank;    /* in the plan's order */
    const Node *node; /* to run, or NULL for a step that only passes on what it waits for */
    GPtrArray *needs, *followers; /* of Step */
    bool forgives; /* it waits for its needs, but their failure does not reach its followers */
} Step;

/* The steps, in the order in which one thread would take them. `selected` is by node index. A node
 * waits for its ancestors, through nodes that are not selected too, and for their data tests; a
 * model also waits for its unit tests. */
GPtrArray *plan_make(const Project *project, const bool *selected, Arena *arena);
