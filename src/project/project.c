#include "project/project.h"

Project *project_new(Workspace *workspace, const LoadOptions *options) {
    Arena *arena = arena_new();
    Project *project = arena_create(arena, Project);
    *project = (Project){
        .arena = arena,
        .workspace = workspace,
        .options = *options,
        .name = "",
        .target_folder = "target",
        .nodes = arena_list(arena),
        .order = arena_list(arena),
        .by_id = arena_string_map(arena),
    };
    return project;
}

void project_free(Project *project) {
    if (project)
        arena_free(project->arena);
}

Node *project_loose_node(Project *project, NodeKind kind, const char *id) {
    Node *node = arena_create(project->arena, Node);
    *node =
        (Node){.kind = kind, .index = LOOSE_INDEX, .id = id, .name = id, .target = project->target};
    arena_adopt(project->arena, &node->problems, (GDestroyNotify)diagnostics_clear);
    return node;
}

Node *project_add(Project *project, NodeKind kind, const char *id) {
    Node *node = project_loose_node(project, kind, id);
    node->index = project->nodes->len;
    g_ptr_array_add(project->nodes, node);
    g_hash_table_insert(project->by_id, (char *)id, node);
    return node;
}

Node *project_node(const Project *project, const char *id) {
    return g_hash_table_lookup(project->by_id, id);
}

void project_add_reference(Project *project, Node *from, Node *to, Span span) {
    Reference *reference = arena_create(project->arena, Reference);
    *reference = (Reference){to, span};
    arena_append(project->arena, &from->references, reference);
}

const char *project_flag(const Project *project, const char *name) {
    return project->options.flags ? g_hash_table_lookup(project->options.flags, name) : NULL;
}
