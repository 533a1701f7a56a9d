/* The scanner. Each 64 bytes become a few words with a bit for each byte, and quoting is then
 * worked out on those words. Only the first step has a vector and a portable version. */
#include "seed/scan.h"

#include "seed/input.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    uint64_t delimiters, quotes, feeds, returns, digits;
    uint64_t faint;   /* a space, a control character or not ASCII: may be padding */
    uint64_t foreign; /* NUL or not ASCII */
} Classes;

typedef Classes Classifier(const char *text, ScanSyntax syntax);

/* What one word hands to the next: all ones or zero for `inside`, else its last byte's bit. */
typedef struct {
    uint64_t inside, closed, separator, escaped, carriage_return, faint;
} Carry;

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* These set the high bit of each byte that is below `bound`, or equals `byte`. */
INLINE uint64_t bytes_below(uint64_t word, uint8_t bound) {
    return ~(((word & EACH_BYTE(0x7F)) + EACH_BYTE(0x80 - bound)) | word);
}
INLINE uint64_t bytes_equal(uint64_t word, uint8_t byte) {
    return bytes_below(word ^ EACH_BYTE(byte), 1);
}

INLINE uint64_t high_bits(uint64_t word) {
    return (word & EACH_BYTE(0x80)) * UINT64_C(0x0002040810204081) >> 56;
}

INLINE Classes classify_portable(const char *text, ScanSyntax syntax) {
    Classes classes = {0};
    for (int at = 0; at < 64; at += 8) {
        uint64_t word = scan_word(text + at);
        classes.delimiters |= high_bits(bytes_equal(word, syntax.delimiter)) << at;
        classes.quotes |= high_bits(bytes_equal(word, syntax.quote)) << at;
        classes.feeds |= high_bits(bytes_equal(word, '\n')) << at;
        classes.returns |= high_bits(bytes_equal(word, '\r')) << at;
        classes.digits |= high_bits(bytes_below(word ^ EACH_BYTE('0'), 10)) << at;
        classes.faint |= high_bits(bytes_below(word, ' ' + 1) | word) << at;
        classes.foreign |= high_bits(bytes_below(word, 1) | word) << at;
    }
    return classes;
}

/* Each bit becomes the parity of the bits up to it. */
INLINE uint64_t running_parity(uint64_t bits) {
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
}

INLINE bool is_separator(char c, ScanSyntax syntax) {
    return (uint8_t)c == syntax.delimiter || scan_is_line_end(c);
}

static bool follows_padding(const char *text, size_t at, ScanSyntax syntax) {
    const char *start = scan_skip_spaces_back(text, text + at, syntax.delimiter);
    return syntax.trim && (start == text || is_separator(start[-1], syntax));
}

/* The escapes among 64 bytes. One counts only before a quote or another escape. */
static uint64_t find_escapes(const char *text, ScanSyntax syntax, bool first_is_escaped) {
    uint64_t escapes = 0;
    const char *at = text + first_is_escaped, *end = text + 64;
    while (at < end && (at = memchr(at, syntax.escape, end - at))) {
        bool counts = (uint8_t)at[1] == syntax.quote || (uint8_t)at[1] == syntax.escape;
        escapes |= (uint64_t)counts << (at - text);
        at += 1 + counts;
    }
    return escapes;
}

typedef struct {
    uint64_t inside, escapes;
    uint64_t trailing; /* follows a closing quote and is no separator */
} Quoting;

/* Quotes alternately open and close, and a doubled one does both. A quote that would open in the
 * middle of a cell is data, so it is struck out and the rest are counted again. */
