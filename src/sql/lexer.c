/* The SQL lexer. */
#include "sql/lexer.h"

#include <string.h>

typedef struct {
    const char *text;
    size_t at, end;
    bool unterminated;
} Cursor;

static char peek(const Cursor *cursor, size_t ahead) {
    return cursor->at + ahead < cursor->end ? cursor->text[cursor->at + ahead] : '\0';
}

static bool starts_word(char c) {
    return g_ascii_isalpha(c) || c == '_' || (c & 0x80);
}

static bool continues_word(char c) {
    return starts_word(c) || g_ascii_isdigit(c);
}

static void run_out(Cursor *cursor) {
    cursor->at = cursor->end;
    cursor->unterminated = true;
}

static void skip_line(Cursor *cursor) {
    while (cursor->at < cursor->end && peek(cursor, 0) != '\n' && peek(cursor, 0) != '\r')
        cursor->at++;
}

/* Block comments nest on all three engines. */
static void skip_block_comment(Cursor *cursor) {
    size_t depth = 0;
    while (cursor->at < cursor->end) {
        bool opens = peek(cursor, 0) == '/' && peek(cursor, 1) == '*';
        bool closes = peek(cursor, 0) == '*' && peek(cursor, 1) == '/';
        cursor->at += opens || closes ? 2 : 1;
        depth += opens;
        if (closes && --depth == 0)
            return;
    }
    run_out(cursor);
}

static void skip_quoted(Cursor *cursor, bool backslash_escapes) {
    char quote = cursor->text[cursor->at++];
    while (cursor->at < cursor->end) {
        char c = cursor->text[cursor->at++];
        if (c == quote && peek(cursor, 0) != quote)
            return;
        cursor->at += c == quote || (c == '\\' && backslash_escapes);
    }
    run_out(cursor);
}

/* Passes over $tag$..$tag$, if that is what the dollar sign opens. */
static bool skip_dollar_quoted(Cursor *cursor) {
    size_t length = 1;
    while (continues_word(peek(cursor, length)))
        length++;
    if (g_ascii_isdigit(peek(cursor, 1)) || peek(cursor, length++) != '$')
        return false;
    const char *tag = cursor->text + cursor->at;
    const char *close = memmem(tag + length, cursor->end - cursor->at - length, tag, length);
    if (close)
        cursor->at = close + length - cursor->text;
    else
        run_out(cursor);
    return true;
}

static void skip_word(Cursor *cursor) {
    while (continues_word(peek(cursor, 0)) || peek(cursor, 0) == '$')
        cursor->at++;
}

/* Letters are taken in too, for 0xFF, 1_000, 1e5 and Spark's 10L. */
static void skip_number(Cursor *cursor) {
    while (continues_word(peek(cursor, 0)) || peek(cursor, 0) == '.') {
        bool signed_exponent = g_ascii_tolower(peek(cursor, 0)) == 'e' &&
                               (peek(cursor, 1) == '+' || peek(cursor, 1) == '-') &&
                               g_ascii_isdigit(peek(cursor, 2));
        cursor->at += signed_exponent ? 2 : 1;
    }
}

static SqlTokenKind scan(Cursor *cursor, bool backslash_escapes) {
    char c = peek(cursor, 0), next = peek(cursor, 1);
    char before = cursor->at ? cursor->text[cursor->at - 1] : '\0';
    /* A letter can turn the escapes round: E'..' on, and Spark's R'..' off. */
    if (next == '\'' && g_ascii_tolower(c) == (backslash_escapes ? 'r' : 'e')) {
        cursor->at++;
        skip_quoted(cursor, !backslash_escapes);
        return SQL_STRING;
    }
    /* In a dotted name, a segment may start with a digit. */
    if (starts_word(c) || (g_ascii_isdigit(c) && before == '.')) {
        skip_word(cursor);
        return SQL_WORD;
    }
    if (g_ascii_isdigit(c) ||
        (c == '.' && g_ascii_isdigit(next) && !continues_word(before) && before != '"')) {
        skip_number(cursor);
        return SQL_NUMBER;
    }
    if (c == '\'' || c == '"' || c == '`') {
        skip_quoted(cursor, backslash_escapes && c != '`');
        return c == '\'' ? SQL_STRING : SQL_QUOTED_NAME;
    }
    if (c == '$' && !backslash_escapes && skip_dollar_quoted(cursor))
        return SQL_STRING;
    if ((c == '-' && next == '-') || (c == '/' && next == '*')) {
        (c == '-' ? skip_line : skip_block_comment)(cursor);
        return SQL_COMMENT;
    }
    bool pair =
        (next == '>' && (c == '=' || c == '-')) || (c == ':' && (next == ':' || next == '='));
    cursor->at += pair ? 2 : 1;
    return SQL_SYMBOL;
}

SqlToken sql_next_token(const char *text, size_t at, size_t end, bool backslash_escapes) {
    while (at < end && (g_ascii_isspace(text[at]) || text[at] == '\v'))
        at++;
    Cursor cursor = {text, at, end, false};
    SqlTokenKind kind = at < end ? scan(&cursor, backslash_escapes) : SQL_END;
    return (SqlToken){kind, at, cursor.at, cursor.unterminated, .parent = SQL_NONE};
}

