/* Reads dates and times: ISO forms, formats in the style of strptime, and the common spellings.
 * The C library's strptime follows the locale, accepts 30 February and has no fractions. */
#include "seed/moment.h"

typedef struct {
    const char *at, *end;
    CivilDate date;
    int hour, minute, second, micros;
    int offset; /* seconds east of UTC */
    bool twelve_hours, afternoon;
    unsigned traits;
} Reading;

static const char *const MONTHS[] = {"January",  "February", "March",  "April",     "May",
                                     "June",     "July",     "August", "September", "October",
                                     "November", "December", NULL};
static const char *const WEEKDAYS[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                       "Friday", "Saturday", "Sunday",    NULL};
static const char DIRECTIVES[] = "YymdeHIMSfpbBhaAzFT%";

static const char *const DATE_SPELLINGS[] = {
    "%d/%m/%Y",   "%m/%d/%Y",  "%d.%m.%Y",    "%m.%d.%Y",       "%d-%m-%Y",      "%m-%d-%Y",
    "%Y/%m/%d",   "%Y.%m.%d",  "%Y-%m-%d",    "%Y%m%d",         "%d %b %Y",      "%d-%b-%Y",
    "%b %d, %Y",  "%b %d %Y",  "%d. %b %Y",   "%d/%b/%Y",       "%d%b%Y",        "%Y年%m月%d日",
    "%d/%m/%y",   "%m/%d/%y",  "%d.%m.%y",    "%d-%b-%y",       "%A, %B %d, %Y", "%A, %d %B %Y",
    "%d. %m. %Y", "%Y.%m.%d.", "%Y. %m. %d.", "%Y년 %m월 %d일", "%d/%b/%y"};
_Static_assert(G_N_ELEMENTS(DATE_SPELLINGS) < 32, "Spellings has a bit for each");
static const char *const TIME_SPELLINGS[] = {"",           " %H:%M",       " %H:%M:%S",
                                             " %I:%M %p",  " %I:%M:%S %p", ", %H:%M",
                                             ", %H:%M:%S", ", %I:%M %p",   ", %I:%M:%S %p"};

static Reading start_reading(const char *text, size_t length) {
    return (Reading){.at = text, .end = text + length, .date = {1970, 1, 1}};
}

static inline bool take(Reading *reading, char wanted) {
    bool found = reading->at < reading->end && *reading->at == wanted;
    reading->at += found;
    return found;
}

static inline bool take_number(Reading *reading, int least, int most, int *out) {
    int count = 0, value = 0;
    for (; count < most && reading->at < reading->end && g_ascii_isdigit(*reading->at); count++)
        value = value * 10 + (*reading->at++ - '0');
    *out = value;
    return count >= least;
}

/* Digits beyond the microseconds must be zeros. */
static bool take_fraction(Reading *reading) {
    const char *start = reading->at;
    if (!take_number(reading, 1, 6, &reading->micros))
        return false;
    reading->micros *= (int)NUMERAL_POWERS[6 - (reading->at - start)];
    reading->traits |= TRAIT_SUBSECOND;
    while (take(reading, '0'))
        continue;
    return true;
}

/* offset: "Z" | "UTC" | ("+" | "-") HH [[":"] MM] */
static bool take_offset(Reading *reading) {
    if (take(reading, 'Z'))
        return true;
    if (take(reading, 'U'))
        return take(reading, 'T') && take(reading, 'C');
    int sign = take(reading, '-') ? -1 : take(reading, '+'), hours, minutes = 0;
    if (!sign || !take_number(reading, 2, 2, &hours))
        return false;
    if ((take(reading, ':') || (reading->at < reading->end && g_ascii_isdigit(*reading->at))) &&
        !take_number(reading, 2, 2, &minutes))
        return false;
    reading->offset = sign * (hours * 60 + minutes) * 60;
    return hours < 24 && minutes < 60;
}

/* Takes one of `names`, whole or as its first three letters, and gives its number from 1. */
static bool take_name(Reading *reading, const char *const *names, int *out) {
    size_t left = reading->end - reading->at;
    for (int i = 0; names[i]; i++) {
        size_t length = strlen(names[i]), brief = MIN(length, 3);
        if (left < brief || g_ascii_strncasecmp(reading->at, names[i], brief) != 0)
            continue;
        bool whole = left >= length && g_ascii_strncasecmp(reading->at, names[i], length) == 0;
        reading->at += whole ? length : brief;
        *out = i + 1;
        return true;
    }
    return false;
}

