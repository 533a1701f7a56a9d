/* Reads numbers exactly, and finds out whether binary floating point would change them. */
#include "seed/numeral.h"

#include <float.h>
#include <math.h>

enum { EXPONENT_LIMIT = 100000 /* beyond every type, and far from overflowing an int */ };

const uint64_t NUMERAL_POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                   1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
const double NUMERAL_SIGNS[] = {1, -1};
const double NUMERAL_REAL_POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

#ifdef __x86_64__
const uint64_t NUMERAL_MASKS[] = {0, 0, UINT64_MAX, UINT64_MAX};
#endif

static inline Int128 shifted(Int128 value, int places) {
    for (; places > PLAIN_DIGITS; places -= PLAIN_DIGITS)
        value *= NUMERAL_POWERS[PLAIN_DIGITS];
    return value * NUMERAL_POWERS[places];
}

static bool is_digit(const char *at, const char *end) {
    return at < end && (unsigned)(*at - '0') < 10;
}

/* The digits of a number so far. `value` wraps round beyond PLAIN_DIGITS of them. */
typedef struct {
    uint64_t value;
    int count;
} DigitRun;

/* Takes a run of digits, and returns its length. */
static inline int take_digits(const char **cursor, const char *end, DigitRun *run) {
    const char *start = *cursor, *at = start;
    uint64_t value = run->value;
    for (; is_digit(at, end); at++)
        value = value * 10 + (*at - '0');
    *cursor = at;
    *run = (DigitRun){value, run->count + (int)(at - start)};
    return (int)(at - start);
}

/* Sets the significant digits of a number whose digits, among its marks, run from `at` to `end`. */
static inline void set_digits(Numeral *out, DigitRun run, const char *at, const char *end) {
    for (; at < end && (*at == '0' || !is_digit(at, end)); at++)
        run.count -= *at == '0';
    for (; end > at && (end[-1] == '0' || !is_digit(end - 1, end)); end--)
        out->zeros += end[-1] == '0';
    out->count = run.count - out->zeros;
    if (run.count <= PLAIN_DIGITS) {
        out->digits = out->zeros ? run.value / NUMERAL_POWERS[out->zeros] : run.value;
        return;
    }
    for (; at < end && out->count <= DECIMAL_DIGIT_LIMIT; at++)
        if (is_digit(at, end))
            out->digits = out->digits * 10 + (*at - '0');
}

/* The length of the thousands separator at `at`, or 0. A space also stands for no-break spaces. */
static size_t separator_length(const char *at, const char *end, const char *separator) {
    const char *const spaces[] = {" ", "\xC2\xA0", "\xE2\x80\xAF", NULL};
    const char *const others[] = {separator, NULL};
    for (const char *const *mark = *separator == ' ' ? spaces : others; *mark; mark++) {
        size_t length = strlen(*mark);
        if ((size_t)(end - at) > length && memcmp(at, *mark, length) == 0)
            return length;
    }
    return 0;
}

/* The groups after the first have three digits; in India, all but the last have two. */
static bool take_groups(const char **at, const char *end, const char *separator, DigitRun *run) {
    int last = 0;
    for (size_t skip; (skip = separator_length(*at, end, separator));) {
        *at += skip;
        int size = take_digits(at, end, run);
        if (size != 3 && (size != 2 || last == 3))
            return false;
        last = size;
    }
    return last != 2;
}

static bool take_exponent(const char **cursor, const char *end, int *out) {
    const char *at = *cursor + 1;
    bool negative = at < end && *at == '-';
    at += negative || (at < end && *at == '+');
    if (!is_digit(at, end))
        return false;
    for (; is_digit(at, end); at++)
        *out = MIN(*out * 10 + (*at - '0'), EXPONENT_LIMIT);
    *out = negative ? -*out : *out;
    *cursor = at;
    return true;
}

static unsigned width_traits(const Numeral *numeral) {
    if (numeral->exponent < 0 || numeral->count + numeral->exponent < 5)
        return 0;
    Int128 size = numeral->count + numeral->exponent > PLAIN_DIGITS
                      ? (Int128)UINT64_MAX
                      : shifted(numeral->digits, numeral->exponent) -
                            (numeral->traits & TRAIT_NEGATIVE ? 1 : 0);
    return (size > INT16_MAX ? TRAIT_OVER_16_BITS : 0) |
           (size > INT32_MAX ? TRAIT_OVER_32_BITS : 0) |
           (size > INT64_MAX ? TRAIT_OVER_64_BITS : 0);
}

