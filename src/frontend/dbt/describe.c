/* A node's entry in the manifest, which templates and `ls` see too. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/config.h"
#include "frontend/dbt/loader.h"

#include <string.h>

typedef struct {
    const DbtProject *dbt;
    Arena *arena;
    const DbtNode *node;
    Yaml *entry;
} Describing;

static void put(const Describing *out, const char *key, const Yaml *value) {
    data_add(out->arena, out->entry, key, value);
}

static void put_text(const Describing *out, const char *key, const char *text) {
    data_add_text(out->arena, out->entry, key, text);
}

static const char *description(const Yaml *entry) {
    return yaml_string(yaml_get(entry, "description"), "", NULL);
}

const char *dbt_own_path(const DbtPackage *package, const char *path) {
    return path + strlen(package->folder);
}

const char *dbt_relation_name(const DbtProject *dbt, Arena *arena, const DbtNode *node) {
    const Node *built = node->node;
    if (node->external_location)
        return node->external_location;
    if (!built || !built->relation.name || built->materialization == MATERIALIZE_EPHEMERAL)
        return NULL;
    const char *const parts[] = {node->relation.catalog, node->relation.schema,
                                 node->relation.name};
    const bool bare[] = {node->bare_database, node->bare_schema, node->bare_identifier};
    GString *name = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_string_append(name, name->len ? "." : "");
        if (parts[i] && bare[i])
            g_string_append(name, parts[i]);
        else if (parts[i])
            dialect_append_identifier(dbt->project->target->dialect, name, parts[i]);
    }
    return arena_take(arena, g_string_free(name, FALSE));
}

const char *dbt_raw_code(Arena *arena, const DbtNode *node) {
    const DbtGenericTest *test = node->generic;
    if (test)
        return arena_printf(arena, "{{ %s%stest_%s(**_dbt_generic_test_kwargs) }}",
                            test->package ? test->package : "", test->package ? "." : "",
                            test->name);
    if (!node->body.source)
        return node->hook ? node->hook->sql : "";
    char *code = arena_strndup(arena, span_text(node->body), span_length(node->body));
    return node->kind == DBT_SNAPSHOT ? code : g_strstrip(code);
}

/* Every setting, in the types that the schema asks for. */
static Yaml *full_config(const Describing *out) {
    static const char *const switches[] = {"enabled", "full_refresh", "store_failures",
                                           "quote_columns"};
    const Yaml *own = out->node->config;
    const Yaml *defaults = dbt_config_defaults(out->dbt, out->node->kind);
    Yaml *config = data_overlay(out->arena, defaults, own);
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        const Yaml *value = yaml_get(own, switches[i]);
        if (value && value->kind != YAML_BOOL)
            data_set(out->arena, config, switches[i],
                     data_bool(out->arena, data_truth(value, false, NULL)));
    }
    static const char *const maps[] = {"docs", "contract"};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        if (yaml_get(own, maps[i]))
            data_set(out->arena, config, maps[i],
                     data_overlay(out->arena, yaml_get(defaults, maps[i]), yaml_get(own, maps[i])));
    return config;
}

static const Yaml *column_entry(const Describing *out, const Yaml *column) {
    const Yaml *defaults = yaml_get(out->dbt->defaults, "column");
    const Yaml *config = yaml_get(column, "config");
    Yaml *entry = data_copy(out->arena, defaults);
    for (unsigned i = 0; i < entry->count; i++) {
        const Yaml *value = yaml_get(config, entry->keys[i]->text);
        value = value ? value : yaml_get(column, entry->keys[i]->text);
        if (value && entry->items[i]->kind == YAML_LIST)
            value = data_as_list(out->arena, value);
        else if (value && value->text && entry->items[i]->kind == YAML_STRING)
            value = data_text(out->arena, value->text);
        entry->items[i] = (Yaml *)(value ? value : entry->items[i]);
    }
    Yaml *settings = data_map(out->arena);
    data_add(out->arena, settings, "meta", yaml_get(entry, "meta"));
    data_add(out->arena, settings, "tags", yaml_get(entry, "tags"));
    data_add(out->arena, entry, "config", settings);
    return entry;
}

