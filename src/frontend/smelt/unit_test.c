/* Reads the two forms of unit test into one UnitTest. Its errors fail the test alone. */
#include "project/unit_test.h"

#include "base/text.h"
#include "frontend/smelt/loader.h"

static const char *const FRONTMATTER_KEYS[] = {UNIT_TEST_KEYS, NULL};

typedef struct {
    Loader *loader;
    Node *node;
    UnitTest *test;
    Diagnostics *diags;
    GPtrArray *ctes;   /* the names of the model's CTEs */
    GPtrArray *inputs; /* of Node: all that can be mocked */
} Reader;

static void start_row(Arena *arena, Fixture *fixture) {
    arena_append(arena, &fixture->rows, arena_list(arena));
}

static void set_cell(Reader *reader, Fixture *fixture, const char *name, const char *sql,
                     Span span) {
    GPtrArray *row = fixture->rows->pdata[fixture->rows->len - 1];
    unsigned column = 0;
    while (column < list_length(fixture->names) &&
           g_ascii_strcasecmp(fixture->names->pdata[column], name) != 0)
        column++;
    if (column == list_length(fixture->names))
        arena_append(reader->loader->arena, &fixture->names, name);
    g_ptr_array_set_size(row, (int)MAX(row->len, column + 1));
    if (row->pdata[column])
        diag_error(reader->diags, span, "the row gives \"%s\" twice", name);
    row->pdata[column] = (char *)sql;
}

static Fixture padded(Fixture fixture) {
    LIST_EACH (GPtrArray, row, fixture.rows)
        g_ptr_array_set_size(row, (int)list_length(fixture.names));
    return fixture;
}

/* Only what SQL reads as YAML does is left bare, so 007, 1_000 and NO keep their spelling. */
static const char *value_sql(Reader *reader, const Yaml *value) {
    Arena *arena = reader->loader->arena;
    const Dialect *dialect = reader->node->target->dialect;
    if (value->kind == YAML_NULL)
        return "NULL";
    if (!value->text) {
        g_autoptr(json_t) json = yaml_to_json(value);
        g_autoptr(GString) text = g_string_new(NULL);
        json_append(text, json, JSON_COMPACT);
        return dialect_string(dialect, arena, text->str);
    }
    const char *digits = value->text + (value->text[0] == '-');
    bool is_number = (value->kind == YAML_INT || value->kind == YAML_FLOAT) &&
                     g_ascii_isdigit(*digits) && !digits[strspn(digits, G_CSET_DIGITS ".eE+-")] &&
                     !(digits[0] == '0' && g_ascii_isdigit(digits[1]));
    bool is_boolean = value->kind == YAML_BOOL && strchr("tTfF", *digits);
    return is_number || is_boolean ? value->text : dialect_string(dialect, arena, value->text);
}

static Fixture yaml_rows(Reader *reader, const Yaml *key, const Yaml *rows) {
    Fixture fixture = {.span = key->span};
    for (unsigned i = 0; yaml_expect(rows, YAML_LIST, reader->diags) && i < rows->count; i++) {
        const Yaml *row = rows->items[i];
        if (!yaml_expect(row, YAML_MAP, reader->diags))
            continue;
        start_row(reader->loader->arena, &fixture);
        for (unsigned j = 0; j < row->count; j++)
            set_cell(reader, &fixture, row->keys[j]->text, value_sql(reader, row->items[j]),
                     row->keys[j]->span);
    }
    return padded(fixture);
}

static Span span_at(const Reader *reader, const SqlTokens *tokens, SqlRange range) {
    return sql_span(reader->node->body.source, tokens, range);
}

/* row = "{" name ":" expression { "," name ":" expression } "}" */
static void read_sql_row(Reader *reader, const SqlTokens *tokens, unsigned open, Fixture *fixture) {
    Arena *arena = reader->loader->arena;
    start_row(arena, fixture);
    for (SqlRange cell = {0}; sql_next_item(tokens, open, &cell);) {
        Span span = span_at(reader, tokens, cell);
        Span value = span_at(reader, tokens, (SqlRange){cell.from + 2, cell.to});
        if (!sql_is(tokens, cell.from + 1, ":") || !span_length(value)) {
            diag_error(reader->diags, span, "expected a column's name, a colon and a value here");
            continue;
        }
        char *name = sql_name(arena, tokens, cell.from);
        if (name[0] == '\'')
            name = arena_strndup(arena, name + 1, strlen(name) - 2);
        set_cell(reader, fixture, name, arena_strndup(arena, span_text(value), span_length(value)),
                 span);
    }
}

/* rows = "(" [ row { "," row } ] ")" */
static Fixture sql_rows(Reader *reader, const SqlTokens *tokens, SqlRange label, unsigned open) {
    Fixture fixture = {.span = span_at(reader, tokens, label)};
    if (!sql_is(tokens, open, "(") || sql_token(tokens, open)->closer == tokens->count)
        diag_error(reader->diags, fixture.span, "expected rows in brackets after this");
    else
        for (SqlRange row = {0}; sql_next_item(tokens, open, &row);) {
            if (sql_is(tokens, row.from, "{") && sql_skip(tokens, row.from) == row.to)
                read_sql_row(reader, tokens, row.from, &fixture);
            else
                diag_error(reader->diags, span_at(reader, tokens, row),
                           "expected a row, such as {id: 1}, here");
        }
    return padded(fixture);
}

