/* How the engines' SQL differs, as data. Available without loading an engine. */
#pragma once

#include "base/column.h"

typedef struct {
    const char *name; /* a target's `type`, and the name of the module */
    char identifier_quote;
    bool backslash_escapes; /* a backslash in a string literal must be doubled */
    bool transactions;      /* BEGIN and COMMIT cover changes to tables and their definitions */
    bool embedded;          /* runs in this process, so a scratch database is free */
    bool folds_to_lower; /* an unquoted name means its lower case, and quoted names keep theirs */
    bool locks_writers;  /* the engine itself keeps out a second writer */
    bool grants;         /* has GRANT and REVOKE */
    bool comments;       /* has COMMENT ON for tables, views and columns */
    unsigned name_limit; /* bytes in an identifier, or 0 */
    const char *type_names[TYPE_OTHER]; /* where they differ from column_type_name */
} Dialect;

extern const Dialect DIALECT_DUCKDB, DIALECT_POSTGRES, DIALECT_SPARK;

/* NULL for an unknown type of target. */
const Dialect *dialect_find(const char *name);

/* A table or a view. `catalog` may be NULL, for the connection's own. */
typedef struct {
    const char *catalog, *schema, *name;
} Relation;

/* These return text that lives in the arena. */
const char *dialect_identifier(const Dialect *dialect, Arena *arena, const char *name);
const char *dialect_string(const Dialect *dialect, Arena *arena, const char *text);
/* Every part that is not NULL, quoted, so one without a name is its schema. */
const char *dialect_relation(const Dialect *dialect, Arena *arena, Relation relation);
/* The type that declares `column`. */
const char *dialect_type(const Dialect *dialect, Arena *arena, const Column *column);
/* The engine's name for one of smelt's types. */
const char *dialect_type_name(const Dialect *dialect, Arena *arena, ColumnType type);
/* "a", "b" */
const char *dialect_column_names(const Dialect *dialect, Arena *arena, Columns columns);
/* `name`, or if that is too long, its start and a hash of the whole, so that no two collide. */
const char *dialect_fit_name(const Dialect *dialect, Arena *arena, const char *name);

void dialect_append_identifier(const Dialect *dialect, GString *out, const char *name);
void dialect_append_string(const Dialect *dialect, GString *out, const char *text, size_t length);

/* Text that is equal for two relations exactly when the engine takes them for the same. */
const char *dialect_relation_key(const Dialect *dialect, Arena *arena, Relation relation);

/* The same for one name, such as a column's. It may be `name` itself. */
const char *dialect_name_key(const Dialect *dialect, Arena *arena, const char *name);
