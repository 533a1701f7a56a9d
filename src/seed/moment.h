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
/* Fails, at `span`, if moment_parse_format cannot use a format. */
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

/* Each byte becomes the number that it makes with the next, where both are digits. */
static inline uint64_t moment_pairs(const char *text) {
    uint64_t digits = scan_word(text) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return digits * 10 + (digits >> 8);
}

static inline CivilDate moment_plain_date(const char *text) {
    uint64_t pairs = moment_pairs(text);
    return (CivilDate){(uint8_t)pairs * 100 + (uint8_t)(pairs >> 16), (uint8_t)(pairs >> 40),
                       (text[8] & 15) * 10 + (text[9] & 15)};
}

static inline int32_t moment_plain_days(const char *text) {
    /* The calendar repeats after 400 years, and a year known to be positive divides faster. */
    CivilDate date = moment_plain_date(text);
    date.year += 400;
    return calendar_days(date) - 146097;
}

static inline bool moment_is_real_date(CivilDate date) {
    static const uint8_t usual_lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return (unsigned)date.month - 1 < 12 &&
           ((unsigned)date.day - 1 < usual_lengths[date.month - 1] ||
            date.day == calendar_month_length(date.year, date.month));
}

/* The bytes that are no digits in "YYYY-MM-DD", and in the " HH:MM:SS" and "." that may follow. */
enum { DATE_MARKS = 0x90, DATE_SPAN = 0x3FF, TIME_MARKS = 0x12400, FRACTION_MARK = 0x80000 };

/* Whether a text starts with a KIND_DATE. `nondigits` has a bit for each byte. */
static inline bool moment_starts_with_date(const char *text, uint64_t nondigits) {
    return (nondigits & DATE_SPAN) == DATE_MARKS && text[4] == '-' && text[7] == '-' &&
           *text != '0' && moment_is_real_date(moment_plain_date(text));
}

/* Whether digits stand where those of "YYYY-MM-DD HH:MM:SS" do, and perhaps six more after a mark.
 */
static inline bool moment_has_plain_digits(unsigned length, uint64_t nondigits) {
    return length - 19 <= 7 && length != 20 &&
           ((nondigits ^ (DATE_MARKS | TIME_MARKS | FRACTION_MARK)) & ~(~UINT64_C(0) << length)) ==
               0;
}

/* Whether the time in such a text is a real one, with the usual marks. */
static inline bool moment_has_plain_time(const char *text, unsigned length) {
    return text[13] == ':' && text[16] == ':' && (uint8_t)moment_pairs(text + 11) < 24 &&
           text[14] < '6' && text[17] < '6' && (length == 19 || text[19] == '.');
}

/* Its microseconds since midnight. */
static inline int64_t moment_plain_time(const char *text, unsigned length) {
    uint64_t pairs = moment_pairs(text + 11);
    int64_t micros =
        (((uint8_t)pairs * 60 + (uint8_t)(pairs >> 24)) * 60 + (uint8_t)(pairs >> 48)) *
        MICROS_PER_SECOND;
    if (length > 19)
        micros += (int64_t)(numeral_eight_digits(text + length, length - 20) *
                            NUMERAL_POWERS[26 - length]);
    return micros;
}
