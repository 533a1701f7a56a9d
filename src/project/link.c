/* Turns the nodes' references into a graph, and checks it. */
#include "project/graph.h"
#include "project/project.h"

/* A tangle can hold as many cycles as it has edges, and the first few say enough. */
enum { REPORTED_CYCLE_LIMIT = 20 };

typedef struct {
    Diagnostics *diags;
    unsigned count;
} Cycles;

static unsigned node_index(const void *node) {
    return ((const Node *)node)->index;
}

static GPtrArray *node_parents(const void *node) {
    return ((const Node *)node)->parents;
}

static Span reference_span(const Node *from, const Node *to) {
    LIST_EACH (Reference, reference, from->references)
        if (reference->node->index == to->index && reference->span.source)
            return reference->span;
    return from->span;
}

void project_report_cycle(const Node *const *nodes, unsigned length, Diagnostics *diags) {
    g_autoptr(GString) route = g_string_new(nodes[0]->name);
    for (unsigned i = 1; i <= length; i++)
        g_string_append_printf(route, " -> %s", nodes[i % length]->name);
    Diagnostic *error = diag_error(diags, reference_span(nodes[0], nodes[1 % length]),
                                   CYCLE_MESSAGE ": %s", route->str);
    for (unsigned i = 1; i < MIN(length, REPORTED_CYCLE_LIMIT); i++) {
        const Node *next = nodes[(i + 1) % length];
        diag_relate(error, reference_span(nodes[i], next), "\"%s\" refers to \"%s\" here",
                    nodes[i]->name, next->name);
    }
}

static void report_cycle(void *const *path, unsigned length, void *data) {
    Cycles *cycles = data;
    if (cycles->count++ < REPORTED_CYCLE_LIMIT)
        project_report_cycle((const Node *const *)path, length, cycles->diags);
}

static void find_parents(Project *project) {
    g_autofree Node **last_child = g_new0(Node *, project->nodes->len);
    LIST_EACH (Node, node, project->nodes) {
        node->parents = node->children = NULL;
        LIST_EACH (Reference, reference, node->references) {
            if (last_child[reference->node->index] != node)
                arena_append(project->arena, &node->parents, reference->node);
            last_child[reference->node->index] = node;
        }
    }
}

/* Equal for two nodes that are stored in one place. */
static const char *storage_key(Arena *arena, const Node *node) {
    const Target *target = node->target;
    return arena_printf(arena, "%s\n%s", target_database_key(target),
                        dialect_relation_key(target->dialect, arena, node->relation));
}

static Diagnostic *report_clash(const Node *node, const Node *other, const char *what,
                                Diagnostics *diags) {
    return diag_at(diags, SEVERITY_ERROR, node_location(node), "\"%s\" (%s) %s \"%s\" (%s): %s.%s",
                   node->name, node->path, what, other->name, other->path, node->relation.schema,
                   node->relation.name);
}

static GHashTable *find_stored(const Project *project, Arena *arena, Diagnostics *diags) {
    GHashTable *stored = arena_string_map(arena);
    LIST_EACH (Node, node, project->nodes) {
        if (!node_is_stored(node) || !node->target || !node->relation.name)
            continue;
        const char *key = storage_key(arena, node);
        const Node *other = g_hash_table_lookup(stored, key);
        if (other)
            diag_hint(report_clash(node, other, "has the same table name as", diags),
                      "rename one of them");
        else
            g_hash_table_insert(stored, (char *)key, node);
    }
    return stored;
}

void project_link(Project *project, Diagnostics *diags) {
    find_parents(project);
    Cycles cycles = {diags, 0};
    Graph graph = {project->nodes->len, node_index, node_parents, report_cycle, &cycles};
    g_ptr_array_set_size(project->order, 0);
    graph_sort(&graph, project->nodes, project->order);
    unsigned rank = 0;
    LIST_EACH (Node, node, project->order) {
        node->rank = rank++;
        LIST_EACH (Node, parent, node->parents)
            arena_append(project->arena, &parent->children, node);
    }
    g_autoptr(Arena) arena = arena_new();
    find_stored(project, arena, diags);
}

void project_check_sources(const Project *project, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    GHashTable *stored = NULL;
    LIST_EACH (Node, source, project->nodes) {
        if (source->kind != NODE_SOURCE || !source->target || !source->relation.name)
            continue;
        stored = stored ? stored : find_stored(project, arena, NULL);
        const Node *node = g_hash_table_lookup(stored, storage_key(arena, source));
        if (node)
            diag_hint(report_clash(node, source, "would overwrite the table of the source", diags),
                      "rename one of them");
    }
}
