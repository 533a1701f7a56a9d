#include "base/secrets.h"

#include "base/json.h"
#include "base/text.h"

#include <string.h>

#define MASK "*****"

/* Shorter secrets are masked as whole words only, and are not taken from the environment unasked.
 */
enum { DISTINCT_LENGTH = 6 };

/* Words of smelt's own files and messages that throw-away servers have as passwords. Stars in their
 * place would spoil those files, and tell every reader what the password is. */
static const char *const OWN_WORDS[] = {"postgres", "duckdb", "spark", "smelt",  "dbt",
                                        "test",     "dev",    "main",  "public", NULL};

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
    g_string_replace(g_string_assign(quoted, value), "\\", "\\\\", 0);
    add_spelling(secrets, quoted->str, quoted->len);
    g_string_replace(quoted, "'", "\\'", 0);
    add_spelling(secrets, quoted->str, quoted->len);
    g_autoptr(json_t) json = json_text(value);
    json_append(g_string_truncate(quoted, 0), json, 0);
    add_spelling(secrets, quoted->str + 1, quoted->len - 2);
}

void secrets_add(Secrets *secrets, const char *value) {
    if (!value || !*value || g_strv_contains(OWN_WORDS, value))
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

/* A place in JSON text, between two characters or escapes. */
typedef struct {
    const char *at;
    bool in_string;
} JsonPlace;

/* Moves on to `found`, and says whether a character of a string starts there. */
static bool reaches_text(JsonPlace *place, const char *found) {
    while (place->at < found) {
        const char *at = place->at;
        place->in_string ^= *at == '"';
        place->at += *at != '\\' ? 1 : at[1] == 'u' ? strlen("\\u0000") : 2;
    }
    return place->at == found && place->in_string;
}

/* Whether JSON text is part of one string: no quote ends it, and no escape is cut in two. */
static bool is_json_text(const char *text, size_t length) {
    JsonPlace place = {text, true};
    for (size_t i = 1; i <= length && place.in_string; i++)
        reaches_text(&place, text + i);
    return place.in_string && place.at == text + length;
}

static void mask_one(GString *text, const char *secret, bool is_json) {
    size_t length = strlen(secret);
    const char *end = text->str + text->len, *rest = text->str;
    const char *found = memmem(rest, text->len, secret, length);
    if (!found || (is_json && !is_json_text(secret, length)))
        return;
    g_autoptr(GString) masked = g_string_sized_new(text->len);
    JsonPlace place = {text->str, false};
    for (; found; found = memmem(rest, (size_t)(end - rest), secret, length)) {
        bool kept = (length < DISTINCT_LENGTH && inside_word(text, found, length)) ||
                    (is_json && !reaches_text(&place, found));
        g_string_append_len(masked, rest, found - rest);
        g_string_append_len(masked, kept ? found : MASK, kept ? 1 : -1);
        rest = found + (kept ? 1 : length);
    }
    g_string_append_len(masked, rest, end - rest);
    g_string_append_len(g_string_truncate(text, 0), masked->str, (gssize)masked->len);
}

static void mask_all(Secrets *secrets, GString *text, bool is_json) {
    g_rw_lock_reader_lock(&secrets->lock);
    LIST_EACH (const char, secret, secrets->values)
        mask_one(text, secret, is_json);
    g_rw_lock_reader_unlock(&secrets->lock);
}

void secrets_mask(Secrets *secrets, GString *text) {
    mask_all(secrets, text, false);
}

void secrets_mask_json(Secrets *secrets, GString *json) {
    mask_all(secrets, json, true);
}
