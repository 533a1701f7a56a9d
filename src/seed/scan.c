/* The scanner. Each 64 bytes become a few words with a bit for each byte, and quoting is then
 * worked out on those words. */
#include "seed/classes.h"
#include "seed/input.h"

/* What one word hands to the next: all ones or zero for `inside`, else its last byte's bit. */
typedef struct {
    uint64_t inside, closed, separator, escaped, carriage_return, faint;
} Carry;

INLINE bool is_separator(char c, ScanSyntax syntax) {
    return (uint8_t)c == syntax.delimiter || scan_is_line_end(c);
}

static bool follows_padding(const char *text, size_t at, ScanSyntax syntax) {
    const char *start = scan_skip_spaces_back(text, text + at, syntax.delimiter);
    return scan_opens_after(syntax, start, text + at) &&
           (start == text || is_separator(start[-1], syntax));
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
                              uint64_t separators, Carry *carry, RunningParity running_parity) {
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

/* Notes, for each of `ends`, how many cells there are up to it. */
INLINE void list_row_ends(uint32_t *out, uint64_t ends, uint64_t separators, size_t cells) {
    do
        *out++ = cells + __builtin_popcountll(separators & (ends ^ (ends - 1)));
    while ((ends &= ends - 1));
}

INLINE ScanOutcome scan_words(Scan *scan, ScanSyntax syntax, const char *text, size_t length,
                              size_t limit, Classify classify, RunningParity running_parity,
                              ListBits list_bits) {
    uint32_t *bounds = scan->bounds + 1, *row_end = scan->row_ends;
    uint64_t *nondigits = scan->nondigits, *escapes = scan->escapes, *foreign = scan->foreign;
    uint64_t padded = 0, quoted = 0, escaped = 0, stop = 0, stray = 0;
    size_t at = 0, cells = 0, lines = 0, most_cells = limit + SEED_COLUMN_LIMIT;
    Carry carry = {.separator = 1};
    for (; at < length && !stop && cells <= most_cells; at += 64) {
        Classes classes = classify(text + at, syntax);
        uint64_t breaks = classes.feeds | classes.returns, separators = classes.delimiters | breaks;
        Quoting quoting = {0};
        /* Once a text has quotes, to test each word for them would cost more than it saves. */
        if ((quoted |= classes.quotes) || syntax.escape != SEED_NO_CHARACTER)
            quoting = resolve_quotes(text, at, syntax, classes.quotes, separators, &carry,
                                     running_parity);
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
        nondigits[at / 64] = GUINT64_TO_LE(~classes.digits);
        escapes[at / 64] = GUINT64_TO_LE(quoting.escapes);
        foreign[at / 64] = classes.foreign;
        list_row_ends(row_end, ends & separators, separators, cells);
        row_end += __builtin_popcountll(ends & separators);
        list_bits(bounds + cells, separators, at + 1);
        cells += __builtin_popcountll(separators);
        carry.separator = separators >> 63;
        carry.carriage_return = classes.returns >> 63;
        carry.faint = faint >> 63;
    }
    nondigits[at / 64] = escapes[at / 64] = 0; /* scan_bits reads ahead */
    scan->cell_count = cells;
    scan->row_count = row_end - scan->row_ends;
    scan->end = stop ? at - 64 + __builtin_ctzll(stop) + (stop != stray) : MIN(at, length);
    scan->lines = lines;
    scan->quoted = quoted;
    scan->padded = padded;
    scan->escaped = escaped;
    if (stop)
        return stop == stray ? SCAN_AFTER_QUOTE : SCAN_DONE;
    if (cells > most_cells)
        return SCAN_TOO_MANY_CELLS;
    return carry.inside ? SCAN_OPEN_QUOTE : SCAN_UNFINISHED;
}

#ifdef __x86_64__
AVX2 static ScanOutcome scan_avx2(Scan *scan, ScanSyntax syntax, const char *text, size_t length,
                                  size_t limit) {
    return scan_words(scan, syntax, text, length, limit, classify_avx2, running_parity_avx2,
                      list_bits_portable);
}

AVX512 static ScanOutcome scan_avx512(Scan *scan, ScanSyntax syntax, const char *text,
                                      size_t length, size_t limit) {
    return scan_words(scan, syntax, text, length, limit, classify_avx512, running_parity_avx2,
                      list_bits_avx512);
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
    if (syntax.vector_bits >= 512 && __builtin_cpu_supports("avx512vbmi2"))
        return scan_avx512(scan, syntax, text, length, limit);
    if (syntax.vector_bits >= 256 && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul"))
        return scan_avx2(scan, syntax, text, length, limit);
#endif
    return scan_words(scan, syntax, text, length, limit, classify_portable, running_parity_portable,
                      list_bits_portable);
}

void scan_clear(Scan *scan) {
    g_free(scan->bounds);
    g_free(scan->nondigits);
}
