/* Pins a seed's inferred types in a sidecar. */
#pragma once

#include "project/project.h"

/* Whether something already has the name of the seed's sidecar. */
bool pin_exists(const Project *project, const Node *seed);
/* Writes the sidecar from every row of the file. It never replaces one. */
bool pin_write(const Project *project, const Node *seed, Diagnostics *diags);
