/* Edits to the text of a query. */
#include "sql/query.h"

#include "sql/syntax.h"

enum { SQL_NESTING_LIMIT = 1000 };

static Span token_origin(const MappedText *query, const SqlToken *token) {
    return mapped_text_origin(query, token->start, NULL);
}

/* Wrapping a query is only safe if it cannot reach out of the brackets. */
static bool check_token(const MappedText *query, const SqlTokens *tokens, unsigned index,
                        Diagnostics *diags) {
    const SqlToken *token = &tokens->items[index];
    if (token->unterminated)
        return diag_fail(diags, token_origin(query, token), "this %s never closes",
                         token->kind == SQL_COMMENT ? "comment" : "quote");
    if (token->kind != SQL_SYMBOL)
        return true;
    if (token->closer == tokens->count)
        return diag_fail(diags, token_origin(query, token), "this bracket never closes");
    if (tokens->text[token->start] != ';')
        return true;
    diag_hint(
        diag_error(diags, token_origin(query, token + 1), "a second statement follows the query"),
        "a model is one query; other statements go in hooks");
    return false;
}

MappedText *sql_single_query(const MappedText *query, bool backslash_escapes, Diagnostics *diags) {
    g_auto(SqlTokens) tokens =
        sql_tokenize(query->string->str, 0, query->string->len, backslash_escapes);
    unsigned end = tokens.count;
    while (sql_is(&tokens, end - 1, ";"))
        end--;
    for (unsigned i = 0; i < end; i++)
        if (!check_token(query, &tokens, i, diags))
            return NULL;
    for (unsigned i = 0; i < end; i = sql_skip(&tokens, i)) {
        if (sql_is(&tokens, i, ")")) {
            diag_error(diags, token_origin(query, &tokens.items[i]), "this bracket closes nothing");
            return NULL;
        }
    }
    MappedText *single = mapped_text_new();
    mapped_text_slice(single, query, 0, end ? tokens.items[end - 1].end : 0);
    return single;
}

bool sql_check_nesting(const MappedText *sql, bool backslash_escapes, Diagnostics *diags) {
    const GString *text = sql->string;
    SqlToken token = {0};
    for (int depth = 0; depth <= SQL_NESTING_LIMIT;) {
        token = sql_next_token(text->str, token.end, text->len, backslash_escapes);
        if (token.kind == SQL_END)
            return true;
        char symbol = text->str[token.start];
        if (symbol == '(' || symbol == '[' || symbol == '{')
            depth++;
        else if (depth > 0 && (symbol == ')' || symbol == ']' || symbol == '}'))
            depth--;
    }
    return diag_fail(diags, token_origin(sql, &token),
                     "brackets are nested past the limit of %d levels", SQL_NESTING_LIMIT);
}

MappedText *sql_prepend_ctes(const MappedText *query, const SqlCte *ctes, size_t count) {
    MappedText *out = mapped_text_new();
    if (!count) {
        mapped_text_append(out, query, NO_SPAN);
        return out;
    }
    /* Only the opening words matter, so the kind of strings does not. */
    g_auto(SqlTokens) tokens = sql_tokenize(query->string->str, 0, query->string->len, false);
    unsigned first = 0;
    while (sql_is(&tokens, first, "("))
        first++;
    bool joins = sql_is(&tokens, 0, "with");
    bool wraps = first > 0 && sql_is(&tokens, first, "with");
    size_t cut = joins ? tokens.items[sql_is(&tokens, 1, "recursive")].end : 0;

    mapped_text_slice(out, query, 0, cut);
    for (size_t i = 0; i < count; i++) {
        mapped_text_printf(out, "%s %s AS (\n", i ? "," : joins ? "" : "WITH", ctes[i].name);
        mapped_text_append(out, ctes[i].body, NO_SPAN);
        mapped_text_printf(out, "\n)");
    }
    mapped_text_printf(out, joins ? "," : wraps ? "\nSELECT * FROM (" : "\n");
    mapped_text_slice(out, query, cut, query->string->len);
    if (wraps)
        mapped_text_printf(out, "\n) AS smelt_query");
    return out;
}

bool sql_only_reads(const char *sql, size_t length, bool backslash_escapes) {
    g_auto(SqlTokens) tokens = sql_tokenize(sql, 0, length, backslash_escapes);
    for (unsigned i = 0; i < tokens.count; i++) {
        bool starts_statement = i == 0 || sql_is(&tokens, i - 1, ";");
        if (sql_is_any(&tokens, i, "insert update delete merge into") ||
            (starts_statement &&
             !sql_is_any(&tokens, i, "select from with values table describe show summarize (")))
            return false;
    }
    return true;
}
