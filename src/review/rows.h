/* Finds the rows that one version of a seed has and the other lacks. */
#pragma once

#include "review/version.h"

typedef enum { SIDE_OLD, SIDE_NEW } Side;

/* A column that both versions have. */
typedef struct {
    unsigned index[2]; /* by Side */
    bool retyped;      /* then 3.10 is 3.1, and a date is its midnight */
} SharedColumn;

typedef struct {
    int64_t number;     /* from 0 */
    const char **cells; /* all its version's columns, as text or NULL */
} LoneRow;

typedef struct {
    const Version *versions[2]; /* by Side */
    SharedColumn *shared;
    unsigned shared_count;
    /* Results. */
    GPtrArray *lone[2]; /* of LoneRow, in order */
    bool reordered;
} RowMatch;

/* Matches rows by the shared columns. Equal rows count one by one. */
bool rows_match(RowMatch *match, Arena *arena, Diagnostics *diags);

/* The part of a cell's text that says what its value is. */
size_t rows_value_length(const SharedColumn *column, const char *text, size_t length);
