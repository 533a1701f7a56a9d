/* What can be known of a project without touching its target: each node's columns, and what is
 * wrong with it. Seeds are typed by the seed reader, sources by their declared columns, and queries
 * by DuckDB's binder over empty tables. What cannot be known is never called an error. */
#pragma once

#include "project/project.h"

typedef enum {
    COLUMNS_UNKNOWN, /* only what the user declared, if anything; a type may be TYPE_UNKNOWN */
    COLUMNS_PARTIAL, /* these exist and have types, but there may be more */
    COLUMNS_KNOWN,
} Certainty;

/* What was found out about one node. */
typedef struct {
    Certainty certainty;
    Columns columns;       /* an engine_type is in DuckDB's words, or as the user declared it */
    const char *unchecked; /* why its SQL was not checked or its columns are unknown; or NULL */
    bool pending;          /* an impatient analysis gave up on it, or on one of its inputs */
    Diagnostics diags;     /* beyond what loading reported; includes the node's `problems` */
    int64_t rows;          /* a seed's, or -1 */
    const char **reasons;  /* a seed's, by column: why it is text, or NULL. Else NULL. */
    const char *sidecar;   /* the text that would pin a seed that has no sidecar, or NULL */
} Facts;

typedef struct Analysis Analysis;

/* Costs nothing until it is asked. The project must outlive it. */
Analysis *analysis_new(const Project *project);
/* Accepts NULL. */
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

/* Works out the facts of `node`, and first those of its ancestors, once. Never NULL; the result
 * lives as long as the analysis. Threads may call at once. */
const Facts *analysis_facts(Analysis *analysis, const Node *node);

/* Works out the facts of every node, on all cores. */
void analysis_run(Analysis *analysis);
