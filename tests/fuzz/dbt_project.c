/* Loading a dbt project. The input is the text of its files, in order, apart by form feeds. */
#include "frontend/dbt/dbt.h"
#include "frontend/frontend.h"
#include "project/select.h"

#include <string.h>

static const char *const FILES[] = {
    "models/all.yml", "dbt_project.yml", "models/a.sql", "snapshots/s.sql",
    "models/docs.md", "selectors.yml",   "profiles.yml", NULL};

/* The files must exist to be found. Their text is given as an editor gives it. */
static Workspace *empty_project(void) {
    g_autofree char *root = g_build_filename(g_get_tmp_dir(), "smelt-fuzz-dbt", NULL);
    g_mkdir_with_parents(root, 0700);
    Workspace *workspace = workspace_new(root);
    for (const char *const *path = FILES; *path; path++)
        if (!workspace_has(workspace, *path))
            workspace_write(workspace, *path, "", 0, NULL);
    return workspace;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    g_autofree char *text = g_strndup((const char *)bytes, length);
    /* Settings such as model-paths would lead out of the folder. */
    if (!text || strstr(text, "-path"))
        return 0;
    g_autoptr(Workspace) workspace = empty_project();
    g_auto(GStrv) texts = g_strsplit(text, "\f", G_N_ELEMENTS(FILES) - 1);
    for (size_t i = 0; texts[i]; i++)
        g_hash_table_insert(workspace->unsaved, g_strdup(FILES[i]), g_strdup(texts[i]));
    g_auto(Diagnostics) diags = {0};
    g_autoptr(Project) project =
        frontend_load(workspace, &(LoadOptions){.command = "ls", .offline = true}, &diags);
    g_autoptr(GPtrArray) selected = select_nodes(
        project, &(Selector){"selector:s config.meta.a:b version:old", .kinds = ALL_KINDS}, &diags);
    LIST_EACH (const DbtNode, node, dbt_of(project)->nodes)
        g_assert_nonnull(dbt_describe(dbt_of(project), project->arena, node));
    return 0;
}
