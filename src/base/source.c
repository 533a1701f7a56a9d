#include "base/source.h"

#include <string.h>

/* How much of a very long line is kept on each side of the place. */
enum { EXCERPT_MARGIN = 4000 };

enum { BLOCK_BYTES = 4096 };

/* How many lines end among the bytes from `from` up to `to`. */
static uint32_t count_lines(const char *text, size_t from, size_t to) {
    uint32_t count = 0;
    for (size_t i = from; i < to; i++)
        count += (text[i] == '\n') | ((text[i] == '\r') & (text[i + 1] != '\n'));
    return count;
}

Source *source_new(Arena *arena, const char *path, const char *text, size_t length) {
    Source *source = arena_create(arena, Source);
    *source = (Source){arena_strdup(arena, path), arena_strndup(arena, text, length), length, NULL};
    return source;
}

void source_index_lines(Source *source, Arena *arena) {
    size_t blocks = source->length / BLOCK_BYTES;
    uint32_t *before = blocks ? arena_array(arena, uint32_t, blocks + 1) : NULL;
    for (size_t i = 0; i < blocks; i++)
        before[i + 1] = before[i] + count_lines(source->text + i * BLOCK_BYTES, 0, BLOCK_BYTES);
    source->lines_before = before;
}

const char *source_skip_bom(const char *text) {
    static const char bom[] = "\xEF\xBB\xBF";
    return strncmp(text, bom, strlen(bom)) == 0 ? text + strlen(bom) : text;
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

static unsigned count_characters(const char *text, size_t length) {
    unsigned count = 0;
    for (size_t i = 0; i < length; i++)
        count += !continues_character(text[i]);
    return count;
}

Location location_in_line(const char *path, uint64_t line, const char *text, size_t length,
                          size_t start, size_t end) {
    start = MIN(start, length);
    end = CLAMP(end, start, length);
    size_t from = start > EXCERPT_MARGIN ? start - EXCERPT_MARGIN : 0;
    size_t to = MIN(length, start + EXCERPT_MARGIN);
    while (from > 0 && from < start && continues_character(text[from]))
        from++;
    while (to < length && to > start && continues_character(text[to]))
        to--;
    return (Location){
        .path = g_strdup(path),
        .line = line,
        .column = 1 + count_characters(text, start),
        .width = count_characters(text + start, end - start),
        .excerpt = g_utf8_make_valid(text + from, (gssize)(to - from)),
        .excerpt_column = 1 + count_characters(text, from),
    };
}

Location location_of_span(Span span) {
    if (!span.source)
        return (Location){0};
    const char *text = span.source->text;
    size_t start = MIN(span.start, span.source->length);
    const uint32_t *before = span.source->lines_before;
    size_t block = before ? start / BLOCK_BYTES : 0;
    uint64_t line =
        1 + (before ? before[block] : 0) + count_lines(text, block * BLOCK_BYTES, start);
    size_t line_start = start;
    while (line_start > 0 && !count_lines(text, line_start - 1, line_start))
        line_start--;
    return location_in_line(span.source->path, line, text + line_start,
                            strcspn(text + line_start, "\r\n"), start - line_start,
                            MAX(span.end, start) - line_start);
}

Location location_of_file(const char *path) {
    return (Location){.path = g_strdup(path)};
}

Location location_copy(const Location *location) {
    Location copy = *location;
    copy.path = g_strdup(location->path);
    copy.excerpt = g_strdup(location->excerpt);
    return copy;
}

void location_clear(Location *location) {
    g_free(location->path);
    g_free(location->excerpt);
    *location = (Location){0};
}
