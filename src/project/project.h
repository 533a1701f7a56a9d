/* A loaded project: its nodes and their graph. Only a front end knows which kind of project it is;
 * where the kinds differ, it fills in Conventions. Once linked, a project is read-only and threads
 * may share it. */
#pragma once

#include "base/mapped_text.h"
#include "base/workspace.h"
#include "project/result.h"

typedef struct Project Project;
typedef struct Compilation Compilation;

typedef struct {
    const char *command;  /* "build", "seed" ... */
    const char *target;   /* or NULL for the default */
    const char *database; /* replaces a DuckDB target's file, or NULL */
    bool full_refresh;
    bool may_run_code; /* false in an editor that has not opted in: no Python */
    bool offline; /* no target will be opened, so what only a connection needs may be missing */
    /* Every flag that was given, by long name without dashes in front; a switch is "true" or
     * "false". May be NULL. */
    GHashTable *flags;
} LoadOptions;

typedef struct {
    bool stores_state;     /* state lives in the target, and others' relations need --adopt */
    bool seeds_first;      /* `build` loads every seed before any model */
    bool run_loads_seeds;  /* `run` loads the seeds that it needs and the target lacks */
    bool strict_selection; /* a selector that matches nothing is an error, not a warning */
    bool seeds_replace_views;
    bool keeps_order;      /* unless threads are asked for, models are built one at a time */
    bool movable_views;    /* references leave out the name of the DuckDB file that holds them */
    bool start_hooks_gate; /* when a hook at the start of a run fails, every node is skipped */
    bool dbt_wording;      /* result lines and the summary use the words that dbt's scripts read */
    bool writes_compiled;  /* every run leaves compiled SQL on disk, not only `compile` */
    bool compiling_may_write; /* templates can run SQL that changes the target */
    const char *cte_prefix;   /* before an ephemeral node's name in its CTE */
} Conventions;

/* What a front end does after loading. Those marked optional may be NULL. Threads call the
 * compile functions at once. */
typedef struct {
    /* The SQL of compilation->node, with each reference written by compilation_reference. */
    MappedText *(*compile)(Compilation *compilation);
    /* A hook of that node, or of the run when the node is NULL. It may come out blank. */
    MappedText *(*compile_hook)(Compilation *compilation, const Hook *hook);
    /* A node for SQL from the command line, with its references. It is not part of the graph. */
    Node *(*parse_query)(Project *project, const Source *sql, Diagnostics *diags);
    /* The nodes that `text` gives as the SQL file at its path, for an editor. They are loose, live
     * in `arena` and have the ids that the graph would give them. NULL if the file cannot be read
     * without the rest of the project. */
    GPtrArray *(*parse_file)(const Project *project, Arena *arena, const Source *text,
                             Diagnostics *diags);
    /* Optional: marks, by node index, what a selector method that the core lacks matches. */
    bool (*select)(const Project *project, const char *method, const char *value, bool *matches,
                   Diagnostics *diags);
    /* Optional: the definition of the macro that `word` names, or NO_SPAN. `package` is what
     * stands before its dot, or NULL. */
    Span (*find_macro)(const Project *project, Span word, const char *package);
    /* Optional: where compiled SQL goes, below the target folder. The caller frees it. */
    char *(*compiled_path)(const Node *node);
    /* Optional: the object that `ls` prints for a node as JSON. A new reference. */
    struct json_t *(*describe)(const Project *project, const Node *node);
    /* Optional: writes what the project's other tools read. `report` may be NULL. */
    bool (*write_artifacts)(const Project *project, const RunReport *report, Diagnostics *diags);
} Frontend;

struct Project {
    Arena *arena;
    Workspace *workspace; /* the caller's, and it outlives the project */
    LoadOptions options;
    const char *name;
    const char *target_folder; /* for generated files: "target" */
    GPtrArray *clean_paths;    /* what `clean` removes */
    GPtrArray *source_folders; /* what it must not */
    Conventions conventions;
    const Target *target;                 /* the selected one; NULL only if loading failed */
    GPtrArray *on_run_start, *on_run_end; /* of Hook */
    GPtrArray *idle_ids; /* of things outside the graph that a whole build counts; or NULL */

    GPtrArray *nodes; /* in the order of their files */
    GPtrArray *order; /* the same, parents first */
    GHashTable *by_id;

    const Frontend *frontend;
    void *frontend_data;
};

/* An empty project, for a front end to fill. */
Project *project_new(Workspace *workspace, const LoadOptions *options);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

/* Adds a node on the project's target. `id` must be new, and must outlive the project. */
Node *project_add(Project *project, NodeKind kind, const char *id);
/* A node outside the graph. */
Node *project_loose_node(Project *project, NodeKind kind, const char *id);
Node *project_node(const Project *project, const char *id);
void project_add_reference(Project *project, Node *from, Node *to, Span span);
/* The value of a flag, or NULL. */
const char *project_flag(const Project *project, const char *name);

/* Makes parents, children and the order from the references. Reports cycles with their whole
 * path, leaving their last edges out of the graph, and nodes that would be stored under one name.
 * It may be called again after references have changed. */
void project_link(Project *project, Diagnostics *diags);
/* Reports that each of `nodes` refers to the next, and the last to the first. The error is at the
 * first of those references, and the others are related to it. */
#define CYCLE_MESSAGE "the references form a cycle"
void project_report_cycle(const Node *const *nodes, unsigned length, Diagnostics *diags);
/* Reports each stored node that would overwrite a source's table. */
void project_check_sources(const Project *project, Diagnostics *diags);