static bool finish_reading(const Reading *reading, Moment *out) {
    int hour = reading->hour;
    if (reading->twelve_hours) {
        if (hour < 1 || hour > 12)
            return false;
        hour = hour % 12 + 12 * reading->afternoon;
    }
    if (reading->at != reading->end || !reading->date.year || !moment_is_real_date(reading->date) ||
        hour > 23 || reading->minute > 59 || reading->second > 59)
        return false;
    int64_t time = ((hour * 60 + reading->minute) * 60 + reading->second) * MICROS_PER_SECOND +
                   reading->micros;
    out->micros =
        calendar_days(reading->date) * MICROS_PER_DAY + time - reading->offset * MICROS_PER_SECOND;
    out->traits =
        reading->traits | (time ? TRAIT_TIME_OF_DAY : 0) | (reading->offset ? TRAIT_OFFSET : 0);
    return true;
}

/* time: H ":" M [":" S ["." fraction]]. Clears `strict` unless it starts HH:MM:SS. */
static bool take_time(Reading *reading, bool *strict) {
    const char *start = reading->at;
    if (!take_number(reading, 1, 2, &reading->hour) || !take(reading, ':') ||
        !take_number(reading, 1, 2, &reading->minute))
        return false;
    if (!take(reading, ':'))
        reading->traits |= TRAIT_NO_SECONDS;
    else if (!take_number(reading, 1, 2, &reading->second))
        return false;
    *strict &= reading->at - start == 8;
    return reading->traits & TRAIT_NO_SECONDS || !take(reading, '.') || take_fraction(reading);
}

/* moment: YYYY "-" M "-" D [" " time [[" "] offset]] | YYYY "-" MM "-" DD "T" time [offset] */
CellKind moment_parse(const char *text, size_t length, Moment *out) {
    Reading reading = start_reading(text, length);
    if (!take_number(&reading, 4, 4, &reading.date.year) || !take(&reading, '-') ||
        !take_number(&reading, 1, 2, &reading.date.month) || !take(&reading, '-') ||
        !take_number(&reading, 1, 2, &reading.date.day))
        return KIND_TEXT;
    bool strict = reading.at - text == 10 && reading.date.year >= 1000;
    CellKind kind = strict ? KIND_DATE : KIND_LOOSE_DATE;
    bool iso = reading.at - text == 10 && take(&reading, 'T');
    if (iso || take(&reading, ' ')) {
        if (!take_time(&reading, &strict))
            return KIND_TEXT;
        kind = iso ? KIND_ISO_TIMESTAMP : strict ? KIND_TIMESTAMP : KIND_LOOSE_TIMESTAMP;
        if (reading.at < reading.end) {
            if (!iso)
                take(&reading, ' ');
            if (!take_offset(&reading))
                return KIND_TEXT;
            kind = iso ? KIND_ISO_ZONED : KIND_ZONED_TIMESTAMP;
        }
    }
    return finish_reading(&reading, out) ? kind : KIND_TEXT;
}

static bool take_format(Reading *reading, const char *format);

/* `rest` is the format after the directive. A number may lack its leading zero, unless it is
 * `packed` against another. */
static bool take_directive(Reading *reading, char directive, const char *rest, bool packed) {
    int least = packed ? 2 : 1, number;
    switch (directive) {
    case 'Y':
        return take_number(reading, 4, 4, &reading->date.year);
    case 'y':
        if (!take_number(reading, 2, 2, &number))
            return false;
        reading->date.year = number + (number < 69 ? 2000 : 1900); /* as POSIX has it */
        return true;
    case 'm':
        return take_number(reading, least, 2, &reading->date.month);
    case 'd':
    case 'e':
        return take_number(reading, least, 2, &reading->date.day);
    case 'H':
    case 'I':
        reading->twelve_hours = directive == 'I';
        return take_number(reading, least, 2, &reading->hour);
    case 'M':
        return take_number(reading, 2, 2, &reading->minute);
    case 'S':
        return take_number(reading, 2, 2, &reading->second) &&
               (*rest == '.' || !take(reading, '.') || take_fraction(reading));
    case 'f':
        return take_fraction(reading);
    case 'p':
        if (!take_name(reading, (const char *const[]){"AM", "PM", NULL}, &number))
            return false;
        reading->afternoon = number == 2;
        return true;
    case 'b':
    case 'B':
    case 'h':
        return take_name(reading, MONTHS, &reading->date.month);
    case 'a':
    case 'A':
        return take_name(reading, WEEKDAYS, &number);
    case 'z':
        return take_offset(reading);
    case 'F':
        return take_format(reading, "%Y-%m-%d");
    case 'T':
        return take_format(reading, "%H:%M:%S");
    default:
        return take(reading, '%');
    }
}

