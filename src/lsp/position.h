/* The protocol's positions, which count lines from 0 and characters in UTF-16 code units. */
#pragma once

#include "base/json.h"

/* The byte of `text`, which is UTF-8, at a position. One past the end of its line or of the text
 * means that end. */
size_t position_offset(const char *text, const json_t *position);
bool position_is_valid(const json_t *position);

/* These give a new reference to a Range. A location without a line is the top of its file. */
json_t *range_of_location(const Location *location);
json_t *range_of_span(Span span);

/* `text` after one change of a didChange, in a new atomic rc box. NULL if the change is malformed.
 */
char *change_apply(const char *text, const json_t *change);
