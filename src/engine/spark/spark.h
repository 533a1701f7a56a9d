/* What the files of the Spark module share.
 *
 * All sessions of an engine use one session on the server. Each of Spark's caches the list of a
 * table's files for itself, so with several, one worker would read what another has replaced. */
#pragma once

#include "engine/engine.h"
#include "engine/spark/grpc.h"

#include "connect.pb-c.h"

#include <stdatomic.h>

typedef struct {
    Engine base;
    Arena *arena;
    Address address;
    Pb__User user;
    char *session_id;
    char *server_session_id; /* by which a server that has restarted knows to refuse us */
} SparkEngine;

typedef struct {
    Session base;
    Channel channel;
    char *upload_view; /* the temporary view through which its rows go */
    atomic_bool interrupted;
} SparkSession;

extern const EngineOps smelt_engine;

static inline SparkSession *spark_session(Session *session) {
    return (SparkSession *)session;
}
static inline SparkEngine *spark_engine(const Session *session) {
    return (SparkEngine *)session->engine;
}

/* connection.c */
Engine *spark_open(const Target *target, EngineAccess access, Diagnostics *diags);
bool spark_close(Engine *engine, Diagnostics *diags);
Session *spark_connect(Engine *engine, Diagnostics *diags);
void spark_disconnect(Session *session);
void spark_interrupt(Session *session);
/* `prefix` and random letters, as a name that nothing else has. The caller frees it. */
char *spark_unique_name(const char *prefix);

/* operation.c: one request at work on the server. */
typedef struct Operation Operation;

/* `sql` must outlast the operation. */
Operation *operation_start(Session *session, const char *sql);
/* Stops the server's work, if it is not done. Accepts NULL. */
void operation_close(Operation *operation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Operation, operation_close)
/* The next part of the result: an Arrow IPC stream that lasts until the next call, or at the end
 * one without bytes. */
bool operation_next(Operation *operation, ProtobufCBinaryData *out, Diagnostics *diags);

/* Runs one statement: `head`, then unless it is NULL the caller's `select`, in which errors are
 * placed. */
bool spark_run(Session *session, const char *head, const char *select, Diagnostics *diags);
/* Runs statements, each with its semicolon, as one request, which the server carries through even
 * if this process dies. It ignores Ctrl-C, and stops at the first that fails. */
bool spark_commit(Session *session, const char *statements, Diagnostics *diags);
/* Makes an Arrow IPC stream the contents of the session's upload_view. */
bool spark_upload(Session *session, const GByteArray *stream, Diagnostics *diags);

/* result.c: runs one statement. While a column is TYPE_OTHER, no batch can be read. */
BatchStream *spark_result(Session *session, const char *sql, Diagnostics *diags);
/* Makes such a stream fail on a value that only Spark can hold. */
void spark_result_for_export(BatchStream *result);

/* query.c */
bool spark_execute(Session *session, const char *sql, int64_t *rows, Diagnostics *diags);
bool spark_query(Session *session, const char *sql, RowSink *sink, Diagnostics *diags);
bool spark_describe(Session *session, const char *select, Arena *arena, Columns *out,
                    Diagnostics *diags);
BatchStream *spark_read(Session *session, const char *select, Diagnostics *diags);
/* Fails unless the first `count` columns of an answer are there and hold no NULL. */
bool spark_check_cells(const Rows *rows, unsigned count, Diagnostics *diags);

/* catalog.c */
#define STAGED_PREFIX "smelt__new_"
#define BACKUP_PREFIX "smelt__old_"
/* Marks a partitioned table until the catalog has been told where its renamed folders are. */
#define MOVING_PROPERTY "smelt.moving"

typedef struct {
    CatalogEntry entry;
    const char *partition_columns; /* "`a`, `b`", or NULL */
    bool overwrites_dynamically; /* INSERT OVERWRITE keeps the partitions that it does not write */
    bool moving;
} SparkEntry;

GPtrArray *spark_list(Session *session, Relation schema, Arena *arena, Diagnostics *diags);
/* A list of SparkEntry for the names in `schema` that match a pattern of SHOW TABLES. `missing`,
 * which may be NULL, is set if there is no such schema. */
GPtrArray *spark_entries(Session *session, Relation schema, const char *pattern, Arena *arena,
                         bool *missing, Diagnostics *diags);
/* The entry called `name`, or NULL. */
const SparkEntry *spark_find_entry(const GPtrArray *entries, const char *name);
/* "'smelt.state' = '...'", for TBLPROPERTIES. */
const char *spark_state_property(Arena *arena, const char *state);

/* swap.c: new contents that wait under a name of their own, and then take the relation's. */
typedef struct {
    Session *session;
    Arena *arena;
    Relation relation;
    RelationKind kind;
    bool partitioned;
    const char *sql; /* the name that they wait under */
} Staged;

Staged staged_new(Session *session, Arena *arena, Relation relation, RelationKind kind);
/* Puts the contents in place of the relation, which is of the kind `old`. */
bool staged_swap(const Staged *staged, RelationKind old, Diagnostics *diags);
/* Drops the contents, if they are there and the server can be reached. */
void staged_discard(const Staged *staged);
bool spark_prepare(Session *session, Relation schema, bool stores_state, Diagnostics *diags);

/* replace.c */
bool spark_replace(Session *session, const Replacement *replacement, int64_t *rows,
                   Diagnostics *diags);
bool spark_overwrite(Session *session, const Overwrite *overwrite, int64_t *rows,
                     Diagnostics *diags);

/* load.c: creates the staged table, with `clauses` after its columns, and fills it. */
bool spark_load(const Staged *staged, const char *clauses, BatchStream *stream, int64_t *rows,
                Diagnostics *diags);
