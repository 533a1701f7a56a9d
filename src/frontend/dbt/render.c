/* YAML files whose strings may be templates. */
#include "frontend/dbt/loader.h"

#include "jinja/jinja.h"

bool dbt_is_template(const Yaml *node) {
    return data_is(node, YAML_STRING) && jinja_has_markup(node->text, strlen(node->text));
}

static bool is_kept(const Rendering *rendering, const Yaml *node, unsigned index) {
    if (node->kind != YAML_MAP || !rendering->kept)
        return false;
    const char *key = node->keys[index]->text;
    return g_strv_contains(rendering->kept, key + strspn(key, "+ "));
}

const Yaml *dbt_render(const Rendering *rendering, const Yaml *node) {
    if (dbt_is_template(node)) {
        const Yaml *rendered =
            dbt_render_scalar(rendering->dbt->context, rendering->arena, rendering->scope,
                              rendering->package, node, rendering->diags);
        return rendered ? rendered : data_text(rendering->arena, NULL);
    }
    Yaml *copy = NULL;
    for (unsigned i = 0; i < data_count(node); i++) {
        const Yaml *item = node->items[i];
        bool may_change = item->count || dbt_is_template(item);
        if (may_change && !is_kept(rendering, node, i))
            item = dbt_render(rendering, item);
        if (item == node->items[i])
            continue;
        copy = copy ? copy : data_copy(rendering->arena, node);
        copy->items[i] = (Yaml *)item;
    }
    return copy ? copy : node;
}

const Yaml *dbt_read_yaml(const DbtProject *dbt, Arena *arena, const char *path,
                          Diagnostics *diags) {
    const Source *source = workspace_read(dbt->project->workspace, arena, path, diags);
    const Yaml *yaml =
        source ? yaml_parse(arena, span_whole(source), YAML_LAST_KEY_WINS, diags) : NULL;
    return data_is(yaml, YAML_NULL) || yaml_expect(yaml, YAML_MAP, diags) ? yaml : NULL;
}

Span dbt_placed_text(Arena *arena, const char *text, Span origin) {
    Location place = location_of_span(origin);
    size_t blank_lines = place.line ? place.line - 1 : 0;
    g_autofree char *padding = g_strnfill(blank_lines, '\n');
    g_autofree char *padded = g_strconcat(padding, text, NULL);
    const Source *source = source_new(arena, place.path, padded, strlen(padded));
    location_clear(&place);
    return span_of(source, blank_lines, source->length);
}
