/* A dbt project as its files describe it: what the loader builds and templates read.
 *
 * All free-form data (config, vars, the target, properties) is Yaml, whether it came from a file or
 * from a template, so it is immutable, keeps its position and may be shared between threads. */
#pragma once

#include "base/yaml.h"
#include "project/compile.h"

#define DBT_VERSION "1.11.7" /* the release whose behaviour is followed */

typedef struct DbtContext DbtContext; /* the template machinery: see context/ */

typedef enum {
    DBT_MODEL,
    DBT_SEED,
    DBT_SNAPSHOT,
    DBT_TEST,
    DBT_UNIT_TEST,
    DBT_SOURCE,
    DBT_EXPOSURE,
    DBT_OPERATION, /* a hook of the run, or SQL from the command line */
    DBT_KIND_COUNT,
} DbtKind;

/* The root project, or a package that it has installed. */
typedef struct {
    const char *name;
    const char *folder;     /* before each of its paths: "", or "dbt_packages/name/" */
    const Yaml *file;       /* dbt_project.yml, rendered except for hooks and vars */
    GPtrArray *macro_files; /* of Source: macro-paths, then the generic folder of test-paths */
    /* By DbtKind: the config that dbt_project.yml gives, rendered and as written. */
    const struct ConfigTree *config[DBT_KIND_COUNT], *written_config[DBT_KIND_COUNT];
} DbtPackage;

/* One call of ref() or source(). */
typedef struct {
    const char *source;  /* the first argument of source(); NULL for ref() */
    const char *package; /* or NULL */
    const char *name;
    const char *version; /* or NULL */
    Span span;
} DbtRef;

/* What a template did while it was rendered with `execute` false. Lists may be NULL when empty. */
typedef struct {
    GPtrArray *refs;    /* of DbtRef, in order */
    GPtrArray *configs; /* of Yaml: a map for each call of config(), placed at the call */
    GPtrArray *macros;  /* the unique_id of each macro that it called, without repeats */
} DbtCalls;

/* A use of a generic test: a call of the macro [package.]test_<name>. */
typedef struct {
    const char *name;
    const char *package; /* or NULL */
    /* A map, as written, with `model` and `column_name`. Each string in it is a template, or a bare
     * call such as ref('a'), and is rendered to a native value before the macro is called. */
    const Yaml *arguments;
    const char *column_name; /* that it is declared on, or NULL */
    struct DbtNode *subject;
    const Yaml *config; /* the map that the declaration gives */
    bool plain;         /* one of dbt's own four, used in a way that needs no template */
} DbtGenericTest;

/* Anything that has a unique_id and may hold a template. Node.frontend and Hook.frontend point to
 * one. */
typedef struct DbtNode {
    DbtKind kind;
    const char *id, *name;
    const DbtPackage *package;
    const char *path;          /* of its file, from the project's root */
    const char *relative_path; /* the same from its model-paths entry, or the like */
    GPtrArray *fqn;
    Span span;              /* where it is defined */
    Span body;              /* its template; NO_SPAN for seeds, sources and generic tests */
    const Yaml *properties; /* its entry in a properties file, rendered; or NULL */
    const struct DbtFile *properties_file;
    /* A map of all its config, without defaults. Keys have no "+"; hooks are lists of maps under
     * "pre-hook" and "post-hook". During the first rendering it lacks the node's own config(). */
    const Yaml *config;
    Relation relation; /* `this`. Provisional during the first rendering. */
    Relation earlier;  /* under --defer, its table in the earlier manifest; else it has no name */
    /* Parts of the relation that print without quotes: a source's `quoting`, or the project's. */
    bool bare_database, bare_schema, bare_identifier;
    const char *external_location; /* a source that prints as this SQL instead, or NULL */
    const char *source_name;       /* of a source */
    const Yaml *source_properties; /* the entry that holds a source's tables */
    const char *version;           /* of a versioned model, or NULL */
    const char *latest_version;
    const DbtGenericTest *generic; /* or NULL */
    /* Of a unit test: a map that may have `macros`, `vars` and `env_vars`; or NULL. */
    const Yaml *overrides;
    const Hook *hook;                /* of an operation that is a hook of the run */
    const struct Template *template; /* the body, once it is parsed */
    DbtCalls calls;
    bool enabled;
    GPtrArray *tests;   /* of DbtNode: the generic tests that are declared on it */
    GPtrArray *parents; /* of DbtNode: what each of its calls means */
    Diagnostics diags;  /* found on a worker thread, and reported in the order of the nodes */
    Node *node;         /* in the graph; NULL if it is disabled, an operation, or not yet linked */
} DbtNode;

