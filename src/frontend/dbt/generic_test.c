/* Makes a node of each test that a properties file declares, with the name and unique_id that dbt
 * gives it, since other tools and stored results know tests by those. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/config.h"
#include "frontend/dbt/loader.h"

#include "jinja/value.h"

#include <string.h>

enum { ALIAS_LIMIT = 64, ALIAS_PREFIX = 30, MD5_DIGITS = 32, ID_DIGITS = 10 };

/* Settings that may stand among the arguments. */
static const char *const CONFIG_KEYS[] = {
    "severity", "tags",     "enabled",   "where",          "limit",
    "warn_if",  "error_if", "fail_calc", "store_failures", "store_failures_as",
    "meta",     "database", "schema",    "alias",          NULL};

typedef struct {
    const DbtProject *dbt;
    Arena *arena;   /* lasts */
    Arena *scratch; /* for what only the names need */
    DbtNode *subject;
    const Yaml *column; /* or NULL */
} Declaring;

static int by_key(const void *left, const void *right) {
    return strcmp(((const Entry *)left)->key.text, ((const Entry *)right)->key.text);
}

static Entry *sorted_entries(Arena *arena, Value dict) {
    Entry *entries = arena_array(arena, Entry, dict.dict->count);
    for (unsigned i = 0; i < dict.dict->count; i++) {
        g_autoptr(GString) key = g_string_new(NULL);
        value_print(key, dict.dict->entries[i].key);
        entries[i] = (Entry){value_string(arena, key->str, key->len), dict.dict->entries[i].value};
    }
    qsort(entries, dict.dict->count, sizeof *entries, by_key);
    return entries;
}

/* Appends what Python's repr() gives once keys are sorted and every scalar is a string. */
static void append_hashable(Arena *arena, GString *out, Value value) {
    if (value.kind == VALUE_DICT) {
        const Entry *entries = sorted_entries(arena, value);
        g_string_append_c(out, '{');
        for (unsigned i = 0; i < value.dict->count; i++) {
            value_repr(g_string_append(out, i ? ", " : ""), entries[i].key);
            append_hashable(arena, g_string_append(out, ": "), entries[i].value);
        }
        g_string_append_c(out, '}');
    } else if (value.kind == VALUE_LIST) {
        g_string_append_c(out, '[');
        for (unsigned i = 0; i < value.list->count; i++)
            append_hashable(arena, g_string_append(out, i ? ", " : ""), value.list->items[i]);
        g_string_append_c(out, ']');
    } else {
        size_t start = out->len;
        value_print(out, value);
        Value text = value_string(arena, out->str + start, out->len - start);
        value_repr(g_string_truncate(out, start), text);
    }
}

/* Appends the value's text, with "_" for each run of characters that a name cannot have. */
static void append_part(GString *name, unsigned *parts, Value value) {
    g_string_append(name, (*parts)++ ? "__" : "");
    size_t kept = name->len;
    value_print(name, value);
    bool in_run = false;
    for (size_t i = kept; i < name->len; i++) {
        bool fits = g_ascii_isalnum(name->str[i]) || name->str[i] == '_';
        if (fits || !in_run)
            name->str[kept++] = fits ? name->str[i] : '_';
        in_run = !fits;
    }
    g_string_truncate(name, kept);
}

static void append_arguments(Arena *arena, GString *name, Value arguments) {
    const Entry *entries = sorted_entries(arena, arguments);
    unsigned parts = 0;
    for (unsigned i = 0; i < arguments.dict->count; i++) {
        Value value = entries[i].value;
        if (strcmp(entries[i].key.text, "model") == 0)
            continue;
        if (value.kind == VALUE_DICT) {
            ENTRIES_EACH (entry, value)
                append_part(name, &parts, entry->value);
        } else if (value.kind == VALUE_LIST) {
            ITEMS_EACH (item, value)
                append_part(name, &parts, *item);
        } else {
            append_part(name, &parts, value);
        }
    }
}

static const char *md5(Arena *arena, const GString *text) {
    return arena_take(arena,
                      g_compute_checksum_for_string(G_CHECKSUM_MD5, text->str, (gssize)text->len));
}

