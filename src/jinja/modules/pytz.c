/* Time zones, as pytz offers them, on GTimeZone. */
#include "jinja/modules/moment.h"

const Zone UTC_ZONE = {{&ZONE_CLASS}, NULL, 0, "UTC"};

static const Zone *zone_new(Arena *arena, GTimeZone *rules, int offset, const char *abbreviation) {
    Zone *zone = arena_create(arena, Zone);
    *zone = (Zone){{&ZONE_CLASS}, rules, offset, abbreviation};
    return zone;
}

const Zone *zone_fixed(Arena *arena, int offset) {
    return offset ? zone_new(arena, NULL, offset, NULL) : &UTC_ZONE;
}

/* pytz rounds offsets to minutes. */
static const Zone *zone_in_period(Arena *arena, GTimeZone *rules, int period) {
    int64_t minutes = floor_divide(g_time_zone_get_offset(rules, period) + 30, 60);
    return zone_new(arena, rules, (int)minutes * 60, g_time_zone_get_abbreviation(rules, period));
}

/* Takes `rules`. The zone is in its first period, which is mostly a city's mean solar time. */
static const Zone *zone_of_rules(Arena *arena, GTimeZone *rules) {
    return zone_in_period(arena, arena_adopt(arena, rules, (GDestroyNotify)g_time_zone_unref), 0);
}

const Zone *zone_local(Arena *arena) {
    return zone_of_rules(arena, g_time_zone_new_local());
}

const Zone *zone_at(Arena *arena, const Zone *zone, int64_t micros, GTimeType type) {
    if (!zone->rules)
        return zone;
    gint64 seconds = floor_divide(micros, MICROS_PER_SECOND);
    int period = g_time_zone_find_interval(zone->rules, type, seconds);
    if (period < 0) /* a skipped hour, which lies just before summer time */
        period =
            g_time_zone_adjust_time(zone->rules, type, &seconds) - (type == G_TIME_TYPE_STANDARD);
    return zone_in_period(arena, zone->rules, MAX(period, 0));
}

bool zone_argument(Render *render, Value value, const Zone *fallback, const Zone **zone) {
    *zone = value_is_nothing(value) ? fallback : value_as(value, &ZONE_CLASS);
    return *zone || value_is_nothing(value) ||
           !value_failed(value_refuse(render, value, "be a time zone"));
}

static const char *name_of(const Zone *zone) {
    return zone->rules ? g_time_zone_get_identifier(zone->rules) : "UTC";
}

static void zone_print(GString *out, const void *self, bool repr) {
    const Zone *zone = self;
    g_string_append_printf(out, repr && zone == &UTC_ZONE ? "<%s>" : "%s", name_of(zone));
    if (zone->offset && !zone->rules)
        zone_print_offset(out, zone->offset, ":");
}

static int zone_compare(const void *self, const void *other) {
    int order = strcmp(name_of(self), name_of(other));
    return order ? order : ((const Zone *)self)->offset - ((const Zone *)other)->offset;
}

/* localize() keeps the wall clock; normalize(), which the variant marks, keeps the instant. */
static Value attach(Call *call) {
    const Moment *moment = value_as(call->args[0], &DATETIME_CLASS);
    const Zone *zone = (const Zone *)call->self.object;
    bool aware = call->native->variant;
    if (!moment || (moment->zone != NULL) != aware)
        return jinja_fail(call->render, "\"%s\" needs a datetime %s a time zone",
                          call->native->name, aware ? "with" : "without");
    if (aware)
        return moment_in_zone(call->render, moment_instant(moment), zone);
    GTimeType type = value_truth(call->args[1]) ? G_TIME_TYPE_DAYLIGHT : G_TIME_TYPE_STANDARD;
    return moment_new(call->arena, (Moment){{&DATETIME_CLASS},
                                            moment->micros,
                                            zone_at(call->arena, zone, moment->micros, type)});
}

static const Native ZONE_METHODS[] = {
    {"localize", "dt | is_dst", attach, false},
    {"normalize", "dt", attach, true},
    {0},
};

static Value zone_attribute(Render *render, const void *self, const char *name) {
    return strcmp(name, "zone") == 0 ? value_str(render, value_object(self)) : ABSENT;
}

const Class ZONE_CLASS = {"tzinfo", ZONE_METHODS, .attribute = zone_attribute, .print = zone_print,
                          .compare = zone_compare};

static Value find_zone(Call *call) {
    const char *name = call->args[0].text;
    if (g_ascii_strcasecmp(name, "UTC") == 0)
        return value_object(&UTC_ZONE);
    bool is_path = *name == '/' || strchr(name, '.'); /* GLib would open it */
    GTimeZone *rules = is_path ? NULL : g_time_zone_new_identifier(name);
    if (!rules)
        return jinja_fail(call->render, "there is no time zone \"%s\"", name);
    return value_object(zone_of_rules(call->arena, rules));
}

static Value fixed_offset(Call *call) {
    int64_t minutes = call->args[0].integer, day = MICROS_PER_DAY / MICROS_PER_SECOND / 60;
    if (minutes <= -day || minutes >= day)
        return jinja_fail(call->render, "an offset must be less than a day");
    return value_object(zone_fixed(call->arena, (int)minutes * 60));
}

/* An undefined `all_timezones` would pass for an empty list. */
static Value find_utc(Render *render, const void *self G_GNUC_UNUSED, const char *name) {
    return g_ascii_strcasecmp(name, "utc") == 0
               ? value_object(&UTC_ZONE)
               : jinja_fail(render, "\"pytz.%s\" is not supported", name);
}

static const Native FUNCTIONS[] = {
    {"timezone", "zone:s", find_zone, 0},
    {"FixedOffset", "offset:i", fixed_offset, 0},
    {0},
};

const Object PYTZ_MODULE = {&(const Class){"module", FUNCTIONS, .attribute = find_utc}};
