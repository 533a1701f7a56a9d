#include "base/secrets.h"

#include "base/json.h"
#include "base/text.h"

#include <string.h>

#define MASK "*****"

/* Shorter secrets are masked as whole words only, and are not taken from the environment unasked.
 */
enum { DISTINCT_LENGTH = 6 };

struct Secrets {
    GRWLock lock;
    GPtrArray *values; /* longest first, since one may hold another */
};

static bool names_secret(const char *name) {
    return strcasestr(name, "SECRET") || strcasestr(name, "PASSWORD") || strcasestr(name, "TOKEN");
}

Secrets *secrets_new(void) {
    Secrets *secrets = g_new(Secrets, 1);
    g_rw_lock_init(&secrets->lock);
    secrets->values = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        const char *value = names_secret(*name) ? g_getenv(*name) : NULL;
        if (value && strlen(value) >= DISTINCT_LENGTH)
            secrets_add(secrets, value);
    }
    return secrets;
}

void secrets_free(Secrets *secrets) {
    g_rw_lock_clear(&secrets->lock);
    g_ptr_array_unref(secrets->values);
    g_free(secrets);
}

static int longer_first(const void *left, const void *right) {
    return (int)strlen(*(char *const *)right) - (int)strlen(*(char *const *)left);
}

static void add_spelling(Secrets *secrets, const char *text, size_t length) {
    g_autofree char *spelling = g_strndup(text, length);
    if (!text_list_has(secrets->values, spelling))
        g_ptr_array_add(secrets->values, g_steal_pointer(&spelling));
}

static void add_quoted_spellings(Secrets *secrets, const char *value) {
    g_autoptr(GString) quoted = g_string_new(NULL);
    text_append_quoted(quoted, value, strlen(value), '\'');
    add_spelling(secrets, quoted->str + 1, quoted->len - 2);
    text_append_quoted(g_string_truncate(quoted, 0), value, strlen(value), '"');
    add_spelling(secrets, quoted->str + 1, quoted->len - 2);
    g_autoptr(json_t) json = json_text(value);
    json_append(g_string_truncate(quoted, 0), json, 0);
    add_spelling(secrets, quoted->str + 1, quoted->len - 2);
}

void secrets_add(Secrets *secrets, const char *value) {
    if (!value || !*value)
        return;
    g_autofree char *in_url = g_uri_escape_string(value, NULL, FALSE);
    g_rw_lock_writer_lock(&secrets->lock);
    add_spelling(secrets, value, strlen(value));
    add_spelling(secrets, in_url, strlen(in_url));
    add_quoted_spellings(secrets, value);
    g_ptr_array_sort(secrets->values, longer_first);
    g_rw_lock_writer_unlock(&secrets->lock);
}

void secrets_add_variable(Secrets *secrets, const char *name, const char *value) {
    if (names_secret(name))
        secrets_add(secrets, value);
}

/* A pattern and not a URL parser, because a URL that does not parse is the one that gets quoted. */
void secrets_add_url(Secrets *secrets, const char *url) {
    if (!url || !strpbrk(url, "@="))
        return;
    g_autoptr(GRegex) pattern = g_regex_new(
        "(?|://[^:/"
        "@;]*:(.*)@|(?:password|token|secret)\\w*\\s*=\\s*(?|'((?:\\\\.|[^'])*)'|([^;&\\s]*)))",
        G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, url, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *written = g_match_info_fetch(match, 1);
        g_autofree char *decoded = g_uri_unescape_string(written, NULL);
        secrets_add(secrets, written);
        secrets_add(secrets, decoded);
    }
}

static bool inside_word(const GString *text, const char *found, size_t length) {
    return (found > text->str && g_ascii_isalnum(found[-1])) || g_ascii_isalnum(found[length]);
}

static void mask_one(GString *text, const char *secret) {
    size_t length = strlen(secret);
    const char *end = text->str + text->len, *rest = text->str;
    const char *found = memmem(rest, text->len, secret, length);
    if (!found)
        return;
    g_autoptr(GString) masked = g_string_sized_new(text->len);
    for (; found; found = memmem(rest, (size_t)(end - rest), secret, length)) {
        g_string_append_len(masked, rest, found - rest);
        g_string_append(
            masked, length < DISTINCT_LENGTH && inside_word(text, found, length) ? secret : MASK);
        rest = found + length;
    }
    g_string_append_len(masked, rest, end - rest);
    g_string_append_len(g_string_truncate(text, 0), masked->str, (gssize)masked->len);
}

void secrets_mask(Secrets *secrets, GString *text) {
    g_rw_lock_reader_lock(&secrets->lock);
    LIST_EACH (const char, secret, secrets->values)
        mask_one(text, secret);
    g_rw_lock_reader_unlock(&secrets->lock);
}