/* Sets `alias` where the name is too long for a table's. */
static const char *made_up_name(const Declaring *declaring, const DbtGenericTest *test,
                                Value arguments, const char **alias) {
    const DbtNode *subject = declaring->subject;
    const char *const pieces[] = {test->package, subject->source_name ? "source" : NULL, test->name,
                                  subject->source_name, subject->name};
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++)
        if (pieces[i])
            g_string_append_c(g_string_append(name, pieces[i]), '_');
    if (subject->version)
        g_string_append_printf(name, "v%s_", subject->version);
    glong prefix = MIN(g_utf8_strlen(name->str, -1) - 1, ALIAS_PREFIX);
    append_arguments(declaring->scratch, name, arguments);
    if (g_utf8_strlen(name->str, -1) >= ALIAS_LIMIT)
        *alias = arena_printf(declaring->arena, "%.*s_%s",
                              (int)(g_utf8_offset_to_pointer(name->str, prefix) - name->str),
                              name->str, md5(declaring->scratch, name));
    return arena_strdup(declaring->arena, name->str);
}

static const char *id_hash(Arena *arena, const DbtGenericTest *test, const char *name,
                           Value arguments) {
    Value metadata = value_dict(arena);
    dict_set(arena, metadata, "kwargs", arguments);
    dict_set(arena, metadata, "name", value_text(test->name));
    dict_set(arena, metadata, "namespace", value_text(test->package));
    g_autoptr(GString) hashed = g_string_new(name);
    append_hashable(arena, hashed, metadata);
    return md5(arena, hashed) + MD5_DIGITS - ID_DIGITS;
}

static const char *model_argument(Arena *arena, const DbtNode *subject) {
    if (subject->source_name)
        return arena_printf(arena, "{{ get_where_subquery(source('%s', '%s')) }}",
                            subject->source_name, subject->name);
    if (subject->version)
        return arena_printf(arena, "{{ get_where_subquery(ref('%s', version='%s')) }}",
                            subject->name, subject->version);
    return arena_printf(arena, "{{ get_where_subquery(ref('%s')) }}", subject->name);
}

static const char *column_name(const Declaring *declaring) {
    const DbtNode *subject = declaring->subject;
    const char *name = data_get_text(declaring->column, "name");
    const Yaml *const settings[] = {
        yaml_get(declaring->column, "quote"),
        yaml_get(subject->properties, "quote_columns"),
        yaml_get(yaml_get(subject->properties, "quoting"), "column"),
        yaml_get(yaml_get(subject->source_properties, "quoting"), "column"),
    };
    bool quote = false;
    for (size_t i = G_N_ELEMENTS(settings); i-- > 0;)
        quote = data_truth(settings[i], quote, NULL);
    return name && quote ? dialect_identifier(declaring->dbt->project->target->dialect,
                                              declaring->arena, name)
                         : name;
}

/* A test is `NAME`, `NAME: {fields}` or `{test_name: NAME, fields}`. Returns NAME, or NULL. */
static const Yaml *split_declaration(const Yaml *written, const Yaml **fields, Diagnostics *diags) {
    const Yaml *name = written->text ? written : yaml_get(written, "test_name");
    *fields = written->text ? NULL : written;
    if (!name && written->kind == YAML_MAP && written->count == 1) {
        name = written->keys[0];
        *fields = yaml_expect(written->items[0], YAML_MAP, diags) ? written->items[0] : NULL;
    }
    if (data_is(name, YAML_STRING))
        return name;
    diag_hint(diag_error(diags, written->span, "expected the name of one test"),
              "indent its arguments below the name");
    return NULL;
}

/* Sorts the fields into the macro's arguments, the config, and what describes the test. */
static void sort_fields(const Declaring *declaring, const Yaml *fields, DbtGenericTest *test,
                        Yaml *properties) {
    Arena *arena = declaring->arena;
    DbtNode *subject = declaring->subject;
    Yaml *all = data_copy(arena, fields), *arguments = data_map(arena), *config = data_map(arena);
    if (test->column_name)
        data_set(arena, all, "column_name", data_text(arena, test->column_name));
    data_update(arena, all, yaml_get(fields, "arguments"));
    for (unsigned i = 0; i < all->count; i++) {
        const char *key = all->keys[i]->text;
        if (strcmp(key, "name") == 0 || strcmp(key, "description") == 0)
            data_add(arena, properties, key, all->items[i]);
        else if (strcmp(key, "model") == 0)
            diag_error(&subject->diags, all->keys[i]->span, "a test cannot be given a \"model\"");
        else if (g_strv_contains(CONFIG_KEYS, key))
            data_add(arena, config, key, all->items[i]);
        else if (!g_strv_contains((const char *[]){"config", "arguments", "test_name", NULL}, key))
            data_add(arena, arguments, key, all->items[i]);
    }
    if (yaml_expect(yaml_get(all, "config"), YAML_MAP, &subject->diags))
        data_update(arena, config, yaml_get(all, "config"));
    data_add_text(arena, arguments, "model", model_argument(arena, subject));
    test->arguments = arguments;
    test->config = config;
}