/* Functions and ephemeral models are inlined, so what they read is an input too. */
static void collect_inputs(Reader *reader) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) readers = g_ptr_array_new();
    g_ptr_array_add(readers, reader->node);
    for (unsigned i = 0; i < readers->len; i++) {
        LIST_EACH (Reference, reference, ((Node *)readers->pdata[i])->references) {
            Node *input = reference->node;
            if (!g_hash_table_add(seen, input))
                continue;
            if (input->kind != NODE_FUNCTION && input != reader->test->model)
                arena_append(reader->loader->arena, &reader->inputs, input);
            if (!node_is_stored(input) || i == 0)
                g_ptr_array_add(readers, input);
        }
    }
}

/* `model` may be NULL; and `cte`, which was written at `span`. */
static void set_subject(Reader *reader, Node *model, const char *cte, Span span) {
    Arena *arena = reader->loader->arena;
    reader->test->model = model;
    reader->test->target_cte = cte;
    collect_inputs(reader);
    if (!model)
        return;
    reader->node->target = model->target;
    Span sql = model->body;
    if (!sql.source)
        return;
    g_auto(SqlTokens) tokens = sql_tokenize(sql.source->text, sql.start, sql.end,
                                            model->target->dialect->backslash_escapes);
    for (SqlCteBounds bounds = {0}; sql_next_cte(&tokens, 0, &bounds);)
        arena_append(arena, &reader->ctes, sql_name(arena, &tokens, bounds.name));
    if (cte && !text_list_has(reader->ctes, cte))
        diag_suggest(diag_error(reader->diags, span, "\"%s\" has no CTE \"%s\"", model->name, cte),
                     cte, reader->ctes);
}

/* By its address, or by a last segment that only one input has. */
static Node *find_input(const Reader *reader, const char *name) {
    Node *namesake = NULL;
    unsigned namesakes = 0;
    LIST_EACH (Node, input, reader->inputs) {
        if (g_str_equal(input->id, name))
            return input;
        if (g_str_equal(node_last_segment(input), name) && !namesakes++)
            namesake = input;
    }
    return namesakes == 1 ? namesake : NULL;
}

