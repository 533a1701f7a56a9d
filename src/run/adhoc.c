#include "run/adhoc.h"

#include "run/transfer/transfer.h"
#include "sql/query.h"

static bool only_reads(const Node *node) {
    Span sql = node->body;
    return sql.source && sql_only_reads(span_text(sql), span_length(sql),
                                        node->target->dialect->backslash_escapes);
}

static bool stream_rows(Task *task, RowSink *sink) {
    Compilation compilation = task_compilation(task);
    const MappedText *sql =
        task_keep_compiled(task, &compilation, compile_statements(&compilation));
    Session *session = sql ? task_session(task) : NULL;
    return session &&
           task_locate(task, sql,
                       session_ops(session)->query(session, sql->string->str, sink, task->diags));
}

/* Ends the only task of a run, and closes the targets. */
static bool finish(Task *task, bool ok, Diagnostics *diags) {
    task_end(task, ok);
    diagnostics_move(diags, task->diags);
    node_result_clear(task->result);
    return connections_close(task->run->connections, diags) && ok;
}

bool adhoc_query(const Project *project, const Node *node, RowSink *sink, RunObserver *observer,
                 Diagnostics *diags) {
    EngineAccess access =
        only_reads(node) && !transfer_is_needed(node) ? ACCESS_READ : ACCESS_WRITE;
    RunOptions options = {.access = &access};
    g_autoptr(Run) run = run_new(project, NULL, &options, observer);
    NodeResult result;
    Task task = task_begin(run, node, &result, 0);
    return finish(&task, transfer_inputs(&task) && stream_rows(&task, sink), diags);
}

bool adhoc_call(const Project *project, AdhocCall *call, void *data, RunObserver *observer,
                Diagnostics *diags) {
    RunOptions options = {0};
    g_autoptr(Run) run = run_new(project, NULL, &options, observer);
    NodeResult result;
    Task task = task_begin(run, NULL, &result, 0);
    Compilation compilation = task_compilation(&task);
    return finish(&task, call(&compilation, data), diags);
}
