/* What the files of the PostgreSQL module share. Functions that fill a slot of EngineOps have
 * their contracts in engine.h. */
#pragma once

#include "base/calendar.h"
#include "engine/engine.h"

#include <libpq-fe.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

/* PostgreSQL counts from the year 2000, and batches from 1970. */
#define PG_EPOCH_DAYS 10957
#define PG_EPOCH_MICROS (PG_EPOCH_DAYS * MICROS_PER_DAY)

/* The first half of each advisory lock's key. */
enum {
    PG_WRITER_LOCK = 0x736d6c74,
    PG_REBUILD_LOCK,
    PG_FOREIGN_KEY_LOCK,
    PG_SESSIONS_LOCK,
    PG_RUN_LOCK,
};

typedef struct {
    Session base;
    PGconn *connection;
    PGcancel *cancel;
    bool read_only;
    struct Attachments *unsettled;      /* what `settle` will restore, or NULL */
    struct Dependents *unsettled_views; /* the same */
    GHashTable *load_stamps;            /* a table's SQL name -> its stamp from pg_stamp_load */
} PgSession;

static inline PgSession *pg_session(Session *session) {
    return (PgSession *)session;
}
static inline PGconn *pg_connection(Session *session) {
    return pg_session(session)->connection;
}
static inline bool pg_is_true(const PGresult *result, int row, int column) {
    return *PQgetvalue(result, row, column) == 't';
}
static inline int64_t pg_integer(const PGresult *result, int row, int column) {
    return g_ascii_strtoll(PQgetvalue(result, row, column), NULL, 10);
}
/* A cell as text in the arena, or NULL. */
static inline const char *pg_cell(const PGresult *result, int row, int column, Arena *arena) {
    return PQgetisnull(result, row, column) ? NULL
                                            : arena_strdup(arena, PQgetvalue(result, row, column));
}
/* A connection reaches one database only, so the catalog is left out. */
static inline const char *pg_relation(Arena *arena, Relation relation) {
    relation.catalog = NULL;
    return dialect_relation(&DIALECT_POSTGRES, arena, relation);
}

/* connection.c */

Engine *pg_open(const Target *target, EngineAccess access, Diagnostics *diags);
bool pg_close(Engine *engine, Diagnostics *diags);
Session *pg_connect(Engine *engine, Diagnostics *diags);
void pg_disconnect(Session *session);
void pg_interrupt(Session *session);

/* writer_lock.c. `run` is a number that no other run has. */

/* Keeps other runs off the target for as long as `guard`, or any session that joins it, lasts. */
bool pg_lock_target(Session *guard, int run, Diagnostics *diags);
/* Fails if that run's guard is gone. */
bool pg_join_lock(Session *session, int run, Diagnostics *diags);

/* statement.c */

/* Whether `result` is a success. If not, adds its error, whose code is the SQLSTATE. `sql` is the
 * statement if that is the caller's, else NULL. A NULL result stands for the connection's error. */
bool pg_check(Session *session, const PGresult *result, const char *sql, Diagnostics *diags);
/* The result of one statement of the module's own, or NULL with an error. The rest of the
 * arguments are its parameters. */
PGresult *pg_fetch(Session *session, Diagnostics *diags, const char *sql,
                   ...) G_GNUC_NULL_TERMINATED;
/* Runs `head` followed by the caller's query, as one statement. */
bool pg_run_wrapped(Session *session, const char *head, const char *select, int64_t *rows,
                    Diagnostics *diags);
/* The rows that a command wrote, or -1. */
int64_t pg_row_count(PGresult *result);
/* Reads and drops what is left of the statement in progress. */
void pg_drain(Session *session);
/* The same for a statement that changes nothing, which is cancelled where that does no harm. */
void pg_abandon(Session *session, bool in_transaction);
bool pg_execute(Session *session, const char *sql, int64_t *rows, Diagnostics *diags);

/* query.c, read.c */

bool pg_query(Session *session, const char *sql, RowSink *sink, Diagnostics *diags);
bool pg_describe(Session *session, const char *select, Arena *arena, Columns *out,
                 Diagnostics *diags);
BatchStream *pg_read(Session *session, const char *select, Diagnostics *diags);

/* copy.c. Both write frozen rows, which every snapshot sees however old it is, so this
 * transaction must have created or truncated `table`. */

bool pg_copy_stream(Session *session, const char *table, BatchStream *stream, int64_t *rows,
                    Diagnostics *diags);
/* `from` has the same columns as `table`. */
bool pg_copy_table(Session *session, const char *table, const char *from, Diagnostics *diags);

/* encode.c: each appends a row of a batch in one of COPY's formats. */

void pg_encode_binary(GString *out, Columns columns, const ArrowArray *batch, int64_t row);
void pg_encode_text(GString *out, Columns columns, const ArrowArray *batch, int64_t row);

/* catalog.c */

/* What decides how a relation is replaced. */
typedef struct {
    const char *sql;  /* its name */
    const char *word; /* "TABLE", "VIEW", "MATERIALIZED VIEW" ...; NULL if there is none */
    const char *view_options;
    bool partitioned, unlogged;
    bool watched;    /* a trigger, rule or publication sees each DELETE */
    bool hides_rows; /* row security applies to this user */
    bool referenced; /* a foreign key leads to it */
    bool references; /* a foreign key leads from it */
    /* The labels of its indexes that are named by a hash, as dbt's `indexes` are; or NULL. */
    const char *hashed_indexes;
} PgRelation;

bool pg_inspect(Session *session, Relation relation, Arena *arena, PgRelation *out,
                Diagnostics *diags);
GPtrArray *pg_list(Session *session, Relation schema, Arena *arena, Diagnostics *diags);
bool pg_prepare(Session *session, Relation schema, bool stores_state, Diagnostics *diags);

/* stamp.c */

/* Works out the stamp of a table that this transaction has filled with `rows` rows, for the next
 * pg_table_stamp. A scan after the commit would take in a change that was waiting for the lock. */
bool pg_stamp_load(Session *session, const char *table, int64_t rows, Diagnostics *diags);
char *pg_table_stamp(Session *session, Relation relation);

/* replace.c */

bool pg_replace(Session *session, const Replacement *replacement, int64_t *rows,
                Diagnostics *diags);
bool pg_overwrite(Session *session, const Overwrite *overwrite, int64_t *rows, Diagnostics *diags);
bool pg_announce(Session *session, Relation relation, Diagnostics *diags);
bool pg_settle(Session *session, Diagnostics *diags);
GPtrArray *pg_attached(Session *session, Relation relation, Arena *arena, Diagnostics *diags);
