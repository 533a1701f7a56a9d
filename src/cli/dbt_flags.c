#include "cli/dbt_flags.h"

#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/data.h"
#include "run/connections.h"

#include <string.h>

static const Flag PROJECT[] = {
    {"vars", 0, FLAG_VALUE, "YAML", "dbt: values for var(), as in '{days: 7}'", NULL},
    {"profiles-dir", 0, FLAG_VALUE, "DIR", "dbt: the folder that holds profiles.yml", NULL},
    {"profile", 0, FLAG_VALUE, "NAME", "dbt: the profile, in place of the project's", NULL},
    {"target-path", 0, FLAG_VALUE, "DIR", "dbt: where artifacts and compiled SQL go", NULL},
    {"write-json", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"use-colors", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"warn-error-options", 0, FLAG_VALUE, "YAML", NULL, NULL},
    {"log-format", 0, FLAG_VALUE, "FORMAT", NULL, NULL},
    /* These tune dbt's own logs, caches and parser, so here they have nothing to act on. */
    {"debug", 'd', FLAG_SWITCH, NULL, NULL, NULL},
    {"partial-parse", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"static-parser", 0, FLAG_SWITCH, NULL, NULL, "use-experimental-parser"},
    {"version-check", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"populate-cache", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"cache-selected-only", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"introspect", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"print", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"send-anonymous-usage-stats", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"use-colors-file", 0, FLAG_SWITCH, NULL, NULL, "show-all-deprecations log-cache-events"},
    {"log-level", 0, FLAG_VALUE, "VALUE", NULL,
     "log-level-file log-format-file log-path log-file-max-bytes printer-width"},
    {0},
};

static const Flag SELECTION[] = {
    {"selector", 0, FLAG_VALUE, "NAME", "dbt: a selection that selectors.yml defines", NULL},
    {"state", 0, FLAG_VALUE, "DIR", "dbt: earlier artifacts, for state: and result:", NULL},
    {"defer", 0, FLAG_SWITCH, NULL, "dbt: read what the target lacks from where --state has it",
     NULL},
    {"defer-state", 0, FLAG_VALUE, "DIR", NULL, NULL},
    {"favor-state", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"store-failures", 0, FLAG_SWITCH, NULL, "dbt: keep the rows that fail a test in a table",
     NULL},
    {"empty", 0, FLAG_SWITCH, NULL, "dbt: read no rows from refs and sources", NULL},
    {"sample", 0, FLAG_VALUE, "RANGE", NULL, NULL},
    {0},
};

/* The flags that a variable, or `flags:` in dbt_project.yml, can give. The front end reads the
 * variables for the profile, the target and the folders itself, since an editor needs them too. */
static const struct {
    const char *flag, *key;
    bool is_switch;
} DEFAULTED[] = {
    {"full-refresh", "full_refresh", true},
    {"fail-fast", "fail_fast", true},
    {"warn-error", "warn_error", true},
    {"quiet", "quiet", true},
    {"write-json", "write_json", true},
    {"use-colors", "use_colors", true},
    {"defer", "defer", true},
    {"favor-state", "favor_state", true},
    {"store-failures", "store_failures", true},
    {"empty", "empty", true},
    {"sample", "sample", false},
    {"log-format", "log_format", false},
    {"warn-error-options", "warn_error_options", false},
    {"indirect-selection", "indirect_selection", false},
    {"resource-type", "resource_types", false},
    {"exclude-resource-type", "exclude_resource_types", false},
};

const Flag *dbt_flags_beside(const Flag *set) {
    return set == PROJECT_FLAGS ? PROJECT : set == SELECTION_FLAGS ? SELECTION : NULL;
}

static void set_default(Invocation *invocation, const char *flag, const char *value,
                        bool is_switch) {
    static const char *const yes[] = {"1", "true", "t", "yes", "y", "on", NULL};
    if (!value || !*value || invocation_flag(invocation, flag))
        return;
    g_autofree char *lower = g_ascii_strdown(value, -1);
    if (is_switch)
        value = g_strv_contains(yes, lower) ? "true" : "false";
    g_hash_table_insert(invocation->flags, (char *)flag, g_strdup(value));
}

const char *dbt_flags_project_dir(Invocation *invocation) {
    if (!g_file_test("smelt.yml", G_FILE_TEST_EXISTS))
        set_default(invocation, "project-dir", g_getenv("DBT_PROJECT_DIR"), false);
    return invocation_flag(invocation, "project-dir");
}

void dbt_flags_read_environment(Invocation *invocation) {
    if (workspace_has(invocation->workspace, "smelt.yml"))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(DEFAULTED); i++) {
        g_autofree char *upper = g_ascii_strup(DEFAULTED[i].key, -1);
        g_autofree char *variable = g_strconcat("DBT_", upper, NULL);
        set_default(invocation, DEFAULTED[i].flag, g_getenv(variable), DEFAULTED[i].is_switch);
    }
}