/* Project.frontend_data. */
typedef struct {
    Project *project;
    DbtContext *context;
    GPtrArray *packages;  /* of DbtPackage; the root project is first */
    const Yaml *cli_vars; /* --vars, or NULL */
    const Yaml *target;   /* the map that templates see as `target`; it holds no secret */
    const char *adapter;  /* "duckdb", "postgres" or "spark" */
    const char *invocation_id;
    int64_t started;  /* microseconds since 1970 */
    GPtrArray *nodes; /* of DbtNode, disabled ones too */

    GHashTable *refables; /* name -> a list of the models, seeds and snapshots of that name */
    GHashTable *sources;  /* table name -> a list of the sources of that name */
    GHashTable *by_path;  /* path -> the model or singular test that is that whole file */
    GHashTable *docs;     /* name -> a list of DbtDoc */
    GHashTable *macros;   /* name, less a dispatch prefix -> a list of the user's DbtMacros */
    const Yaml *defaults; /* defaults.yml */
} DbtProject;

/* Whether this front end loaded the project. */
bool dbt_is(const Project *project);
static inline DbtProject *dbt_of(const Project *project) {
    return project->frontend_data;
}
static inline const DbtPackage *dbt_root(const DbtProject *dbt) {
    return dbt->packages->pdata[0];
}

/* "model", "seed", "test" ... as in `resource_type`. */
const char *dbt_kind_name(DbtKind kind);
/* The map of the manifest that holds that kind: "nodes", "sources" ... */
const char *dbt_kind_section(DbtKind kind);

/* The value of a flag, else of its DBT_ variable, else NULL. */
const char *dbt_flag(const DbtProject *dbt, const char *name);
bool dbt_switch(const DbtProject *dbt, const char *name);

/* What var(name) gives in a node of `package`, unrendered; NULL if it is not defined. A var that is
 * defined as null gives a YAML_NULL. A NULL package sees only --vars. */
const Yaml *dbt_var(const DbtProject *dbt, const DbtPackage *package, const char *name);

/* The enabled node that `ref` means in a node of `package`, or NULL with an error. */
const DbtNode *dbt_resolve(const DbtProject *dbt, const DbtPackage *package, const DbtRef *ref,
                           Diagnostics *diags);

/* The text of a docs block as seen from `from`, or NULL. `package` may be NULL. */
const char *dbt_doc(const DbtProject *dbt, const DbtPackage *from, const char *package,
                    const char *name);

/* The node's entry in the manifest, which templates see as `model` and in `graph`: less its
 * checksum and compiled SQL. It may be added to. */
Yaml *dbt_describe(const DbtProject *dbt, Arena *arena, const DbtNode *node);
/* A result's entry in run_results.json, which templates see in `results`. */
const Yaml *dbt_describe_result(const DbtProject *dbt, Arena *arena, const NodeResult *result);
/* The value of a config key, else dbt's default for that kind of node, else NULL. */
const Yaml *dbt_config(const DbtProject *dbt, const DbtNode *node, const char *key);

/* The map in the value of a flag such as --vars. NULL if `text` is NULL or empty, and on error. */
const Yaml *dbt_parse_flag(Arena *arena, const char *flag, const char *text, Diagnostics *diags);
