/* Runs SQL that is no part of the project. */
#pragma once

#include "run/run.h"

/* Compiles and runs `node`, which is loose, and streams the last statement's rows. SQL that only
 * reads does not keep others from the target. */
bool query_run(const Project *project, const Node *node, RowSink *sink, RunObserver *observer,
               Diagnostics *diags);
