#include "base/calendar.h"

#include <string.h>
#include <time.h>

CivilDate calendar_date(int64_t days) {
    time_t seconds = days * 86400;
    struct tm parts;
    gmtime_r(&seconds, &parts);
    return (CivilDate){parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday};
}

void calendar_append_date(GString *out, int64_t days) {
    CivilDate date = calendar_date(days);
    g_string_append_printf(out, "%04d-%02d-%02d", date.year, date.month, date.day);
}

void calendar_append_timestamp(GString *out, int64_t micros) {
    int64_t of_day = (micros % MICROS_PER_DAY + MICROS_PER_DAY) % MICROS_PER_DAY;
    int seconds = (int)(of_day / MICROS_PER_SECOND), fraction = (int)(of_day % MICROS_PER_SECOND);
    calendar_append_date(out, floor_divide(micros, MICROS_PER_DAY));
    g_string_append_printf(out, " %02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (!fraction)
        return;
    g_string_append_printf(out, ".%06d", fraction);
    while (out->str[out->len - 1] == '0')
        g_string_truncate(out, out->len - 1);
}

bool calendar_parse(const char *text, int64_t *out) {
    const char *time = strpbrk(text, "T ");
    const char *padding = !time ? "T00:00:00" : strlen(time) == strlen("T00:00") ? ":00" : "";
    g_autofree char *whole = g_strconcat(text, padding, NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(whole, utc);
    if (parsed)
        *out =
            g_date_time_to_unix(parsed) * MICROS_PER_SECOND + g_date_time_get_microsecond(parsed);
    return parsed;
}
