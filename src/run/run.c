#include "run/run.h"

#include "analysis/analysis.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "project/data_test.h"
#include "project/select.h"
#include "run/deployed_columns.h"
#include "run/history.h"
#include "run/partitions/partitions.h"
#include "run/scheduler.h"
#include "run/seed/ahead.h"
#include "run/seed/proofs.h"
#include "run/transfer/transfer.h"

/* A server does the work, so the client's cores are no measure. */
enum { SERVER_THREADS = 4, THREAD_LIMIT = 256 };

static bool has_work(const Node *node, const RunOptions *options) {
    if (options->compile_only)
        return node_is(node, KIND(NODE_MODEL) | KIND(NODE_SNAPSHOT) | KIND(NODE_DATA_TEST));
    return node_is_stored(node) || node_is(node, TEST_KINDS);
}

static bool writes_relation(const Node *node) {
    return node_is_stored(node) || (node->data_test && node->data_test->store_failures);
}

static void add_needed_seeds(Run *run) {
    g_autofree bool *needed = g_memdup2(run->selected, run->project->nodes->len);
    select_ancestors(run->project, needed, UINT_MAX);
    LIST_EACH (Node, node, run->project->nodes)
        if (needed[node->index] && !run->selected[node->index] && node->kind == NODE_SEED &&
            node_is_stored(node))
            run->selected[node->index] = run->only_if_absent[node->index] = true;
}

static EngineAccess needed_access(const Run *run) {
    const Project *project = run->project;
    bool writes = project->conventions.compiling_may_write || list_length(project->on_run_start) ||
                  list_length(project->on_run_end);
    LIST_EACH (Node, node, run->nodes)
        writes |= writes_relation(node) || (run->transfers && transfer_is_needed(node));
    return writes && !run->options->compile_only ? ACCESS_WRITE : ACCESS_READ;
}

Run *run_new(const Project *project, const GPtrArray *nodes, const RunOptions *options,
             RunObserver *observer) {
    Arena *arena = arena_new();
    unsigned count = project->nodes->len;
    Run *run = arena_create(arena, Run);
    *run = (Run){
        .arena = arena,
        .project = project,
        .options = options,
        .observer = observer,
        .transfers = transfers_new(project),
        .nodes = arena_list(arena),
        .selected = arena_array(arena, bool, count),
        .only_if_absent = arena_array(arena, bool, count),
        .sees_partitions = arena_array(arena, bool, count),
        .results = arena_array(arena, NodeResult, count),
        .report = {.results = arena_list(arena),
                   .started = g_get_real_time(),
                   .idle_ids = options->idle_ids},
    };
    g_mutex_init(&run->observer_lock);
    LIST_EACH (Node, node, nodes) {
        run->selected[node->index] = has_work(node, options);
        if (node->unit_test && !run->analysis)
            run->analysis = analysis_new(project);
    }
    LIST_EACH (Node, node, project->nodes)
        run->sees_partitions[node->index] = node->materialization == MATERIALIZE_PARTITIONS;
    select_descendants(project, run->sees_partitions, UINT_MAX);
    if (options->load_seeds)
        add_needed_seeds(run);
    LIST_EACH (Node, node, project->order)
        if (run->selected[node->index])
            g_ptr_array_add(run->nodes, node);
    run->connections =
        connections_new(project, options->access ? *options->access : needed_access(run));
    return run;
}

void run_free(Run *run) {
    if (!run)
        return;
    connections_free(run->connections);
    transfers_free(run->transfers);
    g_clear_pointer(&run->analysis, analysis_free);
    seed_ahead_free(run->seed_ahead);
    g_clear_pointer(&run->seed_proofs, seed_proofs_free);
    for (unsigned i = 0; i < run->project->nodes->len; i++)
        node_result_clear(&run->results[i]);
    g_mutex_clear(&run->observer_lock);
    arena_free(run->arena);
}

const GPtrArray *run_nodes(const Run *run) {
    return run->nodes;
}

static bool open_targets(Run *run, Diagnostics *diags) {
    LIST_EACH (Node, node, run->nodes)
        if (node->kind != NODE_UNIT_TEST &&
            !connections_session(run->connections, node->target, 0, diags))
            return false;
    return true;
}

static bool prepare_schemas(Run *run, Diagnostics *diags) {
    LIST_EACH (Node, node, run->nodes) {
        Session *session = writes_relation(node)
                               ? connections_session(run->connections, node->target, 0, diags)
                               : NULL;
        if (session && !connections_prepare(run->connections, session, node->relation,
                                            run->project->conventions.stores_state, diags))
            return false;
    }
    return true;
}

bool run_start(Run *run, Diagnostics *diags) {
    if (!partitions_range(run->options, &run->range, diags))
        return false;
    if (run->options->compile_only)
        return true;
    run->seed_proofs = seed_proofs_new(run);
    if (seed_proofs_cover_run(run->seed_proofs))
        return true;
    run->seed_ahead = seed_ahead_start(run);
    if (!open_targets(run, diags))
        return false;
    seed_proofs_confirm(run->seed_proofs);
    return prepare_schemas(run, diags);
}

