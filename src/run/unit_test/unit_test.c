/* Runs a unit test. */
#include "run/unit_test/unit_test.h"

#include "base/text.h"

/* A test that gives this many rows beyond the expected has failed, whatever the rest may be. */
enum { EXTRA_ROW_LIMIT = 100000 };

static void report(Task *task, RowDiff diff) {
    NodeResult *result = task->result;
    result->failures = (int64_t)(diff.missing + diff.unexpected);
    result->status = result->failures ? STATUS_FAIL : STATUS_SUCCESS;
    result->sample = diff.sample;
    if (result->failures)
        task_note(task, "%zu expected row%s missing, %zu unexpected", diff.missing,
                  text_plural((int64_t)diff.missing), diff.unexpected);
}

static bool compare(Task *task, Session *session, const MappedText *query) {
    const UnitTest *test = task->node->unit_test;
    const Rows *actual = task_rows(task, session, query,
                                   list_length(test->expect.rows) + EXTRA_ROW_LIMIT, task->arena);
    if (!actual)
        return false;
    const MappedText *wanted =
        fixture_expected_query(&test->expect, actual->columns, session, task->arena, task->diags);
    const Rows *expected = wanted ? task_rows(task, session, wanted, SIZE_MAX, task->arena) : NULL;
    if (expected)
        report(task, unit_test_diff(expected, actual, test->check_order, task_result_arena(task)));
    return expected;
}

bool unit_test_run(Task *task) {
    Connections *connections = task->run->connections;
    const Dialect *dialect = task_dialect(task);
    Session *session =
        dialect->embedded && !task->node->unit_test->uses_target
            ? connections_scratch(connections, task->node->target, task->worker, task->diags)
            : task_session(task);
    const MappedText *query = session ? unit_test_query(task, session) : NULL;
    if (!query)
        return false;
    node_result_set_compiled(task->result, query->string->str);

    /* The SQL is the user's, so where the engine can see to it, it cannot write. */
    if (dialect->transactions && !session_run(session, task->diags, "BEGIN TRANSACTION READ ONLY"))
        return false;
    bool ok = compare(task, session, query);
    connections_end(connections, session, false, NULL);
    return ok;
}
