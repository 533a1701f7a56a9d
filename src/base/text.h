/* Small operations on strings. */
#pragma once

#include "base/arena.h"

/* The string in `candidates` that `name` is most likely a slip for, or NULL. */
const char *text_nearest(const char *name, const GPtrArray *candidates);
/* Joins a list of strings. The caller frees the result. */
char *text_join(const GPtrArray *list, const char *separator);
bool text_list_has(const GPtrArray *list, const char *text);
/* A list of the strings in an array that ends in NULL. The caller frees the list. */
GPtrArray *text_list_of(const char *const *strings);
/* Orders the strings of a GPtrArray, for g_ptr_array_sort. */
int text_compare_indirect(const void *left, const void *right);

/* Appends `text` with control characters and bytes that are not UTF-8 spelled as escapes. */
void text_append_visible(GString *out, const char *text, size_t length);
/* The columns that valid UTF-8 takes in a terminal. */
size_t text_width(const char *text);
/* The line break after the first `lines` lines, or NULL if there is none. */
const char *text_end_of_lines(const char *text, unsigned lines);
/* Appends `text` between two `quote`s, doubling each one inside. */
void text_append_quoted(GString *out, const char *text, size_t length, char quote);

/* Appends a field of a CSV line. The empty string is quoted, to tell it from NULL. */
void text_append_csv(GString *out, const char *text, size_t length);
/* With no more digits than it takes to read back as the same double, and infinities and NaN as SQL
 * spells them. */
void text_append_double(GString *out, double value);

static inline const char *text_plural(int64_t count) {
    return count == 1 ? "" : "s";
}

/* A 128-bit content hash in hexadecimal. */
typedef struct {
    char hex[33];
} Hash;
Hash text_hash(const void *bytes, size_t length);