static char closing_bracket(char opening) {
    return opening == '(' ? ')' : opening == '[' ? ']' : opening == '{' ? '}' : '\0';
}

static void pair_brackets(SqlTokens *tokens) {
    unsigned open = SQL_NONE;
    for (unsigned i = 0; i < tokens->count; i++) {
        SqlToken *token = &tokens->items[i];
        char c = tokens->text[token->start];
        if (open != SQL_NONE && c == closing_bracket(tokens->text[tokens->items[open].start])) {
            tokens->items[open].closer = i;
            open = tokens->items[open].parent;
        }
        token->parent = open;
        if (closing_bracket(c)) {
            token->closer = tokens->count;
            open = i;
        }
    }
}

SqlTokens sql_tokenize(const char *text, size_t start, size_t end, bool backslash_escapes) {
    size_t capacity = MIN((end - start) / 4, 4096) + 8;
    SqlTokens tokens = {text, g_new(SqlToken, capacity), 0};
    for (;;) {
        SqlToken token = sql_next_token(text, start, end, backslash_escapes);
        tokens.items[tokens.count] = token;
        if (token.kind == SQL_END)
            break;
        start = token.end;
        tokens.count += token.kind != SQL_COMMENT || token.unterminated;
        if (tokens.count == capacity) {
            capacity *= 2;
            tokens.items = g_renew(SqlToken, tokens.items, capacity);
        }
    }
    pair_brackets(&tokens);
    return tokens;
}

void sql_tokens_clear(SqlTokens *tokens) {
    g_free(tokens->items);
    *tokens = (SqlTokens){0};
}

static bool token_equals(const SqlTokens *tokens, const SqlToken *token, const char *text,
                         size_t length) {
    return token->end - token->start == length &&
           (token->kind == SQL_WORD || token->kind == SQL_SYMBOL) &&
           g_ascii_strncasecmp(tokens->text + token->start, text, length) == 0;
}

bool sql_is(const SqlTokens *tokens, unsigned index, const char *text) {
    return token_equals(tokens, sql_token(tokens, index), text, strlen(text));
}

bool sql_is_any(const SqlTokens *tokens, unsigned index, const char *words) {
    const SqlToken *token = sql_token(tokens, index);
    if (token->kind != SQL_WORD && token->kind != SQL_SYMBOL)
        return false;
    char first = g_ascii_tolower(tokens->text[token->start]);
    for (const char *at = words; first && (at = strchr(at, first)); at++)
        if ((at == words || at[-1] == ' ') && token_equals(tokens, token, at, strcspn(at, " ")))
            return true;
    return false;
}

bool sql_is_name(const SqlTokens *tokens, unsigned index) {
    const SqlToken *token = sql_token(tokens, index);
    return token->kind == SQL_WORD || (token->kind == SQL_QUOTED_NAME && !token->unterminated);
}

unsigned sql_skip(const SqlTokens *tokens, unsigned index) {
    unsigned last = MAX(index, sql_token(tokens, index)->closer);
    return last < tokens->count ? last + 1 : tokens->count;
}

void sql_append_name(GString *out, const SqlTokens *tokens, unsigned index) {
    const SqlToken *token = sql_token(tokens, index);
    const char *text = tokens->text;
    if (token->kind != SQL_QUOTED_NAME) {
        g_string_append_len(out, text + token->start, token->end - token->start);
        return;
    }
    for (size_t at = token->start + 1; at < token->end - !token->unterminated; at++) {
        g_string_append_c(out, text[at]);
        at += text[at] == text[token->start];
    }
}

char *sql_name(Arena *arena, const SqlTokens *tokens, unsigned index) {
    g_autoptr(GString) name = g_string_new(NULL);
    sql_append_name(name, tokens, index);
    return arena_strndup(arena, name->str, name->len);
}

bool sql_is_plain_name(const char *name) {
    const char *end = name;
    while (continues_word(*end))
        end++;
    return starts_word(*name) && !*end;
}

bool sql_is_reserved(const char *word) {
    static const char RESERVED[] =
        "all analyse analyze and anti any array as asc asof asymmetric at authorization binary "
        "both by case cast check collate collation column concurrently constraint create cross "
        "current_catalog current_date current_role current_schema current_time current_timestamp "
        "current_user default deferrable desc describe distinct do else end except false fetch "
        "for foreign freeze from full glob grant group having ilike in initially inner intersect "
        "into is isnull join lambda lateral leading left like limit localtime localtimestamp "
        "natural not notnull null offset on only or order outer overlaps pivot pivot_longer "
        "pivot_wider placing positional primary qualify references returning right select semi "
        "session_user show similar some summarize symmetric system_user table tablesample then to "
        "trailing true union unique unpack unpivot user using variadic verbose when where window "
        "with";
    g_auto(SqlTokens) tokens = sql_tokenize(word, 0, strlen(word), false);
    return sql_is_any(&tokens, 0, RESERVED);
}
