/* Picks nodes by selectors. */
#pragma once

#include "project/project.h"

/* When a test comes along with its parents. */
typedef enum {
    INDIRECT_EAGER,
    INDIRECT_BUILDABLE,
    INDIRECT_CAUTIOUS,
    INDIRECT_EMPTY
} IndirectSelection;
/* As users write them, ending in NULL. */
extern const char *const INDIRECT_SELECTION_NAMES[];

typedef struct {
    const char *select;  /* terms apart by spaces (union) and commas (intersection); NULL is all */
    const char *exclude; /* or NULL */
    IndirectSelection indirect;
    NodeKinds kinds;
} Selector;

/* A list of the selected nodes, parents first, which the caller frees. NULL on error. */
GPtrArray *select_nodes(const Project *project, const Selector *selector, Diagnostics *diags);

/* The one node of `kinds` that `name` means, or NULL with an error. */
Node *select_one(const Project *project, const char *name, NodeKinds kinds, Diagnostics *diags);

/* Extends `marks`, by node index, to the descendants or ancestors up to `depth` steps away. */
void select_descendants(const Project *project, bool *marks, unsigned depth);
void select_ancestors(const Project *project, bool *marks, unsigned depth);
