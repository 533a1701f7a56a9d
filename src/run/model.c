/* Builds a model that is a view or a table. */
#include "run/state.h"

typedef struct {
    const MappedText *select;
    const char *state;
} Contents;

/* Writes the rows to the node's files, and gives the query that reads them. NULL on error. */
static const MappedText *export_rows(Task *task, const MappedText *select) {
    g_autoptr(MappedText) stage =
        mapped_text_enclose("CREATE TEMPORARY TABLE " EXPORTED_ROWS " AS (", select, "\n)");
    if (!task_execute(task, stage, NULL))
        return NULL;
    Compilation compilation = task_compilation(task);
    const MappedText *reader =
        task_keep_compiled(task, &compilation, compile_hook(&compilation, task->node->exporter));
    return reader && session_run(task_session(task), task->diags, "DROP TABLE " EXPORTED_ROWS)
               ? reader
               : NULL;
}

static bool replace_model(Task *task, void *data) {
    const Contents *contents = data;
    const MappedText *select =
        task->node->exporter ? export_rows(task, contents->select) : contents->select;
    CatalogEntry existing;
    if (!select || !task_existing(task, &existing))
        return false;
    RelationKind kind =
        task->node->materialization == MATERIALIZE_VIEW ? RELATION_VIEW : RELATION_TABLE;
    Replacement replacement = task_replacement(task, kind, existing);
    replacement.state = contents->state;
    return task_replace(task, &replacement, select);
}

static bool describe_state(Task *task, const char **out) {
    Hash definition;
    bool is_table = task->node->materialization == MATERIALIZE_TABLE;
    g_autoptr(json_t) seen = is_table ? state_visible_runs(task) : json_object();
    if (!seen || !state_definition(task, &definition))
        return false;
    g_autoptr(json_t) extra = json_object_size(seen) ? json_pack("{sO}", "seen", seen) : NULL;
    *out = state_text(task->arena, definition.hex, extra);
    return true;
}

bool model_run(Task *task) {
    CatalogEntry existing;
    /* Asked before the hooks too, so that none runs for a node that will be refused. */
    Contents contents = {.select =
                             task_existing(task, &existing) ? task_compile(task, false) : NULL};
    if (!contents.select ||
        (task->run->project->conventions.stores_state && !describe_state(task, &contents.state)))
        return false;
    return task_transact(task, replace_model, &contents);
}
