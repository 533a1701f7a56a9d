/* ref(), source() and config(): the first pass notes their calls, and the second answers them. */
#include "frontend/dbt/config.h"
#include "frontend/dbt/context/renderer.h"
#include "frontend/dbt/data.h"

static Value note_reference(Renderer *renderer, DbtRef ref) {
    if (renderer->calls) {
        Arena *arena = renderer->calls_arena;
        DbtRef *kept = arena_create(arena, DbtRef);
        *kept = (DbtRef){arena_strdup(arena, ref.source), arena_strdup(arena, ref.package),
                         arena_strdup(arena, ref.name), arena_strdup(arena, ref.version), ref.span};
        arena_append(arena, &renderer->calls->refs, kept);
    }
    return relation_of_node(renderer,
                            renderer->node); /* as in dbt: the real one is not known yet */
}

/* A model that reads what the graph does not know it reads could run too early. */
static bool check_known(Renderer *renderer, const DbtNode *target, const DbtRef *ref) {
    const DbtNode *node = renderer->node;
    if (ref->source || !node || node->kind == DBT_OPERATION || target == node ||
        (node->parents && g_ptr_array_find(node->parents, target, NULL)))
        return true;
    diag_hint(diag_error(renderer->render.diags, ref->span,
                         "the reference to \"%s\" is reached only when the node runs", ref->name),
              "add the line -- depends_on: {{ ref('%s') }}", ref->name);
    return false;
}

static Value refer(Call *call, DbtRef ref) {
    Renderer *renderer = renderer_of(call->render);
    ref.span = jinja_place(call->render, true);
    if (renderer->stage != STAGE_EXECUTE)
        return note_reference(renderer, ref);
    const DbtNode *target =
        dbt_resolve(renderer->dbt, renderer->package, &ref, call->render->diags);
    return target && check_known(renderer, target, &ref)
               ? relation_reference(renderer, target, true)
               : FAILED;
}

static Value ref(Call *call) {
    Value version = dict_get(call->rest.keywords, "version");
    if (!value_truth(version))
        version = dict_get(call->rest.keywords, "v");
    if (call->rest.count)
        return jinja_fail(call->render, "\"ref\" takes a name, or a package and a name");
    TRY(version_text, value_is_nothing(version) ? NONE : value_str(call->render, version));
    bool has_package = value_present(call->args[1]);
    return refer(call, (DbtRef){.package = has_package ? call->args[0].text : NULL,
                                .name = call->args[has_package].text,
                                .version = value_text_or(version_text, NULL)});
}

static Value ref_call(Render *render, const void *self G_GNUC_UNUSED, Arguments arguments) {
    static const Native REF = {"ref", "name:s | second:s *", ref, 0};
    return native_call(render, &REF, ABSENT, arguments);
}

static Value ref_attribute(Render *render, const void *self G_GNUC_UNUSED, const char *name) {
    return strcmp(name, "config") == 0 ? runtime_config_value(renderer_of(render)) : ABSENT;
}

const Object DBT_REF = {&(const Class){"function", .attribute = ref_attribute, .call = ref_call}};

static Value source(Call *call) {
    return refer(call, (DbtRef){.source = call->args[0].text, .name = call->args[1].text});
}

static Value render_text(Call *call) {
    TRY(text, value_str(call->render, call->args[0]));
    return renderer_evaluate(renderer_of(call->render), text.text, false);
}

static Value try_or_fail(Call *call) {
    Diagnostics *diags = call->render->diags;
    call->render->diags = NULL;
    Value result = jinja_call(call->render, call->args[1], call->rest);
    call->render->diags = diags;
    bool raised = value_failed(result) && !value_present(call->render->returned);
    return raised ? jinja_fail(call->render, "%s", call->args[0].text) : result;
}

static Value unsupported(Call *call) {
    return jinja_fail(call->render, "\"%s\" is not supported", call->native->name);
}

