/* Keeps the text of open files in step with the editor. */
#include "base/path.h"
#include "lsp/frames.h"
#include "lsp/position.h"
#include "lsp/server.h"

enum { FILE_CHANGED = 2, MESSAGE_INFO = 3 };

char *server_path(const json_t *object) {
    const char *uri = json_get_text(object, "uri");
    g_autofree char *path = uri ? g_filename_from_uri(uri, NULL, NULL) : NULL;
    return path ? g_canonicalize_filename(path, NULL) : NULL;
}

void document_free(Document *document) {
    g_atomic_rc_box_release(document->text);
    g_free(document->uri);
    g_free(document->path);
    g_free(document);
}

static void take_version(Document *document, const json_t *identifier) {
    document->version = json_integer_value(json_object_get(identifier, "version"));
    if (document->folder)
        folder_edit(document);
}

/* Whether the text of a change was too long to be decoded. If so, tells the user what follows. */
static bool is_too_long(Server *server, const json_t *change) {
    if (!json_is_null(json_object_get(change, "text")))
        return false;
    server_send(server,
                json_pack("{s:s, s:{s:i, s:o}}", "method", "window/showMessage", "params", "type",
                          MESSAGE_INFO, "message",
                          json_sprintf("A file over %d MiB is checked as it was last saved.",
                                       FRAME_STRING_LIMIT >> 20)));
    return true;
}

void sync_open(Server *server, const json_t *params) {
    const json_t *item = json_object_get(params, "textDocument");
    g_autofree char *path = server_path(item);
    char *text = path && !is_too_long(server, item) ? change_apply("", item) : NULL;
    if (!text)
        return;
    Document *document = g_new0(Document, 1);
    document->uri = g_strdup(json_get_text(item, "uri"));
    document->text = text;
    document->folder = folder_find(server, path);
    if (document->folder)
        document->path = g_strdup(path_below(document->folder->root, path));
    g_hash_table_insert(server->documents, g_steal_pointer(&path), document);
    take_version(document, item);
}

static Document *find_document(const Server *server, const json_t *identifier) {
    g_autofree char *path = server_path(identifier);
    return path ? g_hash_table_lookup(server->documents, path) : NULL;
}

void sync_change(Server *server, const json_t *params) {
    const json_t *identifier = json_object_get(params, "textDocument");
    Document *document = find_document(server, identifier);
    if (!document)
        return;
    size_t index;
    json_t *change;
    json_array_foreach (json_object_get(params, "contentChanges"), index, change) {
        if (is_too_long(server, change)) {
            sync_close(server, params);
            return;
        }
        char *text = change_apply(document->text, change);
        if (text) {
            g_atomic_rc_box_release(document->text);
            document->text = text;
        }
    }
    take_version(document, identifier);
}

void sync_save(Server *server, const json_t *params) {
    const Document *document = find_document(server, json_object_get(params, "textDocument"));
    if (document && document->folder)
        folder_recheck(document->folder);
}

static bool is_saved(const Document *document, const char *path) {
    g_autofree char *saved = NULL;
    return g_str_has_suffix(path, ".sql") && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(path, &saved, NULL, NULL) && strcmp(saved, document->text) == 0;
}

void sync_close(Server *server, const json_t *params) {
    g_autofree char *path = server_path(json_object_get(params, "textDocument"));
    Document *document = path ? g_hash_table_lookup(server->documents, path) : NULL;
    if (!document)
        return;
    /* Editors open and close a file for each preview, which must not cost a wait for a reload. */
    if (document->folder && document->seen == SEEN_FULLY && is_saved(document, path))
        folder_recheck(document->folder);
    else if (document->folder)
        folder_outdate(document->folder);
    g_hash_table_remove(server->documents, path);
}

void sync_disk(Server *server, const json_t *params) {
    size_t index;
    json_t *change;
    json_array_foreach (json_object_get(params, "changes"), index, change) {
        g_autofree char *path = server_path(change);
        if (!path || (json_integer_value(json_object_get(change, "type")) == FILE_CHANGED &&
                      g_hash_table_contains(server->documents, path)))
            continue;
        LIST_EACH (Folder, folder, server->folders)
            if (path_below(folder->root, path))
                folder_outdate(folder);
    }
}
