/* Everything that a dbt template can see and call, and the ways in for the loader. Once the macros
 * are loaded, threads may call any of these at once, each with an arena of its own. */
#pragma once

#include "frontend/dbt/dbt.h"

/* Needs only dbt's project, cli_vars, invocation_id and started. It dies with the project. */
DbtContext *dbt_context_new(DbtProject *dbt);

/* What a template in a YAML file sees. Each has all of the one before, except secrets. */
typedef enum {
    SCOPE_PROFILE,    /* env_var(), secrets too, and var() for --vars; also for packages.yml */
    SCOPE_PROJECT,    /* `target`, once dbt->target is set */
    SCOPE_PROPERTIES, /* the vars of the package, and doc() */
} DbtScope;

/* Renders a YAML string. A lone expression keeps its type, and as_bool, as_number and as_native
 * convert. The result has the scalar's span. `package` may be NULL. NULL on error. */
const Yaml *dbt_render_scalar(const DbtContext *context, Arena *arena, DbtScope scope,
                              const DbtPackage *package, const Yaml *scalar, Diagnostics *diags);

/* `{% test x %}` is named test_x, and `{% materialization m, adapter='a' %}` is named
 * materialization_m_a, or with `default` materialization_m_default. */
typedef struct {
    const char *id, *name;
    const DbtPackage *package; /* NULL for a built-in one */
    Span span;                 /* the whole block */
} DbtMacro;

/* Parses every package's macro_files, once the packages and the target are set. */
void dbt_context_load_macros(DbtContext *context, Diagnostics *diags);
/* The DbtMacros of the project and its packages, in the order of their files. */
const GPtrArray *dbt_context_macros(const DbtContext *context);
/* What a node of the package `own` means by `name`, or by `package.name`; or NULL. */
const DbtMacro *dbt_context_macro(const DbtContext *context, const DbtPackage *own,
                                  const char *package, const char *name);

/* Renders the node's body, or its generic test, with `execute` false, and adds to node->calls.
 * `arena` lives as long as the project. */
bool dbt_parse_node(const DbtContext *context, Arena *arena, DbtNode *node, Diagnostics *diags);
/* The same for a hook of that node, which stands at `span`. */
bool dbt_parse_hook(const DbtContext *context, Arena *arena, DbtNode *node, const char *sql,
                    Span span, Diagnostics *diags);
/* The trimmed result of generate_<part>_name(custom, node), where `part` is "schema", "alias" or
 * "database" and `custom` may be NULL. NULL for None, and on error. */
const char *dbt_generate_name(const DbtContext *context, Arena *arena, const DbtNode *node,
                              const char *part, const char *custom, Diagnostics *diags);

/* Frontend.compile and Frontend.compile_hook. */
MappedText *dbt_compile(Compilation *compilation);
MappedText *dbt_compile_hook(Compilation *compilation, const Hook *hook);
/* Calls the macro "name" or "package.name" with a map of arguments, which may be NULL. The
 * compilation has no node. */
bool dbt_run_macro(Compilation *compilation, const char *name, const Yaml *arguments);
