/* Puts an edited file's nodes in place of the graph's, at a cost that depends on that file. */
#include "analysis/draft.h"

#include "analysis/state.h"

void analysis_set_impatient(Analysis *analysis) {
    analysis->impatient = true;
}

const GPtrArray *analysis_file_nodes(const Analysis *analysis, const char *path) {
    return g_hash_table_lookup(analysis->files, path);
}

static void draft_free(void *pointer) {
    Draft *draft = pointer;
    diagnostics_clear(&draft->diags);
    arena_free(draft->arena);
}

/* A node is settled only after its inputs, so the walk stops at one that is not. */
static void unsettle(Analysis *analysis, const Node *start) {
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_ptr_array_add(stack, (Node *)start);
    analysis->slots[start->index].settled = false;
    while (stack->len) {
        const Node *node = g_ptr_array_steal_index(stack, stack->len - 1);
        LIST_EACH (Node, child, node->children) {
            if (analysis->slots[child->index].settled)
                g_ptr_array_add(stack, child);
            analysis->slots[child->index].settled = false;
        }
    }
}

/* The graph lacks the edges that drafts have added, so every edited file starts afresh. */
static void unsettle_drafts(Analysis *analysis) {
    GHashTableIter files;
    void *path;
    g_hash_table_iter_init(&files, analysis->drafts);
    while (g_hash_table_iter_next(&files, &path, NULL))
        LIST_EACH (const Node, node, analysis_file_nodes(analysis, path))
            unsettle(analysis, node);
}

/* Searches upward from `start`. If it is met again, the result gives, by node index, the node that
 * reads each one on the way round; the caller frees it. Otherwise NULL. */
static const Node **find_cycle(const Analysis *analysis, const Node *start) {
    const Node **reader = g_new0(const Node *, analysis->project->nodes->len);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (Node *)start);
    for (unsigned i = 0; i < queue->len && !reader[start->index]; i++) {
        const Node *node = queue->pdata[i];
        LIST_EACH (const Reference, reference, analysis_current(analysis, node)->references) {
            Node *input = reference->node;
            /* Whatever lies below `start` has just been unsettled. */
            if (!reader[input->index] && !analysis->slots[input->index].settled) {
                reader[input->index] = node;
                g_ptr_array_add(queue, input);
            }
        }
    }
    if (!reader[start->index])
        g_clear_pointer(&reader, g_free);
    return reader;
}

static void report_cycle(const Analysis *analysis, const Node *start, Diagnostics *diags) {
    g_autofree const Node **reader = find_cycle(analysis, start);
    if (!reader)
        return;
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    for (const Node *node = reader[start->index]; node != start; node = reader[node->index])
        g_ptr_array_insert(path, 0, (Node *)analysis_current(analysis, node));
    g_ptr_array_insert(path, 0, (Node *)analysis_current(analysis, start));
    project_report_cycle((const Node *const *)path->pdata, path->len, diags);
}

GPtrArray *analysis_parse_file(const Project *project, Arena *arena, const Source *text,
                               Diagnostics *diags) {
    bool can = project->target && project->frontend && project->frontend->parse_file;
    return can ? project->frontend->parse_file(project, arena, text, diags) : NULL;
}

static Draft *parse_draft(const Project *project, const char *path, const char *text) {
    Arena *arena = arena_new();
    Draft *draft = arena_create(arena, Draft);
    draft->arena = arena;
    const Source *source = source_new(arena, path, text, strlen(text));
    draft->nodes = analysis_parse_file(project, arena, source, &draft->diags);
    if (!draft->nodes)
        g_clear_pointer(&draft, draft_free);
    return draft;
}

/* Keeps the draft's nodes that the graph knows, each in its slot. */
static void install(Analysis *analysis, Draft *draft, const char *path) {
    GPtrArray *parsed = draft->nodes;
    draft->nodes = arena_list(draft->arena);
    draft->complete = parsed->len == list_length(analysis_file_nodes(analysis, path));
    LIST_EACH (Node, node, parsed) {
        const Node *original = project_node(analysis->project, node->id);
        bool fits = original && original->kind == node->kind && !g_strcmp0(original->path, path);
        /* Callers go on inlining the function that was loaded. */
        draft->complete &= fits && node->kind != NODE_FUNCTION;
        if (fits) {
            node->index = original->index;
            analysis->slots[node->index].draft = node;
            g_ptr_array_add(draft->nodes, node);
        }
    }
}

static void append_face(GString *out, const Node *node, const Facts *facts) {
    g_autoptr(Arena) arena = arena_new();
    g_string_append_printf(out, "%s %p %s %d %d %d %d", node->id, (const void *)node->target,
                           dialect_relation(&DIALECT_DUCKDB, arena, node->relation),
                           node->materialization, analysis_runs_setup(node), facts->certainty,
                           facts->approximate);
    LIST_EACH (const Reference, reference, node->references)
        g_string_append_printf(out, " %u", reference->node->index);
    for (unsigned i = 0; i < facts->columns.count; i++)
        g_string_append_printf(out, "\n%s\n%s %d", facts->columns.items[i].name,
                               column_type_text(arena, &facts->columns.items[i]),
                               facts->untyped && facts->untyped[i]);
}

/* A hash of all that other files can see of this one. Empty unless its facts are at hand. */
static Hash file_face(const Analysis *analysis, const char *path) {
    g_autoptr(GString) face = g_string_new(NULL);
    LIST_EACH (const Node, node, analysis_file_nodes(analysis, path)) {
        const Facts *facts = analysis_settled(analysis, node);
        if (!facts || facts->pending || facts->diags.errors)
            return (Hash){0};
        append_face(face, analysis_current(analysis, node), facts);
    }
    return text_hash(face->str, face->len);
}

bool analysis_edit_is_local(const Analysis *analysis, const char *path) {
    const Draft *draft = analysis->drafts ? g_hash_table_lookup(analysis->drafts, path) : NULL;
    return draft && draft->complete && !draft->diags.errors && draft->loaded_face.hex[0] &&
           strcmp(draft->loaded_face.hex, file_face(analysis, path).hex) == 0;
}

const Draft *analysis_edit(Analysis *analysis, const char *path, const char *text) {
    Draft *draft =
        analysis_file_nodes(analysis, path) ? parse_draft(analysis->project, path, text) : NULL;
    if (!draft)
        return NULL;
    if (!analysis->drafts)
        analysis->drafts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, draft_free);
    const Draft *earlier = g_hash_table_lookup(analysis->drafts, path);
    draft->loaded_face = earlier ? earlier->loaded_face : file_face(analysis, path);
    LIST_EACH (const Node, node, analysis_file_nodes(analysis, path))
        analysis->slots[node->index].draft = NULL;
    g_hash_table_insert(analysis->drafts, g_strdup(path), draft);
    install(analysis, draft, path);
    unsettle_drafts(analysis);
    LIST_EACH (const Node, node, draft->nodes)
        report_cycle(analysis, project_node(analysis->project, node->id), &draft->diags);
    return draft;
}