/* Of two entries for one column, the last counts. */
static void put_columns(const Describing *out) {
    Yaml *columns = data_map(out->arena);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    DATA_EACH (column, yaml_get(out->node->properties, "columns")) {
        const char *name = data_get_text(column, "name");
        bool is_new = g_hash_table_add(named, (char *)name);
        (is_new ? data_add : data_set)(out->arena, columns, name, column_entry(out, column));
    }
    put(out, "columns", columns);
}

Yaml *dbt_parent_ids(Arena *arena, const DbtNode *node) {
    Yaml *ids = data_list(arena);
    g_autoptr(GHashTable) seen =
        list_length(node->parents) > 1 ? g_hash_table_new(NULL, NULL) : NULL;
    LIST_EACH (DbtNode, parent, node->parents)
        if (!seen || g_hash_table_add(seen, parent))
            data_append(arena, ids, data_text(arena, parent->id));
    return ids;
}

static void put_dependencies(const Describing *out) {
    Arena *arena = out->arena;
    Yaml *depends = data_map(arena);
    data_add(arena, depends, "macros", data_text_list(arena, out->node->calls.macros));
    if (out->node->kind != DBT_SEED)
        data_add(arena, depends, "nodes", dbt_parent_ids(arena, out->node));
    put(out, "depends_on", depends);
}

static void put_calls(const Describing *out) {
    Arena *arena = out->arena;
    Yaml *refs = data_list(arena), *sources = data_list(arena);
    LIST_EACH (const DbtRef, ref, out->node->calls.refs) {
        Yaml *call = ref->source ? data_list(arena) : data_map(arena);
        if (ref->source) {
            data_append(arena, call, data_text(arena, ref->source));
            data_append(arena, call, data_text(arena, ref->name));
        } else {
            data_add_text(arena, call, "name", ref->name);
            data_add_text(arena, call, "package", ref->package);
            data_add_text(arena, call, "version", ref->version);
        }
        data_append(arena, ref->source ? sources : refs, call);
    }
    put(out, "refs", refs);
    put(out, "sources", sources);
}

static void put_code(const Describing *out) {
    put_calls(out);
    put_text(out, "language", dbt_is_python(out->node) ? "python" : "sql");
}

/* `over`, unless it is NULL, with what its maps lack taken from those of `base`. */
static const Yaml *laid_over(Arena *arena, const Yaml *base, const Yaml *over) {
    if (!data_is(base, YAML_MAP) || !data_is(over, YAML_MAP))
        return over ? over : base;
    Yaml *merged = data_copy(arena, base);
    for (unsigned i = 0; i < over->count; i++) {
        const char *key = over->keys[i]->text;
        data_set(arena, merged, key, laid_over(arena, yaml_get(base, key), over->items[i]));
    }
    return merged;
}

/* The fields that defaults.yml lists for this kind, as the properties have them. */
static void put_properties(const Describing *out) {
    const Yaml *fields =
        yaml_get(yaml_get(out->dbt->defaults, "properties"), dbt_kind_name(out->node->kind));
    for (unsigned i = 0; i < data_count(fields); i++) {
        const char *key = fields->keys[i]->text;
        const Yaml *const places[] = {yaml_get(out->node->config, key),
                                      yaml_get(out->node->properties, key),
                                      yaml_get(out->node->source_properties, key)};
        const Yaml *value = fields->items[i];
        for (size_t place = G_N_ELEMENTS(places); place-- > 0;)
            value = laid_over(out->arena, value, places[place]);
        put(out, key, value);
    }
}

static void put_generic(const Describing *out) {
    const DbtGenericTest *test = out->node->generic;
    const DbtNode *subject = test->subject;
    Yaml *metadata = data_map(out->arena);
    data_add_text(out->arena, metadata, "name", test->name);
    data_add(out->arena, metadata, "kwargs", test->arguments);
    data_add_text(out->arena, metadata, "namespace", test->package);
    put(out, "test_metadata", metadata);
    put_text(out, "column_name", test->column_name);
    put_text(out, "attached_node", subject->source_name ? NULL : subject->id);
    put_text(out, "file_key_name",
             arena_printf(out->arena, "%ss.%s", dbt_kind_name(subject->kind),
                          subject->source_name ? subject->source_name : subject->name));
}

