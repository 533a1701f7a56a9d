/* smelt.yml, and the environment variables in it. */
#include "base/path.h"
#include "base/yaml_scalar.h"
#include "frontend/smelt/loader.h"

#define NO_PLANNER                                                                                 \
    "this smelt has no maintenance planner: an incremental model is rebuilt by partition"

static const char *const CONFIG_KEYS[] = {
    "name",   "version", "paths",        "targets",    "default_materialization",
    "models", "python",  "on_run_start", "on_run_end", NULL};

/* Keys of the Rust implementation that would change the result, and what takes their place. */
static const struct {
    const char *key, *instead;
} LACKING[] = {
    {"model_paths", "list the folders under \"paths\""},
    {"seed_paths", "list the folders under \"paths\""},
    {"vars", NO_META_LANGUAGE},
    {"generates", NO_META_LANGUAGE},
    {"contract", NO_PLANNER},
    {"unique_key", NO_PLANNER},
    {"source_lateness", "for late data, set \"lookback\" under \"incremental\""},
    {"data_latency", "for late data, set \"lookback\" under \"incremental\""},
    {"schema_evolution", "when a definition changes, pass --keep-history or --full-refresh"},
};

static bool check_key(const Yaml *entry, const char *const *known, Diagnostics *diags) {
    const Yaml *key = entry->keys[0];
    for (size_t i = 0; i < G_N_ELEMENTS(LACKING); i++)
        if (g_str_equal(key->text, LACKING[i].key)) {
            diag_hint(diag_error(diags, key->span, "\"%s\" is not supported", key->text), "%s",
                      LACKING[i].instead);
            return false;
        }
    return yaml_check_keys(entry, known, SEVERITY_ERROR, diags);
}

bool config_check_keys(const Yaml *map, const char *const *known, const char *unused,
                       Diagnostics *diags) {
    g_auto(GStrv) passed_over = map ? g_strsplit(unused, " ", 0) : NULL;
    bool all_known = true;
    for (unsigned i = 0; map && map->kind == YAML_MAP && i < map->count; i++) {
        Yaml entry = {.kind = YAML_MAP, .count = 1, .keys = map->keys + i, .items = map->items + i};
        if (!g_strv_contains((const char *const *)passed_over, map->keys[i]->text))
            all_known &= check_key(&entry, known, diags);
    }
    return all_known;
}

/* Appends the value of the ${VAR} at `at`, and returns what follows it. */
static const char *append_variable(Loader *loader, GString *out, const char *at, Span span,
                                   Diagnostics *diags) {
    size_t length = strspn(at + 2, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    if (!length || at[2 + length] != '}') {
        diag_hint(diag_error(diags, span, "\"${\" is not followed by a variable's name and \"}\""),
                  "write $${ for the characters themselves");
        return at + 2;
    }
    g_autofree char *name = g_strndup(at + 2, length);
    const char *value = g_getenv(name);
    if (value) {
        secrets_add_variable(loader->project->workspace->secrets, name, value);
        g_string_append(out, value);
    } else {
        diag_error(diags, span, "the environment variable \"%s\" is not set", name);
    }
    return at + length + 3;
}

static void expand_scalar(Loader *loader, Yaml *node, Diagnostics *diags) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = node->text; *at;) {
        if (g_str_has_prefix(at, "$${")) {
            g_string_append(text, "${");
            at += 3;
        } else if (g_str_has_prefix(at, "${")) {
            at = append_variable(loader, text, at, node->span, diags);
        } else {
            g_string_append_c(text, *at++);
        }
    }
    node->text = arena_strdup(loader->arena, text->str);
    /* A variable can give a number or a switch, but one that holds "null" is still a value. */
    yaml_scalar_resolve(node);
    if (node->kind == YAML_NULL)
        node->kind = YAML_STRING;
}