static void report_unread(const Reader *reader, const char *name, Span span) {
    const Node *model = reader->test->model;
    Diagnostic *error = diag_error(reader->diags, span, "\"%s\" does not read \"%s\"",
                                   (model ? model : reader->node)->name, name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    LIST_EACH (Node, input, reader->inputs)
        g_ptr_array_add(names, (char *)input->id);
    g_autofree char *all = text_join(names, ", ");
    diag_hint(error, "its inputs are: %s", *all ? all : "none");
    if (reader->ctes)
        g_ptr_array_extend(names, reader->ctes, NULL, NULL);
    diag_suggest(error, name, names);
}

/* A body that reads more than its first model may be testing the rest, such as a function. */
static Node *find_mockable_subject(const Reader *reader, const char *name) {
    Node *model = reader->test->model;
    bool may_mock = model && !reader->test->target_cte && list_length(reader->node->references) > 1;
    return may_mock && (g_str_equal(model->id, name) || g_str_equal(node_last_segment(model), name))
               ? model
               : NULL;
}

/* A name that is both a table's and a CTE's means the CTE only when a later CTE is under test. */
static void add_mock(Reader *reader, const char *name, Fixture rows) {
    const UnitTest *test = reader->test;
    Mock *mock = arena_create(reader->loader->arena, Mock);
    *mock = (Mock){.span = rows.span, .node = find_input(reader, address_bare(name)), .rows = rows};
    if (text_list_has(reader->ctes, name) && g_strcmp0(name, test->target_cte) != 0 &&
        (test->target_cte || !mock->node)) {
        mock->node = NULL;
        mock->cte = name;
    } else if (!mock->node && (mock->node = find_mockable_subject(reader, address_bare(name)))) {
        reader->test->model = NULL;
    } else if (!mock->node) {
        if (!test->model || test->model->body.source)
            report_unread(reader, name, rows.span);
        return;
    }
    LIST_EACH (Mock, other, test->mocks)
        if (other->node == mock->node && g_strcmp0(other->cte, mock->cte) == 0)
            diag_error(reader->diags, rows.span, "\"%s\" is mocked twice", name);
    arena_append(reader->loader->arena, &reader->test->mocks, mock);
}

static void read_yaml_form(Reader *reader, const Yaml *map) {
    static const char *const keys[] = {"model",  "target_cte",  "inputs",
                                       "expect", "check_order", NULL};
    Node *node = reader->node;
    const Yaml *name = yaml_get(map, "model"), *cte = yaml_get(map, "target_cte");
    if (node->body.source)
        diag_hint(
            diag_error(reader->diags, node->body, "a test in frontmatter has no SQL of its own"),
            "give mocks as rows under \"inputs\"; for a query that must find no rows, write "
            "smelt.check NAME AS (query)");
    if (!config_check_keys(map, keys, "cases", reader->diags))
        return;
    if (!yaml_string(name, NULL, NULL) || !yaml_key(map, "expect")) {
        diag_error(reader->diags, node->span,
                   "a test needs \"model\" and \"expect\" under \"test\"");
        return;
    }
    Project *project = reader->loader->project;
    Node *model = address_find(project, name->text, KIND(NODE_MODEL), name->span, reader->diags);
    if (!model)
        return;
    project_add_reference(project, node, model, name->span);
    set_subject(reader, model, yaml_string(cte, NULL, reader->diags), cte ? cte->span : NO_SPAN);
    const Yaml *inputs = yaml_get(map, "inputs");
    for (unsigned i = 0; yaml_expect(inputs, YAML_MAP, reader->diags) && i < inputs->count; i++)
        add_mock(reader, inputs->keys[i]->text,
                 yaml_rows(reader, inputs->keys[i], inputs->items[i]));
    reader->test->expect = yaml_rows(reader, yaml_key(map, "expect"), yaml_get(map, "expect"));
}

/* The subject of a smelt.test is the model that has #cte after it, or else the first. */
static void find_subject(Reader *reader) {
    Node *model = NULL;
    Span cte = NO_SPAN;
    LIST_EACH (Reference, reference, reader->node->references) {
        Span span = reference->span;
        bool has_cte = span.source->text[span.end] == '#';
        if (has_cte && (cte.source || reference->node->kind != NODE_MODEL))
            diag_error(reader->diags, span, "a test may name one CTE, and that of a model");
        else if (reference->node->kind == NODE_MODEL && (has_cte || !model))
            model = reference->node;
        if (has_cte) {
            SqlToken name =
                sql_next_token(span.source->text, span.end + 1, span.source->length, false);
            bool quoted = name.kind == SQL_QUOTED_NAME && !name.unterminated;
            cte = span_of(span.source, name.start + quoted, name.end - quoted);
        }
    }
    set_subject(reader, model,
                cte.source ? arena_strndup(reader->loader->arena, span_text(cte), span_length(cte))
                           : NULL,
                cte);
}

/* clauses = { "PASSING" address "AS" rows } "EXPECT" rows */
static void read_sql_form(Reader *reader, const Yaml *map, const SqlTokens *tokens,
                          SqlRange clauses) {
    static const char *const keys[] = {"check_order", NULL};
    Node *node = reader->node;
    config_check_keys(map, keys, "cases", reader->diags);
    references_collect(reader->loader->project, node, node->body, node->span, reader->diags);
    if (reader->diags->errors)
        return;
    find_subject(reader);
    for (unsigned at = clauses.from; at < clauses.to && !reader->diags->errors;) {
        SqlRange name = {at + 1, sql_path_end(tokens, at + 1)};
        if (sql_is(tokens, at, "expect") && !reader->test->expect.span.source) {
            reader->test->expect = sql_rows(reader, tokens, (SqlRange){at, at + 1}, at + 1);
            at = sql_skip(tokens, at + 1);
        } else if (sql_is_any(tokens, at, "passing ,") && sql_is(tokens, name.to, "as")) {
            g_autoptr(GString) address = g_string_new(NULL);
            for (unsigned i = name.from; i < name.to; i++)
                sql_append_name(address, tokens, i);
            add_mock(reader, arena_strdup(reader->loader->arena, address->str),
                     sql_rows(reader, tokens, name, name.to + 1));
            at = sql_skip(tokens, name.to + 1);
        } else {
            diag_error(reader->diags, span_at(reader, tokens, (SqlRange){at, at + 1}),
                       "expected PASSING name AS (rows), or one EXPECT (rows), here");
        }
    }
    if (!reader->test->expect.span.source && !reader->diags->errors)
        diag_error(reader->diags, node->span, "the test has no EXPECT");
}

void unit_test_configure(Loader *loader, const Entry *entry) {
    Node *node = entry->node;
    Reader reader = {loader, node, arena_create(loader->arena, UnitTest), .diags = &node->problems};
    const Yaml *map = yaml_get(entry->settings, "test");
    node->unit_test = reader.test;
    node->description = yaml_string(yaml_get(entry->settings, "description"), NULL, reader.diags);
    node->tags = yaml_strings(loader->arena, yaml_get(entry->settings, "tags"), reader.diags);
    reader.test->check_order = yaml_bool(yaml_get(map, "check_order"), false, reader.diags);
    if (entry->tokens) {
        read_sql_form(&reader, map, entry->tokens, entry->clauses);
    } else {
        yaml_check_keys(entry->settings, FRONTMATTER_KEYS, SEVERITY_ERROR, reader.diags);
        read_yaml_form(&reader, map);
    }
}
