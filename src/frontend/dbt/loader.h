/* The steps that turn a dbt project's files into a graph, in the order that load.c takes them. Each
 * does what it can with what the earlier ones left, so a broken file costs only its own nodes. */
#pragma once

#include "frontend/dbt/context/context.h"
#include "frontend/dbt/data.h"

/* A file below one of a package's model-paths, seed-paths and so on. */
typedef struct DbtFile {
    const DbtPackage *package;
    const char *path;          /* from the project's root */
    const char *relative_path; /* from that folder */
    const Yaml *contents;      /* of a properties file, rendered; NULL if it is broken */
    Diagnostics diags;         /* found on a worker thread */
} DbtFile;

typedef struct {
    const DbtFile *file;
    const char *name, *text;
} DbtDoc;

typedef struct {
    DbtProject *dbt;
    Arena *arena; /* the project's */
    Diagnostics *diags;
    unsigned workers;
    Arena **arenas;            /* one for each worker; they last as long as the project */
    GPtrArray *property_files; /* of DbtFile */
    GPtrArray *fixture_files;  /* of DbtFile */
} Loader;

/* load.c */

/* Makes `project` a dbt project that has only its root's file, unrendered, and its context. */
Loader dbt_loader_start(Project *project, Diagnostics *diags);

/* package.c */

/* Reads the root's dbt_project.yml and --vars, and leaves them unrendered. */
void dbt_read_root(Loader *loader);
/* Renders the root's file, once there is a target, and adds the installed packages. */
void dbt_read_packages(Loader *loader);
/* The folder that holds the installed packages. */
const char *dbt_install_folder(const Loader *loader);

/* profile.c */

/* Sets the target. Where the profile gives none, it is an empty DuckDB in memory. */
void dbt_read_profile(Loader *loader);

/* adapters.c */

/* Fills in `target` from one output of a profile, and adds to `visible` what templates may see. */
void dbt_read_output(Loader *loader, const Yaml *output, Target *target, Yaml *visible);

/* files.c */

/* Makes a node of each model, seed, snapshot and singular test, and gathers the macro files, docs
 * blocks, properties files and fixtures. Models and tests are not read yet. */
void dbt_find_files(Loader *loader, DbtPackage *package);
/* `folder` without a leading "./" or a trailing "/". */
const char *dbt_tidy_folder(Arena *arena, const char *folder);
/* The file's name without its folder and its ending. */
const char *dbt_file_stem(Arena *arena, const DbtFile *file);
/* A node defined in `file` and called `name`, with its id and fqn. It is not added to any list. */
DbtNode *dbt_node_new(Arena *arena, DbtKind kind, const DbtFile *file, const char *name);

/* blocks.c */

/* `{% TAG name %} body {% endTAG %}` */
typedef struct {
    const char *name;
    Span opening, body;
} DbtBlock;

/* The DbtBlocks of one tag. The text around them need not be a valid template. */
GPtrArray *dbt_find_blocks(Arena *arena, const Source *source, const char *tag, Diagnostics *diags);

/* properties.c */

/* Reads the properties files: gives nodes their entries, and adds the nodes that they define. */
void dbt_read_properties(Loader *loader);
/* Whether `list` is NULL, or a list of maps that each have a name. */
bool dbt_check_named(const Yaml *list, Diagnostics *diags);
/* Where such a map has its name. */
Span dbt_entry_span(const Yaml *entry);
/* Orders two versions of a model: as numbers if both are, else as text. */
int dbt_compare_versions(const char *left, const char *right);
/* The data tests that an entry or a column declares, under either key. */
const Yaml *dbt_declared_tests(const Yaml *entry);

/* sources.c */

void dbt_add_sources(Loader *loader);
/* Sets the source's relation, once it has its config. */
void dbt_name_source(const DbtProject *dbt, Arena *arena, DbtNode *source);
/* Makes each source that names a seed's table depend on that seed. */
void dbt_link_sources(Loader *loader);

/* generic_test.c */

/* Makes subject->tests. */
void dbt_add_generic_tests(const DbtProject *dbt, Arena *arena, DbtNode *subject);

