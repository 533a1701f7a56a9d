/* An analysis in an editor, where one file changes with each keystroke and the project is loaded
 * again only now and then. One thread uses such an analysis at a time. */
#pragma once

#include "analysis/cache.h"

/* An analysis that shares work with others. The cache must outlive it. */
Analysis *analysis_new_cached(const Project *project, AnalysisCache *cache);

/* From now on, never reads a large seed or waits long for the binder. Such a node is `pending`, or
 * has the facts that another analysis last found. */
void analysis_set_impatient(Analysis *analysis);

/* A SQL file as it stands in the editor. */
typedef struct {
    Arena *arena;
    GPtrArray *nodes;  /* the loose ones that stand in for nodes of the graph */
    Diagnostics diags; /* what loading would say of the file, cycles included */
    bool complete;     /* it defines what the graph says it does, and other files see all of it */
    Hash loaded_face;  /* private: how the file looked to others before its first draft */
} Draft;

/* Reads `text` in place of the file at `path`, and forgets the facts that depend on it. The draft
 * lasts until the file's next one. NULL if the file cannot be read without the whole project. */
const Draft *analysis_edit(Analysis *analysis, const char *path, const char *text);

/* Whether the file has a draft that changes nothing for any other file. */
bool analysis_edit_is_local(const Analysis *analysis, const char *path);

/* The nodes of the graph that a file defines, or NULL. */
const GPtrArray *analysis_file_nodes(const Analysis *analysis, const char *path);
/* The draft's version of a node of the graph, if it has one, else the node. */
const Node *analysis_current(const Analysis *analysis, const Node *node);
