/* What can be known of a project without touching its target: each node's columns, and what is
 * wrong with it. Seeds are typed by the seed reader, sources by their declared columns, and queries
 * by DuckDB's binder over empty tables. What cannot be known is never called an error. */
#pragma once

#include "project/project.h"

#define UNPINNED_SEED_MESSAGE "Seed schema is inferred and may drift if the CSV changes — pin it"

typedef enum {
    COLUMNS_UNKNOWN, /* only what the user declared, and names read off the SQL, if any */
    COLUMNS_PARTIAL, /* these exist, but there may be more, and some may have no type */
    COLUMNS_KNOWN,
} Certainty;

/* What was found out about one node. */
typedef struct {
    Certainty certainty;
    Columns columns;       /* an engine_type is in DuckDB's words, or as the user declared it */
    const char **untyped;  /* by column: DuckDB's type for a bare NULL that a view passes on, or
                              NULL. May be NULL. */
    bool approximate;      /* the types are DuckDB's, for SQL that runs on another engine */
    const char *unchecked; /* why its SQL was not checked or its columns are unknown; or NULL */
    bool pending;          /* an impatient analysis gave up on it */
    Diagnostics diags;     /* beyond what loading reported; includes the node's `problems` */
    int64_t rows;          /* a seed's */
    const char **reasons;  /* a seed's, by column: why it is text, or NULL. Else NULL. */
    const char *sidecar;   /* the text that would pin a seed, or NULL */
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

/* Works out the facts of every node of `kinds`, on all cores, unless `cancel`, an atomic flag that
 * may be NULL, is raised first. False then, and after an interrupt. */
bool analysis_run(Analysis *analysis, NodeKinds kinds, const gint *cancel);

/* Adds the diagnostics of `nodes` to those that loading left in `diags`, without repeating any,
 * and sorts them all by place. A note marks each place where checking had to stop. */
void analysis_report(Analysis *analysis, const GPtrArray *nodes, Diagnostics *diags);

/* Says how far a node's columns can be relied on, or NULL if they are exact. */
const char *analysis_caveat(Arena *arena, const Facts *facts);
