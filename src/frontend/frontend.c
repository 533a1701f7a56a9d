#include "frontend/frontend.h"

#include <string.h>

#define SMELT_FILE "smelt.yml"
#define DBT_FILE "dbt_project.yml"

static bool folder_has(const char *folder, const char *file) {
    g_autofree char *path = g_build_filename(folder, file, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

char *frontend_find_root(const char *start) {
    g_autofree char *folder = g_canonicalize_filename(start, NULL);
    while (!folder_has(folder, SMELT_FILE) && !folder_has(folder, DBT_FILE)) {
        if (strcmp(folder, "/") == 0)
            return NULL;
        g_autofree char *inner = folder;
        folder = g_path_get_dirname(inner);
    }
    return g_steal_pointer(&folder);
}

const char *frontend_project_file(const Workspace *workspace) {
    bool is_dbt = workspace_has(workspace, DBT_FILE) && !workspace_has(workspace, SMELT_FILE);
    return is_dbt ? DBT_FILE : SMELT_FILE;
}

Project *frontend_load(Workspace *workspace, const LoadOptions *options, Diagnostics *diags) {
    Project *project = project_new(workspace, options);
    if (strcmp(frontend_project_file(workspace), DBT_FILE) == 0)
        dbt_project_load(project, diags);
    else
        smelt_project_load(project, diags);
    return project;
}
