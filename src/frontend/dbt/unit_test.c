/* Unit tests: a model's inputs and its expected rows, as maps, CSV or SQL. */
#include "frontend/dbt/config.h"
#include "frontend/dbt/loader.h"

#include "jinja/value.h"
#include "project/unit_test.h"
#include "seed/seed.h"

#include <string.h>

typedef enum { ROWS_AS_MAPS, ROWS_AS_CSV, ROWS_AS_SQL } RowFormat;

typedef struct {
    Loader *loader;
    Arena *arena;
    DbtNode *test;
    const Dialect *dialect;
    Diagnostics *problems;
} Reading;

static bool covers_version(const Yaml *entry, const char *version) {
    const Yaml *include = yaml_get(yaml_get(entry, "versions"), "include");
    const Yaml *exclude = yaml_get(yaml_get(entry, "versions"), "exclude");
    return !version ||
           ((!include || data_lists(include, version)) && !data_lists(exclude, version));
}

static void add_test(Loader *loader, const DbtFile *file, const Yaml *entry, const DbtNode *model) {
    Arena *arena = loader->arena;
    DbtNode *node = dbt_node_new(arena, DBT_UNIT_TEST, file, data_get_text(entry, "name"));
    node->id =
        arena_printf(arena, "unit_test.%s.%s.%s%s%s", file->package->name, model->name, node->name,
                     model->version ? "_v" : "", model->version ? model->version : "");
    g_ptr_array_insert(node->fqn, (int)node->fqn->len - 1, (char *)model->name);
    node->span = dbt_entry_span(entry);
    node->properties = entry;
    node->properties_file = file;
    node->overrides = yaml_get(entry, "overrides");
    node->version = model->version;
    node->relation = model->relation;
    node->config = dbt_config_resolve(loader->dbt, arena, node, loader->diags);
    node->enabled =
        model->enabled && data_truth(yaml_get(node->config, "enabled"), true, loader->diags);
    DbtRef *ref = arena_create(arena, DbtRef);
    *ref = (DbtRef){NULL, model->package->name, model->name, model->version,
                    yaml_get(entry, "model")->span};
    arena_append(arena, &node->calls.refs, ref);
    g_ptr_array_add(loader->dbt->nodes, node);
}

static void add_entry(Loader *loader, const DbtFile *file, const Yaml *entry) {
    const char *name = data_get_text(entry, "model");
    if (!name || !yaml_get(entry, "expect")) {
        diag_error(loader->diags, dbt_entry_span(entry), "the unit test needs \"%s\"",
                   name ? "expect" : "model");
        return;
    }
    const GPtrArray *named = g_hash_table_lookup(loader->dbt->refables, name);
    bool found = false;
    LIST_EACH (const DbtNode, model, named) {
        DbtRef ref = {.package = file->package->name, .name = name, .version = model->version};
        if (model->kind != DBT_MODEL || dbt_find(loader->dbt, file->package, &ref) != model ||
            !covers_version(entry, model->version))
            continue;
        add_test(loader, file, entry, model);
        found = true;
    }
    if (!found)
        diag_error(loader->diags, yaml_get(entry, "model")->span, "unknown model \"%s\"", name);
}

void dbt_add_unit_tests(Loader *loader) {
    LIST_EACH (const DbtFile, file, loader->property_files)
        DATA_EACH (entry, yaml_get(file->contents, "unit_tests"))
            add_entry(loader, file, entry);
}

static const char *cell_sql(const Reading *reading, const Yaml *cell) {
    if (cell->kind == YAML_NULL)
        return "NULL";
    if (cell->kind == YAML_STRING)
        return dialect_string(reading->dialect, reading->arena, cell->text);
    g_autoptr(GString) text = g_string_new(NULL);
    value_print(text, value_from_yaml(reading->arena, cell));
    return arena_strdup(reading->arena, text->str);
}

static unsigned column_index(Fixture *fixture, const char *name) {
    for (unsigned i = 0; i < fixture->names->len; i++)
        if (g_ascii_strcasecmp(fixture->names->pdata[i], name) == 0)
            return i;
    g_ptr_array_add(fixture->names, (char *)name);
    return fixture->names->len - 1;
}

static void read_maps(const Reading *reading, const Yaml *rows, Fixture *fixture) {
    DATA_EACH (row, yaml_expect(rows, YAML_LIST, reading->problems) ? rows : NULL) {
        GPtrArray *cells = arena_list(reading->arena);
        for (unsigned i = 0; yaml_expect(row, YAML_MAP, reading->problems) && i < row->count; i++) {
            unsigned column = column_index(fixture, row->keys[i]->text);
            g_ptr_array_set_size(cells, (int)fixture->names->len);
            cells->pdata[column] = (char *)cell_sql(reading, row->items[i]);
        }
        g_ptr_array_add(fixture->rows, cells);
    }
    LIST_EACH (GPtrArray, cells, fixture->rows)
        g_ptr_array_set_size(cells, (int)fixture->names->len);
}

static void add_batch(const Reading *reading, const ArrowArray *batch, Fixture *fixture) {
    for (int64_t row = 0; row < batch->length; row++) {
        GPtrArray *cells = arena_list(reading->arena);
        for (int64_t i = 0; i < batch->n_children; i++) {
            size_t length = 0;
            const ArrowArray *column = batch->children[i];
            const char *text = batch_is_null(column, row) ? "" : batch_bytes(column, row, &length);
            text = arena_strndup(reading->arena, text, length);
            g_ptr_array_add(cells,
                            length ? (char *)dialect_string(reading->dialect, reading->arena, text)
                                   : "NULL");
        }
        g_ptr_array_add(fixture->rows, cells);
    }
}

