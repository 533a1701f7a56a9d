/* The values of Python's datetime module, and time zones as pytz has them. */
#pragma once

#include "base/calendar.h"
#include "jinja/modules.h"

/* As in pytz, a zone stands for one period of its rules, such as summer time. Only localizing and
 * converting choose the period that fits a datetime. */
typedef struct {
    Object object;
    GTimeZone *rules;         /* NULL for a fixed offset */
    int offset;               /* in seconds east of UTC */
    const char *abbreviation; /* or NULL */
} Zone;

/* A date, a datetime, a time or a timedelta, by its class. */
typedef struct {
    Object object;
    int64_t micros;   /* on the wall clock: since 1970, since midnight, or in all */
    const Zone *zone; /* NULL if it is naive */
} Moment;

extern const Class DATE_CLASS, DATETIME_CLASS, TIME_CLASS, TIMEDELTA_CLASS, ZONE_CLASS;
extern const Zone UTC_ZONE;

/* The parts of a moment, in the order in which datetime() takes them. */
enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, MICROSECOND, FIELD_COUNT };
typedef struct {
    int64_t of[FIELD_COUNT];
} Fields;

static inline const Moment *moment_of(Value value) {
    return (const Moment *)value.object;
}
static inline int64_t moment_day(const Moment *moment) {
    return floor_divide(moment->micros, MICROS_PER_DAY);
}
static inline int64_t moment_time_of_day(const Moment *moment) {
    return moment->micros - moment_day(moment) * MICROS_PER_DAY;
}
/* One that is naive counts as UTC. */
static inline int64_t moment_instant(const Moment *moment) {
    return moment->micros - (moment->zone ? moment->zone->offset : 0) * MICROS_PER_SECOND;
}

Fields moment_fields(const Moment *moment);
/* False if the fields name no moment between the years 1 and 9999. */
bool fields_to_micros(Fields fields, int64_t *micros);
Value moment_new(Arena *arena, Moment moment);
/* A date, datetime or time with the wall clock of `fields`. `zone` may be NULL. */
Value moment_from_fields(Render *render, const Class *class, Fields fields, const Zone *zone);
/* The datetime that `zone` shows at an instant. */
Value moment_in_zone(Render *render, int64_t utc_micros, const Zone *zone);
/* Fields from a call's arguments, which start at the field that its variant gives, over `fields`.
 */
Value moment_from_arguments(Call *call, const Class *class, Fields fields, const Zone *zone);
#define CLOCK_PARAMETERS "hour:i minute:i second:i microsecond:i tzinfo"
Value timedelta_new(Render *render, long double micros);

/* The period at an instant, with G_TIME_TYPE_UNIVERSAL. Otherwise `micros` is on the wall clock,
 * and `type` decides an hour that the clocks repeat or skip. */
const Zone *zone_at(Arena *arena, const Zone *zone, int64_t micros, GTimeType type);
const Zone *zone_fixed(Arena *arena, int offset);
/* The zone in an argument, or `fallback` for None. False, with an error, for any other value. */
bool zone_argument(Render *render, Value value, const Zone *fallback, const Zone **zone);
/* This machine's. */
const Zone *zone_local(Arena *arena);

/* moment_text.c, moment_parse.c */
void zone_print_offset(GString *out, int offset, const char *separator);
void moment_print(GString *out, const void *self, bool repr);
void timedelta_print(GString *out, const void *self, bool repr);
Value moment_isoformat(Call *call);
Value moment_strftime(Call *call);
Value moment_strptime(Call *call);
