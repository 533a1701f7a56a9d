/* dbt_project.yml, of the root project and of each installed package. */
#include "frontend/dbt/config.h"
#include "frontend/dbt/loader.h"

#include "base/text.h"

#include <string.h>

#define PROJECT_FILE "dbt_project.yml"

/* These are rendered when they are used, if at all. */
static const char *const KEPT[] = {"vars",          "on-run-start", "on-run-end",
                                   "query-comment", "pre-hook",     "post-hook",
                                   "pre_hook",      "post_hook",    NULL};

static const Yaml *config_section(const Yaml *file, DbtKind kind) {
    static const char *const sections[] = {
        [DBT_MODEL] = "models",       [DBT_SEED] = "seeds",           [DBT_SNAPSHOT] = "snapshots",
        [DBT_TEST] = "data_tests",    [DBT_UNIT_TEST] = "unit_tests", [DBT_SOURCE] = "sources",
        [DBT_EXPOSURE] = "exposures",
    };
    if (kind == DBT_OPERATION)
        return NULL;
    const Yaml *section = yaml_get(file, sections[kind]);
    return !section && kind == DBT_TEST ? yaml_get(file, "tests") : section;
}

static DbtPackage *read_package(Loader *loader, const char *folder) {
    DbtPackage *package = arena_create(loader->arena, DbtPackage);
    const char *path = arena_printf(loader->arena, "%s" PROJECT_FILE, folder);
    package->folder = folder;
    package->file = dbt_read_yaml(loader->dbt, loader->arena, path, loader->diags);
    package->name = yaml_string(yaml_get(package->file, "name"), "", loader->diags);
    if (package->file && !*package->name)
        diag_at(loader->diags, SEVERITY_ERROR, location_of_file(path),
                "the project has no \"name\"");
    yaml_expect(yaml_get(package->file, "vars"), YAML_MAP, loader->diags);
    return package;
}

static void render_package(Loader *loader, DbtPackage *package) {
    Rendering rendering = {loader->dbt, loader->arena, SCOPE_PROJECT, NULL, KEPT, loader->diags};
    const Yaml *written = package->file;
    package->file = dbt_render(&rendering, written);
    package->name = yaml_string(yaml_get(package->file, "name"), "", NULL);
    for (DbtKind kind = 0; kind < DBT_KIND_COUNT; kind++) {
        const Yaml *section = config_section(package->file, kind);
        const Yaml *as_written = config_section(written, kind);
        package->config[kind] = dbt_config_tree(loader->arena, section, loader->diags);
        package->written_config[kind] = section == as_written
                                            ? package->config[kind]
                                            : dbt_config_tree(loader->arena, as_written, NULL);
    }
}

const Yaml *dbt_parse_flag(Arena *arena, const char *flag, const char *text, Diagnostics *diags) {
    if (!text)
        return NULL;
    if (!g_utf8_validate(text, -1, NULL)) {
        diag_error(diags, NO_SPAN, "%s is not UTF-8 text", flag);
        return NULL;
    }
    const Source *source = source_new(arena, flag, text, strlen(text));
    const Yaml *map = yaml_parse(arena, span_whole(source), YAML_LAST_KEY_WINS, diags);
    return yaml_expect(map, YAML_MAP, diags) ? map : NULL;
}

void dbt_read_root(Loader *loader) {
    DbtProject *dbt = loader->dbt;
    dbt->cli_vars =
        dbt_parse_flag(loader->arena, "--vars", project_flag(dbt->project, "vars"), loader->diags);
    g_ptr_array_add(dbt->packages, read_package(loader, ""));
}

/* The folders directly in `parent` that hold a project, sorted. */
static GPtrArray *installed_folders(Loader *loader, const char *parent) {
    const Workspace *workspace = loader->dbt->project->workspace;
    GPtrArray *folders = arena_list(loader->arena);
    g_autofree char *absolute = workspace_path(workspace, parent);
    g_autoptr(GDir) listing = g_dir_open(absolute, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        char *folder = arena_printf(loader->arena, "%s/%s/", parent, name);
        if (*name != '.' &&
            workspace_has(workspace, arena_printf(loader->arena, "%s" PROJECT_FILE, folder)))
            g_ptr_array_add(folders, folder);
    }
    g_ptr_array_sort(folders, text_compare_indirect);
    return folders;
}

static void add_package(Loader *loader, const char *folder) {
    DbtPackage *package = read_package(loader, folder);
    render_package(loader, package);
    LIST_EACH (const DbtPackage, other, loader->dbt->packages) {
        if (*package->name && strcmp(other->name, package->name) == 0) {
            diag_error(loader->diags, yaml_get(package->file, "name")->span,
                       "two projects are called \"%s\"", package->name);
            return;
        }
    }
    if (*package->name)
        g_ptr_array_add(loader->dbt->packages, package);
}

static void check_installed(Loader *loader, const char *path, const char *folder, unsigned count) {
    if (!workspace_has(loader->dbt->project->workspace, path))
        return;
    const Yaml *file = dbt_read_yaml(loader->dbt, loader->arena, path, loader->diags);
    unsigned wanted = data_count(yaml_get(file, "packages"));
    if (wanted > count)
        diag_hint(diag_error(loader->diags, yaml_key(file, "packages")->span,
                             "%u package%s listed here, but \"%s\" holds %u", wanted,
                             wanted == 1 ? " is" : "s are", folder, count),
                  "run `smelt deps`");
}

const char *dbt_install_folder(const Loader *loader) {
    Rendering rendering = {loader->dbt, loader->arena, SCOPE_PROJECT, NULL, NULL, loader->diags};
    const Yaml *named =
        dbt_render(&rendering, yaml_get(dbt_root(loader->dbt)->file, "packages-install-path"));
    return dbt_tidy_folder(loader->arena, yaml_string(named, "dbt_packages", loader->diags));
}

void dbt_read_packages(Loader *loader) {
    DbtPackage *root = loader->dbt->packages->pdata[0];
    render_package(loader, root);
    const char *parent = dbt_install_folder(loader);
    GPtrArray *folders = installed_folders(loader, parent);
    LIST_EACH (const char, folder, folders)
        add_package(loader, folder);
    check_installed(loader, "packages.yml", parent, folders->len);
    check_installed(loader, "dependencies.yml", parent, folders->len);
}
