/* What a name means in a template, and the globals that are data: `this`, `model`, `graph` ... */
#include "frontend/dbt/context/renderer.h"
#include "frontend/dbt/data.h"

Value get_attribute(Call *call) {
    const Object *self = call->self.object;
    return value_or(self->class->attribute(call->render, self, call->args[0].text),
                    value_or(call->args[1], NONE));
}

static Arena *arena_of(const Renderer *renderer) {
    return renderer->render.arena;
}

static Value get_execute(Renderer *renderer) {
    return value_bool(renderer->stage == STAGE_EXECUTE);
}

static Value get_target(Renderer *renderer) {
    bool known = renderer->scope != SCOPE_PROFILE && renderer->dbt->target;
    return known ? value_from_yaml(arena_of(renderer), renderer->dbt->target) : ABSENT;
}

static bool has_relation(const Renderer *renderer) {
    return renderer->node && renderer->node->kind != DBT_OPERATION &&
           renderer->stage != STAGE_NAMING;
}

static Value get_this(Renderer *renderer) {
    return has_relation(renderer) ? relation_reference(renderer, renderer->node, false) : NONE;
}

static Value get_database(Renderer *renderer) {
    return value_text(has_relation(renderer) ? renderer->node->relation.catalog
                                             : data_get_text(renderer->dbt->target, "database"));
}

static Value get_schema(Renderer *renderer) {
    return value_text(has_relation(renderer) ? renderer->node->relation.schema
                                             : data_get_text(renderer->dbt->target, "schema"));
}

static Value get_model(Renderer *renderer) {
    return renderer->node ? model_value(renderer) : value_dict(arena_of(renderer));
}

static Value get_sql(Renderer *renderer) {
    return renderer->in_hook ? value_text(renderer->compilation->node_sql) : NONE;
}

static Value get_sql_now(Renderer *renderer) {
    return value_call_method(&renderer->render, value_object(&DBT_ADAPTER), "date_function", NULL,
                             0);
}

static Value hooks_of(Renderer *renderer, const char *key) {
    if (!renderer->node)
        return NONE;
    const Yaml *hooks = yaml_get(renderer->node->config, key);
    return hooks ? value_from_yaml(arena_of(renderer), hooks) : value_list(arena_of(renderer));
}

static Value get_pre_hooks(Renderer *renderer) {
    return hooks_of(renderer, "pre-hook");
}

static Value get_post_hooks(Renderer *renderer) {
    return hooks_of(renderer, "post-hook");
}

static Value get_defer_relation(Renderer *renderer) {
    if (!renderer->node || !renderer->node->earlier.name)
        return NONE;
    DbtNode deferred = *renderer->node;
    deferred.relation = deferred.earlier;
    return relation_of_node(renderer, &deferred);
}

static Value get_project_name(Renderer *renderer) {
    return renderer->package && renderer->scope == SCOPE_PROPERTIES
               ? value_text(dbt_root(renderer->dbt)->name)
               : ABSENT;
}

static Value get_version(Renderer *renderer G_GNUC_UNUSED) {
    return value_text(DBT_VERSION);
}

static Value get_invocation_id(Renderer *renderer) {
    return value_text(renderer->dbt->invocation_id);
}

static Value get_thread_id(Renderer *renderer G_GNUC_UNUSED) {
    return value_text("MainThread");
}

static Value get_run_started_at(Renderer *renderer) {
    return datetime_utc(arena_of(renderer), renderer->dbt->started);
}

static Value get_modules(Renderer *renderer) {
    Value modules = value_dict(arena_of(renderer));
    dict_set(arena_of(renderer), modules, "datetime", value_object(&DATETIME_MODULE));
    dict_set(arena_of(renderer), modules, "pytz", value_object(&PYTZ_MODULE));
    dict_set(arena_of(renderer), modules, "re", value_object(&RE_MODULE));
    dict_set(arena_of(renderer), modules, "itertools", value_object(&ITERTOOLS_MODULE));
    return modules;
}

