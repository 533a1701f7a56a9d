#include "project/graph.h"

typedef struct {
    unsigned depth;     /* its place on the path, from 1; 0 when it is not on it */
    unsigned next_need; /* the first that has not been visited */
    bool done;
} Visit;

static void sort_from(const Graph *graph, void *root, Visit *visits, GPtrArray *path,
                      GPtrArray *order) {
    g_ptr_array_add(path, root);
    while (path->len) {
        void *item = path->pdata[path->len - 1];
        Visit *visit = &visits[graph->index(item)];
        GPtrArray *needs = graph->needs(item);
        visit->depth = path->len;
        if (visit->next_need == list_length(needs)) {
            *visit = (Visit){.done = true};
            g_ptr_array_add(order, g_ptr_array_remove_index(path, path->len - 1));
            continue;
        }
        void *need = needs->pdata[visit->next_need];
        const Visit *other = &visits[graph->index(need)];
        if (other->depth) {
            g_ptr_array_remove_index(needs, visit->next_need);
            graph->cycle(path->pdata + other->depth - 1, path->len - other->depth + 1, graph->data);
            continue;
        }
        visit->next_need++;
        if (!other->done)
            g_ptr_array_add(path, need);
    }
}

void graph_sort(const Graph *graph, const GPtrArray *items, GPtrArray *order) {
    g_autofree Visit *visits = g_new0(Visit, graph->count);
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    LIST_EACH (void, item, items)
        if (!visits[graph->index(item)].done)
            sort_from(graph, item, visits, path, order);
}
