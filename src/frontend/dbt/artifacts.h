/* What other tools, and later runs, read of a dbt project. */
#pragma once

#include "frontend/dbt/dbt.h"

/* describe.c */

/* A list of the unique_ids of the node's parents, without repeats. */
Yaml *dbt_parent_ids(Arena *arena, const DbtNode *node);
/* The node's template as the manifest has it. */
const char *dbt_raw_code(Arena *arena, const DbtNode *node);
/* The node's table as SQL, or NULL if it has none. */
const char *dbt_relation_name(const DbtProject *dbt, Arena *arena, const DbtNode *node);
/* A path of the package, from the package's own folder. */
const char *dbt_own_path(const DbtPackage *package, const char *path);

/* checksum.c */

/* A map with the `name` of a hash function and the `checksum` of the node's file. For a unit test
 * it is a string, which covers its fixtures too. */
const Yaml *dbt_checksum(const DbtProject *dbt, Arena *arena, const DbtNode *node);
/* The same, but a large seed is not read: as in dbt, its path stands in. */
const Yaml *dbt_quick_checksum(const DbtProject *dbt, Arena *arena, const DbtNode *node);

/* manifest.c, run_results.c */

/* `report` may be NULL. */
bool dbt_write_manifest(const DbtProject *dbt, const RunReport *report, Diagnostics *diags);
bool dbt_write_run_results(const DbtProject *dbt, const RunReport *report, Diagnostics *diags);
/* The `metadata` that both files have. `schema` is as "manifest/v12". */
Yaml *dbt_metadata(const DbtProject *dbt, Arena *arena, const char *schema);
/* Microseconds since 1970, as the files write them. */
const char *dbt_timestamp(Arena *arena, int64_t micros);
/* Frontend.compiled_path. */
char *dbt_compiled_path(const Node *node);

/* select.c, state.c, named_selector.c */

/* Frontend.select. */
bool dbt_select(const Project *project, const char *method, const char *value, bool *matches,
                Diagnostics *diags);
/* The methods state: and result:, which compare with the files in the --state folder. */
bool dbt_select_state(const Project *project, const char *value, bool *matches, Diagnostics *diags);
bool dbt_select_result(const Project *project, const char *value, bool *matches,
                       Diagnostics *diags);
/* An artifact in `folder`, which may be NULL, as a new reference; or NULL with an error. */
json_t *dbt_read_state(const DbtProject *dbt, const char *folder, const char *file,
                       Diagnostics *diags);
/* What such a manifest has for the node, or NULL. */
const json_t *dbt_state_entry(const json_t *manifest, const DbtNode *node);
/* The name of the selector that applies when none is given, or NULL. */
const char *dbt_default_selector(const Project *project, Arena *arena, Diagnostics *diags);
/* The method selector:, which stands for a definition in selectors.yml. */
bool dbt_select_named(const Project *project, const char *name, bool *matches, Diagnostics *diags);

/* defer.c */

/* Gives each of `nodes` the table that the earlier manifest has for it, if any. No other thread may
 * be using the project. */
bool dbt_defer(Project *project, const GPtrArray *nodes, Diagnostics *diags);
