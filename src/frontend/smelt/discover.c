/* Finds the project's files under its scan roots, and tells their kinds apart. */
#include "base/path.h"
#include "frontend/smelt/loader.h"
#include "seed/seed.h"

/* Its SQL files are read even when `paths` leaves it out, as if the project's root were listed. */
#define FUNCTIONS_FOLDER "functions"

static size_t yaml_suffix_length(const char *path) {
    return path_suffix_length(path, ".yml") + path_suffix_length(path, ".yaml");
}

/* The first root that holds the path, or NULL. A root of "." leaves out smelt's own files. */
static const char *root_of(const Loader *loader, const char *path) {
    bool own = g_str_equal(path, CONFIG_PATH) || path_below(loader->project->target_folder, path);
    LIST_EACH (const char, root, loader->smelt->roots)
        if (path_below(root, path) && !(own && g_str_equal(root, ".")))
            return root;
    return NULL;
}

static Place place_of(Loader *loader, const char *root, const char *path, size_t suffix) {
    const char *relative = path_below(root, path), *slash = strrchr(relative, '/');
    const char *name = slash ? slash + 1 : relative;
    return (Place){path, arena_strndup(loader->arena, relative, name - relative),
                   arena_strndup(loader->arena, name, strlen(name) - suffix)};
}

bool discover_sql_file(Loader *loader, const char *path, Place *out) {
    const char *root = root_of(loader, path);
    size_t suffix = path_suffix_length(path, ".sql");
    if (!suffix || (!root && !path_below(FUNCTIONS_FOLDER, path)))
        return false;
    *out = place_of(loader, root ? root : ".", path, suffix);
    return true;
}

static Source *read_text(Loader *loader, const char *path, Diagnostics *diags) {
    return workspace_read(loader->project->workspace, loader->arena, path, diags);
}

static const Yaml *read_yaml(Loader *loader, const Source *source, Diagnostics *diags) {
    const Yaml *yaml =
        source ? yaml_parse(loader->arena, span_whole(source), YAML_UNIQUE_KEYS, diags) : NULL;
    return yaml_expect(yaml, YAML_MAP, diags) ? yaml : NULL;
}

static void add_sql_file(Loader *loader, const char *path) {
    Place place;
    if (!discover_sql_file(loader, path, &place))
        return;
    const Source *source = read_text(loader, path, loader->diags);
    if (source)
        sql_file_read(loader, place, span_whole(source), NO_SPAN);
    else /* keeps the models that read it free of errors */
        loader_add(loader, NODE_MODEL, place, place.stem, NO_SPAN);
}

static void add_source(Loader *loader, Place place) {
    const Source *source = read_text(loader, place.path, loader->diags);
    const Yaml *settings = read_yaml(loader, source, loader->diags);
    Span span = source ? span_of(source, 0, 0) : NO_SPAN;
    Entry *entry = loader_add(loader, NODE_SOURCE, place, place.stem, span);
    if (entry)
        entry->settings = settings;
}

static void add_seed(Loader *loader, Place place, const char *base) {
    const Workspace *workspace = loader->project->workspace;
    Entry *entry = loader_add(loader, NODE_SEED, place, place.stem, NO_SPAN);
    if (!entry)
        return;
    Node *seed = entry->node;
    const char *usual = arena_printf(loader->arena, "%s.yml", base);
    const char *other = arena_printf(loader->arena, "%s.yaml", base);
    bool has_usual = workspace_has(workspace, usual), has_other = workspace_has(workspace, other);
    seed->sidecar_path = has_other && !has_usual ? other : usual;
    if (has_usual && has_other)
        diag_at(&seed->problems, SEVERITY_ERROR, location_of_file(other),
                "the seed has a second sidecar, %s", usual);
    if (has_usual || has_other)
        entry->settings = read_yaml(loader, read_text(loader, seed->sidecar_path, &seed->problems),
                                    &seed->problems);
}

static const char *without_suffix(Loader *loader, const char *path, size_t suffix) {
    return arena_strndup(loader->arena, path, strlen(path) - suffix);
}

/* `seeds` has the paths of the seeds without their endings. */
static void add_file(Loader *loader, const char *root, const char *path, GHashTable *seeds) {
    size_t suffix;
    if ((suffix = seed_suffix_length(path))) {
        add_seed(loader, place_of(loader, root, path, suffix),
                 without_suffix(loader, path, suffix));
    } else if ((suffix = yaml_suffix_length(path))) {
        if (!g_hash_table_contains(seeds, without_suffix(loader, path, suffix)))
            add_source(loader, place_of(loader, root, path, suffix));
    } else if ((suffix = path_suffix_length(path, ".py"))) {
        python_consider(loader, place_of(loader, root, path, suffix));
    } else {
        add_sql_file(loader, path);
    }
}

static GPtrArray *list_files(Loader *loader, const char *folder) {
    return workspace_list(loader->project->workspace, loader->arena, folder, loader->diags);
}

static void scan_root(Loader *loader, const char *root) {
    GPtrArray *paths = list_files(loader, root);
    g_autoptr(GHashTable) seeds = g_hash_table_new(g_str_hash, g_str_equal);
    LIST_EACH (const char, path, paths)
        if (seed_suffix_length(path))
            g_hash_table_add(seeds, (char *)without_suffix(loader, path, seed_suffix_length(path)));
    LIST_EACH (const char, path, paths)
        if (root_of(loader, path) == root)
            add_file(loader, root, path, seeds);
}

void discover_files(Loader *loader) {
    static const char *const aggregates[] = {"sources.yml", "sources.yaml"};
    const Workspace *workspace = loader->project->workspace;
    for (size_t i = 0; i < G_N_ELEMENTS(aggregates); i++)
        if (workspace_has(workspace, aggregates[i]))
            data_file_refuse_aggregate(loader->diags, location_of_file(aggregates[i]));

    bool any_exists = false;
    LIST_EACH (const char, root, loader->smelt->roots) {
        any_exists |= workspace_has(workspace, root);
        scan_root(loader, root);
    }
    if (!any_exists)
        diag_hint(diag_at(loader->diags, SEVERITY_WARNING, location_of_file(CONFIG_PATH),
                          "none of the folders in \"paths\" exists"),
                  "models and seeds are read from those folders, by default from \"models\"");
    LIST_EACH (const char, path, list_files(loader, FUNCTIONS_FOLDER))
        if (!root_of(loader, path))
            add_sql_file(loader, path);
}
