/* Time zones, as pytz offers them, on GTimeZone. */
#include "jinja/modules/moment.h"

const Zone UTC_ZONE = {{&ZONE_CLASS}, NULL, 0};

static const Zone *zone_new(Arena *arena, GTimeZone *rules, int offset) {
    Zone *zone = arena_create(arena, Zone);
    *zone = (Zone){{&ZONE_CLASS}, rules, offset};
    if (rules)
        arena_adopt(arena, rules, (GDestroyNotify)g_time_zone_unref);
    return zone;
}

const Zone *zone_fixed(Arena *arena, int offset) {
    return zone_new(arena, NULL, offset);
}

const Zone *zone_local(Arena *arena) {
    return zone_new(arena, g_time_zone_new_local(), 0);
}

int zone_offset(const Zone *zone, int64_t micros, bool on_wall) {
    if (!zone || !zone->rules)
        return zone ? zone->offset : 0;
    gint64 seconds = floor_divide(micros, MICROS_PER_SECOND);
    GTimeType type = on_wall ? G_TIME_TYPE_STANDARD : G_TIME_TYPE_UNIVERSAL;
    int interval = g_time_zone_find_interval(zone->rules, type, seconds);
    if (interval < 0) /* an hour that the clocks skipped counts as standard time */
        interval = g_time_zone_adjust_time(zone->rules, type, &seconds) - 1;
    return g_time_zone_get_offset(zone->rules, MAX(interval, 0));
}

bool zone_argument(Render *render, Value value, const Zone *fallback, const Zone **zone) {
    *zone = value_is_nothing(value) ? fallback : value_as(value, &ZONE_CLASS);
    return *zone || value_is_nothing(value) ||
           !value_failed(value_refuse(render, value, "be a time zone"));
}

static void zone_print(GString *out, const void *self, bool repr G_GNUC_UNUSED) {
    const Zone *zone = self;
    g_string_append(out, zone->rules ? g_time_zone_get_identifier(zone->rules) : "UTC");
    if (zone->offset)
        zone_print_offset(out, zone->offset, ":");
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
        return moment_in_zone(call->render, moment->micros - moment->offset * MICROS_PER_SECOND,
                              zone);
    return moment_from_fields(call->render, &DATETIME_CLASS, moment_fields(moment), zone);
}

static const Native ZONE_METHODS[] = {
    {"localize", "dt", attach, false},
    {"normalize", "dt", attach, true},
    {0},
};

static Value zone_attribute(Render *render, const void *self, const char *name) {
    return strcmp(name, "zone") == 0 ? value_str(render, value_object(self)) : ABSENT;
}

const Class ZONE_CLASS = {"tzinfo", ZONE_METHODS, .attribute = zone_attribute, .print = zone_print};

static Value find_zone(Call *call) {
    const char *name = call->args[0].text;
    if (g_ascii_strcasecmp(name, "UTC") == 0)
        return value_object(&UTC_ZONE);
    bool is_path = *name == '/' || strchr(name, '.'); /* GLib would open it */
    GTimeZone *rules = is_path ? NULL : g_time_zone_new_identifier(name);
    if (!rules)
        return jinja_fail(call->render, "there is no time zone \"%s\"", name);
    return value_object(zone_new(call->arena, rules, 0));
}

static Value find_utc(Render *render G_GNUC_UNUSED, const void *self G_GNUC_UNUSED,
                      const char *name) {
    return g_ascii_strcasecmp(name, "utc") == 0 ? value_object(&UTC_ZONE) : ABSENT;
}

static const Native FUNCTIONS[] = {{"timezone", "zone:s", find_zone, 0}, {0}};

const Object PYTZ_MODULE = {&(const Class){"module", FUNCTIONS, .attribute = find_utc}};
