/* Finds profiles.yml, and in it the output to build on. */
#include "frontend/dbt/loader.h"

#include <string.h>

#define PROFILES_FILE "profiles.yml"

/* The path as messages show it, or NULL with an error. */
static const char *find_profiles(Loader *loader, Diagnostics *diags) {
    const Workspace *workspace = loader->dbt->project->workspace;
    const char *named = dbt_flag(loader->dbt, "profiles-dir");
    g_autofree char *home = g_build_filename(g_get_home_dir(), ".dbt", NULL);
    const char *const usual[] = {".", home, workspace->root, NULL};
    const char *const only[] = {named, NULL};
    for (const char *const *folder = named ? only : usual; *folder; folder++) {
        g_autofree char *absolute = g_canonicalize_filename(*folder, NULL);
        const char *path = strcmp(absolute, workspace->root) == 0
                               ? PROFILES_FILE
                               : arena_printf(loader->arena, "%s/" PROFILES_FILE, absolute);
        if (workspace_has(workspace, path))
            return path;
    }
    if (named)
        diag_error(diags, NO_SPAN, "there is no " PROFILES_FILE " in \"%s\"", named);
    else
        diag_hint(diag_error(diags, NO_SPAN, "cannot find " PROFILES_FILE),
                  "put it in the project's folder or in ~/.dbt, or give --profiles-dir");
    return NULL;
}

/* The map under `name`, or NULL with an error. */
static const Yaml *choose(const Yaml *choices, const char *what, const char *name, Span place,
                          Diagnostics *diags) {
    const Yaml *chosen = yaml_get(choices, name);
    if (chosen)
        return yaml_expect(chosen, YAML_MAP, diags) ? chosen : NULL;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (unsigned i = 0; data_is(choices, YAML_MAP) && i < choices->count; i++)
        g_ptr_array_add(known, (char *)choices->keys[i]->text);
    diag_suggest(diag_error(diags, place, PROFILES_FILE " has no %s \"%s\"", what, name), name,
                 known);
    return NULL;
}

/* A password that only looks like a template is taken as it is. Without a connection to make, so
 * is anything else that fails. */
static const Yaml *render_output(const Rendering *strict, const Yaml *output) {
    Yaml *rendered = data_copy(strict->arena, output);
    for (unsigned i = 0; i < output->count; i++) {
        const char *key = output->keys[i]->text;
        const Yaml *value = output->items[i];
        bool literal = (strcmp(key, "password") == 0 || strcmp(key, "pass") == 0) && value->text &&
                       !strstr(value->text, "env_var");
        Rendering rendering = *strict;
        if (literal || strict->dbt->project->options.offline)
            rendering.diags = NULL;
        const Yaml *result = dbt_render(&rendering, value);
        rendered->items[i] = (Yaml *)(literal && result->kind == YAML_NULL ? value : result);
    }
    return rendered;
}

/* Puts the names that lead to the output in `visible`. NULL on error. */
static const Yaml *find_output(Loader *loader, Yaml *visible, Diagnostics *diags) {
    DbtProject *dbt = loader->dbt;
    Rendering rendering = {dbt, loader->arena, SCOPE_PROFILE, NULL, NULL, diags};
    const Yaml *named = dbt_render(&rendering, yaml_get(dbt_root(dbt)->file, "profile"));
    const char *flag = dbt_flag(dbt, "profile");
    const char *name = flag ? flag : yaml_string(named, NULL, diags);
    if (!name) {
        diag_at(diags, SEVERITY_ERROR, location_of_file("dbt_project.yml"),
                "the project names no \"profile\"");
        return NULL;
    }
    data_set(loader->arena, visible, "profile_name", data_text(loader->arena, name));
    const char *path = find_profiles(loader, diags);
    const Yaml *file = path ? dbt_read_yaml(dbt, loader->arena, path, diags) : NULL;
    const Yaml *profile =
        file ? choose(file, "profile", name, flag ? NO_SPAN : named->span, diags) : NULL;
    if (!profile)
        return NULL;
    name = dbt->project->options.target ? dbt->project->options.target : dbt_flag(dbt, "target");
    if (!name)
        name = yaml_string(dbt_render(&rendering, yaml_get(profile, "target")), "default", diags);
    data_set(loader->arena, visible, "name", data_text(loader->arena, name));
    const Yaml *output = choose(yaml_get(profile, "outputs"), "target", name, NO_SPAN, diags);
    return output ? render_output(&rendering, output) : NULL;
}

void dbt_read_profile(Loader *loader) {
    DbtProject *dbt = loader->dbt;
    Arena *arena = loader->arena;
    g_auto(Diagnostics) diags = {0};
    Yaml *visible = data_map(arena);
    data_add_text(arena, visible, "name", "dev");
    const Yaml *output = dbt_root(dbt)->file ? find_output(loader, visible, &diags) : NULL;

    Target *target = arena_create(arena, Target);
    target->name = data_get_text(visible, "name");
    data_add_text(arena, visible, "target_name", target->name);
    Loader quiet = *loader;
    quiet.diags = &diags;
    dbt_read_output(&quiet, output, target, visible);
    dbt->project->target = target;
    dbt->target = visible;
    dbt->adapter = target->dialect->name;

    /* A project can be read and checked on a machine that has no profile for it. */
    bool optional = dbt->project->options.offline && !dbt->project->options.target &&
                    !dbt_flag(dbt, "profiles-dir") && !find_profiles(loader, NULL);
    diagnostics_drop_excerpts(&diags, PROFILES_FILE);
    if (!optional)
        diagnostics_move(loader->diags, &diags);
}
