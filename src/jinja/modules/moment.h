/* The values of Python's datetime module, and time zones as pytz has them. */
#pragma once

#include "base/calendar.h"
#include "jinja/modules.h"

typedef struct {
    Object object;
    GTimeZone *rules; /* NULL for a fixed offset */
    int offset;       /* the fixed one, in seconds east of UTC */
} Zone;

/* A date, a datetime, a time or a timedelta, by its class. */
typedef struct {
    Object object;
    int64_t micros;   /* on the wall clock: since 1970, since midnight, or in all */
    const Zone *zone; /* NULL if it is naive */
    int offset;       /* of the wall clock, in seconds east of UTC */
} Moment;

extern const Class DATE_CLASS, DATETIME_CLASS, TIME_CLASS, TIMEDELTA_CLASS, ZONE_CLASS;
extern const Zone UTC_ZONE;

/* The parts of a moment, in the order in which datetime() takes them. */
enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, MICROSECOND, FIELD_COUNT };
typedef struct {
    int64_t of[FIELD_COUNT];
} Fields;

Fields moment_fields(const Moment *moment);
/* False if the fields name no moment between the years 1 and 9999. */
bool fields_to_micros(Fields fields, int64_t *micros);
Value moment_new(Arena *arena, Moment moment);
/* A date, datetime or time with the wall clock of `fields`. `zone` may be NULL. */
Value moment_from_fields(Render *render, const Class *class, Fields fields, const Zone *zone);
/* The datetime that `zone` shows at an instant. */
Value moment_in_zone(Render *render, int64_t utc_micros, const Zone *zone);

/* The offset at an instant, or with `on_wall` at a reading of the wall clock. */
int zone_offset(const Zone *zone, int64_t micros, bool on_wall);
const Zone *zone_fixed(Arena *arena, int offset);
/* The zone in an argument, or `fallback` for None. False, with an error, for any other value. */
bool zone_argument(Render *render, Value value, const Zone *fallback, const Zone **zone);
/* This machine's. */
const Zone *zone_local(Arena *arena);

/* Text: see moment_text.c. */
void zone_print_offset(GString *out, int offset, const char *separator);
void moment_print(GString *out, const void *self, bool repr);
void timedelta_print(GString *out, const void *self, bool repr);
Value moment_isoformat(Call *call);
Value moment_strftime(Call *call);
Value moment_strptime(Call *call);
