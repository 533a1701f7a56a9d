/* Builds the one query of a unit test: the model, with a CTE in place of each thing it reads. */
#include "sql/query.h"
#include "analysis/analysis.h"
#include "run/unit_test/unit_test.h"

#include <string.h>

/* A CTE that stands for a node. */
typedef struct {
    const Node *node;
    const char *name;
    bool is_subject;        /* it holds the node's own SQL, for the body of a test to read */
    const MappedText *body; /* once it is made */
} StandIn;

typedef struct {
    Task *task;
    Session *session;
    const UnitTest *test;
    GPtrArray *stand_ins;
    GHashTable *leads_to_mock; /* of ephemeral nodes and functions: Node -> 1 for no, 2 for yes */
} Builder;

static const Mock *find_mock(const Builder *builder, const Node *node) {
    LIST_EACH (Mock, mock, builder->test->mocks)
        if (mock->node == node)
            return mock;
    return NULL;
}

/* Whether a mock is among the things that an inlined node reads. */
static bool leads_to_mock(Builder *builder, const Node *node) {
    int known = GPOINTER_TO_INT(g_hash_table_lookup(builder->leads_to_mock, node));
    if (known || node_is_stored(node))
        return known == 2;
    bool leads = false;
    LIST_EACH (Node, parent, node->parents)
        leads = leads || find_mock(builder, parent) || leads_to_mock(builder, parent);
    g_hash_table_insert(builder->leads_to_mock, (Node *)node, GINT_TO_POINTER(1 + leads));
    return leads;
}

static const char *substitute(Compilation *compilation, const Node *node) {
    Builder *builder = compilation->data;
    bool is_mocked = find_mock(builder, node);
    bool is_subject =
        compilation->node == builder->task->node && node->kind == NODE_MODEL && !is_mocked;
    if (!is_subject && !is_mocked && node->kind == NODE_MODEL && leads_to_mock(builder, node))
        return NULL;
    LIST_EACH (StandIn, known, builder->stand_ins)
        if (known->node == node && known->is_subject == is_subject)
            return known->name;
    Arena *arena = builder->task->arena;
    StandIn *added = arena_create(arena, StandIn);
    *added = (StandIn){node,
                       arena_printf(arena, "smelt_%u_%s", builder->stand_ins->len + 1,
                                    is_subject ? "subject" : "input"),
                       is_subject, NULL};
    g_ptr_array_add(builder->stand_ins, added);
    return added->name;
}

static Session *lend_session(Compilation *compilation) {
    return ((Builder *)compilation->data)->session;
}

static void forward_log(Compilation *compilation, const char *line) {
    Compilation plain = task_compilation(((Builder *)compilation->data)->task);
    plain.log(&plain, line);
}

static const MappedText *compile_mocked(Builder *builder, const Node *node) {
    Compilation compilation = task_compilation(builder->task);
    compilation.node = node;
    compilation.unit_test = builder->task->node;
    compilation.substitute = substitute;
    compilation.session = lend_session;
    compilation.log = forward_log;
    compilation.data = builder;
    return task_keep_compiled(builder->task, &compilation, compile_node(&compilation));
}

/* Leaves `shape` alone if the engine cannot say. */
static void describe(Builder *builder, const MappedText *query, MockShape *shape) {
    Session *session = builder->session;
    Columns columns;
    if (query && session_ops(session)->describe(session, query->string->str, builder->task->arena,
                                                &columns, NULL))
        *shape = (MockShape){shape->name, columns, true, shape->seed};
}

static void shape_from_target(Builder *builder, const Node *node, MockShape *shape) {
    Task *task = builder->task;
    Compilation plain = {.project = task->run->project, .node = node, .arena = task->arena};
    g_autoptr(MappedText) query = node->relation.name ? mapped_text_new() : compile_node(&plain);
    if (node->relation.name)
        mapped_text_printf(query, "SELECT * FROM %s",
                           dialect_relation(task_dialect(task), task->arena, node->relation));
    describe(builder, query, shape);
}

/* The analysis speaks DuckDB. Another engine gets the portable type, or the user's own words. */
static void translate_type(Column *column, const Node *node) {
    if (!column->engine_type || column_type_parse(column->engine_type).kind != TYPE_OTHER)
        column->engine_type = NULL;
    else if (g_str_equal(column->engine_type, "HUGEINT"))
        *column = (Column){column->name, {TYPE_DECIMAL, DECIMAL_DIGIT_LIMIT, 0}, NULL, false};
    else if (node->kind == NODE_MODEL)
        *column = (Column){.name = column->name};
}

static void shape_from_files(Builder *builder, const Node *node, MockShape *shape) {
    const Facts *facts = analysis_facts(builder->task->run->analysis, node);
    shape->columns = columns_copy(builder->task->arena, facts->columns);
    shape->complete = facts->certainty == COLUMNS_KNOWN;
    for (unsigned i = 0; !task_dialect(builder->task)->embedded && i < shape->columns.count; i++)
        translate_type(&shape->columns.items[i], node);
}

