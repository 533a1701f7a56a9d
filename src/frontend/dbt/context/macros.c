/* Loads macros, finds them in dbt's order of packages, and dispatches on the adapter.
 *
 * The built-in ones are in macros/. There `{% dispatched name(...) %}` defines default__name, and
 * also the macro `name` that picks an implementation; `{% method %}` defines one of `adapter`. */
#include "base/embedded.h"
#include "base/text.h"
#include "frontend/dbt/context/renderer.h"
#include "frontend/dbt/data.h"

/* Where `adapter`'s methods are kept. No package can have this name. */
static const char METHODS[] = "adapter methods";

struct Macro {
    Object object;
    DbtMacro about;
    const char *namespace; /* its package's name, "dbt" or METHODS */
    const Definition *definition;
    bool dispatches;
    Macro *namesake; /* the next macro of this name */
};

typedef struct {
    Object object;
    const char *name;
} Namespace;

static const Macro *find_in(const DbtContext *context, const char *namespace, const char *name) {
    const Macro *macro = g_hash_table_lookup(context->macros, name);
    while (macro && strcmp(macro->namespace, namespace) != 0)
        macro = macro->namesake;
    return macro;
}

/* A bare name means the node's own package's macro, else the root project's, else dbt's. */
static const Macro *find_visible(const DbtContext *context, const DbtPackage *own,
                                 const char *name) {
    const Macro *best = NULL;
    for (const Macro *macro = g_hash_table_lookup(context->macros, name); macro;
         macro = macro->namesake) {
        const DbtPackage *package = macro->about.package;
        if (package == own)
            return macro;
        if (package == dbt_root(context->dbt) || (!package && !best && macro->namespace != METHODS))
            best = macro;
    }
    return best;
}

static const Macro *find(const DbtContext *context, const DbtPackage *own, const char *package,
                         const char *name) {
    return package ? find_in(context, package, name) : find_visible(context, own, name);
}

const DbtMacro *dbt_context_macro(const DbtContext *context, const DbtPackage *own,
                                  const char *package, const char *name) {
    const Macro *macro = find(context, own, package, name);
    return macro ? &macro->about : NULL;
}

Value macro_find(const Renderer *renderer, const char *package, const char *name) {
    const Macro *macro = find(renderer->context, renderer->package, package, name);
    return macro ? value_object(macro) : ABSENT;
}

Value macro_find_adapter_method(const Renderer *renderer, const char *name) {
    return macro_find(renderer, METHODS, name);
}

Value namespace_find(const Renderer *renderer, const char *name) {
    const Namespace *namespace = g_hash_table_lookup(renderer->context->namespaces, name);
    return namespace ? value_object(namespace) : ABSENT;
}

static Value find_implementation(const Renderer *renderer, const char *package, const char *name) {
    const char *const prefixes[] = {renderer->dbt->adapter, "default"};
    Value macro = ABSENT;
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes) && !value_present(macro); i++) {
        g_autofree char *full = g_strconcat(prefixes[i], "__", name, NULL);
        macro = macro_find(renderer, package, full);
    }
    return macro;
}

Value macro_dispatch(Renderer *renderer, const char *name, const char *namespace) {
    const DbtPackage *root = dbt_root(renderer->dbt);
    const Yaml *rule =
        namespace ? data_find_item(yaml_get(root->file, "dispatch"), "macro_namespace", namespace)
                  : NULL;
    const Yaml *order = yaml_get(rule, "search_order");
    Value macro = ABSENT;
    if (data_count(order)) {
        DATA_EACH (package, order)
            if (package->text && !value_present(macro))
                macro = find_implementation(renderer, package->text, name);
    } else if (namespace && value_present(namespace_find(renderer, namespace))) {
        macro = find_implementation(renderer, root->name, name);
        if (!value_present(macro))
            macro = find_implementation(renderer, namespace, name);
    } else {
        macro = find_implementation(renderer, NULL, name);
    }
    if (value_present(macro))
        return macro;
    return jinja_fail(&renderer->render, "there is no macro \"%s__%s\" or \"default__%s\"%s%s",
                      renderer->dbt->adapter, name, name, namespace ? " for " : "",
                      namespace ? namespace : "");
}

static const Yaml *override_of(const Renderer *renderer, const Macro *macro) {
    const char *name = macro->about.name;
    const char *full = arena_printf(renderer->render.arena, "%s.%s", macro->namespace, name);
    const Yaml *value = renderer_override(renderer, "macros", full);
    bool goes_by_name = macro->about.package
                            ? find_visible(renderer->context, renderer->package, name) == macro
                            : macro->namespace != METHODS;
    return value || !goes_by_name ? value : renderer_override(renderer, "macros", name);
}

/* An implementation gets every argument by position, so its own names and defaults do not count. */
static Value call_dispatched(Renderer *renderer, const Macro *macro, Arguments arguments) {
    Render *render = &renderer->render;
    TRY(implementation, macro_dispatch(renderer, macro->about.name, "dbt"));
    TRY(matched, jinja_match_arguments(render, macro->definition, arguments));
    return jinja_call_definition(render, ((const Macro *)implementation.object)->definition,
                                 (Arguments){matched.list->items, matched.list->count, ABSENT});
}

