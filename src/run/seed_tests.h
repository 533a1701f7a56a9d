/* Data tests on seeds. */
#pragma once

#include "run/task.h"

/* Has the selected tests that read nothing but the task's seed run on its new rows before they go
 * live. Each gets its result then, and one that fails fails the load. */
void seed_tests_guard(Task *task, Replacement *replacement);

/* For a test that has a sample of failures: if it is on a seed's column, reports the cells of the
 * file that hold those values, in place of the sample. */
void seed_tests_locate(Task *task);
