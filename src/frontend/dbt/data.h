/* Makes and combines Yaml trees, for data that no one file holds. Nothing is copied: a tree
 * borrows the strings and nodes that it is given, and only one made here may be added to. */
#pragma once

#include "base/yaml.h"

/* Loops over the items of a list, or the values of a map. Anything else is empty. */
#define DATA_EACH(item, node)                                                                      \
    for (const Yaml *item, *item##_in = (node), *const *item##_at = data_items(item##_in),         \
                           *const *item##_end = item##_at ? item##_at + item##_in->count : NULL;   \
         item##_at != item##_end && ((item = *item##_at), true); item##_at++)

static inline unsigned data_count(const Yaml *node) {
    return node ? node->count : 0;
}
static inline const Yaml *const *data_items(const Yaml *node) {
    return node ? (const Yaml *const *)node->items : NULL;
}
static inline bool data_is(const Yaml *node, YamlKind kind) {
    return node && node->kind == kind;
}
/* Whether the node is absent, null, the empty string, or a list or map with nothing in it. */
static inline bool data_is_blank(const Yaml *node) {
    return !node || node->kind == YAML_NULL || (node->text ? !*node->text : !node->count);
}
/* The text of the scalar under `key`, or NULL. */
static inline const char *data_get_text(const Yaml *map, const char *key) {
    return yaml_string(yaml_get(map, key), NULL, NULL);
}

/* NULL gives null. */
Yaml *data_text(Arena *arena, const char *text);
Yaml *data_bool(Arena *arena, bool truth);
Yaml *data_int(Arena *arena, int64_t integer);
Yaml *data_real(Arena *arena, double real);
Yaml *data_list(Arena *arena);
Yaml *data_text_list(Arena *arena, const GPtrArray *texts);
Yaml *data_map(Arena *arena);
/* A list or map with the same entries, which may be added to. NULL gives an empty map. */
Yaml *data_copy(Arena *arena, const Yaml *node);
/* A list stays as it is, NULL and null give an empty list, and anything else a list of one. */
const Yaml *data_as_list(Arena *arena, const Yaml *node);
const Yaml *data_from_json(Arena *arena, const json_t *json);

/* These take NULL as null. */
void data_append(Arena *arena, Yaml *list, const Yaml *item);
/* Adds an entry whose key the map lacks. */
void data_add(Arena *arena, Yaml *map, const char *key, const Yaml *value);
void data_add_text(Arena *arena, Yaml *map, const char *key, const char *text);
/* Adds or replaces an entry. */
void data_set(Arena *arena, Yaml *map, const char *key, const Yaml *value);
/* Sets every entry of `from`, unless that is no map. */
void data_update(Arena *arena, Yaml *map, const Yaml *from);
/* A copy of `base`, which may be NULL, with the entries of `over` set. */
Yaml *data_overlay(Arena *arena, const Yaml *base, const Yaml *over);

/* Like yaml_get, but a null value is given too. */
const Yaml *data_find(const Yaml *map, const char *key);
/* The same for keys joined by dots, as in "config.meta.owner". */
const Yaml *data_find_path(const Yaml *map, const char *path);
/* Whether `list` has a scalar that is written as `text`. */
bool data_lists(const Yaml *list, const char *text);
/* The first map in `list` that has `text` under `key`, or NULL. */
const Yaml *data_find_item(const Yaml *list, const char *key, const char *text);
/* Reads a switch, which a template may have left as text or as a number. */
bool data_truth(const Yaml *node, bool fallback, Diagnostics *diags);
/* The order of a map's keys does not count, and NULL equals null. */
bool data_equal(const Yaml *left, const Yaml *right);

/* A manifest is megabytes of JSON, and making jansson's objects of it would cost more than loading
 * the project does. */
void data_append_json(GString *out, const Yaml *node);
void data_append_json_text(GString *out, const char *text);
