/* What dbt would do to a node and smelt cannot. Each such thing fails the node by name, since
 * building it some other way would give other results in silence. */
#include "frontend/dbt/loader.h"

#include <string.h>

/* Tables on Spark are Parquet files in any case. */
static bool is_default(const char *key, const Yaml *value) {
    if (strcmp(key, "file_format") == 0)
        return g_strcmp0(value->text, "parquet") == 0;
    return value->kind == YAML_BOOL && !value->boolean;
}

static void refuse_keys(const DbtProject *dbt, const DbtNode *from, Node *node) {
    DATA_EACH (key, yaml_get(yaml_get(dbt->defaults, "unsupported_config"), dbt->adapter)) {
        const Yaml *value = yaml_get(from->config, key->text);
        if (value && (value->text || value->count) && !is_default(key->text, value))
            diag_error(&node->problems, value->span, "the config \"%s\" is not supported",
                       key->text);
    }
    const Yaml *enforced = yaml_get(yaml_get(from->config, "contract"), "enforced");
    if (from->kind == DBT_MODEL && data_truth(enforced, false, &node->problems))
        diag_hint(
            diag_error(&node->problems, enforced->span, "an enforced contract is not supported"),
            "its types and constraints would not be applied");
}

static void refuse_macro(const DbtProject *dbt, const DbtPackage *package, const char *name,
                         Node *node) {
    const DbtMacro *macro = dbt_replacement(dbt, package, name);
    if (macro)
        diag_error(&node->problems, macro->span,
                   "\"%s\" changes how dbt builds \"%s\", which is not supported", macro->name,
                   node->name);
}

static void refuse_macros(const DbtProject *dbt, const DbtNode *from, Node *node) {
    const char *kind = from->kind == DBT_MODEL
                           ? yaml_string(yaml_get(from->config, "materialized"), "view", NULL)
                           : dbt_kind_name(from->kind);
    const char *const adapters[] = {dbt->adapter, "default"};
    for (size_t i = 0; i < G_N_ELEMENTS(adapters); i++) {
        char name[64];
        g_snprintf(name, sizeof name, "materialization_%s_%s", kind, adapters[i]);
        refuse_macro(dbt, NULL, name, node);
    }
    DATA_EACH (name, yaml_get(yaml_get(dbt->defaults, "building_macros"), kind))
        refuse_macro(dbt, from->package, name->text, node);
}

void dbt_refuse_unsupported(const DbtProject *dbt, const DbtNode *from, Node *node) {
    if (dbt_is_python(from))
        diag_error(&node->problems, from->span, "Python models are not supported in a dbt project");
    if (node_is_stored(node))
        refuse_keys(dbt, from, node);
    if (g_hash_table_size(dbt->macros) && from->kind != DBT_SOURCE)
        refuse_macros(dbt, from, node);
}
