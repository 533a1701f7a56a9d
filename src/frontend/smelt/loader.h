/* What the parts of the smelt front end share. Loading has two passes: the first gives every node
 * its address, and the second reads what can name other nodes. */
#pragma once

#include "base/yaml.h"
#include "project/compile.h"

#define CONFIG_PATH "smelt.yml"
#define ADDRESS_PREFIX "smelt."
#define NO_META_LANGUAGE "this smelt has no meta-language: generate the SQL in a Python model"
#define TABLE_KINDS (KIND(NODE_SOURCE) | KIND(NODE_SEED) | KIND(NODE_MODEL))

/* What outlives loading, as the project's frontend_data. */
typedef struct {
    GPtrArray *roots;   /* the folders of `paths` */
    const char *python; /* or NULL */
    Materialization default_materialization;
    const Yaml *models;         /* the `models:` map, or NULL */
    GHashTable *model_settings; /* the same: a key without "smelt." -> its Yaml */
    GHashTable *targets;        /* name -> DeclaredTarget */
    GPtrArray *target_names;
    GHashTable *by_last_segment; /* -> a list of Node */
} SmeltProject;

/* A node between the two passes. */
typedef struct {
    Node *node;
    const Yaml *settings;    /* its frontmatter or its YAML file, or NULL */
    const SqlTokens *tokens; /* of a smelt.test, else NULL; */
    SqlRange clauses;        /* and what follows its query */
} Entry;

typedef struct {
    Project *project;
    Arena *arena; /* the project's */
    SmeltProject *smelt;
    Diagnostics *diags;
    bool draft;              /* one file is read for an editor: its nodes stay out of the graph */
    GPtrArray *entries;      /* of Entry */
    GPtrArray *column_tests; /* the `tests:` that have been seen, until they become nodes */
    GPtrArray *python_files; /* of PythonFile */
    GPtrArray *used_targets; /* those whose errors have been reported */
    GHashTable *origins;     /* the path of generated text -> the Span that it came from */
} Loader;

/* Where a file lies below its scan root. */
typedef struct {
    const char *path;
    const char *folder; /* "", or ending in a slash */
    const char *stem;
} Place;

/* load.c */
/* Adds a node at the address `place.folder` + `name`. NULL, with an error, if that is taken. */
Entry *loader_add(Loader *loader, NodeKind kind, Place place, const char *name, Span span);
/* Text that is in no file, such as a Python model's SQL. Errors in it are shown at `origin`. */
Span loader_generated(Loader *loader, const char *label, const char *text, Span origin);

/* config.c */
/* Reads smelt.yml but for its hooks, and returns it. NULL if it is unreadable. */
const Yaml *config_read(Loader *loader);
/* Reports the keys of `map` that are not `known`. The `unused` ones, with a space between them, are
 * passed over: they serve another implementation's planner, and no result here depends on them. */
bool config_check_keys(const Yaml *map, const char *const *known, const char *unused,
                       Diagnostics *diags);
/* A copy of `node` with each ${VAR} replaced. */
Yaml *config_expand(Loader *loader, const Yaml *node, Diagnostics *diags);
/* `view`, `table` or `ephemeral`. */
Materialization config_materialization(const Yaml *name, Materialization fallback,
                                       Diagnostics *diags);

/* targets.c */
/* Reads every target and selects one. `config` may be NULL. */
void targets_read(Loader *loader, const Yaml *config);
/* The target that a node's `target:`, which may be NULL, picks. Never NULL. */
const Target *targets_pick(Loader *loader, const Yaml *choice);
/* How that target reads strings. Reports nothing. */
bool targets_backslash_escapes(const Loader *loader, const Yaml *choice);

/* address.c */
/* The segments of the address of `name` in a folder below a scan root. */
GPtrArray *address_segments(Arena *arena, const char *folder, const char *name);
/* `name` without "smelt." in front. */
const char *address_bare(const char *name);
/* The node of `kinds` that a name in YAML means: an address, or a last segment that is unique. */
Node *address_find(const Project *project, const char *name, NodeKinds kinds, Span span,
                   Diagnostics *diags);
