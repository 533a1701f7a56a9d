/* The table of methods, and what each needs before its handler is called. */
#include "lsp/dispatch.h"

#include "base/path.h"
#include "lsp/position.h"
#include "lsp/request.h"

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    SERVER_NOT_INITIALIZED = -32002,
    REQUEST_CANCELLED = -32800,
};

typedef enum { NEEDS_NOTHING, NEEDS_FILE, NEEDS_POSITION } Needs;

typedef struct {
    const char *name;
    RequestHandler *answer;
    Needs needs;
} Method;

static json_t *answer_shutdown(Request *request) {
    request->server->shut_down = true;
    return NULL;
}

static const Method METHODS[] = {
    {"initialize", answer_initialize, NEEDS_NOTHING},
    {"shutdown", answer_shutdown, NEEDS_NOTHING},
    {"textDocument/hover", answer_hover, NEEDS_POSITION},
    {"textDocument/completion", answer_completion, NEEDS_POSITION},
    {"textDocument/definition", answer_definition, NEEDS_POSITION},
    {"textDocument/references", answer_references, NEEDS_POSITION},
    {"textDocument/codeAction", answer_code_action, NEEDS_FILE},
    {"workspace/symbol", answer_symbols, NEEDS_NOTHING},
};

static const struct {
    const char *name;
    void (*take)(Server *server, const json_t *params);
} NOTIFICATIONS[] = {
    {"initialized", notice_initialized},
    {"textDocument/didOpen", sync_open},
    {"textDocument/didChange", sync_change},
    {"textDocument/didSave", sync_save},
    {"textDocument/didClose", sync_close},
    {"workspace/didChangeWatchedFiles", sync_disk},
    {"workspace/didChangeWorkspaceFolders", notice_folders},
};

static void refuse(Server *server, const json_t *id, int code, const char *why) {
    server_send(server,
                json_pack("{s:O?, s:{s:i, s:s}}", "id", id, "error", "code", code, "message", why));
}

/* Finds the project of the file at `absolute`. False if it has none. */
static bool find_file(Request *request, const char *absolute) {
    Document *document = g_hash_table_lookup(request->server->documents, absolute);
    request->folder = document ? document->folder : folder_find(request->server, absolute);
    request->path = request->folder ? path_below(request->folder->root, absolute) : NULL;
    if (!request->path)
        return false;
    const Snapshot *snapshot = folder_snapshot(request->folder, document);
    request->project = snapshot->project;
    request->analysis = snapshot->analysis;
    return true;
}

static bool find_position(Request *request) {
    const Document *document = folder_document(request->folder, request->path);
    if (document) {
        Source *source = arena_create(request->arena, Source);
        const char *text = source_skip_bom(document->text);
        *source = (Source){request->path, text, .length = strlen(text)};
        request->source = source;
    } else {
        request->source =
            workspace_read(request->project->workspace, request->arena, request->path, NULL);
    }
    if (request->source)
        request->offset =
            position_offset(request->source->text, json_object_get(request->params, "position"));
    return request->source;
}

static bool call(Server *server, const Method *method, const json_t *id, const json_t *params) {
    const json_t *file = json_object_get(params, "textDocument");
    if ((method->needs >= NEEDS_FILE && !json_get_text(file, "uri")) ||
        (method->needs == NEEDS_POSITION &&
         !position_is_valid(json_object_get(params, "position")))) {
        refuse(server, id, INVALID_PARAMS, "a document or a position is missing or malformed");
        return true;
    }
    g_autoptr(Arena) arena = arena_new();
    Request request = {.server = server, .params = params, .arena = arena};
    g_autofree char *path = server_path(file);
    bool ready = method->needs == NEEDS_NOTHING || (path && find_file(&request, path));
    ready = ready && (method->needs != NEEDS_POSITION || find_position(&request));
    g_autoptr(json_t) result = ready ? method->answer(&request) : NULL;
    if (!request.later)
        server_send(server, json_pack("{s:O, s:O?}", "id", id, "result", result));
    return !request.later;
}

static bool take_request(Server *server, const char *name, const json_t *id, const json_t *params) {
    bool initializes = strcmp(name, "initialize") == 0;
    const Method *method = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++)
        if (strcmp(METHODS[i].name, name) == 0)
            method = &METHODS[i];
    if (!server->capabilities && !initializes)
        refuse(server, id, SERVER_NOT_INITIALIZED, "the first request must be \"initialize\"");
    else if (server->capabilities && initializes)
        refuse(server, id, INVALID_REQUEST, "the server is already initialized");
    else if (server->shut_down)
        refuse(server, id, INVALID_REQUEST, "the server has been shut down");
    else if (!method)
        refuse(server, id, METHOD_NOT_FOUND, "unknown method");
    else
        return call(server, method, id, params);
    return true;
}

static void take_notification(Server *server, const char *name, const json_t *params) {
    server->exited |= strcmp(name, "exit") == 0;
    for (size_t i = 0; i < G_N_ELEMENTS(NOTIFICATIONS); i++)
        if (server->capabilities && !server->shut_down && strcmp(NOTIFICATIONS[i].name, name) == 0)
            NOTIFICATIONS[i].take(server, params);
}

bool dispatch_message(Server *server, const json_t *message) {
    const char *name = json_get_text(message, "method");
    const json_t *id = json_object_get(message, "id");
    const json_t *params = json_object_get(message, "params");
    bool has_id = json_is_integer(id) || json_is_string(id);
    bool is_response = json_object_get(message, "result") || json_object_get(message, "error");
    if (!message)
        refuse(server, NULL, PARSE_ERROR, "the message is not JSON, or is over the limit of 1 GiB");
    else if (name && has_id)
        return take_request(server, name, id, params);
    else if (name && !id)
        take_notification(server, name, params);
    else if (!is_response)
        refuse(server, has_id ? id : NULL, INVALID_REQUEST, "the message is not a request");
    return true;
}

const json_t *dispatch_cancelled_id(const json_t *message) {
    bool cancels = g_strcmp0(json_get_text(message, "method"), "$/cancelRequest") == 0;
    return cancels ? json_object_get(json_object_get(message, "params"), "id") : NULL;
}

bool dispatch_cancel(Server *server, const json_t *message, const json_t *id) {
    if (!json_get_text(message, "method") || !json_equal(json_object_get(message, "id"), id))
        return false;
    refuse(server, id, REQUEST_CANCELLED, "cancelled");
    return true;
}
