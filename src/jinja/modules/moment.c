/* Dates, times and lengths of time: their parts, methods and arithmetic. */
#include "jinja/modules/moment.h"

#include <math.h>

#define LONGEST_TIMEDELTA (4e6 * MICROS_PER_DAY) /* more than lies between any two dates */

static const char *const FIELD_NAMES[] = {"year",   "month",  "day",        "hour",
                                          "minute", "second", "microsecond"};

Fields moment_fields(const Moment *moment) {
    CivilDate date = calendar_date(moment_day(moment));
    int64_t micros = moment_time_of_day(moment), seconds = micros / MICROS_PER_SECOND;
    return (Fields){{date.year, date.month, date.day, seconds / 3600, seconds / 60 % 60,
                     seconds % 60, micros % MICROS_PER_SECOND}};
}

bool fields_to_micros(Fields fields, int64_t *micros) {
    static const int HIGHEST[] = {9999, 12, 31, 23, 59, 59, 999999};
    const int64_t *of = fields.of;
    for (int i = 0; i < FIELD_COUNT; i++)
        if (of[i] < (i <= DAY) || of[i] > HIGHEST[i])
            return false;
    CivilDate date = {(int)of[YEAR], (int)of[MONTH], (int)of[DAY]};
    int64_t seconds = of[HOUR] * 3600 + of[MINUTE] * 60 + of[SECOND];
    *micros = calendar_days(date) * MICROS_PER_DAY + seconds * MICROS_PER_SECOND + of[MICROSECOND];
    return date.day <= calendar_month_length(date.year, date.month);
}

Value moment_new(Arena *arena, Moment moment) {
    if (moment.object.class == &DATE_CLASS)
        moment = (Moment){{&DATE_CLASS}, .micros = moment_day(&moment) * MICROS_PER_DAY};
    if (moment.object.class == &TIME_CLASS)
        moment.micros = moment_time_of_day(&moment);
    return value_object(memcpy(arena_create(arena, Moment), &moment, sizeof moment));
}

static Value refuse_range(Render *render) {
    return jinja_fail(render, "the date or time is out of range");
}

static Value checked_moment(Render *render, Moment moment) {
    int year = calendar_date(moment_day(&moment)).year;
    return year < 1 || year > 9999 ? refuse_range(render) : moment_new(render->arena, moment);
}

Value moment_from_fields(Render *render, const Class *class, Fields fields, const Zone *zone) {
    int64_t micros;
    if (!fields_to_micros(fields, &micros))
        return refuse_range(render);
    return moment_new(render->arena, (Moment){{class}, micros, zone});
}

Value moment_in_zone(Render *render, int64_t utc_micros, const Zone *zone) {
    zone = zone_at(render->arena, zone, utc_micros, G_TIME_TYPE_UNIVERSAL);
    return checked_moment(
        render, (Moment){{&DATETIME_CLASS}, utc_micros + zone->offset * MICROS_PER_SECOND, zone});
}

Value datetime_utc(Arena *arena, int64_t micros) {
    return moment_new(arena, (Moment){{&DATETIME_CLASS}, micros, &UTC_ZONE});
}

Value timedelta_new(Render *render, long double micros) {
    if (!(fabsl(micros) < LONGEST_TIMEDELTA))
        return refuse_range(render);
    return moment_new(render->arena, (Moment){{&TIMEDELTA_CLASS}, .micros = llrintl(micros)});
}

static Value moment_attribute(Render *render G_GNUC_UNUSED, const void *self, const char *name) {
    const Moment *moment = self;
    int first = moment->object.class == &TIME_CLASS ? HOUR : YEAR;
    int last = moment->object.class == &DATE_CLASS ? DAY : MICROSECOND;
    for (int i = first; i <= last; i++)
        if (strcmp(name, FIELD_NAMES[i]) == 0)
            return value_int(moment_fields(moment).of[i]);
    if (strcmp(name, "tzinfo") == 0 && last != DAY)
        return moment->zone ? value_object(moment->zone) : NONE;
    return ABSENT;
}

/* One that is naive equals none with a zone. */
static int moment_compare(const void *self, const void *other) {
    const Moment *left = self, *right = other;
    int64_t difference = moment_instant(left) - moment_instant(right);
    return difference ? (difference > 0) - (difference < 0) : !right->zone - !left->zone;
}

