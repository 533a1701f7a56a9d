/* Edits to the text of a query. */
#pragma once

#include "base/mapped_text.h"

typedef struct {
    const char *name; /* as SQL: quoted if it has to be */
    const MappedText *body;
} SqlCte;

/* A copy of `query` without a closing semicolon or comment, so that it can stand in brackets. A
 * second statement is an error. `backslash_escapes` says how the engine reads strings. */
MappedText *sql_single_query(const MappedText *query, bool backslash_escapes, Diagnostics *diags);

/* Refuses brackets nested so deep that an engine's parser might overflow its stack. */
bool sql_check_nesting(const MappedText *sql, bool backslash_escapes, Diagnostics *diags);

/* A copy of `query` with `ctes` defined first, also when it has a WITH of its own. */
MappedText *sql_prepend_ctes(const MappedText *query, const SqlCte *ctes, size_t count);

/* A query for the rows of the CTE `wanted` of `query`, or of `query` itself if that is NULL. It has
 * only the CTEs that it needs, and those that `replaced` names, without quotes, have new bodies.
 * NULL if there is no such CTE. */
MappedText *sql_select_cte(const MappedText *query, bool backslash_escapes, const char *wanted,
                           const SqlCte *replaced, size_t count);

/* Whether every statement is a query that names no way of writing. */
bool sql_only_reads(const char *sql, size_t length, bool backslash_escapes);
