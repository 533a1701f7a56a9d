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

/* A number of PLAIN_DIGITS at most, all of them written: digits * 10^exponent. */
typedef struct {
    uint64_t digits;
    int exponent;
    bool negative;
} ShortNumeral;

/* The same for many numbers at once. The work on each is one long chain of steps, and only in a
 * loop of their own do the chains overlap. */
void numerals_to_doubles(const ShortNumeral *numerals, size_t count, double *out);
bool numerals_fit_double(const ShortNumeral *numerals, size_t count);

enum { DOUBLE_SAFE_DIGITS = 15, DOUBLE_EXACT_POWERS = 22, PLAIN_DIGITS = 19 };
extern const uint64_t NUMERAL_POWERS[PLAIN_DIGITS + 1];
extern const double NUMERAL_REAL_POWERS[DOUBLE_EXACT_POWERS + 1];
extern const double NUMERAL_SIGNS[2]; /* to negate without a branch */

/* An optional minus, digits, and perhaps a point and digits: PLAIN_DIGITS at most. */
typedef struct {
    const char *point;     /* or the end, if there is none */
    unsigned whole, scale; /* digits before and after it */
    bool negative;
} PlainNumeral;

/* `nondigits` is the map of the text that `start` is in. */
static inline bool numeral_is_plain(const char *text, const uint64_t *nondigits, size_t start,
                                    unsigned length, char point, PlainNumeral *out) {
    bool negative = text[start] == '-';
    start += negative;
    length -= negative;
    if (length - 1 > PLAIN_DIGITS)
        return false;
    uint64_t marks = scan_bits(nondigits, start) | ~UINT64_C(0) << length;
    unsigned whole = __builtin_ctzll(marks), scale = length - whole;
    if (scale && (scale == 1 || text[start + whole] != point ||
                  (unsigned)__builtin_ctzll(marks & (marks - 1)) != length))
        return false;
    *out = (PlainNumeral){text + start + whole, whole, scale - (scale != 0), negative};
    return whole - 1 < PLAIN_DIGITS;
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
__attribute__((always_inline)) static inline uint64_t
numeral_digits(const char *end, unsigned count, unsigned most) {
    if (most <= 8)
        return most ? numeral_eight_digits(end, count) : 0;
    unsigned low = MIN(count, 8), middle = MIN(count - low, 8);
    uint64_t value =
        numeral_eight_digits(end, low) + numeral_eight_digits(end - 8, middle) * NUMERAL_POWERS[8];
    if (most > 16)
        value += numeral_eight_digits(end - 16, count - low - middle) * NUMERAL_POWERS[16];
    return value;
}

__attribute__((always_inline)) static inline ShortNumeral
numeral_plain_short(PlainNumeral plain, unsigned most_whole, unsigned most_scale) {
    uint64_t digits =
        numeral_digits(plain.point, plain.whole, most_whole) * NUMERAL_POWERS[plain.scale] +
        numeral_digits(plain.point + 1 + plain.scale, plain.scale, most_scale);
    return (ShortNumeral){digits, -(int)plain.scale, plain.negative};
}

enum { BRIEF_LENGTH = 16 };

/* The digits, as one number, of `length` bytes before `end` that are known to be a number with no
 * exponent and no thousands separator. It ignores a sign. `point` is 0 if there is known to be
 * none. */
static inline uint64_t numeral_brief_digits(const char *end, size_t length, char point,
                                            unsigned *scale);

#ifdef __x86_64__
#include <emmintrin.h>

/* BRIEF_LENGTH bytes of zeros, and as many of ones. */
extern const uint64_t NUMERAL_MASKS[4];

static inline __m128i numeral_last_bytes(size_t count) {
    return _mm_loadu_si128((const __m128i_u *)((const char *)NUMERAL_MASKS + count));
}

static inline uint64_t numeral_brief_digits(const char *end, size_t length, char point,
                                            unsigned *scale) {
    __m128i bytes = _mm_and_si128(_mm_loadu_si128((const __m128i_u *)(end - BRIEF_LENGTH)),
                                  numeral_last_bytes(length));
    *scale = 0;
    if (point) { /* What stands before the point moves up over it. */
        unsigned points = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(point)));
        unsigned unmoved = __builtin_clz(points << BRIEF_LENGTH | 0x8000);
        __m128i stays = numeral_last_bytes(unmoved);
        bytes = _mm_or_si128(_mm_and_si128(stays, bytes),
                             _mm_andnot_si128(stays, _mm_slli_si128(bytes, 1)));
        *scale = unmoved % BRIEF_LENGTH;
    }
    __m128i ones = _mm_subs_epu8(bytes, _mm_set1_epi8('0'));
    __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)), 8);
    __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    uint64_t eights = _mm_cvtsi128_si64(
        _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000)));
    return (uint32_t)eights * UINT64_C(100000000) + (eights >> 32);
}
#else
static inline uint64_t numeral_brief_digits(const char *end, size_t length, char point,
                                            unsigned *scale) {
    uint64_t digits = 0;
    *scale = 0;
    for (const char *at = end - length; at < end; at++) {
        digits = *at >= '0' ? digits * 10 + (*at - '0') : digits;
        *scale = *at == point ? end - at - 1 : *scale;
    }
    return digits;
}
#endif
