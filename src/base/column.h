/* Columns and the types that smelt itself can read, write and move between engines. */
#pragma once

#include "base/arena.h"

typedef enum {
    TYPE_UNKNOWN, /* not declared, or not knowable */
    TYPE_BOOLEAN,
    TYPE_SMALLINT,
    TYPE_INTEGER,
    TYPE_BIGINT,
    TYPE_DECIMAL,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_DATE,
    TYPE_TIMESTAMP,
    TYPE_TIMESTAMPTZ,
    TYPE_VARCHAR,
    TYPE_BLOB,
    TYPE_OTHER, /* a type that only the engine knows: see Column.engine_type */
} TypeKind;

enum { DECIMAL_DIGIT_LIMIT = 38 };

typedef struct {
    TypeKind kind;
    /* Of a TYPE_DECIMAL. A query's column may have a precision of 0: the engine sets no bound. */
    uint8_t precision, scale;
} ColumnType;

typedef struct {
    const char *name;
    ColumnType type;
    /* The type in the engine's own words, or NULL. From an engine: always set. Going to an engine:
     * the column is declared so, and values convert from `type` as an INSERT would convert them. */
    const char *engine_type;
    bool not_null;
} Column;

typedef struct {
    Column *items;
    unsigned count;
} Columns;

/* Reads a type name and its usual synonyms, in any case. Any other name, or one with a length such
 * as VARCHAR(5), is TYPE_OTHER. */
ColumnType column_type_parse(const char *name);

/* The name as DuckDB prints it: "DECIMAL(4,2)". */
typedef struct {
    char text[32];
} TypeName;
TypeName column_type_name(ColumnType type);
/* The names that column_type_parse knows, to suggest one. */
GPtrArray *column_type_names(Arena *arena);
/* The engine's words where it has some, else the name of the type. */
const char *column_type_text(Arena *arena, const Column *column);

bool column_type_is_numeric(ColumnType type);
bool column_type_equal(ColumnType left, ColumnType right);
/* The copy has its own strings. */
Columns columns_copy(Arena *arena, Columns columns);
/* The index of the column called `name`, ignoring case, or -1. */
int columns_find(Columns columns, const char *name);

/* Answers as columns_find does, in constant time, for callers that look up a name for each column.
 * It dies with the arena, and shares the names. */
typedef struct {
    GHashTable *exact, *any_case; /* a name -> the first index that has it, plus 1 */
} ColumnIndex;
ColumnIndex column_index_new(Arena *arena, Columns columns);
/* Takes in a column that was appended since. */
void column_index_add(ColumnIndex index, const char *name, unsigned position);
int column_index_find(ColumnIndex index, const char *name);

/* A list of the names, in the arena. It shares the strings. */
GPtrArray *columns_names(Arena *arena, Columns columns);
