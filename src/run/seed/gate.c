#include "run/seed/gate.h"

#include "base/text.h"
#include "project/data_test.h"
#include "run/data_test.h"

/* A test's task, which reads the seed's new rows under another name. */
typedef struct {
    Task task;
    const char *staged;
} StagedTest;

/* A test that stores its failures needs a transaction of its own. */
static bool guards(const Run *run, const Node *test) {
    return test->kind == NODE_DATA_TEST && run->selected[test->index] && test->parents->len == 1 &&
           !test->data_test->store_failures && !test->problems.errors;
}

static const char *staged_rows(Compilation *compilation, G_GNUC_UNUSED const Node *seed) {
    return ((StagedTest *)compilation->data)->staged;
}

static Status run_test(Task *seed, const Node *node, Session *session, const char *staged) {
    NodeResult *result = &seed->run->results[node->index];
    StagedTest test = {task_begin(seed->run, node, result, seed->worker), staged};
    Compilation compilation = task_compilation(&test.task);
    compilation.substitute = staged_rows;
    const MappedText *sql =
        task_keep_compiled(&test.task, &compilation, compile_node(&compilation));
    node_result_set_compiled(result, sql ? sql->string->str : NULL);
    task_end(&test.task, sql && data_test_evaluate(&test.task, session, sql));
    return result->status;
}

static bool run_tests(Session *session, const char *staged, void *data, Diagnostics *diags) {
    Task *task = data;
    unsigned failed = 0;
    LIST_EACH (const Node, test, task->node->children) {
        Status status =
            guards(task->run, test) ? run_test(task, test, session, staged) : STATUS_PENDING;
        failed += status_is_failure(status);
        if (status == STATUS_ERROR)
            break; /* it may have ended the transaction */
    }
    return !failed ||
           diag_fail(diags, NO_SPAN, "seed \"%s\" fails %u test%s, so its table is left as it was",
                     task->node->name, failed, text_plural(failed));
}

static bool run_tests_after_hooks(Task *task) {
    return run_tests(task_session(task), task_relation(task), task, task->diags);
}

void seed_gate_install(Task *task, Replacement *replacement) {
    bool guarded = false;
    LIST_EACH (const Node, test, task->node->children)
        guarded |= guards(task->run, test);
    if (!guarded || !task->run->project->conventions.seeds_first)
        return;
    /* Hooks may add to the table or mend it, so where it stays unseen, tests come after them. */
    if (replacement->will_be_altered && task_dialect(task)->transactions) {
        task->verify = run_tests_after_hooks;
    } else {
        replacement->check = run_tests;
        replacement->check_data = task;
    }
}
