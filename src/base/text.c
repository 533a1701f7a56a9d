#include "base/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

/* Longer names get no suggestion. */
enum { LONGEST_COMPARED = 200 };

/* The insertions, deletions, changes and swaps of neighbours between two names, ignoring case.
 * Gives up, with limit + 1, once it is past `limit`. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                            size_t limit) {
    if (b_length > LONGEST_COMPARED || a_length > b_length + limit || b_length > a_length + limit)
        return limit + 1;
    size_t rows[3][LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        size_t least = row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            bool differ = (a[i - 1] | 0x20) != (b[j - 1] | 0x20);
            row[j] = MIN(above[j - 1] + differ, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
            least = MIN(least, row[j]);
        }
        if (least > limit)
            return limit + 1;
    }
    return rows[a_length % 3][b_length];
}

static const char *last_segment(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

const char *text_nearest(const char *name, const GPtrArray *candidates) {
    size_t length = strlen(name), best = MIN((length + 2) / 3, 4) + 1;
    const char *nearest = NULL, *namesake = NULL;
    LIST_EACH (const char, candidate, candidates) {
        size_t distance =
            best ? edit_distance(name, length, candidate, strlen(candidate), best - 1) : 0;
        if (distance < best) {
            best = distance;
            nearest = candidate;
        }
        if (!namesake && g_ascii_strcasecmp(last_segment(name), last_segment(candidate)) == 0)
            namesake = candidate;
    }
    /* The right name in the wrong folder is likelier than several slips at once. */
    return namesake && best > 1 ? namesake : nearest;
}

char *text_join(const GPtrArray *list, const char *separator) {
    GString *joined = g_string_new(NULL);
    for (unsigned i = 0; i < list_length(list); i++)
        g_string_append(g_string_append(joined, i ? separator : ""), list->pdata[i]);
    return g_string_free(joined, FALSE);
}

bool text_list_has(const GPtrArray *list, const char *text) {
    return list && g_ptr_array_find_with_equal_func((GPtrArray *)list, text, g_str_equal, NULL);
}

GPtrArray *text_list_of(const char *const *strings) {
    GPtrArray *list = g_ptr_array_new();
    for (; *strings; strings++)
        g_ptr_array_add(list, (char *)*strings);
    return list;
}

int text_compare_indirect(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *text_end_of_lines(const char *text, unsigned lines) {
    while (text && lines--)
        text = strchr(text + 1, '\n');
    return text;
}

/* Besides the controls proper, the marks that reorder the text around them, and those that take no
 * room and join nothing. */
static bool is_control(gunichar character) {
    return g_unichar_iscntrl(character) || (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0x200E ||
           character == 0x200F || character == 0x200B || character == 0x2060 ||
           character == 0xFEFF || character == 0xAD;
}

/* Appends the character at `at`, and returns where the next starts. */
static const char *append_visible_character(GString *out, const char *at, const char *end) {
    gunichar character = g_utf8_get_char_validated(at, end - at);
    if (*at == '\n' || *at == '\r' || *at == '\t') {
        g_string_append(out, *at == '\n' ? "\\n" : *at == '\r' ? "\\r" : "\\t");
    } else if (character < 0x80 || character > 0x10FFFF) {
        g_string_append_printf(out, "\\x%02x", (unsigned char)*at);
        return at + 1;
    } else if (is_control(character)) {
        g_string_append_printf(out, "\\u%04x", character);
    } else {
        g_string_append_unichar(out, character);
    }
    return g_utf8_next_char(at);
}

void text_append_visible(GString *out, const char *text, size_t length) {
    for (const char *end = text + length; text < end;) {
        const char *plain = text;
        while (text < end && *text >= ' ' && *text <= '~')
            text++;
        g_string_append_len(out, plain, text - plain);
        if (text < end)
            text = append_visible_character(out, text, end);
    }
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = *text & 0x80 ? g_utf8_get_char(text) : 0;
        width += !character                    ? 1
                 : g_unichar_iswide(character) ? 2
                                               : !g_unichar_iszerowidth(character);
    }
    return width;
}

void text_append_quoted(GString *out, const char *text, size_t length, char quote) {
    g_string_append_c(out, quote);
    const char *end = text + length;
    for (const char *found; (found = memchr(text, quote, (size_t)(end - text))); text = found + 1)
        g_string_append_c(g_string_append_len(out, text, found + 1 - text), quote);
    g_string_append_c(g_string_append_len(out, text, end - text), quote);
}

void text_append_csv(GString *out, const char *text, size_t length) {
    if (!length || strcspn(text, ",\"\r\n") < length || *text == ' ' || text[length - 1] == ' ')
        text_append_quoted(out, text, length, '"');
    else
        g_string_append_len(out, text, (gssize)length);
}

void text_append_double(GString *out, double value) {
    if (!isfinite(value)) {
        g_string_append(out, isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
        return;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        g_snprintf(text, sizeof text, "%.*g", digits, value);
        if (g_ascii_strtod(text, NULL) == value)
            break;
    }
    g_string_append(out, text);
}

Hash text_hash(const void *bytes, size_t length) {
    XXH128_hash_t value = XXH3_128bits(bytes, length);
    Hash hash;
    snprintf(hash.hex, sizeof hash.hex, "%016" PRIx64 "%016" PRIx64, value.high64, value.low64);
    return hash;
}
