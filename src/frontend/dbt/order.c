/* Orders nodes by depth, as dbt starts them, and then by id. A model that names a table without
 * `ref` may work only in that order. */
#include "frontend/dbt/loader.h"

#include <string.h>

typedef struct {
    unsigned depth;
    unsigned levels; /* that it puts between its parents and its children */
} Place;

/* dbt counts only what the command runs, and under `build` a node's tests come before its children.
 */
static unsigned levels_of(const Node *node, bool builds) {
    if (!builds)
        return node->kind == NODE_MODEL;
    unsigned own = node->kind != NODE_SOURCE;
    LIST_EACH (const Node, child, node->children)
        if (child->kind == NODE_DATA_TEST)
            return own + 1;
    return own;
}

/* A node of no levels is as deep as its children, so it goes first, in the order that it had. */
static int compare_places(const void *left, const void *right, void *data) {
    const Node *first = *(Node *const *)left, *second = *(Node *const *)right;
    const Place *places = data, a = places[first->index], b = places[second->index];
    if (a.depth != b.depth)
        return (int)a.depth - (int)b.depth;
    return a.levels && b.levels ? strcmp(first->id, second->id) : !!a.levels - !!b.levels;
}

void dbt_order_nodes(Project *project) {
    bool builds = g_strcmp0(project->options.command, "build") == 0;
    g_autofree Place *places = g_new0(Place, project->nodes->len);
    LIST_EACH (const Node, node, project->order) {
        Place *place = &places[node->index];
        place->levels = levels_of(node, builds);
        LIST_EACH (const Node, parent, node->parents)
            place->depth =
                MAX(place->depth, places[parent->index].depth + places[parent->index].levels);
    }
    g_ptr_array_sort_with_data(project->order, compare_places, places);
    unsigned rank = 0;
    LIST_EACH (Node, node, project->order)
        node->rank = rank++;
}
