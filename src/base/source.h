/* The text of a user's file, and ranges in it. */
#pragma once

#include "base/arena.h"

typedef struct {
    const char *path; /* as messages show it: relative to the project's root */
    const char *text; /* UTF-8 without a BOM, ending in a NUL */
    size_t length;
    const uint32_t *lines_before; /* by block of the text; NULL unless it is indexed */
} Source;

/* A byte range. The zero value means "nowhere". */
typedef struct {
    const Source *source;
    uint32_t start, end;
} Span;

#define NO_SPAN ((Span){0})

/* Copies `path` and `text` into the arena. */
Source *source_new(Arena *arena, const char *path, const char *text, size_t length);

/* Makes the cost of a location independent of how far down the text it is. */
void source_index_lines(Source *source, Arena *arena);

/* What follows the byte order mark, if `text` has one. */
const char *source_skip_bom(const char *text);

static inline Span span_of(const Source *source, size_t start, size_t end) {
    return (Span){source, (uint32_t)start, (uint32_t)end};
}
static inline Span span_whole(const Source *source) {
    return span_of(source, 0, source->length);
}
static inline const char *span_text(Span span) {
    return span.source->text + span.start;
}
static inline size_t span_length(Span span) {
    return span.end - span.start;
}

/* A place as an editor shows it. It owns its strings, so it outlives the source. */
typedef struct {
    char *path;      /* NULL: nowhere */
    uint64_t line;   /* from 1; 0 means the file as a whole */
    unsigned column; /* in characters, from 1 */
    unsigned width;  /* characters to underline, within the line */
    char *excerpt;   /* the line, or NULL; a very long one is cut to the part that matters */
    unsigned excerpt_column; /* the column of the excerpt's first character */
} Location;

/* LF, CRLF and CR each end a line. */
Location location_of_span(Span span);
/* For files too large to hold: `text` is line number `line`, and the place covers its bytes from
 * `start` to `end`. The text need not be valid UTF-8. */
Location location_in_line(const char *path, uint64_t line, const char *text, size_t length,
                          size_t start, size_t end);
Location location_of_file(const char *path);
Location location_copy(const Location *location);
void location_clear(Location *location);
