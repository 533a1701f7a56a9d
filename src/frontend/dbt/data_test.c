/* Turns a generic or singular test into a DataTest. */
#include "frontend/dbt/loader.h"

#include "jinja/value.h"
#include "project/data_test.h"

#include <string.h>

/* dbt's own tests, with every argument that each needs. */
static const struct {
    const char *name, *macro;
    const char *const arguments[5];
} BUILT_IN[] = {
    [TEST_NOT_NULL] = {"not_null", "test_not_null", {"model", "column_name"}},
    [TEST_UNIQUE] = {"unique", "test_unique", {"model", "column_name"}},
    [TEST_ACCEPTED_VALUES] = {"accepted_values",
                              "test_accepted_values",
                              {"model", "column_name", "values"}},
    [TEST_RELATIONSHIPS] = {"relationships",
                            "test_relationships",
                            {"model", "column_name", "to", "field"}},
};

static DataTestKind built_in_kind(const DbtGenericTest *test) {
    DataTestKind kind = 0;
    while (kind < TEST_CUSTOM && (test->package || strcmp(BUILT_IN[kind].name, test->name) != 0))
        kind++;
    return kind;
}

/* A string such as "var('x')" is evaluated, although it has no braces. */
static bool is_literal(const Yaml *value) {
    return value && value->text && value->kind != YAML_NULL && !dbt_is_template(value) &&
           !strchr(value->text, '(');
}

static bool has_plain_arguments(const DbtGenericTest *test, DataTestKind kind) {
    const Yaml *arguments = test->arguments, *values = yaml_get(arguments, "values");
    unsigned needed = 0;
    for (; BUILT_IN[kind].arguments[needed]; needed++)
        if (!yaml_get(arguments, BUILT_IN[kind].arguments[needed]))
            return false;
    bool quote = values && data_is(yaml_get(arguments, "quote"), YAML_BOOL);
    DATA_EACH (value, values)
        if (!is_literal(value))
            return false;
    return arguments->count == needed + quote && is_literal(yaml_get(arguments, "column_name")) &&
           (!values || (values->kind == YAML_LIST && values->count)) &&
           (kind != TEST_RELATIONSHIPS || is_literal(yaml_get(arguments, "field")));
}

bool dbt_test_is_plain(const DbtProject *dbt, const DbtGenericTest *test) {
    DataTestKind kind = built_in_kind(test);
    if (kind == TEST_CUSTOM)
        return false;
    const char *const involved[] = {BUILT_IN[kind].macro, "get_where_subquery", "ref", "source"};
    for (size_t i = 0; i < G_N_ELEMENTS(involved); i++)
        if (dbt_replacement(dbt, test->subject->properties_file->package, involved[i]))
            return false;
    return has_plain_arguments(test, kind);
}

/* dbt puts a value between quotes as it is, so people double the quotes in it themselves. */
static const char *accepted_value(Arena *arena, const Yaml *value, bool quote) {
    g_autoptr(GString) text = g_string_new(quote ? "'" : "");
    value_print(text, value_from_yaml(arena, value));
    return arena_strdup(arena, g_string_append(text, quote ? "'" : "")->str);
}

/* Whether the core would name the node's table as a template does. */
static bool is_table(const DbtNode *node) {
    return !node->external_location && !strpbrk(node->relation.name, ".\"`");
}

static void set_generic(Arena *arena, const DbtNode *from, DataTest *test) {
    const DbtGenericTest *generic = from->generic;
    const Yaml *arguments = generic->arguments;
    test->subject = generic->subject->node;
    test->column_name = test->column = data_get_text(arguments, "column_name");
    bool plain = generic->plain && list_length(from->parents) == list_length(from->calls.refs);
    LIST_EACH (const DbtNode, parent, from->parents)
        plain = plain && is_table(parent);
    if (!plain)
        return;
    test->kind = built_in_kind(generic);
    test->subject = ((DbtNode *)from->parents->pdata[from->parents->len - 1])->node;
    if (test->kind == TEST_RELATIONSHIPS)
        test->to = ((DbtNode *)from->parents->pdata[0])->node;
    test->field = data_get_text(arguments, "field");
    bool quote = yaml_bool(yaml_get(arguments, "quote"), true, NULL);
    DATA_EACH (value, yaml_get(arguments, "values"))
        arena_append(arena, &test->values, accepted_value(arena, value, quote));
}

static Materialization stored_as(const DbtProject *dbt, const DbtNode *from, Diagnostics *diags) {
    static const char *const forms[] = {"ephemeral", "view", "table", NULL};
    static const Materialization kinds[] = {MATERIALIZE_NONE, MATERIALIZE_VIEW, MATERIALIZE_TABLE};
    bool asked = g_strcmp0(project_flag(dbt->project, "store-failures"), "true") == 0;
    bool store = data_truth(dbt_config(dbt, from, "store_failures"), asked, diags);
    int form = yaml_choice(dbt_config(dbt, from, "store_failures_as"), forms, -1, diags);
    return form >= 0 ? kinds[form] : store ? MATERIALIZE_TABLE : MATERIALIZE_NONE;
}

static bool only_warns(const Yaml *severity, Diagnostics *diags) {
    const char *text = yaml_string(severity, "error", diags);
    bool warns = g_ascii_strcasecmp(text, "warn") == 0;
    if (!warns && g_ascii_strcasecmp(text, "error") != 0)
        diag_error(diags, severity->span, "a severity is \"error\" or \"warn\", not \"%s\"", text);
    return warns;
}

void dbt_set_data_test(const Project *project, const DbtNode *from, Node *node) {
    const DbtProject *dbt = dbt_of(project);
    Diagnostics *problems = &node->problems;
    DataTest *test = arena_create(project->arena, DataTest);
    *test = (DataTest){
        .kind = TEST_CUSTOM,
        .where = yaml_string(yaml_get(from->config, "where"), NULL, problems),
        .warn_only = only_warns(yaml_get(from->config, "severity"), problems),
        .fail_calc = yaml_string(yaml_get(from->config, "fail_calc"), NULL, problems),
        .error_if = yaml_string(yaml_get(from->config, "error_if"), NULL, problems),
        .warn_if = yaml_string(yaml_get(from->config, "warn_if"), NULL, problems),
        .limit = yaml_int(yaml_get(from->config, "limit"), 0, problems),
        .store_failures = stored_as(dbt, from, problems),
    };
    if (test->where && !*test->where)
        test->where = NULL;
    if (from->generic)
        set_generic(project->arena, from, test);
    if (test->store_failures)
        node->relation = dbt_core_relation(project, from);
    node->data_test = test;
}
