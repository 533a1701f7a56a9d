/* One thing in a project: what a front end has read, in terms that fit both kinds of project.
 * A node and all that it points to live in the project's arena. Lists may be NULL when empty. */
#pragma once

#include "base/diagnostic.h"
#include "engine/target.h"

typedef enum {
    NODE_SOURCE,
    NODE_SEED,
    NODE_MODEL,
    NODE_SNAPSHOT,
    NODE_DATA_TEST,
    NODE_UNIT_TEST,
    NODE_FUNCTION,
    NODE_EXPOSURE, /* something outside the project that reads its parents */
    NODE_KIND_COUNT,
} NodeKind;

/* A set of kinds. */
typedef unsigned NodeKinds;
#define KIND(kind) (1U << (kind))
#define TEST_KINDS (KIND(NODE_DATA_TEST) | KIND(NODE_UNIT_TEST))
#define ALL_KINDS (KIND(NODE_KIND_COUNT) - 1)

typedef enum {
    MATERIALIZE_NONE,
    MATERIALIZE_VIEW,
    MATERIALIZE_TABLE,
    MATERIALIZE_EPHEMERAL,
    MATERIALIZE_PARTITIONS, /* incremental by ranges of time: see Partitioning */
    MATERIALIZE_MERGE,      /* incremental by rows that the SQL picks: see Merging */
    MATERIALIZE_SNAPSHOT,
} Materialization;

typedef enum { REFRESH_ON_REQUEST, REFRESH_ALWAYS, REFRESH_NEVER } FullRefresh;

typedef struct Node Node;

/* The index of a node that is not part of the graph. */
#define LOOSE_INDEX UINT_MAX

/* One mention of another node. */
typedef struct {
    Node *node;
    Span span;
} Reference;

/* What the user wrote about a column. */
typedef struct {
    const char *name;
    Span span;
    const char *type; /* as written, or NULL */
    const char *description;
} ColumnInfo;

typedef struct {
    Span span;
    const char *sql; /* as written: the front end compiles it */
    bool outside_transaction;
    bool needs_new_table; /* it is left out where rows go into the table that was there */
    void *frontend;
} Hook;

#define EXPORTED_ROWS "temp.main._smelt_exported"

typedef struct {
    const char *privilege;
    GPtrArray *grantees;
} Grant;

struct Node {
    NodeKind kind;
    unsigned index;      /* in the project's list */
    unsigned rank;       /* in the project's order */
    const char *id;      /* unique in the project: an address, or dbt's unique_id */
    const char *name;    /* as people say it: "staging.orders", or dbt's "orders" */
    const char *package; /* or NULL */
    GPtrArray *fqn;      /* the segments that selectors match */
    const char *path;    /* its file */
    Span span;           /* where it is defined; NO_SPAN for a seed */
    Span body;           /* its SQL as written, or NO_SPAN */
    const char *description, *owner;
    GPtrArray *tags;
    GPtrArray *columns; /* of ColumnInfo */
    bool columns_open;  /* a source's table may have more columns than are declared */

    Materialization materialization;
    FullRefresh full_refresh;
    const Target *target;
    Relation relation; /* its name is NULL where nothing is stored */
    GPtrArray *pre_hooks, *post_hooks;
    /* For a view of files, or NULL. Compiling it writes the rows of EXPORTED_ROWS to the files, and
     * gives the query that reads them. */
    const Hook *exporter;
    GPtrArray *grants; /* of Grant */
    bool persist_description, persist_column_descriptions;
    const char *sql_header; /* run in the node's session before it is built, or NULL */

    /* Set according to kind and materialization. */
    struct SeedSettings *seed;
    const char *sidecar_path; /* where a seed's sidecar is or would be; NULL if it can have none */
    struct DataTest *data_test;
    struct UnitTest *unit_test;
    struct Function *function; /* NULL if the declaration is malformed */
    struct Partitioning *partitioning;
    struct Merging *merging;
    struct Snapshot *snapshot;

    GPtrArray *references;         /* of Reference, in source order */
    GPtrArray *parents, *children; /* of Node, without repeats; made by project_link */
    /* Why this node cannot be built. Unlike a project's own errors, these fail the node alone. */
    Diagnostics problems;
    void *frontend;
};

/* "seed", "model", "test", "unit_test" ... */
const char *node_kind_name(NodeKind kind);
/* "view", "table", "incremental" ...; NULL for MATERIALIZE_NONE. */
const char *node_materialization_name(const Node *node);
/* The node's span, or for a seed its file. */
Location node_location(const Node *node);

static inline bool node_is(const Node *node, NodeKinds kinds) {
    return KIND(node->kind) & kinds;
}
/* The end of its fqn: "orders" for staging.orders. */
static inline const char *node_last_segment(const Node *node) {
    return list_length(node->fqn) ? node->fqn->pdata[node->fqn->len - 1] : node->name;
}
/* Whether building the node makes a table or view. */
static inline bool node_is_stored(const Node *node) {
    return node->materialization != MATERIALIZE_NONE &&
           node->materialization != MATERIALIZE_EPHEMERAL;
}
static inline bool node_has_hooks(const Node *node) {
    return list_length(node->pre_hooks) || list_length(node->post_hooks);
}

/* Whether it is built from nothing: as `requested`, unless its own setting says otherwise. */
static inline bool node_is_refreshed(const Node *node, bool requested) {
    return node->full_refresh == REFRESH_ON_REQUEST ? requested
                                                    : node->full_refresh == REFRESH_ALWAYS;
}
