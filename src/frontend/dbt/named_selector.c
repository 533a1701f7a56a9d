/* selectors.yml: selections with names, made of unions, intersections and exclusions. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/loader.h"

#include "project/select.h"

#include <string.h>

#define SELECTORS_FILE "selectors.yml"

/* Selectors may refer to each other, in circles too. */
enum { SELECTOR_STEP_LIMIT = 2000 };

typedef struct {
    const Project *project;
    Arena *arena;
    const Yaml *selectors;
    unsigned steps;
    Diagnostics *diags;
} Evaluation;

static const Yaml *read_selectors(const DbtProject *dbt, Arena *arena, Diagnostics *diags) {
    if (!workspace_has(dbt->project->workspace, SELECTORS_FILE))
        return NULL;
    Rendering rendering = {dbt, arena, SCOPE_PROJECT, NULL, NULL, diags};
    const Yaml *file = dbt_read_yaml(dbt, arena, SELECTORS_FILE, diags);
    const Yaml *selectors = dbt_render(&rendering, yaml_get(file, "selectors"));
    return dbt_check_named(selectors, diags) ? selectors : NULL;
}

const char *dbt_default_selector(const Project *project, Arena *arena, Diagnostics *diags) {
    DATA_EACH (selector, read_selectors(dbt_of(project), arena, diags))
        if (data_truth(yaml_get(selector, "default"), false, diags))
            return data_get_text(selector, "name");
    return NULL;
}

static bool *no_marks(const Evaluation *evaluation) {
    return arena_array(evaluation->arena, bool, evaluation->project->nodes->len);
}

/* `mode` is the definition's own indirect_selection, or NULL. */
static bool *evaluate_text(Evaluation *evaluation, const char *text, const Yaml *mode) {

    const Project *project = evaluation->project;
    if (strstr(text, "selector:")) {
        diag_error(evaluation->diags, NO_SPAN, "write \"%s\" with \"method: selector\"", text);
        return NULL;
    }
    mode = mode ? mode : data_text(evaluation->arena, project_flag(project, "indirect-selection"));
    Selector selector = {
        text, NULL, yaml_choice(mode, INDIRECT_SELECTION_NAMES, INDIRECT_EAGER, evaluation->diags),
        ALL_KINDS};
    g_autoptr(GPtrArray) nodes = select_nodes(project, &selector, evaluation->diags);
    bool *marks = no_marks(evaluation);
    LIST_EACH (const Node, node, nodes)
        marks[node->index] = true;
    return nodes ? marks : NULL;
}

static bool *evaluate(Evaluation *evaluation, const Yaml *definition);

static bool *evaluate_named(Evaluation *evaluation, const char *name, Span place) {
    const Yaml *definition =
        yaml_get(data_find_item(evaluation->selectors, "name", name), "definition");
    if (definition)
        return evaluate(evaluation, definition);
    diag_error(evaluation->diags, place, SELECTORS_FILE " defines no selector \"%s\"", name);
    return NULL;
}

static const char *depth(const Yaml *definition, const char *key) {
    return yaml_string(yaml_get(definition, key), "", NULL);
}

static bool *evaluate_method(Evaluation *evaluation, const char *method, const Yaml *value,
                             const Yaml *definition) {
    Diagnostics *diags = evaluation->diags;
    const char *text = yaml_string(value, "", diags);
    if (strcmp(method, "selector") == 0)
        return evaluate_named(evaluation, text, definition->span);
    bool parents = data_truth(yaml_get(definition, "parents"), false, diags);
    bool children = data_truth(yaml_get(definition, "children"), false, diags);
    bool whole = data_truth(yaml_get(definition, "childrens_parents"), false, diags);
    const char *term = arena_printf(evaluation->arena, "%s%s%s:%s%s%s",
                                    parents && !whole ? depth(definition, "parents_depth") : "",
                                    whole     ? "@"
                                    : parents ? "+"
                                              : "",
                                    method, text, children && !whole ? "+" : "",
                                    children && !whole ? depth(definition, "children_depth") : "");
    return evaluate_text(evaluation, term, yaml_get(definition, "indirect_selection"));
}

static bool *subtract(Evaluation *evaluation, bool *marks, const Yaml *exclusions) {
    DATA_EACH (exclusion, marks ? exclusions : NULL) {
        const bool *excluded = evaluate(evaluation, exclusion);
        if (!excluded)
            return NULL;
        for (unsigned i = 0; i < evaluation->project->nodes->len; i++)
            marks[i] = marks[i] && !excluded[i];
    }
    return marks;
}

static bool is_exclusion(const Yaml *part) {
    return part->count == 1 && yaml_get(part, "exclude");
}

static bool *evaluate_set(Evaluation *evaluation, const Yaml *parts, bool is_union) {
    bool *marks = NULL;
    DATA_EACH (part, parts) {
        if (is_exclusion(part))
            continue;
        bool *own = evaluate(evaluation, part);
        if (!own)
            return NULL;
        for (unsigned i = 0; marks && i < evaluation->project->nodes->len; i++)
            own[i] = is_union ? own[i] || marks[i] : own[i] && marks[i];
        marks = own;
    }
    marks = marks ? marks : no_marks(evaluation);
    DATA_EACH (part, parts)
        if (is_exclusion(part))
            marks = subtract(evaluation, marks, yaml_get(part, "exclude"));
    return marks;
}

/* The marks, by node index, of what the definition selects. NULL on error. */
static bool *evaluate(Evaluation *evaluation, const Yaml *definition) {
    const char *method = data_get_text(definition, "method");
    if (++evaluation->steps > SELECTOR_STEP_LIMIT) {
        diag_error(evaluation->diags, definition->span,
                   "the selector has more than the limit of %d parts, or includes itself",
                   SELECTOR_STEP_LIMIT);
        return NULL;
    }
    if (definition->text)
        return evaluate_text(evaluation, definition->text, NULL);
    if (yaml_get(definition, "union"))
        return evaluate_set(evaluation, yaml_get(definition, "union"), true);
    if (yaml_get(definition, "intersection"))
        return evaluate_set(evaluation, yaml_get(definition, "intersection"), false);
    if (method)
        return subtract(
            evaluation,
            evaluate_method(evaluation, method, yaml_get(definition, "value"), definition),
            yaml_get(definition, "exclude"));
    if (definition->kind == YAML_MAP && definition->count == 1)
        return evaluate_method(evaluation, definition->keys[0]->text, definition->items[0],
                               definition);
    diag_error(evaluation->diags, definition->span,
               "expected a \"method\" and \"value\", a \"union\" or an \"intersection\"");
    return NULL;
}

bool dbt_select_named(const Project *project, const char *name, bool *matches, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    Evaluation evaluation = {project, arena, read_selectors(dbt_of(project), arena, diags), 0,
                             diags};
    const bool *marks = evaluate_named(&evaluation, name, NO_SPAN);
    for (unsigned i = 0; marks && i < project->nodes->len; i++)
        matches[i] |= marks[i];
    return marks;
}
