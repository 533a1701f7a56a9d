/* Makes one copy of a relation on another target. */
#pragma once

#include "run/task.h"

/* The key, in a table's state, of what differs each time that smelt writes it. */
#define STATE_BUILD "build"

/* Where the copy of `input` on `target` is. */
Relation transfer_copy_relation(Arena *arena, const Node *input, const Target *target);
/* Brings the copy of `input` on the target of the task's node up to date. `moved` is set if that
 * took moving its rows. */
bool transfer_copy_refresh(Task *task, const Node *input, bool *moved, Diagnostics *diags);
