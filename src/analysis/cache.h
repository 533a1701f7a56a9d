/* What outlives one analysis: the results of slow work, and the binder's processes. An editor loads
 * the project again and again, and pays only for what has changed. Threads may share a cache. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/binder.h"
#include "base/text.h"

/* Facts and the memory behind them. It is counted, and never changes once it is shared. */
typedef struct {
    Arena *arena;
    Facts facts;
    Hash key;            /* of all that the work depended on */
    BindOutcome outcome; /* of a query */
} Finding;

Finding *finding_new(void);
void finding_release(Finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_release)

typedef struct AnalysisCache AnalysisCache;

AnalysisCache *cache_new(void);
void cache_free(AnalysisCache *cache);

/* A new reference to the last finding kept under `name`, if it has `key` or that is NULL. */
Finding *cache_find(AnalysisCache *cache, const char *name, const Hash *key);
void cache_keep(AnalysisCache *cache, const char *name, Finding *finding);

/* Binds a query in an idle process, unless the finding under `name` is for the same query. A
 * request with less than the full time that runs out of it leaves nothing behind. */
Finding *cache_bind(AnalysisCache *cache, const char *name, const BindRequest *request);

enum { BIND_CPU_MS = 2000, IMPATIENT_BIND_CPU_MS = 200 };
