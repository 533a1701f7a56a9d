/* Selects by comparison with an earlier run's manifest.json and run_results.json, which dbt or
 * smelt may have written. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/config.h"
#include "frontend/dbt/loader.h"

#include <string.h>

typedef enum {
    BODY = 1,
    CONFIGS = 2,
    DESCRIPTIONS = 4,
    RELATION = 8,
    MACROS = 16,
    CONTRACT = 32,
    EVERY_ASPECT = 63,
} Aspects;

typedef struct {
    const DbtProject *dbt;
    const json_t *manifest;
    GHashTable *changed_macros; /* names: of those that differ, and of those that call them */
} Comparison;

json_t *dbt_read_state(const DbtProject *dbt, const char *folder, const char *file,
                       Diagnostics *diags) {
    if (!folder) {
        diag_hint(diag_error(diags, NO_SPAN, "there is no earlier state to compare with"),
                  "give --state the folder that holds an earlier %s", file);
        return NULL;
    }
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *absolute = workspace_path(dbt->project->workspace, path);
    json_error_t error;
    g_autoptr(json_t) json = json_load_file(absolute, JSON_ALLOW_NUL, &error);
    if (json_object_get(json_object_get(json, "metadata"), "dbt_schema_version"))
        return g_steal_pointer(&json);
    diag_at(diags, SEVERITY_ERROR, location_of_file(path), "cannot read: %s",
            json ? "it is not one of dbt's artifacts" : error.text);
    return NULL;
}

const json_t *dbt_state_entry(const json_t *manifest, const DbtNode *node) {
    return json_object_get(json_object_get(manifest, dbt_kind_section(node->kind)), node->id);
}

/* A macro is called by its name, or dispatched by its name in quotes. Reading the text finds the
 * calls that a first rendering does not reach, such as those under `if execute`. */
static bool mentions_any(GHashTable *names, const char *text, size_t length) {
    g_autoptr(GString) word = g_string_new(NULL);
    for (size_t i = 0; i < length; i++) {
        if (g_ascii_isalnum(text[i]) || text[i] == '_') {
            g_string_append_c(word, text[i]);
            continue;
        }
        char next = text[i + strspn(text + i, " ")];
        if (word->len && strchr("('\"", next) && g_hash_table_contains(names, word->str))
            return true;
        g_string_truncate(word, 0);
    }
    return false;
}

static void add_changed_macro(GHashTable *names, const DbtMacro *macro) {
    const char *prefix_end = strstr(macro->name, "__");
    g_hash_table_add(names, (char *)macro->name);
    if (prefix_end && prefix_end[2])
        g_hash_table_add(names, (char *)prefix_end + 2);
}

static void find_changed_macros(const Comparison *comparison) {
    GHashTable *names = comparison->changed_macros;
    const GPtrArray *macros = dbt_context_macros(comparison->dbt->context);
    const json_t *earlier = json_object_get(comparison->manifest, "macros");
    LIST_EACH (const DbtMacro, macro, macros) {
        const char *old = json_get_text(json_object_get(earlier, macro->id), "macro_sql");
        g_autofree char *before = g_strdup(old ? old : "");
        g_autofree char *now = g_strndup(span_text(macro->span), span_length(macro->span));
        if (strcmp(g_strstrip(before), now) != 0)
            add_changed_macro(names, macro);
    }
    for (unsigned known = 0; known != g_hash_table_size(names);) {
        known = g_hash_table_size(names);
        LIST_EACH (const DbtMacro, macro, macros)
            if (mentions_any(names, span_text(macro->span), span_length(macro->span)))
                add_changed_macro(names, macro);
    }
}

static bool uses_changed_macro(const Comparison *comparison, const DbtNode *node, const Yaml *now) {
    GHashTable *names = comparison->changed_macros;
    if (!g_hash_table_size(names))
        return false;
    g_autoptr(GString) texts = g_string_new(data_get_text(now, "raw_code"));
    data_append_json(texts, yaml_get(node->config, "pre-hook"));
    data_append_json(texts, yaml_get(node->config, "post-hook"));
    LIST_EACH (const char, id, node->calls.macros)
        g_string_append_printf(texts, " %s(", id);
    return mentions_any(names, texts->str, texts->len);
}

static bool is_blank(const Yaml *value) {
    return !value || value->kind == YAML_NULL || (!value->text && !value->count);
}

static bool differ(const Yaml *left, const Yaml *right, const char *key) {
    const Yaml *first = data_find_path(left, key), *second = data_find_path(right, key);
    return !(is_blank(first) && is_blank(second)) && !data_equal(first, second);
}

static bool any_differs(const Yaml *left, const Yaml *right, const char *const *keys) {
    for (; *keys; keys++)
        if (differ(left, right, *keys))
            return true;
    return false;
}

static Aspects aspect_of_setting(const char *key) {
    if (g_strv_contains((const char *[]){"tags", "group", NULL}, key))
        return 0;
    if (g_strv_contains((const char *[]){"database", "schema", "alias", NULL}, key))
        return RELATION;
    return strcmp(key, "contract") == 0 ? CONFIGS | CONTRACT : CONFIGS;
}

/* A setting has changed if it is written differently and also comes out differently. The first
 * alone is true of one that dbt and smelt record differently, and the second of one that depends
 * on the target. */
