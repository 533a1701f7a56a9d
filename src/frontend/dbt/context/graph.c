/* The project as templates see it: one node's entry, the whole `graph`, and plain records. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/context/renderer.h"

typedef struct {
    Object object;
    Value fields;
} Record;

static Value record_fields(const void *self) {
    return ((const Record *)self)->fields;
}

static Value record_attribute(Render *render, const void *self, const char *name) {
    return value_attribute(render, record_fields(self), value_text(name));
}

static Value record_to_dict(Call *call) {
    return value_plain(call->self);
}

static void record_print(GString *out, const void *self, bool repr G_GNUC_UNUSED) {
    value_print(out, value_or(dict_get(record_fields(self), "_message"), value_text("<record>")));
}

static const Native RECORD_METHODS[] = {{"to_dict", "*", record_to_dict, 0}, {0}};

static const Class RECORD = {"record", RECORD_METHODS, .attribute = record_attribute,
                             .plain = record_fields, .print = record_print};

Value record_new(Arena *arena, Value fields) {
    Record *record = arena_create(arena, Record);
    *record = (Record){{&RECORD}, fields};
    return value_object(record);
}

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

static void graph_free(void *graph) {
    arena_free(((Graph *)graph)->arena);
}

GAsyncQueue *graph_pool_new(Arena *arena) {
    return arena_adopt(arena, g_async_queue_new_full(graph_free),
                       (GDestroyNotify)g_async_queue_unref);
}

static Value describe_graph(const Renderer *renderer, Arena *arena) {
    static const char *const SECTIONS[] = {"exposures",       "functions",    "groups",
                                           "metrics",         "nodes",        "sources",
                                           "semantic_models", "saved_queries"};
    Value graph = value_dict(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++)
        dict_set(arena, graph, SECTIONS[i], value_dict(arena));
    LIST_EACH (const DbtNode, node, renderer->dbt->nodes)
        if (node->enabled && node->kind != DBT_UNIT_TEST)
            dict_set(arena, dict_get(graph, dbt_kind_section(node->kind)), node->id,
                     describe(renderer, arena, node));
    return graph;
}

Value graph_value(Renderer *renderer) {
    if (renderer->stage != STAGE_EXECUTE)
        return value_dict(renderer->render.arena);
    renderer->graph = g_async_queue_try_pop(renderer->context->graphs);
    if (!renderer->graph) {
        Arena *arena = arena_new();
        renderer->graph = arena_create(arena, Graph);
        *renderer->graph = (Graph){arena, value_lend(describe_graph(renderer, arena))};
    }
    return renderer->graph->value;
}

void graph_give_back(Renderer *renderer) {
    if (renderer->graph && renderer->render.changed_lent)
        graph_free(renderer->graph);
    else if (renderer->graph)
        g_async_queue_push(renderer->context->graphs, renderer->graph);
}
