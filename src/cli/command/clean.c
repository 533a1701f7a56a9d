#include "base/text.h"
#include "cli/command.h"
#include "frontend/frontend.h"

#include <string.h>

static bool holds(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

/* A slip in the configuration must not take the project's own files. */
static bool is_generated(Invocation *invocation, const char *path) {
    const Project *project = invocation->project;
    g_autofree char *folder = workspace_path(project->workspace, path);
    LIST_EACH (Node, node, project->nodes) {
        g_autofree char *file = workspace_path(project->workspace, node->path);
        bool own = !node->package || strcmp(node->package, project->name) == 0;
        if (own && holds(folder, file))
            return diag_fail(&invocation->diags, NO_SPAN,
                             "\"%s\" holds %s, so smelt will not remove it", path, node->path);
    }
    return true;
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
        "It removes nothing outside the project, and no folder that holds its models or seeds.",
    .flags = {PROJECT_FLAGS},
    .run = run,
    .offline = true,
};
