/* Python's datetime module: making dates and times, their parts and their arithmetic. */
#include "jinja/modules/moment.h"

#include <math.h>

#define LONGEST_TIMEDELTA (4e6 * MICROS_PER_DAY) /* more than lies between any two dates */

static const char *const FIELD_NAMES[] = {"year",   "month",  "day",        "hour",
                                          "minute", "second", "microsecond"};

static const Moment *moment_of(Value value) {
    return (const Moment *)value.object;
}

static int64_t day_of(const Moment *moment) {
    return floor_divide(moment->micros, MICROS_PER_DAY);
}

static int64_t time_of_day(const Moment *moment) {
    return moment->micros - day_of(moment) * MICROS_PER_DAY;
}

static int64_t instant_of(const Moment *moment) {
    return moment->micros - moment->offset * MICROS_PER_SECOND;
}

Fields moment_fields(const Moment *moment) {
    CivilDate date = calendar_date(day_of(moment));
    int64_t micros = time_of_day(moment), seconds = micros / MICROS_PER_SECOND;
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
        moment = (Moment){{&DATE_CLASS}, .micros = day_of(&moment) * MICROS_PER_DAY};
    if (moment.object.class == &TIME_CLASS)
        moment.micros = time_of_day(&moment);
    return value_object(memcpy(arena_create(arena, Moment), &moment, sizeof moment));
}

static Value refuse_range(Render *render) {
    return jinja_fail(render, "the date or time is out of range");
}

static Value checked_moment(Render *render, Moment moment) {
    int year = calendar_date(day_of(&moment)).year;
    return year < 1 || year > 9999 ? refuse_range(render) : moment_new(render->arena, moment);
}

Value moment_from_fields(Render *render, const Class *class, Fields fields, const Zone *zone) {
    int64_t micros;
    if (!fields_to_micros(fields, &micros))
        return refuse_range(render);
    return moment_new(render->arena,
                      (Moment){{class}, micros, zone, zone_offset(zone, micros, true)});
}

Value moment_in_zone(Render *render, int64_t utc_micros, const Zone *zone) {
    int offset = zone_offset(zone, utc_micros, false);
    return checked_moment(
        render, (Moment){{&DATETIME_CLASS}, utc_micros + offset * MICROS_PER_SECOND, zone, offset});
}

Value datetime_utc(Arena *arena, int64_t micros) {
    return moment_new(arena, (Moment){{&DATETIME_CLASS}, micros, &UTC_ZONE, 0});
}

