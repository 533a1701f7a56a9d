/* The names of a query's columns, read off its text where the binder cannot type it: most often
 * because a source declares no columns. They are for showing and completing, and nothing is ever
 * checked against them. */
#pragma once

#include "analysis/query.h"

/* One table of a FROM clause: (name | name(arguments) | (query)) [[AS] alias [(columns)]] */
typedef struct {
    SqlRange whole;
    unsigned name;    /* the token that qualifies its columns, or SQL_NONE */
    bool renames;     /* its alias has a list of columns */
    const Node *node; /* the input that it is, or NULL */
    SqlCteBounds cte; /* the CTE that it is; its name is 0 if there is none */
} FromItem;

/* These take the tokens of what `query` has compiled, with tables marked. */

/* Whether the token is the bracket around a CTE's query. */
bool outline_opens_cte(const SqlTokens *tokens, unsigned open);
/* The tables directly in the SELECT that holds the token `at`, as an array of FromItem that the
 * caller frees. */
GArray *outline_from(const Query *query, const SqlTokens *tokens, unsigned at);
/* `known`, and after them the other columns of one of those tables. */
Columns outline_table(const Query *query, const SqlTokens *tokens, const FromItem *table,
                      Columns known, Arena *arena);
/* The columns that a SELECT gives, if the token `at` is in one of its clauses that may name them.
 */
Columns outline_outputs(const Query *query, const SqlTokens *tokens, unsigned at, Arena *arena);

/* Whether a CTE, or a subquery in a FROM clause, selects something that it gives no name. */
bool outline_has_unnamed(const Query *query, const SqlTokens *tokens, Arena *arena);

/* `declared`, and after them the other columns of the whole of `sql`. */
Columns outline_columns(const Query *query, const char *sql, Columns declared, Arena *arena);
