/* The log of past runs and each node's last result, kept in the target folder. */
#pragma once

#include "base/json.h"
#include "project/project.h"

/* Adds a run, and drops the target's oldest beyond a fixed number. */
bool history_record(const Project *project, const RunReport *report, Diagnostics *diags);

/* The selected target's runs, oldest first: objects with "started", "command", "seconds", a count
 * for each status and the names of the nodes in "failures". A new reference. */
json_t *history_read(const Project *project);

/* By node id, on the selected target: objects with "status", "finished", "seconds" and, where they
 * apply, "rows" and "failures". A new reference. */
json_t *history_last_results(const Project *project);
