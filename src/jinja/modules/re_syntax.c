/* Respells what PCRE, which is behind GRegex, reads otherwise than Python does. */
#include "jinja/modules/re_syntax.h"

enum { IGNORECASE = 2, MULTILINE = 8, DOTALL = 16, UNICODE = 32, VERBOSE = 64, ASCII = 256 };

static const struct {
    const char *letter, *name;
    int value;
    GRegexCompileFlags option;
} FLAGS[] = {
    {"A", "ASCII", ASCII, 0},
    {"U", "UNICODE", UNICODE, 0},
    {"I", "IGNORECASE", IGNORECASE, G_REGEX_CASELESS},
    {"M", "MULTILINE", MULTILINE, G_REGEX_MULTILINE},
    {"S", "DOTALL", DOTALL, G_REGEX_DOTALL},
    {"X", "VERBOSE", VERBOSE, G_REGEX_EXTENDED},
};

Value re_flag(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++)
        if (strcmp(name, FLAGS[i].letter) == 0 || strcmp(name, FLAGS[i].name) == 0)
            return value_int(FLAGS[i].value);
    return ABSENT;
}

/* Adds the flags of a leading (?im) to `flags`, and returns the rest. */
static const char *read_flags(const char *source, int64_t *flags) {
    const char *end =
        g_str_has_prefix(source, "(?") ? source + 2 + strspn(source + 2, "auimsx") : source;
    if (end == source || *end != ')')
        return source;
    for (const char *at = source + 2; at < end; at++)
        *flags |= re_flag((char[]){g_ascii_toupper(*at), '\0'}).integer;
    return end + 1;
}

#define WORD "0-9A-Z_a-z"

/* `flag` is the one under which a spelling applies, if any. NULL leaves the text as it is. */
static const struct {
    const char *python;
    int flag;
    const char *outside, *inside; /* of brackets */
} SPELLINGS[] = {
    {"\\Z", 0, "\\z", NULL},
    {"\\v", 0, "\\x0b", "\\x0b"},
    {"[", 0, NULL, "\\["},
    {"^", MULTILINE, "(?<![^\\n])", NULL}, /* also after a last line break */
    {"\\d", ASCII, "[0-9]", "0-9"},
    {"\\D", ASCII, "[^0-9]", "\\0-/:-\\x{10ffff}"},
    {"\\s", ASCII, "[\\t-\\r ]", "\\t-\\r "},
    {"\\S", ASCII, "[^\\t-\\r ]", "\\0-\\x08\\x0e-\\x1f!-\\x{10ffff}"},
    {"\\w", ASCII, "[" WORD "]", WORD},
    {"\\W", ASCII, "[^" WORD "]", "\\0-/:-@\\[-\\^`{-\\x{10ffff}"},
    {"\\b", ASCII, "(?(?<=[" WORD "])(?![" WORD "])|(?=[" WORD "]))", NULL},
    {"\\B", ASCII, "(?(?<=[" WORD "])(?=[" WORD "])|(?![" WORD "]))", NULL},
};

/* Appends the character or escape at `at`, and returns its length. */
static size_t respell(GString *out, const char *at, int64_t flags, bool in_brackets) {
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++) {
        const char *other = in_brackets ? SPELLINGS[i].inside : SPELLINGS[i].outside;
        if (other && *at == *SPELLINGS[i].python && !(SPELLINGS[i].flag & ~flags) &&
            g_str_has_prefix(at, SPELLINGS[i].python)) {
            g_string_append(out, other);
            return strlen(SPELLINGS[i].python);
        }
    }
    if (*at == '\\' && g_ascii_tolower(at[1]) == 'u') {
        int digits = (int)strnlen(at + 2, at[1] == 'u' ? 4 : 8);
        g_string_append_printf(out, "\\x{%.*s}", digits, at + 2);
        return 2 + (size_t)digits;
    }
    size_t length = *at == '\\' && at[1] ? 2 : 1;
    g_string_append_len(out, at, (gssize)length);
    if (!in_brackets && g_str_has_prefix(at, "{,") && at[2 + strspn(at + 2, "0123456789")] == '}')
        g_string_append_c(out, '0');
    return length;
}

static void translate(GString *out, const char *at, int64_t flags) {
    const char *members = NULL; /* of the brackets that are open */
    while (*at) {
        if (!members && *at == '#' && flags & VERBOSE) {
            at += strcspn(at, "\n");
        } else if (!members && *at == '[') {
            members = at + 1 + (at[1] == '^');
            g_string_append_len(out, at, members - at);
            at = members;
        } else {
            members = *at == ']' && at != members ? NULL : members;
            at += respell(out, at, flags, members);
        }
    }
}

GRegex *re_compile(Render *render, const char *source, int64_t flags, Anchor anchor) {
    g_autoptr(GString) text = g_string_new(anchor == WHOLE ? "(?:" : "");
    source = read_flags(source, &flags);
    translate(text, source, flags);
    g_string_append(text, anchor == WHOLE ? ")\\z" : "");
    GRegexCompileFlags options = G_REGEX_NEWLINE_LF | (anchor ? G_REGEX_ANCHORED : 0);
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++)
        options |= flags & FLAGS[i].value ? FLAGS[i].option : 0;
    g_autoptr(GError) error = NULL;
    GRegex *regex = g_regex_new(text->str, options, 0, &error);
    if (!regex)
        jinja_fail(render, "%s", error->message);
    return regex;
}