INLINE Quoting resolve_quotes(const char *text, size_t at, ScanSyntax syntax, uint64_t quotes,
                              uint64_t separators, Carry *carry) {
    uint64_t escapes = 0;
    if (syntax.escape != SEED_NO_CHARACTER) {
        escapes = find_escapes(text + at, syntax, carry->escaped);
        quotes &= ~(escapes << 1 | carry->escaped);
        carry->escaped = escapes >> 63;
    }
    uint64_t may_open = separators << 1 | carry->separator, inside, closes, after_close;
    for (;;) {
        inside = running_parity(quotes) ^ carry->inside;
        closes = quotes & ~inside;
        after_close = closes << 1 | carry->closed;
        uint64_t doubtful = quotes & inside & ~(may_open | after_close);
        if (G_LIKELY(!doubtful))
            break;
        if (follows_padding(text, at + __builtin_ctzll(doubtful), syntax))
            may_open |= doubtful & -doubtful;
        else
            quotes ^= doubtful & -doubtful;
    }
    carry->inside = -(inside >> 63);
    carry->closed = closes >> 63;
    return (Quoting){inside, (quotes & after_close) | (escapes & inside),
                     after_close & ~(separators | quotes)};
}

/* The first of `trailing` that is more than spaces before a separator, as a bit; or 0. */
static uint64_t first_stray(const char *text, const char *end, uint64_t trailing,
                            ScanSyntax syntax) {
    for (; trailing; trailing &= trailing - 1) {
        const char *next = text + __builtin_ctzll(trailing);
        next = scan_skip_spaces(next, end, syntax.delimiter);
        if (next < end && !is_separator(*next, syntax))
            break;
    }
    return trailing & -trailing;
}

/* These two write a few entries whether or not there are bits for them, which is cheaper than a
 * loop whose length the processor cannot predict. */
INLINE uint32_t *append_bounds(uint32_t *out, uint64_t separators, size_t at) {
    uint32_t *end = out + __builtin_popcountll(separators);
    do {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++, separators &= separators - 1)
            *out++ = at + 1 + __builtin_ctzll(separators | UINT64_C(1) << 63);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++, separators &= separators - 1)
            *out++ = at + 1 + __builtin_ctzll(separators | UINT64_C(1) << 63);
    } while (separators);
    return end;
}
INLINE uint32_t *append_row_ends(uint32_t *out, uint64_t ends, uint64_t separators, size_t cells) {
    uint32_t *end = out + __builtin_popcountll(ends);
    do {
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++, ends &= ends - 1)
            *out++ = cells + __builtin_popcountll(separators & (ends ^ (ends - 1)));
    } while (ends);
    return end;
}

