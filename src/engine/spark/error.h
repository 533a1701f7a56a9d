/* Spark's error texts as diagnostics. */
#pragma once

#include "base/diagnostic.h"

/* Adds the error that Spark described as `raw` on being given `sql`, which may be NULL. Its code
 * is Spark's class, such as "SCHEMA_NOT_FOUND". */
void spark_report_error(const char *raw, const char *sql, Diagnostics *diags);