static Value shift(Render *render, Moment moment, const Moment *delta, int sign) {
    bool whole_days = moment.object.class == &DATE_CLASS;
    moment.micros += sign * (whole_days ? moment_day(delta) * MICROS_PER_DAY : delta->micros);
    return checked_moment(render, moment);
}

static Value moment_operate(Render *render, Operator op, Value left, Value right) {
    if (op == OP_ADD && value_as(left, &TIMEDELTA_CLASS))
        return shift(render, *moment_of(right), moment_of(left), 1);
    if ((op == OP_ADD || op == OP_SUBTRACT) && value_as(right, &TIMEDELTA_CLASS))
        return shift(render, *moment_of(left), moment_of(right), op == OP_ADD ? 1 : -1);
    if (op != OP_SUBTRACT || left.kind != VALUE_OBJECT || !value_as(right, left.object->class))
        return ABSENT;
    if (!moment_of(left)->zone != !moment_of(right)->zone)
        return jinja_fail(render, "only one of the two datetimes has a time zone");
    return timedelta_new(render,
                         moment_instant(moment_of(left)) - moment_instant(moment_of(right)));
}

static Value timedelta_operate(Render *render, Operator op, Value left, Value right) {
    if (op == OP_MULTIPLY && value_is_number(left))
        return timedelta_operate(render, op, right, left);
    const Moment *delta = value_as(left, &TIMEDELTA_CLASS),
                 *other = value_as(right, &TIMEDELTA_CLASS);
    if (!delta || op == OP_POWER || !(other ? op != OP_MULTIPLY : value_is_number(right)))
        return ABSENT;
    if (!other && (op == OP_ADD || op == OP_SUBTRACT || op == OP_MODULO))
        return ABSENT;
    TRY(result, value_operate(render, op, value_int(delta->micros),
                              other ? value_int(other->micros) : right));
    if (other && (op == OP_DIVIDE || op == OP_FLOOR_DIVIDE))
        return result;
    return timedelta_new(render,
                         result.kind == VALUE_INT ? (long double)result.integer : result.real);
}

Value moment_from_arguments(Call *call, const Class *class, Fields fields, const Zone *zone) {
    int first = call->native->variant;
    for (int i = first; i < FIELD_COUNT; i++)
        fields.of[i] = argument_int(call, (unsigned)(i - first), fields.of[i]);
    Value given = call->args[FIELD_COUNT - first];
    if (value_present(given) && !zone_argument(call->render, given, NULL, &zone))
        return FAILED;
    return moment_from_fields(call->render, class, fields, zone);
}

static Value replace(Call *call) {
    const Moment *moment = moment_of(call->self);
    return moment_from_arguments(call, moment->object.class, moment_fields(moment), moment->zone);
}

/* The variant is the number of Monday. */
static Value weekday(Call *call) {
    int64_t since_a_monday = moment_day(moment_of(call->self)) + 3;
    return value_int(since_a_monday - floor_divide(since_a_monday, 7) * 7 + call->native->variant);
}

static Value iso_calendar(Call *call) {
    static const char *const NAMES[] = {"year", "week", "weekday", NULL};
    int64_t day = weekday(call).integer, thursday = moment_day(moment_of(call->self)) - day + 4;
    int year = calendar_date(thursday).year;
    int64_t week = (thursday - calendar_days((CivilDate){year, 1, 1})) / 7 + 1;
    return named_tuple(call->arena, NAMES,
                       (Value[]){value_int(year), value_int(week), value_int(day)});
}

static Value time_tuple(Call *call) {
    static const char *const NAMES[] = {"tm_year", "tm_mon",  "tm_mday", "tm_hour", "tm_min",
                                        "tm_sec",  "tm_wday", "tm_yday", NULL};
    Fields fields = moment_fields(moment_of(call->self));
    Value items[G_N_ELEMENTS(NAMES)], *next = items;
    for (int i = YEAR; i <= SECOND; i++)
        *next++ = value_int(fields.of[i]);
    *next++ = weekday(call);
    *next = value_int(moment_day(moment_of(call->self)) + 1 -
                      calendar_days((CivilDate){(int)fields.of[YEAR], 1, 1}));
    return named_tuple(call->arena, NAMES, items);
}

static Value ordinal(Call *call) {
    return value_int(moment_day(moment_of(call->self)) - calendar_days((CivilDate){1, 1, 1}) + 1);
}

