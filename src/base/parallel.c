#include "base/parallel.h"

#include <glib.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    size_t count;
    ParallelWork *work;
    void *data;
    atomic_size_t next_index;
    atomic_uint next_worker;
} Job;

/* g_get_num_processors counts the machine's cores, not those that a container is given. */
unsigned parallel_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static void take_work(Job *job, unsigned worker) {
    for (size_t index; (index = job->next_index++) < job->count;)
        job->work(index, worker, job->data);
}

static void *help(void *data) {
    Job *job = data;
    take_work(job, ++job->next_worker);
    return NULL;
}

void parallel_for(size_t count, unsigned workers, ParallelWork *work, void *data) {
    Job job = {.count = count, .work = work, .data = data};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (size_t i = 1; i < MIN(workers, count); i++) {
        /* A thread that cannot start leaves its share to the others. */
        GThread *thread = g_thread_try_new("worker", help, &job, NULL);
        if (thread)
            g_ptr_array_add(threads, thread);
    }
    take_work(&job, 0);
    for (unsigned i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
}
