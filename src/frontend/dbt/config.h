/* A node's config, merged from the places that may set it. */
#pragma once

#include "frontend/dbt/data.h"
#include "frontend/dbt/dbt.h"

/* The config that a section of dbt_project.yml gives to each fqn. */
typedef struct ConfigTree ConfigTree;

/* Reads a section such as `models:`, which may be NULL. */
const ConfigTree *dbt_config_tree(Arena *arena, const Yaml *section, Diagnostics *diags);
/* Warns of each path in the root's dbt_project.yml that leads to no node. */
void dbt_config_warn_unused(const DbtProject *dbt, Diagnostics *diags);

/* `base`, which may be NULL, with the settings of `layer` applied. Most replace what was there;
 * tags and hooks add up, and some maps merge by key. */
const Yaml *dbt_config_merge(Arena *arena, const Yaml *base, const Yaml *layer, Diagnostics *diags);

/* The hooks of `old`, which may be NULL, then those of `added` in any form that dbt takes: each as
 * a map with `sql` and `transaction`. */
const Yaml *dbt_hook_list(Arena *arena, const Yaml *old, const Yaml *added, Diagnostics *diags);

/* Merges, weakest first: the node's own dbt_project.yml, its properties, its calls of config(), and
 * for a package's node the root's dbt_project.yml. */
const Yaml *dbt_config_resolve(const DbtProject *dbt, Arena *arena, const DbtNode *node,
                               Diagnostics *diags);
/* The same with the templates in dbt_project.yml as written, which no choice of target changes. */
const Yaml *dbt_config_as_written(const DbtProject *dbt, Arena *arena, const DbtNode *node);

/* dbt's defaults for that kind of node. */
const Yaml *dbt_config_defaults(const DbtProject *dbt, DbtKind kind);