static Value macro_call(Render *render, const void *self, Arguments arguments) {
    Renderer *renderer = renderer_of(render);
    const Macro *macro = self;
    DbtCalls *calls = renderer->calls;
    if (calls && !render->frame && macro->namespace != METHODS &&
        !text_list_has(calls->macros, macro->about.id))
        arena_append(renderer->calls_arena, &calls->macros, macro->about.id);
    const Yaml *override = renderer->overrides ? override_of(renderer, macro) : NULL;
    if (override)
        return value_from_yaml(render->arena, override);
    return macro->dispatches ? call_dispatched(renderer, macro, arguments)
                             : jinja_call_definition(render, macro->definition, arguments);
}

static const Class MACRO = {"macro", .call = macro_call};

static Value namespace_attribute(Render *render, const void *self, const char *name) {
    return macro_find(renderer_of(render), ((const Namespace *)self)->name, name);
}

static const Native NAMESPACE_METHODS[] = {{"get", "key:s | default", get_attribute, 0}, {0}};

static const Class NAMESPACE = {"package", NAMESPACE_METHODS, .attribute = namespace_attribute,
                                .is_mapping = true};

static void add_namespace(DbtContext *context, const char *name) {
    Namespace *namespace = arena_create(context->dbt->project->arena, Namespace);
    *namespace = (Namespace){{&NAMESPACE}, name};
    g_hash_table_insert(context->namespaces, (char *)name, namespace);
}

static Macro *add_macro(DbtContext *context, const DbtPackage *package, const char *name,
                        const Definition *definition) {
    Arena *arena = context->dbt->project->arena;
    const char *namespace = package                                  ? package->name
                            : strcmp(definition->tag, "method") == 0 ? METHODS
                                                                     : "dbt";
    const char *id = arena_take(arena, g_strconcat("macro.", namespace, ".", name, NULL));
    Macro *macro = arena_create(arena, Macro);
    *macro = (Macro){{&MACRO},
                     {id, name, package, definition->span},
                     namespace,
                     definition,
                     .namesake = g_hash_table_lookup(context->macros, name)};
    g_hash_table_insert(context->macros, (char *)name, macro);
    return macro;
}

static void load_built_in(DbtContext *context, const char *file, Diagnostics *diags) {
    static const char *const TAGS[] = {"macro", "dispatched", "method", NULL};
    Arena *arena = context->dbt->project->arena;
    Source *source = arena_create(arena, Source);
    *source = *embedded_file(arena_printf(arena, "frontend/dbt/context/macros/%s.sql", file));
    const Definition *at = jinja_parse_definitions(arena, span_whole(source), TAGS, diags);
    source->path = NULL; /* an error in one of these belongs to its caller */
    for (; at; at = at->next) {
        bool dispatches = strcmp(at->tag, "dispatched") == 0;
        add_macro(context, NULL, at->name, at)->dispatches = dispatches;
        if (dispatches)
            add_macro(context, NULL, arena_printf(arena, "default__%s", at->name), at);
    }
}

static const char *macro_name(Arena *arena, const Definition *definition) {
    if (strcmp(definition->tag, "macro") == 0)
        return definition->name;
    if (strcmp(definition->tag, "materialization") != 0)
        return arena_printf(arena, "test_%s", definition->name);
    return arena_printf(arena, "materialization_%s_%s", definition->name,
                        value_text_or(dict_get(definition->options, "adapter"), "default"));
}

static void load_file(DbtContext *context, const DbtPackage *package, const Source *source,
                      Diagnostics *diags) {
    static const char *const TAGS[] = {"macro", "test", "data_test", "materialization", NULL};
    Arena *arena = context->dbt->project->arena;
    const Definition *at = jinja_parse_definitions(arena, span_whole(source), TAGS, diags);
    for (; at; at = at->next) {
        const char *name = macro_name(arena, at);
        const Macro *first = find_in(context, package->name, name);
        if (first && first->about.package)
            diag_relate(diag_error(diags, at->span, "the macro \"%s\" is defined twice", name),
                        first->about.span, "it is first defined here");
        else
            g_ptr_array_add(context->user_macros, &add_macro(context, package, name, at)->about);
    }
}

void dbt_context_load_macros(DbtContext *context, Diagnostics *diags) {
    const char *const files[] = {"expressions", "relations", "project", "adapter",
                                 context->dbt->adapter};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        load_built_in(context, files[i], diags);
    add_namespace(context, "dbt");
    LIST_EACH (const DbtPackage, package, context->dbt->packages) {
        if (list_length(package->macro_files))
            add_namespace(context, package->name);
        LIST_EACH (const Source, source, package->macro_files)
            load_file(context, package, source, diags);
    }
}

const GPtrArray *dbt_context_macros(const DbtContext *context) {
    return context->user_macros;
}
