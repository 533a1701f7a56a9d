/* Shows ThreadSanitizer the order that GLib's locks, pools and counts give. They are bare futexes
 * and atomics, in a library that is not instrumented, so it would take all that they guard for a
 * race. GRWLock and GThread rest on pthreads, which it knows. */
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

void g_mutex_lock(GMutex *mutex) {
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex) {
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex) {
    __tsan_release(mutex);
    REAL(g_cond_wait)(cond, mutex);
    __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time) {
    __tsan_release(mutex);
    gboolean signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
    __tsan_acquire(mutex);
    return signalled;
}

/* Between these, a pool's own memory is not watched. */
void AnnotateIgnoreWritesBegin(const char *file, int line);
void AnnotateIgnoreWritesEnd(const char *file, int line);

typedef struct {
    GFunc func;
    void *user_data;
} PoolWork;

static void take_from_pool(void *data, void *user_data) {
    const PoolWork *work = user_data;
    __tsan_acquire(user_data);
    work->func(data, work->user_data);
    __tsan_release(user_data);
}

GThreadPool *g_thread_pool_new(GFunc func, void *user_data, int max_threads, gboolean exclusive,
                               GError **error) {
    PoolWork *work = g_memdup2(&(PoolWork){func, user_data}, sizeof *work);
    return REAL(g_thread_pool_new)(take_from_pool, work, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, void *data, GError **error) {
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    __tsan_release(pool->user_data);
    gboolean pushed = REAL(g_thread_pool_push)(pool, data, error);
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    return pushed;
}

void g_thread_pool_free(GThreadPool *pool, gboolean immediate, gboolean wait) {
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    void *work = pool->user_data;
    REAL(g_thread_pool_free)(pool, immediate, wait);
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    __tsan_acquire(work);
}

static _Thread_local GDestroyNotify clearing;

static void clear_box(void *box) {
    __tsan_acquire(box);
    if (clearing)
        clearing(box);
}

void g_atomic_rc_box_release_full(void *mem_block, GDestroyNotify clear_func) {
    clearing = clear_func;
    __tsan_release(mem_block);
    REAL(g_atomic_rc_box_release_full)(mem_block, clear_box);
}

void g_atomic_rc_box_release(void *mem_block) {
    g_atomic_rc_box_release_full(mem_block, NULL);
}

/* GLib keeps the answer under a lock of its own. */
const char *g_get_home_dir(void) {
    static GMutex first_call;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&first_call);
    return REAL(g_get_home_dir)();
}
