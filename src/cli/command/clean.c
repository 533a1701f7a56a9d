#include "base/path.h"
#include "base/text.h"
#include "cli/command.h"
#include "frontend/frontend.h"

#include <string.h>

static bool holds(const Workspace *workspace, const char *folder, const char *path) {
    g_autofree char *outer = workspace_path(workspace, folder);
    g_autofree char *inner = workspace_path(workspace, path);
    return strcmp(outer, inner) == 0 || path_below(outer, inner);
}

/* A file or folder of the project's own that lies in `folder`, or NULL. */
static const char *find_source(const Project *project, const char *folder) {
    LIST_EACH (Node, node, project->nodes) {
        bool own = !node->package || strcmp(node->package, project->name) == 0;
        if (own && holds(project->workspace, folder, node->path))
            return node->path;
    }
    LIST_EACH (const char, source, project->source_folders)
        if (holds(project->workspace, folder, source) && workspace_has(project->workspace, source))
            return source;
    return NULL;
}

/* A slip in the configuration must not take the project's own files. */
static bool is_generated(Invocation *invocation, const char *path) {
    const char *source = find_source(invocation->project, path);
    return !source || diag_fail(&invocation->diags, NO_SPAN,
                                "\"%s\" holds %s, so smelt will not remove it", path, source);
}

static int run(Invocation *invocation) {
    if (!invocation_workspace(invocation))
        return EXIT_USAGE;
    /* A project with errors is cleaned too: stale packages are a usual cause of them. */
    LoadOptions options = invocation_load_options(invocation);
    const Project *project = invocation->project =
        frontend_load(invocation->workspace, &options, NULL);
    g_autoptr(GPtrArray) fallback =
        text_list_of((const char *const[]){project->target_folder, NULL});
    const GPtrArray *paths = project->clean_paths ? project->clean_paths : fallback;
    LIST_EACH (const char, path, paths)
        if (!workspace_check_inside(project->workspace, path, &invocation->diags) ||
            !is_generated(invocation, path))
            return EXIT_USAGE;
    LIST_EACH (const char, path, paths)
        if (workspace_has(project->workspace, path) &&
            workspace_remove(project->workspace, path, &invocation->diags))
            console_print(&invocation->console, STYLE_PLAIN, "removed %s\n", path);
    return 0;
}

const Command command_clean = {
    .name = "clean",
    .summary = "Remove generated files",
    .description =
        "Removes target/, with any DuckDB database in it, or a dbt project's clean-targets.\n"
        "It removes nothing outside the project, and no folder that it is read from.",
    .flags = {PROJECT_FLAGS},
    .run = run,
    .offline = true,
};
