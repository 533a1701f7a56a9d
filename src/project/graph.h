/* Orders the items of any dependency graph, without recursion, so that depth is no limit. */
#pragma once

#include "base/arena.h"

typedef struct {
    unsigned count;
    unsigned (*index)(const void *item); /* below `count` */
    GPtrArray *(*needs)(const void *item);
    /* Told of each cycle: every item of `path` needs the next, and the last needs the first. That
     * last edge has been removed. May be NULL if there can be none. */
    void (*cycle)(void *const *path, unsigned length, void *data);
    void *data;
} Graph;

/* Appends `items` and all that they need to `order`: in the order given, as far as each can come
 * after what it needs. */
void graph_sort(const Graph *graph, const GPtrArray *items, GPtrArray *order);
