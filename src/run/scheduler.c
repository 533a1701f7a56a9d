#include "run/scheduler.h"

#include "base/parallel.h"

typedef struct {
    unsigned waiting; /* needs that are not done */
    bool blocked, done;
} Progress;

typedef struct {
    const GPtrArray *plan;
    const Worker *worker;
    GMutex lock; /* over all below */
    GCond changed;
    Progress *progress; /* by rank */
    GTree *ready;       /* steps, earliest first */
    unsigned reported;  /* steps at the start of the plan that are done and told of */
} Scheduler;

static int earlier_first(const void *left, const void *right) {
    return (int)((const Step *)left)->rank - (int)((const Step *)right)->rank;
}

static void finish(Scheduler *scheduler, const Step *step, bool ok) {
    scheduler->progress[step->rank].done = true;
    LIST_EACH (Step, follower, step->followers) {
        Progress *progress = &scheduler->progress[follower->rank];
        progress->blocked |= !ok && !follower->forgives;
        if (--progress->waiting == 0)
            g_tree_insert(scheduler->ready, follower, NULL);
    }
    for (; scheduler->reported < scheduler->plan->len &&
           scheduler->progress[scheduler->reported].done;
         scheduler->reported++) {
        const Step *next = scheduler->plan->pdata[scheduler->reported];
        if (next->node)
            scheduler->worker->done(next->node, scheduler->worker->data);
    }
    g_cond_broadcast(&scheduler->changed);
}

static void work(size_t index G_GNUC_UNUSED, unsigned thread, void *data) {
    Scheduler *scheduler = data;
    g_mutex_lock(&scheduler->lock);
    while (scheduler->reported < scheduler->plan->len) {
        GTreeNode *first = g_tree_node_first(scheduler->ready);
        if (!first) {
            g_cond_wait(&scheduler->changed, &scheduler->lock);
            continue;
        }
        const Step *step = g_tree_node_key(first);
        g_tree_remove(scheduler->ready, step);
        bool ok = !scheduler->progress[step->rank].blocked;
        if (step->node) {
            g_mutex_unlock(&scheduler->lock);
            ok = scheduler->worker->take(step->node, !ok, thread, scheduler->worker->data);
            g_mutex_lock(&scheduler->lock);
        }
        finish(scheduler, step, ok);
    }
    g_mutex_unlock(&scheduler->lock);
}

void scheduler_run(const GPtrArray *plan, unsigned threads, const Worker *worker) {
    g_autofree Progress *progress = g_new0(Progress, plan->len);
    g_autoptr(GTree) ready = g_tree_new(earlier_first);
    Scheduler scheduler = {.plan = plan, .worker = worker, .progress = progress, .ready = ready};
    g_mutex_init(&scheduler.lock);
    g_cond_init(&scheduler.changed);
    LIST_EACH (Step, step, plan) {
        progress[step->rank].waiting = list_length(step->needs);
        if (!progress[step->rank].waiting)
            g_tree_insert(ready, step, NULL);
    }
    parallel_for(threads, threads, work, &scheduler);
    g_cond_clear(&scheduler.changed);
    g_mutex_clear(&scheduler.lock);
}
