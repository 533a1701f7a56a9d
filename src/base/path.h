/* Paths as text. Nothing here looks at the disk. */
#pragma once

#include <stddef.h>

/* What follows `folder` and a slash in `path`, or NULL if it does not lie below. Both are tidy, and
 * every path lies below ".". */
const char *path_below(const char *folder, const char *path);
/* `absolute` as nodes and messages have it: from `root`, which is itself ".", if it lies inside. */
const char *path_relative(const char *root, const char *absolute);
/* The length of `suffix` if `path` ends in it, in any case, and has more to it; else 0. */
size_t path_suffix_length(const char *path, const char *suffix);
