/* Converts between the protocol's positions and bytes. */
#include "lsp/position.h"

#include <string.h>

/* The code units of the character that starts at `at`. */
static unsigned utf16_units(const char *at) {
    return (unsigned char)*at >= 0xF0 ? 2 : 1;
}

bool position_is_valid(const json_t *position) {
    const json_t *line = json_object_get(position, "line");
    const json_t *character = json_object_get(position, "character");
    return json_is_integer(line) && json_integer_value(line) >= 0 && json_is_integer(character) &&
           json_integer_value(character) >= 0;
}

size_t position_offset(const char *text, const json_t *position) {
    const char *at = text;
    for (json_int_t lines = json_integer_value(json_object_get(position, "line")); lines > 0 && *at;
         lines--) {
        at += strcspn(at, "\r\n");
        at += at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0';
    }
    json_int_t units = json_integer_value(json_object_get(position, "character"));
    for (; !strchr("\r\n", *at) && (units -= utf16_units(at)) >= 0; at = g_utf8_next_char(at))
        continue;
    return (size_t)(at - text);
}

/* What the excerpt leaves out of a very long line counts as one unit for each character. */
static json_t *position_in_line(const Location *location, unsigned column) {
    json_int_t units = column ? column - 1 : 0;
    const char *at = location->excerpt ? location->excerpt : "";
    for (unsigned i = location->excerpt_column; i < column && *at; i++, at = g_utf8_next_char(at))
        units += utf16_units(at) - 1;
    return json_pack("{s:I, s:I}", "line", (json_int_t)(location->line ? location->line - 1 : 0),
                     "character", units);
}

json_t *range_of_location(const Location *location) {
    return json_pack("{s:o, s:o}", "start", position_in_line(location, location->column), "end",
                     position_in_line(location, location->column + location->width));
}

json_t *range_of_span(Span span) {
    Location location = location_of_span(span);
    json_t *range = range_of_location(&location);
    location_clear(&location);
    return range;
}

char *change_apply(const char *text, const json_t *change) {
    const json_t *added = json_object_get(change, "text");
    const json_t *range = json_object_get(change, "range");
    const json_t *from = json_object_get(range, "start"), *to = json_object_get(range, "end");
    bool whole = !range || json_is_null(range);
    if (!json_is_string(added) || !(whole || (position_is_valid(from) && position_is_valid(to))))
        return NULL;
    size_t length = strlen(text), added_length = json_string_length(added);
    size_t start = whole ? 0 : position_offset(text, from);
    size_t end = whole ? length : position_offset(text, to);
    if (end < start)
        return NULL;
    char *result = g_atomic_rc_box_alloc(length - (end - start) + added_length + 1);
    char *tail = mempcpy(mempcpy(result, text, start), json_string_value(added), added_length);
    memcpy(tail, text + end, length - end + 1);
    /* A NUL would end the text. A space keeps the positions after it right. */
    for (char *at = result + start; (at = memchr(at, '\0', (size_t)(tail - at)));)
        *at = ' ';
    return result;
}
