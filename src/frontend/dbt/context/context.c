/* The ways into a render: a YAML string, a node's first pass, its compilation and a lone macro. */
#include "frontend/dbt/context/renderer.h"
#include "frontend/dbt/data.h"

DbtContext *dbt_context_new(DbtProject *dbt) {
    Arena *arena = dbt->project->arena;
    DbtContext *context = arena_create(arena, DbtContext);
    *context = (DbtContext){dbt,
                            arena_string_map(arena),
                            arena_string_map(arena),
                            arena_list(arena),
                            graph_pool_new(arena),
                            dbt_switch(dbt, "empty")};
    return context;
}

static void renderer_clear(Renderer *renderer) {
    graph_give_back(renderer);
    arena_free(renderer->render.arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Renderer, renderer_clear)

static Renderer renderer_new(const DbtContext *context, Stage stage, const DbtNode *node,
                             Diagnostics *diags) {
    return (Renderer){
        .render = {&DBT_HOST, arena_new(), diags, .lenient = stage == STAGE_PARSE,
                   .origin = node ? node->span : NO_SPAN},
        .context = context,
        .dbt = context->dbt,
        .stage = stage,
        .scope = SCOPE_PROPERTIES,
        .package = node                  ? node->package
                   : stage == STAGE_YAML ? NULL
                                         : dbt_root(context->dbt),
        .node = node,
    };
}

const Yaml *renderer_override(const Renderer *renderer, const char *section, const char *name) {
    return renderer->overrides ? data_find(yaml_get(renderer->overrides, section), name) : NULL;
}

void renderer_log(const Renderer *renderer, const char *line) {
    if (renderer->compilation && renderer->compilation->log)
        renderer->compilation->log(renderer->compilation, line);
}

/* Text that stands in its file just as it is gets errors at their own places there. */
static const Template *parse_text(Render *render, const char *text) {
    Span origin = render->origin;
    size_t length = strlen(text);
    const char *found =
        origin.source ? memmem(span_text(origin), span_length(origin), text, length) : NULL;
    if (found) {
        size_t start = (size_t)(found - origin.source->text);
        return jinja_parse(render->arena, span_of(origin.source, start, start + length),
                           render->diags);
    }
    Source *source = arena_create(render->arena, Source);
    *source = (Source){.text = text, .length = length};
    g_auto(Diagnostics) diags = {0};
    const Template *template = jinja_parse(render->arena, span_whole(source), &diags);
    if (!template)
        jinja_fail(render, "%s", diagnostics_first_error(&diags)->message);
    return template;
}

Value renderer_evaluate(Renderer *renderer, const char *text, bool native) {
    Render *render = &renderer->render;
    if (!jinja_has_markup(text, strlen(text)))
        return value_text(text);
    Span origin = render->origin;
    Mark *outer = renderer->mark, mark = {.text = ABSENT};
    render->origin = jinja_place(render, false);
    renderer->mark = native ? &mark : NULL;
    const Template *template = parse_text(render, text);
    Value value = template ? jinja_evaluate(render, template, native) : FAILED;
    if (value.kind == VALUE_STRING && value_equal(value, mark.text))
        value = mark_convert(render, mark);
    render->origin = origin;
    renderer->mark = outer;
    return value.kind == VALUE_UNDEFINED ? value_text("") : value;
}

const Yaml *dbt_render_scalar(const DbtContext *context, Arena *arena, DbtScope scope,
                              const DbtPackage *package, const Yaml *scalar, Diagnostics *diags) {
    g_auto(Renderer) renderer = renderer_new(context, STAGE_YAML, NULL, diags);
    renderer.scope = scope;
    renderer.package = package;
    renderer.render.origin = scalar->span;
    Value value = renderer_evaluate(&renderer, scalar->text, true);
    if (value_failed(value) || !value_check_bounded(&renderer.render, value))
        return NULL;
    return value_to_yaml(arena, value, scalar->span);
}

static Value call_macro(Renderer *renderer, const char *package, const char *name,
                        Arguments arguments) {
    Value macro = macro_find(renderer, package, name);
    if (!value_present(macro))
        return jinja_fail(&renderer->render, "there is no macro \"%s%s%s\"", package ? package : "",
                          package ? "." : "", name);
    return jinja_call(&renderer->render, macro, arguments);
}

/* Whether a test's argument is a call such as ref('a'), which needs no braces there. */
static bool is_bare_call(const char *text) {
    static const char *const FUNCTIONS[] = {"ref", "source", "var", "env_var", "doc"};
    g_autofree char *call = strchr(text, '(') ? g_strstrip(g_strdup(text)) : NULL;
    for (size_t i = 0; call && g_str_has_suffix(call, ")") && i < G_N_ELEMENTS(FUNCTIONS); i++) {
        const char *after = g_str_has_prefix(call, FUNCTIONS[i]) ? call + strlen(FUNCTIONS[i]) : "";
        if (after[strspn(after, " ")] == '(')
            return true;
    }
    return false;
}

static Value test_argument(Renderer *renderer, const Yaml *yaml, bool is_outermost) {
    Arena *arena = renderer->render.arena;
    if (yaml->kind == YAML_STRING) {
        renderer->render.at = yaml->span;
        const char *text =
            is_bare_call(yaml->text) ? arena_printf(arena, "{{ %s }}", yaml->text) : yaml->text;
        return renderer_evaluate(renderer, text, true);
    }
    if (yaml->kind != YAML_LIST && yaml->kind != YAML_MAP)
        return value_from_yaml(arena, yaml);
    Value all = yaml->kind == YAML_MAP ? value_dict(arena) : value_list(arena);
    for (unsigned i = 0; i < yaml->count; i++) {
        bool is_column = is_outermost && strcmp(yaml->keys[i]->text, "column_name") == 0;
        TRY(item, is_column ? value_from_yaml(arena, yaml->items[i])
                            : test_argument(renderer, yaml->items[i], false));
        if (yaml->kind == YAML_LIST)
            value_append(arena, all, item);
        else
            dict_put(arena, all,
                     is_outermost ? value_text(yaml->keys[i]->text)
                                  : value_from_yaml(arena, yaml->keys[i]),
                     item);
    }
    return all;
}

static Value call_generic_test(Renderer *renderer, const DbtGenericTest *test) {
    TRY(keywords, test_argument(renderer, test->arguments, true));
    renderer->render.at = NO_SPAN;
    const char *name = arena_printf(renderer->render.arena, "test_%s", test->name);
    return call_macro(renderer, test->package, name, (Arguments){.keywords = keywords});
}

static Renderer parsing_renderer(const DbtContext *context, Arena *arena, DbtNode *node,
                                 Diagnostics *diags) {
    Renderer renderer = renderer_new(context, STAGE_PARSE, node, diags);
    renderer.calls = &node->calls;
    renderer.calls_arena = arena;
    return renderer;
}

bool dbt_parse_node(const DbtContext *context, Arena *arena, DbtNode *node, Diagnostics *diags) {
    g_auto(Renderer) renderer = parsing_renderer(context, arena, node, diags);
    if (node->generic)
        return !value_failed(call_generic_test(&renderer, node->generic));
    bool will_compile = !context->dbt->project->options.offline;
    const Template *template =
        jinja_parse(will_compile ? arena : renderer.render.arena, node->body, diags);
    node->template = will_compile ? template : NULL;
    return template && jinja_render(&renderer.render, template, NULL);
}

bool dbt_parse_hook(const DbtContext *context, Arena *arena, DbtNode *node, const char *sql,
                    Span span, Diagnostics *diags) {
    g_auto(Renderer) renderer = parsing_renderer(context, arena, node, diags);
    renderer.render.at = span;
    return !value_failed(renderer_evaluate(&renderer, sql, false));
}

const char *dbt_generate_name(const DbtContext *context, Arena *arena, const DbtNode *node,
                              const char *part, const char *custom, Diagnostics *diags) {
    g_auto(Renderer) renderer = renderer_new(context, STAGE_NAMING, node, diags);
    char macro[32];
    g_snprintf(macro, sizeof macro, "generate_%s_name", part);
    Value arguments[] = {value_text(custom), node_value(&renderer, node)};
    Value name = call_macro(&renderer, NULL, macro, (Arguments){arguments, 2, ABSENT});
    if (value_is_nothing(name) || value_failed(name = value_str(&renderer.render, name)))
        return NULL;
    return g_strstrip(arena_strdup(arena, name.text));
}

static Renderer executing_renderer(Compilation *compilation, const DbtNode *node) {
    const DbtContext *context = dbt_of(compilation->project)->context;
    Renderer renderer = renderer_new(context, STAGE_EXECUTE, node, compilation->diags);
    renderer.compilation = compilation;
    if (compilation->unit_test)
        renderer.overrides = ((const DbtNode *)compilation->unit_test->frontend)->overrides;
    return renderer;
}

/* A template's result as SQL that all stands for the render's origin. */
static MappedText *mapped_result(Render *render, Value result) {
    Value sql = value_str(render, result);
    if (value_failed(sql))
        return NULL;
    MappedText *text = mapped_text_new();
    mapped_text_add(text, sql.text, sql.length, render->origin);
    return text;
}

MappedText *dbt_compile(Compilation *compilation) {
    const DbtNode *node = compilation->node->frontend;
    g_auto(Renderer) renderer = executing_renderer(compilation, node);
    if (node->generic)
        return mapped_result(&renderer.render, call_generic_test(&renderer, node->generic));
    const Template *template = node->template;
    if (!template) /* it was not kept, or it is broken and parsing again says why */
        template = jinja_parse(renderer.render.arena, node->body, compilation->diags);
    g_autoptr(MappedText) sql = mapped_text_new();
    return template && jinja_render(&renderer.render, template, sql) ? g_steal_pointer(&sql) : NULL;
}

MappedText *dbt_compile_hook(Compilation *compilation, const Hook *hook) {
    g_auto(Renderer) renderer = executing_renderer(compilation, hook->frontend);
    renderer.in_hook = true;
    if (hook->span.source)
        renderer.render.origin = hook->span;
    return mapped_result(&renderer.render, renderer_evaluate(&renderer, hook->sql, false));
}

bool dbt_run_macro(Compilation *compilation, const char *name, const Yaml *arguments) {
    g_auto(Renderer) renderer = executing_renderer(compilation, NULL);
    Arena *arena = renderer.render.arena;
    const char *dot = strchr(name, '.');
    const char *package = dot ? arena_strndup(arena, name, (size_t)(dot - name)) : NULL;
    LIST_EACH (const DbtMacro, macro, renderer.context->user_macros)
        if (!package && strcmp(macro->name, name) == 0 &&
            !value_present(macro_find(&renderer, NULL, name)))
            renderer.package = macro->package;
    Value keywords = value_dict(arena);
    for (unsigned i = 0; i < data_count(arguments); i++)
        dict_set(arena, keywords, arguments->keys[i]->text,
                 value_from_yaml(arena, arguments->items[i]));
    return !value_failed(
        call_macro(&renderer, package, dot ? dot + 1 : name, (Arguments){.keywords = keywords}));
}