static MockShape input_shape(Builder *builder, const Node *node) {
    MockShape shape = {.name = node->name, .seed = builder->test->uses_target ? NULL : node->seed};
    if (builder->test->uses_target)
        shape_from_target(builder, node, &shape);
    if (!shape.complete)
        shape_from_files(builder, node, &shape);
    if (!shape.complete && !builder->test->uses_target && !task_dialect(builder->task)->embedded)
        shape_from_target(builder, node, &shape);
    return shape;
}

static const MappedText *input_query(Builder *builder, const Node *node, Diagnostics *diags) {
    Task *task = builder->task;
    const Mock *mock = find_mock(builder, node);
    Fixture empty = {.span = task->node->span};
    if (!mock && builder->test->needs_all_mocks) {
        diag_error(diags, empty.span, "the input \"%s\" is not mocked", node->name);
        return NULL;
    }
    const Fixture *rows = mock ? &mock->rows : &empty;
    MockShape shape = rows->sql ? (MockShape){0} : input_shape(builder, node);
    const MappedText *query =
        fixture_mock_query(rows, shape, task_dialect(task), task->arena, diags);
    if (query && !mock)
        diag_warning(diags, empty.span, "the input \"%s\" is not mocked, so it is empty",
                     node->name);
    return query;
}

static bool is_read(const Builder *builder, const StandIn *input, const MappedText *query) {
    LIST_EACH (StandIn, other, builder->stand_ins)
        if (other->is_subject && other->body && strstr(other->body->string->str, input->name))
            return true;
    return strstr(query->string->str, input->name);
}

/* Defines in `query` the stand-ins that it needs: the inputs, and after them the subjects. */
static const MappedText *with_stand_ins(Builder *builder, const MappedText *query,
                                        Diagnostics *diags) {
    SqlCte *ctes = arena_array(builder->task->arena, SqlCte, builder->stand_ins->len);
    size_t count = 0;
    LIST_EACH (StandIn, input, builder->stand_ins) {
        if (input->is_subject || !is_read(builder, input, query))
            continue;
        ctes[count] = (SqlCte){input->name, input_query(builder, input->node, diags)};
        if (!ctes[count++].body)
            return NULL;
    }
    LIST_EACH (StandIn, subject, builder->stand_ins)
        if (subject->body)
            ctes[count++] = (SqlCte){subject->name, subject->body};
    return mapped_text_keep(builder->task->arena, sql_prepend_ctes(query, ctes, count));
}

static const MappedText *select_cte(Builder *builder, const MappedText *model, const char *cte,
                                    const SqlCte *mocks, size_t count) {
    return mapped_text_keep(
        builder->task->arena,
        sql_select_cte(model, task_dialect(builder->task)->backslash_escapes, cte, mocks, count));
}

/* A mock of a CTE takes the types that the CTE itself would give. */
static const MappedText *cte_mock_query(Builder *builder, const MappedText *model,
                                        const Mock *mock) {
    Task *task = builder->task;
    MockShape shape = {.name = mock->cte};
    const MappedText *real = select_cte(builder, model, mock->cte, NULL, 0);
    describe(builder, real ? with_stand_ins(builder, real, NULL) : NULL, &shape);
    return fixture_mock_query(&mock->rows, shape, task_dialect(task), task->arena, task->diags);
}

/* The SQL of a model under test, cut down to one CTE if the test asks for that. */
static const MappedText *subject_query(Builder *builder, const Node *node) {
    const UnitTest *test = builder->test;
    const MappedText *model = compile_mocked(builder, node);
    if (!model || node != test->model)
        return model;
    SqlCte *mocks = arena_array(builder->task->arena, SqlCte, list_length(test->mocks));
    size_t count = 0;
    LIST_EACH (Mock, mock, test->mocks) {
        if (!mock->cte)
            continue;
        mocks[count] = (SqlCte){mock->cte, cte_mock_query(builder, model, mock)};
        if (!mocks[count++].body)
            return NULL;
    }
    if (!count && !test->target_cte)
        return model;
    const MappedText *part = select_cte(builder, model, test->target_cte, mocks, count);
    if (!part)
        diag_error(builder->task->diags, builder->task->node->span, "\"%s\" has no CTE \"%s\"",
                   node->name, test->target_cte);
    return part;
}

const MappedText *unit_test_query(Task *task, Session *session) {
    const Node *node = task->node;
    g_autoptr(GHashTable) memo = g_hash_table_new(NULL, NULL);
    Builder builder = {task, session, node->unit_test, arena_list(task->arena), memo};
    const MappedText *query = node->body.source ? compile_mocked(&builder, node)
                                                : subject_query(&builder, node->unit_test->model);
    /* Compiling a subject adds its inputs to the list. */
    for (unsigned i = 0; query && i < builder.stand_ins->len; i++) {
        StandIn *subject = builder.stand_ins->pdata[i];
        if (subject->is_subject && !(subject->body = subject_query(&builder, subject->node)))
            return NULL;
    }
    return query ? with_stand_ins(&builder, query, task->diags) : NULL;
}