static bool compile_only(Task *task) {
    CatalogEntry existing = {0};
    bool may_add = task->node->materialization == MATERIALIZE_MERGE && !task_full_refresh(task);
    return (!may_add || task_lookup(task, task->node, &existing)) &&
           task_compile(task, existing.kind == RELATION_TABLE);
}

static bool build_stored(Task *task) {
    static bool (*const builders[])(Task *) = {
        [MATERIALIZE_VIEW] = model_run,
        [MATERIALIZE_TABLE] = model_run,
        [MATERIALIZE_PARTITIONS] = partitions_run,
        [MATERIALIZE_MERGE] = merge_run,
        [MATERIALIZE_SNAPSHOT] = snapshot_run,
    };
    bool ok = task->node->kind == NODE_SEED ? seed_run(task)
                                            : builders[task->node->materialization](task);
    if (ok && task->stored_kind != RELATION_NONE && task->node->kind == NODE_MODEL &&
        task->run->project->conventions.stores_state)
        deployed_columns_record(task);
    return ok;
}

static bool run_node(Task *task) {
    const Node *node = task->node;
    diagnostics_copy(task->diags, &node->problems);
    if (node->problems.errors)
        return false;
    if (task->run->options->compile_only)
        return compile_only(task);
    if (!transfer_inputs(task))
        return false;
    if (node->kind == NODE_DATA_TEST)
        return data_test_run(task);
    return node->kind == NODE_UNIT_TEST ? unit_test_run(task) : build_stored(task);
}

/* A result that is there already was settled ahead of its turn, as a seed's tests can be. */
static bool take_node(const Node *node, bool blocked, unsigned worker, void *data) {
    Run *run = data;
    NodeResult *result = &run->results[node->index];
    if (result->status == STATUS_PENDING) {
        Task task = task_begin(run, node, result, worker);
        /* Compiling a node does not depend on its parents' having compiled. */
        if ((blocked && !run->options->compile_only) || interrupt_raised() ||
            g_atomic_int_get(&run->stopping))
            result->status = STATUS_SKIPPED;
        task_end(&task, result->status == STATUS_SKIPPED || run_node(&task));
    }
    if (status_is_failure(result->status) && run->options->fail_fast)
        g_atomic_int_set(&run->stopping, true);
    return result->status == STATUS_SUCCESS || result->status == STATUS_WARN;
}

static void report_node(const Node *node, void *data) {
    Run *run = data;
    g_ptr_array_add(run->report.results, &run->results[node->index]);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->observer_lock);
    run->observer->finished(run->observer, &run->results[node->index]);
}

/* A hook that fails ends its own list, but not the run. */
static void run_own_hooks(Run *run, const GPtrArray *hooks, const RunReport *report,
                          Diagnostics *diags) {
    bool ok = !run->options->compile_only && run->nodes->len;
    for (unsigned i = 0; ok && i < list_length(hooks) && !interrupt_raised(); i++) {
        NodeResult result;
        Task task = task_begin(run, NULL, &result, 0);
        ok = task_run_hook(&task, hooks->pdata[i], report);
        task_end(&task, ok);
        HookResult *kept = arena_create(run->arena, HookResult);
        *kept = (HookResult){hooks->pdata[i], ok, result.started, result.finished};
        arena_append(run->arena, &run->report.hooks, kept);
        diagnostics_move(diags, &result.diags);
        node_result_clear(&result);
    }
}

/* A model or a hook can read a table without naming it as an input. */
static bool may_rely_on_order(const Run *run) {
    LIST_EACH (Node, node, run->options->compile_only ? NULL : run->nodes)
        if (node_is(node, KIND(NODE_MODEL) | KIND(NODE_SNAPSHOT)) || node_has_hooks(node))
            return true;
    return false;
}

static unsigned thread_count(const Run *run) {
    const Target *target = run->project->target;
    unsigned threads = run->options->threads ? run->options->threads : target->threads;
    if (!threads && run->project->conventions.keeps_order && may_rely_on_order(run))
        return 1;
    if (!threads)
        threads = target->dialect->embedded || run->options->compile_only ? parallel_cores()
                                                                          : SERVER_THREADS;
    return CLAMP(run->nodes->len, 1, MIN(threads, THREAD_LIMIT));
}

const RunReport *run_execute(Run *run, Diagnostics *diags) {
    const Project *project = run->project;
    run_own_hooks(run, project->on_run_start, NULL, diags);
    run->stopping = project->conventions.start_hooks_gate && run_report_counts(&run->report).failed;
    scheduler_run(plan_make(project, run->selected, run->arena), thread_count(run),
                  &(Worker){take_node, report_node, run});
    run_own_hooks(run, project->on_run_end, &run->report, diags);
    if (connections_close(run->connections, diags) && run->seed_proofs)
        seed_proofs_save(run->seed_proofs, diags);
    run->report.finished = g_get_real_time();
    if (!run->options->compile_only && run->nodes->len)
        history_record(project, &run->report, diags);
    if (project->frontend->write_artifacts)
        project->frontend->write_artifacts(project, &run->report, diags);
    return &run->report;
}
