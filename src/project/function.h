/* What smelt.define and smelt.extern declare. The node's body is the SQL between the brackets. */
#pragma once

#include "project/node.h"
#include "sql/syntax.h"

typedef enum { SHAPE_ANY, SHAPE_SCALAR, SHAPE_TABLE } Shape;

/* `Expr<Numeric>`, `TableExpr<{id: Integer}>` and the like. */
typedef struct Annotation {
    Span span; /* NO_SPAN when there is none */
    Shape shape;
    const char *type;   /* of a scalar, as written: "Numeric", "Decimal(10, 2)"; or NULL */
    GPtrArray *columns; /* of ColumnInfo: what a table must have; or NULL */
} Annotation;

typedef struct {
    const char *name;
    Span span;
    Annotation annotation;
    bool is_table;          /* by its annotation, or failing that by its use */
    SqlRange default_value; /* among the function's tokens; empty if there is none */
} Parameter;

typedef struct Function {
    const char *name;
    bool is_extern;
    GPtrArray *parameters; /* of Parameter */
    Annotation result;
    Span signature;          /* from the name to the end of the result's annotation */
    const SqlTokens *tokens; /* of the text that holds the declaration, with tables marked */
    SqlRange body;
} Function;
