/* The one interface to DuckDB, PostgreSQL and Spark. Each is a module, loaded on first use, that
 * exports an EngineOps called `smelt_engine`. Engines know nothing of projects or nodes.
 *
 * An engine's diagnostics have no location. Where it knows the byte of the caller's SQL that is
 * at fault it sets sql_offset, which mapped_text_locate turns into a place in the user's file. */
#pragma once

#include "base/batch.h"
#include "engine/target.h"

typedef struct EngineOps EngineOps;

/* An open database. A module's own struct starts with this. Threads may share it. */
typedef struct {
    const EngineOps *ops;
    const Target *target;
} Engine;

/* A connection, used by one thread at a time. A module's own struct starts with this. */
typedef struct {
    Engine *engine;
} Session;

typedef enum {
    ACCESS_WRITE,   /* creates what is missing; a second writer is refused at once */
    ACCESS_READ,    /* creates and changes nothing; a DuckDB file that is missing reads as empty */
    ACCESS_SCRATCH, /* embedded engines: an empty database in memory, with the target's settings */
    ACCESS_SANDBOX, /* the same with no settings, no setup and no way to files or the network */
} EngineAccess;

typedef enum { RELATION_NONE, RELATION_TABLE, RELATION_VIEW } RelationKind;

static inline const char *relation_kind_word(RelationKind kind) {
    return kind == RELATION_VIEW ? "VIEW" : "TABLE";
}

/* What a schema holds under one name. */
typedef struct {
    const char *name;
    RelationKind kind;
    const char *state;    /* what was last stored with it; NULL if smelt did not make it */
    bool has_attachments; /* the engine's own note of indexes and the like, to spare a look-up */
} CatalogEntry;

/* Receives a query's result. A cell is the engine's text for the value, NULL for NULL; booleans are
 * "true" and "false". All arguments are valid during the call only. */
typedef struct RowSink {
    void (*start)(struct RowSink *sink, Columns columns);
    /* Returns false when it wants no more rows, which is no error. */
    bool (*row)(struct RowSink *sink, const char *const *cells, const size_t *lengths);
} RowSink;

/* New contents for a table or view. */
typedef struct {
    Relation relation;
    RelationKind kind;
    CatalogEntry existing;        /* what has the name now */
    const char *select;           /* the contents: a query, */
    BatchStream *rows;            /* or, for a table, these; the caller closes the stream */
    const char *state;            /* stored atomically with the contents; NULL stores nothing */
    const char *partition_column; /* the column that `overwrite` will go by, or NULL */
    bool drop_dependents;         /* views that no longer fit may be dropped, each with a note */
    bool will_be_altered;         /* hooks follow, so nothing may be done that hinders an ALTER */
    /* If set, called with the SQL name of the new rows before other sessions can see them. The
     * replacement fails if it does. */
    bool (*check)(Session *session, const char *staged, void *data, Diagnostics *diags);
    void *check_data;
    /* If set, says whether the caller goes on to replace `view` too. Such a view need not fit the
     * new columns: until its turn it keeps its grants and dependents, and reading it fails. */
    bool (*is_next)(Relation view, void *data);
    void *is_next_data;
} Replacement;

/* A model's hooks were written for a table made a moment ago. So were a seed's, under a full
 * refresh. */
static inline bool replacement_counts_as_new(const Replacement *replacement) {
    return replacement->select || replacement->drop_dependents;
}

/* Whether indexes that are named by 32 hexadecimal digits go with the old rows. A project that
 * stores no state is dbt's. There hooks make such an index for each entry of `indexes`, so one that
 * they do not make again has left the list. */
static inline bool replacement_renews_indexes(const Replacement *replacement) {
    return !replacement->state && replacement_counts_as_new(replacement);
}

/* New contents for the rows of a table that meet a condition. */
typedef struct {
    Relation relation;
    const char *partition_column;
    const char *condition; /* SQL that reads only the partition column */
    const char *select;    /* all its rows meet the condition; columns match by name */
    const char *state;     /* stored with the rows, or failing that after them */
} Overwrite;

/* An index, constraint, trigger or the like that can be taken off its table. */
typedef struct {
    const char *label;     /* its kind and name: index "by_day" */
    const char *remove;    /* SQL */
    const char *substance; /* its definition, equal for two that differ only in name */
} Attached;

/* Where the dialect has transactions, the caller wraps `replace` and `overwrite` in one, and rolls
 * it back on failure. Elsewhere a failure leaves the old contents. Counts of rows are -1 when not
 * known, and their pointers may be NULL. */
