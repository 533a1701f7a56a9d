/* What the two halves of the parser share. After an error the lexer gives only TOKEN_EOF, so every
 * loop ends, each function returns some node, and no caller has to check. */
#pragma once

#include "jinja/lexer.h"
#include "jinja/syntax.h"

typedef struct {
    Lexer lexer;
    unsigned depth;
    bool in_loop;
    uint16_t uses; /* the USES_ flags of the macro being read */
} Parser;

static inline bool parser_at(const Parser *parser, int kind) {
    return parser->lexer.token.kind == kind;
}
static inline bool parser_at_word(const Parser *parser, const char *word) {
    Span span = parser->lexer.token.span;
    return parser_at(parser, TOKEN_NAME) && span_length(span) == strlen(word) &&
           memcmp(span_text(span), word, strlen(word)) == 0;
}
static inline bool parser_skip_if(Parser *parser, bool found) {
    if (found)
        lexer_advance(&parser->lexer);
    return found;
}
static inline bool parser_accept(Parser *parser, int kind) {
    return parser_skip_if(parser, parser_at(parser, kind));
}
static inline bool parser_accept_word(Parser *parser, const char *word) {
    return parser_skip_if(parser, parser_at_word(parser, word));
}

/* Fails unless `found`, saying that `what` was expected at the current token. */
void parser_expect(Parser *parser, bool found, const char *what);
Value parser_name(Parser *parser);
/* Goes one level deeper, within the limit. The caller comes back with parser->depth--. */
void parser_descend(Parser *parser);

/* A node that starts at the current token, or with its `left`. */
Syntax *syntax_new(Parser *parser, SyntaxKind kind, Syntax *left);
/* Ends the node's span after the last token that was read. */
Syntax *syntax_finish(const Parser *parser, Syntax *node);
/* Puts a node at the end of a chain, and returns the new end. */
static inline Syntax **syntax_chain(Syntax **end, Syntax *node) {
    *end = node;
    return &node->next;
}

typedef Syntax *Rule(Parser *parser);
Rule parse_expression, parse_or, parse_primary;
/* One `element`, or a tuple of them without brackets. */
Syntax *parse_tuple(Parser *parser, Rule *element);
/* A filter of `subject`, after the `|`. */
Syntax *parse_filter(Parser *parser, Syntax *subject);
