/* One node's turn on a worker thread: what every way of building a node has in common. */
#pragma once

#include "project/compile.h"
#include "run/connections.h"
#include "run/partitions/time_ranges.h"
#include "run/run.h"

struct Run {
    Arena *arena; /* not for tasks, which run side by side */
    const Project *project;
    const RunOptions *options;
    RunObserver *observer;
    GMutex observer_lock;
    Connections *connections;
    GPtrArray *nodes;      /* what is run, parents first */
    bool *selected;        /* the same, by node index */
    bool *only_if_absent;  /* by node index: a seed that is here because of load_seeds */
    bool *sees_partitions; /* by node index: it is, or lies below, a model with partitions */
    TimeRange range;       /* of partitions to rebuild */
    /* By node index. A task writes its own and may read those of its ancestors. */
    NodeResult *results;
    RunReport report;
    gint stopping;     /* atomic: what has not started is skipped */
    gint ran_user_sql; /* atomic: a hook or template has run SQL, which may have changed anything */
    struct SeedProofs *seed_proofs;
    struct SeedAhead *seed_ahead;
    struct Transfers *transfers;
    struct Analysis *analysis; /* types the inputs of unit tests; NULL if the run has none */
};

typedef struct Task {
    Run *run;
    const Node *node; /* NULL for the run's own hooks */
    NodeResult *result;
    Diagnostics *diags; /* the result's */
    Arena *arena;       /* dies with the task */
    unsigned worker;
    /* What the task has stored, to be remembered once it commits. */
    RelationKind stored_kind;
    const char *stored_state;
    bool stored_anew;    /* and not as new rows for the table that was there */
    GPtrArray *user_sql; /* what its hooks and templates have run */
    /* If set, has the last word on what was built, after the hooks and before the commit. */
    bool (*verify)(struct Task *task);
} Task;

/* Starts `result` afresh. task_end gives it a status, unless it has one, and frees the task. */
Task task_begin(Run *run, const Node *node, NodeResult *result, unsigned worker);
void task_end(Task *task, bool ok);

/* This worker's session on the node's target. NULL on error. */
Session *task_session(Task *task);
const Dialect *task_dialect(const Task *task);
/* The node's relation as SQL. */
const char *task_relation(Task *task);

bool task_full_refresh(const Task *task);
void task_progress(Task *task, double fraction);
/* Sets the few words on the node's line of output. */
void task_note(Task *task, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* An arena that lives as long as the result, for its sample. */
Arena *task_result_arena(Task *task);

/* A compilation of the node that can reach the target and reads other engines' tables from copies.
 * Its `data` is the task. */
Compilation task_compilation(Task *task);
/* Takes over what such a compilation gave, which may be NULL, until the task ends. */
const MappedText *task_keep_compiled(Task *task, const Compilation *compilation, MappedText *sql);
/* Records that a hook or a template has run `sql`, which must last as long as the task. */
void task_ran_user_sql(Task *task, const char *sql);
/* Compiles the node and records the SQL in its result. The text dies with the task. */
const MappedText *task_compile(Task *task, bool incremental);
/* Runs SQL that is or holds the user's, and places any error in their file. */
bool task_execute(Task *task, const MappedText *sql, int64_t *rows);
/* The same for a query in `session`, whose first `limit` rows go into `arena`. NULL on error. */
Rows *task_rows(Task *task, Session *session, const MappedText *sql, size_t limit, Arena *arena);
/* Places the errors of an engine call on `sql`, which may be NULL. Returns `ok`. */
bool task_locate(Task *task, const MappedText *sql, bool ok);

/* The columns that the node's relation has now. */
bool task_columns(Task *task, Columns *out);
/* What has the name of any node now. */
bool task_lookup(Task *task, const Node *node, CatalogEntry *out);
/* The state for a relation with this definition, or NULL where the project stores none. */
const char *task_state(Task *task, const char *definition);
/* What has the node's name now. Fails if that is someone else's and may not be replaced. */
bool task_existing(Task *task, CatalogEntry *out);
/* A replacement of the node's relation, lacking only its contents. Its state marks it as smelt's
 * where the project stores state. */
Replacement task_replacement(Task *task, RelationKind kind, CatalogEntry existing);
/* Carries it out, with `select` as its contents unless that is NULL, and counts the rows. */
bool task_replace(Task *task, Replacement *replacement, const MappedText *select);

/* `report` is for the hooks at the end of a run. */
bool task_run_hook(Task *task, const Hook *hook, const RunReport *report);

/* Calls `build` between the node's hooks, in one transaction where the engine has them, and applies
 * the node's grants and descriptions. */
typedef bool TaskBuild(Task *task, void *data);
bool task_transact(Task *task, TaskBuild *build, void *data);

/* The ways of running a node. Each returns false on an error; a test that ran sets its status. */
bool seed_run(Task *task);
bool model_run(Task *task);
bool partitions_run(Task *task);
bool merge_run(Task *task);
bool snapshot_run(Task *task);
bool data_test_run(Task *task);
bool unit_test_run(Task *task);
