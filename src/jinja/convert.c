/* Values from and to the program's other kinds of data. */
#include "jinja/modules.h"

/* As in PyYAML, a scalar that is written without quotes may be a date, or a datetime with seconds.
 */
static Value string_from_yaml(Arena *arena, const Yaml *yaml) {
    Value text = value_text(yaml->text);
    const char *at = text.text;
    bool is_date = text.length == strlen("YYYY-MM-DD") && at[4] == '-' && at[7] == '-';
    bool is_time = text.length >= strlen("YYYY-MM-DD hh:mm:ss") && at[4] == '-' && at[16] == ':';
    bool is_plain = !yaml->quoted && yaml->span.source;
    return is_plain && (is_date || is_time) ? value_or(datetime_parse(arena, at), text) : text;
}

Value value_from_yaml(Arena *arena, const Yaml *yaml) {
    switch (yaml ? yaml->kind : YAML_NULL) {
    case YAML_BOOL:
        return value_bool(yaml->boolean);
    case YAML_INT:
        return value_int(yaml->integer);
    case YAML_FLOAT:
        return value_float(yaml->real);
    case YAML_STRING:
        return string_from_yaml(arena, yaml);
    case YAML_LIST: {
        Value list = value_list(arena);
        for (unsigned i = 0; i < yaml->count; i++)
            value_append(arena, list, value_from_yaml(arena, yaml->items[i]));
        return list;
    }
    case YAML_MAP: {
        Value dict = value_dict(arena);
        for (unsigned i = 0; i < yaml->count; i++)
            dict_put(arena, dict, value_from_yaml(arena, yaml->keys[i]),
                     value_from_yaml(arena, yaml->items[i]));
        return dict;
    }
    default:
        return NONE;
    }
}

Value value_from_json(Arena *arena, const json_t *json) {
    const char *key;
    size_t index;
    json_t *item;
    if (json_is_array(json)) {
        Value list = value_list(arena);
        json_array_foreach (json, index, item)
            value_append(arena, list, value_from_json(arena, item));
        return list;
    }
    if (json_is_object(json)) {
        Value dict = value_dict(arena);
        json_object_foreach ((json_t *)json, key, item)
            dict_set(arena, dict, arena_strdup(arena, key), value_from_json(arena, item));
        return dict;
    }
    if (json_is_string(json))
        return value_string(arena, json_string_value(json), json_string_length(json));
    if (json_is_integer(json))
        return value_int(json_integer_value(json));
    if (json_is_real(json))
        return value_float(json_real_value(json));
    return json_is_boolean(json) ? value_bool(json_is_true(json)) : NONE;
}

static const char *copy_text(Arena *arena, Value value) {
    if (value.kind == VALUE_STRING)
        return arena_strndup(arena, value.text, value.length);
    if (value.kind == VALUE_BOOL)
        return value.integer ? "true" : "false";
    if (value_is_nothing(value))
        return "null";
    g_autoptr(GString) text = g_string_new(NULL);
    value_print(text, value);
    return arena_strndup(arena, text->str, text->len);
}

static Yaml *scalar_to_yaml(Arena *arena, Value value, Span span) {
    Yaml *yaml = arena_create(arena, Yaml);
    if (value.kind == VALUE_BOOL)
        *yaml = (Yaml){.kind = YAML_BOOL, .boolean = value.integer};
    else if (value.kind == VALUE_INT)
        *yaml = (Yaml){.kind = YAML_INT, .integer = value.integer};
    else if (value.kind == VALUE_FLOAT)
        *yaml = (Yaml){.kind = YAML_FLOAT, .real = value.real};
    else if (!value_is_nothing(value))
        *yaml = (Yaml){.kind = YAML_STRING, .quoted = true};
    yaml->span = span;
    yaml->text = copy_text(arena, value);
    return yaml;
}

Yaml *value_to_yaml(Arena *arena, Value value, Span span) {
    value = value_plain(value);
    if (value.kind < VALUE_LIST || value.kind == VALUE_OBJECT)
        return scalar_to_yaml(arena, value, span);
    bool map = value.kind == VALUE_DICT;
    unsigned count = (unsigned)value_count(value);
    Yaml *yaml = arena_create(arena, Yaml);
    *yaml = (Yaml){.kind = map ? YAML_MAP : YAML_LIST, .span = span, .count = count};
    yaml->items = arena_array(arena, Yaml *, count);
    yaml->keys = map ? arena_array(arena, Yaml *, count) : NULL;
    for (unsigned i = 0; i < count; i++) {
        Value item = value_is_sequence(value) ? value.list->items[i] : value.dict->entries[i].key;
        if (map)
            yaml->keys[i] = scalar_to_yaml(arena, item, span);
        yaml->items[i] = value_to_yaml(arena, map ? value.dict->entries[i].value : item, span);
    }
    return yaml;
}
