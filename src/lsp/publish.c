/* Sends diagnostics to the editor, for open and closed files alike, and takes them back. */
#include "frontend/frontend.h"
#include "lsp/position.h"
#include "lsp/server.h"

/* A note is a hint, which editors mark quietly and keep out of their lists of problems. */
static const int SEVERITIES[] = {[SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_NOTE] = 4};

static json_t *message_text(const Snapshot *snapshot, const Diagnostic *diagnostic) {
    g_autoptr(GString) text = g_string_new(diagnostic->message);
    /* Its hint names a command, and here there is a quick fix. */
    if (diagnostic->hint && strcmp(diagnostic->message, UNPINNED_SEED_MESSAGE) != 0)
        g_string_append_printf(text, "\n%s", diagnostic->hint);
    secrets_mask(snapshot->workspace->secrets, text);
    return json_text(text->str);
}

static json_t *related_places(const Snapshot *snapshot, const Diagnostic *diagnostic) {
    json_t *places = json_array();
    LIST_EACH (const Diagnostic, related, diagnostic->related) {
        if (!related->location.path)
            continue;
        g_autofree char *path = workspace_path(snapshot->workspace, related->location.path);
        g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
        json_array_append_new(places, json_pack("{s:{s:s, s:o}, s:o}", "location", "uri", uri,
                                                "range", range_of_location(&related->location),
                                                "message", message_text(snapshot, related)));
    }
    return places;
}

static json_t *add_item(GHashTable *by_path, const Snapshot *snapshot, const Diagnostic *diagnostic,
                        const Location *location) {
    const char *path = location->path ? location->path : frontend_project_file(snapshot->workspace);
    json_t *list = g_hash_table_lookup(by_path, path);
    if (!list)
        g_hash_table_insert(by_path, g_strdup(path), list = json_array());
    json_t *item = json_pack("{s:o, s:i, s:s, s:o}", "range", range_of_location(location),
                             "severity", SEVERITIES[diagnostic->severity], "source", "smelt",
                             "message", message_text(snapshot, diagnostic));
    json_array_append_new(list, item);
    return item;
}

GHashTable *publish_prepare(const Snapshot *snapshot, const Diagnostics *diags) {
    GHashTable *by_path =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)json_decref);
    LIST_EACH (const Diagnostic, diagnostic, diags->items) {
        json_t *item = add_item(by_path, snapshot, diagnostic, &diagnostic->location);
        if (diagnostic->related)
            json_object_set_new(item, "relatedInformation", related_places(snapshot, diagnostic));
        /* A cycle can be broken in any of its files, so each shows it. */
        if (g_str_has_prefix(diagnostic->message, CYCLE_MESSAGE))
            LIST_EACH (const Diagnostic, related, diagnostic->related)
                add_item(by_path, snapshot, diagnostic, &related->location);
    }
    return by_path;
}

/* Takes over `params`. */
static void send_diagnostics(Server *server, json_t *params) {
    server_send(server, json_pack("{s:s, s:o}", "method", "textDocument/publishDiagnostics",
                                  "params", params));
}

void publish_file(Folder *folder, const char *path, json_t *list) {
    Document *document = folder_document(folder, path);
    const json_t *sent = g_hash_table_lookup(folder->published, path);
    const json_t *shown = json_object_get(sent, "diagnostics");
    if (!(document && document->unreported) && (shown == list || json_equal(shown, list)))
        return;
    /* An editor may take two spellings of a URI for two files. */
    json_t *uri = folder_uri(folder, path), *old_uri = json_object_get(sent, "uri");
    if (old_uri && !json_equal(old_uri, uri))
        send_diagnostics(folder->server, json_pack("{s:O, s:[]}", "uri", old_uri, "diagnostics"));
    json_t *params =
        json_pack("{s:o, s:o}", "uri", uri, "diagnostics", list ? json_incref(list) : json_array());
    if (document) {
        json_object_set_new(params, "version", json_integer(document->version));
        document->unreported = false;
    }
    if (list)
        g_hash_table_insert(folder->published, g_strdup(path), json_incref(params));
    else
        g_hash_table_remove(folder->published, path);
    send_diagnostics(folder->server, params);
}

static void add_key(void *path, G_GNUC_UNUSED void *value, void *paths) {
    g_ptr_array_add(paths, g_strdup(path));
}

void publish_all(Folder *folder, GHashTable *by_path) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_foreach(by_path, add_key, paths);
    g_hash_table_foreach(folder->published, add_key, paths);
    if (folder->snapshot)
        g_hash_table_foreach(folder->snapshot->workspace->unsaved, add_key, paths);
    g_ptr_array_sort(paths, text_compare_indirect);
    LIST_EACH (const char, path, paths)
        publish_file(folder, path, g_hash_table_lookup(by_path, path));
}
