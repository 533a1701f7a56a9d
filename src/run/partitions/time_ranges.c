#include "run/partitions/time_ranges.h"

#include "base/calendar.h"

#include <string.h>

#define MICROS_PER_HOUR (3600 * MICROS_PER_SECOND)

/* 1 January 1970 was a Thursday. */
enum { DAYS_SINCE_MONDAY = 3 };
/* A lookback of more partitions than this is taken as "everything", and cannot overflow. */
enum { MOST_STEPS = 100000 };

static bool is_open(int64_t time) {
    return time == TIME_MIN || time == TIME_MAX;
}

const char *time_text(Arena *arena, int64_t time) {
    if (is_open(time))
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    if (time % MICROS_PER_DAY)
        calendar_append_timestamp(text, time);
    else
        calendar_append_date(text, time / MICROS_PER_DAY);
    return arena_strdup(arena, text->str);
}

static int64_t start_by_length(int64_t time, int64_t steps, int64_t length, int64_t offset) {
    return (floor_divide(time + offset, length) + steps) * length - offset;
}

static int64_t start_by_months(int64_t time, int64_t steps, int months) {
    CivilDate date = calendar_date(floor_divide(time, MICROS_PER_DAY));
    int64_t month = start_by_length(date.year * 12 + date.month - 1, steps, months, 0);
    int64_t year = floor_divide(month, 12);
    return calendar_days((CivilDate){(int)year, (int)(month - year * 12) + 1, 1}) * MICROS_PER_DAY;
}

static int64_t unbounded_start(Granularity granularity, int64_t time, int64_t steps) {
    switch (granularity) {
    case GRAIN_HOUR:
        return start_by_length(time, steps, MICROS_PER_HOUR, 0);
    case GRAIN_DAY:
        return start_by_length(time, steps, MICROS_PER_DAY, 0);
    case GRAIN_WEEK:
        return start_by_length(time, steps, 7 * MICROS_PER_DAY, DAYS_SINCE_MONDAY * MICROS_PER_DAY);
    default:
        return start_by_months(time, steps,
                               granularity == GRAIN_MONTH     ? 1
                               : granularity == GRAIN_QUARTER ? 3
                                                              : 12);
    }
}

int64_t partition_start(Granularity granularity, int64_t time, int64_t steps) {
    if (is_open(time) || steps < -MOST_STEPS)
        return steps < -MOST_STEPS ? TIME_MIN : time;
    /* Beyond these years engines do not agree on how a date is written. */
    int64_t start = unbounded_start(granularity, time, steps);
    int year = calendar_date(floor_divide(start, MICROS_PER_DAY)).year;
    return year < 1 ? TIME_MIN : year > 9999 ? TIME_MAX : start;
}

TimeRange partitions_around(Granularity granularity, TimeRange range) {
    return (TimeRange){partition_start(granularity, range.start, 0),
                       is_open(range.end) ? range.end
                                          : partition_start(granularity, range.end - 1, 1)};
}

static TimeRanges empty_set(Arena *arena, unsigned room) {
    return (TimeRanges){arena_array(arena, TimeRange, room), 0};
}

static void push(TimeRanges *set, int64_t start, int64_t end) {
    if (start < end)
        set->items[set->count++] = (TimeRange){start, end};
}

TimeRanges ranges_without(Arena *arena, TimeRanges set, TimeRange range) {
    if (range.start >= range.end)
        return set;
    TimeRanges rest = empty_set(arena, set.count + 1);
    for (unsigned i = 0; i < set.count; i++) {
        push(&rest, set.items[i].start, MIN(set.items[i].end, range.start));
        push(&rest, MAX(set.items[i].start, range.end), set.items[i].end);
    }
    return rest;
}

TimeRanges ranges_complement(Arena *arena, TimeRanges set) {
    TimeRanges gaps = empty_set(arena, set.count + 1);
    for (unsigned i = 0; i <= set.count; i++)
        push(&gaps, i ? set.items[i - 1].end : TIME_MIN,
             i < set.count ? set.items[i].start : TIME_MAX);
    return gaps;
}

TimeRanges ranges_with(Arena *arena, TimeRanges set, TimeRange range) {
    return ranges_complement(arena, ranges_without(arena, ranges_complement(arena, set), range));
}

const char *ranges_text(Arena *arena, TimeRanges set) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < set.count; i++) {
        const char *start = time_text(arena, set.items[i].start),
                   *end = time_text(arena, set.items[i].end);
        g_string_append_printf(text, "%s%s..%s", i ? ", " : "", start ? start : "", end ? end : "");
    }
    return arena_strdup(arena, text->str);
}