/* The test's own config, rendered, with the tags of its column and of its source. */
static const Yaml *own_config(const Declaring *declaring, const Rendering *rendering,
                              const Yaml *written, const char *alias) {
    Arena *arena = declaring->arena;
    const DbtNode *subject = declaring->subject;
    const Yaml *const tagged[] = {subject->source_name ? subject->config : NULL, declaring->column,
                                  yaml_get(declaring->column, "config")};
    const Yaml *config = dbt_render(rendering, written);
    for (size_t i = 0; i < G_N_ELEMENTS(tagged); i++) {
        if (!yaml_get(tagged[i], "tags"))
            continue;
        Yaml *layer = data_map(arena);
        data_add(arena, layer, "tags", yaml_get(tagged[i], "tags"));
        config = dbt_config_merge(arena, config, layer, rendering->diags);
    }
    if (!alias || yaml_get(config, "alias"))
        return config;
    Yaml *aliased = data_copy(arena, config);
    data_set(arena, aliased, "alias", data_text(arena, alias));
    return aliased;
}

static void add_test(const Declaring *declaring, const Yaml *written) {
    Arena *arena = declaring->arena;
    DbtNode *subject = declaring->subject;
    const Yaml *fields, *macro = split_declaration(written, &fields, &subject->diags);
    if (!macro)
        return;
    const char *dot = strchr(macro->text, '.');
    DbtGenericTest *test = arena_create(arena, DbtGenericTest);
    *test = (DbtGenericTest){
        .name = dot ? dot + 1 : macro->text,
        .package = dot ? arena_strndup(arena, macro->text, (size_t)(dot - macro->text)) : NULL,
        .column_name = column_name(declaring),
        .subject = subject,
    };
    Yaml *properties = data_map(arena);
    sort_fields(declaring, fields, test, properties);

    Value arguments = value_from_yaml(declaring->scratch, test->arguments);
    const char *name = data_get_text(properties, "name"), *alias = NULL;
    name = name ? name : made_up_name(declaring, test, arguments, &alias);
    const DbtFile *file = subject->properties_file;
    Rendering rendering = {declaring->dbt, arena, SCOPE_PROPERTIES,
                           file->package,  NULL,  &subject->diags};
    test->config = own_config(declaring, &rendering, test->config, alias);
    /* dbt leaves only the first folder out of a test's fqn, even of a model path such as a/b. */
    DbtFile placed = *file;
    const char *slash = strchr(dbt_own_path(file->package, file->path), '/');
    placed.relative_path = slash ? slash + 1 : file->relative_path;
    DbtNode *node = dbt_node_new(arena, DBT_TEST, &placed, name);
    node->id =
        arena_printf(arena, "%s.%s", node->id, id_hash(declaring->scratch, test, name, arguments));
    node->relative_path = arena_printf(arena, "%s.sql", alias ? alias : name);
    node->span = macro->span;
    node->generic = test;
    node->properties = dbt_render(&rendering, properties);
    test->plain = dbt_test_is_plain(declaring->dbt, test);
    arena_append(arena, &subject->tests, node);
}

static void add_tests(const Declaring *declaring, const Yaml *entry) {
    const Yaml *tests = dbt_declared_tests(entry);
    if (yaml_get(entry, "tests") && yaml_get(entry, "tests") != tests &&
        !declaring->subject->version)
        diag_error(&declaring->subject->diags, yaml_key(entry, "tests")->span,
                   "both \"tests\" and \"data_tests\" are given");
    if (yaml_expect(tests, YAML_LIST, &declaring->subject->diags))
        DATA_EACH (written, tests)
            add_test(declaring, written);
}

void dbt_add_generic_tests(const DbtProject *dbt, Arena *arena, DbtNode *subject) {
    g_autoptr(Arena) scratch = arena_new();
    DATA_EACH (column, yaml_get(subject->properties, "columns"))
        add_tests(&(Declaring){dbt, arena, scratch, subject, column}, column);
    add_tests(&(Declaring){dbt, arena, scratch, subject, NULL}, subject->properties);
}
