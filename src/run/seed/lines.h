/* Finds the cells of a seed's file that a test or an engine objects to. The engine has named the
 * values; it knows nothing of lines, and not every engine keeps the order of rows. */
#pragma once

#include "run/task.h"
#include "seed/seed.h"

/* For a test that has a sample of failures: if it is on a seed's column, reports the cells of the
 * file that hold those values, in place of the sample. */
void seed_lines_of_failures(Task *task);
/* For a load that failed: if the error quotes a cell that the engine had to convert, places it
 * there; if it names a pinned type that the engine lacks, at the pin. */
void seed_lines_of_error(Seed *seed, const SeedSettings *settings, Diagnostics *diags);
