/* Runs SQL that is no part of the project. */
#pragma once

#include "run/run.h"

/* Compiles and runs `node`, which is loose, and streams the last statement's rows. SQL that only
 * reads does not keep others from the target. */
bool adhoc_query(const Project *project, const Node *node, RowSink *sink, RunObserver *observer,
                 Diagnostics *diags);

/* Gives `call` a compilation that belongs to no node and can reach the target. */
typedef bool AdhocCall(Compilation *compilation, void *data);
bool adhoc_call(const Project *project, AdhocCall *call, void *data, RunObserver *observer,
                Diagnostics *diags);
