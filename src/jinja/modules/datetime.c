/* Python's datetime module: the types that make dates and times. */
#include "jinja/modules/moment.h"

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
    return moment_from_arguments(call, class_made_by(call), (Fields){{1970, 1, 1}}, NULL);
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

static Value from_ordinal(Call *call) {
    TRY(first, moment_from_fields(call->render, class_made_by(call), (Fields){{1, 1, 1}}, NULL));
    TRY(since, timedelta_new(call->render, (value_real(call->args[0]) - 1.0L) * MICROS_PER_DAY));
    return value_operate(call->render, OP_ADD, first, since);
}

static Value from_iso_format(Call *call) {
    const char *day = class_made_by(call) == &TIME_CLASS ? "1970-01-01T" : "";
    Value parsed =
        datetime_parse(call->arena, arena_printf(call->arena, "%s%s", day, call->args[0].text));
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
    Moment both = {{&DATETIME_CLASS},
                   moment_day(moment_of(call->args[0])) * MICROS_PER_DAY + time->micros,
                   NULL};
    return zone_argument(call->render, call->args[2], time->zone, &both.zone)
               ? moment_new(call->arena, both)
               : FAILED;
}

static Value type_call(Render *render, const void *self, Arguments arguments) {
    return native_call(render, &((const Type *)self)->constructor, value_object(self), arguments);
}

/* datetime.strftime(moment, ...) is moment.strftime(...). `self` is the method's name. */
static Value call_on_first(Call *call) {
    TRY(method, value_attribute(call->render, call->args[0], call->self));
    return jinja_call(call->render, method, call->rest);
}

static Value type_attribute(Render *render, const void *self, const char *name) {
    static const Native UNBOUND = {"method", "self *", call_on_first, 0};
    static const Fields ENDS[] = {{{1, 1, 1}}, {{9999, 12, 31, 23, 59, 59, 999999}}};
    const Native *method = native_find(((const Type *)self)->makes->methods, name);
    if (method)
        return native_bind(render->arena, &UNBOUND, value_text(method->name));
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
    {"fromordinal", "ordinal:i", from_ordinal, 0},
    {"fromisoformat", "date_string:s", from_iso_format, 0},
    {"strptime", "date_string:s format:s", moment_strptime, 0},
    {"combine", "date time | tzinfo", combine, 0},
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
