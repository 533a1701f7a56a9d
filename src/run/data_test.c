#include "run/data_test.h"

#include "project/data_test.h"
#include "run/seed/lines.h"

#include <string.h>

enum { SAMPLE_ROWS = 5 };

static MappedText *wrap(const char *before, const MappedText *sql, const char *after) {
    g_autofree char *head = g_strconcat(before, " FROM (\n", NULL);
    g_autofree char *tail = g_strconcat("\n) AS failures", after, NULL);
    return mapped_text_enclose(head, sql, tail);
}

/* One row: the figure, whether it is an error, whether it is a warning. */
static const char *verdict_columns(Task *task, const DataTest *test) {
    const char *figure = test->fail_calc ? test->fail_calc : "count(*)";
    return arena_printf(task->arena,
                        "SELECT %s AS failures, %s %s AS should_error, %s %s AS should_warn",
                        figure, figure, test->error_if ? test->error_if : "!= 0", figure,
                        test->warn_if ? test->warn_if : "!= 0");
}

static Status status_of(const Task *task, const Rows *verdict) {
    if (g_strcmp0(rows_cell(verdict, 0, 1), "true") == 0 && !task->node->data_test->warn_only)
        return STATUS_FAIL;
    if (g_strcmp0(rows_cell(verdict, 0, 2), "true") == 0)
        return task->run->options->warn_error ? STATUS_FAIL : STATUS_WARN;
    return STATUS_SUCCESS;
}

bool data_test_evaluate(Task *task, Session *session, const MappedText *failures) {
    const DataTest *test = task->node->data_test;
    g_autoptr(MappedText) count = wrap(verdict_columns(task, test), failures, "");
    const Rows *verdict = task_rows(task, session, count, SAMPLE_ROWS, task->arena);
    if (!verdict)
        return false;
    if (verdict->count != 1 || !rows_cell(verdict, 0, 0))
        return diag_fail(task->diags, task->node->span, "fail_calc must give exactly one number");
    task->result->failures = g_ascii_strtoll(rows_cell(verdict, 0, 0), NULL, 10);
    Status status = status_of(task, verdict);
    if (status != STATUS_SUCCESS) {
        /* A custom test's first column may be of a type that has no order. */
        const char *order = test->kind == TEST_CUSTOM ? "" : " ORDER BY 1";
        g_autoptr(MappedText) sample = wrap(
            "SELECT *", failures, arena_printf(task->arena, "%s LIMIT %d", order, SAMPLE_ROWS));
        task->result->sample =
            task_rows(task, session, sample, SAMPLE_ROWS, task_result_arena(task));
        if (!task->result->sample)
            return false;
    }
    task->result->status = status;
    if (task->result->sample)
        seed_lines_of_failures(task);
    return true;
}

static bool store_failures(Task *task, void *failures) {
    CatalogEntry existing;
    if (!task_existing(task, &existing))
        return false;
    RelationKind kind =
        task->node->data_test->store_failures == MATERIALIZE_VIEW ? RELATION_VIEW : RELATION_TABLE;
    Replacement replacement = task_replacement(task, kind, existing);
    return task_replace(task, &replacement, failures);
}

bool data_test_run(Task *task) {
    const DataTest *test = task->node->data_test;
    const MappedText *compiled = task_compile(task, false);
    if (!compiled)
        return false;
    g_autoptr(MappedText) limited =
        test->limit ? wrap("SELECT *", compiled,
                           arena_printf(task->arena, " LIMIT %" G_GINT64_FORMAT, test->limit))
                    : NULL;
    const MappedText *failures = limited ? limited : compiled;
    g_autoptr(MappedText) stored = mapped_text_new();
    if (test->store_failures) {
        if (!task_transact(task, store_failures, (MappedText *)failures))
            return false;
        mapped_text_printf(stored, "SELECT * FROM %s", task_relation(task));
        failures = stored;
    }
    Session *session = task_session(task);
    return session && data_test_evaluate(task, session, failures);
}
