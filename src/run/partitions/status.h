/* What the target holds of incremental models. */
#pragma once

#include "run/run.h"

/* Text for people; each part but `state` may be NULL. Ranges are as "2025-01-01..2025-02-01". */
typedef struct {
    const Node *node;
    const char *state;
    const char *granularity, *covered;
    const char *gaps; /* between the covered ranges, counting what was since rebuilt upstream */
    const char *last_run;
} ModelStatus;

/* A ModelStatus for each incremental model of `nodes`, in the arena. NULL on error. */
GPtrArray *status_read(const Project *project, const GPtrArray *nodes, Arena *arena,
                       Diagnostics *diags);