Yaml *config_expand(Loader *loader, const Yaml *node, Diagnostics *diags) {
    if (!node)
        return NULL;
    Yaml *copy = arena_create(loader->arena, Yaml);
    *copy = *node;
    if (node->text && strstr(node->text, "${"))
        expand_scalar(loader, copy, diags);
    if (node->count)
        copy->items = arena_array(loader->arena, Yaml *, node->count);
    for (unsigned i = 0; i < node->count; i++)
        copy->items[i] = config_expand(loader, node->items[i], diags);
    return copy;
}

/* Targets are left as they are, since only those in use need their variables. */
static Yaml *parse_config(Loader *loader) {
    g_auto(Diagnostics) found = {0};
    Source *source = workspace_read(loader->project->workspace, loader->arena, CONFIG_PATH, &found);
    Yaml *config =
        source ? yaml_parse(loader->arena, span_whole(source), YAML_UNIQUE_KEYS, &found) : NULL;
    bool readable = config && (config->kind == YAML_NULL || yaml_expect(config, YAML_MAP, &found));
    config_check_keys(config, CONFIG_KEYS, "maintenance probes state unstable_schema", &found);
    /* Which words of a misshapen file are passwords is not known, so none of it is quoted. */
    diagnostics_drop_excerpts(&found, CONFIG_PATH);
    diagnostics_move(loader->diags, &found);
    if (!readable)
        return NULL;
    for (unsigned i = 0; i < config->count; i++)
        if (!g_str_equal(config->keys[i]->text, "targets"))
            config->items[i] = config_expand(loader, config->items[i], loader->diags);
    return config;
}

/* A folder as messages show it: relative to the root where it lies inside. */
static const char *tidy_folder(Loader *loader, const char *folder) {
    const Workspace *workspace = loader->project->workspace;
    const char *absolute = arena_take(loader->arena, workspace_path(workspace, folder));
    return path_relative(workspace->root, absolute);
}

static void read_paths(Loader *loader, const Yaml *paths) {
    LIST_EACH (const char, path, yaml_strings(loader->arena, paths, loader->diags))
        arena_append(loader->arena, &loader->smelt->roots, tidy_folder(loader, path));
    if (!paths)
        arena_append(loader->arena, &loader->smelt->roots, "models");
}

static void read_models(Loader *loader, const Yaml *models) {
    SmeltProject *smelt = loader->smelt;
    smelt->model_settings = arena_string_map(loader->arena);
    smelt->models = yaml_expect(models, YAML_MAP, loader->diags) ? models : NULL;
    for (unsigned i = 0; smelt->models && i < models->count; i++)
        g_hash_table_insert(smelt->model_settings, (char *)address_bare(models->keys[i]->text),
                            models->items[i]);
}

Materialization config_materialization(const Yaml *name, Materialization fallback,
                                       Diagnostics *diags) {
    static const char *const names[] = {"view", "table", "ephemeral", NULL};
    static const Materialization kinds[] = {MATERIALIZE_VIEW, MATERIALIZE_TABLE,
                                            MATERIALIZE_EPHEMERAL};
    int index = yaml_choice(name, names, -1, diags);
    return index < 0 ? fallback : kinds[index];
}

const Yaml *config_read(Loader *loader) {
    Diagnostics *diags = loader->diags;
    const Yaml *config = parse_config(loader);

    const Yaml *version = yaml_get(config, "version");
    if (yaml_int(version, 1, diags) != 1)
        diag_error(diags, version->span, "this smelt reads only version 1 of " CONFIG_PATH);
    const char *folder =
        arena_take(loader->arena, g_path_get_basename(loader->project->workspace->root));
    loader->project->name = yaml_string(yaml_get(config, "name"), folder, diags);
    loader->smelt->python = yaml_string(yaml_get(config, "python"), NULL, diags);
    loader->smelt->default_materialization = config_materialization(
        yaml_get(config, "default_materialization"), MATERIALIZE_VIEW, diags);
    read_paths(loader, yaml_get(config, "paths"));
    read_models(loader, yaml_get(config, "models"));
    targets_read(loader, config);
    return config;
}
