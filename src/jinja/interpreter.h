/* What the files of the interpreter share. It walks the tree. */
#pragma once

#include "jinja/syntax.h"

/* Variables: of a template, a macro call, a turn of a loop or a `with`. Scopes live in the arena,
 * because a macro keeps the one that it was defined in. */
typedef struct Scope {
    Value variables;
    struct Scope *parent;
} Scope;

/* A macro call in progress. */
typedef struct Frame {
    const char *name;
    Span call;
    bool is_caller; /* the body of a `call` block, which a return passes through */
    const struct Frame *parent;
} Frame;

/* Where output goes. While render->output is NULL it goes to render->buffer. */
typedef struct Output {
    MappedText *text; /* or NULL, to discard it */
    unsigned pieces;
    Value last; /* of the pieces; ABSENT for the template's own text */
} Output;

/* How statements ended. */
typedef enum { FLOW_NEXT, FLOW_BREAK, FLOW_CONTINUE, FLOW_FAILED } Flow;

Scope *scope_new(Render *render, Scope *parent);
/* Goes one level deeper, within the limit. The caller comes back with render->depth--. */
bool render_descend(Render *render, Span span);

Value syntax_evaluate(Render *render, Scope *scope, const Syntax *expression);
bool syntax_assign(Render *render, Scope *scope, const Syntax *target, Value value);
/* Runs a chain of statements, which may be empty. */
Flow syntax_execute(Render *render, Scope *scope, const Syntax *statements);
Flow syntax_execute_for(Render *render, Scope *scope, const Syntax *loop);

/* Sends output to the buffer until capture_end, which gives it as a string unless `flow` failed. */
typedef struct {
    Output *outer;
    size_t mark;
} Capture;
Capture capture_begin(Render *render);
Value capture_end(Render *render, Capture capture, Flow flow);

Value closure_new(Render *render, Scope *scope, const Syntax *syntax);
