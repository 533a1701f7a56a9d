/* The Python process that runs a project's models: smelt.py, spoken to in lines of JSON. */
#pragma once

#include "base/json.h"

typedef struct Interpreter Interpreter;

/* Starts `program` in the project's root. NULL on error. */
Interpreter *interpreter_start(const Workspace *workspace, const char *program, Span span,
                               Diagnostics *diags);
void interpreter_stop(Interpreter *interpreter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Interpreter, interpreter_stop)

/* A new reference to the answer, or NULL if the process gave none. */
json_t *interpreter_ask(Interpreter *interpreter, const json_t *request);
