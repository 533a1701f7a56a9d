/* Reading values out of a YAML tree. */
#include "base/yaml.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static const char *const KIND_NAMES[] = {
    [YAML_NULL] = "nothing",   [YAML_BOOL] = "true or false", [YAML_INT] = "a whole number",
    [YAML_FLOAT] = "a number", [YAML_STRING] = "text",        [YAML_LIST] = "a list",
    [YAML_MAP] = "a map",
};

static bool is_absent(const Yaml *node) {
    return !node || node->kind == YAML_NULL;
}

static int find_key(const Yaml *map, const char *key) {
    for (unsigned i = 0; map && map->kind == YAML_MAP && i < map->count; i++)
        if (strcmp(map->keys[i]->text, key) == 0)
            return (int)i;
    return -1;
}

Yaml *yaml_get(const Yaml *map, const char *key) {
    int index = find_key(map, key);
    return index < 0 || is_absent(map->items[index]) ? NULL : map->items[index];
}

Yaml *yaml_key(const Yaml *map, const char *key) {
    int index = find_key(map, key);
    return index < 0 ? NULL : map->keys[index];
}

bool yaml_expect(const Yaml *node, YamlKind kind, Diagnostics *diags) {
    if (is_absent(node))
        return false;
    if (node->kind == kind)
        return true;
    if (node->text)
        return diag_fail(diags, node->span, "expected %s, not \"%s\"", KIND_NAMES[kind],
                         node->text);
    return diag_fail(diags, node->span, "expected %s, not %s", KIND_NAMES[kind],
                     KIND_NAMES[node->kind]);
}

const char *yaml_string(const Yaml *node, const char *fallback, Diagnostics *diags) {
    return !is_absent(node) && (node->text || yaml_expect(node, YAML_STRING, diags)) ? node->text
                                                                                     : fallback;
}

bool yaml_bool(const Yaml *node, bool fallback, Diagnostics *diags) {
    return yaml_expect(node, YAML_BOOL, diags) ? node->boolean : fallback;
}

int64_t yaml_int(const Yaml *node, int64_t fallback, Diagnostics *diags) {
    return yaml_expect(node, YAML_INT, diags) ? node->integer : fallback;
}

/* Suggests the nearest of `known`, or else lists them. */
static void hint_at(Diagnostic *diagnostic, const char *name, const char *const *known) {
    g_autoptr(GPtrArray) candidates = text_list_of(known);
    g_autofree char *all = text_join(candidates, ", ");
    diag_hint(diagnostic, "use one of: %s", all);
    diag_suggest(diagnostic, name, candidates);
}

int yaml_choice(const Yaml *node, const char *const *choices, int fallback, Diagnostics *diags) {
    const char *text = yaml_string(node, NULL, diags);
    if (!text)
        return fallback;
    for (int i = 0; choices[i]; i++)
        if (strcmp(choices[i], text) == 0)
            return i;
    hint_at(diag_error(diags, node->span, "unknown value \"%s\"", text), text, choices);
    return fallback;
}

GPtrArray *yaml_strings(Arena *arena, const Yaml *node, Diagnostics *diags) {
    GPtrArray *strings = arena_list(arena);
    bool list = node && node->kind == YAML_LIST;
    for (unsigned i = 0; i < (list ? node->count : 1); i++) {
        const char *text = yaml_string(list ? node->items[i] : node, NULL, diags);
        if (text)
            g_ptr_array_add(strings, (char *)text);
    }
    return strings;
}

bool yaml_check_keys(const Yaml *map, const char *const *known, Severity severity,
                     Diagnostics *diags) {
    bool all_known = true;
    for (unsigned i = 0; map && map->kind == YAML_MAP && i < map->count; i++) {
        const Yaml *key = map->keys[i];
        if (g_strv_contains(known, key->text))
            continue;
        hint_at(
            diag_at(diags, severity, location_of_span(key->span), "unknown key \"%s\"", key->text),
            key->text, known);
        all_known = false;
    }
    return all_known;
}

static json_t *collection_to_json(const Yaml *node) {
    json_t *json = node->kind == YAML_MAP ? json_object() : json_array();
    for (unsigned i = 0; i < node->count; i++) {
        if (node->kind == YAML_MAP)
            json_object_set_new(json, node->keys[i]->text, yaml_to_json(node->items[i]));
        else
            json_array_append_new(json, yaml_to_json(node->items[i]));
    }
    return json;
}

json_t *yaml_to_json(const Yaml *node) {
    switch (node ? node->kind : YAML_NULL) {
    case YAML_NULL:
        return json_null();
    case YAML_BOOL:
        return json_boolean(node->boolean);
    case YAML_INT:
        return json_integer(node->integer);
    case YAML_FLOAT:
        return isfinite(node->real) ? json_real(node->real) : json_text(node->text);
    case YAML_STRING:
        return json_text(node->text);
    default:
        return collection_to_json(node);
    }
}
