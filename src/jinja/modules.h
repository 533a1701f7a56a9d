/* Parts of Python's library, for a host to offer, and the values in them that a host may make. */
#pragma once

#include "jinja/object.h"

extern const Object DATETIME_MODULE, PYTZ_MODULE, RE_MODULE, ITERTOOLS_MODULE;

/* An exact decimal number, as a database prints it. ABSENT if `text` is not one. */
Value decimal_parse(Arena *arena, const char *text);
/* A date or a datetime in ISO 8601 form. ABSENT if `text` is not one. */
Value datetime_parse(Arena *arena, const char *text);
/* The datetime in UTC that is so many microseconds after the start of 1970. */
Value datetime_utc(Arena *arena, int64_t micros);
/* zip(), or with a value to `fill` with, zip_longest(). */
Value itertools_zip(Render *render, Arguments iterables, Value fill);