/* Models, seeds, snapshots, data tests and hooks. */
static void put_built(const Describing *out, const Yaml *config) {
    const DbtNode *node = out->node;
    const DbtFile *described = node->properties_file;
    put_text(out, "alias", node->relation.name);
    put(out, "group", yaml_get(config, "group"));
    if (yaml_get(config, "docs"))
        put(out, "docs", yaml_get(config, "docs"));
    put_text(out, "patch_path",
             described ? arena_printf(out->arena, "%s://%s", described->package->name,
                                      dbt_own_path(described->package, described->path))
                       : NULL);
    put_text(out, "raw_code", dbt_raw_code(out->arena, node));
    put_dependencies(out);
    if (node->kind == DBT_SEED)
        put_text(out, "root_path",
                 arena_take(out->arena,
                            workspace_path(out->dbt->project->workspace, node->package->folder)));
    else
        put_code(out);
    if (node->generic)
        put_generic(out);
    if (node->kind != DBT_MODEL)
        return;
    put(out, "access", dbt_config(out->dbt, node, "access"));
    put(out, "contract", yaml_get(config, "contract"));
    put(out, "version", node->version ? yaml_get(node->properties, "v") : NULL);
    put(out, "latest_version",
        yaml_get(data_find_item(yaml_get(node->properties, "versions"), "v", node->latest_version),
                 "v"));
}

static void put_source(const Describing *out, Yaml *config) {
    static const char *const in_both[] = {"freshness", "loaded_at_field", "loaded_at_query"};
    for (size_t i = 0; i < G_N_ELEMENTS(in_both); i++)
        data_set(out->arena, config, in_both[i], yaml_get(out->entry, in_both[i]));
    const DbtNode *node = out->node;
    const Yaml *group = node->source_properties;
    put_text(out, "source_name", node->source_name);
    put_text(out, "source_description", description(group));
    put(out, "source_meta",
        data_overlay(out->arena, yaml_get(group, "meta"),
                     yaml_get(yaml_get(group, "config"), "meta")));
    put_text(out, "identifier", node->relation.name);
}

static void put_unit_test(const Describing *out) {
    put_text(out, "schema", out->node->relation.schema);
    put_dependencies(out);
}

static void put_table(const Describing *out) {
    const DbtNode *node = out->node;
    put_text(out, "database", node->relation.catalog);
    put_text(out, "schema", node->relation.schema);
    put_text(out, "relation_name", dbt_relation_name(out->dbt, out->arena, node));
    put_columns(out);
}

Yaml *dbt_describe(const DbtProject *dbt, Arena *arena, const DbtNode *node) {
    Describing out = {dbt, arena, node, data_map(arena)};
    const char *path = dbt_own_path(node->package, node->path);
    Yaml *config = full_config(&out);
    put_text(&out, "unique_id", node->id);
    put_text(&out, "name", node->name);
    put_text(&out, "resource_type", dbt_kind_name(node->kind));
    put_text(&out, "package_name", node->package->name);
    put_text(&out, "path", node->kind == DBT_SOURCE ? path : node->relative_path);
    put_text(&out, "original_file_path", path);
    put(&out, "fqn", data_text_list(arena, node->fqn));
    put_text(&out, "description", description(node->properties));
    put(&out, "config", config);
    put_properties(&out);
    if (node->kind == DBT_UNIT_TEST) {
        put_unit_test(&out);
        return out.entry;
    }
    put(&out, "unrendered_config", dbt_config_as_written(dbt, arena, node));
    put(&out, "tags", yaml_get(config, "tags"));
    put(&out, "meta", yaml_get(config, "meta"));
    if (node->kind == DBT_EXPOSURE) {
        put_dependencies(&out);
        put_calls(&out);
        return out.entry;
    }
    put_table(&out);
    if (node->kind == DBT_SOURCE)
        put_source(&out, config);
    else
        put_built(&out, config);
    return out.entry;
}
