/* The cache of findings, and the pool of binders. */
#include "analysis/cache.h"

#include "base/interrupt.h"

#include <string.h>

struct AnalysisCache {
    GMutex lock;
    GHashTable *findings; /* one for each name, so that the cache is as large as the project */
    GPtrArray *idle;      /* of Binder */
};

Finding *finding_new(void) {
    Finding *finding = g_atomic_rc_box_new0(Finding);
    finding->arena = arena_new();
    return finding;
}

static void finding_clear(void *pointer) {
    Finding *finding = pointer;
    diagnostics_clear(&finding->facts.diags);
    arena_free(finding->arena);
}

void finding_release(Finding *finding) {
    g_atomic_rc_box_release_full(finding, finding_clear);
}

AnalysisCache *cache_new(void) {
    AnalysisCache *cache = g_new0(AnalysisCache, 1);
    g_mutex_init(&cache->lock);
    cache->findings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)finding_release);
    cache->idle = g_ptr_array_new_with_free_func((GDestroyNotify)binder_free);
    return cache;
}

void cache_free(AnalysisCache *cache) {
    g_ptr_array_unref(cache->idle);
    g_hash_table_unref(cache->findings);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

Finding *cache_find(AnalysisCache *cache, const char *name, const Hash *key) {
    g_mutex_lock(&cache->lock);
    Finding *finding = g_hash_table_lookup(cache->findings, name);
    bool fits = finding && (!key || strcmp(finding->key.hex, key->hex) == 0);
    finding = fits ? g_atomic_rc_box_acquire(finding) : NULL;
    g_mutex_unlock(&cache->lock);
    return finding;
}

void cache_keep(AnalysisCache *cache, const char *name, Finding *finding) {
    g_mutex_lock(&cache->lock);
    g_hash_table_insert(cache->findings, g_strdup(name), g_atomic_rc_box_acquire(finding));
    g_mutex_unlock(&cache->lock);
}

static Binder *take_binder(AnalysisCache *cache) {
    g_mutex_lock(&cache->lock);
    Binder *binder =
        cache->idle->len ? g_ptr_array_steal_index(cache->idle, cache->idle->len - 1) : NULL;
    g_mutex_unlock(&cache->lock);
    return binder ? binder : binder_new();
}

static void return_binder(AnalysisCache *cache, Binder *binder) {
    g_mutex_lock(&cache->lock);
    g_ptr_array_add(cache->idle, binder);
    g_mutex_unlock(&cache->lock);
}

static Hash request_key(const BindRequest *request) {
    g_autoptr(GString) text = g_string_new(request->select);
    LIST_EACH (const BinderTable, table, request->tables)
        g_string_append_len(g_string_append_c(text, '\0'), table->columns, -1);
    return text_hash(text->str, text->len);
}

Finding *cache_bind(AnalysisCache *cache, const char *name, const BindRequest *request) {
    Hash key = request_key(request);
    Finding *finding = cache_find(cache, name, &key);
    if (finding)
        return finding;
    finding = finding_new();
    finding->key = key;
    Facts *facts = &finding->facts;
    Binder *binder = take_binder(cache);
    finding->outcome = binder_bind(binder, request, finding->arena, &facts->columns, &facts->diags);
    return_binder(cache, binder);
    facts->pending =
        finding->outcome == BIND_GAVE_UP && (request->cpu_ms < BIND_CPU_MS || interrupt_raised());
    if (!facts->pending && finding->outcome != BIND_BROKEN)
        cache_keep(cache, name, finding);
    return finding;
}
