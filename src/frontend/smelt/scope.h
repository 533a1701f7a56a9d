/* The state of compiling one node's SQL, shared by expand.c, call.c and capture.c. */
#pragma once

#include "frontend/smelt/loader.h"

typedef struct {
    Compilation *compilation;
    unsigned depth; /* of calls in calls, through bodies and through arguments */
    size_t inlined; /* bytes that calls have produced so far */
    unsigned names; /* made up so far, to keep them unique */
    Span outermost; /* the call in the node's own SQL that is being inlined */
} Expansion;

/* The SQL of a node, or the declaration of a function with the values of one call. */
typedef struct Scope {
    Expansion *expansion;
    const Source *source;
    const SqlTokens *tokens;
    SqlRange whole;
    const struct Scope *caller;
    const Function *function; /* or NULL */
    unsigned depth;           /* the expansion's, where the call stands */
    GPtrArray *values;        /* of Value, for the parameters that are bound so far */
    bool shields; /* the arguments mean the caller's columns, also inside the body's subqueries */
    unsigned table_argument; /* the index + 1 of the table argument that is being expanded, or 0 */
    GHashTable *qualifiers;  /* made on first use: lower-case name -> its token's index + 1 */
} Scope;

/* What an argument became: text that keeps its meaning wherever it stands. */
typedef struct {
    MappedText *text;
    bool is_literal;
} Value;

static inline Span scope_span(const Scope *scope, SqlRange range) {
    return sql_span(scope->source, scope->tokens, range);
}

/* expand.c */
void scope_clear(Scope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)
/* Appends what the tokens compile to. */
bool scope_expand(Scope *scope, SqlRange range, MappedText *out);
/* The value of the parameter that the token names, or NULL. */
Value *scope_value(const Scope *scope, unsigned index, const Parameter **parameter);
/* Whether the tokens stand for a table, and no alias follows. */
bool scope_lacks_alias(const Scope *scope, SqlRange table);
/* Counts `text` against the limit on inlining. */
bool expansion_spend(Expansion *expansion, const MappedText *text);

/* call.c */
/* Inlines a call of `node`. `range` comes in as the reference, and goes out as the whole call. */
bool call_expand(Scope *scope, const Node *node, SqlRange *range, MappedText *out);

/* capture.c */
/* Appends the body of the callee's function. */
bool capture_expand_body(Scope *callee, MappedText *out);
/* If a subquery that needs a shield starts at the token, the index after it; else 0. */
unsigned capture_subquery_end(const Scope *scope, unsigned index);
/* Appends such a subquery. */
bool capture_expand_subquery(Scope *scope, SqlRange range, MappedText *out);
