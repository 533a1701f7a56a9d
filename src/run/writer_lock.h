/* Keeps a second writer off a target whose engine cannot. It is a lock on a file in the target
 * folder, so it holds among the runs in one checkout, and ends with the process. */
#pragma once

#include "project/project.h"

typedef struct WriterLock WriterLock;

/* NULL, with an error, if another process has it. */
WriterLock *writer_lock_take(const Project *project, const Target *target, Diagnostics *diags);
void writer_lock_release(WriterLock *lock);
