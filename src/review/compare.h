/* Lists the changes between two versions of a seed. */
#pragma once

#include "review/diff.h"
#include "review/version.h"

/* Fills in the changes and counts of `diff`, in the arena. `old` is NULL for a seed that is new.
 * `keys` lists the names of columns whose values should be unique. */
bool compare_versions(Version *old, Version *new, const GPtrArray *keys, size_t limit,
                      SeedDiff *diff, Arena *arena, Diagnostics *diags);
