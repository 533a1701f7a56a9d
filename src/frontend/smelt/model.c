/* A model's settings: its frontmatter, over its entry in `models:`, over the project's default. */
#include "base/text.h"
#include "frontend/smelt/loader.h"
#include "project/incremental.h"

#define PARTITION_KEYS "event_time_column", "partition_column", "granularity"

enum { LOOKBACK_LIMIT = 1000000 };

/* Two maps, either of which may be NULL. The upper one wins. */
typedef struct {
    const Yaml *upper, *lower;
} Layers;

static const Yaml *layers_get(Layers layers, const char *key) {
    const Yaml *value = yaml_get(layers.upper, key);
    return value ? value : yaml_get(layers.lower, key);
}

static Layers layers_under(Layers layers, const char *key) {
    return (Layers){yaml_get(layers.upper, key), yaml_get(layers.lower, key)};
}

static void check_map(const Yaml *map, const char *const *keys, const char *unused,
                      Diagnostics *diags) {
    if (yaml_expect(map, YAML_MAP, diags))
        config_check_keys(map, keys, unused, diags);
}

/* For a key that is harmless as long as it says what smelt does anyway. */
static void check_only(const Yaml *value, const char *only, Diagnostics *diags) {
    yaml_choice(value, (const char *const[]){only, NULL}, 0, diags);
}

static void check_keys(const Yaml *settings, Diagnostics *diags) {
    static const char *const keys[] = {
        "name",     "materialization", "tags",        "description", "owner",   "target", "columns",
        "pre_hook", "post_hook",       "incremental", "timeseries",  "refresh", NULL};
    static const char *const incremental_keys[] = {"enabled", PARTITION_KEYS, "lookback", NULL};
    static const char *const timeseries_keys[] = {PARTITION_KEYS, NULL};
    check_map(settings, keys, "batched grain maintenance merge_key safety_overrides", diags);
    check_map(yaml_get(settings, "incremental"), incremental_keys, "safety_overrides unique_key",
              diags);
    check_map(yaml_get(settings, "timeseries"), timeseries_keys, "week_start", diags);
    check_only(yaml_get(settings, "grain"), "partition", diags);
    check_only(yaml_get(yaml_get(settings, "timeseries"), "week_start"), "monday", diags);
}

/* A key of `models:` is a last segment only where it is no model's whole address. */
static Layers layers_of(const Loader *loader, const char *address, const char *last_segment,
                        const Yaml *frontmatter) {
    GHashTable *settings = loader->smelt->model_settings;
    const Yaml *listed = g_hash_table_lookup(settings, address);
    if (!listed && (listed = g_hash_table_lookup(settings, last_segment))) {
        const Node *namesake = project_node(loader->project, last_segment);
        listed = namesake && namesake->kind == NODE_MODEL ? NULL : listed;
    }
    return (Layers){frontmatter, listed};
}

GPtrArray *model_tags(Loader *loader, const char *address, const char *last_segment,
                      const Yaml *frontmatter, Diagnostics *diags) {
    Layers written = layers_under(layers_of(loader, address, last_segment, frontmatter), "tags");
    if (!written.upper && !written.lower)
        return NULL;
    GPtrArray *tags = yaml_strings(loader->arena, written.lower, diags);
    LIST_EACH (const char, tag, yaml_strings(loader->arena, written.upper, diags))
        if (!text_list_has(tags, tag))
            g_ptr_array_add(tags, (char *)tag);
    return tags;
}

/* What makes the model incremental, or NULL if it is not. */
static const Yaml *incremental_switch(Layers layers, Diagnostics *diags) {
    static const char *const modes[] = {"full", "incremental", NULL};
    const Yaml *each[] = {layers.upper, layers.lower};
    for (size_t i = 0; i < G_N_ELEMENTS(each); i++) {
        const Yaml *enabled = yaml_get(yaml_get(each[i], "incremental"), "enabled");
        const Yaml *refresh = yaml_get(each[i], "refresh");
        if (enabled)
            return yaml_bool(enabled, false, diags) ? enabled : NULL;
        if (refresh)
            return yaml_choice(refresh, modes, 0, diags) ? refresh : NULL;
    }
    return layers_get(layers, "incremental");
}

