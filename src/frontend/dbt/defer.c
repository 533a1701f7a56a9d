/* --defer: a reference to a node that this run does not build, and that the target lacks, reads the
 * node's table in another environment instead. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/loader.h"

static Relation relation_in(Arena *arena, const json_t *entry) {
    if (!json_get_text(entry, "relation_name") || !json_get_text(entry, "schema"))
        return (Relation){0};
    return (Relation){
        arena_strdup(arena, json_get_text(entry, "database")),
        arena_strdup(arena, json_get_text(entry, "schema")),
        arena_strdup(arena, json_get_text(entry, "alias")),
    };
}

bool dbt_defer(Project *project, const GPtrArray *nodes, Diagnostics *diags) {
    const DbtProject *dbt = dbt_of(project);
    const char *folder = dbt_flag(dbt, "defer-state");
    g_autoptr(json_t) manifest =
        dbt_read_state(dbt, folder ? folder : dbt_flag(dbt, "state"), "manifest.json", diags);
    LIST_EACH (DbtNode, node, dbt->nodes)
        node->earlier = relation_in(project->arena, dbt_state_entry(manifest, node));
    LIST_EACH (Node, node, nodes) {
        DbtNode *from = node->frontend;
        if (!from->earlier.name)
            continue;
        from->relation = from->earlier;
        node->relation = dbt_core_relation(project, from);
    }
    return manifest;
}
