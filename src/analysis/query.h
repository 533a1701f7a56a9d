/* One node's SQL on its way to the binder, with an empty table standing in for each input. */
#pragma once

#include "analysis/state.h"
#include "project/compile.h"
#include "sql/syntax.h"

/* A last column of each table that may have more. It shows where `*` has passed them on. */
#define MORE_COLUMNS "smelt:more"

typedef struct {
    Compilation compilation; /* its `data` is the query */
    const Analysis *analysis;
    GPtrArray *tables;         /* of BinderTable */
    GHashTable *inputs;        /* a stand-in's SQL name -> the node */
    const Node *unknown_input; /* the first whose columns are unknown, or NULL */
    const Node *partial_input; /* the first that may have more columns, or NULL */
    bool approximate;          /* it, or an input, is for another engine or other rules of typing */
    bool reads_untyped;        /* an input has a column that is a bare NULL */
    struct Claims *claims;     /* see annotation.c */
} Query;

/* A query that lives in `arena`, ready for compile_node. The node's inputs must be settled. */
Query *query_new(const Analysis *analysis, const Node *node, Arena *arena, Diagnostics *diags);

/* The tokens of what the query has compiled, with tables marked. */
SqlTokens query_tokens(const Query *query, const char *sql);

/* Binds `select` over the tables that compiling has asked for. `purpose` tells apart the several
 * queries that one node gives rise to. */
Finding *query_bind(const Query *query, const char *purpose, const char *select);

/* The columns that a table of the binder's result would have. It shares their strings. */
Columns query_columns(Arena *arena, Columns bound);

/* Whether the SQL has a table whose columns each engine names in its own way, such as range(3). */
bool query_has_engine_names(const Query *query, const char *sql);

/* The `untyped` of a query whose result has the columns `bound`. */
const char **untyped_find(const Query *query, const char *sql, Columns bound, Arena *arena);

/* Why an error of the binder may be no fault of the query's, or NULL if it is one. */
const char *query_excuse(const Query *query, const char *select, const Diagnostic *error);

/* Adds the binder's refusal of `sql` to `diags`, placed in the user's file. */
void query_blame(const Query *query, const MappedText *sql, const Diagnostics *refusal,
                 Diagnostics *diags);

/* A function that the node calls and that has an error, or NULL. Such an error is reported there,
 * and not again at each call. */
const Node *query_broken_function(const Analysis *analysis, const Node *node);

/* Reports each argument and result in the node's calls that breaks its annotation. */
void annotations_check(const Analysis *analysis, const Node *node, Diagnostics *diags);

/* letter_case.c: for SQL that binds, reports a seed's column in a case that the target refuses. */
void query_check_case(const Query *query, const MappedText *sql, Diagnostics *diags);
