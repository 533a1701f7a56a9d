/* The dbt front end: takes the steps of loader.h in order, and answers the core afterwards. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/config.h"
#include "frontend/dbt/loader.h"

#include "base/embedded.h"
#include "base/parallel.h"
#include "frontend/frontend.h"

#include <string.h>

static Node *parse_query(Project *project, const Source *sql, Diagnostics *diags) {
    DbtNode *query = dbt_operation_new(project->arena, dbt_root(dbt_of(project)), "inline_query");
    query->path = sql->path;
    query->span = query->body = span_whole(sql);
    g_auto(Diagnostics) found = {0};
    Node *node = dbt_link_loose(project, query, &found);
    bool ok = !found.errors;
    diagnostics_move(diags, &found);
    return ok ? node : NULL;
}

/* Only a file that is one model or one singular test can be read by itself. */
static GPtrArray *parse_file(const Project *project, Arena *arena, const Source *text,
                             Diagnostics *diags) {
    const DbtNode *known = g_hash_table_lookup(dbt_of(project)->by_path, text->path);
    if (!known)
        return NULL;
    DbtNode *edited = arena_create(arena, DbtNode);
    *edited = (DbtNode){
        .kind = known->kind,
        .id = known->id,
        .name = known->name,
        .package = known->package,
        .path = known->path,
        .relative_path = known->relative_path,
        .fqn = known->fqn,
        .span = span_of(text, 0, 0),
        .body = span_whole(text),
        .properties = known->properties,
        .properties_file = known->properties_file,
        .version = known->version,
        .latest_version = known->latest_version,
    };
    Project draft = *project;
    draft.arena = arena;
    GPtrArray *nodes = arena_list(arena);
    g_ptr_array_add(nodes, dbt_link_loose(&draft, edited, diags));
    return nodes;
}

static bool is_in_tag(Span word) {
    for (const char *at = span_text(word) - 1; at > word.source->text; at--) {
        if (at[-1] == '{' && strchr("{%", *at))
            return true;
        if (*at == '}' && strchr("}%", at[-1]))
            return false;
    }
    return false;
}

static Span find_macro(const Project *project, Span word, const char *package) {
    const DbtProject *dbt = dbt_of(project);
    if (!dbt->context || word.source->text[word.end] != '(' || !is_in_tag(word))
        return NO_SPAN;
    const DbtNode *node = g_hash_table_lookup(dbt->by_path, word.source->path);
    g_autofree char *name = g_strndup(span_text(word), span_length(word));
    const DbtMacro *macro =
        dbt_context_macro(dbt->context, node ? node->package : dbt_root(dbt), package, name);
    return macro && macro->package ? macro->span : NO_SPAN;
}

static json_t *describe(const Project *project, const Node *node) {
    static const char *const usual = "alias name package_name depends_on tags config resource_type "
                                     "source_name original_file_path unique_id";
    const char *asked = project_flag(project, "output-keys");
    g_auto(GStrv) keys = g_strsplit_set(asked ? asked : usual, " ,", 0);
    g_autoptr(Arena) arena = arena_new();
    const Yaml *entry = dbt_describe(dbt_of(project), arena, node->frontend);
    json_t *object = json_object();
    for (char **key = keys; *key; key++) {
        const Yaml *value = data_find_path(entry, *key);
        if (value)
            json_object_set_new(object, *key, yaml_to_json(value));
    }
    return object;
}

static bool write_artifacts(const Project *project, const RunReport *report, Diagnostics *diags) {
    const DbtProject *dbt = dbt_of(project);
    if (g_strcmp0(project_flag(project, "write-json"), "false") == 0)
        return true;
    return dbt_write_manifest(dbt, report, diags) &&
           (!report || dbt_write_run_results(dbt, report, diags));
}

