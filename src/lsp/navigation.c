/* Go to definition, find references, and the search for a node by its name. */
#include "lsp/position.h"
#include "lsp/request.h"
#include "project/data_test.h"

/* The protocol's SymbolKind. */
enum { SYMBOL_FILE = 1, SYMBOL_CLASS = 5, SYMBOL_INTERFACE = 11, SYMBOL_FUNCTION = 12 };

/* Takes over `location`. */
static json_t *place(const Folder *folder, Location location) {
    json_t *result = location.path
                         ? json_pack("{s:o, s:o}", "uri", folder_uri(folder, location.path),
                                     "range", range_of_location(&location))
                         : NULL;
    location_clear(&location);
    return result;
}

static json_t *node_place(const Folder *folder, const Node *node) {
    return place(folder, node_location(analysis_current(folder->snapshot->analysis, node)));
}

json_t *answer_definition(Request *request) {
    Subject subject = subject_at(request);
    if (subject.macro.source)
        return place(request->folder, location_of_span(subject.macro));
    const ColumnInfo *info =
        subject.column ? subject_column_info(subject.node, subject.column->name) : NULL;
    if (info && info->span.source)
        return place(request->folder, location_of_span(info->span));
    if (subject.node)
        return node_place(request->folder, subject.node);
    return subject.table ? place(request->folder, location_of_span(subject.table->definition))
                         : NULL;
}

json_t *answer_references(Request *request) {
    Subject subject = subject_at(request);
    if (subject.macro.source || (subject.table && (subject.column || !subject.node)))
        return NULL;
    const Node *wanted = subject.node ? subject.node : subject_defined(request);
    if (!wanted)
        return NULL;
    json_t *places = json_array();
    if (json_is_true(
            json_object_get(json_object_get(request->params, "context"), "includeDeclaration")))
        json_array_append_new(places, node_place(request->folder, wanted));
    /* The graph's edges may be older than the drafts. A test's tie to the node that it is declared
     * on is not a mention of that node. */
    LIST_EACH (const Node, node, request->project->nodes) {
        const Node *declared_on = node->data_test ? node->data_test->subject : NULL;
        LIST_EACH (const Reference, reference,
                   analysis_current(request->analysis, node)->references)
            if (reference->node == wanted && reference->span.source && declared_on != wanted)
                json_array_append_new(places,
                                      place(request->folder, location_of_span(reference->span)));
    }
    return places;
}

static int symbol_kind(const Node *node) {
    return node->kind == NODE_SEED       ? SYMBOL_FILE
           : node->kind == NODE_SOURCE   ? SYMBOL_INTERFACE
           : node->kind == NODE_FUNCTION ? SYMBOL_FUNCTION
                                         : SYMBOL_CLASS;
}

/* Whether the letters of `query` come in `name` in order, as editors match. */
static bool matches(const char *name, const char *query) {
    for (; *name && *query; name++)
        query += g_ascii_tolower(*name) == g_ascii_tolower(*query);
    return !*query;
}

json_t *answer_symbols(Request *request) {
    const char *query = json_get_text(request->params, "query");
    query = !query ? "" : g_str_has_prefix(query, "smelt.") ? query + strlen("smelt.") : query;
    json_t *symbols = json_array();
    LIST_EACH (Folder, folder, request->server->folders)
        LIST_EACH (const Node, node, folder_snapshot(folder, NULL)->project->nodes)
            if (node->kind != NODE_DATA_TEST && matches(node->name, query))
                json_array_append_new(symbols,
                                      json_pack("{s:o, s:i, s:s, s:o}", "name",
                                                json_text(node->name), "kind", symbol_kind(node),
                                                "containerName", node_kind_name(node->kind),
                                                "location", node_place(folder, node)));
    return symbols;
}
