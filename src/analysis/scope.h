/* What a name may mean at one place in SQL that need not be finished. */
#pragma once

#include "analysis/analysis.h"

/* A table of a FROM clause. */
typedef struct {
    const char *name; /* what qualifies its columns, or NULL */
    const Node *node; /* the node that it is, or NULL */
    Span definition;  /* the name of the CTE that it is, or NO_SPAN */
    Columns columns;
} ScopeTable;

typedef struct {
    bool wants_table;  /* the place follows FROM or JOIN */
    GPtrArray *tables; /* of ScopeTable, innermost first; if it wants a table, the CTE it names */
    GPtrArray *ctes;   /* the names of those in scope */
    Columns outputs;   /* what the select list names, if the place's clause may use that */
} Scope;

/* The scope of `place`, a word or a point in the text of a SQL file. It is empty in a comment or
 * a string. The scope lives in the arena, and no longer than the facts of its nodes. */
Scope scope_at(Analysis *analysis, Arena *arena, Span place);

/* The first in a list of ScopeTable that has this name, ignoring case, or NULL. */
const ScopeTable *scope_find(const GPtrArray *tables, const char *name);
