/* Puts the enabled nodes in the project's graph, and resolves what they refer to. */
#include "frontend/dbt/config.h"
#include "frontend/dbt/loader.h"

#include <string.h>

static const NodeKind CORE_KINDS[] = {
    [DBT_MODEL] = NODE_MODEL,         [DBT_SEED] = NODE_SEED,
    [DBT_SNAPSHOT] = NODE_SNAPSHOT,   [DBT_TEST] = NODE_DATA_TEST,
    [DBT_UNIT_TEST] = NODE_UNIT_TEST, [DBT_SOURCE] = NODE_SOURCE,
    [DBT_EXPOSURE] = NODE_EXPOSURE,   [DBT_OPERATION] = NODE_MODEL,
};

/* The core always quotes, so a name that dbt leaves bare is folded as the engine would fold it. */
static const char *exact_name(const Project *project, const char *name, bool bare) {
    bool fold = name && bare && project->target->dialect->folds_to_lower;
    return fold ? arena_take(project->arena, g_ascii_strdown(name, -1)) : name;
}

Relation dbt_core_relation(const Project *project, const DbtNode *node) {
    const char *catalog = node->relation.catalog;
    if (g_strcmp0(catalog, data_get_text(dbt_of(project)->target, "database")) == 0)
        catalog = project->target->catalog;
    return (Relation){
        exact_name(project, catalog, node->bare_database),
        exact_name(project, node->relation.schema, node->bare_schema),
        exact_name(project, node->relation.name, node->bare_identifier),
    };
}

static void fill_columns(Arena *arena, const DbtNode *from, Node *node) {
    DATA_EACH (entry, yaml_get(from->properties, "columns")) {
        ColumnInfo *column = arena_create(arena, ColumnInfo);
        *column = (ColumnInfo){
            .name = data_get_text(entry, "name"),
            .span = dbt_entry_span(entry),
            .type = data_get_text(entry, "data_type"),
            .description = data_get_text(entry, "description"),
        };
        arena_append(arena, &node->columns, column);
    }
}

static void fill_node(const Project *project, DbtNode *from, Node *node) {
    Arena *arena = project->arena;
    from->node = node;
    node->frontend = from;
    node->name = from->source_name ? arena_printf(arena, "%s.%s", from->source_name, from->name)
                                   : from->name;
    node->package = from->package->name;
    node->fqn = from->fqn;
    node->path = from->path;
    node->span = from->span;
    node->body = from->body;
    node->description = data_get_text(from->properties, "description");
    node->owner = data_get_text(yaml_get(from->config, "meta"), "owner");
    node->columns_open = from->kind == DBT_SOURCE;
    DATA_EACH (tag, yaml_get(from->config, "tags"))
        arena_append(arena, &node->tags, tag->text);
    if (from->kind == DBT_UNIT_TEST || from->kind == DBT_EXPOSURE || from->kind == DBT_OPERATION)
        return;
    fill_columns(arena, from, node);
    if (from->kind != DBT_TEST)
        node->relation = dbt_core_relation(project, from);
    dbt_apply_settings(project, from, node);
}

static void add_node(Loader *loader, DbtNode *from) {
    Project *project = loader->dbt->project;
    const Node *twin = project_node(project, from->id);
    if (!twin && from->kind <= DBT_SNAPSHOT) {
        const DbtNode *first = dbt_find(loader->dbt, from->package,
                                        &(DbtRef){.package = from->package->name,
                                                  .name = from->name,
                                                  .version = from->version});
        twin = first ? first->node : NULL;
    }
    if (!twin) {
        fill_node(project, from, project_add(project, CORE_KINDS[from->kind], from->id));
        return;
    }
    Location place =
        from->span.source ? location_of_span(from->span) : location_of_file(from->path);
    diag_hint(diag_at(loader->diags, SEVERITY_ERROR, place, "the name \"%s\" is also used in %s",
                      from->name, twin->path),
              from->generic ? "give one of the tests a \"name\"" : "rename or disable one of them");
    from->enabled = false;
}

/* A test or an exposure of something that is disabled or missing is left out. */
static void check_parents(Loader *loader, DbtNode *node) {
    LIST_EACH (const DbtRef, ref, node->calls.refs) {
        const DbtNode *found = dbt_find(loader->dbt, node->package, ref);
        if (!found)
            diag_warning(loader->diags, ref->span,
                         "%s \"%s\" is left out, since there is no \"%s\"",
                         dbt_kind_name(node->kind), node->name, ref->name);
        if (!found || !found->enabled) {
            node->enabled = false;
            return;
        }
    }
}

/* `node` is NULL for a hook of the run. */
static void link_references(Project *project, DbtNode *from, Node *node, Diagnostics *diags) {
    LIST_EACH (const DbtRef, ref, from->calls.refs) {
        const DbtNode *to = dbt_resolve(dbt_of(project), from->package, ref, diags);
        if (!to || !to->node)
            continue;
        arena_append(project->arena, &from->parents, to);
        if (node)
            project_add_reference(project, node, to->node, ref->span);
    }
    if (from->kind == DBT_TEST)
        dbt_set_data_test(project, from, node);
}

Node *dbt_link_loose(Project *project, DbtNode *from, Diagnostics *diags) {
    dbt_parse_one(dbt_of(project), project->arena, from);
    diagnostics_move(diags, &from->diags);
    Node *node = project_loose_node(project, CORE_KINDS[from->kind], from->id);
    fill_node(project, from, node);
    link_references(project, from, node, diags);
    return node;
}

static void add_run_hooks(Loader *loader, const DbtPackage *package, const char *key,
                          GPtrArray **hooks) {
    DbtProject *dbt = loader->dbt;
    Arena *arena = loader->arena;
    const Yaml *written = dbt_hook_list(arena, NULL, yaml_get(package->file, key), loader->diags);
    for (unsigned i = 0; i < written->count; i++) {
        const Yaml *sql = yaml_get(written->items[i], "sql");
        DbtNode *node = dbt_operation_new(arena, package,
                                          arena_printf(arena, "%s-%s-%u", package->name, key, i));
        node->span = sql->span;
        node->hook = dbt_hook_new(arena, node, written->items[i]);
        dbt_parse_one(dbt, arena, node);
        dbt_parse_hook(dbt->context, arena, node, sql->text, sql->span, &node->diags);
        diagnostics_move(loader->diags, &node->diags);
        link_references(dbt->project, node, NULL, loader->diags);
        g_ptr_array_add(dbt->nodes, node);
        arena_append(arena, hooks, node->hook);
    }
}

void dbt_link(Loader *loader) {
    DbtProject *dbt = loader->dbt;
    Project *project = dbt->project;
    LIST_EACH (DbtNode, node, dbt->nodes) {
        if ((node->kind == DBT_TEST || node->kind == DBT_EXPOSURE) && node->enabled)
            check_parents(loader, node);
        if (node->enabled)
            add_node(loader, node);
    }
    LIST_EACH (Node, node, project->nodes) {
        link_references(project, node->frontend, node, loader->diags);
        if (node->kind == NODE_UNIT_TEST)
            dbt_set_unit_test(loader, node->frontend, node);
    }
    dbt_link_sources(loader);
    /* The root project's hooks run after those of its packages. */
    for (unsigned i = 1; i <= dbt->packages->len; i++) {
        const DbtPackage *package = dbt->packages->pdata[i % dbt->packages->len];
        add_run_hooks(loader, package, "on-run-start", &project->on_run_start);
        add_run_hooks(loader, package, "on-run-end", &project->on_run_end);
    }
    project_link(project, loader->diags);
    if (!project->options.offline)
        dbt_order_nodes(project);
}
