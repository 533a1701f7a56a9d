#include "base/embedded.h"
#include "base/text.h"
#include "base/yaml.h"
#include "cli/command.h"

#include <string.h>

#define TEMPLATE "cli/starter/"

/* Where a file of the template goes, or NULL for other embedded files. */
static const char *destination(const Source *file) {
    if (!g_str_has_prefix(file->path, TEMPLATE))
        return NULL;
    const char *path = file->path + strlen(TEMPLATE);
    return strcmp(path, "gitignore") == 0 ? ".gitignore" : path;
}

static bool is_clear(Invocation *invocation, const Workspace *workspace) {
    for (const Source *file = embedded_files; file->path; file++) {
        const char *path = destination(file);
        if (path && *path != '.' && workspace_has(workspace, path))
            return diag_fail(&invocation->diags, NO_SPAN,
                             "%s already has %s, and init overwrites nothing", workspace->root,
                             path);
    }
    return !workspace_has(workspace, "dbt_project.yml") ||
           diag_fail(&invocation->diags, NO_SPAN, "%s is a dbt project, which smelt runs as it is",
                     workspace->root);
}

static bool write_files(Invocation *invocation, const Workspace *workspace) {
    g_autofree char *folder = g_filename_display_basename(workspace->root);
    g_autoptr(GString) name = g_string_new(NULL);
    yaml_append_string(name, folder);
    for (const Source *file = embedded_files; file->path; file++) {
        const char *path = destination(file);
        if (!path || workspace_has(workspace, path))
            continue;
        g_autoptr(GString) text = g_string_new(file->text);
        g_string_replace(text, "PROJECT_NAME", name->str, 1);
        if (!workspace_write_verbatim(workspace, path, text->str, &invocation->diags))
            return false;
        console_print(&invocation->console, STYLE_PLAIN, "wrote %s\n", path);
    }
    return true;
}

static int run(Invocation *invocation) {
    const char *folder = invocation->arguments->len ? invocation->arguments->pdata[0] : NULL;
    g_autoptr(Workspace) workspace = workspace_new(folder ? folder : ".");
    if (!is_clear(invocation, workspace))
        return EXIT_USAGE;
    if (!write_files(invocation, workspace))
        return EXIT_FAILED;
    if (folder)
        console_print(&invocation->console, STYLE_BOLD, "\nNext: go to %s and run `smelt build`.\n",
                      folder);
    else
        console_print(&invocation->console, STYLE_BOLD, "\nNext: run `smelt build`.\n");
    return 0;
}

const Command command_init = {
    .name = "init",
    .arguments = "[DIR]",
    .max_arguments = 1,
    .summary = "Write a small project that builds",
    .description =
        "Writes a project with two seeds, two models and their tests into DIR, by default the\n"
        "current folder. It overwrites nothing.\n\n"
        "  smelt init shop && cd shop && smelt build",
    .run = run,
};