/* Steps over a directive such as "%d" or "%-d", and returns its letter: NUL if it has none. */
static char next_directive(const char **format) {
    *format += 1 + ((*format)[1] == '-');
    return **format ? *(*format)++ : '\0';
}

/* Browsers and phones put a narrow no-break space before AM and PM. */
static bool take_literal(Reading *reading, char wanted) {
    return take(reading, wanted) || (wanted == ' ' && take(reading, '\xE2') &&
                                     take(reading, '\x80') && take(reading, '\xAF'));
}

static bool take_format(Reading *reading, const char *format) {
    for (bool after_directive = false; *format;) {
        bool is_directive = *format == '%';
        if (is_directive) {
            char directive = next_directive(&format);
            if (!take_directive(reading, directive, format, after_directive || *format == '%'))
                return false;
        } else if (!take_literal(reading, *format++)) {
            return false;
        }
        after_directive = is_directive;
    }
    return true;
}

bool moment_parse_format(const char *text, size_t length, const char *format, Moment *out) {
    Reading reading = start_reading(text, length);
    return take_format(&reading, format) && finish_reading(&reading, out);
}

static bool format_has(const char *format, const char *letters) {
    while ((format = strchr(format, '%'))) {
        char directive = next_directive(&format);
        if (directive && strchr(letters, directive))
            return true;
    }
    return false;
}

bool moment_check_format(const char *format, Span span, Diagnostics *diags) {
    const char *problem = NULL;
    if (!format_has(format, "YyF") || !format_has(format, "mbBhF"))
        problem = "lacks the year or the month";
    else if (format_has(format, "I") != format_has(format, "p"))
        problem = "must have both %I and %p, or neither";
    for (const char *at = format; (at = strchr(at, '%'));) {
        char directive = next_directive(&at);
        if (!directive || !strchr(DIRECTIVES, directive))
            problem = "has an unknown directive";
    }
    if (problem)
        diag_hint(diag_error(diags, span, "the format \"%s\" %s", format, problem), "%s",
                  "write it like \"%d/%m/%Y %H:%M:%S\"; there are also %y %b %a %I %p %f %z");
    return !problem;
}

TypeKind moment_format_type(const char *format) {
    if (format_has(format, "z"))
        return TYPE_TIMESTAMPTZ;
    return format_has(format, "HIMSfT") ? TYPE_TIMESTAMP : TYPE_DATE;
}

#define REMAINING(ruled_out, list) (~(ruled_out) & ((1U << G_N_ELEMENTS(list)) - 1))

void spellings_narrow(Spellings *ruled_out, const char *text, size_t length, unsigned *traits) {
    Spellings fitting = {0};
    for (uint32_t dates = REMAINING(ruled_out->dates, DATE_SPELLINGS); dates; dates &= dates - 1) {
        Reading day = start_reading(text, length);
        if (!take_format(&day, DATE_SPELLINGS[__builtin_ctz(dates)]))
            continue;
        for (uint32_t times = REMAINING(ruled_out->times, TIME_SPELLINGS); times;
             times &= times - 1) {
            Reading reading = day;
            Moment moment;
            if (take_format(&reading, TIME_SPELLINGS[__builtin_ctz(times)]) &&
                finish_reading(&reading, &moment)) {
                fitting.dates |= dates & -dates;
                fitting.times |= times & -times;
                *traits |= moment.traits;
            }
        }
    }
    *ruled_out = (Spellings){~fitting.dates, ~fitting.times};
}

bool spellings_remain(Spellings ruled_out) {
    return REMAINING(ruled_out.dates, DATE_SPELLINGS) && REMAINING(ruled_out.times, TIME_SPELLINGS);
}

const char *spellings_format(Spellings ruled_out, unsigned index, Arena *arena) {
    uint32_t dates = REMAINING(ruled_out.dates, DATE_SPELLINGS);
    for (; index; index--)
        dates &= dates - 1;
    if (!dates || !spellings_remain(ruled_out))
        return NULL;
    return arena_printf(arena, "%s%s", DATE_SPELLINGS[__builtin_ctz(dates)],
                        TIME_SPELLINGS[__builtin_ctz(~ruled_out.times)]);
}

const char *spellings_only_format(Spellings ruled_out, Arena *arena) {
    const char *format = spellings_format(ruled_out, 0, arena);
    return format && !format_has(format, "y") && !spellings_format(ruled_out, 1, arena) ? format
                                                                                        : NULL;
}
