/* Loads a smelt project: the two passes, and the functions that the core calls afterwards. */
#include "frontend/frontend.h"

#include "base/text.h"
#include "frontend/smelt/loader.h"

static void report_duplicate(Loader *loader, const Node *first, NodeKind kind, Place place,
                             Span span) {
    Diagnostic *error = diag_at(loader->diags, SEVERITY_ERROR,
                                span.source ? location_of_span(span) : location_of_file(place.path),
                                "duplicate address \"smelt.%s\": it is given by both %s and %s",
                                first->id, first->path, place.path);
    bool like_sidecar = first->kind == NODE_MODEL && kind == NODE_SOURCE;
    diag_hint(error, like_sidecar
                         ? "a YAML file is a source unless it lies beside a seed; a model's "
                           "columns go in its frontmatter"
                         : "each address must belong to one thing; rename or move one of them");
    if (first->span.source)
        diag_relate(error, first->span, "the first is here");
}

Entry *loader_add(Loader *loader, NodeKind kind, Place place, const char *name, Span span) {
    if (!*name || strchr(name, '/')) {
        diag_error(loader->diags, span, "a name may not be empty or hold a slash");
        return NULL;
    }
    GPtrArray *segments = address_segments(loader->arena, place.folder, name);
    const char *address = arena_join(loader->arena, segments, ".");
    const Node *first = project_node(loader->project, address);
    if (first && !(loader->draft && g_str_equal(first->path, place.path))) {
        report_duplicate(loader, first, kind, place, span);
        return NULL;
    }
    Node *node = (loader->draft ? project_loose_node : project_add)(loader->project, kind, address);
    node->name = address;
    node->fqn = segments;
    node->path = place.path;
    node->span = span;
    if (!loader->draft)
        arena_append_under(loader->arena, loader->smelt->by_last_segment, node_last_segment(node),
                           node);
    Entry *entry = arena_create(loader->arena, Entry);
    entry->node = node;
    arena_append(loader->arena, &loader->entries, entry);
    return entry;
}

Span loader_generated(Loader *loader, const char *label, const char *text, Span origin) {
    const char *path = arena_printf(loader->arena, "<%s>", label);
    Source *source = source_new(loader->arena, path, text, strlen(text));
    Span *kept = arena_create(loader->arena, Span);
    *kept = origin;
    g_hash_table_insert(loader->origins, (char *)path, kept);
    return span_whole(source);
}

/* Moves errors in generated text to the code that made it, and keeps the text as a note. */
static void anchor_diagnostics(const Loader *loader, Diagnostics *diags) {
    LIST_EACH (Diagnostic, diagnostic, diags ? diags->items : NULL) {
        const Span *origin;
        while (diagnostic->location.path &&
               (origin = g_hash_table_lookup(loader->origins, diagnostic->location.path))) {
            diag_relate(diagnostic, NO_SPAN, "in this SQL");
            Diagnostic *note = diagnostic->related->pdata[diagnostic->related->len - 1];
            note->location = diagnostic->location;
            diagnostic->location = location_of_span(*origin);
        }
    }
}

static void configure(Loader *loader, const Entry *entry) {
    Node *node = entry->node;
    if (node->kind == NODE_SEED)
        data_file_configure_seed(loader, entry);
    else if (node->kind == NODE_SOURCE)
        data_file_configure_source(loader, entry);
    else if (node->kind == NODE_MODEL)
        model_configure(loader, entry);
    else if (node->kind == NODE_DATA_TEST)
        check_configure(loader, entry);
    else if (node->kind == NODE_FUNCTION)
        node->description =
            yaml_string(yaml_get(entry->settings, "description"), NULL, loader->diags);
    if (node->body.source && node->kind != NODE_UNIT_TEST)
        references_collect(loader->project, node, node->body, node->span, loader->diags);
}

