#include "frontend/dbt/config.h"

#include <stdatomic.h>
#include <string.h>

struct ConfigTree {
    const Yaml *key;
    const Yaml *config; /* all that this level and those above it set */
    GHashTable *by_name;
    GPtrArray *children;
    atomic_bool reached; /* by some node's fqn */
};

static const char *const MERGED_BY_KEY[] = {
    "meta", "quoting", "column_types", "docs", "contract", "snapshot_meta_column_names", NULL};

/* A hook is SQL, a map with `sql` and `transaction`, or such a map as JSON. */
static const Yaml *full_hook(Arena *arena, const Yaml *hook, Diagnostics *diags) {
    const Yaml *fields = hook;
    if (hook->text && g_str_has_prefix(hook->text, "{\"")) {
        g_autoptr(json_t) json = json_loads(hook->text, 0, NULL);
        fields = json ? data_from_json(arena, json) : hook;
    }
    const Yaml *sql = fields->text ? fields : yaml_get(fields, "sql");
    if (!sql || !sql->text)
        diag_error(diags, hook->span, "a hook must be SQL, or a map with \"sql\"");
    Yaml *placed = data_text(arena, yaml_string(sql, "", NULL));
    placed->span = sql && sql->span.source ? sql->span : hook->span;
    Yaml *full = data_map(arena);
    data_add(arena, full, "sql", placed);
    data_add(arena, full, "transaction",
             data_bool(arena, data_truth(yaml_get(fields, "transaction"), true, diags)));
    data_add(arena, full, "index", NULL);
    return full;
}

const Yaml *dbt_hook_list(Arena *arena, const Yaml *old, const Yaml *added, Diagnostics *diags) {
    Yaml *hooks = data_copy(arena, data_as_list(arena, old));
    const Yaml *list = data_as_list(arena, added);
    DATA_EACH (hook, list)
        data_append(arena, hooks, full_hook(arena, hook, diags));
    return hooks;
}

static const Yaml *add_names(Arena *arena, const Yaml *old, const Yaml *added, Diagnostics *diags) {
    Yaml *names = data_copy(arena, data_as_list(arena, old));
    const Yaml *list = data_as_list(arena, added);
    DATA_EACH (item, list) {
        const char *name = yaml_string(item, NULL, diags);
        if (name && !data_lists(names, name))
            data_append(arena, names, data_text(arena, name));
    }
    return names;
}

/* "+select" adds grantees and "select" replaces them. A "+" that finds nothing to add to is kept,
 * since these grants may yet be laid over others. */
static const Yaml *add_grants(Arena *arena, const Yaml *old, const Yaml *added,
                              Diagnostics *diags) {
    Yaml *grants = data_copy(arena, old);
    for (unsigned i = 0; i < added->count; i++) {
        const char *key = added->keys[i]->text, *privilege = key + (*key == '+');
        unsigned at = 0;
        while (at < grants->count &&
               strcmp(grants->keys[at]->text + (*grants->keys[at]->text == '+'), privilege) != 0)
            at++;
        if (at == grants->count)
            data_add(arena, grants, key, NULL);
        if (*key != '+')
            grants->keys[at] = added->keys[i];
        grants->items[at] = (Yaml *)add_names(arena, *key == '+' ? grants->items[at] : NULL,
                                              added->items[i], diags);
    }
    return grants;
}

static const char *usual_spelling(const char *key) {
    if (strcmp(key, "pre_hook") == 0)
        return "pre-hook";
    return strcmp(key, "post_hook") == 0 ? "post-hook" : key;
}

static void apply(Arena *arena, Yaml *config, const char *written_key, const Yaml *value,
                  Diagnostics *diags) {
    const char *key = usual_spelling(written_key);
    const Yaml *old = yaml_get(config, key);
    bool grants = strcmp(key, "grants") == 0;
    if (strcmp(key, "pre-hook") == 0 || strcmp(key, "post-hook") == 0)
        value = dbt_hook_list(arena, old, value, diags);
    else if (strcmp(key, "tags") == 0)
        value = add_names(arena, old, value, diags);
    else if (grants || g_strv_contains(MERGED_BY_KEY, key)) {
        if (!yaml_expect(value, YAML_MAP, diags))
            return;
        value = grants ? add_grants(arena, old, value, diags) : data_overlay(arena, old, value);
    }
    data_set(arena, config, key, value);
}

const Yaml *dbt_config_merge(Arena *arena, const Yaml *base, const Yaml *layer,
                             Diagnostics *diags) {
    if (!yaml_expect(layer, YAML_MAP, diags) || !layer->count)
        return base ? base : data_map(arena);
    Yaml *config = data_copy(arena, base);
    for (unsigned i = 0; i < layer->count; i++)
        apply(arena, config, layer->keys[i]->text, layer->items[i], diags);
    return config;
}

/* A key is a setting if it has a "+" or its value is not a map; otherwise it is a path. */
static bool is_path(const Yaml *section, unsigned index) {
    return *section->keys[index]->text != '+' && section->items[index]->kind == YAML_MAP;
}

