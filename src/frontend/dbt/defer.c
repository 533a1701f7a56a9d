/* --defer: a reference to a node that this run does not build, and that the target lacks, reads the
 * node's table in another environment instead. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/loader.h"

static void defer_node(Project *project, Node *node, const json_t *entry) {
    DbtNode *from = node->frontend;
    from->relation = (Relation){
        arena_strdup(project->arena, json_get_text(entry, "database")),
        arena_strdup(project->arena, json_get_text(entry, "schema")),
        arena_strdup(project->arena, json_get_text(entry, "alias")),
    };
    node->relation = dbt_core_relation(project, from);
}

bool dbt_defer(Project *project, const GPtrArray *nodes, Diagnostics *diags) {
    const DbtProject *dbt = dbt_of(project);
    const char *folder = dbt_flag(dbt, "defer-state");
    g_autoptr(json_t) manifest =
        dbt_read_state(dbt, folder ? folder : dbt_flag(dbt, "state"), "manifest.json", diags);
    LIST_EACH (Node, node, nodes) {
        const json_t *entry = dbt_state_entry(manifest, node->frontend);
        if (json_get_text(entry, "relation_name") && json_get_text(entry, "schema") &&
            json_get_text(entry, "alias"))
            defer_node(project, node, entry);
    }
    return manifest;
}
