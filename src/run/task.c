#include "run/task.h"

#include "base/json.h"
#include "run/doubts.h"
#include "run/state.h"
#include "run/transfer/transfer.h"

Task task_begin(Run *run, const Node *node, NodeResult *result, unsigned worker) {
    *result = (NodeResult){
        .node = node, .rows = -1, .failures = -1, .started = g_get_real_time(), .worker = worker};
    return (Task){.run = run,
                  .node = node,
                  .result = result,
                  .diags = &result->diags,
                  .arena = arena_new(),
                  .worker = worker};
}

void task_end(Task *task, bool ok) {
    NodeResult *result = task->result;
    /* Every message says at least which file it is about. */
    LIST_EACH (Diagnostic, diagnostic, task->node ? task->diags->items : NULL)
        if (!diagnostic->location.path)
            diagnostic->location = node_is(task->node, TEST_KINDS)
                                       ? node_location(task->node)
                                       : location_of_file(task->node->path);
    if (!ok && !status_is_failure(result->status))
        result->status = STATUS_ERROR;
    else if (result->status == STATUS_PENDING)
        result->status = STATUS_SUCCESS;
    result->finished = g_get_real_time();
    g_clear_pointer(&task->arena, arena_free);
}

static const Target *task_target(const Task *task) {
    return task->node ? task->node->target : task->run->project->target;
}

Session *task_session(Task *task) {
    return connections_session(task->run->connections, task_target(task), task->worker,
                               task->diags);
}

const Dialect *task_dialect(const Task *task) {
    return task_target(task)->dialect;
}

const char *task_relation(Task *task) {
    return dialect_relation(task_dialect(task), task->arena, task->node->relation);
}

bool task_full_refresh(const Task *task) {
    return node_is_refreshed(task->node, task->run->options->full_refresh);
}

void task_progress(Task *task, double fraction) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&task->run->observer_lock);
    task->run->observer->progress(task->run->observer, task->node, fraction);
}

void task_note(Task *task, const char *format, ...) {
    g_autofree char *old = task->result->note;
    va_list arguments;
    va_start(arguments, format);
    task->result->note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

Arena *task_result_arena(Task *task) {
    if (!task->result->arena)
        task->result->arena = arena_new();
    return task->result->arena;
}

void task_ran_user_sql(Task *task, const char *sql) {
    g_atomic_int_set(&task->run->ran_user_sql, true);
    arena_append(task->arena, &task->user_sql, sql);
    connections_doubt(task->run->connections, sql);
}

static Session *template_session(Compilation *compilation) {
    return task_session(compilation->data);
}

static void template_log(Compilation *compilation, const char *line) {
    Run *run = ((Task *)compilation->data)->run;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->observer_lock);
    run->observer->log(run->observer, line);
}

Compilation task_compilation(Task *task) {
    return (Compilation){
        .project = task->run->project,
        .node = task->node,
        .arena = task->arena,
        .diags = task->diags,
        .session = template_session,
        .look_up = connections_lookup,
        .connections = task->run->connections,
        .selected = task->run->selected,
        .node_sql = task->result->compiled,
        .substitute = task->run->transfers ? transfer_reference : NULL,
        .log = template_log,
        .data = task,
    };
}

const MappedText *task_keep_compiled(Task *task, const Compilation *compilation, MappedText *sql) {
    if (compilation->ran_sql)
        task_ran_user_sql(task, UNKNOWN_SQL);
    return mapped_text_keep(task->arena, sql);
}

const MappedText *task_compile(Task *task, bool incremental) {
    const Run *run = task->run;
    Compilation compilation = task_compilation(task);
    compilation.incremental = incremental;
    const MappedText *sql = task_keep_compiled(task, &compilation, compile_node(&compilation));
    if (!sql)
        return NULL;
    node_result_set_compiled(task->result, sql->string->str);
    bool saves = run->options->compile_only || run->project->conventions.writes_compiled;
    return !saves || compile_save(run->project, task->node, sql->string->str, task->diags) ? sql
                                                                                           : NULL;
}

bool task_locate(Task *task, const MappedText *sql, bool ok) {
    /* With no place in the SQL, an error belongs where the SQL starts. */
    Span start =
        sql && !ok ? mapped_text_origin(sql, strspn(sql->string->str, " \t\r\n"), NULL) : NO_SPAN;
    if (!ok)
        mapped_text_locate(sql, start.source || !task->node ? start : task->node->span,
                           task->diags);
    return ok;
}

