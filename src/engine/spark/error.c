/* Takes apart "[CLASS] What is wrong.\nAdvice. SQLSTATE: 42703; line 2 pos 7;\nthe whole plan". */
#include "engine/spark/error.h"

#include "engine/target.h"

#include <stdlib.h>
#include <string.h>

/* Where Spark's own words would mislead. */
static const Setting HINTS[] = {
    {"Nested databases are not supported", "the server has no catalog of that name"},
    {"REQUIRES_SINGLE_PART_NAMESPACE", "the server has no catalog of that name"},
    {"INVALID_HANDLE.SESSION_", "the server has restarted or closed the session: run again"},
};

/* The groups of the first match, or NULL. */
static GStrv match(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) info = NULL;
    return g_regex_match(regex, text, 0, &info) ? g_match_info_fetch_all(info) : NULL;
}

/* Lines count from 1, and characters from 0. */
static long offset_in(const char *sql, long line, long character) {
    const char *at = sql;
    for (; line > 1 && at; line--)
        at = strchr(at, '\n') ? strchr(at, '\n') + 1 : NULL;
    if (!at)
        return -1;
    while (*at && character-- > 0)
        do
            at++;
        while ((*at & 0xC0) == 0x80);
    return at - sql;
}

/* The analyser and the parser say "pos", from 0; a failure while running says "position", from 1.
 */
static long find_offset(const char *text, const char *sql) {
    g_auto(GStrv) place =
        match("SQLSTATE: \\w+(?:;|\\s+== SQL)? \\(?line (\\d+),? (pos\\w*) (\\d+)", text);
    if (!place || !sql)
        return -1;
    return offset_in(sql, atol(place[1]), atol(place[3]) - (strcmp(place[2], "position") == 0));
}

void spark_report_error(const char *raw, const char *sql, Diagnostics *diags) {
    g_autofree char *text = g_strstrip(g_utf8_make_valid(raw, -1));
    g_auto(GStrv) parts = match("^([^\\n]*?)(?:\\n(.*?))? ?SQLSTATE: ", text);
    g_autofree char *message = parts ? g_strdup(parts[1]) : g_strndup(text, strcspn(text, "\n"));
    Diagnostic *error = diag_error(
        diags, NO_SPAN, "%s", *g_strchomp(message) ? message : "Spark failed and gave no reason");
    if (!error)
        return;
    g_auto(GStrv) code = match("^\\[([A-Z_0-9]+)", text);
    error->code = code ? g_intern_string(code[1]) : NULL;
    error->sql_offset = find_offset(text, sql);
    if (parts && parts[2] && *parts[2])
        diag_hint(error, "%s", g_strdelimit(parts[2], "\n", ' '));
    for (size_t i = 0; i < G_N_ELEMENTS(HINTS); i++)
        if (strstr(message, HINTS[i].key))
            diag_hint(error, "%s", HINTS[i].value);
}
