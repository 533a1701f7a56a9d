/* The YAML files of a project: a seed's sidecar, and a source. */
#include "base/text.h"
#include "frontend/smelt/loader.h"
#include "seed/settings.h"

static void check_sidecar_keys(const Yaml *sidecar, Diagnostics *diags) {
    static const char *const own[] = {
        "description", "tags", "materialization", "columns", "pre_hook", "post_hook", NULL};
    g_autoptr(GPtrArray) keys = text_list_of(SEED_SETTING_KEYS);
    g_ptr_array_extend_and_steal(keys, text_list_of(own));
    g_ptr_array_add(keys, NULL);
    yaml_check_keys(sidecar, (const char *const *)keys->pdata, SEVERITY_ERROR, diags);
}

static void describe(Loader *loader, Node *node, const Yaml *map, Diagnostics *diags) {
    node->description = yaml_string(yaml_get(map, "description"), NULL, diags);
    node->tags = yaml_strings(loader->arena, yaml_get(map, "tags"), diags);
    column_list_read(loader, node, yaml_get(map, "columns"), diags);
}

void data_file_configure_seed(Loader *loader, const Entry *entry) {
    static const char *const kinds[] = {"table", "ephemeral", NULL};
    Node *node = entry->node;
    const Yaml *sidecar = entry->settings;
    Diagnostics *diags = &node->problems;
    node->materialization = yaml_choice(yaml_get(sidecar, "materialization"), kinds, 0, diags)
                                ? MATERIALIZE_EPHEMERAL
                                : MATERIALIZE_TABLE;
    address_place_table(loader, node);
    node->seed = seed_settings_new(loader->arena, SEED_RULES_SMELT);
    if (!sidecar)
        return;
    check_sidecar_keys(sidecar, diags);
    seed_settings_read(node->seed, loader->arena, sidecar, diags);
    describe(loader, node, sidecar, diags);
    node->pre_hooks = hooks_read(loader, node, yaml_get(sidecar, "pre_hook"), diags);
    node->post_hooks = hooks_read(loader, node, yaml_get(sidecar, "post_hook"), diags);
}

/* [[catalog.]schema.]table, read as the engine would read it in SQL. */
static void read_table_name(Loader *loader, Node *node, const Yaml *name) {
    const char *text = yaml_string(name, NULL, loader->diags);
    if (!text)
        return;
    g_auto(SqlTokens) tokens = sql_tokenize(text, 0, strlen(text), false);
    const char **parts[] = {&node->relation.name, &node->relation.schema, &node->relation.catalog};
    if (!sql_is_name(&tokens, 0) || sql_path_end(&tokens, 0) != tokens.count ||
        tokens.count > 2 * G_N_ELEMENTS(parts)) {
        diag_hint(diag_error(loader->diags, name->span, "\"%s\" is not the name of a table", text),
                  "write schema.table, with double quotes round a part that is not a plain name");
        return;
    }
    for (unsigned i = 0; 2 * i < tokens.count; i++) {
        unsigned index = tokens.count - 1 - 2 * i;
        const char *part = sql_name(loader->arena, &tokens, index);
        bool folds = node->target->dialect->folds_to_lower && tokens.items[index].kind == SQL_WORD;
        *parts[i] = folds ? arena_take(loader->arena, g_ascii_strdown(part, -1)) : part;
    }
}

void data_file_configure_source(Loader *loader, const Entry *entry) {
    static const char *const keys[] = {"name",  "description", "columns", "tags",
                                       "owner", "target",      NULL};
    Node *node = entry->node;
    const Yaml *map = entry->settings, *aggregate = yaml_key(map, "sources");
    if (aggregate) {
        data_file_refuse_aggregate(loader->diags, location_of_span(aggregate->span));
        map = NULL;
    }
    if (!config_check_keys(
            map, keys,
            "mutation_profile referential_integrity retention timeseries unique_key watermark",
            loader->diags))
        diag_at(loader->diags, SEVERITY_NOTE, location_of_file(node->path),
                "this file is read as a source, since no seed of its name lies beside it");
    node->owner = yaml_string(yaml_get(map, "owner"), NULL, loader->diags);
    node->target = targets_pick(loader, yaml_get(map, "target"));
    describe(loader, node, map, loader->diags);
    address_place_table(loader, node);
    read_table_name(loader, node, yaml_get(map, "name"));
}

void data_file_refuse_aggregate(Diagnostics *diags, Location location) {
    diag_hint(diag_at(diags, SEVERITY_ERROR, location,
                      "the aggregate sources.yml format is no longer supported"),
              "to migrate, split each table into its own .yml file under one of the \"paths\", "
              "such as models/sources/raw/users.yml, and delete this file");
}
