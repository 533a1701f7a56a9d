/* Runs a seed's tests before its new table goes live. */
#pragma once

#include "run/task.h"

/* Has the selected tests that read nothing but the task's seed run on its new rows. Each gets its
 * result then, and one that fails fails the load. */
void seed_gate_install(Task *task, Replacement *replacement);
