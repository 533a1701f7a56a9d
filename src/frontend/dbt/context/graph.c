/* The project as templates see it: one node's entry and the whole `graph`. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/context/renderer.h"

/* A node's entry in the manifest. Most templates want only a name from it, so it is made late. */
typedef struct {
    Object object;
    Renderer *renderer;
    const DbtNode *node;
    Value entry;
    bool omits_none;
} NodeValue;

/* A seed's checksum means reading it, which loading a project does not. */
static Value describe(const Renderer *renderer, Arena *arena, const DbtNode *node) {
    const DbtProject *dbt = renderer->dbt;
    Value entry = value_from_yaml(arena, dbt_describe(dbt, arena, node));
    if (node->kind == DBT_MODEL || node->kind == DBT_SNAPSHOT || node->kind == DBT_TEST ||
        (node->kind == DBT_SEED && renderer->stage == STAGE_EXECUTE))
        dict_set(arena, entry, "checksum",
                 value_from_yaml(arena, dbt_quick_checksum(dbt, arena, node)));
    return entry;
}

static Value without_none(Arena *arena, Value fields) {
    Value kept = value_dict(arena);
    ENTRIES_EACH (field, fields) {
        bool is_config =
            value_equal(field->key, value_text("config")) && field->value.kind == VALUE_DICT;
        if (field->value.kind != VALUE_NONE)
            dict_put(arena, kept, field->key,
                     is_config ? without_none(arena, field->value) : field->value);
    }
    return kept;
}

static Value node_entry(const void *self) {
    NodeValue *value = (NodeValue *)self;
    const Renderer *renderer = value->renderer;
    if (value_present(value->entry))
        return value->entry;
    value->entry = describe(renderer, renderer->render.arena, value->node);
    if (value->omits_none)
        value->entry = without_none(renderer->render.arena, value->entry);
    const char *sql =
        renderer->in_hook && value->node == renderer->node ? renderer->compilation->node_sql : NULL;
    if (sql) {
        dict_set(renderer->render.arena, value->entry, "compiled_code", value_text(sql));
        dict_set(renderer->render.arena, value->entry, "compiled_sql", value_text(sql));
    }
    return value->entry;
}

static Value node_attribute(Render *render, const void *self, const char *name) {
    const DbtNode *node = ((const NodeValue *)self)->node;
    const char *const at_hand[][2] = {{"name", node->name},
                                      {"unique_id", node->id},
                                      {"resource_type", dbt_kind_name(node->kind)},
                                      {"package_name", node->package->name}};
    for (size_t i = 0; i < G_N_ELEMENTS(at_hand); i++)
        if (strcmp(name, at_hand[i][0]) == 0)
            return value_text(at_hand[i][1]);
    return value_attribute(render, node_entry(self), value_text(name));
}

static const Class NODE = {"dict", RECORD_METHODS, .attribute = node_attribute,
                           .plain = node_entry};

Value node_value(Renderer *renderer, const DbtNode *node) {
    NodeValue *value = arena_create(renderer->render.arena, NodeValue);
    *value = (NodeValue){{&NODE}, renderer, node, ABSENT, false};
    return value_object(value);
}

Value model_value(Renderer *renderer) {
    Value model = node_value(renderer, renderer->node);
    ((NodeValue *)model.object)->omits_none = true;
    return model;
}

/* `graph` is as large as the project, so renders take turns with the copies that have been made. */
typedef struct Graph {
    Arena *arena;
    Value value;
} Graph;

typedef struct GraphPool {
    GMutex lock;
    GPtrArray *idle; /* of Graph */
    Arena *arena;
    const Yaml *added; /* the keys that the run's hooks have put in, or NULL */
} GraphPool;

static const char *const SECTIONS[] = {"exposures",       "functions",     "groups",
                                       "metrics",         "nodes",         "sources",
                                       "semantic_models", "saved_queries", NULL};

static void graph_free(void *graph) {
    arena_free(((Graph *)graph)->arena);
}

static void pool_clear(void *data) {
    GraphPool *pool = data;
    g_ptr_array_unref(pool->idle);
    arena_free(pool->arena);
    g_mutex_clear(&pool->lock);
}

GraphPool *graph_pool_new(Arena *arena) {
    GraphPool *pool = arena_create(arena, GraphPool);
    *pool = (GraphPool){.idle = g_ptr_array_new_with_free_func(graph_free), .arena = arena_new()};
    g_mutex_init(&pool->lock);
    return arena_adopt(arena, pool, pool_clear);
}

static Graph *graph_new(const Renderer *renderer, const Yaml *added) {
    Arena *arena = arena_new();
    Value value = value_dict(arena);
    for (const char *const *section = SECTIONS; *section; section++)
        dict_set(arena, value, *section, value_dict(arena));
    LIST_EACH (const DbtNode, node, renderer->dbt->nodes)
        if (node->enabled && node->kind != DBT_UNIT_TEST)
            dict_set(arena, dict_get(value, dbt_kind_section(node->kind)), node->id,
                     describe(renderer, arena, node));
    dict_update(arena, value, value_from_yaml(arena, added));
    Graph *graph = arena_create(arena, Graph);
    *graph = (Graph){arena, value_lend(value)};
    return graph;
}

Value graph_value(Renderer *renderer) {
    if (renderer->stage != STAGE_EXECUTE)
        return value_dict(renderer->render.arena);
    GraphPool *pool = renderer->context->graphs;
    g_mutex_lock(&pool->lock);
    Graph *idle = pool->idle->len ? g_ptr_array_steal_index(pool->idle, pool->idle->len - 1) : NULL;
    const Yaml *added = pool->added;
    g_mutex_unlock(&pool->lock);
    renderer->graph = idle ? idle : graph_new(renderer, added);
    return renderer->graph->value;
}

/* Packages set up their state under a key of their own. A hook of the run has the run to itself, so
 * passing that on does not depend on timing. */
static void keep_additions(GraphPool *pool, const Graph *graph) {
    for (const char *const *section = SECTIONS; *section; section++)
        dict_remove(graph->value, value_text(*section));
    if (value_is_bounded(graph->value))
        pool->added = value_to_yaml(pool->arena, graph->value, NO_SPAN);
    g_ptr_array_set_size(pool->idle, 0);
}

void graph_give_back(Renderer *renderer) {
    if (!renderer->graph)
        return;
    GraphPool *pool = renderer->context->graphs;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    if (!renderer->render.changed_lent) {
        g_ptr_array_add(pool->idle, renderer->graph);
        return;
    }
    if (renderer->in_hook && renderer->node->kind == DBT_OPERATION)
        keep_additions(pool, renderer->graph);
    graph_free(renderer->graph);
}
