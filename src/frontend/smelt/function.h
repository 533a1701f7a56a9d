/* What smelt.define and smelt.extern declare. The node's body is the SQL between the brackets. */
#pragma once

#include "project/node.h"
#include "sql/syntax.h"

typedef enum { SHAPE_ANY, SHAPE_SCALAR, SHAPE_TABLE } Shape;

/* `Expr<Numeric>`, `TableExpr<{id: Integer}>` and the like. */
typedef struct {
    Span span; /* NO_SPAN when there is none */
    Shape shape;
    const char *type;   /* of a scalar, as written: "Numeric", "Decimal(10, 2)"; or NULL */
    GPtrArray *columns; /* of ColumnInfo: what a table must have; or NULL */
} Annotation;

typedef struct {
    const char *name;
    Span span;
    Annotation annotation;
    SqlRange default_value; /* among the function's tokens; empty if there is none */
} Parameter;

typedef struct {
    const char *name;
    bool is_extern;
    GPtrArray *parameters; /* of Parameter */
    Annotation result;
    Span signature;          /* from the name to the end of the result's annotation */
    const SqlTokens *tokens; /* of the text that holds the declaration, with tables marked */
    SqlRange body;
} Function;

/* The declaration of a NODE_FUNCTION. NULL for any other node, and for one that is malformed. */
const Function *function_of(const Node *node);

/* The index of the parameter that the word at `index` names, or -1. */
int function_parameter(const Function *function, const SqlTokens *tokens, unsigned index);

/* Matches the arguments of a call to the parameters of `node`. `callee` is the reference before the
 * call's bracket. Gives a range for each parameter, empty where its default applies, in an array
 * that the caller frees. NULL on error. */
SqlRange *function_bind(const Node *node, const Source *source, const SqlTokens *tokens,
                        SqlRange callee, Diagnostics *diags);
