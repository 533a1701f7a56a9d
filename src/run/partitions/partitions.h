/* Incremental models that are rebuilt a range of time at a time. */
#pragma once

#include "run/partitions/coverage.h"

/* Reads the range that the options give, which is all time if they give none. */
bool partitions_range(const RunOptions *options, TimeRange *out, Diagnostics *diags);

/* The column called `name`, if it is fit to partition by. */
bool partitions_column(Task *task, Columns columns, const char *name, Column *out);