/* smelt's warnings do not have dbt's names, so only "all" can be followed. */
static void read_warning_options(Invocation *invocation, const Yaml *of_project) {
    const char *flag = invocation_flag(invocation, "warn-error-options");
    const Yaml *options =
        flag ? dbt_parse_flag(invocation->arena, "--warn-error-options", flag, &invocation->diags)
             : of_project;
    const Yaml *errors =
        yaml_get(options, "error") ? yaml_get(options, "error") : yaml_get(options, "include");
    errors = data_as_list(invocation->arena, errors);
    if (data_lists(errors, "all") || data_lists(errors, "*"))
        set_default(invocation, "warn-error", "true", true);
    else if (errors->count)
        diag_at(&invocation->diags, SEVERITY_NOTE, location_of_span(errors->items[0]->span),
                "warnings cannot be made errors by dbt's names for them");
}

static void refuse_outside_dbt(Invocation *invocation) {
    const Flag *const sets[] = {PROJECT, SELECTION};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
        for (const Flag *flag = sets[i]; flag->name; flag++)
            if (invocation_flag(invocation, flag->name))
                diag_error(&invocation->diags, NO_SPAN, "--%s is for dbt projects", flag->name);
}

void dbt_flags_settle(Invocation *invocation) {
    if (!dbt_is(invocation->project)) {
        refuse_outside_dbt(invocation);
        return;
    }
    const Yaml *defaults = yaml_get(dbt_root(dbt_of(invocation->project))->file, "flags");
    static const char *const settable[] = {"fail_fast",  "warn_error",         "write_json",
                                           "use_colors", "indirect_selection", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(DEFAULTED); i++)
        if (g_strv_contains(settable, DEFAULTED[i].key))
            set_default(invocation, DEFAULTED[i].flag, data_get_text(defaults, DEFAULTED[i].key),
                        DEFAULTED[i].is_switch);
    read_warning_options(invocation, yaml_get(defaults, "warn_error_options"));
    invocation->console.quiet = invocation_switch(invocation, "quiet");
    if (g_strcmp0(invocation_flag(invocation, "use-colors"), "false") == 0)
        invocation->console.colour = false;
    if (invocation_flag(invocation, "sample"))
        diag_error(&invocation->diags, NO_SPAN, "--sample is not supported");
    /* Whoever asks for this parses the output, and would find no events in it. */
    const char *log_format = invocation_flag(invocation, "log-format");
    if (log_format && g_ascii_strcasecmp(log_format, "json") == 0)
        diag_hint(
            diag_error(&invocation->diags, NO_SPAN, "the log format \"json\" is not supported"),
            "read the results from run_results.json");
}

void dbt_flags_choose_selector(Invocation *invocation, Selector *selector) {
    const char *name = invocation_flag(invocation, "selector");
    if (!name && !selector->select && !selector->exclude && dbt_is(invocation->project))
        name = dbt_default_selector(invocation->project, invocation->arena, &invocation->diags);
    /* The definition has decided which tests come along. */
    if (name)
        *selector = (Selector){arena_printf(invocation->arena, "selector:%s", name), NULL,
                               INDIRECT_EMPTY, selector->kinds};
}

/* Removes the nodes that the target holds. */
static bool keep_absent(const Project *project, GPtrArray *nodes, Diagnostics *diags) {
    g_autoptr(Connections) connections = connections_new(project, ACCESS_READ);
    Session *session = connections_session(connections, project->target, 0, diags);
    for (unsigned i = nodes->len; session && i-- > 0;) {
        CatalogEntry entry;
        if (!connections_lookup(connections, session, ((Node *)nodes->pdata[i])->relation, &entry,
                                diags))
            return false;
        if (entry.kind != RELATION_NONE)
            g_ptr_array_remove_index_fast(nodes, i);
    }
    return session;
}

bool dbt_flags_defer(Invocation *invocation, const GPtrArray *selected) {
    Project *project = invocation->project;
    if (!invocation_switch(invocation, "defer"))
        return true;
    bool *is_selected = arena_array(invocation->arena, bool, project->nodes->len);
    LIST_EACH (const Node, node, selected)
        is_selected[node->index] = true;
    GPtrArray *others = arena_list(invocation->arena);
    LIST_EACH (Node, node, project->nodes)
        if (!is_selected[node->index] && node_is_stored(node))
            g_ptr_array_add(others, node);
    return (invocation_switch(invocation, "favor-state") ||
            keep_absent(project, others, &invocation->diags)) &&
           dbt_defer(project, others, &invocation->diags);
}
