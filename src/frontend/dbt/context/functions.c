/* The functions and filters that every template has, also one in a YAML file. */
#include "frontend/dbt/context/renderer.h"

static const Yaml *find_var(const Renderer *renderer, const char *name) {
    const Yaml *override = renderer_override(renderer, "vars", name);
    const DbtPackage *package = renderer->scope == SCOPE_PROPERTIES ? renderer->package : NULL;
    return override ? override : dbt_var(renderer->dbt, package, name);
}

/* A var that is a string is a template in its turn, except in YAML. */
static Value var(Call *call) {
    Renderer *renderer = renderer_of(call->render);
    const char *name = call->args[0].text;
    const Yaml *found = find_var(renderer, name);
    Value value = value_from_yaml(call->arena, found);
    if (value.kind == VALUE_STRING && renderer->stage != STAGE_YAML)
        return renderer_evaluate(renderer, value.text, false);
    if (found)
        return value;
    if (value_present(call->args[1]) || renderer->stage == STAGE_PARSE)
        return value_or(call->args[1], NONE);
    return jinja_fail(call->render, "the var \"%s\" is not set, and has no default", name);
}

static Value var_call(Render *render, const void *self G_GNUC_UNUSED, Arguments arguments) {
    static const Native VAR = {"var", "var_name:s | default", var, 0};
    return native_call(render, &VAR, ABSENT, arguments);
}

static Value has_var(Call *call) {
    return value_bool(find_var(renderer_of(call->render), call->args[0].text));
}

static const Native VAR_METHODS[] = {{"has_var", "var_name:s", has_var, 0}, {0}};

const Object DBT_VAR = {&(const Class){"var", VAR_METHODS, .call = var_call}};

static Value env_var(Call *call) {
    const Renderer *renderer = renderer_of(call->render);
    const char *name = call->args[0].text, *value = g_getenv(name);
    const Yaml *override = renderer_override(renderer, "env_vars", name);
    if (override)
        return value_from_yaml(call->arena, override);
    if (g_str_has_prefix(name, "DBT_ENV_SECRET") && renderer->scope != SCOPE_PROFILE)
        return jinja_fail(call->render,
                          "the secret \"%s\" may be read only in profiles.yml and packages.yml",
                          name);
    if (!value && value_present(call->args[1]) && call->args[1].kind != VALUE_NONE)
        return call->args[1];
    if (!value)
        return jinja_fail(call->render,
                          "the environment variable \"%s\" is not set, and has no default", name);
    if (!g_utf8_validate(value, -1, NULL))
        return jinja_fail(call->render, "the environment variable \"%s\" is not UTF-8", name);
    secrets_add_variable(renderer->dbt->project->workspace->secrets, name, value);
    return value_text(value);
}

static Value doc(Call *call) {
    const Renderer *renderer = renderer_of(call->render);
    const char *package = value_present(call->args[1]) ? call->args[0].text : NULL;
    const char *name = call->args[package ? 1 : 0].text;
    const char *text = renderer->scope == SCOPE_PROPERTIES && renderer->package
                           ? dbt_doc(renderer->dbt, renderer->package, package, name)
                           : NULL;
    return text ? value_text(text)
                : jinja_fail(call->render, "there is no docs block \"%s\"", name);
}

static Value leave_macro(Call *call) {
    return jinja_return(call->render, call->args[0]);
}

/* The variant says whether the line is shown when `info` is not given. */
static Value log_line(Call *call) {
    if (argument_bool(call, 1, call->native->variant)) {
        TRY(line, value_str(call->render, call->args[0]));
        renderer_log(renderer_of(call->render), line.text);
    }
    return value_text("");
}

static Value from_json(Call *call) {
    json_error_t error;
    g_autoptr(json_t) json = json_loads(call->args[0].text, JSON_DECODE_ANY, &error);
    /* The default stands in only for text that is not JSON. */
    if (!json && json_error_code(&error) == json_error_numeric_overflow)
        return jinja_fail(call->render, "a number in the JSON does not fit in 64 bits");
    return json ? value_from_json(call->arena, json) : value_or(call->args[1], NONE);
}

static Value to_json(Call *call) {
    return value_dump_json(call->render, call->args[0], value_truth(call->args[2]), -1);
}

static Value from_yaml(Call *call) {
    if (call->args[0].kind != VALUE_STRING)
        return value_or(call->args[1], NONE);
    const Source *source = source_new(call->arena, "", call->args[0].text, call->args[0].length);
    g_auto(Diagnostics) diags = {0};
    const Yaml *yaml = yaml_parse(call->arena, span_whole(source), YAML_LAST_KEY_WINS, &diags);
    const Diagnostic *error = diagnostics_first_error(&diags);
    /* The default stands in for text that is not YAML, but not for YAML that is too large. */
    if (error && strstr(error->message, "the limit of"))
        return jinja_fail(call->render, "%s", error->message);
    return yaml ? value_from_yaml(call->arena, yaml) : value_or(call->args[1], NONE);
}

