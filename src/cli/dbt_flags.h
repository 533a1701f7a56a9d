/* dbt's flags and DBT_ variables, so that a script runs with `smelt` where it said `dbt`. */
#pragma once

#include "cli/command.h"

/* The flags that come with one of the shared sets, or NULL. */
const Flag *dbt_flags_beside(const Flag *set);

/* --project-dir, or its variable. */
const char *dbt_flags_project_dir(Invocation *invocation);
/* If the workspace is a dbt project's, gives each flag that was left out its variable's value. */
void dbt_flags_read_environment(Invocation *invocation);
/* Once the project is loaded: takes further defaults from its `flags:`, and refuses flags that
 * cannot be honoured. */
void dbt_flags_settle(Invocation *invocation);
/* Applies --selector, or the project's default one. */
void dbt_flags_choose_selector(Invocation *invocation, Selector *selector);
/* Applies --defer for a run of `selected`. */
bool dbt_flags_defer(Invocation *invocation, const GPtrArray *selected);
