/* The `columns:` of a sidecar, a source or a model, and the data tests on them. */
#include "base/text.h"
#include "frontend/smelt/loader.h"
#include "project/data_test.h"
#include "seed/settings.h"

/* By DataTestKind. */
static const char *const TEST_NAMES[] = {"not_null", "unique", "accepted_values", "relationships",
                                         NULL};

/* One entry of a column's `tests:`. */
typedef struct {
    Node *subject;
    const char *column;
    const Yaml *name, *arguments;
    Diagnostics *diags;
} ColumnTest;

/* A test is a name, or a map from names to arguments. */
static void note_tests(Loader *loader, ColumnTest test, const Yaml *written) {
    for (unsigned i = 0; written && i < (written->text ? 1 : written->count); i++) {
        if (written->kind == YAML_LIST) {
            note_tests(loader, test, written->items[i]);
            continue;
        }
        ColumnTest *noted = arena_create(loader->arena, ColumnTest);
        *noted = test;
        noted->name = written->text ? written : written->keys[i];
        noted->arguments = written->text ? NULL : written->items[i];
        arena_append(loader->arena, &loader->column_tests, noted);
    }
}

/* A query's result has no constraints, so a test holds a model to `nullable: false`. The column's
 * own tests start at `first`. */
static void note_not_null(Loader *loader, ColumnTest test, unsigned first, const Yaml *key) {
    for (unsigned i = first; i < list_length(loader->column_tests); i++)
        if (g_str_equal(((ColumnTest *)loader->column_tests->pdata[i])->name->text,
                        TEST_NAMES[TEST_NOT_NULL]))
            return;
    Yaml *name = arena_create(loader->arena, Yaml);
    *name = *key;
    name->text = TEST_NAMES[TEST_NOT_NULL];
    note_tests(loader, test, name);
}

static void pin_column(Loader *loader, Node *seed, const ColumnInfo *info, const Yaml *map,
                       bool nullable, Diagnostics *diags) {
    SeedColumn *column = arena_create(loader->arena, SeedColumn);
    *column = (SeedColumn){.name = info->name,
                           .span = info->span,
                           .type = info->type,
                           .date_format = yaml_string(yaml_get(map, "date_format"), NULL, diags),
                           .not_null = !nullable};
    arena_append(loader->arena, &seed->seed->columns, column);
}

/* `details` is a map, or just the type, or NULL. */
static void read_column(Loader *loader, Node *node, const Yaml *name, const Yaml *details,
                        Diagnostics *diags) {
    const char *const keys[] = {"name",     "type",  "description",
                                "nullable", "tests", node->seed ? "date_format" : NULL,
                                NULL};
    bool is_map = details && details->kind == YAML_MAP;
    config_check_keys(details, keys, "", diags);
    ColumnInfo *info = arena_create(loader->arena, ColumnInfo);
    *info = (ColumnInfo){name->text, name->span,
                         yaml_string(is_map ? yaml_get(details, "type") : details, NULL, diags),
                         yaml_string(yaml_get(details, "description"), NULL, diags)};
    arena_append(loader->arena, &node->columns, info);
    bool nullable = yaml_bool(yaml_get(details, "nullable"), true, diags);
    if (node->seed)
        pin_column(loader, node, info, details, nullable, diags);
    ColumnTest test = {node, info->name, .diags = diags};
    unsigned first = list_length(loader->column_tests);
    note_tests(loader, test, yaml_get(details, "tests"));
    if (!nullable && node->kind == NODE_MODEL)
        note_not_null(loader, test, first, yaml_key(details, "nullable"));
}

void column_list_read(Loader *loader, Node *node, const Yaml *columns, Diagnostics *diags) {
    if (!columns || (columns->kind != YAML_MAP && !yaml_expect(columns, YAML_LIST, diags)))
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < columns->count; i++) {
        const Yaml *item = columns->items[i];
        const Yaml *name = columns->kind == YAML_MAP ? columns->keys[i]
                           : item->text              ? item
                                                     : yaml_get(item, "name");
        if (!name || !name->text || !*name->text)
            diag_error(diags, item->span, "this column has no \"name\"");
        else if (!g_hash_table_add(seen, g_ascii_strdown(name->text, -1)))
            diag_error(diags, name->span, "the column \"%s\" is listed twice", name->text);
        else
            read_column(loader, node, name, name == item ? NULL : item, diags);
    }
}

