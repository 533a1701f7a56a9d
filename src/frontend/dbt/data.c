#include "frontend/dbt/data.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { FIRST_CAPACITY = 4 };

static const Yaml NOTHING = {.kind = YAML_NULL, .text = ""};

static Yaml *make(Arena *arena, YamlKind kind, const char *text) {
    Yaml *node = arena_create(arena, Yaml);
    node->kind = kind;
    node->text = text;
    return node;
}

Yaml *data_text(Arena *arena, const char *text) {
    return make(arena, text ? YAML_STRING : YAML_NULL, text ? text : "");
}

Yaml *data_bool(Arena *arena, bool truth) {
    Yaml *node = make(arena, YAML_BOOL, truth ? "true" : "false");
    node->boolean = truth;
    return node;
}

Yaml *data_int(Arena *arena, int64_t integer) {
    Yaml *node = make(arena, YAML_INT, arena_printf(arena, "%" G_GINT64_FORMAT, integer));
    node->integer = integer;
    return node;
}

/* A whole one keeps its point, or it would read back as an integer. */
static void append_real(GString *out, double real) {
    size_t start = out->len;
    text_append_double(out, real);
    if (isfinite(real) && !strpbrk(out->str + start, ".e"))
        g_string_append(out, ".0");
}

Yaml *data_real(Arena *arena, double real) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_real(text, real);
    Yaml *node = make(arena, YAML_FLOAT, arena_strdup(arena, text->str));
    node->real = real;
    return node;
}

Yaml *data_list(Arena *arena) {
    return make(arena, YAML_LIST, NULL);
}

Yaml *data_map(Arena *arena) {
    return make(arena, YAML_MAP, NULL);
}

Yaml *data_text_list(Arena *arena, const GPtrArray *texts) {
    Yaml *list = data_list(arena);
    LIST_EACH (const char, text, texts)
        data_append(arena, list, data_text(arena, text));
    return list;
}

/* The room that `count` entries are given: a power of two, so that it need not be stored. */
static unsigned capacity(unsigned count) {
    return count == 0 ? 0 : MAX(FIRST_CAPACITY, 1U << g_bit_storage(count - 1));
}

static Yaml **resize(Arena *arena, Yaml **old, unsigned count, unsigned room) {
    Yaml **grown = arena_array(arena, Yaml *, room);
    return count ? memcpy(grown, old, count * sizeof *old) : grown;
}

static void reserve(Arena *arena, Yaml *node, unsigned room) {
    node->items = resize(arena, node->items, node->count, room);
    if (node->kind == YAML_MAP)
        node->keys = resize(arena, node->keys, node->count, room);
}

Yaml *data_copy(Arena *arena, const Yaml *node) {
    Yaml *copy = data_map(arena);
    if (data_is(node, YAML_MAP) || data_is(node, YAML_LIST)) {
        *copy = *node;
        reserve(arena, copy, capacity(copy->count));
    }
    return copy;
}

void data_append(Arena *arena, Yaml *list, const Yaml *item) {
    if (list->count == capacity(list->count))
        reserve(arena, list, capacity(list->count + 1));
    list->items[list->count++] = (Yaml *)(item ? item : &NOTHING);
}

const Yaml *data_as_list(Arena *arena, const Yaml *node) {
    if (data_is(node, YAML_LIST))
        return node;
    Yaml *list = data_list(arena);
    if (node && node->kind != YAML_NULL)
        data_append(arena, list, node);
    return list;
}

static void add_entry(Arena *arena, Yaml *map, Yaml *key, const Yaml *value) {
    data_append(arena, map, value);
    map->keys[map->count - 1] = key;
}

void data_add(Arena *arena, Yaml *map, const char *key, const Yaml *value) {
    add_entry(arena, map, data_text(arena, key), value);
}

void data_add_text(Arena *arena, Yaml *map, const char *key, const char *text) {
    data_add(arena, map, key, text ? data_text(arena, text) : NULL);
}

/* Looks among the first `count` entries. */
static Yaml **find_slot(const Yaml *map, unsigned count, const char *key) {
    for (unsigned i = 0; i < count; i++)
        if (map->keys[i]->text[0] == key[0] && strcmp(map->keys[i]->text, key) == 0)
            return &map->items[i];
    return NULL;
}

const Yaml *data_find(const Yaml *map, const char *key) {
    Yaml **slot = data_is(map, YAML_MAP) ? find_slot(map, map->count, key) : NULL;
    return slot ? *slot : NULL;
}

const Yaml *data_find_path(const Yaml *map, const char *path) {
    g_auto(GStrv) keys = g_strsplit(path, ".", 0);
    for (char **key = keys; *key; key++)
        map = data_find(map, *key);
    return *keys ? map : NULL;
}