static Value timedelta_new(Render *render, long double micros) {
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

static int moment_compare(const void *self, const void *other) {
    return (instant_of(self) > instant_of(other)) - (instant_of(self) < instant_of(other));
}

static Value shift(Render *render, Moment moment, const Moment *delta, int sign) {
    bool whole_days = moment.object.class == &DATE_CLASS;
    moment.micros += sign * (whole_days ? day_of(delta) * MICROS_PER_DAY : delta->micros);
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
    return timedelta_new(render, instant_of(moment_of(left)) - instant_of(moment_of(right)));
}

static Value timedelta_operate(Render *render, Operator op, Value left, Value right) {
    if (op == OP_MULTIPLY && value_is_number(left))
        return timedelta_operate(render, op, right, left);
    const Moment *delta = value_as(left, &TIMEDELTA_CLASS),
                 *other = value_as(right, &TIMEDELTA_CLASS);
    if (!delta || op == OP_POWER || !(other ? op != OP_MULTIPLY : value_is_number(right)))
        return ABSENT;
    if (!other && (op == OP_ADD || op == OP_SUBTRACT))
        return ABSENT;
    TRY(result, value_operate(render, op, value_int(delta->micros),
                              other ? value_int(other->micros) : right));
    if (other && (op == OP_DIVIDE || op == OP_FLOOR_DIVIDE))
        return result;
    return timedelta_new(render,
                         result.kind == VALUE_INT ? (long double)result.integer : result.real);
}

/* Fields from the arguments, which start at the field that the variant gives, over `fields`. */
static Value with_arguments(Call *call, const Class *class, Fields fields, const Zone *zone) {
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
    return with_arguments(call, moment->object.class, moment_fields(moment), moment->zone);
}

/* The variant is the number of Monday. */
static Value weekday(Call *call) {
    int64_t since_a_monday = day_of(moment_of(call->self)) + 3;
    return value_int(since_a_monday - floor_divide(since_a_monday, 7) * 7 + call->native->variant);
}

static Value iso_calendar(Call *call) {
    int64_t day = weekday(call).integer, thursday = day_of(moment_of(call->self)) - day + 4;
    int year = calendar_date(thursday).year;
    int64_t week = (thursday - calendar_days((CivilDate){year, 1, 1})) / 7 + 1;
    return value_sequence(call->arena, VALUE_TUPLE,
                          (Value[]){value_int(year), value_int(week), value_int(day)}, 3);
}

static Value ordinal(Call *call) {
    return value_int(day_of(moment_of(call->self)) - calendar_days((CivilDate){1, 1, 1}) + 1);
}

static Value part(Call *call) {
    const Class *class = call->native->variant == YEAR ? &DATE_CLASS : &TIME_CLASS;
    return moment_new(call->arena, (Moment){{class}, .micros = moment_of(call->self)->micros});
}

/* A naive datetime is on this machine's clock. */
static int64_t true_instant(Arena *arena, const Moment *moment) {
    int offset =
        moment->zone ? moment->offset : zone_offset(zone_local(arena), moment->micros, true);
    return moment->micros - offset * MICROS_PER_SECOND;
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
    return moment->zone ? timedelta_new(call->render, moment->offset * MICROS_PER_SECOND) : NONE;
}

#define CLOCK_PARAMETERS "hour:i minute:i second:i microsecond:i tzinfo"
#define CALENDAR_METHODS                                                                           \
    {"strftime", "format:s", moment_strftime, 0},                                                  \
        {"isoformat", "| sep:s timespec:s", moment_isoformat, 0}, {"weekday", "", weekday, 0},     \
        {"isoweekday", "", weekday, 1}, {"isocalendar", "", iso_calendar, 1}, {                    \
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
    {"utcoffset", "", utc_offset, 0},
    {0},
};

static const Native TIME_METHODS[] = {
    {"strftime", "format:s", moment_strftime, 0},
    {"isoformat", "", moment_isoformat, 0},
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
        return value_int(day_of(self));
    if (strcmp(name, "seconds") == 0)
        return value_int(time_of_day(self) / MICROS_PER_SECOND);
    return strcmp(name, "microseconds") == 0 ? value_int(time_of_day(self) % MICROS_PER_SECOND)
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

static Value new_timedelta(Call *call) {
    static const double MICROS[] = {86400e6, 1e6, 1, 1e3, 60e6, 3600e6, 7 * 86400e6};
    long double micros = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(MICROS); i++) {
        Value amount = value_plain(value_or(call->args[i], value_int(0)));
        if (!value_is_number(amount))
            return value_refuse(call->render, amount, "be a length of time");
        micros += (long double)value_real(amount) * MICROS[i];
    }
    return timedelta_new(call->render, micros);
}

/* datetime.date, datetime.datetime or datetime.time: called to make one, and with functions. */
typedef struct {
    Object object;
    const Class *makes;
    Native constructor;
} Type;

static const Class *class_made_by(const Call *call) {
    return ((const Type *)call->self.object)->makes;
}

static Value construct(Call *call) {
    return with_arguments(call, class_made_by(call), (Fields){{1970, 1, 1}}, NULL);
}

/* The datetime at an instant, in the zone `tz`; without one, naive, in UTC if the variant says. */
static Value at_instant(const Call *call, int64_t micros, Value tz) {
    const Zone *zone;
    if (!zone_argument(call->render, tz,
                       call->native->variant ? &UTC_ZONE : zone_local(call->arena), &zone))
        return FAILED;
    TRY(aware, moment_in_zone(call->render, micros, zone));
    if (!value_is_nothing(tz))
        return aware;
    return moment_new(call->arena,
                      (Moment){{class_made_by(call)}, .micros = moment_of(aware)->micros});
}

static Value now(Call *call) {
    return at_instant(call, g_get_real_time(), call->args[0]);
}

static Value from_timestamp(Call *call) {
    Value seconds = value_plain(call->args[0]);
    if (!value_is_number(seconds))
        return value_refuse(call->render, seconds, "be a timestamp");
    TRY(since, timedelta_new(call->render, (long double)value_real(seconds) * MICROS_PER_SECOND));
    return at_instant(call, moment_of(since)->micros, call->args[1]);
}

static Value from_iso_format(Call *call) {
    Value parsed = datetime_parse(call->arena, call->args[0].text);
    if (!value_present(parsed))
        return jinja_fail(call->render, "\"%s\" is not in ISO 8601 form", call->args[0].text);
    Moment moment = *moment_of(parsed);
    moment.object.class = class_made_by(call);
    return moment_new(call->arena, moment);
}

static Value combine(Call *call) {
    const Moment *time = value_as(call->args[1], &TIME_CLASS);
    if (!time ||
        (!value_as(call->args[0], &DATE_CLASS) && !value_as(call->args[0], &DATETIME_CLASS)))
        return jinja_fail(call->render, "\"combine\" needs a date and a time");
    Moment both = {.micros = day_of(moment_of(call->args[0])) * MICROS_PER_DAY + time->micros};
    return moment_from_fields(call->render, &DATETIME_CLASS, moment_fields(&both), time->zone);
}

static Value type_call(Render *render, const void *self, Arguments arguments) {
    return native_call(render, &((const Type *)self)->constructor, value_object(self), arguments);
}

static Value type_attribute(Render *render, const void *self, const char *name) {
    static const Fields ENDS[] = {{{1, 1, 1}}, {{9999, 12, 31, 23, 59, 59, 999999}}};
    bool is_max = strcmp(name, "max") == 0;
    if (!is_max && strcmp(name, "min") != 0)
        return ABSENT;
    return moment_from_fields(render, ((const Type *)self)->makes, ENDS[is_max], NULL);
}

static const Native TYPE_METHODS[] = {
    {"now", "| tz", now, false},
    {"today", "", now, false},
    {"utcnow", "", now, true},
    {"fromtimestamp", "timestamp | tz", from_timestamp, false},
    {"utcfromtimestamp", "timestamp", from_timestamp, true},
    {"fromisoformat", "date_string:s", from_iso_format, 0},
    {"strptime", "date_string:s format:s", moment_strptime, 0},
    {"combine", "date time", combine, 0},
    {0},
};

static const Class TYPE = {"type", TYPE_METHODS, .attribute = type_attribute, .call = type_call};

static const Type TYPES[] = {
    {{&TYPE}, &DATE_CLASS, {"date", "year:i month:i day:i", construct, YEAR}},
    {{&TYPE},
     &DATETIME_CLASS,
     {"datetime", "year:i month:i day:i | " CLOCK_PARAMETERS, construct, YEAR}},
    {{&TYPE}, &TIME_CLASS, {"time", "| " CLOCK_PARAMETERS, construct, HOUR}},
};

static Value find_type(Render *render G_GNUC_UNUSED, const void *self G_GNUC_UNUSED,
                       const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (strcmp(name, TYPES[i].constructor.name) == 0)
            return value_object(&TYPES[i]);
    return ABSENT;
}

static const Native FUNCTIONS[] = {
    {"timedelta", "| days seconds microseconds milliseconds minutes hours weeks", new_timedelta, 0},
    {0},
};

const Object DATETIME_MODULE = {&(const Class){"module", FUNCTIONS, .attribute = find_type}};
