#include "project/select_method.h"

#include "base/path.h"
#include "base/text.h"
#include "project/data_test.h"

#include <fnmatch.h>
#include <string.h>

#define WILDCARDS "*?["

typedef struct {
    const Project *project;
    const char *value;
    bool is_glob;
    GString *scratch;
} Pattern;

static bool fits(const Pattern *pattern, const char *text) {
    return text && (strcmp(pattern->value, text) == 0 ||
                    (pattern->is_glob && fnmatch(pattern->value, text, FNM_NOESCAPE) == 0));
}

/* Whether the pattern fits `text`, or as much of it as comes before one of its separators. */
static bool fits_start(const Pattern *pattern, char *text, char separator) {
    for (char *end = strchr(text, separator); end; end = strchr(end + 1, separator)) {
        *end = '\0';
        bool fit = fits(pattern, text);
        *end = separator;
        if (fit)
            return true;
    }
    return fits(pattern, text);
}

/* The fqn of a version of a model ends in the model's name and "v2". */
static bool fits_version(const Pattern *pattern, const Node *node) {
    unsigned length = list_length(node->fqn);
    if (length < 2 || strcmp(node->fqn->pdata[length - 2], node->name) != 0)
        return false;
    g_string_printf(pattern->scratch, "%s.%s", node->name, node_last_segment(node));
    bool dotted = fits(pattern, pattern->scratch->str);
    pattern->scratch->str[strlen(node->name)] = '_';
    return dotted || fits(pattern, pattern->scratch->str);
}

static bool by_fqn(const Pattern *pattern, const Node *node) {
    /* A package's sources are reached through source: alone. */
    if (node->package && node->kind == NODE_SOURCE)
        return false;
    if (fits(pattern, node->name) || fits(pattern, node_last_segment(node)) ||
        fits_version(pattern, node))
        return true;
    GString *dotted = g_string_truncate(pattern->scratch, 0);
    LIST_EACH (const char, segment, node->fqn)
        g_string_append(g_string_append(dotted, dotted->len ? "." : ""), segment);
    char *below_package = node->package ? strchr(dotted->str, '.') : NULL;
    return fits_start(pattern, dotted->str, '.') ||
           (below_package && fits_start(pattern, below_package + 1, '.'));
}

static bool by_table(const Pattern *pattern, const Node *node) {
    if (!node->relation.name)
        return false;
    g_string_printf(pattern->scratch, "%s.%s", node->relation.schema, node->relation.name);
    return fits(pattern, pattern->scratch->str) || fits(pattern, node->relation.name);
}

static bool by_tag(const Pattern *pattern, const Node *node) {
    LIST_EACH (const char, tag, node->tags)
        if (fits(pattern, tag))
            return true;
    return false;
}

static bool by_path(const Pattern *pattern, const Node *node) {
    return node->path &&
           (strcmp(pattern->value, ".") == 0 ||
            fits_start(pattern, g_string_assign(pattern->scratch, node->path)->str, '/'));
}

static bool by_file(const Pattern *pattern, const Node *node) {
    g_autofree char *file = g_path_get_basename(node->path ? node->path : "");
    return fits_start(pattern, file, '.');
}

static bool by_package(const Pattern *pattern, const Node *node) {
    return strcmp(pattern->value, "this") == 0
               ? g_strcmp0(node->package, pattern->project->name) == 0
               : fits(pattern, node->package);
}

static bool by_resource_type(const Pattern *pattern, const Node *node) {
    return fits(pattern, node_kind_name(node->kind));
}

static bool by_source(const Pattern *pattern, const Node *node) {
    if (node->kind != NODE_SOURCE)
        return false;
    if (fits_start(pattern, g_string_assign(pattern->scratch, node->name)->str, '.'))
        return true;
    g_string_printf(pattern->scratch, "%s.%s", node->package ? node->package : "smelt", node->name);
    return fits(pattern, pattern->scratch->str);
}

static bool by_test_type(const Pattern *pattern, const Node *node) {
    if (node->kind != NODE_DATA_TEST)
        return node->kind == NODE_UNIT_TEST && fits(pattern, "unit");
    bool generic = node->data_test && node->data_test->subject;
    return fits(pattern, "data") || fits(pattern, generic ? "generic" : "singular") ||
           (generic && fits(pattern, "schema"));
}

typedef bool Method(const Pattern *pattern, const Node *node);

