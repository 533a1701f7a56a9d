/* The proleptic Gregorian calendar, as days and microseconds since 1970 in UTC. GLib's dates stop
 * at the year 1 and allocate, and these run once for each cell of a seed. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define MICROS_PER_SECOND INT64_C(1000000)
#define MICROS_PER_DAY (86400 * MICROS_PER_SECOND)

typedef struct {
    int year, month, day;
} CivilDate;

static inline int64_t floor_divide(int64_t value, int64_t by) {
    return value / by - (value % by < 0);
}

static inline int calendar_month_length(int year, int month) {
    if (month == 2)
        return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
    return 30 + ((month + (month >> 3)) & 1);
}

/* Years are counted from March here, which puts the leap day last. */
static inline int32_t calendar_days(CivilDate date) {
    int64_t year = date.year - (date.month <= 2);
    int month = date.month + (date.month <= 2 ? 9 : -3);
    int64_t leap_days = (year >> 2) - floor_divide(year, 100) + floor_divide(year, 400);
    return (int32_t)(year * 365 + leap_days + (153 * month + 2) / 5 + date.day - 719469);
}

CivilDate calendar_date(int64_t days);
/* Appends "2025-01-31", and "2025-01-31 12:00:00.25". */
void calendar_append_date(GString *out, int64_t days);
void calendar_append_timestamp(GString *out, int64_t micros);

/* Reads an ISO 8601 date or time as microseconds. One with no offset is in UTC. */
bool calendar_parse(const char *text, int64_t *out);