static void second_pass(Loader *loader) {
    LIST_EACH (Entry, entry, loader->entries)
        configure(loader, entry);
    LIST_EACH (Entry, entry, loader->entries)
        if (entry->node->kind == NODE_UNIT_TEST)
            unit_test_configure(loader, entry);
    column_list_add_tests(loader);
}

static Loader loader_start(Project *project, Diagnostics *diags) {
    return (Loader){.project = project,
                    .arena = project->arena,
                    .smelt = project->frontend_data,
                    .diags = diags,
                    .origins = arena_string_map(project->arena),
                    .used_targets = arena_list(project->arena)};
}

static MappedText *compile(Compilation *compilation) {
    const Node *node = compilation->node;
    if (node->function && !node->function->is_extern)
        return expand_function(compilation);
    if (node->body.source)
        return expand_sql(compilation, node->body, node->span);
    if (node->kind == NODE_FUNCTION)
        return mapped_text_new();
    /* What is left is a Python model that was not run, or a node whose error is known. */
    compilation->needed_target = !node->problems.errors;
    diag_error(compilation->diags, node->span, "the SQL of \"%s\" is not known", node->name);
    return NULL;
}

static Node *parse_query(Project *project, const Source *sql, Diagnostics *diags) {
    g_auto(Diagnostics) found = {0};
    Node *node = project_loose_node(project, NODE_MODEL, "query");
    node->name = node->id;
    node->path = sql->path;
    node->span = node->body = span_whole(sql);
    references_collect(project, node, node->body, node->span, &found);
    bool ok = !found.errors;
    diagnostics_move(diags, &found);
    return ok ? node : NULL;
}

static GPtrArray *parse_file(const Project *project, Arena *arena, const Source *text,
                             Diagnostics *diags) {
    Project draft = *project;
    draft.arena = arena;
    Loader loader = loader_start(&draft, diags);
    loader.draft = true;
    Place place;
    if (!discover_sql_file(&loader, text->path, &place))
        return NULL;
    sql_file_read(&loader, place, span_whole(text), NO_SPAN);
    second_pass(&loader);
    anchor_diagnostics(&loader, diags);
    GPtrArray *nodes = arena_list(arena);
    LIST_EACH (Entry, entry, loader.entries)
        g_ptr_array_add(nodes, entry->node);
    return nodes;
}

static const Frontend SMELT_FRONTEND = {
    .compile = compile,
    .compile_hook = hooks_compile,
    .parse_query = parse_query,
    .parse_file = parse_file,
};

void smelt_project_load(Project *project, Diagnostics *diags) {
    SmeltProject *smelt = arena_create(project->arena, SmeltProject);
    smelt->by_last_segment = arena_string_map(project->arena);
    project->frontend = &SMELT_FRONTEND;
    project->frontend_data = smelt;
    project->target_folder = "target";
    arena_append(project->arena, &project->clean_paths, project->target_folder);
    project->conventions = (Conventions){.stores_state = true,
                                         .seeds_first = true,
                                         .run_loads_seeds = true,
                                         .strict_selection = true,
                                         .seeds_replace_views = true,
                                         .movable_views = true,
                                         .cte_prefix = "smelt_"};

    Loader loader = loader_start(project, diags);
    const Yaml *config = config_read(&loader);
    /* With a guess at the scan roots, every reference to a file elsewhere would be an error. */
    if (!config)
        smelt->roots = arena_list(project->arena);
    else
        discover_files(&loader);
    python_run(&loader);
    model_check_settings(&loader);
    project->on_run_start = hooks_read(&loader, NULL, yaml_get(config, "on_run_start"), diags);
    project->on_run_end = hooks_read(&loader, NULL, yaml_get(config, "on_run_end"), diags);
    second_pass(&loader);
    project_link(project, diags);
    project_check_sources(project, diags);
    anchor_diagnostics(&loader, diags);
    LIST_EACH (Node, node, project->nodes)
        anchor_diagnostics(&loader, &node->problems);
}