/* parse.c */

/* Renders every node once, for its references and config, and names its relation. */
void dbt_parse_nodes(Loader *loader);
/* The same for one node, whose body is set. Its errors go to node->diags. */
void dbt_parse_one(const DbtProject *dbt, Arena *arena, DbtNode *node);
bool dbt_is_python(const DbtNode *node);
/* What `call`, a string such as "ref('a')" in the YAML of `node`, refers to. NULL if it is anything
 * but one call of ref() or source(). */
const DbtRef *dbt_parse_call(const DbtProject *dbt, Arena *arena, const DbtNode *node,
                             const Yaml *call);
/* Sets which parts of the node's relation print without quotes, by a `quoting` map or NULL. */
void dbt_set_quoting(const DbtProject *dbt, DbtNode *node, const Yaml *quoting);
/* A template that belongs to no file's node: a hook of the run, or a query. It is not parsed yet.
 */
DbtNode *dbt_operation_new(Arena *arena, const DbtPackage *package, const char *name);

/* exposures.c */

void dbt_add_exposures(Loader *loader);

/* link.c */

/* Adds the enabled nodes and the hooks of the run to the project. */
void dbt_link(Loader *loader);
/* Parses a node that stays outside the graph, and resolves its references. */
Node *dbt_link_loose(Project *project, DbtNode *from, Diagnostics *diags);
/* The node's relation as the engine knows it. */
Relation dbt_core_relation(const Project *project, const DbtNode *node);

/* order.c */

void dbt_order_nodes(Project *project);

/* settings.c */

/* Sets how the node is built, from its config. What smelt cannot do becomes one of its problems. */
void dbt_apply_settings(const Project *project, const DbtNode *from, Node *node);
/* A Hook that is compiled in the context of `owner`. */
Hook *dbt_hook_new(Arena *arena, const DbtNode *owner, const Yaml *hook);

/* unsupported.c */

/* Adds a problem for each thing about the node that smelt lacks and that would change results. */
void dbt_refuse_unsupported(const DbtProject *dbt, const DbtNode *from, Node *node);

/* data_test.c, unit_test.c */

/* Whether smelt's own query can stand for the generic test. */
bool dbt_test_is_plain(const DbtProject *dbt, const DbtGenericTest *test);
/* These run once the node has its references. */
void dbt_set_data_test(const Project *project, const DbtNode *from, Node *node);
void dbt_set_unit_test(Loader *loader, DbtNode *from, Node *node);
/* Adds a node for each unit test, and for each version of its model. */
void dbt_add_unit_tests(Loader *loader);

/* lookup.c */

/* Makes dbt->refables and dbt->sources anew. */
void dbt_index_nodes(DbtProject *dbt);
/* The node that `ref` means, by preference an enabled one; or NULL. */
DbtNode *dbt_find(const DbtProject *dbt, const DbtPackage *package, const DbtRef *ref);
/* Makes dbt->macros, once the macros are loaded. */
void dbt_index_macros(DbtProject *dbt);
/* The macro that takes the place of dbt's own `name` in a node of `package`: one of that name, or
 * one that dispatch finds for it. NULL if there is none. */
const DbtMacro *dbt_replacement(const DbtProject *dbt, const DbtPackage *package, const char *name);

/* render.c */

typedef struct {
    const DbtProject *dbt;
    Arena *arena;
    DbtScope scope;
    const DbtPackage *package;
    const char *const *kept; /* keys whose values stay as written, ending in NULL; or NULL */
    Diagnostics *diags;
} Rendering;

/* `node` with each string rendered, or itself where none has markup. A string that fails is null.
 */
const Yaml *dbt_render(const Rendering *rendering, const Yaml *node);
/* Reads and parses a YAML file that holds a map, or nothing. NULL on error. */
const Yaml *dbt_read_yaml(const DbtProject *dbt, Arena *arena, const char *path,
                          Diagnostics *diags);
bool dbt_is_template(const Yaml *node);
/* `text` as if it stood alone on the line of `origin`, so that its errors name that line. */
Span dbt_placed_text(Arena *arena, const char *text, Span origin);
