/* A bounded, ordered queue of work. It uses POSIX threads, whose locks ThreadSanitizer can see. */
#include "seed/ahead.h"

#include <pthread.h>
#include <stdbool.h>

struct Ahead {
    ParallelWork *work;
    void *data;
    unsigned window, thread_count;
    pthread_t *threads;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t job_done, slot_free;
    size_t count, begun, released;
    bool *done;       /* for each slot */
    unsigned workers; /* that have taken a number */
};

/* Does the next job, if its slot is free. The lock is held before and after. */
static bool do_job(Ahead *ahead, unsigned worker) {
    if (ahead->begun >= MIN(ahead->count, ahead->released + ahead->window))
        return false;
    size_t job = ahead->begun++;
    pthread_mutex_unlock(&ahead->lock);
    ahead->work(job, worker, ahead->data);
    pthread_mutex_lock(&ahead->lock);
    ahead->done[job % ahead->window] = true;
    pthread_cond_signal(&ahead->job_done);
    return true;
}

static void *help(void *data) {
    Ahead *ahead = data;
    pthread_mutex_lock(&ahead->lock);
    unsigned worker = ++ahead->workers;
    while (ahead->begun < ahead->count)
        if (!do_job(ahead, worker))
            pthread_cond_wait(&ahead->slot_free, &ahead->lock);
    pthread_mutex_unlock(&ahead->lock);
    return NULL;
}

Ahead *ahead_start(size_t count, unsigned window, unsigned helpers, ParallelWork *work,
                   void *data) {
    Ahead *ahead = g_new(Ahead, 1);
    *ahead = (Ahead){.work = work,
                     .data = data,
                     .window = window,
                     .threads = g_new(pthread_t, helpers),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .job_done = PTHREAD_COND_INITIALIZER,
                     .slot_free = PTHREAD_COND_INITIALIZER,
                     .count = count,
                     .done = g_new0(bool, window)};
    /* If a thread cannot start, the others and the consumer do its share. */
    while (ahead->thread_count < helpers &&
           pthread_create(&ahead->threads[ahead->thread_count], NULL, help, ahead) == 0)
        ahead->thread_count++;
    return ahead;
}

void ahead_wait(Ahead *ahead) {
    pthread_mutex_lock(&ahead->lock);
    while (!ahead->done[ahead->released % ahead->window])
        if (!do_job(ahead, 0))
            pthread_cond_wait(&ahead->job_done, &ahead->lock);
    pthread_mutex_unlock(&ahead->lock);
}

void ahead_release(Ahead *ahead) {
    pthread_mutex_lock(&ahead->lock);
    ahead->done[ahead->released++ % ahead->window] = false;
    pthread_cond_signal(&ahead->slot_free);
    pthread_mutex_unlock(&ahead->lock);
}

void ahead_stop(Ahead *ahead) {
    pthread_mutex_lock(&ahead->lock);
    ahead->count = 0;
    pthread_cond_broadcast(&ahead->slot_free);
    pthread_mutex_unlock(&ahead->lock);
    for (unsigned i = 0; i < ahead->thread_count; i++)
        pthread_join(ahead->threads[i], NULL);
    g_free(ahead->threads);
    g_free(ahead->done);
    g_free(ahead);
}