/* Hints at the node of `kinds` that was probably meant by `address`. */
void address_suggest(const Project *project, Diagnostic *diagnostic, const char *address,
                     NodeKinds kinds);
/* Sets the node's relation from its address and its target. */
void address_place_table(Loader *loader, Node *node);

/* discover.c */
/* The first pass, over every scan root. It leaves Python models to python_run. */
void discover_files(Loader *loader);
/* Whether `path` would be read as a SQL file of the project, and if so its place. */
bool discover_sql_file(Loader *loader, const char *path, Place *out);

/* sql_file.c */
/* `origin` is NO_SPAN for a file, and for generated text the code that made it. */
void sql_file_read(Loader *loader, Place place, Span text, Span origin);

/* model.c */
/* The second pass for a model, but for the references in its SQL. */
void model_configure(Loader *loader, const Entry *entry);
/* The tags of the model that has, or will have, this address and frontmatter. */
GPtrArray *model_tags(Loader *loader, const char *address, const char *last_segment,
                      const Yaml *frontmatter, Diagnostics *diags);
/* Reports the keys of `models:` that fit no model, or several. */
void model_check_settings(Loader *loader);

/* data_file.c */
/* The second pass for these two kinds. A sidecar's errors become the seed's problems. */
void data_file_configure_seed(Loader *loader, const Entry *entry);
void data_file_configure_source(Loader *loader, const Entry *entry);
/* Reports a file that lists many sources, and says how to migrate. */
void data_file_refuse_aggregate(Diagnostics *diags, Location location);

/* column_list.c */
/* Reads a node's `columns:`, which may be NULL. */
void column_list_read(Loader *loader, Node *node, const Yaml *columns, Diagnostics *diags);
/* Makes a node of each test that column_list_read has met. */
void column_list_add_tests(Loader *loader);

/* check.c */
/* The second pass for a smelt.check, but for the references in its SQL. */
void check_configure(Loader *loader, const Entry *entry);

/* hooks.c */
/* The hooks of `node`, or of the run if that is NULL. */
GPtrArray *hooks_read(Loader *loader, Node *node, const Yaml *hooks, Diagnostics *diags);
MappedText *hooks_compile(Compilation *compilation, const Hook *hook);

/* references.c */
/* The table or function that a reference means, or NULL with an error. */
Node *reference_resolve(const Project *project, const Source *source, const SqlTokens *tokens,
                        SqlRange reference, Diagnostics *diags);
/* Checks the references and calls in `sql` and gives them to `node`, which may be NULL. `origin`
 * is where they are shown if the SQL is in no file. */
void references_collect(Project *project, Node *node, Span sql, Span origin, Diagnostics *diags);

/* expand.c */
/* `sql` with references written out and functions inlined. NULL on error. */
MappedText *expand_sql(Compilation *compilation, Span sql, Span origin);
/* call.c */
/* The body of the compilation's function, as a call with the name smelt_argument for each argument
 * would inline it. Those arguments are offered to `annotated` with NO_SPAN. */
MappedText *expand_function(Compilation *compilation);

/* function.c */
/* Reads a smelt.define or smelt.extern, from the function's name at `*at`, and moves past it. */
Function *function_parse(Loader *loader, const Source *source, const SqlTokens *tokens,
                         unsigned *at);
/* The index of the parameter that the word at `index` names, or -1. */
int function_parameter(const Function *function, const SqlTokens *tokens, unsigned index);
/* Matches the arguments of a call to the parameters of `node`. `callee` is the reference before the
 * call's bracket. Gives a range for each parameter, empty where its default applies, in an array
 * that the caller frees. NULL on error. */
SqlRange *function_match(const Node *node, const Source *source, const SqlTokens *tokens,
                         SqlRange callee, Diagnostics *diags);

/* unit_test.c */
#define UNIT_TEST_KEYS "name", "materialization", "description", "tags", "owner", "test"
/* Comes after the models have their references. */
void unit_test_configure(Loader *loader, const Entry *entry);

/* python.c */
/* Notes the file if it has a model. */
void python_consider(Loader *loader, Place place);
/* Adds the models of those files, running Python if the options allow it. */
void python_run(Loader *loader);
