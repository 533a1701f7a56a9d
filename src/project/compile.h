/* Turns a node into the SQL that an engine runs. */
#pragma once

#include "project/function.h"
#include "project/project.h"

struct Connections;

/* One node's compilation. The caller fills in the first group; zero is a fine default for each
 * but project, node, arena and diags. */
struct Compilation {
    const Project *project;
    const Node *node;
    Arena *arena; /* for what dies with the compilation */
    Diagnostics *diags;
    bool incremental; /* the table exists and only new rows are wanted */
    /* Gives a template a connection, opened on first use, or NULL with an error. Where there is no
     * such function the target is out of reach. */
    Session *(*session)(Compilation *compilation);
    /* What has a name in the target, from the run's memory of it. May be NULL. */
    bool (*look_up)(struct Connections *connections, Session *session, Relation relation,
                    CatalogEntry *out, Diagnostics *diags);
    struct Connections *connections;
    /* Where the target is out of reach: the columns that an input will have once it is built, or
     * none unless they are certain. May be NULL. */
    Columns (*foresee)(Compilation *compilation, const Node *input);
    /* SQL that stands in for a reference, or NULL for the usual: mocks, staged rows, copies. A
     * model's mention of its own table is offered too. */
    const char *(*substitute)(Compilation *compilation, const Node *node);
    /* Sees each argument or result of an inlined function that has an annotation: an expression, or
     * what can follow FROM. It takes `value` and returns what stands in its place. `parameter` is
     * NULL for the result. May be NULL. */
    MappedText *(*annotated)(Compilation *compilation, MappedText *value,
                             const Annotation *annotation, const char *parameter, Span at);
    /* Shows a line that a template logs. May be NULL. */
    void (*log)(Compilation *compilation, const char *line);
    void *data;
    const Node *unit_test;   /* the test that the model is compiled for, or NULL */
    const bool *selected;    /* by node index, what the run builds; or NULL */
    const char *node_sql;    /* for the hooks of a node that has been compiled; or NULL */
    const RunReport *report; /* for hooks at the end of a run */

    const Node *consumer; /* while an ephemeral node is inlined: the node that it goes into */

    /* Results. */
    bool needed_target; /* a template wanted the target, and it was out of reach */
    bool ran_sql;       /* a template ran SQL, which may have changed anything */
    GPtrArray *inlined; /* the ephemeral nodes that are referred to, parents first */
};

/* The dialect that the SQL is for. */
const Dialect *compilation_dialect(const Compilation *compilation);
/* For front ends: how `node` is written in the SQL. An ephemeral one gives its CTE's name. */
const char *compilation_reference(Compilation *compilation, const Node *node);

/* The node's query, with ephemeral nodes as CTEs and no closing semicolon. NULL on error. */
MappedText *compile_node(Compilation *compilation);
/* The same for SQL that may be several statements of any kind. */
MappedText *compile_statements(Compilation *compilation);
MappedText *compile_hook(Compilation *compilation, const Hook *hook);

/* Writes a node's compiled SQL under the target folder. */
bool compile_save(const Project *project, const Node *node, const char *sql, Diagnostics *diags);
