/* A project as it was at a git commit. */
#pragma once

#include "project/project.h"

/* Checks the project's folder out of `revision` into a scratch folder, and loads as much of it as
 * can be read, running none of its code. The repository is not changed. All of it, the folder too,
 * dies with the arena. NULL on error. */
const Project *past_project(const Project *project, const char *revision, Arena *arena,
                            Diagnostics *diags);
