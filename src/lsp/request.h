/* The editor's questions. Each handler returns a new reference to its result, or NULL for null. */
#pragma once

#include "analysis/scope.h"
#include "lsp/server.h"

typedef struct {
    Server *server;
    const json_t *params;
    Arena *arena; /* dies with the request */
    bool later;   /* set by a handler that cannot answer until the next check is done */
    /* For a request about a file of a project. */
    Folder *folder;
    const Project *project;
    Analysis *analysis;
    const char *path;
    /* For a request about a position. */
    const Source *source;
    size_t offset;
} Request;

typedef json_t *RequestHandler(Request *request);

RequestHandler answer_initialize, answer_hover, answer_completion, answer_definition,
    answer_references, answer_symbols, answer_code_action;

/* Asks the editor to report changes on disk, if it can. */
void notice_initialized(Server *server, const json_t *params);
void notice_folders(Server *server, const json_t *params);

/* What the cursor is on. */
typedef struct {
    Span span;               /* the text that names it; NO_SPAN if it is on nothing */
    const Node *node;        /* the node that is named, or that has the column; or NULL */
    const Column *column;    /* or NULL */
    const ScopeTable *table; /* the table that is named, or that has the column; or NULL */
    Span macro;              /* the definition of the macro that is named, or NO_SPAN */
} Subject;

Subject subject_at(const Request *request);
/* The node that the request's file defines at its position, or NULL. */
const Node *subject_defined(const Request *request);
/* The quoted name that is being typed, with its quotes, or else the plain word that touches the
 * cursor, which may be empty. */
Span subject_word(const Request *request);
/* The name before the dot that comes before `word`, or NULL. */
const char *subject_qualifier(Arena *arena, Span word);
/* What the user wrote about a node's column, or NULL. Accepts NULL for the node. */
const ColumnInfo *subject_column_info(const Node *node, const char *name);
