/* The selector methods that only a dbt project has. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/loader.h"

#include "base/text.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    const DbtProject *dbt;
    const char *argument; /* what follows "config." */
    const char *value;
} Criterion;

typedef bool Method(const Criterion *criterion, const DbtNode *node);

static bool fits(const Criterion *criterion, const char *text) {
    return text && fnmatch(criterion->value, text, FNM_NOESCAPE) == 0;
}

static bool is_value(const Criterion *criterion, const Yaml *value) {
    if (value->kind == YAML_BOOL)
        return g_ascii_strcasecmp(criterion->value, value->boolean ? "true" : "false") == 0;
    if (strcmp(criterion->argument, "severity") == 0)
        return value->text && g_ascii_strcasecmp(criterion->value, value->text) == 0;
    return g_strcmp0(criterion->value, value->text) == 0;
}

static bool by_config(const Criterion *criterion, const DbtNode *node) {
    const Yaml *value = strchr(criterion->argument, '.')
                            ? data_find_path(node->config, criterion->argument)
                            : dbt_config(criterion->dbt, node, criterion->argument);
    DATA_EACH (item, data_is(value, YAML_LIST) ? value : NULL)
        if (is_value(criterion, item))
            return true;
    return value && is_value(criterion, value);
}

static bool by_test_name(const Criterion *criterion, const DbtNode *node) {
    return node->generic ? fits(criterion, node->generic->name)
                         : node->kind == DBT_UNIT_TEST && fits(criterion, node->name);
}

/* The name may follow its package, or the rest of its fqn, as `ls` prints it. */
static bool fits_name(const Criterion *criterion, const DbtNode *node) {
    g_autofree char *qualified = g_strconcat(node->package->name, ".", node->name, NULL);
    g_autofree char *whole = text_join(node->fqn, ".");
    return fits(criterion, node->name) || fits(criterion, qualified) || fits(criterion, whole);
}

static bool by_unit_test(const Criterion *criterion, const DbtNode *node) {
    return node->kind == DBT_UNIT_TEST && fits_name(criterion, node);
}

static bool by_exposure(const Criterion *criterion, const DbtNode *node) {
    return node->kind == DBT_EXPOSURE && fits_name(criterion, node);
}

static bool by_group(const Criterion *criterion, const DbtNode *node) {
    return fits(criterion, data_get_text(node->config, "group"));
}

static bool by_access(const Criterion *criterion, const DbtNode *node) {
    return node->kind == DBT_MODEL &&
           fits(criterion, yaml_string(dbt_config(criterion->dbt, node, "access"), NULL, NULL));
}

static bool by_version(const Criterion *criterion, const DbtNode *node) {
    static const char *const ages[] = {"old", "latest", "prerelease"};
    if (node->kind != DBT_MODEL)
        return false;
    if (!node->version)
        return fits(criterion, "none");
    int order = dbt_compare_versions(node->version, node->latest_version);
    return fits(criterion, ages[1 + (order > 0) - (order < 0)]);
}

static Method *find_method(const char *name) {
    static const struct {
        const char *name;
        Method *method;
    } methods[] = {
        {"test_name", by_test_name}, {"unit_test", by_unit_test}, {"group", by_group},
        {"access", by_access},       {"version", by_version},     {"exposure", by_exposure},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (strcmp(methods[i].name, name) == 0)
            return methods[i].method;
    return g_str_has_prefix(name, "config.") ? by_config : NULL;
}

bool dbt_select(const Project *project, const char *name, const char *value, bool *matches,
                Diagnostics *diags) {
    if (strcmp(name, "state") == 0)
        return dbt_select_state(project, value, matches, diags);
    if (strcmp(name, "result") == 0)
        return dbt_select_result(project, value, matches, diags);
    if (strcmp(name, "selector") == 0)
        return dbt_select_named(project, value, matches, diags);
    Method *method = find_method(name);
    if (!method) {
        diag_hint(
            diag_error(diags, NO_SPAN, "the selector method \"%s\" is not supported", name),
            "use fqn, tag, path, file, package, source, resource_type, config.KEY, "
            "test_type, test_name, unit_test, exposure, group, access, version, state or result");
        return false;
    }
    Criterion criterion = {dbt_of(project), method == by_config ? strchr(name, '.') + 1 : "",
                           value};
    LIST_EACH (const Node, node, project->nodes)
        matches[node->index] |= method(&criterion, node->frontend);
    return true;
}