/* Hands the text to the seed reader as if it were an unsaved file, with every column as text. */
static void read_csv(const Reading *reading, const char *path, const char *text, Fixture *fixture) {
    Arena *arena = reading->arena;
    Workspace holder = *reading->loader->dbt->project->workspace;
    holder.unsaved = arena_string_map(arena);
    g_hash_table_insert(holder.unsaved, (char *)path, (char *)text);
    SeedSettings *settings = seed_settings_new(arena, SEED_RULES_DBT_COPY);
    Yaml *as_text = data_map(arena);
    data_add_text(arena, as_text, "default_type", "TEXT");
    data_add(arena, as_text, "pad_rows", data_bool(arena, true));
    seed_settings_read(settings, arena, as_text, reading->problems);
    g_autoptr(Seed) seed = seed_open(&holder, path, settings, reading->problems);
    if (!seed)
        return;
    Columns columns = seed_columns(seed);
    for (unsigned i = 0; i < columns.count; i++)
        g_ptr_array_add(fixture->names, arena_strdup(arena, columns.items[i].name));
    g_autoptr(BatchStream) stream = seed_stream(seed);
    for (ArrowArray batch = {0}; stream->next(stream, &batch, reading->problems) && batch.release;
         batch_release(&batch))
        add_batch(reading, &batch, fixture);
}

/* The text of a file in the fixtures folder, or NULL with an error. */
static const Source *read_fixture_file(const Reading *reading, const Yaml *name) {
    const Loader *loader = reading->loader;
    LIST_EACH (const DbtFile, file, loader->fixture_files)
        if (file->package == reading->test->package &&
            g_strcmp0(dbt_file_stem(reading->arena, file), name->text) == 0)
            return workspace_read(loader->dbt->project->workspace, reading->arena, file->path,
                                  reading->problems);
    diag_error(reading->problems, name->span, "there is no fixture \"%s\"",
               yaml_string(name, "", NULL));
    return NULL;
}

/* `mocked` is NULL for the expected rows. */
static Fixture read_fixture(const Reading *reading, const Yaml *entry, const Node *mocked) {
    static const char *const formats[] = {"dict", "csv", "sql", NULL};
    Arena *arena = reading->arena;
    Fixture fixture = {entry->span, arena_list(arena), arena_list(arena), NULL};
    RowFormat format =
        yaml_choice(yaml_get(entry, "format"), formats, ROWS_AS_MAPS, reading->problems);
    const Yaml *rows = yaml_get(entry, "rows"), *named = yaml_get(entry, "fixture");
    const Source *file = named ? read_fixture_file(reading, named) : NULL;
    if (!rows && !named && mocked && mocked->kind == NODE_SEED)
        fixture.sql = arena_printf(arena, "SELECT * FROM %s",
                                   dialect_relation(reading->dialect, arena, mocked->relation));
    else if (rows && format == ROWS_AS_MAPS)
        read_maps(reading, rows, &fixture);
    else if (format == ROWS_AS_MAPS || (!rows && !named))
        diag_error(reading->problems, entry->span,
                   "expected \"rows\", or a \"fixture\" with the format csv or sql");
    else if (format == ROWS_AS_SQL)
        fixture.sql = file ? file->text : yaml_string(rows, "", reading->problems);
    else if (file)
        read_csv(reading, file->path, file->text, &fixture);
    else if (rows)
        read_csv(reading,
                 arena_printf(arena, "%s (rows of %s)", reading->test->path, reading->test->name),
                 yaml_string(rows, "", reading->problems), &fixture);
    return fixture;
}

static Node *find_input(const Reading *reading, const Yaml *given, Node *model) {
    const DbtProject *dbt = reading->loader->dbt;
    const Yaml *input = yaml_get(given, "input");
    if (g_strcmp0(yaml_string(input, NULL, NULL), "this") == 0)
        return model;
    const DbtRef *ref = dbt_parse_call(dbt, reading->arena, reading->test, input);
    const DbtNode *found =
        ref ? dbt_resolve(dbt, reading->test->package, ref, reading->problems) : NULL;
    if (!ref)
        diag_error(reading->problems, input ? input->span : given->span,
                   "an \"input\" is a call of ref() or source(), or `this`");
    return found ? found->node : NULL;
}

void dbt_set_unit_test(Loader *loader, DbtNode *from, Node *node) {
    Reading reading = {loader, loader->arena, from, node->target->dialect, &node->problems};
    UnitTest *test = arena_create(loader->arena, UnitTest);
    *test = (UnitTest){
        .model = from->parents ? ((DbtNode *)from->parents->pdata[0])->node : NULL,
        .expect = read_fixture(&reading, yaml_get(from->properties, "expect"), NULL),
        .needs_all_mocks = true,
        .uses_target = true,
    };
    const Yaml *inputs = yaml_get(from->properties, "given");
    DATA_EACH (given, yaml_expect(inputs, YAML_LIST, &node->problems) ? inputs : NULL) {
        Node *input = find_input(&reading, given, test->model);
        if (!input)
            continue;
        Mock *mock = arena_create(loader->arena, Mock);
        *mock = (Mock){given->span, input, NULL, read_fixture(&reading, given, input)};
        arena_append(loader->arena, &test->mocks, mock);
    }
    node->unit_test = test;
}
