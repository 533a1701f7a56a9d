/* The parts of running a unit test: its query, its rows as SQL, and the comparison. */
#pragma once

#include "project/unit_test.h"
#include "run/task.h"

/* The query under test, with the mocks as CTEs. It dies with the task. NULL on error. */
const MappedText *unit_test_query(Task *task, Session *session);

/* What is known of the table that a mock stands for. A type may be TYPE_UNKNOWN. */
typedef struct {
    const char *name;
    Columns columns;
    bool complete; /* it has no other columns */
    const struct SeedSettings
        *seed; /* of a seed whose types follow its rows unless pinned; or NULL */
} MockShape;

/* These two give a query that lives in the arena, or NULL on error. */
/* The rows of a mock, with NULL in each column of `shape` that they omit. */
const MappedText *fixture_mock_query(const Fixture *fixture, MockShape shape,
                                     const Dialect *dialect, Arena *arena, Diagnostics *diags);
/* The expected rows, in such types that their text compares with that of the `actual` columns. */
const MappedText *fixture_expected_query(const Fixture *fixture, Columns actual, Session *session,
                                         Arena *arena, Diagnostics *diags);

/* Whether the column holds numbers, also of a type that only the engine has. */
bool unit_test_is_number(const Column *column);

typedef struct {
    size_t missing, unexpected;
    Rows *sample; /* the first rows that differ, or NULL if none does */
} RowDiff;

/* Compares the columns of `expected` with those of their names in `actual`, which has them all.
 * The sample lives in the arena. */
RowDiff unit_test_diff(const Rows *expected, const Rows *actual, bool ordered, Arena *arena);
