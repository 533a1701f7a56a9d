/* Reads numbers exactly, and finds out whether binary floating point would change them. */
#include "seed/numeral.h"

#include <float.h>
#include <math.h>

enum { EXPONENT_LIMIT = 100000 /* beyond every type, and far from overflowing an int */ };

const uint64_t NUMERAL_POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                   1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
const double NUMERAL_REAL_POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

#ifdef __x86_64__
const uint8_t NUMERAL_MASKS[] = {[BRIEF_LENGTH] = 255,
                                 255,
                                 255,
                                 255,
                                 255,
                                 255,
                                 255,
                                 255,
                                 255,
                                 255,
                                 255,
                                 255,
                                 255,
                                 255,
                                 255,
                                 255};
#endif

static Int128 shifted(Int128 value, int places) {
    for (; places > PLAIN_DIGITS; places -= PLAIN_DIGITS)
        value *= NUMERAL_POWERS[PLAIN_DIGITS];
    return value * NUMERAL_POWERS[places];
}

static bool is_digit(const char *at, const char *end) {
    return at < end && (unsigned)(*at - '0') < 10;
}

/* Takes a run of digits, and returns its length. */
static int take_digits(const char **cursor, const char *end, Numeral *out) {
    const char *start = *cursor, *at = start;
    while (is_digit(at, end))
        at++;
    *cursor = at;
    const char *first = start, *last = at;
    while (!out->count && first < last && *first == '0')
        first++;
    while (last > first && last[-1] == '0')
        last--;
    if (last > first) {
        out->count += out->zeros + (int)(last - first);
        if (out->count <= DECIMAL_DIGIT_LIMIT) {
            uint64_t piece = 0;
            int pending = out->zeros;
            for (; first < last; first++, pending++) {
                if (pending >= PLAIN_DIGITS) {
                    out->digits = shifted(out->digits, pending) + piece;
                    piece = pending = 0;
                }
                piece = piece * 10 + (*first - '0');
            }
            out->digits = shifted(out->digits, pending) + piece;
        }
        out->zeros = 0;
    }
    out->zeros += (int)(at - last);
    return (int)(at - start);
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
static bool take_groups(const char **at, const char *end, const char *separator, Numeral *out) {
    int last = 0;
    for (size_t skip; (skip = separator_length(*at, end, separator));) {
        *at += skip;
        int size = take_digits(at, end, out);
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
    int whole = take_digits(&at, end, out), fraction = 0, exponent = 0;
    if (style.thousands && whole >= 1 && whole <= 3 && *first != '0' &&
        !take_groups(&at, end, style.thousands, out))
        return KIND_TEXT;
    bool pointed = at < end && *at == style.point;
    if (pointed) {
        at++;
        fraction = take_digits(&at, end, out);
        out->traits |= fraction ? 0 : TRAIT_LAST_POINT;
    }
    bool code = whole > 1 && *first == '0';
    if (at < end && (*at == 'e' || *at == 'E')) {
        code |= *at == 'E' && !pointed && first == text && is_digit(at + 1, end);
        out->traits |= TRAIT_EXPONENT;
        if (!take_exponent(&at, end, &exponent))
            return KIND_TEXT;
    }
    if (at < end || whole + fraction == 0)
        return KIND_TEXT;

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

/* Finds the nearest double, and how far it is off in units of the last digit. The power of ten is
 * exact as a double, so fma gives the exact error of one multiplication or division by it. Fails
 * outside those powers, and when the value is too close to halfway between two doubles to tell. */
static inline bool convert_quickly(uint64_t digits, int exponent, double *value, double *off) {
    if (abs(exponent) > DOUBLE_EXACT_POWERS || digits >> 63)
        return false;
    double power = NUMERAL_REAL_POWERS[abs(exponent)];
    uint64_t dropped = digits >> DBL_MANT_DIG ? digits & 0x7FF : 0;
    double high = (double)(int64_t)(digits - dropped), low = (double)(int64_t)dropped;
    double rough = exponent < 0 ? high / power : high * power;
    double rest = exponent < 0 ? (fma(-rough, power, high) + low) / power
                               : fma(high, power, -rough) + low * power;
    *value = rough + rest * (1 + 0x1p-44);
    double error = fabs(rest - (*value - rough));
    *off = exponent < 0 ? error * power : error / power;
    return *value == rough + rest * (1 - 0x1p-44);
}

double numeral_to_double(uint64_t digits, int exponent) {
    double value, off;
    return convert_quickly(digits, exponent, &value, &off) ? value
                                                           : convert_slowly(digits, exponent);
}

bool numeral_survives_double(uint64_t digits, int exponent) {
    double value, off;
    if (!digits)
        return true;
    /* Just below a power of ten the printed digits are ten times as fine, hence the second test. */
    if (convert_quickly(digits, exponent, &value, &off) && fabs(off - 0.5) > 0x1p-20 &&
        (digits % NUMERAL_POWERS[DOUBLE_SAFE_DIGITS] || off == 0))
        return off < 0.5;
    int written = 1;
    while (written < PLAIN_DIGITS && digits >= NUMERAL_POWERS[written])
        written++;
    return prints_as(numeral_to_double(digits, exponent), written, digits, exponent);
}

double numeral_double(const Numeral *numeral) {
    double size = numeral->count <= PLAIN_DIGITS
                      ? numeral_to_double((uint64_t)numeral->digits, numeral->exponent)
                      : convert_slowly(numeral->digits, numeral->exponent);
    return numeral->traits & TRAIT_NEGATIVE ? -size : size;
}

bool numeral_fits_double(const Numeral *numeral) {
    int written = numeral->count + numeral->zeros;
    if (written <= DOUBLE_SAFE_DIGITS &&
        abs(numeral->count + numeral->exponent) < DBL_MAX_10_EXP - 1)
        return true;
    if (written <= PLAIN_DIGITS)
        return numeral_survives_double((uint64_t)shifted(numeral->digits, numeral->zeros),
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
