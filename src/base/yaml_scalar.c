#include "base/yaml_scalar.h"

#include <math.h>
#include <string.h>

static const char *const NULL_WORDS[] = {"", "~", "null", "Null", "NULL", NULL};
static const char *const TRUE_WORDS[] = {"true", "True", "TRUE", "yes", "Yes",
                                         "YES",  "on",   "On",   "ON",  NULL};
static const char *const FALSE_WORDS[] = {"false", "False", "FALSE", "no",  "No",
                                          "NO",    "off",   "Off",   "OFF", NULL};
static const char *const INFINITY_WORDS[] = {".inf", ".Inf", ".INF", NULL};
static const char *const NAN_WORDS[] = {".nan", ".NaN", ".NAN", NULL};

#define DIGITS "0123456789"

static bool consists_of(const char *text, const char *characters) {
    return *text && !text[strspn(text, characters)];
}

/* The base of a whole number, moving `digits` past its prefix; or 0. */
static unsigned integer_base(const char **digits) {
    const char *text = *digits;
    if (text[0] != '0')
        return consists_of(text, DIGITS) ? 10 : 0;
    if (text[1] != 'x' && text[1] != 'b')
        return consists_of(text, "01234567") ? 8 : 0;
    *digits += 2;
    if (text[1] == 'x')
        return consists_of(*digits, DIGITS "abcdefABCDEF") ? 16 : 0;
    return consists_of(*digits, "01") ? 2 : 0;
}

/* YAML 1.1 wants a point, and a sign in the exponent. */
static bool is_float(const char *text) {
    size_t whole = strspn(text, DIGITS);
    if (text[whole] != '.')
        return false;
    size_t fraction = strspn(text + whole + 1, DIGITS);
    const char *rest = text + whole + 1 + fraction;
    if (whole + fraction == 0)
        return false;
    return !*rest || (g_ascii_tolower(rest[0]) == 'e' && (rest[1] == '+' || rest[1] == '-') &&
                      consists_of(rest + 2, DIGITS));
}

static void resolve_number(Yaml *node) {
    bool negative = node->text[0] == '-';
    const char *unsigned_text = node->text + (negative || node->text[0] == '+');
    if (*unsigned_text == '_')
        return;
    g_autoptr(GString) bare = g_string_new(unsigned_text);
    g_string_replace(bare, "_", "", 0);
    const char *digits = bare->str;
    unsigned base = integer_base(&digits);
    guint64 magnitude;
    if (base && g_ascii_string_to_unsigned(digits, base, 0, (guint64)INT64_MAX + negative,
                                           &magnitude, NULL)) {
        node->kind = YAML_INT;
        node->integer = (int64_t)(negative ? -magnitude : magnitude);
    } else if (base == 10 || is_float(bare->str)) {
        node->kind = YAML_FLOAT;
        node->real = g_ascii_strtod(bare->str, NULL) * (negative ? -1 : 1);
    } else if (g_strv_contains(INFINITY_WORDS, unsigned_text) ||
               g_strv_contains(NAN_WORDS, node->text)) {
        node->kind = YAML_FLOAT;
        node->real = g_ascii_tolower(unsigned_text[1]) == 'n' ? NAN
                     : negative                               ? -INFINITY
                                                              : INFINITY;
    }
}

void yaml_scalar_resolve(Yaml *node) {
    const char *text = node->text;
    node->kind = YAML_STRING;
    if (*text && strchr(DIGITS "+-.", *text)) {
        resolve_number(node);
    } else if (strlen(text) > strlen("false")) {
        return;
    } else if (g_strv_contains(NULL_WORDS, text)) {
        node->kind = YAML_NULL;
    } else if (g_strv_contains(TRUE_WORDS, text) || g_strv_contains(FALSE_WORDS, text)) {
        node->kind = YAML_BOOL;
        node->boolean = g_strv_contains(TRUE_WORDS, text);
    }
}

void yaml_append_string(GString *out, const char *text) {
    Yaml plain = {.text = text};
    yaml_scalar_resolve(&plain);
    if (plain.kind == YAML_STRING && (g_ascii_isalpha(*text) || *text == '_') &&
        consists_of(text, G_CSET_A_2_Z G_CSET_a_2_z DIGITS "_-(),./")) {
        g_string_append(out, text);
        return;
    }
    g_string_append_c(out, '"');
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '"' || character == '\\')
            g_string_append_c(out, '\\');
        if (character == ' ' || g_unichar_isgraph(character))
            g_string_append_unichar(out, character);
        else
            g_string_append_printf(out, character > 0xFFFF ? "\\U%08X" : "\\u%04X", character);
    }
    g_string_append_c(out, '"');
}
