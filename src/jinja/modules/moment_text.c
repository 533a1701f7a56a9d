/* Dates and times as text, both ways. As in Python, the C library does most of the formats. */
#include "jinja/modules/moment.h"

#include <inttypes.h>
#include <time.h>

void zone_print_offset(GString *out, int offset, const char *separator) {
    g_string_append_printf(out, "%c%02d%s%02d", offset < 0 ? '-' : '+', ABS(offset) / 3600,
                           separator, ABS(offset) / 60 % 60);
}

/* `length` is how much of "HH:MM:SS.ffffff" to show; 0 shows a fraction only if there is one. */
static void print_iso(GString *out, const Moment *moment, const char *separator, size_t length) {
    const Class *class = moment->object.class;
    Fields fields = moment_fields(moment);
    if (class != &TIME_CLASS)
        calendar_append_date(out, floor_divide(moment->micros, MICROS_PER_DAY));
    if (class == &DATE_CLASS)
        return;
    size_t start = g_string_append(out, class == &TIME_CLASS ? "" : separator)->len;
    g_string_append_printf(out, "%02d:%02d:%02d.%06d", (int)fields.of[HOUR], (int)fields.of[MINUTE],
                           (int)fields.of[SECOND], (int)fields.of[MICROSECOND]);
    g_string_truncate(out, start + (length ? length : fields.of[MICROSECOND] ? 15 : 8));
    if (moment->zone)
        zone_print_offset(out, moment->offset, ":");
}

void moment_print(GString *out, const void *self, bool repr) {
    const Moment *moment = self;
    const Class *class = moment->object.class;
    if (!repr) {
        print_iso(out, moment, " ", 0);
        return;
    }
    Fields fields = moment_fields(moment);
    int first = class == &TIME_CLASS ? HOUR : YEAR, last = class == &DATE_CLASS ? DAY : MICROSECOND;
    while (last > MINUTE && !fields.of[last])
        last--;
    g_string_append_printf(out, "datetime.%s", class->name);
    for (int i = first; i <= last; i++)
        g_string_append_printf(out, "%s%" PRId64, i == first ? "(" : ", ", fields.of[i]);
    if (moment->zone)
        value_print(g_string_append(out, ", tzinfo="), value_object(moment->zone));
    g_string_append_c(out, ')');
}

void timedelta_print(GString *out, const void *self, bool repr) {
    int64_t total = ((const Moment *)self)->micros, days = floor_divide(total, MICROS_PER_DAY);
    int seconds = (int)((total - days * MICROS_PER_DAY) / MICROS_PER_SECOND);
    int micros = (int)((total - days * MICROS_PER_DAY) % MICROS_PER_SECOND);
    if (repr) {
        g_string_append_printf(out,
                               "datetime.timedelta(days=%" PRId64 ", seconds=%d, microseconds=%d)",
                               days, seconds, micros);
        return;
    }
    if (days)
        g_string_append_printf(out, "%" PRId64 " day%s, ", days, ABS(days) == 1 ? "" : "s");
    g_string_append_printf(out, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (micros)
        g_string_append_printf(out, ".%06d", micros);
}

Value moment_isoformat(Call *call) {
    static const struct {
        const char *name;
        size_t length;
    } SPECS[] = {{"auto", 0},    {"hours", 2},         {"minutes", 5},
                 {"seconds", 8}, {"milliseconds", 12}, {"microseconds", 15}};
    const char *spec = value_text_or(call->args[1], "auto");
    for (size_t i = 0; i < G_N_ELEMENTS(SPECS); i++) {
        if (strcmp(spec, SPECS[i].name) != 0)
            continue;
        size_t mark = render_mark(call->render);
        print_iso(call->render->buffer, (const Moment *)call->self.object,
                  value_text_or(call->args[0], "T"), SPECS[i].length);
        return render_take(call->render, mark);
    }
    return jinja_fail(call->render, "there is no timespec \"%s\"", spec);
}

static void print_zone_name(GString *out, const Moment *moment) {
    GTimeZone *rules = moment->zone->rules;
    gint64 instant = floor_divide(moment->micros, MICROS_PER_SECOND) - moment->offset;
    if (!rules)
        value_print(out, value_object(moment->zone));
    else
        g_string_append(
            out, g_time_zone_get_abbreviation(
                     rules, g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL, instant)));
}

