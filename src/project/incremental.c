#include "project/incremental.h"

const char *const GRANULARITY_NAMES[] = {"hour", "day", "week", "month", "quarter", "year", NULL};
