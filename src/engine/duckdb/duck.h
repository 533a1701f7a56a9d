/* The parts of the DuckDB module. Functions without a contract implement EngineOps. */
#pragma once

#include "engine/engine.h"

#include <duckdb.h>

enum { DUCK_ROW_GROUP_ROWS = 122880 };

typedef struct DuckMark DuckMark;

typedef struct {
    Engine base;
    duckdb_database database;
    EngineAccess access;
    int file; /* the database, or -1; closing it would drop DuckDB's lock, so that comes last */
    DuckMark *mark; /* a writer's, or NULL */
    bool stands_in; /* an empty database in memory goes by the name of the target's */
    gint sessions;  /* atomic: how many there have been */
    gint is_new;    /* atomic: nothing but `prepare` has written since the database was created */
    gint may_have_attachments; /* atomic: one has been listed, or SQL may have made one */
    gint has_own_limit;        /* atomic: SQL may have set the memory limit */
    GAsyncQueue *feeds;        /* owns every session's */
    GRWLock tuning; /* shared by running statements; a load that changes settings has it alone */
    GMutex lock;    /* guards the next two */
    Arena *arena;
    GHashTable *annotations; /* NULL until they are read */
} DuckEngine;

typedef struct DuckAttachments DuckAttachments;
typedef struct DuckFeed DuckFeed;
typedef struct DuckPrinter DuckPrinter;

typedef struct {
    Session base;
    duckdb_connection connection;
    unsigned number;              /* tells the sessions of an engine apart */
    bool preparing;               /* its statements leave the database new */
    DuckAttachments *attachments; /* what `settle` has to put back, or NULL */
    /* These three are made on first use. */
    duckdb_connection aside; /* for our own statements that must stay out of the transaction */
    DuckFeed *feed;
    DuckPrinter *printer;
} DuckSession;

static inline DuckSession *duck_session(Session *session) {
    return (DuckSession *)session;
}
static inline DuckEngine *duck_engine(const Session *session) {
    return (DuckEngine *)session->engine;
}
static inline bool duck_is_version_1(void) {
    return g_str_has_prefix(duckdb_library_version(), "v1.");
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_config, duckdb_destroy_config)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_data_chunk, duckdb_destroy_data_chunk)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_extracted_statements, duckdb_destroy_extracted)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_logical_type, duckdb_destroy_logical_type)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_prepared_statement, duckdb_destroy_prepare)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_result, duckdb_destroy_result)

extern const EngineOps smelt_engine;

/* database.c */
Engine *duck_open(const Target *target, EngineAccess access, Diagnostics *diags);
bool duck_close(Engine *engine, Diagnostics *diags);
Session *duck_connect(Engine *engine, Diagnostics *diags);
void duck_disconnect(Session *session);
void duck_interrupt(Session *session);
/* The session's second connection, or NULL with an error. */
duckdb_connection duck_aside(DuckSession *session, Diagnostics *diags);

/* creation.c */
/* Whether `path` names a local file that is missing, or whose making was cut short. */
bool duck_file_is_unmade(const char *path);
/* Waits until no other smelt is making a file in the folder, and clears the way for this one.
 * Closing the descriptor that it returns lets the next one in. */
int duck_file_begin(const char *path);

/* recovery.c */
/* Mends the file if its last writer was killed, or failed, in the middle of a write. */
void duck_recover(const char *database);
/* Says that the file is being written. NULL if it is marked already. */
DuckMark *duck_mark_new(const char *database);
/* Leaves the mark for duck_recover, unless the file is known to be whole. */
void duck_mark_free(DuckMark *mark, bool file_is_whole);

/* header.c */
typedef struct {
    uint64_t checkpoints;        /* so far */
    uint64_t catalog, free_list; /* the first slot of each, in a chain */
    uint64_t blocks, block_bytes, vector_rows;
    uint64_t format; /* grows with DuckDB's releases */
} DuckHeader;

/* The header in force. Fails on a file of another layout, such as an encrypted one. */
bool duck_read_header(int file, DuckHeader *out);
/* What the first word of a block or header should be. */
uint64_t duck_checksum(const uint64_t *block, size_t bytes);

/* reseal.c */
/* Gives a checksum that fits to each block that a checkpoint can have torn. Leaves alone a file
 * whose layout it does not know. False if a block cannot be read or written. */
bool duck_reseal(int file);

/* error.c */
/* Adds the error that DuckDB gave as `text`, and returns false. `sql` is the caller's statement,
 * or NULL for one of our own. */
bool duck_fail(Diagnostics *diags, const char *text, const char *sql);
/* Whether that has been called in this process. Until then no transaction can have been aborted. */
bool duck_has_failed(void);
/* Whether an error is about names or types. Any other ends the transaction, after which DuckDB
 * takes COMMIT for ROLLBACK without a word. */
bool duck_is_misfit(const Diagnostic *error);
/* Runs a statement of our own. `out`, unless NULL, gets a result that the caller destroys. */
bool duck_run(duckdb_connection connection, const char *sql, duckdb_result *out,
              Diagnostics *diags);

