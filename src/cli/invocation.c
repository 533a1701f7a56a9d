/* What every command can ask for: its flags, the project and the selection. */
#include "cli/command.h"

#include "base/text.h"
#include "cli/dbt_flags.h"
#include "frontend/frontend.h"

#include <string.h>

const char *invocation_flag(const Invocation *invocation, const char *name) {
    return g_hash_table_lookup(invocation->flags, name);
}

bool invocation_switch(const Invocation *invocation, const char *name) {
    return g_strcmp0(invocation_flag(invocation, name), "true") == 0;
}

bool invocation_number(Invocation *invocation, const char *name, int64_t *out) {
    const char *text = invocation_flag(invocation, name);
    return !text || g_ascii_string_to_signed(text, 10, -1, INT64_MAX, out, NULL) ||
           diag_fail(&invocation->diags, NO_SPAN, "--%s takes a whole number, not \"%s\"", name,
                     text);
}

bool invocation_choice(Invocation *invocation, const char *name, const char *const *choices,
                       int *out) {
    const char *text = invocation_flag(invocation, name);
    for (int i = 0; text && choices[i]; i++) {
        if (strcmp(choices[i], text) == 0) {
            *out = i;
            return true;
        }
    }
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    return !text || diag_fail(&invocation->diags, NO_SPAN, "--%s takes one of %s, not \"%s\"", name,
                              all, text);
}

bool invocation_format(Invocation *invocation, Format *out) {
    int format = FORMAT_TABLE;
    bool ok = invocation_choice(invocation, "format",
                                (const char *const[]){"table", "json", "csv", NULL}, &format);
    *out = format;
    return ok;
}

Workspace *invocation_workspace(Invocation *invocation) {
    if (invocation->workspace)
        return invocation->workspace;
    const char *given = dbt_flags_project_dir(invocation);
    g_autofree char *start = g_canonicalize_filename(given ? given : ".", NULL);
    g_autofree char *root = frontend_find_root(start);
    if (!root || (given && strcmp(root, start) != 0)) {
        diag_hint(diag_error(&invocation->diags, NO_SPAN,
                             "there is no smelt.yml or dbt_project.yml in %s%s", start,
                             given ? "" : " or above it"),
                  "`smelt init` starts a project, and --project-dir names one");
        return NULL;
    }
    invocation->workspace = workspace_new(root);
    invocation->console.secrets = invocation->workspace->secrets;
    dbt_flags_read_environment(invocation);
    return invocation->workspace;
}

LoadOptions invocation_load_options(const Invocation *invocation) {
    const char *database = invocation_flag(invocation, "database");
    /* A path on the command line counts from where the user stands. */
    if (database && strcmp(database, ":memory:") != 0)
        database = arena_take(invocation->arena, g_canonicalize_filename(database, NULL));
    return (LoadOptions){
        .command = invocation->command->name,
        .target = invocation_flag(invocation, "target"),
        .database = database,
        .full_refresh = invocation_switch(invocation, "full-refresh"),
        .may_run_code = true,
        .offline = invocation->command->offline || invocation->offline,
        .flags = invocation->flags,
    };
}

Project *invocation_project(Invocation *invocation) {
    if (!invocation_workspace(invocation))
        return NULL;
    LoadOptions options = invocation_load_options(invocation);
    invocation->project = frontend_load(invocation->workspace, &options, &invocation->diags);
    dbt_flags_settle(invocation);
    return invocation_report(invocation) ? invocation->project : NULL;
}

/* dbt's other kinds of resource are known, and there are none of them. */
static bool read_kinds(Invocation *invocation, const char *flag, NodeKinds *out) {
    static const char *const absent_kinds[] = {"analysis",    "metric", "semantic_model",
                                               "saved_query", "",       NULL};
    const char *text = invocation_flag(invocation, flag);
    g_auto(GStrv) names = g_strsplit(text ? text : "", " ", 0);
    *out = text ? 0 : *out;
    for (char **name = names; *name; name++) {
        NodeKinds named =
            strcmp(*name, "all") == 0 || strcmp(*name, "default") == 0 ? ALL_KINDS : 0;
        for (NodeKind kind = 0; kind < NODE_KIND_COUNT; kind++)
            named |= strcmp(*name, node_kind_name(kind)) == 0 ? KIND(kind) : 0;
        if (!named && !g_strv_contains(absent_kinds, *name))
            return diag_fail(&invocation->diags, NO_SPAN, "--%s does not know the kind \"%s\"",
                             flag, *name);
        *out |= named;
    }
    return true;
}

GPtrArray *invocation_select(Invocation *invocation, NodeKinds kinds) {

    NodeKinds wanted = ALL_KINDS, unwanted = 0;
    int mode = INDIRECT_EAGER;
    if (!invocation_choice(invocation, "indirect-selection", INDIRECT_SELECTION_NAMES, &mode) ||
        !read_kinds(invocation, "resource-type", &wanted) ||
        !read_kinds(invocation, "exclude-resource-type", &unwanted))
        return NULL;
    Selector selector = {invocation_flag(invocation, "select"),
                         invocation_flag(invocation, "exclude"), mode, kinds & wanted & ~unwanted};
    dbt_flags_choose_selector(invocation, &selector);
    GPtrArray *nodes = arena_adopt(invocation->arena,
                                   select_nodes(invocation->project, &selector, &invocation->diags),
                                   (GDestroyNotify)g_ptr_array_unref);
    return invocation_report(invocation) ? nodes : NULL;
}

GPtrArray *invocation_named(Invocation *invocation, NodeKinds kinds) {
    if (invocation->arguments->len == 0)
        return invocation_select(invocation, kinds);
    GPtrArray *nodes = arena_list(invocation->arena);
    if (invocation_flag(invocation, "select") || invocation_flag(invocation, "exclude"))
        diag_error(&invocation->diags, NO_SPAN, "give either names or --select and --exclude");
    LIST_EACH (const char, name, invocation->arguments) {
        Node *node = select_one(invocation->project, name, kinds, &invocation->diags);
        if (node && !g_ptr_array_find(nodes, node, NULL))
            g_ptr_array_add(nodes, node);
    }
    return invocation_report(invocation) ? nodes : NULL;
}

const Node *invocation_query(Invocation *invocation, const char *sql) {
    Project *project = invocation->project;
    if (!g_utf8_validate(sql, -1, NULL)) {
        diag_error(&invocation->diags, NO_SPAN, "the SQL is not UTF-8 text");
        return NULL;
    }
    const Node *node = project->frontend->parse_query(
        project, source_new(project->arena, "<query>", sql, strlen(sql)), &invocation->diags);
    return invocation->diags.errors ? NULL : node;
}

bool invocation_report(Invocation *invocation) {
    Diagnostics *diags = &invocation->diags;
    if (diags->warnings && !diags->errors && invocation_switch(invocation, "warn-error"))
        diag_error(diags, NO_SPAN, "--warn-error makes the warning an error");
    bool ok = !diags->errors;
    console_diagnostics(&invocation->console, diags);
    diagnostics_clear(diags);
    return ok;
}