static Aspects config_changes(Arena *arena, const Yaml *old, const Yaml *now) {
    const Yaml *before = dbt_config_merge(arena, NULL, yaml_get(old, "unrendered_config"), NULL);
    const Yaml *after = yaml_get(now, "unrendered_config");
    const Yaml *either = data_overlay(arena, before, after);
    Aspects aspects = differ(old, now, "fqn") ? CONFIGS : 0;
    for (unsigned i = 0; i < either->count; i++) {
        const char *key = either->keys[i]->text;
        if (differ(before, after, key) &&
            differ(yaml_get(old, "config"), yaml_get(now, "config"), key))
            aspects |= aspect_of_setting(key);
    }
    return aspects;
}

static bool descriptions_differ(const Node *node, const Yaml *old, const Yaml *now) {
    const Yaml *before = yaml_get(old, "columns"), *columns = yaml_get(now, "columns");
    if (node->persist_description && differ(old, now, "description"))
        return true;
    if (!node->persist_column_descriptions)
        return false;
    DATA_EACH (column, columns)
        if (differ(column, yaml_get(before, data_get_text(column, "name")), "description"))
            return true;
    return data_count(before) != data_count(columns);
}

static bool body_differs(const DbtProject *dbt, Arena *arena, const DbtNode *node, const Yaml *old,
                         const Yaml *now) {
    if (node->kind == DBT_SEED || node->kind == DBT_UNIT_TEST)
        return !data_equal(yaml_get(old, "checksum"), dbt_checksum(dbt, arena, node));
    /* A generic test's arguments are in its id. */
    return !node->generic && differ(old, now, "raw_code");
}

static Aspects changes(const Comparison *comparison, const DbtNode *node, const json_t *earlier) {
    static const char *const of_source[] = {"database", "schema", "identifier", NULL};
    static const char *const of_exposure[] = {"type",        "label", "maturity", "url",
                                              "description", "refs",  "sources",  NULL};
    g_autoptr(Arena) arena = arena_new();
    const Yaml *old = data_from_json(arena, earlier);
    const Yaml *now = dbt_describe(comparison->dbt, arena, node);
    if (node->kind == DBT_SOURCE)
        return (any_differs(old, now, of_source) ? RELATION : 0) |
               (differ(old, now, "meta") ? CONFIGS : 0);
    if (node->kind == DBT_EXPOSURE)
        return any_differs(old, now, of_exposure) ? BODY : 0;
    return config_changes(arena, old, now) |
           (body_differs(comparison->dbt, arena, node, old, now) ? BODY : 0) |
           (descriptions_differ(node->node, old, now) ? DESCRIPTIONS : 0) |
           (uses_changed_macro(comparison, node, now) ? MACROS : 0);
}

static const struct {
    const char *name;
    Aspects aspects;
    bool takes_new, inverted;
} STATES[] = {
    {"new", 0, true, false},
    {"old", 0, true, true},
    {"modified", EVERY_ASPECT, true, false},
    {"unmodified", EVERY_ASPECT, true, true},
    {"modified.body", BODY, true, false},
    {"modified.configs", CONFIGS, true, false},
    {"modified.persisted_descriptions", DESCRIPTIONS, true, false},
    {"modified.relation", RELATION, true, false},
    {"modified.macros", MACROS, false, false},
    {"modified.contract", CONTRACT, true, false},
};

bool dbt_select_state(const Project *project, const char *value, bool *matches,
                      Diagnostics *diags) {
    const DbtProject *dbt = dbt_of(project);
    size_t state = 0;
    while (state < G_N_ELEMENTS(STATES) && strcmp(STATES[state].name, value) != 0)
        state++;
    if (state == G_N_ELEMENTS(STATES))
        return diag_fail(diags, NO_SPAN, "there is no selector \"state:%s\"", value);
    g_autoptr(json_t) manifest =
        dbt_read_state(dbt, dbt_flag(dbt, "state"), "manifest.json", diags);
    if (!manifest)
        return false;
    g_autoptr(GHashTable) changed_macros = g_hash_table_new(g_str_hash, g_str_equal);
    Comparison comparison = {dbt, manifest, changed_macros};
    Aspects aspects = STATES[state].aspects;
    find_changed_macros(&comparison);
    LIST_EACH (const Node, node, project->nodes) {
        const json_t *earlier = dbt_state_entry(manifest, node->frontend);
        bool changed = earlier
                           ? aspects && (changes(&comparison, node->frontend, earlier) & aspects)
                           : STATES[state].takes_new;
        matches[node->index] |= changed != STATES[state].inverted;
    }
    return true;
}

bool dbt_select_result(const Project *project, const char *value, bool *matches,
                       Diagnostics *diags) {
    const DbtProject *dbt = dbt_of(project);
    g_autoptr(json_t) file = dbt_read_state(dbt, dbt_flag(dbt, "state"), "run_results.json", diags);
    size_t index;
    const json_t *result;
    json_array_foreach (json_object_get(file, "results"), index, result) {
        const char *id = json_get_text(result, "unique_id");
        const Node *node = id ? project_node(project, id) : NULL;
        if (node && g_strcmp0(json_get_text(result, "status"), value) == 0)
            matches[node->index] = true;
    }
    return file;
}