INLINE ScanOutcome scan_words(Scan *scan, ScanSyntax syntax, const char *text, size_t length,
                              size_t limit, Classifier classify) {
    uint32_t *first_bound = scan->bounds + 1, *bound = first_bound, *row_end = scan->row_ends;
    const uint32_t *last_bound = first_bound + limit + SEED_COLUMN_LIMIT;
    uint64_t padded = 0, escaped = 0, stop = 0, stray = 0;
    size_t at = 0, lines = 0;
    Carry carry = {.separator = 1};
    for (; at < length && !stop && bound <= last_bound; at += 64) {
        Classes classes = classify(text + at, syntax);
        uint64_t breaks = classes.feeds | classes.returns, separators = classes.delimiters | breaks;
        Quoting quoting = {0};
        if (classes.quotes | carry.inside | carry.closed || syntax.escape != SEED_NO_CHARACTER)
            quoting = resolve_quotes(text, at, syntax, classes.quotes, separators, &carry);
        separators &= ~quoting.inside;
        uint64_t ends = breaks & ~(classes.feeds & (classes.returns << 1 | carry.carriage_return));

        if (G_UNLIKELY(at + 64 > limit || quoting.trailing)) {
            uint64_t beyond = at + 64 <= limit ? 0 : ~UINT64_C(0) << (limit > at ? limit - at : 0);
            stray = first_stray(text + at, text + length, quoting.trailing, syntax);
            stop = (breaks & separators & beyond) | stray;
            stop &= -stop;
            separators &= stop ^ (stop - 1);
            ends &= stop ^ (stop - 1);
        }
        uint64_t faint = classes.faint & ~separators;
        padded |= (faint & (separators << 1 | carry.separator)) |
                  (separators & (faint << 1 | carry.faint));
        escaped |= quoting.escapes;
        lines += __builtin_popcountll(ends);
        scan->nondigits[at / 64] = GUINT64_TO_LE(~classes.digits);
        scan->escapes[at / 64] = GUINT64_TO_LE(quoting.escapes);
        scan->foreign[at / 64] = classes.foreign;
        row_end = append_row_ends(row_end, ends & separators, separators, bound - first_bound);
        bound = append_bounds(bound, separators, at);
        carry.separator = separators >> 63;
        carry.carriage_return = classes.returns >> 63;
        carry.faint = faint >> 63;
    }
    scan->nondigits[at / 64] = scan->escapes[at / 64] = 0; /* scan_bits reads ahead */
    scan->cell_count = bound - first_bound;
    scan->row_count = row_end - scan->row_ends;
    scan->end = stop ? at - 64 + __builtin_ctzll(stop) + (stop != stray) : MIN(at, length);
    scan->lines = lines;
    scan->padded = padded;
    scan->escaped = escaped;
    if (stop)
        return stop == stray ? SCAN_AFTER_QUOTE : SCAN_DONE;
    return bound > last_bound ? SCAN_TOO_MANY_CELLS
           : carry.inside     ? SCAN_OPEN_QUOTE
                              : SCAN_UNFINISHED;
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

AVX2 INLINE uint64_t join_bits(__m256i low, __m256i high) {
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}
AVX2 INLINE uint64_t bits_equal(__m256i low, __m256i high, char byte) {
    __m256i each = _mm256_set1_epi8(byte);
    return join_bits(_mm256_cmpeq_epi8(low, each), _mm256_cmpeq_epi8(high, each));
}
/* Bytes are signed here, so those that are not ASCII are below any character. */
AVX2 INLINE uint64_t bits_below(__m256i low, __m256i high, char bound) {
    __m256i each = _mm256_set1_epi8(bound);
    return join_bits(_mm256_cmpgt_epi8(each, low), _mm256_cmpgt_epi8(each, high));
}

AVX2 INLINE Classes classify_avx2(const char *text, ScanSyntax syntax) {
    __m256i low = _mm256_loadu_si256((const __m256i_u *)text);
    __m256i high = _mm256_loadu_si256((const __m256i_u *)(text + 32));
    __m256i zero_to_least = _mm256_set1_epi8(0x80 - '0');
    return (Classes){
        .delimiters = bits_equal(low, high, (char)syntax.delimiter),
        .quotes = bits_equal(low, high, (char)syntax.quote),
        .feeds = bits_equal(low, high, '\n'),
        .returns = bits_equal(low, high, '\r'),
        .digits = bits_below(_mm256_add_epi8(low, zero_to_least),
                             _mm256_add_epi8(high, zero_to_least), INT8_MIN + 10),
        .faint = bits_below(low, high, ' ' + 1),
        .foreign = bits_below(low, high, 1),
    };
}

AVX2 static ScanOutcome scan_avx2(Scan *scan, ScanSyntax syntax, const char *text, size_t length,
                                  size_t limit) {
    return scan_words(scan, syntax, text, length, limit, classify_avx2);
}
#endif

static void make_room(Scan *scan, size_t length, size_t limit) {
    size_t cells = MIN(length, limit + SEED_COLUMN_LIMIT) + SCAN_MARGIN, words = length / 64 + 2;
    if (cells > scan->cell_room) {
        scan->cell_room = cells + cells / 16;
        g_free(scan->bounds);
        scan->bounds = g_new(uint32_t, 2 * scan->cell_room);
        scan->row_ends = scan->bounds + scan->cell_room;
    }
    if (words > scan->word_room) {
        scan->word_room = words + words / 16;
        g_free(scan->nondigits);
        scan->nondigits = g_new(uint64_t, 3 * scan->word_room);
        scan->escapes = scan->nondigits + scan->word_room;
        scan->foreign = scan->escapes + scan->word_room;
    }
    scan->bounds[0] = 0;
}

ScanOutcome scan_rows(Scan *scan, ScanSyntax syntax, const char *text, size_t length,
                      size_t limit) {
    make_room(scan, length, limit);
#ifdef __x86_64__
    if (!syntax.portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return scan_avx2(scan, syntax, text, length, limit);
#endif
    return scan_words(scan, syntax, text, length, limit, classify_portable);
}

void scan_clear(Scan *scan) {
    g_free(scan->bounds);
    g_free(scan->nondigits);
}