static const Frontend DBT_FRONTEND = {
    .compile = dbt_compile,
    .compile_hook = dbt_compile_hook,
    .parse_query = parse_query,
    .parse_file = parse_file,
    .select = dbt_select,
    .find_macro = find_macro,
    .compiled_path = dbt_compiled_path,
    .describe = describe,
    .write_artifacts = write_artifacts,
};

bool dbt_is(const Project *project) {
    return project->frontend == &DBT_FRONTEND;
}

static DbtProject *dbt_project_new(Project *project) {
    Arena *arena = project->arena;
    DbtProject *dbt = arena_create(arena, DbtProject);
    *dbt = (DbtProject){
        .project = project,
        .packages = arena_list(arena),
        .invocation_id = arena_take(arena, g_uuid_string_random()),
        .started = g_get_real_time(),
        .nodes = arena_list(arena),
        .refables = arena_string_map(arena),
        .sources = arena_string_map(arena),
        .docs = arena_string_map(arena),
        .macros = arena_string_map(arena),
        .by_path = arena_string_map(arena),
        .defaults = yaml_parse(arena, span_whole(embedded_file("frontend/dbt/defaults.yml")),
                               YAML_UNIQUE_KEYS, NULL),
    };
    project->frontend = &DBT_FRONTEND;
    project->frontend_data = dbt;
    project->conventions = (Conventions){
        .keeps_order = true,
        .dbt_wording = true,
        .writes_compiled = true,
        .compiling_may_write = true,
        .cte_prefix = "__dbt__cte__",
    };
    return dbt;
}

static void set_folders(Loader *loader) {
    Project *project = loader->dbt->project;
    const DbtPackage *root = dbt_root(loader->dbt);
    const char *named = dbt_flag(loader->dbt, "target-path");
    project->name = root->name;
    project->target_folder = dbt_tidy_folder(
        loader->arena,
        named ? named : yaml_string(yaml_get(root->file, "target-path"), "target", loader->diags));
    /* Only the person at the command line may send output outside the project. */
    if (named && !project->workspace->granted)
        project->workspace->granted = workspace_path(project->workspace, named);
    const Yaml *clean = yaml_get(root->file, "clean-targets");
    project->clean_paths = yaml_strings(loader->arena, clean, loader->diags);
    if (!clean)
        g_ptr_array_add(project->clean_paths, (char *)project->target_folder);
}

Loader dbt_loader_start(Project *project, Diagnostics *diags) {
    Arena *arena = project->arena;
    DbtProject *dbt = dbt_project_new(project);
    Loader loader = {
        .dbt = dbt,
        .arena = arena,
        .diags = diags,
        .workers = parallel_cores(),
        .property_files = arena_list(arena),
        .fixture_files = arena_list(arena),
    };
    loader.arenas = arena_array(arena, Arena *, loader.workers);
    for (unsigned i = 0; i < loader.workers; i++)
        loader.arenas[i] = arena_adopt(arena, arena_new(), (GDestroyNotify)arena_free);

    dbt_read_root(&loader);
    dbt->context = dbt_context_new(dbt);
    return loader;
}

void dbt_project_load(Project *project, Diagnostics *diags) {
    Loader loader = dbt_loader_start(project, diags);
    DbtProject *dbt = loader.dbt;
    dbt_read_profile(&loader);
    dbt_read_packages(&loader);
    set_folders(&loader);
    project->conventions.start_hooks_gate =
        data_truth(data_find_path(dbt_root(dbt)->file, "flags.skip_nodes_if_on_run_start_fails"),
                   false, diags);
    LIST_EACH (DbtPackage, package, dbt->packages)
        dbt_find_files(&loader, package);
    dbt_context_load_macros(dbt->context, diags);
    dbt_index_macros(dbt);
    dbt_read_properties(&loader);
    dbt_parse_nodes(&loader);
    dbt_add_unit_tests(&loader);
    dbt_add_exposures(&loader);
    dbt_link(&loader);
    dbt_config_warn_unused(dbt, diags);
}