static Value get_api(Renderer *renderer) {
    Value api = value_dict(arena_of(renderer));
    dict_set(arena_of(renderer), api, "Relation", value_object(&RELATION_TYPE));
    dict_set(arena_of(renderer), api, "Column", value_object(&COLUMN_TYPE));
    return api;
}

/* The command line: `flags` has FULL_REFRESH where `invocation_args_dict` has full_refresh. */
static Value read_flags(Renderer *renderer, bool upper) {
    static const char *const SWITCHES[] = {"full-refresh", "store-failures", "empty", "fail-fast",
                                           "warn-error",   "debug",          "quiet"};
    static const char *const OPTIONS[] = {"selector",          "target",      "threads",
                                          "profiles-dir",      "project-dir", "target-path",
                                          "indirect-selection"};
    Arena *arena = arena_of(renderer);
    Value flags = value_dict(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(SWITCHES) + G_N_ELEMENTS(OPTIONS); i++) {
        bool is_switch = i < G_N_ELEMENTS(SWITCHES);
        const char *name = is_switch ? SWITCHES[i] : OPTIONS[i - G_N_ELEMENTS(SWITCHES)];
        char *key = arena_take(arena, (upper ? g_ascii_strup : g_ascii_strdown)(name, -1));
        dict_set(arena, flags, g_strdelimit(key, "-", '_'),
                 is_switch ? value_bool(dbt_switch(renderer->dbt, name))
                           : value_text(dbt_flag(renderer->dbt, name)));
    }
    for (const char *const *name = (const char *const[]){"select", "exclude", NULL}; *name;
         name++) {
        const char *words = dbt_flag(renderer->dbt, *name);
        TRY(items,
            value_call_method(&renderer->render, value_text(words ? words : ""), "split", NULL, 0));
        items.kind = VALUE_TUPLE;
        dict_set(arena, flags, upper ? arena_take(arena, g_ascii_strup(*name, -1)) : *name, items);
    }
    dict_set(arena, flags, upper ? "WHICH" : "which",
             value_text(renderer->dbt->project->options.command));
    dict_set(arena, flags, upper ? "VARS" : "vars",
             renderer->dbt->cli_vars ? value_from_yaml(arena, renderer->dbt->cli_vars)
                                     : value_dict(arena));
    return flags;
}

static Value get_flags(Renderer *renderer) {
    return read_flags(renderer, true);
}

Value get_invocation_arguments(Renderer *renderer) {
    return read_flags(renderer, false);
}

static Value get_empty_dict(Renderer *renderer) {
    return value_dict(arena_of(renderer));
}

static Value get_metadata_variables(Renderer *renderer) {
    static const char PREFIX[] = "DBT_ENV_CUSTOM_ENV_";
    Value variables = value_dict(arena_of(renderer));
    char **names = arena_adopt(arena_of(renderer), g_listenv(), (GDestroyNotify)g_strfreev);
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, PREFIX) && g_utf8_validate(*name, -1, NULL) &&
            g_utf8_validate(g_getenv(*name), -1, NULL))
            dict_set(arena_of(renderer), variables, *name + strlen(PREFIX),
                     value_text(g_getenv(*name)));
    return variables;
}

static Value get_selected(Renderer *renderer) {
    Value ids = value_list(arena_of(renderer));
    const bool *selected = renderer->compilation ? renderer->compilation->selected : NULL;
    LIST_EACH (const Node, node, selected ? renderer->dbt->project->nodes : NULL)
        if (selected[node->index])
            value_append(arena_of(renderer), ids, value_text(node->id));
    return ids;
}

static const GPtrArray *results_of(const Renderer *renderer) {
    const RunReport *report = renderer->compilation ? renderer->compilation->report : NULL;
    return report ? report->results : NULL;
}

