/* Which partitions of an incremental model are up to date. It is part of the relation's state. */
#pragma once

#include "run/partitions/time_ranges.h"
#include "run/state.h"

/* All of it lives in the task's arena. */
typedef struct {
    const char *definition;
    const char *columns; /* a hash of the query's column names and types */
    const char *partition_column;
    TimeRanges covered; /* open at the end after a run without a range */
    int64_t last_run;
    json_t *writes; /* the log by which models below learn what was rebuilt */
    json_t *seen;   /* how far the logs of the incremental models above have been taken in */
} Coverage;

/* The coverage in `state`. With none there, it covers nothing and has no definition. */
Coverage coverage_parse(Task *task, const char *state);
const char *coverage_state(Task *task, const Coverage *coverage, bool holds_history);

/* The start of the table's newest partition that had begun at the last run, or TIME_MIN. */
bool coverage_newest(Task *task, const Coverage *coverage, const Column *partition, int64_t *out);
/* Uncovers what the incremental models above have rebuilt since it was last asked. */
bool coverage_take_in_upstream(Task *task, Coverage *coverage);
/* Logs that `ranges` are being written now. */
void coverage_log_write(Task *task, Coverage *coverage, TimeRanges ranges);

/* What people are shown: the covered ranges, with an open end closed after the newest partition. */
bool coverage_shown(Task *task, const Coverage *coverage, const Column *partition, TimeRanges *out);
/* Writes the readable copy under the target folder. */
bool coverage_write_copy(Task *task, const Coverage *coverage, TimeRanges shown);

/* SQL that holds for the rows of `ranges`. */
const char *coverage_condition(Task *task, const Column *partition, TimeRanges ranges);