static Value part(Call *call) {
    const Class *class = call->native->variant == YEAR ? &DATE_CLASS : &TIME_CLASS;
    return moment_new(call->arena, (Moment){{class}, .micros = moment_of(call->self)->micros});
}

/* A naive datetime is on this machine's clock. */
static int64_t true_instant(Arena *arena, const Moment *moment) {
    Moment aware = *moment;
    if (!aware.zone)
        aware.zone = zone_at(arena, zone_local(arena), aware.micros, G_TIME_TYPE_STANDARD);
    return moment_instant(&aware);
}

static Value timestamp(Call *call) {
    return value_float((double)true_instant(call->arena, moment_of(call->self)) /
                       MICROS_PER_SECOND);
}

static Value as_time_zone(Call *call) {
    const Zone *zone;
    if (!zone_argument(call->render, call->args[0], zone_local(call->arena), &zone))
        return FAILED;
    return moment_in_zone(call->render, true_instant(call->arena, moment_of(call->self)), zone);
}

static Value utc_offset(Call *call) {
    const Moment *moment = moment_of(call->self);
    return moment->zone ? timedelta_new(call->render, moment->zone->offset * MICROS_PER_SECOND)
                        : NONE;
}

static Value zone_name(Call *call) {
    const Zone *zone = moment_of(call->self)->zone;
    return value_text(zone ? zone->abbreviation : NULL);
}

#define CALENDAR_METHODS                                                                           \
    {"strftime", "format:s", moment_strftime, 0},                                                  \
        {"isoformat", "| sep:s timespec:s", moment_isoformat, 0}, {"weekday", "", weekday, 0},     \
        {"timetuple", "", time_tuple, 0}, {"isoweekday", "", weekday, 1},                          \
        {"isocalendar", "", iso_calendar, 1}, {                                                    \
        "toordinal", "", ordinal, 0                                                                \
    }

static const Native DATE_METHODS[] = {
    CALENDAR_METHODS,
    {"replace", "| year:i month:i day:i", replace, YEAR},
    {0},
};

static const Native DATETIME_METHODS[] = {
    CALENDAR_METHODS,
    {"replace", "| year:i month:i day:i " CLOCK_PARAMETERS, replace, YEAR},
    {"date", "", part, YEAR},
    {"time", "", part, HOUR},
    {"timestamp", "", timestamp, 0},
    {"astimezone", "| tz", as_time_zone, 0},
    {"tzname", "", zone_name, 0},
    {"utcoffset", "", utc_offset, 0},
    {0},
};

static const Native TIME_METHODS[] = {
    {"strftime", "format:s", moment_strftime, 0},
    {"isoformat", "| timespec:s", moment_isoformat, 0},
    {"replace", "| " CLOCK_PARAMETERS, replace, HOUR},
    {0},
};

const Class DATE_CLASS = {"date",
                          DATE_METHODS,
                          .attribute = moment_attribute,
                          .print = moment_print,
                          .compare = moment_compare,
                          .operate = moment_operate};
const Class DATETIME_CLASS = {"datetime",
                              DATETIME_METHODS,
                              .attribute = moment_attribute,
                              .print = moment_print,
                              .compare = moment_compare,
                              .operate = moment_operate};
const Class TIME_CLASS = {"time", TIME_METHODS, .attribute = moment_attribute,
                          .print = moment_print, .compare = moment_compare};

static Value timedelta_attribute(Render *render G_GNUC_UNUSED, const void *self, const char *name) {
    if (strcmp(name, "days") == 0)
        return value_int(moment_day(self));
    if (strcmp(name, "seconds") == 0)
        return value_int(moment_time_of_day(self) / MICROS_PER_SECOND);
    return strcmp(name, "microseconds") == 0
               ? value_int(moment_time_of_day(self) % MICROS_PER_SECOND)
               : ABSENT;
}

static Value total_seconds(Call *call) {
    return value_float((double)moment_of(call->self)->micros / MICROS_PER_SECOND);
}

static bool timedelta_truth(const void *self) {
    return ((const Moment *)self)->micros != 0;
}

static const Native TIMEDELTA_METHODS[] = {{"total_seconds", "", total_seconds, 0}, {0}};

const Class TIMEDELTA_CLASS = {"timedelta",
                               TIMEDELTA_METHODS,
                               .attribute = timedelta_attribute,
                               .print = timedelta_print,
                               .compare = moment_compare,
                               .operate = timedelta_operate,
                               .truth = timedelta_truth};
