/* Addresses: how they are made, looked up and turned into the names of tables. */
#include "base/text.h"
#include "engine/state_table.h"
#include "frontend/smelt/loader.h"

GPtrArray *address_segments(Arena *arena, const char *folder, const char *name) {
    GPtrArray *segments = arena_list(arena);
    for (const char *slash; (slash = strchr(folder, '/')); folder = slash + 1)
        g_ptr_array_add(segments, arena_strndup(arena, folder, slash - folder));
    g_ptr_array_add(segments, (char *)name);
    return segments;
}

const char *address_bare(const char *name) {
    return g_str_has_prefix(name, ADDRESS_PREFIX) ? name + strlen(ADDRESS_PREFIX) : name;
}

/* The nodes of `kinds` whose address ends in `segment`. The caller frees the list. */
static GPtrArray *namesakes(const Project *project, const char *segment, NodeKinds kinds) {
    const SmeltProject *smelt = project->frontend_data;
    GPtrArray *all = g_hash_table_lookup(smelt->by_last_segment, segment);
    GPtrArray *found = g_ptr_array_new();
    LIST_EACH (Node, node, all)
        if (node_is(node, kinds))
            g_ptr_array_add(found, node);
    return found;
}

static const Node *nearest(const Project *project, const char *address, NodeKinds kinds) {
    const char *dot = strrchr(address, '.');
    g_autoptr(GPtrArray) same = namesakes(project, dot ? dot + 1 : address, kinds);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    LIST_EACH (Node, node, same->len ? same : project->nodes)
        if (node_is(node, kinds))
            g_ptr_array_add(candidates, (char *)node->id);
    const char *id = text_nearest(address, candidates);
    return id ? project_node(project, id) : same->len ? same->pdata[0] : NULL;
}

void address_suggest(const Project *project, Diagnostic *diagnostic, const char *address,
                     NodeKinds kinds) {
    const Node *node = diagnostic ? nearest(project, address, kinds) : NULL;
    if (!node)
        return;
    g_autoptr(GString) written = g_string_new(ADDRESS_PREFIX);
    sql_append_segments(written, node->fqn);
    diag_hint(diagnostic, "did you mean \"%s\"?", written->str);
}

Node *address_find(const Project *project, const char *name, NodeKinds kinds, Span span,
                   Diagnostics *diags) {
    name = address_bare(name);
    Node *node = project_node(project, name);
    if (node && node_is(node, kinds))
        return node;
    g_autoptr(GPtrArray) same = namesakes(project, name, kinds);
    if (same->len == 1)
        return same->pdata[0];
    if (same->len) {
        diag_hint(diag_error(diags, span, "\"%s\" could mean \"%s\" or \"%s\"", name,
                             ((Node *)same->pdata[0])->id, ((Node *)same->pdata[1])->id),
                  "give the whole address");
        return NULL;
    }
    const char *wanted = kinds == KIND(NODE_MODEL) ? "model" : "model, seed or source";
    address_suggest(project, diag_error(diags, span, "no %s is called \"%s\"", wanted, name), name,
                    kinds);
    return NULL;
}

void address_place_table(Loader *loader, Node *node) {
    const Target *target = node->target;
    node->relation = (Relation){target->catalog, target->schema, NULL};
    if (node->materialization == MATERIALIZE_EPHEMERAL)
        return;
    const char *name = arena_join(loader->arena, node->fqn, "_");
    node->relation.name = dialect_fit_name(target->dialect, loader->arena, name);
    if (node_is_stored(node) && g_ascii_strcasecmp(name, STATE_TABLE) == 0)
        diag_at(loader->diags, SEVERITY_ERROR, node_location(node),
                "the table \"" STATE_TABLE "\" is smelt's own");
}