/* query.c */
bool duck_execute(Session *session, const char *sql, int64_t *rows, Diagnostics *diags);
bool duck_query(Session *session, const char *sql, RowSink *sink, Diagnostics *diags);
bool duck_describe(Session *session, const char *select, Arena *arena, Columns *out,
                   Diagnostics *diags);
/* How many rows a statement wrote, or -1. */
int64_t duck_rows_written(duckdb_result *result);
/* Runs all the statements of `sql` and starts streaming the last. The caller destroys `out`, which
 * starts zeroed. */
bool duck_start(DuckSession *session, const char *sql, duckdb_result *out, Diagnostics *diags);
/* The next rows, or NULL at the end. The caller destroys them. */
bool duck_fetch(duckdb_result *result, const char *sql, duckdb_data_chunk *out, Diagnostics *diags);

/* printer.c */
/* Sets the type and engine_type of each column from `types`. */
bool duck_name_types(DuckSession *session, const duckdb_logical_type *types, Arena *arena,
                     Columns columns, Diagnostics *diags);
/* Makes the printer show times in the session's zone. No result may be streaming. */
bool duck_share_time_zone(DuckSession *session, Diagnostics *diags);
/* Gives the rows of `chunk` to `sink` as text. Clears `more` if the sink wants no more. */
bool duck_print(DuckSession *session, const duckdb_logical_type *types, duckdb_data_chunk chunk,
                RowSink *sink, bool *more, Diagnostics *diags);
/* A value of a vector of text or bytes. It does not end in a NUL. */
const char *duck_string(const void *values, idx_t row, size_t *length);

/* read.c */
BatchStream *duck_read(Session *session, const char *select, Diagnostics *diags);

/* feed.c */
/* Runs `statement`, followed by a query that yields `rows`. */
bool duck_feed(DuckSession *session, const char *statement, BatchStream *rows, int64_t *count,
               Diagnostics *diags);
void duck_feed_free(void *data);

/* catalog.c */
GPtrArray *duck_list(Session *session, Relation schema, Arena *arena, Diagnostics *diags);
bool duck_prepare(Session *session, Relation schema, bool stores_state, Diagnostics *diags);
/* All the rows of a query of our own. */
Rows *duck_own_rows(Session *session, Arena *arena, const char *sql, Diagnostics *diags);
/* The rows of an embedded query, in which `wanted` is a table of one row with the catalog, schema
 * and name of `relation`. */
Rows *duck_catalog_rows(Session *session, Arena *arena, const char *file, Relation relation,
                        Diagnostics *diags);

/* load.c */
/* Creates or replaces `table` with `rows`. */
bool duck_load(Session *session, BatchStream *rows, Relation table, int64_t *count,
               Diagnostics *diags);

/* codecs.c */
/* At most one of these is set. */
typedef struct {
    const char *of_all; /* for a setting, which leaves no trace */
    /* By column, and NULL to let DuckDB choose. These go in the table's definition and stay. */
    const char **of_each;
} DuckCodecs;

/* For a load of `rows`, whose first batch is `first`, into `table`. */
DuckCodecs duck_choose_codecs(const DuckEngine *engine, Relation table, const BatchStream *rows,
                              const ArrowArray *first, Arena *arena);

/* tuning.c */
bool duck_user_has_set(const Target *target, const char *key);
/* duck_feed under the settings that suit `rows`. Their text gets `codec`, unless that is NULL. */
bool duck_feed_tuned(DuckSession *session, const char *statement, BatchStream *rows,
                     const char *codec, int64_t *count, Diagnostics *diags);

/* attachments.c */
/* Notes the indexes and constraints of the table that is about to be replaced, for `settle`. */
bool duck_attachments_keep(Session *session, const Replacement *replacement, Diagnostics *diags);
void duck_attachments_forget(DuckSession *session);
bool duck_settle(Session *session, Diagnostics *diags);
GPtrArray *duck_attached(Session *session, Relation relation, Arena *arena, Diagnostics *diags);

/* annotations.c */
/* The comments and defaults of a relation, or NULL for none. They live as long as the engine. */
bool duck_annotations_find(Session *session, Relation relation, const GPtrArray **out,
                           Diagnostics *diags);
/* Gives them to the relation `name`, except for those of columns that it lacks. */
bool duck_annotations_apply(Session *session, const GPtrArray *annotations, const char *name,
                            RelationKind kind, Diagnostics *diags);

/* readers.c */
/* A list of Relation: others' views that work now and that the replacement may break. */
GPtrArray *duck_readers_find(Session *session, const Replacement *replacement, Arena *arena,
                             Diagnostics *diags);
/* Reports those that no longer work, with a warning if `may_break`. */
bool duck_readers_check(Session *session, const GPtrArray *readers, bool may_break,
                        Diagnostics *diags);

/* replace.c */
bool duck_replace(Session *session, const Replacement *replacement, int64_t *rows,
                  Diagnostics *diags);
bool duck_overwrite(Session *session, const Overwrite *overwrite, int64_t *rows,
                    Diagnostics *diags);