/* Whether the list holds plain numbers alone, at least one of them with a fraction. */
static bool has_fractions(const Yaml *values) {
    bool fraction = false;
    for (unsigned i = 0; i < values->count; i++) {
        const Yaml *value = values->items[i];
        if (value->quoted || !value->text ||
            !g_regex_match_simple("^-?(0|[1-9]\\d*)(\\.\\d+)?$", value->text, 0, 0))
            return false;
        fraction |= value->kind == YAML_FLOAT;
    }
    return fraction;
}

/* A value is a string as it was written, which each engine reads as the column's type. So 007 and
 * NO keep their spelling, whatever YAML makes of them. Fractions stay numbers, since the engine
 * would round a string until it matched. */
static bool read_values(Loader *loader, const ColumnTest *written, DataTest *test) {
    const Yaml *values = written->arguments;
    if (values && values->kind == YAML_MAP && values->count == 1)
        values = yaml_get(values, "values");
    if (values && values->kind == YAML_LIST) {
        bool numbers = has_fractions(values);
        LIST_EACH (const char, value, yaml_strings(loader->arena, values, written->diags))
            arena_append(
                loader->arena, &test->values,
                numbers ? value
                        : dialect_string(test->subject->target->dialect, loader->arena, value));
    }
    return test->values || diag_fail(written->diags, written->name->span,
                                     "\"accepted_values\" needs a list of values");
}

static bool read_relationship(Loader *loader, const ColumnTest *written, DataTest *test) {
    static const char *const keys[] = {"to", "field", NULL};
    const Yaml *to = yaml_get(written->arguments, "to");
    const char *field = yaml_string(yaml_get(written->arguments, "field"), NULL, written->diags);
    if (!yaml_check_keys(written->arguments, keys, SEVERITY_ERROR, written->diags))
        return false;
    if (!yaml_string(to, NULL, written->diags) || !field)
        return diag_fail(written->diags, written->name->span,
                         "\"relationships\" needs \"to\", an address, and \"field\", its column");
    test->field = dialect_identifier(test->subject->target->dialect, loader->arena, field);
    test->to = address_find(loader->project, to->text, TABLE_KINDS, to->span, written->diags);
    return test->to;
}

/* not_null_raw_users_id, with a number after it if that is taken. */
static const char *test_id(Loader *loader, const DataTest *test) {
    char *base = arena_printf(loader->arena, "%s_%s_%s", TEST_NAMES[test->kind], test->subject->id,
                              test->column_name);
    for (char *at = base; *at; at++)
        if (!g_ascii_isalnum(*at) && !(*at & 0x80))
            *at = '_';
    const char *id = base;
    for (unsigned number = 2; project_node(loader->project, id); number++)
        id = arena_printf(loader->arena, "%s_%u", base, number);
    return id;
}

static void add_test_node(Loader *loader, const ColumnTest *written, DataTest *test) {
    Node *node = project_add(loader->project, NODE_DATA_TEST, test_id(loader, test));
    const Node *subject = test->subject;
    Span span = written->name->span;
    bool generated = g_hash_table_contains(loader->origins, span.source->path);
    node->name = node->id;
    arena_append(loader->arena, &node->fqn, node->id);
    node->span = generated ? subject->span : span;
    node->path = node->span.source->path;
    node->target = subject->target;
    node->data_test = test;
    project_add_reference(loader->project, node, test->subject, node->span);
    if (test->to)
        project_add_reference(loader->project, node, test->to,
                              generated ? node->span : yaml_get(written->arguments, "to")->span);
}

static DataTest *read_test(Loader *loader, const ColumnTest *written) {
    int kind = yaml_choice(written->name, TEST_NAMES, -1, written->diags);
    if (kind < 0)
        return NULL;
    DataTest *test = arena_create(loader->arena, DataTest);
    *test = (DataTest){.kind = kind,
                       .subject = written->subject,
                       .column_name = written->column,
                       .column = dialect_identifier(written->subject->target->dialect,
                                                    loader->arena, written->column)};
    const Yaml *arguments = written->arguments;
    bool ok;
    if (kind == TEST_ACCEPTED_VALUES)
        ok = read_values(loader, written, test);
    else if (kind == TEST_RELATIONSHIPS)
        ok = read_relationship(loader, written, test);
    else if (arguments && arguments->count)
        ok = diag_fail(written->diags, arguments->span, "\"%s\" takes no arguments",
                       TEST_NAMES[kind]);
    else
        ok = yaml_bool(arguments && arguments->text ? arguments : NULL, true, written->diags);
    return ok ? test : NULL;
}

void column_list_add_tests(Loader *loader) {
    LIST_EACH (ColumnTest, written, loader->column_tests) {
        DataTest *test = read_test(loader, written);
        if (test && !loader->draft)
            add_test_node(loader, written, test);
    }
}
