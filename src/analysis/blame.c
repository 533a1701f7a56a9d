/* Turns the binder's refusal into an error at the right word of the user's file. */
#include "analysis/query.h"

#include "base/text.h"

/* The candidates for a function can run to a page. */
static void shorten_hint(Diagnostic *error) {
    enum { HINT_LINE_LIMIT = 6 };
    const char *at = text_end_of_lines(error->hint, HINT_LINE_LIMIT);
    if (at)
        diag_hint(error, "%.*s\n\t...", (int)(at - error->hint), error->hint);
}

/* DuckDB places a missing column at its qualifier, and one that USING or EXCLUDE lists nowhere. */
static void aim_at_column(const Query *query, const char *sql, Diagnostic *error) {
    g_autoptr(GRegex) regex =
        g_regex_new("(?:^column|column named) \"([^\"]+)\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, error->message, 0, &match))
        return;
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_auto(SqlTokens) tokens = query_tokens(query, sql);
    unsigned found = 0, count = 0;
    for (unsigned i = 0; i < tokens.count; i++) {
        const SqlToken *token = &tokens.items[i];
        bool fits = error->sql_offset >= 0
                        ? sql_is(&tokens, i - 1, ".") &&
                              sql_token(&tokens, i - 2)->start == error->sql_offset
                        : sql_is_any(&tokens, token->parent - 1, "using exclude replace rename");
        if (fits && g_ascii_strcasecmp(sql_name(query->compilation.arena, &tokens, i), name) == 0) {
            found = i;
            count++;
        }
    }
    if (count == 1)
        error->sql_offset = tokens.items[found].start;
}

void query_blame(const Query *query, const MappedText *sql, const Diagnostics *refusal,
                 Diagnostics *diags) {
    diagnostics_copy(diags, refusal);
    Diagnostic *error = diagnostics_first_error(diags);
    shorten_hint(error);
    /* The name of a stand-in means nothing to the user. */
    if (g_str_has_prefix(error->message, "syntax error at or near \"\"smelt:"))
        g_strlcpy(error->message, "syntax error at this reference", strlen(error->message));
    aim_at_column(query, sql->string->str, error);
    mapped_text_locate(sql, query->compilation.node->span, diags);
}