static const Yaml *partition_setting(Layers layers, const char *key) {
    Layers incremental = layers_under(layers, "incremental");
    Layers timeseries = layers_under(layers, "timeseries");
    const Yaml *value = layers_get((Layers){incremental.upper, timeseries.upper}, key);
    return value ? value : layers_get((Layers){incremental.lower, timeseries.lower}, key);
}

static Partitioning *read_partitioning(Loader *loader, Layers layers, Span span) {
    Diagnostics *diags = loader->diags;
    const Yaml *column = partition_setting(layers, "partition_column");
    const Yaml *lookback = partition_setting(layers, "lookback");
    int64_t partitions = yaml_int(lookback, 0, diags);
    if (partitions < 0 || partitions > LOOKBACK_LIMIT)
        diag_error(diags, lookback->span, "\"lookback\" is a count of partitions, from 0 to %d",
                   LOOKBACK_LIMIT);
    if (!column)
        diag_hint(diag_error(diags, span, "an incremental model needs a \"partition_column\""),
                  "name the date or time column of its result under \"incremental\"");
    Partitioning *partitioning = arena_create(loader->arena, Partitioning);
    *partitioning =
        (Partitioning){.span = column ? column->span : span,
                       .event_time_column =
                           yaml_string(partition_setting(layers, "event_time_column"), NULL, diags),
                       .partition_column = yaml_string(column, NULL, diags),
                       .granularity = yaml_choice(partition_setting(layers, "granularity"),
                                                  GRANULARITY_NAMES, GRAIN_DAY, diags),
                       .lookback = (unsigned)partitions};
    return partitioning->partition_column ? partitioning : NULL;
}

static void read_materialization(Loader *loader, Node *node, Layers layers) {
    const Yaml *written = layers_get(layers, "materialization");
    const Yaml *incremental = incremental_switch(layers, loader->diags);
    node->materialization = config_materialization(
        written, incremental ? MATERIALIZE_TABLE : loader->smelt->default_materialization,
        loader->diags);
    if (!incremental)
        return;
    if (node->materialization != MATERIALIZE_TABLE)
        diag_error(loader->diags, written->span, "an incremental model must be a table");
    else if ((node->partitioning = read_partitioning(loader, layers, incremental->span)))
        node->materialization = MATERIALIZE_PARTITIONS;
}

static void check_name(const Node *node, const Yaml *name, Diagnostics *diags) {
    const char *text = yaml_string(name, node->id, diags);
    if (!g_str_equal(address_bare(text), node->id) && !g_str_equal(text, node_last_segment(node)))
        diag_hint(diag_warning(diags, name->span,
                               "the name \"%s\" is ignored: the model's address is \"smelt.%s\"",
                               text, node->id),
                  "an address comes from the path; rename the file to change it");
}

void model_configure(Loader *loader, const Entry *entry) {
    Node *node = entry->node;
    Diagnostics *diags = loader->diags;
    const char *last_segment = node_last_segment(node);
    Layers layers = layers_of(loader, node->id, last_segment, entry->settings);
    check_keys(entry->settings, diags);
    check_name(node, layers_get(layers, "name"), diags);
    node->tags = model_tags(loader, node->id, last_segment, entry->settings, diags);
    node->description = yaml_string(layers_get(layers, "description"), NULL, diags);
    node->owner = yaml_string(layers_get(layers, "owner"), NULL, diags);
    node->target = targets_pick(loader, layers_get(layers, "target"));
    read_materialization(loader, node, layers);
    address_place_table(loader, node);
    column_list_read(loader, node, layers_get(layers, "columns"), diags);
    node->pre_hooks = hooks_read(loader, node, layers_get(layers, "pre_hook"), diags);
    node->post_hooks = hooks_read(loader, node, layers_get(layers, "post_hook"), diags);
}

void model_check_settings(Loader *loader) {
    const Yaml *models = loader->smelt->models;
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; models && i < models->count; i++) {
        const Yaml *key = models->keys[i];
        check_keys(models->items[i], loader->diags);
        Node *node =
            address_find(loader->project, key->text, KIND(NODE_MODEL), key->span, loader->diags);
        if (node && !g_hash_table_add(listed, node))
            diag_error(loader->diags, key->span, "\"%s\" is listed twice", node->name);
    }
}
