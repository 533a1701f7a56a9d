/* The columns that each model had when it was last built, under .smelt/schemas/. */
#pragma once

#include "run/task.h"

/* Notes how the columns of the task's model differ from the last time, and records them. The model
 * is live by now, so a failure here is reported without failing it. */
void deployed_columns_record(Task *task);
