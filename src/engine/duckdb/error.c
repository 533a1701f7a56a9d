/* Turns DuckDB's errors, which it is set to give as JSON, into diagnostics. */
#include "base/json.h"
#include "engine/duckdb/duck.h"

/* The byte of `sql` that is at fault, or -1. The parser of 1.x counts characters, not bytes. */
static long error_offset(const json_t *error, const char *sql) {
    const char *position = json_get_text(error, "position");
    if (!position || !sql)
        return -1;
    gint64 offset = g_ascii_strtoll(position, NULL, 10);
    if (duck_is_version_1() &&
        g_strcmp0(json_get_text(error, "error_subtype"), "SYNTAX_ERROR") == 0)
        offset = g_utf8_offset_to_pointer(sql, CLAMP(offset, 0, g_utf8_strlen(sql, -1))) - sql;
    return offset >= 0 && (size_t)offset <= strlen(sql) ? offset : -1;
}

/* Gives a sentence the form of ours: no capital, unless the word has another, and no stop. */
static char *restyle(char *sentence) {
    g_strstrip(sentence);
    size_t length = strlen(sentence);
    if (length > 0 && strchr(".!", sentence[length - 1]))
        sentence[length - 1] = '\0';
    size_t small = length ? strspn(sentence + 1, G_CSET_a_2_z) : 0;
    if (small && !g_ascii_isupper(sentence[1 + small]))
        sentence[0] = g_ascii_tolower(sentence[0]);
    return sentence;
}

/* The first line break that is not inside a quoted value, or NULL. */
static char *message_end(char *message) {
    char quote = 0;
    for (char *at = message; *at; at++) {
        if (*at == '\n' && !quote)
            return at;
        if (*at == quote)
            quote = 0;
        else if (!quote && strchr("\"'", *at) && at > message && at[-1] == ' ')
            quote = *at;
    }
    return strchr(message, '\n');
}

static gint has_failed;

bool duck_has_failed(void) {
    return g_atomic_int_get(&has_failed);
}

bool duck_fail(Diagnostics *diags, const char *text, const char *sql) {
    g_atomic_int_set(&has_failed, true);
    if (!text)
        text = "DuckDB failed and gave no reason";
    /* The parser's errors have words in front of their JSON. */
    const char *json = strstr(text, "{\"");
    g_autoptr(json_t) error = json ? json_loads(json, JSON_ALLOW_NUL, NULL) : NULL;
    const char *said = json_get_text(error, "exception_message");
    g_autofree char *message = g_strdup(said ? said : text);
    char *advice = message_end(message);
    if (advice)
        *advice++ = '\0';
    Diagnostic *diagnostic = diag_error(diags, NO_SPAN, "%s", restyle(message));
    /* For a missing table, DuckDB suggests one of its own catalog, or of ours, if nothing else is
     * nearer. */
    bool is_far =
        advice &&
        g_regex_match_simple(
            "mean "
            "\"(pg_|information_schema\\.|(main\\.)?(duckdb|sqlite|pragma)_|[^\"]*_smelt_state)",
            advice, 0, 0) &&
        strstr(message, "able with name");
    if (advice && !is_far && *restyle(advice))
        diag_hint(diagnostic, "%s", advice);
    if (diagnostic) {
        diagnostic->sql_offset = error_offset(error, sql);
        diagnostic->code = g_intern_string(json_get_text(error, "exception_type"));
    }
    return false;
}

bool duck_is_misfit(const Diagnostic *error) {
    return g_strcmp0(error->code, "Binder") == 0 || g_strcmp0(error->code, "Catalog") == 0;
}

bool duck_run(duckdb_connection connection, const char *sql, duckdb_result *out,
              Diagnostics *diags) {
    g_auto(duckdb_result) unwanted = {0};
    duckdb_result *result = out ? out : &unwanted;
    return duckdb_query(connection, sql, result) == DuckDBSuccess ||
           duck_fail(diags, duckdb_result_error(result), NULL);
}