static ConfigTree *read_level(Arena *arena, const Yaml *inherited, const Yaml *section,
                              Diagnostics *diags) {
    ConfigTree *tree = arena_create(arena, ConfigTree);
    Yaml *config = data_copy(arena, inherited);
    tree->config = config;
    for (unsigned i = 0; i < data_count(section); i++) {
        const char *key = section->keys[i]->text;
        if (!is_path(section, i) && (*key == '+' || section->items[i]->kind != YAML_NULL))
            apply(arena, config, key + strspn(key, "+ "), section->items[i], diags);
    }
    for (unsigned i = 0; i < data_count(section); i++) {
        if (!is_path(section, i))
            continue;
        ConfigTree *child = read_level(arena, config, section->items[i], diags);
        child->key = section->keys[i];
        tree->by_name = tree->by_name ? tree->by_name : arena_string_map(arena);
        g_hash_table_insert(tree->by_name, (char *)child->key->text, child);
        arena_append(arena, &tree->children, child);
    }
    return tree;
}

const ConfigTree *dbt_config_tree(Arena *arena, const Yaml *section, Diagnostics *diags) {
    return read_level(arena, NULL, yaml_expect(section, YAML_MAP, diags) ? section : NULL, diags);
}

static const Yaml *config_at(const ConfigTree *tree, const GPtrArray *fqn) {
    LIST_EACH (const char, segment, fqn) {
        ConfigTree *child = tree->by_name ? g_hash_table_lookup(tree->by_name, segment) : NULL;
        if (!child)
            break;
        if (!child->reached)
            child->reached = true;
        tree = child;
    }
    return tree->config;
}

static void warn_unreached(const ConfigTree *tree, Diagnostics *diags) {
    LIST_EACH (const ConfigTree, child, tree->children) {
        const char *key = child->key->text;
        if (child->reached) {
            warn_unreached(child, diags);
            continue;
        }
        Diagnostic *warning = diag_warning(diags, child->key->span,
                                           "the config under \"%s\" applies to nothing", key);
        if (g_strv_contains(MERGED_BY_KEY, key) || strcmp(key, "persist_docs") == 0)
            diag_hint(warning, "write \"+%s\": without the \"+\" it names a folder", key);
    }
}

void dbt_config_warn_unused(const DbtProject *dbt, Diagnostics *diags) {
    for (DbtKind kind = 0; kind < DBT_KIND_COUNT; kind++)
        warn_unreached(dbt_root(dbt)->config[kind], diags);
}

/* Older projects write some settings beside `config:` instead of under it. */
static const Yaml *apply_entry(Arena *arena, const Yaml *config, const Yaml *entry, DbtKind kind,
                               Diagnostics *diags) {
    static const char *const beside[] = {"meta", "docs", "access", "tags", NULL};
    for (const char *const *key = beside; entry && *key; key++) {
        const Yaml *value = yaml_get(entry, *key);
        if (!value || (kind != DBT_SOURCE && kind != DBT_EXPOSURE && strcmp(*key, "tags") == 0))
            continue;
        Yaml *changed = data_copy(arena, config);
        apply(arena, changed, *key, value, diags);
        config = changed;
    }
    return dbt_config_merge(arena, config, yaml_get(entry, "config"), diags);
}

static const Yaml *without_plus_signs(Arena *arena, const Yaml *config) {
    const Yaml *grants = yaml_get(config, "grants");
    if (!grants)
        return config;
    Yaml *plain = data_map(arena), *changed = data_copy(arena, config);
    for (unsigned i = 0; i < grants->count; i++)
        data_add(arena, plain, grants->keys[i]->text + (*grants->keys[i]->text == '+'),
                 grants->items[i]);
    data_set(arena, changed, "grants", plain);
    return changed;
}

static const Yaml *resolve(Arena *arena, const DbtNode *node, const ConfigTree *own,
                           const ConfigTree *root, Diagnostics *diags) {
    const Yaml *config = config_at(own, node->fqn);
    config = apply_entry(arena, config, node->source_properties, node->kind, diags);
    config = apply_entry(arena, config, node->properties, node->kind, diags);
    LIST_EACH (const Yaml, call, node->calls.configs)
        config = dbt_config_merge(arena, config, call, diags);
    if (node->generic)
        config = dbt_config_merge(arena, config, node->generic->config, diags);
    if (root != own)
        config = dbt_config_merge(arena, config, config_at(root, node->fqn), diags);
    return without_plus_signs(arena, config);
}

const Yaml *dbt_config_resolve(const DbtProject *dbt, Arena *arena, const DbtNode *node,
                               Diagnostics *diags) {
    return resolve(arena, node, node->package->config[node->kind],
                   dbt_root(dbt)->config[node->kind], diags);
}

const Yaml *dbt_config_as_written(const DbtProject *dbt, Arena *arena, const DbtNode *node) {
    const ConfigTree *own = node->package->written_config[node->kind];
    const ConfigTree *root = dbt_root(dbt)->written_config[node->kind];
    if (own == node->package->config[node->kind] && root == dbt_root(dbt)->config[node->kind])
        return node->config;
    return resolve(arena, node, own, root, NULL);
}

const Yaml *dbt_config_defaults(const DbtProject *dbt, DbtKind kind) {
    return yaml_get(yaml_get(dbt->defaults, "config"), dbt_kind_name(kind));
}

const Yaml *dbt_config(const DbtProject *dbt, const DbtNode *node, const char *key) {
    const Yaml *value = data_find(node->config, key);
    if (value)
        return value->kind == YAML_NULL ? NULL : value;
    return yaml_get(dbt_config_defaults(dbt, node->kind), key);
}