void data_set(Arena *arena, Yaml *map, const char *key, const Yaml *value) {
    Yaml **slot = find_slot(map, map->count, key);
    if (slot)
        *slot = (Yaml *)(value ? value : &NOTHING);
    else
        data_add(arena, map, key, value);
}

void data_update(Arena *arena, Yaml *map, const Yaml *from) {
    unsigned old_count = map->count;
    for (unsigned i = 0; data_is(from, YAML_MAP) && i < from->count; i++) {
        Yaml **slot = find_slot(map, old_count, from->keys[i]->text);
        if (slot)
            *slot = from->items[i];
        else
            add_entry(arena, map, from->keys[i], from->items[i]);
    }
}

Yaml *data_overlay(Arena *arena, const Yaml *base, const Yaml *over) {
    Yaml *map = data_copy(arena, data_is(base, YAML_MAP) ? base : NULL);
    data_update(arena, map, over);
    return map;
}

bool data_lists(const Yaml *list, const char *text) {
    DATA_EACH (item, list)
        if (g_strcmp0(item->text, text) == 0)
            return true;
    return false;
}

const Yaml *data_find_item(const Yaml *list, const char *key, const char *text) {
    DATA_EACH (item, list)
        if (g_strcmp0(data_get_text(item, key), text) == 0)
            return item;
    return NULL;
}

const Yaml *data_from_json(Arena *arena, const json_t *json) {
    if (json_is_string(json))
        return data_text(arena, arena_strdup(arena, json_string_value(json)));
    if (json_is_boolean(json))
        return data_bool(arena, json_is_true(json));
    if (json_is_integer(json))
        return data_int(arena, json_integer_value(json));
    if (json_is_real(json))
        return data_real(arena, json_real_value(json));
    if (!json || json_is_null(json))
        return &NOTHING;
    Yaml *node = json_is_object(json) ? data_map(arena) : data_list(arena);
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)json, key, value)
        data_add(arena, node, arena_strdup(arena, key), data_from_json(arena, value));
    for (size_t i = 0; i < json_array_size(json); i++)
        data_append(arena, node, data_from_json(arena, json_array_get(json, i)));
    return node;
}

bool data_truth(const Yaml *node, bool fallback, Diagnostics *diags) {
    if (data_is(node, YAML_INT))
        return node->integer != 0;
    if (data_is(node, YAML_STRING) && g_ascii_strcasecmp(node->text, "true") == 0)
        return true;
    if (data_is(node, YAML_STRING) && g_ascii_strcasecmp(node->text, "false") == 0)
        return false;
    return yaml_bool(node, fallback, diags);
}

static bool entries_equal(const Yaml *left, const Yaml *right) {
    for (unsigned i = 0; i < left->count; i++) {
        const Yaml *other =
            left->kind == YAML_MAP ? data_find(right, left->keys[i]->text) : right->items[i];
        if (!other || !data_equal(left->items[i], other))
            return false;
    }
    return true;
}

bool data_equal(const Yaml *left, const Yaml *right) {
    left = left ? left : &NOTHING;
    right = right ? right : &NOTHING;
    if (left->kind != right->kind || left->count != right->count)
        return false;
    switch (left->kind) {
    case YAML_NULL:
        return true;
    case YAML_BOOL:
        return left->boolean == right->boolean;
    case YAML_INT:
        return left->integer == right->integer;
    case YAML_FLOAT:
        return left->real == right->real;
    case YAML_STRING:
        return strcmp(left->text, right->text) == 0;
    default:
        return entries_equal(left, right);
    }
}

void data_append_json_text(GString *out, const char *text) {
    json_append_string(out, text, strlen(text));
}

static void append_entries(GString *out, const Yaml *node) {
    bool map = node->kind == YAML_MAP;
    g_string_append_c(out, map ? '{' : '[');
    for (unsigned i = 0; i < node->count; i++) {
        if (i)
            g_string_append_c(out, ',');
        if (map) {
            data_append_json_text(out, node->keys[i]->text);
            g_string_append_c(out, ':');
        }
        data_append_json(out, node->items[i]);
    }
    g_string_append_c(out, map ? '}' : ']');
}

void data_append_json(GString *out, const Yaml *node) {

    if (!node || node->kind == YAML_NULL)
        g_string_append(out, "null");
    else if (node->kind == YAML_BOOL)
        g_string_append(out, node->boolean ? "true" : "false");
    else if (node->kind == YAML_INT)
        g_string_append_printf(out, "%" G_GINT64_FORMAT, node->integer);
    else if (node->kind == YAML_FLOAT && isfinite(node->real))
        append_real(out, node->real);
    else if (node->text)
        data_append_json_text(out, node->text);
    else
        append_entries(out, node);
}
