/* Splits SQL into tokens, as DuckDB, PostgreSQL and Spark do. Any bytes at all give tokens, so it
 * serves half-typed text too. */
#pragma once

#include "base/arena.h"

#include <limits.h>

typedef enum {
    SQL_END,
    SQL_WORD, /* a keyword or a plain name */
    SQL_QUOTED_NAME,
    SQL_STRING,
    SQL_NUMBER,
    SQL_SYMBOL, /* one character, or one of => -> :: := */
    SQL_COMMENT,
} SqlTokenKind;

#define SQL_NONE UINT_MAX

typedef struct {
    SqlTokenKind kind;
    uint32_t start, end; /* bytes of the text */
    bool unterminated;   /* a string, name or comment that runs to the end */
    /* The rest is set by sql_tokenize. */
    bool starts_table; /* stands where FROM or JOIN wants a table: see sql_mark_tables */
    bool is_variable;  /* of a lambda: see sql_mark_variables */
    unsigned parent;   /* the index of the bracket around it, or SQL_NONE */
    unsigned closer;   /* of an opening bracket: its partner, or `count` if it has none; else 0 */
} SqlToken;

/* The first token, comments included, among the bytes of `text` from `at` to `end`.
 * `backslash_escapes` means Spark's strings; otherwise E'..' and $tag$..$tag$ are known. */
SqlToken sql_next_token(const char *text, size_t at, size_t end, bool backslash_escapes);

/* Tokens without comments, except one that never closes. They point into `text`. */
typedef struct {
    const char *text;
    SqlToken *items; /* items[count] is a SQL_END */
    unsigned count;
} SqlTokens;

SqlTokens sql_tokenize(const char *text, size_t start, size_t end, bool backslash_escapes);
void sql_tokens_clear(SqlTokens *tokens);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SqlTokens, sql_tokens_clear)

/* Any index is fine, here and below: one before the first or past the last gives the SQL_END. */
static inline const SqlToken *sql_token(const SqlTokens *tokens, unsigned index) {
    return &tokens->items[MIN(index, tokens->count)];
}
/* Whether the token is the word or symbol `text`, ignoring case. */
bool sql_is(const SqlTokens *tokens, unsigned index, const char *text);
/* The same for any of `words`, which are in lower case with a space between them. */
bool sql_is_any(const SqlTokens *tokens, unsigned index, const char *words);
/* Whether the token is a word or a quoted name. */
bool sql_is_name(const SqlTokens *tokens, unsigned index);
/* The index after the token, and if it opens a bracket, after all that the bracket holds. */
unsigned sql_skip(const SqlTokens *tokens, unsigned index);
/* Appends a token's text; for a quoted name, without its quotes. */
void sql_append_name(GString *out, const SqlTokens *tokens, unsigned index);
char *sql_name(Arena *arena, const SqlTokens *tokens, unsigned index);

/* Whether `name` is read as one word. */
bool sql_is_plain_name(const char *name);
/* Whether DuckDB or PostgreSQL takes the word for something other than a column's name. */
bool sql_is_reserved(const char *word);