CellKind numeral_parse(const char *text, size_t length, NumeralStyle style, Numeral *out) {
    const char *at = text, *end = text + length;
    *out = (Numeral){0};
    if (length && (*at == '-' || *at == '+'))
        out->traits = *at++ == '-' ? TRAIT_NEGATIVE : TRAIT_PLUS;
    const char *first = at;
    DigitRun run = {0};
    int whole = take_digits(&at, end, &run), fraction = 0, exponent = 0;
    if (style.thousands && whole >= 1 && whole <= 3 && *first != '0' &&
        !take_groups(&at, end, style.thousands, &run))
        return KIND_TEXT;
    bool pointed = at < end && *at == style.point;
    if (pointed) {
        at++;
        fraction = take_digits(&at, end, &run);
        out->traits |= fraction ? 0 : TRAIT_LAST_POINT;
    }
    const char *last = at;
    bool code = whole > 1 && *first == '0';
    if (at < end && (*at == 'e' || *at == 'E')) {
        code |= *at == 'E' && !pointed && first == text && is_digit(at + 1, end);
        out->traits |= TRAIT_EXPONENT;
        if (!take_exponent(&at, end, &exponent))
            return KIND_TEXT;
    }
    if (at < end || whole + fraction == 0)
        return KIND_TEXT;

    set_digits(out, run, first, last);
    out->scale = MAX(fraction - exponent, 0);
    out->exponent = out->count ? exponent - fraction + out->zeros : 0;
    out->traits |= width_traits(out);
    code |= !pointed && (out->traits & (TRAIT_EXPONENT | TRAIT_OVER_64_BITS)) == TRAIT_OVER_64_BITS;
    return code ? KIND_CODE : KIND_NUMBER;
}

Int128 numeral_scaled(const Numeral *numeral, int scale) {
    Int128 size = shifted(numeral->digits, numeral->exponent + scale);
    return numeral->traits & TRAIT_NEGATIVE ? -size : size;
}

static double convert_slowly(Int128 digits, int exponent) {
    char text[64];
    uint64_t split = NUMERAL_POWERS[PLAIN_DIGITS];
    g_snprintf(text, sizeof text, "%" G_GUINT64_FORMAT "%019" G_GUINT64_FORMAT "e%d",
               (uint64_t)(digits / split), (uint64_t)(digits % split), exponent);
    return g_ascii_strtod(text, NULL);
}

/* Whether `value`, printed to `written` significant digits, is digits * 10^exponent. */
static bool prints_as(double value, int written, Int128 digits, int exponent) {
    char format[16], text[DECIMAL_DIGIT_LIMIT + 16];
    g_snprintf(format, sizeof format, "%%.%de", written - 1);
    g_ascii_formatd(text, sizeof text, format, value);
    for (; digits % 10 == 0; digits /= 10)
        exponent++;
    Numeral printed;
    return numeral_parse(text, strlen(text), (NumeralStyle){.point = '.'}, &printed) != KIND_TEXT &&
           printed.digits == digits && printed.exponent == exponent;
}

/* Finds the double nearest to digits / 10^places, and whether it is off by less than half of the
 * last digit. One division comes within a step or so of it. With that as m * 2^e, the exact error
 * is digits * 2^(-e - places) - m * 5^places, in units of which a step has 5^places; it is small,
 * so arithmetic that wraps round finds it. Fails in the rare cases that need more care. */
