/* What became of a node in a run. */
#pragma once

#include "engine/engine.h"
#include "project/node.h"

typedef enum {
    STATUS_PENDING, /* not selected, or not reached yet */
    STATUS_SUCCESS, /* built, or a test that passed */
    STATUS_WARN,    /* a test that only warns */
    STATUS_FAIL,    /* a test that failed */
    STATUS_ERROR,
    STATUS_SKIPPED,
} Status;

typedef struct {
    const Node *node;
    Status status;
    int64_t rows;              /* written, or -1 */
    int64_t failures;          /* of a test, or -1 */
    bool unchanged;            /* proven up to date, so nothing was done */
    bool recreated;            /* under a full refresh */
    char *note;                /* a few words for its line of output, or NULL */
    char *compiled;            /* its SQL, or NULL */
    Rows *sample;              /* rows to show under its line: offending values, a diff; or NULL */
    Arena *arena;              /* holds the sample, or NULL */
    int64_t started, finished; /* microseconds since 1970 */
    unsigned worker;
    Diagnostics diags;
} NodeResult;

typedef struct {
    const Hook *hook;
    bool ok;
    int64_t started, finished;
} HookResult;

/* The results of a run. */
typedef struct {
    GPtrArray *results; /* of NodeResult, in graph order */
    int64_t started, finished;
    GPtrArray *hooks;          /* of HookResult: those of the run's own that have run */
    const GPtrArray *idle_ids; /* of what was selected and needs no work; or NULL */
} RunReport;

/* The run's own hooks count too, and a failed test counts as failed. */
typedef struct {
    unsigned succeeded, warned, failed, skipped;
} StatusCounts;
StatusCounts run_report_counts(const RunReport *report);

void node_result_clear(NodeResult *result);
/* Replaces `compiled` with a copy of `sql`. */
void node_result_set_compiled(NodeResult *result, const char *sql);
/* "success", "pass", "warn", "fail", "error", "skipped" */
const char *node_result_status_name(const NodeResult *result);
static inline bool status_is_failure(Status status) {
    return status == STATUS_FAIL || status == STATUS_ERROR;
}
