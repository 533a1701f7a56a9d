/* Numbers as they are written. The inline functions are the short cut for the usual form, and
 * numeral_parse reads every form. */
#pragma once

#include "base/batch.h"
#include "seed/kind.h"
#include "seed/scan.h"

typedef struct {
    char point;
    const char *thousands; /* or NULL */
} NumeralStyle;

/* The value is digits * 10^exponent. */
typedef struct {
    Int128 digits; /* without zeros at its end; meaningless beyond 38 of them */
    int exponent;
    int count; /* of `digits` */
    int zeros; /* written after them */
    int scale; /* digits written after the point, once the exponent has moved it */
    unsigned traits;
} Numeral;

/* Gives KIND_NUMBER, KIND_CODE or KIND_TEXT. It sets all traits of numbers but the two on binary
 * floating point. */
CellKind numeral_parse(const char *text, size_t length, NumeralStyle style, Numeral *out);
/* The value times 10^scale, which must be whole and within 38 digits. */
Int128 numeral_scaled(const Numeral *numeral, int scale);
/* The nearest double. */
double numeral_double(const Numeral *numeral);
/* Whether that, or the nearest float, prints as the digits that were written. */
bool numeral_fits_double(const Numeral *numeral);
bool numeral_fits_float(const Numeral *numeral);

/* The same for digits * 10^exponent, where all of `digits` were written. */
double numeral_to_double(uint64_t digits, int exponent);
bool numeral_survives_double(uint64_t digits, int exponent);

enum { DOUBLE_SAFE_DIGITS = 15, DOUBLE_EXACT_POWERS = 22, PLAIN_DIGITS = 19 };
extern const uint64_t NUMERAL_POWERS[PLAIN_DIGITS + 1];
extern const double NUMERAL_REAL_POWERS[DOUBLE_EXACT_POWERS + 1];

/* An optional minus, digits, and perhaps a point and digits: PLAIN_DIGITS at most. */
typedef struct {
    const char *point;     /* or the end, if there is none */
    unsigned whole, scale; /* digits before and after it */
    bool negative;
} PlainNumeral;

/* `nondigits` has a bit for each byte. An empty text counts as plain, with no digits. */
static inline bool numeral_is_plain(const char *text, unsigned length, uint64_t nondigits,
                                    char point, PlainNumeral *out) {
    unsigned negative = (*text == '-') & (length > 1);
    uint64_t end = UINT64_C(1) << (length & 31);
    uint64_t marks = (nondigits & (end - 1)) ^ negative;
    unsigned at = __builtin_ctzll(marks | end), pointed = marks != 0;
    *out = (PlainNumeral){text + at, at - negative, length - at - pointed, negative};
    return (length - negative - pointed <= PLAIN_DIGITS) & !(marks & (marks - 1)) &
           ((marks == 0) | ((text[at] == point) & (at > negative)));
}

/* The value of the `count` digits, 8 at most, that come before `end`. */
static inline uint64_t numeral_eight_digits(const char *end, unsigned count) {
    uint64_t word = scan_word(end - 8) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    word &= ~(UINT64_MAX >> 4 * count >> 4 * count);
    word = (word * (10 << 8 | 1)) >> 8 & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000FFFF0000FFFF);
    return (word * (UINT64_C(10000) << 32 | 1)) >> 32;
}

/* The same for up to PLAIN_DIGITS. `most` is at least `count`: it is the same all down a column, so
 * the processor predicts branches on it. */
static inline uint64_t numeral_digits(const char *end, unsigned count, unsigned most) {
    if (most <= 8)
        return most ? numeral_eight_digits(end, count) : 0;
    unsigned low = MIN(count, 8), middle = MIN(count - low, 8);
    uint64_t value =
        numeral_eight_digits(end, low) + numeral_eight_digits(end - 8, middle) * NUMERAL_POWERS[8];
    if (most > 16)
        value += numeral_eight_digits(end - 16, count - low - middle) * NUMERAL_POWERS[16];
    return value;
}

/* All the digits as one number. */
static inline uint64_t numeral_plain_digits(PlainNumeral plain, unsigned most_whole,
                                            unsigned most_scale) {
    uint64_t whole = numeral_digits(plain.point, plain.whole, most_whole);
    if (!most_scale)
        return whole;
    return whole * NUMERAL_POWERS[plain.scale] +
           numeral_digits(plain.point + 1 + plain.scale, plain.scale, most_scale);
}
