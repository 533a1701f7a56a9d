/* Writes dates and times as text. As in Python, the C library does most of the formats. */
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
        calendar_append_date(out, moment_day(moment));
    if (class == &DATE_CLASS)
        return;
    size_t start = g_string_append(out, class == &TIME_CLASS ? "" : separator)->len;
    g_string_append_printf(out, "%02d:%02d:%02d.%06d", (int)fields.of[HOUR], (int)fields.of[MINUTE],
                           (int)fields.of[SECOND], (int)fields.of[MICROSECOND]);
    g_string_truncate(out, start + (length ? length : fields.of[MICROSECOND] ? 15 : 8));
    if (moment->zone)
        zone_print_offset(out, moment->zone->offset, ":");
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
        value_repr(g_string_append(out, ", tzinfo="), value_object(moment->zone));
    g_string_append_c(out, ')');
}

static void timedelta_repr(GString *out, const int64_t *amounts) {
    static const char *const UNITS[] = {"days", "seconds", "microseconds"};
    size_t start = g_string_append(out, "datetime.timedelta(")->len;
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (amounts[i])
            g_string_append_printf(out, "%s%s=%" PRId64, out->len > start ? ", " : "", UNITS[i],
                                   amounts[i]);
    g_string_append(out, out->len > start ? ")" : "0)");
}

void timedelta_print(GString *out, const void *self, bool repr) {
    int64_t days = moment_day(self);
    int seconds = (int)(moment_time_of_day(self) / MICROS_PER_SECOND);
    int micros = (int)(moment_time_of_day(self) % MICROS_PER_SECOND);
    if (repr) {
        timedelta_repr(out, (int64_t[]){days, seconds, micros});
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
    const char *spec = value_text_or(call->args[!value_as(call->self, &TIME_CLASS)], "auto");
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

static void print_directive(GString *out, const Moment *moment, const char *directive) {
    time_t seconds = floor_divide(moment->micros, MICROS_PER_SECOND);
    if (moment->object.class == &TIME_CLASS)
        seconds += calendar_days((CivilDate){1900, 1, 1}) * (MICROS_PER_DAY / MICROS_PER_SECOND);
    struct tm parts;
    char text[128];
    if (strcmp(directive, "%f") == 0)
        g_string_append_printf(out, "%06d", (int)moment_fields(moment).of[MICROSECOND]);
    else if (g_ascii_strcasecmp(directive, "%z") != 0)
        g_string_append_len(
            out, text, (gssize)strftime(text, sizeof text, directive, gmtime_r(&seconds, &parts)));
    else if (moment->zone && directive[1] == 'z')
        zone_print_offset(out, moment->zone->offset, "");
    else if (moment->zone && moment->zone->abbreviation)
        g_string_append(out, moment->zone->abbreviation);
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