__attribute__((always_inline)) static inline bool divide_quickly(uint64_t digits, int places,
                                                                 double *value, bool *close) {
    if (places < 1 || places > DOUBLE_EXACT_POWERS || digits >> 63)
        return false;
    const uint64_t one = UINT64_C(1) << (DBL_MANT_DIG - 1);
    union {
        double real;
        uint64_t bits;
    } rough = {(double)(int64_t)digits / NUMERAL_REAL_POWERS[places]};
    int shift = DBL_MAX_EXP + DBL_MANT_DIG - 2 - (int)(rough.bits / one) - places;
    uint64_t mantissa = rough.bits % one + one;
    if (shift < 1 || shift > 62 || mantissa - one - 2 > one - 4)
        return false; /* the last case lies beside a power of two, where the step changes */
    int64_t step = places < PLAIN_DIGITS ? (int64_t)(NUMERAL_POWERS[places] >> places)
                                         : (int64_t)ldexp(NUMERAL_REAL_POWERS[places], -places);
    int64_t error = (int64_t)((digits << shift) - mantissa * step);
    int64_t steps = (2 * error > step) - (2 * error < -step);
    rough.bits += steps;
    error = llabs(error - steps * step);
    *value = rough.real;
    *close = error >> (shift - 1) == 0;
    return 2 * error < step && error != INT64_C(1) << (shift - 1);
}

static double short_to_double(uint64_t digits, int exponent) {
    double value;
    if (digits >> DBL_MANT_DIG && divide_quickly(digits, -exponent, &value, &(bool){0}))
        return value;
    if (digits >> DBL_MANT_DIG || abs(exponent) > DOUBLE_EXACT_POWERS)
        return exponent ? convert_slowly(digits, exponent) : (double)digits;
    double power = NUMERAL_REAL_POWERS[abs(exponent)]; /* both are exact, so one rounding */
    return exponent < 0 ? (double)digits / power : (double)digits * power;
}

static inline bool short_fits_double(uint64_t digits, int exponent) {
    double value;
    bool close;
    /* Just below a power of ten the printed digits are ten times as fine, hence the second test. */
    if (divide_quickly(digits, -exponent, &value, &close) &&
        digits % NUMERAL_POWERS[DOUBLE_SAFE_DIGITS])
        return close;
    if (!digits || !exponent)
        return (uint64_t)(double)digits == digits;
    int written = 1;
    while (written < PLAIN_DIGITS && digits >= NUMERAL_POWERS[written])
        written++;
    return prints_as(short_to_double(digits, exponent), written, digits, exponent);
}

void numerals_to_doubles(const ShortNumeral *numerals, size_t count, double *out) {
    for (const ShortNumeral *numeral = numerals; numeral < numerals + count; numeral++) {
        double size;
        if (!divide_quickly(numeral->digits, -numeral->exponent, &size, &(bool){0}))
            size = short_to_double(numeral->digits, numeral->exponent);
        *out++ = size * NUMERAL_SIGNS[numeral->negative];
    }
}

bool numerals_fit_double(const ShortNumeral *numerals, size_t count) {
    bool fit = true;
    for (const ShortNumeral *numeral = numerals; numeral < numerals + count && fit; numeral++)
        fit = short_fits_double(numeral->digits, numeral->exponent);
    return fit;
}

double numeral_double(const Numeral *numeral) {
    double size = numeral->count <= PLAIN_DIGITS
                      ? short_to_double((uint64_t)numeral->digits, numeral->exponent)
                      : convert_slowly(numeral->digits, numeral->exponent);
    return size * NUMERAL_SIGNS[(numeral->traits & TRAIT_NEGATIVE) != 0];
}

bool numeral_fits_double(const Numeral *numeral) {
    int written = numeral->count + numeral->zeros;
    if (written <= DOUBLE_SAFE_DIGITS &&
        abs(numeral->count + numeral->exponent) < DBL_MAX_10_EXP - 1)
        return true;
    if (written <= PLAIN_DIGITS)
        return short_fits_double((uint64_t)shifted(numeral->digits, numeral->zeros),
                                 numeral->exponent - numeral->zeros);
    return written <= DECIMAL_DIGIT_LIMIT &&
           prints_as(numeral_double(numeral), written, numeral->digits, numeral->exponent);
}

bool numeral_fits_float(const Numeral *numeral) {
    int written = numeral->count + numeral->zeros;
    if (written <= FLT_DIG && abs(numeral->count + numeral->exponent) < FLT_MAX_10_EXP - 1)
        return true;
    return written <= DECIMAL_DIGIT_LIMIT &&
           prints_as((float)numeral_double(numeral), written, numeral->digits, numeral->exponent);
}
