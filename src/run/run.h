/* Builds and tests selected nodes on their targets. */
#pragma once

#include "project/project.h"

typedef struct {
    bool full_refresh;
    bool adopt;        /* may replace relations that smelt did not make */
    bool keep_history; /* an incremental model keeps its rows although its definition changed */
    bool fail_fast;    /* the first failure skips all that has not started */
    bool warn_error;   /* a warning fails its node */
    bool load_seeds;   /* also load the seeds that the selection needs and the target lacks */
    bool compile_only; /* compile each node and build nothing */
    size_t show_rows;  /* rows of each seed to put in its result */
    const char *event_time_start, *event_time_end; /* as the user wrote them, or NULL */
    const EngineAccess *access;                    /* NULL for what the nodes need */
    unsigned threads;                              /* 0 for the target's */
    const GPtrArray *idle_ids;                     /* for the report */
} RunOptions;

/* Told of progress by one thread at a time. Results arrive in graph order, whatever the timing. */
typedef struct RunObserver {
    void (*finished)(struct RunObserver *observer, const NodeResult *result);
    /* A long load is `fraction` of the way through. */
    void (*progress)(struct RunObserver *observer, const Node *node, double fraction);
    void (*log)(struct RunObserver *observer, const char *line);
} RunObserver;

typedef struct Run Run;

/* `nodes` is a selection, parents first. It and the other arguments outlive the run. */
Run *run_new(const Project *project, const GPtrArray *nodes, const RunOptions *options,
             RunObserver *observer);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* The nodes that the run has work for. */
const GPtrArray *run_nodes(const Run *run);

/* Opens the targets and readies their schemas. On failure no node has been touched. */
bool run_start(Run *run, Diagnostics *diags);
/* Runs the hooks and the nodes, closes the targets and writes the local state. `diags` gets what
 * belongs to no node. The report lives as long as the run. */
const RunReport *run_execute(Run *run, Diagnostics *diags);
