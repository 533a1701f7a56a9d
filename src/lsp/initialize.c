/* The handshake: what each side can do, the editor's settings, and which projects are open. */
#include "base/embedded.h"
#include "lsp/request.h"

#define WATCHED_FILES "**/*.{sql,yml,yaml,py,md,csv,CSV,tsv,gz}"

const json_t *server_capability(const Server *server, ...) {
    const json_t *value = server->capabilities;
    va_list keys;
    va_start(keys, server);
    for (const char *key; (key = va_arg(keys, const char *));)
        value = json_object_get(value, key);
    va_end(keys);
    return value;
}

bool server_lists(const json_t *list, const char *text) {
    size_t index;
    json_t *item;
    json_array_foreach (list, index, item)
        if (g_strcmp0(json_string_value(item), text) == 0)
            return true;
    return false;
}

static void open_folders(Server *server, const json_t *folders) {
    size_t index;
    json_t *folder;
    json_array_foreach (folders, index, folder) {
        g_autofree char *path = server_path(folder);
        if (path)
            folder_find(server, path);
    }
}

static void read_settings(Server *server, const json_t *settings) {
    server->options.may_run_code = json_is_true(json_object_get(settings, "runPython"));
    const char *target = json_get_text(settings, "target");
    if (target && *target)
        server->options.target = arena_strdup(server->arena, target);
}

json_t *answer_initialize(Request *request) {
    Server *server = request->server;
    const json_t *params = request->params;
    json_t *capabilities = json_object_get(params, "capabilities");
    server->capabilities = capabilities ? json_incref(capabilities) : json_object();
    read_settings(server, json_object_get(params, "initializationOptions"));

    g_autoptr(json_t) root = json_pack("[{s:O?}]", "uri", json_object_get(params, "rootUri"));
    open_folders(server, root);
    open_folders(server, json_object_get(params, "workspaceFolders"));
    return json_pack("{s:o, s:{s:s, s:s}}", "capabilities",
                     json_loads(embedded_file("lsp/capabilities.json")->text, 0, NULL),
                     "serverInfo", "name", "smelt", "version", SMELT_VERSION);
}

void notice_initialized(Server *server, G_GNUC_UNUSED const json_t *params) {
    if (!json_is_true(server_capability(server, "workspace", "didChangeWatchedFiles",
                                        "dynamicRegistration", NULL)))
        return;
    server_send(server, json_pack("{s:s, s:s, s:{s:[{s:s, s:s, s:{s:[{s:s}]}}]}}", "id", "watch",
                                  "method", "client/registerCapability", "params", "registrations",
                                  "id", "watch", "method", "workspace/didChangeWatchedFiles",
                                  "registerOptions", "watchers", "globPattern", WATCHED_FILES));
}

void notice_folders(Server *server, const json_t *params) {
    const json_t *event = json_object_get(params, "event");
    size_t index;
    json_t *folder;
    json_array_foreach (json_object_get(event, "removed"), index, folder) {
        g_autofree char *path = server_path(folder);
        if (path)
            folder_close_below(server, path);
    }
    open_folders(server, json_object_get(event, "added"));
}
