/* Runs another program to its end. */
#pragma once

#include "base/diagnostic.h"

/* A program on PATH and its arguments. No shell sees them. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* What the program prints, without the last line end; or NULL, with an error at `place` in the
 * program's own words. `folder` and `environment` may be NULL, for this process's. */
const char *program_output(Arena *arena, const char *folder, char **environment,
                           const char *const *words, Span place, Diagnostics *diags);