static Value get_results(Renderer *renderer) {
    Arena *arena = arena_of(renderer);
    Value results = value_list(arena);
    LIST_EACH (const NodeResult, result, results_of(renderer))
        value_append(arena, results, result_value(renderer, result));
    return results;
}

/* Where the run has built something: schemas, or (database, schema) pairs. */
static Value built_schemas(Renderer *renderer, bool with_database) {
    Arena *arena = arena_of(renderer);
    Value schemas = value_dict(arena);
    LIST_EACH (const NodeResult, result, results_of(renderer)) {
        Relation relation = ((const DbtNode *)result->node->frontend)->relation;
        Value schema = value_text(relation.schema);
        if (result->status == STATUS_SUCCESS && node_is_stored(result->node))
            dict_put(arena, schemas,
                     with_database ? value_pair(arena, value_text(relation.catalog), schema)
                                   : schema,
                     NONE);
    }
    return value_items(&renderer->render, schemas);
}

static Value get_schemas(Renderer *renderer) {
    return built_schemas(renderer, false);
}

static Value get_database_schemas(Renderer *renderer) {
    return built_schemas(renderer, true);
}

static Value find_member(Render *render, const void *self, const char *name);
static Value find_global(Render *render, const char *name);

static Value context_attribute(Render *render, const void *self G_GNUC_UNUSED, const char *name) {
    return find_global(render, name);
}

/* Packages keep their state in the context, where it lasts for the render. */
static Value context_update(Call *call) {
    Renderer *renderer = renderer_of(call->render);
    if (!value_present(renderer->added))
        renderer->added = value_dict(call->arena);
    dict_update(call->arena, renderer->added, value_plain(call->args[0]));
    dict_update(call->arena, renderer->added, call->rest.keywords);
    return NONE;
}

/* `builtins` has all but the first. */
static const Native CONTEXT_METHODS[] = {
    {"update", "| other *", context_update, 0},
    {"get", "key:s | default", get_attribute, 0},
    {0},
};
static const Object CONTEXT = {
    &(const Class){"context", CONTEXT_METHODS, .attribute = context_attribute, .is_mapping = true}};
static const Object BUILTINS = {
    &(const Class){"builtins", CONTEXT_METHODS + 1, .attribute = find_member, .is_mapping = true}};

/* Each is an object, or is worked out on first use. */
static const struct {
    const char *name;
    Stage stage; /* from which it is seen */
    const Object *object;
    Value (*get)(Renderer *renderer);
} MEMBERS[] = {
    {"ref", STAGE_PARSE, .object = &DBT_REF},
    {"config", STAGE_PARSE, .object = &DBT_CONFIG},
    {"adapter", STAGE_PARSE, .object = &DBT_ADAPTER},
    {"exceptions", STAGE_PARSE, .object = &DBT_EXCEPTIONS},
    {"column", STAGE_PARSE, .object = &COLUMN_TYPE},
    {"var", STAGE_YAML, .object = &DBT_VAR},
    {"context", STAGE_YAML, .object = &CONTEXT},
    {"builtins", STAGE_YAML, .object = &BUILTINS},
    {"execute", STAGE_PARSE, .get = get_execute},
    {"target", STAGE_YAML, .get = get_target},
    {"env", STAGE_PARSE, .get = get_target},
    {"this", STAGE_PARSE, .get = get_this},
    {"model", STAGE_PARSE, .get = get_model},
    {"sql", STAGE_PARSE, .get = get_sql},
    {"compiled_code", STAGE_PARSE, .get = get_sql},
    {"sql_now", STAGE_PARSE, .get = get_sql_now},
    {"pre_hooks", STAGE_PARSE, .get = get_pre_hooks},
    {"post_hooks", STAGE_PARSE, .get = get_post_hooks},
    {"defer_relation", STAGE_PARSE, .get = get_defer_relation},
    {"graph", STAGE_PARSE, .get = graph_value},
    {"api", STAGE_PARSE, .get = get_api},
    {"database", STAGE_PARSE, .get = get_database},
    {"schema", STAGE_PARSE, .get = get_schema},
    {"flags", STAGE_YAML, .get = get_flags},
    {"modules", STAGE_YAML, .get = get_modules},
    {"project_name", STAGE_YAML, .get = get_project_name},
    {"dbt_version", STAGE_YAML, .get = get_version},
    {"invocation_id", STAGE_YAML, .get = get_invocation_id},
    {"thread_id", STAGE_YAML, .get = get_thread_id},
    {"run_started_at", STAGE_YAML, .get = get_run_started_at},
    {"invocation_args_dict", STAGE_PARSE, .get = get_invocation_arguments},
    {"dbt_metadata_envs", STAGE_PARSE, .get = get_metadata_variables},
    {"_sql_results", STAGE_PARSE, .get = get_empty_dict},
    {"selected_resources", STAGE_PARSE, .get = get_selected},
    {"results", STAGE_EXECUTE, .get = get_results},
    {"schemas", STAGE_EXECUTE, .get = get_schemas},
    {"database_schemas", STAGE_EXECUTE, .get = get_database_schemas},
};