static Value to_yaml(Call *call) {
    Value value = call->args[0];
    if (value_truth(call->args[2])) {
        TRY(sorted, value_dump_json(call->render, value, true, -1));
        g_autoptr(json_t) json = json_loads(sorted.text, JSON_DECODE_ANY, NULL);
        value = value_from_json(call->arena, json);
    }
    return value_dump_yaml(call->render, value);
}

/* For set and zip, the variant makes a value that has no items an error. */
static Value make_set(Call *call) {
    if (!call->native->variant && !value_is_iterable(call->args[0]))
        return value_or(call->args[1], NONE);
    return value_set(call->render, call->args[0]);
}

static Value zip(Call *call) {
    for (unsigned i = 0; i < call->rest.count && !call->native->variant; i++)
        if (!value_is_iterable(call->rest.items[i]))
            return value_or(dict_get(call->rest.keywords, "default"), NONE);
    return itertools_zip(call->render, call->rest, ABSENT);
}

static Value local_md5(Call *call) {
    return value_text(arena_take(
        call->arena, g_compute_checksum_for_string(G_CHECKSUM_MD5, call->args[0].text, -1)));
}

const Native BASE_FUNCTIONS[] = {
    {"return", "data", leave_macro, 0},
    {"env_var", "var:s | default", env_var, 0},
    {"doc", "first:s | second:s", doc, 0},
    {"log", "msg | info", log_line, false},
    {"print", "msg", log_line, true},
    {"fromjson", "string:s | default", from_json, 0},
    {"tojson", "value | default sort_keys", to_json, 0},
    {"fromyaml", "value | default", from_yaml, 0},
    {"toyaml", "value | default sort_keys", to_yaml, 0},
    {"set", "value | default", make_set, false},
    {"set_strict", "value", make_set, true},
    {"zip", "*", zip, false},
    {"zip_strict", "*", zip, true},
    {"local_md5", "value:s", local_md5, 0},
    {0},
};

enum { AS_TEXT, AS_NATIVE, AS_BOOL, AS_NUMBER };

/* In SQL and macros these filters do nothing. In YAML they give text, which is converted only if it
 * is the whole result: in `target.name == 'ci' | as_bool` it is merely compared. */
static Value convert(Call *call) {
    Mark *mark = renderer_of(call->render)->mark;
    if (!mark || call->render->frame)
        return call->self;
    *mark = (Mark){value_str(call->render, call->self), call->native->variant};
    return mark->text;
}

Value mark_convert(Render *render, Mark mark) {
    Value text = mark.text;
    int to = mark.filter;
    Value value = to == AS_TEXT ? text : value_or(jinja_literal(render->arena, text.text), text);
    if ((to == AS_BOOL && value.kind != VALUE_BOOL) ||
        (to == AS_NUMBER && value.kind != VALUE_INT && value.kind != VALUE_FLOAT))
        return jinja_fail(render, "\"%s\" is not %s", text.text,
                          to == AS_BOOL ? "True or False" : "a number");
    return value;
}

static Value is_list(Call *call) {
    return value_bool(call->self.kind == VALUE_LIST);
}

const Native CONVERSION_FILTERS[] = {
    {"as_text", "", convert, AS_TEXT}, {"as_native", "", convert, AS_NATIVE},
    {"as_bool", "", convert, AS_BOOL}, {"as_number", "", convert, AS_NUMBER},
    {"is_list", "", is_list, 0},       {0},
};

static Value raise_error(Call *call) {
    TRY(message,
        value_call_method(call->render, value_str(call->render, call->args[0]), "strip", NULL, 0));
    return jinja_fail(call->render, "%s", message.text);
}

/* A template is rendered twice, and warns the second time. */
static Value warn(Call *call) {
    TRY(message,
        value_call_method(call->render, value_str(call->render, call->args[0]), "strip", NULL, 0));
    if (renderer_of(call->render)->stage != STAGE_EXECUTE)
        return value_text("");
    if (dbt_switch(renderer_of(call->render)->dbt, "warn-error"))
        return raise_error(call);
    diag_warning(call->render->diags, jinja_place(call->render, true), "%s", message.text);
    return value_text("");
}

static const Native EXCEPTION_METHODS[] = {
    {"warn", "msg | node", warn, 0},
    {"raise_compiler_error", "msg | node", raise_error, 0},
    {"raise_database_error", "msg | node", raise_error, 0},
    {"raise_fail_fast_error", "msg | node", raise_error, 0},
    {"raise_dependency_error", "msg", raise_error, 0},
    {"raise_not_implemented", "msg", raise_error, 0},
    {0},
};

const Object DBT_EXCEPTIONS = {&(const Class){"exceptions", .methods = EXCEPTION_METHODS}};
