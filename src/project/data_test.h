/* A test of the data: a query whose rows are failures. */
#pragma once

#include "project/project.h"

typedef enum {
    TEST_NOT_NULL,
    TEST_UNIQUE,
    TEST_ACCEPTED_VALUES,
    TEST_RELATIONSHIPS,
    TEST_CUSTOM, /* the front end compiles it */
} DataTestKind;

/* The test's node has a reference to `subject` and to `to`. Strings of SQL may be NULL. */
typedef struct DataTest {
    DataTestKind kind;
    Node *subject;           /* what it is declared on, or NULL */
    const char *column_name; /* as the user named it, or NULL */
    const char *column;      /* the same as SQL */
    const char *where;       /* SQL: limits the subject's rows */
    GPtrArray *values;       /* accepted values, each as SQL */
    Node *to;                /* relationships: every value is in this node's `field`, */
    const char *field;       /* which is SQL */
    bool warn_only;
    const char *fail_calc;          /* SQL aggregate over the failures; by default, their count */
    const char *error_if, *warn_if; /* SQL that follows that figure; by default "!= 0" */
    int64_t limit;                  /* on failures, or 0 */
    /* Whether failures are kept as the node's relation, and in what form. */
    Materialization store_failures;
} DataTest;

/* The query of a test of any kind but TEST_CUSTOM. */
MappedText *data_test_query(Compilation *compilation);
