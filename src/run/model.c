/* Builds a model that is a view or a table. */
#include "run/state.h"

typedef struct {
    const MappedText *select;
    const char *state;
} Contents;

static bool replace_model(Task *task, void *data) {
    const Contents *contents = data;
    CatalogEntry existing;
    if (!task_existing(task, &existing))
        return false;
    RelationKind kind =
        task->node->materialization == MATERIALIZE_VIEW ? RELATION_VIEW : RELATION_TABLE;
    Replacement replacement = task_replacement(task, kind, existing);
    replacement.state = contents->state;
    return task_replace(task, &replacement, contents->select);
}

bool model_run(Task *task) {
    CatalogEntry existing;
    Hash definition = {0};
    /* Asked before the hooks too, so that none runs for a node that will be refused. */
    if (!task_existing(task, &existing))
        return false;
    Contents contents = {.select = task_compile(task, false)};
    if (!contents.select ||
        (task->run->project->conventions.stores_state && !state_definition(task, &definition)))
        return false;
    contents.state = task_state(task, definition.hex);
    return task_transact(task, replace_model, &contents);
}
