/* Writes values as YAML. libyaml quotes, indents and folds just as PyYAML does. */
#include "base/yaml_scalar.h"
#include "jinja/modules.h"

#include <yaml.h>

/* Whether `text` without quotes would be read as something else. */
static bool needs_quotes(Arena *arena, const char *text) {
    Yaml plain = {.text = text};
    yaml_scalar_resolve(&plain);
    return plain.kind != YAML_STRING || value_present(datetime_parse(arena, text));
}

/* These give the number of the node that they add. */
static int add_scalar(Arena *arena, yaml_document_t *document, Value value) {
    const char *text = value_to_yaml(arena, value, NO_SPAN)->text;
    bool quoted = value.kind == VALUE_STRING && needs_quotes(arena, text);
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1,
                                    quoted ? YAML_SINGLE_QUOTED_SCALAR_STYLE
                                           : YAML_ANY_SCALAR_STYLE);
}

static int add_node(Arena *arena, yaml_document_t *document, Value value) {
    value = value_plain(value);
    if (value.kind < VALUE_LIST || value.kind == VALUE_OBJECT)
        return add_scalar(arena, document, value);
    int node = value.kind == VALUE_DICT
                   ? yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE)
                   : yaml_document_add_sequence(document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    if (value_is_sequence(value)) {
        ITEMS_EACH (item, value)
            yaml_document_append_sequence_item(document, node, add_node(arena, document, *item));
        return node;
    }
    ENTRIES_EACH (entry, value) {
        int key = add_node(arena, document, entry->key);
        if (value.kind == VALUE_SET)
            yaml_document_append_sequence_item(document, node, key);
        else
            yaml_document_append_mapping_pair(document, node, key,
                                              add_node(arena, document, entry->value));
    }
    return node;
}

static int write_text(void *data, unsigned char *text, size_t length) {
    Render *render = data;
    g_string_append_len(render->buffer, (const char *)text, (gssize)length);
    return !render_is_full(render);
}

Value value_dump_yaml(Render *render, Value value) {
    if (!value_check_bounded(render, value))
        return FAILED;
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, true, true);
    add_node(render->arena, &document, value);
    size_t mark = render_mark(render);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, write_text, render);
    yaml_emitter_dump(&emitter, &document); /* frees the document */
    yaml_emitter_delete(&emitter);
    return render_take(render, mark);
}
