#include "run/plan.h"

#include "project/graph.h"
#include "project/unit_test.h"

/* A node is two steps: its own, and one that is done when it has passed its tests too. */
typedef struct {
    Step built, trusted;
    unsigned reached_by; /* the search that last came here */
    const Node *test;    /* the test whose parents are being counted, */
    unsigned ancestors;  /* and how many of them lie above this node */
} NodeSteps;

typedef struct {
    const Project *project;
    const bool *selected;
    Arena *arena;
    NodeSteps *of; /* by node index */
    unsigned searches;
} Planner;

static void add_need(Planner *planner, Step *step, Step *need) {
    arena_append(planner->arena, &step->needs, need);
    arena_append(planner->arena, &need->followers, step);
}

static void need_trusted_parents(Planner *planner, Step *step, const Node *node) {
    LIST_EACH (Node, parent, node->parents)
        add_need(planner, step, &planner->of[parent->index].trusted);
}

static bool runs_before_its_model(const Planner *planner, const Node *node) {
    return node->unit_test && node->unit_test->model && planner->selected[node->index];
}

/* Counts `parent`, one of the test's, on each node below it, and lists those nodes. */
static void count_below(Planner *planner, const Node *test, const Node *parent, GPtrArray *below) {
    unsigned search = ++planner->searches;
    g_ptr_array_set_size(below, 0);
    for (unsigned next = 0; parent; parent = next < below->len ? below->pdata[next++] : NULL) {
        LIST_EACH (Node, child, parent->children) {
            NodeSteps *steps = &planner->of[child->index];
            if (steps->reached_by == search || node_is(child, TEST_KINDS))
                continue;
            steps->reached_by = search;
            steps->ancestors = steps->test == test ? steps->ancestors + 1 : 1;
            steps->test = test;
            g_ptr_array_add(below, child);
        }
    }
}

static bool is_below_all_parents(const Planner *planner, const Node *node, const Node *test) {
    const NodeSteps *steps = &planner->of[node->index];
    return steps->test == test && steps->ancestors == test->parents->len;
}

/* A test with several parents holds back only what descends from all of them. */
static void guard_common_descendants(Planner *planner, const Node *test) {
    g_autoptr(GPtrArray) below = g_ptr_array_new();
    LIST_EACH (Node, parent, test->parents)
        count_below(planner, test, parent, below);
    LIST_EACH (Node, node, below) {
        bool first = is_below_all_parents(planner, node, test);
        LIST_EACH (Node, parent, first ? node->parents : NULL)
            first &= !is_below_all_parents(planner, parent, test);
        if (first)
            add_need(planner, &planner->of[node->index].built, &planner->of[test->index].built);
    }
}

/* The parent of a test that reads all its other parents, if there is one. What descends from that
 * one descends from them all, so no search is needed. */
static const Node *lowest_parent(const Node *test) {
    const Node *lowest = test->parents->pdata[0];
    LIST_EACH (Node, parent, test->parents)
        lowest = parent->rank > lowest->rank ? parent : lowest;
    LIST_EACH (Node, parent, test->parents)
        if (parent != lowest &&
            !(lowest->parents && g_ptr_array_find(lowest->parents, parent, NULL)))
            return NULL;
    return lowest;
}

static void link_data_test(Planner *planner, const Node *test, bool builds) {
    Step *step = &planner->of[test->index].built;
    LIST_EACH (Node, parent, test->parents)
        add_need(planner, step, &planner->of[parent->index].built);
    if (!builds || !planner->selected[test->index] || !list_length(test->parents))
        return;
    const Node *lowest = lowest_parent(test);
    if (lowest)
        add_need(planner, &planner->of[lowest->index].trusted, step);
    else
        guard_common_descendants(planner, test);
}

static void link_node(Planner *planner, const Node *node, bool builds) {
    NodeSteps *steps = &planner->of[node->index];
    if (node->kind == NODE_DATA_TEST) {
        link_data_test(planner, node, builds);
    } else if (builds && runs_before_its_model(planner, node)) {
        need_trusted_parents(planner, &steps->built, node->unit_test->model);
        add_need(planner, &planner->of[node->unit_test->model->index].built, &steps->built);
    } else {
        need_trusted_parents(planner, &steps->built, node);
    }
    add_need(planner, &steps->trusted, &steps->built);
}

static void put_seeds_first(Planner *planner, Step *seeds_done) {
    LIST_EACH (Node, node, planner->project->order) {
        Step *step = &planner->of[node->index].built;
        if (step->node && node->kind == NODE_SEED && !list_length(node->parents))
            add_need(planner, seeds_done, step);
        else if (step->node && node->kind == NODE_MODEL)
            add_need(planner, step, seeds_done);
    }
}

static unsigned step_index(const void *step) {
    return ((const Step *)step)->index;
}

static GPtrArray *step_needs(const void *step) {
    return ((const Step *)step)->needs;
}

GPtrArray *plan_make(const Project *project, const bool *selected, Arena *arena) {
    unsigned count = project->nodes->len;
    Planner planner = {project, selected, arena, arena_array(arena, NodeSteps, count), 0};
    Step *seeds_done = arena_create(arena, Step);
    *seeds_done = (Step){.index = 2 * count, .forgives = true};
    GPtrArray *goals = arena_list(arena);
    g_ptr_array_add(goals, seeds_done);
    /* Tests hold nothing back in a run that builds nothing: there every test has its turn. */
    bool builds = false;
    LIST_EACH (Node, node, project->order) {
        NodeSteps *steps = &planner.of[node->index];
        steps->built =
            (Step){.index = 2 * node->index, .node = selected[node->index] ? node : NULL};
        steps->trusted.index = 2 * node->index + 1;
        builds |= selected[node->index] && !node_is(node, TEST_KINDS);
        g_ptr_array_add(goals, &steps->trusted);
    }
    LIST_EACH (Node, node, project->order)
        link_node(&planner, node, builds);
    if (project->conventions.seeds_first)
        put_seeds_first(&planner, seeds_done);
    GPtrArray *steps = arena_list(arena);
    graph_sort(&(Graph){.count = 2 * count + 1, .index = step_index, .needs = step_needs}, goals,
               steps);
    for (unsigned rank = 0; rank < steps->len; rank++)
        ((Step *)steps->pdata[rank])->rank = rank;
    return steps;
}
