/* Reads dates and times from text. */
#include "jinja/modules/moment.h"

#include <time.h>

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
    *out = (Moment){.object = {&DATETIME_CLASS}};
    out->zone = text && strstr(format, "%z") ? zone_fixed(arena, (int)parts.tm_gmtoff) : NULL;
    return text && fields_to_micros(fields, &out->micros) ? text : NULL;
}

/* What Python lets each directive match. The C library takes "24" for a %Y, and never reads a digit
 * less to make the rest fit. */
static const struct {
    const char *letters, *pattern;
} DIRECTIVES[] = {
    {"Y", "(\\d{4})"},
    {"y", "(\\d\\d)"},
    {"mI", "(1[0-2]|0?[1-9])"},
    {"d", "(3[01]|[12]\\d|[0 ]?[1-9])"},
    {"H", "(2[0-3]|[01]?\\d)"},
    {"MS", "([0-5]?\\d)"},
    {"f", "(\\d{1,6})"},
    {"j", "(\\d{1,3})"},
    {"UW", "(5[0-3]|[0-4]?\\d)"},
    {"uw", "([0-7])"},
    {"ab", "([a-z]{3})"},
    {"AB", "([a-z]{3,9})"},
    {"p", "([ap]m)"},
    {"z", "([+-]\\d\\d:?\\d\\d|Z)"},
    {"Z", "(UTC|GMT)"},
    {"x", "(\\d\\d?/\\d\\d?/\\d\\d)"},
    {"X", "(\\d\\d?:\\d\\d?:\\d\\d?)"},
};

static const char *directive_pattern(char letter) {
    for (size_t i = 0; letter && i < G_N_ELEMENTS(DIRECTIVES); i++)
        if (strchr(DIRECTIVES[i].letters, letter))
            return DIRECTIVES[i].pattern;
    return NULL;
}

/* A regular expression with a group for each directive, whose letters it appends to `letters`. */
static Value pattern_of_format(Render *render, const char *format, GString *letters) {
    size_t mark = render_mark(render);
    for (const char *at = format; *at; at++) {
        if (*at == '%' && *++at != '%') {
            if (!directive_pattern(*at))
                return jinja_fail(render, "\"strptime\" does not support a directive of \"%s\"",
                                  format);
            g_string_append(render->buffer, directive_pattern(*at));
            g_string_append_c(letters, *at);
        } else if (g_ascii_isspace(*at)) {
            g_string_append(render->buffer, g_ascii_isspace(at[1]) ? "" : "\\s+");
        } else {
            g_string_append_printf(render->buffer, g_ascii_ispunct(*at) ? "\\%c" : "%c", *at);
        }
    }
    g_string_append(render->buffer, "\\z");
    return render_take(render, mark);
}

/* Hands the C library the fields that matched, one by one. The fraction goes last, since directives
 * on either side of it would not see each other. */
static bool read_fields(Arena *arena, const GMatchInfo *match, const char *letters, Moment *out) {
    g_autoptr(GString) text = g_string_new(NULL), format = g_string_new(NULL);
    const char *fraction = "0";
    for (int i = 0; letters[i]; i++) {
        const char *field = arena_take(arena, g_match_info_fetch(match, i + 1));
        if (letters[i] == 'f') {
            fraction = field;
        } else if (letters[i] != 'Z') {
            g_string_append_printf(text, "%s|", field);
            g_string_append_printf(format, "%%%c|", letters[i]);
        }
    }
    return read_moment(arena, g_string_append(text, fraction)->str,
                       g_string_append(format, "%f")->str, out);
}

Value moment_strptime(Call *call) {
    const char *text = call->args[0].text, *format = call->args[1].text;
    g_autoptr(GString) letters = g_string_new(NULL);
    TRY(pattern, pattern_of_format(call->render, format, letters));
    g_autoptr(GRegex) regex =
        g_regex_new(pattern.text, G_REGEX_CASELESS | G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    Moment moment;
    if (!regex || !g_regex_match(regex, text, 0, &match) ||
        !read_fields(call->arena, match, letters->str, &moment))
        return jinja_fail(call->render, "\"%s\" does not match the format \"%s\"", text, format);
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
