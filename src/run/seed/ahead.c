#include "run/seed/ahead.h"

#include "run/seed/proofs.h"

struct SeedAhead {
    const Workspace *workspace;
    const Node *node;
    GThread *thread; /* NULL once joined */
    Seed *seed;
    Diagnostics diags;
};

static void *read_seed(void *data) {
    SeedAhead *ahead = data;
    ahead->seed = seed_open(ahead->workspace, ahead->node->path, ahead->node->seed, &ahead->diags);
    return NULL;
}

SeedAhead *seed_ahead_start(const Run *run) {
    /* A hook may write the file. */
    LIST_EACH (const Node, node, list_length(run->project->on_run_start) ? NULL : run->nodes) {
        if (node->kind != NODE_SEED || run->only_if_absent[node->index] || node->problems.errors ||
            seed_proofs_may_hold(run->seed_proofs, node))
            continue;
        SeedAhead *ahead = g_new(SeedAhead, 1);
        *ahead = (SeedAhead){.workspace = run->project->workspace, .node = node};
        ahead->thread = g_thread_new("seed", read_seed, ahead);
        return ahead;
    }
    return NULL;
}

void seed_ahead_free(SeedAhead *ahead) {
    if (!ahead)
        return;
    g_clear_pointer(&ahead->thread, g_thread_join);
    g_clear_pointer(&ahead->seed, seed_close);
    diagnostics_clear(&ahead->diags);
    g_free(ahead);
}

Seed *seed_ahead_open(Task *task) {
    SeedAhead *ahead = task->run->seed_ahead;
    const Node *node = task->node;
    if (!ahead || ahead->node != node)
        return seed_open(task->run->project->workspace, node->path, node->seed, task->diags);
    g_clear_pointer(&ahead->thread, g_thread_join);
    diagnostics_move(task->diags, &ahead->diags);
    return g_steal_pointer(&ahead->seed);
}
