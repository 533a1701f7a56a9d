/* The quick fix that pins a seed's types in a sidecar. */
#include "lsp/position.h"
#include "lsp/request.h"

#define PIN_TITLE "Pin schema to sidecar YAML"

static bool wants_quick_fixes(const Request *request) {
    const json_t *only = json_object_get(json_object_get(request->params, "context"), "only");
    return !json_array_size(only) || server_lists(only, "quickfix");
}

/* Those of the request's diagnostics that the fix clears. */
static json_t *pin_warnings(const Request *request) {
    const json_t *context = json_object_get(request->params, "context");
    json_t *warnings = json_array(), *diagnostic;
    size_t index;
    json_array_foreach (json_object_get(context, "diagnostics"), index, diagnostic)
        if (g_strcmp0(json_get_text(diagnostic, "message"), UNPINNED_SEED_MESSAGE) == 0)
            json_array_append(warnings, diagnostic);
    return warnings;
}

/* Creating fails if the file has appeared meanwhile, so nobody's sidecar is written over. */
static json_t *create_file(const Request *request, const char *path, const char *text) {
    g_autoptr(json_t) uri = folder_uri(request->folder, path);
    json_t *edits =
        json_pack("[{s:o, s:o}]", "range", range_of_span(NO_SPAN), "newText", json_text(text));
    const json_t *edit = server_capability(request->server, "workspace", "workspaceEdit", NULL);
    const json_t *operations = json_object_get(edit, "resourceOperations");
    if (edit && !server_lists(operations, "create"))
        return json_pack("{s:{s:o}}", "changes", json_string_value(uri), edits);
    return json_pack("{s:[{s:s, s:O}, {s:{s:O, s:n}, s:o}]}", "documentChanges", "kind", "create",
                     "uri", uri, "textDocument", "uri", uri, "version", "edits", edits);
}

json_t *answer_code_action(Request *request) {
    json_t *actions = json_array();
    LIST_EACH (const Node, node, analysis_file_nodes(request->analysis, request->path)) {
        if (!node->sidecar_path || !wants_quick_fixes(request) ||
            workspace_has(request->project->workspace, node->sidecar_path))
            continue;
        const Facts *facts = analysis_facts(request->analysis, node);
        request->later = facts->pending;
        if (facts->sidecar)
            json_array_append_new(
                actions,
                json_pack("{s:s, s:s, s:b, s:o, s:o}", "title", PIN_TITLE, "kind", "quickfix",
                          "isPreferred", true, "diagnostics", pin_warnings(request), "edit",
                          create_file(request, node->sidecar_path, facts->sidecar)));
    }
    return actions;
}
