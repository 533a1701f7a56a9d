/* Finds the cells and rows in delimited text, 64 bytes at a time. */
#pragma once

#include "base/arena.h"

#include <string.h>

/* Readers of a text may look this far before and after it. The bytes after it must be digits, which
 * mean nothing to the scanner. */
enum { SCAN_MARGIN = 128 };

typedef struct {
    uint16_t vector_bits; /* as in SeedTuning */
    uint8_t delimiter, quote, escape;
    bool trim;   /* a quote may open a cell after spaces */
    bool spaced; /* or after just one */
} ScanSyntax;

typedef enum {
    SCAN_DONE,
    SCAN_UNFINISHED,    /* the text ends within a row */
    SCAN_OPEN_QUOTE,    /* the text ends within quotes */
    SCAN_AFTER_QUOTE,   /* something follows a closing quote, at `end` */
    SCAN_TOO_MANY_CELLS /* a row passes the limit on columns */
} ScanOutcome;

/* An index of a text. It starts as zero and can be used again. */
typedef struct {
    /* Cell k runs from bounds[k] to the separator before bounds[k + 1]. The LF of a CRLF counts as
     * the end of one more cell, which belongs to no row. */
    uint32_t *bounds;
    uint32_t *row_ends; /* for each whole row, the number of cells up to its end */
    size_t cell_count, row_count;
    /* One bit for each byte. */
    uint64_t *nondigits;
    uint64_t *escapes; /* is left out of its cell: an escape, or one of two doubled quotes */
    uint64_t *foreign; /* NUL or not ASCII */
    size_t end;        /* where scanning stopped */
    size_t lines;      /* line ends before that, quoted ones too */
    bool quoted;       /* some cell has quotes */
    bool padded;       /* some cell may have spaces around it */
    bool escaped;      /* some bit of `escapes` is set */
    size_t cell_room, word_room;
} Scan;

/* Indexes `text`, which starts a row, through the first line end at or after `limit` that is
 * outside quotes. */
ScanOutcome scan_rows(Scan *scan, ScanSyntax syntax, const char *text, size_t length, size_t limit);
void scan_clear(Scan *scan);

static inline uint64_t scan_word(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* The bits for at least 57 bytes from `at`. */
static inline uint64_t scan_bits(const uint64_t *map, size_t at) {
    return scan_word((const char *)map + at / 8) >> at % 8;
}

static inline bool scan_is_line_end(char c) {
    return c == '\n' || c == '\r';
}

/* Steps over spaces, tabs and no-break spaces, though not over the delimiter. */
static inline const char *scan_skip_spaces(const char *at, const char *end, uint8_t delimiter) {
    for (;;) {
        if (at < end && (*at == ' ' || *at == '\t') && (uint8_t)*at != delimiter)
            at++;
        else if (end - at >= 2 && at[0] == '\xC2' && at[1] == '\xA0')
            at += 2;
        else
            return at;
    }
}
static inline const char *scan_skip_spaces_back(const char *start, const char *at,
                                                uint8_t delimiter) {
    for (;;) {
        if (at > start && (at[-1] == ' ' || at[-1] == '\t') && (uint8_t)at[-1] != delimiter)
            at--;
        else if (at - start >= 2 && at[-2] == '\xC2' && at[-1] == '\xA0')
            at -= 2;
        else
            return at;
    }
}

/* Whether a quote opens a cell after the padding from `start` to `end`. */
static inline bool scan_opens_after(ScanSyntax syntax, const char *start, const char *end) {
    return syntax.trim || (syntax.spaced && end == start + 1 && *start == ' ');
}
