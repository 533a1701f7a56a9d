/* The docs page: one HTML file that holds all that it needs. */
#pragma once

#include "base/json.h"
#include "project/project.h"

/* What the page shows of the project, as JSON. Each seed comes with up to `seed_rows` of its rows.
 * A new reference. */
json_t *site_data(const Project *project, int64_t seed_rows);

/* Writes the page for that data. */
bool site_write(const Project *project, const json_t *data, const char *path, Diagnostics *diags);