static void print_directive(GString *out, const Moment *moment, const char *directive) {
    time_t seconds = floor_divide(moment->micros, MICROS_PER_SECOND);
    struct tm parts;
    char text[128];
    if (strcmp(directive, "%f") == 0)
        g_string_append_printf(out, "%06d", (int)moment_fields(moment).of[MICROSECOND]);
    else if (g_ascii_strcasecmp(directive, "%z") != 0)
        g_string_append_len(
            out, text, (gssize)strftime(text, sizeof text, directive, gmtime_r(&seconds, &parts)));
    else if (moment->zone && directive[1] == 'z')
        zone_print_offset(out, moment->offset, "");
    else if (moment->zone)
        print_zone_name(out, moment);
}

Value moment_strftime(Call *call) {
    size_t mark = render_mark(call->render);
    for (const char *at = call->args[0].text; *at && !render_is_full(call->render);) {
        size_t length = *at == '%' ? 1 + (at[1] && strchr("-_0^", at[1])) : 0;
        if (!length || !(g_ascii_isalpha(at[length]) || at[length] == '%')) {
            g_string_append_c(call->render->buffer, *at++);
            continue;
        }
        char directive[4] = {0};
        print_directive(call->render->buffer, (const Moment *)call->self.object,
                        memcpy(directive, at, length + 1));
        at += length + 1;
    }
    return render_take(call->render, mark);
}

/* Reads the digits of a fraction of a second. NULL if there are none. */
static const char *read_fraction(const char *text, int64_t *micros) {
    const char *at = text;
    for (int64_t unit = 100000; g_ascii_isdigit(*at); at++, unit /= 10)
        *micros += (*at - '0') * unit;
    return at == text ? NULL : at;
}

/* Reads the start of `text` by `format` into a datetime, and returns the rest; NULL if it does not
 * fit. strptime knows every directive but %f. */
static const char *read_moment(Arena *arena, const char *text, const char *format, Moment *out) {
    struct tm parts = {.tm_mday = 1};
    int64_t fraction = 0;
    g_auto(GStrv) pieces = g_strsplit(format, "%f", 2);
    for (char **piece = pieces; text && *piece; piece++) {
        text = piece == pieces ? text : read_fraction(text, &fraction);
        text = text ? strptime(text, *piece, &parts) : NULL;
    }
    Fields fields = {{parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_hour,
                      parts.tm_min, parts.tm_sec, fraction}};
    *out = (Moment){{&DATETIME_CLASS}, .offset = (int)parts.tm_gmtoff};
    out->zone = text && strstr(format, "%z") ? zone_fixed(arena, out->offset) : NULL;
    return text && fields_to_micros(fields, &out->micros) ? text : NULL;
}

Value moment_strptime(Call *call) {
    Moment moment;
    const char *rest = read_moment(call->arena, call->args[0].text, call->args[1].text, &moment);
    if (!rest || *rest)
        return jinja_fail(call->render, "\"%s\" does not match the format \"%s\"",
                          call->args[0].text, call->args[1].text);
    return moment_new(call->arena, moment);
}

Value datetime_parse(Arena *arena, const char *text) {
    const char *clock = strpbrk(text, "T "), *colon = clock ? strchr(clock, ':') : NULL;
    char format[32] = "%Y-%m-%d";
    if (clock) {
        bool has_seconds = colon && strlen(colon) > 3 && colon[3] == ':';
        g_snprintf(format, sizeof format, "%%Y-%%m-%%d%c%%H:%%M%s%s%s", *clock,
                   has_seconds ? ":%S" : "", strchr(clock, '.') ? ".%f" : "",
                   strpbrk(clock, "+-Z") ? "%z" : "");
    }
    Moment moment;
    const char *rest = read_moment(arena, text, format, &moment);
    moment.object.class = clock ? &DATETIME_CLASS : &DATE_CLASS;
    return rest && !*rest ? moment_new(arena, moment) : ABSENT;
}