bool task_execute(Task *task, const MappedText *sql, int64_t *rows) {
    Session *session = task_session(task);
    return session &&
           task_locate(task, sql,
                       session_ops(session)->execute(session, sql->string->str, rows, task->diags));
}

Rows *task_rows(Task *task, Session *session, const MappedText *sql, size_t limit, Arena *arena) {
    Rows *rows = session_rows(session, arena, sql->string->str, limit, task->diags);
    return task_locate(task, sql, rows) ? rows : NULL;
}

bool task_lookup(Task *task, const Node *node, CatalogEntry *out) {
    Connections *connections = task->run->connections;
    Session *session = connections_session(connections, node->target, task->worker, task->diags);
    return session && connections_lookup(connections, session, node->relation, out, task->diags);
}

static bool refuse(Task *task, const char *fact, const char *hint) {
    Relation relation = task->node->relation;
    diag_hint(diag_error(task->diags, NO_SPAN, "%s.%s %s", relation.schema, relation.name, fact),
              "%s", hint);
    return false;
}

bool task_existing(Task *task, CatalogEntry *out) {
    const Conventions *conventions = &task->run->project->conventions;
    const Node *node = task->node;
    if (!task_lookup(task, node, out))
        return false;
    if (out->kind == RELATION_NONE)
        return true;
    if (conventions->stores_state && !out->state && !task->run->options->adopt)
        return refuse(task, "exists, and smelt did not create it",
                      "pass --adopt to replace it, or rename the file");
    if (node->kind == NODE_SEED && out->kind == RELATION_VIEW && !conventions->seeds_replace_views)
        return refuse(task, "is a view, which a seed does not replace",
                      "drop the view, or rename the seed");
    if (node->materialization != MATERIALIZE_PARTITIONS && !task_full_refresh(task) &&
        state_holds_history(out->state))
        return refuse(task, "was incremental, and may hold history that its sources no longer have",
                      "pass --full-refresh to replace it");
    return true;
}

/* Whether `view` belongs to a selected node below the task's, which so has its turn later. */
static bool is_built_later(Relation view, void *data) {
    const Task *task = data;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) below = g_ptr_array_new();
    g_ptr_array_add(below, (Node *)task->node);
    for (unsigned i = 0; i < below->len; i++) {
        const Node *node = below->pdata[i];
        if (node->target == task->node->target && g_strcmp0(node->relation.name, view.name) == 0 &&
            g_strcmp0(node->relation.schema, view.schema) == 0)
            return task->run->selected[node->index];
        LIST_EACH (Node, child, node->children)
            if (g_hash_table_add(seen, child))
                g_ptr_array_add(below, child);
    }
    return false;
}

Replacement task_replacement(Task *task, RelationKind kind, CatalogEntry existing) {
    const Node *node = task->node;
    return (Replacement){
        .relation = node->relation,
        .kind = kind,
        .existing = existing,
        .state = task_state(task, ""),
        .drop_dependents = task_full_refresh(task),
        .will_be_altered = list_length(node->post_hooks) > 0,
        .is_next = is_built_later,
        .is_next_data = task,
    };
}

const char *task_state(Task *task, const char *definition) {
    return task->run->project->conventions.stores_state ? state_text(task->arena, definition, NULL)
                                                        : NULL;
}

bool task_replace(Task *task, Replacement *replacement, const MappedText *select) {
    Session *session = task_session(task);
    if (select)
        replacement->select = select->string->str;
    replacement->state = transfer_mark_state(task, replacement->state);
    if (!session || !task_locate(task, select,
                                 session_ops(session)->replace(session, replacement,
                                                               &task->result->rows, task->diags)))
        return false;
    task->stored_kind = replacement->kind;
    task->stored_state = replacement->state;
    task->stored_anew =
        replacement->existing.kind != replacement->kind || replacement_counts_as_new(replacement);
    task->result->recreated = task_full_refresh(task);
    return true;
}

bool task_columns(Task *task, Columns *out) {
    Session *session = task_session(task);
    return session && session_columns(session, task->node->relation, task->arena, out, task->diags);
}