static Method *find_method(const char *name) {
    static const struct {
        const char *name;
        Method *method;
    } methods[] = {
        {"fqn", by_fqn},
        {"tag", by_tag},
        {"path", by_path},
        {"file", by_file},
        {"package", by_package},
        {"source", by_source},
        {"resource_type", by_resource_type},
        {"test_type", by_test_type},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (strcmp(methods[i].name, name) == 0)
            return methods[i].method;
    return NULL;
}

static bool mark(const Project *project, Method *method, const char *value, NodeKinds kinds,
                 bool *matches) {
    g_autoptr(GString) scratch = g_string_new(NULL);
    Pattern pattern = {project, value, strpbrk(value, WILDCARDS) != NULL, scratch};
    bool any = false;
    LIST_EACH (Node, node, project->nodes)
        if (node_is(node, kinds) && method(&pattern, node))
            any = matches[node->index] = true;
    return any;
}

static const char *without_address_prefix(const char *name) {
    return g_str_has_prefix(name, "smelt.") ? name + strlen("smelt.") : name;
}

/* Where names are addresses, a whole address means that node alone, and a last segment must be
 * unique. A table name will do too. */
static bool mark_address(const Project *project, const char *value, NodeKinds kinds, bool *matches,
                         Diagnostics *diags) {
    value = without_address_prefix(value);
    const Node *exact = project_node(project, value);
    if (exact && node_is(exact, kinds))
        return matches[exact->index] = true;
    g_autoptr(GPtrArray) namesakes = g_ptr_array_new();
    LIST_EACH (Node, node, project->nodes)
        if (node_is(node, kinds & ~KIND(NODE_DATA_TEST)) &&
            strcmp(node_last_segment(node), value) == 0)
            g_ptr_array_add(namesakes, (char *)node->id);
    if (namesakes->len > 1) {
        g_autofree char *names = text_join(namesakes, ", ");
        diag_hint(diag_error(diags, NO_SPAN, "\"%s\" is ambiguous", value), "use one of: %s",
                  names);
        return false;
    }
    if (namesakes->len)
        return matches[project_node(project, namesakes->pdata[0])->index] = true;
    if (!mark(project, by_fqn, value, kinds, matches))
        mark(project, by_table, value, kinds, matches);
    return true;
}

static const char *default_method(const char *value) {
    if (strchr(value, '/'))
        return "path";
    return g_str_has_suffix(value, ".sql") || g_str_has_suffix(value, ".csv") ||
                   g_str_has_suffix(value, ".py")
               ? "file"
               : "fqn";
}

bool select_method_match(const Project *project, const char *criterion, NodeKinds kinds,
                         bool *matches, Diagnostics *diags) {
    const char *colon = strchr(criterion, ':');
    const char *value = colon ? colon + 1 : criterion;
    g_autofree char *name =
        colon ? g_strndup(criterion, (size_t)(colon - criterion)) : g_strdup(default_method(value));
    Method *method = find_method(name);
    if (!method && project->frontend->select)
        return project->frontend->select(project, name, value, matches, diags);
    if (!method) {
        diag_hint(diag_error(diags, NO_SPAN, "unknown selector method \"%s\"", name),
                  "use tag:, path:, file:, source:, resource_type: or test_type:");
        return false;
    }
    if (method == by_fqn && project->conventions.strict_selection)
        return mark_address(project, value, kinds, matches, diags);
    g_autofree char *path = method == by_path ? workspace_path(project->workspace, value) : NULL;
    mark(project, method, path ? path_relative(project->workspace->root, path) : value, kinds,
         matches);
    return true;
}

void select_method_report_none(const Project *project, const char *criterion, NodeKinds kinds,
                               Severity severity, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *names = arena_list(arena);
    LIST_EACH (Node, node, project->nodes) {
        if (!node_is(node, kinds))
            continue;
        g_ptr_array_add(names, (char *)node->name);
        LIST_EACH (const char, tag, node->tags)
            g_ptr_array_add(names, arena_printf(arena, "tag:%s", tag));
    }
    LIST_EACH (Node, node, project->nodes)
        if (node_is(node, kinds))
            g_ptr_array_add(names, (char *)node_last_segment(node));
    diag_suggest(diag_at(diags, severity, (Location){0}, "nothing matches \"%s\"", criterion),
                 without_address_prefix(criterion), names);
}