struct EngineOps {
    Engine *(*open)(const Target *target, EngineAccess access, Diagnostics *diags);
    /* All sessions are closed first. Fails if what was written could not be made durable. */
    bool (*close)(Engine *engine, Diagnostics *diags);
    Session *(*connect)(Engine *engine, Diagnostics *diags);
    void (*disconnect)(Session *session);
    /* From another thread: makes the call in progress, if any, fail soon. */
    void (*interrupt)(Session *session);

    /* Runs one or more statements. */
    bool (*execute)(Session *session, const char *sql, int64_t *rows, Diagnostics *diags);
    /* Runs one or more statements and streams the last one's result. */
    bool (*query)(Session *session, const char *sql, RowSink *sink, Diagnostics *diags);
    /* The columns of exactly one SELECT, which is not run. */
    bool (*describe)(Session *session, const char *select, Arena *arena, Columns *out,
                     Diagnostics *diags);
    /* A query's rows, exactly typed, for another engine. A column that cannot travel without loss
     * is an error. The session is busy until the stream is closed. */
    BatchStream *(*read)(Session *session, const char *select, Diagnostics *diags);

    /* A list of CatalogEntry for `schema`, a relation with no name. A missing schema is empty. */
    GPtrArray *(*list)(Session *session, Relation schema, Arena *arena, Diagnostics *diags);
    /* Readies a schema for writing, before other sessions write: creates it and, if `stores_state`,
     * the place for state, and finishes or undoes what a killed run left half made. */
    bool (*prepare)(Session *session, Relation schema, bool stores_state, Diagnostics *diags);
    /* Creates or atomically replaces a relation of either kind. What hangs on the old one (views,
     * grants, indexes, triggers, row security) survives, or the call fails and names it. */
    bool (*replace)(Session *session, const Replacement *replacement, int64_t *rows,
                    Diagnostics *diags);
    bool (*overwrite)(Session *session, const Overwrite *overwrite, int64_t *rows,
                      Diagnostics *diags);
    /* Optional. For a transaction that reads before it replaces or overwrites `relation`:
     * called first, it takes the locks that could deadlock if they came after the reading. */
    bool (*announce)(Session *session, Relation relation, Diagnostics *diags);
    /* Optional. Called after the hooks that follow a `replace` with will_be_altered, before the
     * commit: puts back what hung on the old relation and the hooks have not made again. */
    bool (*settle)(Session *session, Diagnostics *diags);
    /* Optional. A list of what is Attached to a relation that exists, or NULL on error. */
    GPtrArray *(*attached)(Session *session, Relation relation, Arena *arena, Diagnostics *diags);

    /* Proof that a table is as smelt left it: text, which the caller frees, that differs after any
     * change. NULL, as a function or a result, means no proof. For DuckDB see file_stamp.h. */
    char *(*table_stamp)(Session *session, Relation relation);
};

/* Loads the target's module if need be. NULL on error. */
Engine *engine_open(const Target *target, EngineAccess access, Diagnostics *diags);
/* These two accept NULL. */
bool engine_close(Engine *engine, Diagnostics *diags);
void session_close(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_close)

static inline const EngineOps *session_ops(const Session *session) {
    return session->engine->ops;
}
static inline const Dialect *session_dialect(const Session *session) {
    return session->engine->target->dialect;
}

/* Runs SQL of smelt's own making. Its errors have no sql_offset. */
bool session_run(Session *session, Diagnostics *diags, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* For a statement that wraps the caller's SQL after `prefix` bytes: makes the sql_offset of each
 * diagnostic without a location count from there. */
void engine_shift_offsets(Diagnostics *diags, size_t prefix);
/* For SQL that is not the caller's at all: leaves those diagnostics with no sql_offset. */
void engine_forget_offsets(Diagnostics *diags);

/* The columns that a table or view has now. */
bool session_columns(Session *session, Relation relation, Arena *arena, Columns *out,
                     Diagnostics *diags);

/* A result held whole. */
typedef struct {
    Columns columns;
    size_t count;
    GPtrArray *cells; /* row by row */
} Rows;

/* The first `limit` rows of a query, in the arena; SIZE_MAX for all. NULL on error. */
Rows *session_rows(Session *session, Arena *arena, const char *sql, size_t limit,
                   Diagnostics *diags);

static inline const char *rows_cell(const Rows *rows, size_t row, unsigned column) {
    return rows->cells->pdata[row * rows->columns.count + column];
}
