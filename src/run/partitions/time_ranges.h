/* Ranges of time in microseconds since 1970, UTC, and the partitions that they fall into. */
#pragma once

#include "project/incremental.h"

#define TIME_MIN INT64_MIN
#define TIME_MAX INT64_MAX

/* The end is exclusive. TIME_MIN and TIME_MAX leave a side open, and all functions here keep them.
 */
typedef struct {
    int64_t start, end;
} TimeRange;

#define ALL_TIME ((TimeRange){TIME_MIN, TIME_MAX})

/* A date, or if it is not midnight a timestamp. NULL for an open side. */
const char *time_text(Arena *arena, int64_t time);

/* The start of the partition `steps` after the one that holds `time`. Weeks start on Monday. */
int64_t partition_start(Granularity granularity, int64_t time, int64_t steps);
/* The whole partitions that `range` touches. */
TimeRange partitions_around(Granularity granularity, TimeRange range);

/* A set of times: ranges in order, which neither overlap nor touch. */
typedef struct {
    TimeRange *items;
    unsigned count;
} TimeRanges;

/* These leave `set` as it was, and give a new one in the arena. */
TimeRanges ranges_with(Arena *arena, TimeRanges set, TimeRange range);
TimeRanges ranges_without(Arena *arena, TimeRanges set, TimeRange range);
TimeRanges ranges_complement(Arena *arena, TimeRanges set);
/* "2025-01-01..2025-02-01, 2025-03-01.." */
const char *ranges_text(Arena *arena, TimeRanges set);
