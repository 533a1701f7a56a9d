/* Opens a project of either kind. */
#pragma once

#include "project/project.h"

/* The nearest folder at or above `start` that holds a project file, or NULL. The caller frees it.
 */
char *frontend_find_root(const char *start);

/* The name of the file that makes the workspace a project. */
const char *frontend_project_file(const Workspace *workspace);

/* Loads and links the project in `workspace`. Never NULL: a broken project gives as much as could
 * be read, and all its diagnostics. `options` is copied, but its strings must outlive the project.
 */
Project *frontend_load(Workspace *workspace, const LoadOptions *options, Diagnostics *diags);

/* The two front ends. Each fills an empty project and calls project_link. */
void smelt_project_load(Project *project, Diagnostics *diags);
void dbt_project_load(Project *project, Diagnostics *diags);
