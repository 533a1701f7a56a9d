/* The inside of an analysis, for this folder only. */
#pragma once

#include "analysis/cache.h"

/* What is held for one node of the graph. */
typedef struct {
    GMutex lock;       /* held while the finding is made */
    gint settled;      /* atomic: the finding is there and up to date */
    Finding *finding;  /* or NULL */
    const Node *draft; /* stands in for the node since its file was edited, or NULL */
} Slot;

struct Analysis {
    const Project *project;
    AnalysisCache *cache;
    bool owns_cache;
    bool impatient;     /* see analysis_set_impatient */
    bool runs_setup;    /* hooks or a target's setup may add functions and types to the engine */
    Slot *slots;        /* by node index */
    GHashTable *files;  /* a path -> the list of the graph's nodes that it defines */
    GHashTable *drafts; /* a path -> its Draft */
};

/* The facts of a node of the graph if they are worked out, else NULL. */
const Facts *analysis_settled(const Analysis *analysis, const Node *node);
/* Works out the facts of everything that `node`, which may be loose, refers to. */
void analysis_settle_inputs(Analysis *analysis, const Node *node);

/* The front end's parse_file, or NULL in a project too broken to have one. */
GPtrArray *analysis_parse_file(const Project *project, Arena *arena, const Source *text,
                               Diagnostics *diags);

/* These fill in a new finding for a node whose inputs are settled. */
void declared_examine_seed(const Analysis *analysis, const Node *node, Finding *out);
void declared_examine_source(const Analysis *analysis, const Node *node, Finding *out);
void query_examine(const Analysis *analysis, const Node *node, Finding *out);
void annotations_examine_function(const Analysis *analysis, const Node *node, Finding *out);

/* Whether building the node runs SQL besides its own. */
bool analysis_runs_setup(const Node *node);
/* The columns that the user wrote down for the node. */
Columns declared_columns(Arena *arena, const Node *node);
/* Warns where a model's declared columns are not those that `facts` knows for certain. */
void declared_check_model(const Node *node, Facts *facts);
/* Gives `out` the facts of `from`, all but the diagnostics, and keeps their memory alive. */
void finding_borrow(Finding *out, Finding *from);
