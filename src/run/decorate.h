/* A node's grants and descriptions, applied to its relation. */
#pragma once

#include "run/task.h"

bool decorate_relation(Task *task);