const Native NODE_FUNCTIONS[] = {
    {"source", "source_name:s table_name:s", source, 0},
    {"render", "string", render_text, 0},
    {"try_or_compiler_error", "message_if_exception:s func *", try_or_fail, 0},
    {"metric", "*", unsupported, 0},
    {"function", "*", unsupported, 0},
    {"load_agate_table", "*", unsupported, 0},
    {"submit_python_job", "*", unsupported, 0},
    {0},
};

static Value note_config(Render *render, Value settings) {
    Renderer *renderer = renderer_of(render);
    if (!renderer->calls)
        return value_text("");
    if (!value_check_bounded(render, settings))
        return FAILED;
    arena_append(renderer->calls_arena, &renderer->calls->configs,
                 value_to_yaml(renderer->calls_arena, settings, jinja_place(render, true)));
    return value_text("");
}

static Value config_call(Render *render, const void *self G_GNUC_UNUSED, Arguments arguments) {
    Value settings = arguments.count ? value_plain(*arguments.items) : arguments.keywords;
    if (arguments.count + value_present(arguments.keywords) != 1 || settings.kind != VALUE_DICT)
        return jinja_fail(render, "\"config\" takes either named arguments or one dict");
    return note_config(render, settings);
}

static Value config_set(Call *call) {
    Value settings = value_dict(call->arena);
    dict_put(call->arena, settings, call->args[0], call->args[1]);
    return note_config(call->render, settings);
}

static const Yaml *setting(const Call *call, const char *key) {
    const Renderer *renderer = renderer_of(call->render);
    return renderer->node ? dbt_config(renderer->dbt, renderer->node, key) : NULL;
}

/* A key that every node of the kind has gives None, and never the caller's default. */
static const Yaml *setting_or_null(const Call *call, const char *key) {
    const Renderer *renderer = renderer_of(call->render);
    if (!renderer->node)
        return NULL;
    if (strcmp(key, "pre_hook") == 0 || strcmp(key, "post_hook") == 0)
        key = g_strdelimit(arena_strdup(call->arena, key), "_", '-');
    const Yaml *own = data_find(renderer->node->config, key);
    return own ? own : data_find(dbt_config_defaults(renderer->dbt, renderer->node->kind), key);
}

enum { REQUIRED = 1, IN_META = 2 };

static Value config_get(Call *call) {
    const char *name = call->args[0].text;
    int how = call->native->variant;
    if (renderer_of(call->render)->stage == STAGE_PARSE)
        return value_text("");
    const Yaml *value =
        how & IN_META ? data_find(setting(call, "meta"), name) : setting_or_null(call, name);
    if (value)
        return value_from_yaml(call->arena, value);
    return how & REQUIRED ? jinja_fail(call->render, "the config \"%s\" is required", name)
                          : value_or(call->args[1], NONE);
}

static Value persists_docs(Call *call) {
    const char *part = call->native->variant ? "columns" : "relation";
    return value_bool(data_truth(yaml_get(setting(call, "persist_docs"), part), false, NULL));
}

static const Native CONFIG_METHODS[] = {
    {"get", "name:s | default validator", config_get, 0},
    {"require", "name:s | validator", config_get, REQUIRED},
    {"meta_get", "name:s | default validator", config_get, IN_META},
    {"meta_require", "name:s | validator", config_get, IN_META | REQUIRED},
    {"set", "name:s value", config_set, 0},
    {"persist_relation_docs", "", persists_docs, false},
    {"persist_column_docs", "", persists_docs, true},
    {0},
};

static Value config_attribute(Render *render, const void *self G_GNUC_UNUSED, const char *name) {
    Renderer *renderer = renderer_of(render);
    return renderer->node && strcmp(name, "model") == 0 ? node_value(renderer, renderer->node)
                                                        : ABSENT;
}

const Object DBT_CONFIG = {
    &(const Class){"config", CONFIG_METHODS, .attribute = config_attribute, .call = config_call}};
