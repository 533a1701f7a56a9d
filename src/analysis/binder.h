/* DuckDB's binder, in a child process. Binding folds constants, so a query can keep it busy for
 * ever and deaf to interrupts; only a process can be stopped for certain. The child is this same
 * program, started with BINDER_COMMAND as its argument, and speaks JSON, a line at a time. */
#pragma once

#include "base/column.h"
#include "base/diagnostic.h"

#define BINDER_COMMAND "_binder"

/* An empty table that a query reads. Both are SQL. */
typedef struct {
    const char *schema, *name;
    const char *columns; /* "a INTEGER, b DATE" */
} BinderTable;

typedef enum {
    BIND_TYPED,     /* the query has these columns */
    BIND_REFUSED,   /* the query is at fault; the error may have an sql_offset */
    BIND_BAD_TABLE, /* one of the tables cannot be made */
    BIND_GAVE_UP,   /* time or memory ran out, or the child died */
    BIND_BROKEN,    /* there is no binder to ask */
} BindOutcome;

typedef struct {
    const char *select;
    const GPtrArray *tables; /* of BinderTable */
    unsigned cpu_ms;         /* of processor time, so that a busy machine changes no result */
} BindRequest;

/* Used by one thread at a time. The child starts on first use, and again after it has died. */
typedef struct Binder Binder;

Binder *binder_new(void);
void binder_free(Binder *binder);

BindOutcome binder_bind(Binder *binder, const BindRequest *request, Arena *arena, Columns *out,
                        Diagnostics *diags);

/* The child's side: answers requests on the standard input until it closes. */
void binder_serve(void);
