/* Cuts a template into tokens, one at a time. Comments, raw blocks and the white space that `-`
 * removes are dealt with here. */
#pragma once

#include "jinja/operators.h"

typedef enum {
    /* Punctuation and operators are their own spelling, as Operator is. */
    TOKEN_EOF = 1 << 16, /* also all that follows an error */
    TOKEN_TEXT,
    TOKEN_OPEN_PRINT,
    TOKEN_CLOSE_PRINT,
    TOKEN_OPEN_TAG,
    TOKEN_CLOSE_TAG,
    TOKEN_NAME,
    TOKEN_LITERAL, /* a string or a number */
} TokenKind;

typedef struct {
    int kind;
    Span span;
    Value value; /* of a literal */
} Token;

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    const Source *source;
    const char *at, *end;
    int closer;        /* the token that ends the tag being read; 0 between tags */
    unsigned brackets; /* open ones, inside which `}}` closes nothing */
    bool failed;
    Token token;           /* the next one for the parser */
    uint32_t previous_end; /* of the token before it */
} Lexer;

/* Reads the first token. With `in_tag`, the text is a bare expression. */
void lexer_start(Lexer *lexer, Arena *arena, Span span, bool in_tag, Diagnostics *diags);
void lexer_advance(Lexer *lexer);
/* Goes on after the end of the tag that is open, without reading what is in it. */
void lexer_skip_tag(Lexer *lexer);
/* Whether a lone `=` comes after the current token. */
bool lexer_sees_assignment(const Lexer *lexer);
/* Reports an error, unless there has been one, and ends the input. */
Diagnostic *lexer_fail(Lexer *lexer, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
