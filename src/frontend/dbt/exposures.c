/* Exposures: the dashboards and applications that read a project's tables. Nothing builds them, but
 * selectors, templates and other tools ask what they depend on. */
#include "frontend/dbt/config.h"
#include "frontend/dbt/loader.h"

static void add_exposure(Loader *loader, const DbtFile *file, const Yaml *entry) {
    DbtNode *node = dbt_node_new(loader->arena, DBT_EXPOSURE, file, data_get_text(entry, "name"));
    node->span = dbt_entry_span(entry);
    node->properties = entry;
    node->properties_file = file;
    node->config = dbt_config_resolve(loader->dbt, loader->arena, node, loader->diags);
    node->enabled = data_truth(yaml_get(node->config, "enabled"), true, loader->diags);
    DATA_EACH (call, yaml_get(entry, "depends_on")) {
        const DbtRef *ref = dbt_parse_call(loader->dbt, loader->arena, node, call);
        if (ref)
            arena_append(loader->arena, &node->calls.refs, ref);
    }
    g_ptr_array_add(loader->dbt->nodes, node);
}

/* A saved query reads metrics, which are not in the graph, so it is only counted. */
static void add_saved_query(Loader *loader, const DbtFile *file, const Yaml *entry) {
    const char *name = data_get_text(entry, "name");
    if (name && data_truth(yaml_get(yaml_get(entry, "config"), "enabled"), true, NULL))
        arena_append(loader->arena, &loader->dbt->project->idle_ids,
                     arena_printf(loader->arena, "saved_query.%s.%s", file->package->name, name));
}

void dbt_add_exposures(Loader *loader) {
    LIST_EACH (const DbtFile, file, loader->property_files) {
        DATA_EACH (entry, yaml_get(file->contents, "exposures"))
            add_exposure(loader, file, entry);
        DATA_EACH (entry, yaml_get(file->contents, "saved_queries"))
            add_saved_query(loader, file, entry);
    }
}
