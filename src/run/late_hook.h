/* Post-hooks that run after the commit. They are written for a table that was made a moment ago,
 * but by then the table has its indexes and the like back, among them the hook's own from the last
 * run. Only those give way, so nothing that was added by hand is ever off the table. */
#pragma once

#include "engine/engine.h"

/* Runs the SQL of such a hook of `relation`. */
bool late_hook_execute(Session *session, Relation relation, const char *sql, Diagnostics *diags);
