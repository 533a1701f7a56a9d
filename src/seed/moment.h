/* Dates and times as they are written. Nothing here depends on the locale or the time zone. The
 * inline functions are the short cut for the usual forms. */
#pragma once

#include "base/calendar.h"
#include "base/column.h"
#include "base/diagnostic.h"
#include "seed/numeral.h"

typedef struct {
    int64_t micros; /* since 1970, in UTC if the text names an offset */
    unsigned traits;
} Moment;

/* Reads year-month-day with an optional time and offset. Gives its kind, or KIND_TEXT. */
CellKind moment_parse(const char *text, size_t length, Moment *out);
/* Reads a text by a format in the style of strptime. */
bool moment_parse_format(const char *text, size_t length, const char *format, Moment *out);
bool moment_check_format(const char *format, Span span, Diagnostics *diags);
/* TYPE_DATE, TYPE_TIMESTAMP or TYPE_TIMESTAMPTZ, by what the format holds. */
TypeKind moment_format_type(const char *format);

/* The common spellings that have been ruled out: a bit for each way to write the date, and one for
 * each way to write the time after it. */
typedef struct {
    uint32_t dates, times;
} Spellings;

/* Rules out the spellings that cannot read a text, and adds its traits. */
void spellings_narrow(Spellings *ruled_out, const char *text, size_t length, unsigned *traits);
/* The format of remaining spelling number `index`, from 0; or NULL. */
const char *spellings_format(Spellings ruled_out, unsigned index, Arena *arena);
bool spellings_remain(Spellings ruled_out);
/* The format, if only one remains and it does not leave the century to a guess; else NULL. */
const char *spellings_only_format(Spellings ruled_out, Arena *arena);

static inline int moment_two_digits(const char *text) {
    return text[0] * 10 + text[1] - '0' * 11;
}

static inline CivilDate moment_plain_date(const char *text) {
    return (CivilDate){moment_two_digits(text) * 100 + moment_two_digits(text + 2),
                       moment_two_digits(text + 5), moment_two_digits(text + 8)};
}

static inline bool moment_is_real_date(CivilDate date) {
    return ((unsigned)date.month - 1 < 12) & (date.day >= 1) &&
           (date.day <= 30 + ((date.month + (date.month >> 3)) & 1) - 2 * (date.month == 2) ||
            date.day <= calendar_month_length(date.year, date.month));
}

/* Whether a text starts with a KIND_DATE. `nondigits` has a bit for each byte. */
static inline bool moment_starts_with_date(const char *text, uint64_t nondigits) {
    return ((nondigits & 0x3FF) == 0x90) & (text[4] == '-') & (text[7] == '-') & (*text != '0') &&
           moment_is_real_date(moment_plain_date(text));
}

/* Whether a date is followed by any byte, HH:MM:SS, and perhaps a point and up to six digits. */
static inline bool moment_has_plain_time(const char *text, unsigned length, uint64_t nondigits) {
    if (length - 19 > 7)
        return false;
    uint64_t marks = (nondigits & ((UINT64_C(1) << length) - 1)) >> 11;
    return (text[13] == ':') & (text[16] == ':') & (moment_two_digits(text + 11) < 24) &
           (text[14] < '6') & (text[17] < '6') &
           (length == 19 ? marks == 0x24 : (marks == 0x124) & (text[19] == '.') & (length > 20));
}

/* The microseconds since midnight in such a text. */
static inline int64_t moment_plain_time(const char *text, unsigned length) {
    int64_t seconds = (moment_two_digits(text + 11) * 60 + moment_two_digits(text + 14)) * 60 +
                      moment_two_digits(text + 17);
    if (length == 19)
        return seconds * MICROS_PER_SECOND;
    return seconds * MICROS_PER_SECOND +
           (int64_t)(numeral_eight_digits(text + length, length - 20) *
                     NUMERAL_POWERS[26 - length]);
}
