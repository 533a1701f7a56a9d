/* What one selector means, graph operators apart: `orders`, `tag:daily`, `path:models/marts`. */
#pragma once

#include "project/project.h"

/* Marks, by node index, what `criterion` matches among `kinds`. */
bool select_method_match(const Project *project, const char *criterion, NodeKinds kinds,
                         bool *matches, Diagnostics *diags);

/* Says that `criterion` matches nothing among `kinds`, and suggests the nearest name. */
void select_method_report_none(const Project *project, const char *criterion, NodeKinds kinds,
                               Severity severity, Diagnostics *diags);
