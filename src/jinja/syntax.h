/* The tree of a parsed template. */
#pragma once

#include "jinja/object.h"

/* Each kind is shown with the fields that it uses. `items` and the bodies are chains. */
typedef enum {
    SYNTAX_LITERAL,     /* value */
    SYNTAX_NAME,        /* value */
    SYNTAX_LIST,        /* [items] */
    SYNTAX_TUPLE,       /* (items) */
    SYNTAX_DICT,        /* {items}, keys and values in turn */
    SYNTAX_ATTRIBUTE,   /* left.value */
    SYNTAX_ITEM,        /* left[right] */
    SYNTAX_SLICE,       /* left[items], which are three */
    SYNTAX_CALL,        /* left(items) */
    SYNTAX_FILTER,      /* left | value(items) */
    SYNTAX_TEST,        /* left is value(items) */
    SYNTAX_NOT,         /* not left */
    SYNTAX_SIGN,        /* op left */
    SYNTAX_BINARY,      /* left op right */
    SYNTAX_COMPARISON,  /* left items, each an operand */
    SYNTAX_OPERAND,     /* op right */
    SYNTAX_AND,         /* left and right */
    SYNTAX_OR,          /* left or right */
    SYNTAX_CONDITIONAL, /* left if condition else right */
    SYNTAX_KEYWORD,     /* value=right: an argument, or a parameter, which may lack `right` */
    SYNTAX_SPREAD,      /* *right or **right, by op */
    SYNTAX_CAPTURE,     /* the output of body, as a string */
    SYNTAX_CLOSURE,     /* the macro named value, with parameters in items, and body */

    SYNTAX_TEXT,  /* the span; or value, where that differs */
    SYNTAX_PRINT, /* {{ right }} */
    SYNTAX_DO,    /* do right */
    SYNTAX_SET,   /* set left = right */
    SYNTAX_IF,    /* if condition: body, else items */
    SYNTAX_FOR,   /* for left in right if condition: body, else items */
    SYNTAX_WITH,  /* with items, each a set: body */
    SYNTAX_BREAK,
    SYNTAX_CONTINUE,
} SyntaxKind;

/* The special names that a macro's body mentions, and marks on other kinds. */
enum { USES_VARARGS = 1, USES_KWARGS = 2, USES_CALLER = 4, IS_CALLER = 8, IS_RECURSIVE = 16 };

struct Syntax {
    SyntaxKind kind;
    uint16_t op, flags;
    Span span;
    Value value;
    Syntax *left, *right, *items, *body;
    union {
        Syntax *condition;
        const Native *function; /* of a filter or test that Jinja has */
    };
    Syntax *next; /* in its chain */
};