static Value compute_once(Renderer *renderer, const char *name, Value (*get)(Renderer *renderer)) {
    Value value = dict_get(renderer->computed, name);
    if (value_present(value) || !value_present(value = get(renderer)) || value_failed(value))
        return value;
    if (!value_present(renderer->computed))
        renderer->computed = value_dict(arena_of(renderer));
    dict_set(arena_of(renderer), renderer->computed, name, value);
    return value;
}

/* What dbt itself provides, whatever macros may hide it. */
static Value find_member(Render *render, const void *self G_GNUC_UNUSED, const char *name) {
    Renderer *renderer = renderer_of(render);
    const Native *native = renderer->stage > STAGE_YAML ? native_find(NODE_FUNCTIONS, name) : NULL;
    if (native || (native = native_find(BASE_FUNCTIONS, name)))
        return native_bind(render->arena, native, ABSENT);
    for (size_t i = 0; i < G_N_ELEMENTS(MEMBERS); i++)
        if (*name == *MEMBERS[i].name && strcmp(name, MEMBERS[i].name) == 0 &&
            renderer->stage >= MEMBERS[i].stage)
            return MEMBERS[i].object ? value_object(MEMBERS[i].object)
                                     : compute_once(renderer, name, MEMBERS[i].get);
    return ABSENT;
}

static Value find_global(Render *render, const char *name) {
    const Renderer *renderer = renderer_of(render);
    Value added = dict_get(renderer->added, name);
    if (value_present(added))
        return added;
    if (renderer->stage > STAGE_YAML) {
        Value value = macro_find(renderer, NULL, name);
        if (value_present(value) || value_present(value = namespace_find(renderer, name)))
            return value;
    }
    const Yaml *override = renderer_override(renderer, "macros", name);
    return override ? value_from_yaml(render->arena, override) : find_member(render, NULL, name);
}

static GPtrArray *global_names(Render *render) {
    GPtrArray *names = arena_list(render->arena);
    LIST_EACH (const DbtMacro, macro, renderer_of(render)->context->user_macros)
        g_ptr_array_add(names, (char *)macro->name);
    for (const Native *native = NODE_FUNCTIONS; native->name; native++)
        g_ptr_array_add(names, (char *)native->name);
    for (const Native *native = BASE_FUNCTIONS; native->name; native++)
        g_ptr_array_add(names, (char *)native->name);
    for (size_t i = 0; i < G_N_ELEMENTS(MEMBERS); i++)
        g_ptr_array_add(names, (char *)MEMBERS[i].name);
    return names;
}

const Host DBT_HOST = {find_global, CONVERSION_FILTERS, global_names};
