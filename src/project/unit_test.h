/* A test of a model's logic: mock inputs and the rows that must come out. */
#pragma once

#include "project/project.h"

/* Rows that the user wrote out, or a query that gives them. */
typedef struct {
    Span span;
    GPtrArray *names; /* of the columns that any row has */
    GPtrArray *rows;  /* each a list with a SQL expression, or NULL if omitted, for each name */
    const char *sql;  /* in place of those */
} Fixture;

typedef struct {
    Span span;
    Node *node;      /* what is mocked, */
    const char *cte; /* or the name of one of the model's CTEs */
    Fixture rows;
} Mock;

/* The test's node has a reference to `model`. Where it has a body, the front end compiles that as
 * the query under test; otherwise the query is the model's. Each model that a body reads is
 * under test too, unless it is mocked. */
typedef struct UnitTest {
    Node *model;            /* NULL if the body reads none, as in a test of a function */
    const char *target_cte; /* or NULL */
    GPtrArray *mocks;       /* of Mock */
    Fixture expect;
    bool check_order;
    bool needs_all_mocks; /* an input without a mock is an error, not an empty table */
    /* The test runs in the target, and its inputs have the types that they have there. Otherwise
     * types come from the project's files, and an embedded engine runs it in memory. */
    bool uses_target;
} UnitTest;
