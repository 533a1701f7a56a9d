/* What surrounds the building of a node: its hooks and its transaction. */
#include "run/decorate.h"
#include "run/late_hook.h"
#include "run/task.h"

#include <string.h>

static bool execute_hook(Task *task, Session *session, const Hook *hook, const char *sql) {
    return hook->outside_transaction && task->stored_kind == RELATION_TABLE
               ? late_hook_execute(session, task->node->relation, sql, task->diags)
               : session_ops(session)->execute(session, sql, NULL, task->diags);
}

bool task_run_hook(Task *task, const Hook *hook, const RunReport *report) {
    Compilation compilation = task_compilation(task);
    compilation.report = report;
    const MappedText *sql =
        task_keep_compiled(task, &compilation, compile_hook(&compilation, hook));
    if (!sql)
        return false;
    const char *text = sql->string->str;
    if (!text[strspn(text, " \t\r\n")])
        return true;
    Session *session = task_session(task);
    bool ok = session && execute_hook(task, session, hook, text);
    if (!ok)
        mapped_text_locate(sql, hook->span, task->diags);
    task_ran_user_sql(task, text);
    return ok;
}

static bool run_hooks(Task *task, const GPtrArray *hooks, bool outside_transaction) {
    LIST_EACH (Hook, hook, hooks)
        if (hook->outside_transaction == outside_transaction &&
            (task->stored_anew || !hook->needs_new_table) && !task_run_hook(task, hook, NULL))
            return false;
    return true;
}

static bool run_header(Task *task, Session *session) {
    const char *header = task->node->sql_header;
    if (!header)
        return true;
    bool ok = session_run(session, task->diags, "%s", header);
    task_ran_user_sql(task, header);
    return ok;
}

/* Under --warn-error a node that warns must not go live. */
static bool warnings_allowed(Task *task) {
    return !task->run->options->warn_error || !task->diags->warnings ||
           diag_fail(task->diags, NO_SPAN, "--warn-error makes the warning an error");
}

static bool settle(Task *task, Session *session) {
    return !session_ops(session)->settle || session_ops(session)->settle(session, task->diags);
}

/* The choice of partitions reads the model's inputs long before anything is written. */
static bool announce(Task *task, Session *session) {
    return !task->node->partitioning || !session_ops(session)->announce ||
           session_ops(session)->announce(session, task->node->relation, task->diags);
}

static bool build_with_hooks(Task *task, Session *session, TaskBuild *build, void *data) {
    const Node *node = task->node;
    return announce(task, session) && run_hooks(task, node->pre_hooks, false) &&
           run_header(task, session) && build(task, data) &&
           run_hooks(task, node->post_hooks, false) && settle(task, session) &&
           (!task->verify || task->verify(task)) && decorate_relation(task) &&
           warnings_allowed(task);
}

bool task_transact(Task *task, TaskBuild *build, void *data) {
    const Node *node = task->node;
    Session *session = task_session(task);
    if (!session || !warnings_allowed(task) || !run_hooks(task, node->pre_hooks, true))
        return false;
    bool ok = connections_begin(session, task->diags) &&
              connections_end(task->run->connections, session,
                              build_with_hooks(task, session, build, data), task->diags);
    if (!ok && task_dialect(task)->transactions)
        task->stored_kind = RELATION_NONE;
    /* Whatever was listed in the meantime did not see what the transaction would come to. */
    LIST_EACH (const char, sql, task->user_sql)
        connections_doubt(task->run->connections, sql);
    if (task->stored_kind != RELATION_NONE)
        connections_remember(task->run->connections, node->target, node->relation,
                             task->stored_kind, task->stored_state);
    return ok && run_hooks(task, node->post_hooks, true);
}
