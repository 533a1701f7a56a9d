/* Gathers what the page shows. Nodes refer to each other by their position in the list. */
#include "analysis/analysis.h"
#include "project/compile.h"
#include "project/data_test.h"
#include "project/unit_test.h"
#include "run/history.h"
#include "seed/seed.h"
#include "site/site.h"

typedef struct {
    const Project *project;
    Analysis *analysis;
    json_t *results;
    int64_t seed_rows;
    Arena *arena; /* for one node */
} Gatherer;

static json_t *optional_text(const char *text) {
    return text && *text ? json_text(text) : NULL;
}

static json_t *column_json(const char *name, const char *type, const char *description) {
    return json_pack("{so so* so*}", "name", json_text(name), "type", optional_text(type),
                     "description", optional_text(description));
}

/* The columns that analysis found, then those that are only documented. */
static json_t *columns_json(Gatherer *gatherer, const Node *node, Columns found) {
    Arena *arena = gatherer->arena;
    GHashTable *documented = arena_string_map(arena);
    LIST_EACH (ColumnInfo, info, node->columns)
        g_hash_table_insert(documented, arena_take(arena, g_ascii_strdown(info->name, -1)), info);
    json_t *columns = json_array();
    for (unsigned i = 0; i < found.count; i++) {
        const Column *column = &found.items[i];
        g_autofree char *key = g_ascii_strdown(column->name, -1);
        const ColumnInfo *info = g_hash_table_lookup(documented, key);
        g_hash_table_remove(documented, key);
        bool typed = column->engine_type || column->type.kind != TYPE_UNKNOWN;
        json_array_append_new(columns, column_json(column->name,
                                                   typed ? column_type_text(arena, column) : NULL,
                                                   info ? info->description : NULL));
    }
    LIST_EACH (ColumnInfo, info, node->columns)
        if (g_hash_table_remove(documented, arena_take(arena, g_ascii_strdown(info->name, -1))))
            json_array_append_new(columns, column_json(info->name, info->type, info->description));
    return columns;
}

static json_t *row_json(Columns columns, const ArrowArray *batch, int64_t row) {
    json_t *cells = json_array();
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < columns.count; i++) {
        bool is_null = batch_is_null(batch->children[i], row);
        if (!is_null)
            batch_append_text(g_string_truncate(text, 0), batch->children[i], columns.items[i].type,
                              row);
        json_array_append_new(cells, json_text(is_null ? NULL : text->str));
    }
    return cells;
}

static json_t *first_rows(Gatherer *gatherer, const Node *node) {
    g_autoptr(Seed) seed = seed_open(gatherer->project->workspace, node->path, node->seed, NULL);
    g_autoptr(BatchStream) stream = seed ? seed_stream(seed) : NULL;
    g_autoptr(json_t) rows = json_array();
    for (int64_t left = gatherer->seed_rows; stream && left > 0;) {
        g_auto(ArrowArray) batch = {0};
        if (!stream->next(stream, &batch, NULL) || !batch.release)
            break;
        for (int64_t row = 0; row < MIN(batch.length, left); row++)
            json_array_append_new(rows, row_json(stream->columns, &batch, row));
        left -= batch.length;
    }
    return json_array_size(rows) ? g_steal_pointer(&rows) : NULL;
}

/* An ephemeral seed compiles to its rows, which are published only on request. */
static const char *hide_seed_rows(Compilation *compilation, const Node *node) {
    if (node->kind != NODE_SEED || node_is_stored(node))
        return NULL;
    return dialect_identifier(compilation_dialect(compilation), compilation->arena, node->name);
}

static json_t *compiled_json(Gatherer *gatherer, const Node *node) {
    Compilation compilation = {gatherer->project, node, gatherer->arena,
                               .substitute = hide_seed_rows};
    g_autoptr(MappedText) sql = compile_node(&compilation);
    return sql && !compilation.needed_target ? json_text(sql->string->str) : NULL;
}

static json_t *parents_json(const Node *node) {
    json_t *parents = json_array();
    LIST_EACH (Node, parent, node->parents)
        json_array_append_new(parents, json_integer(parent->index));
    return parents;
}

static void add_test_details(json_t *object, const Node *node) {
    static const char *const checks[] = {"not null", "unique", "accepted values",
                                         "relationships", [TEST_CUSTOM] = NULL};
    const DataTest *test = node->data_test;
    const Node *subject = test ? test->subject : node->unit_test ? node->unit_test->model : NULL;
    json_object_update_new(
        object, json_pack("{so* so* ss*}", "subject", subject ? json_integer(subject->index) : NULL,
                          "column", optional_text(test ? test->column_name : NULL), "check",
                          test ? checks[test->kind] : NULL));
}

static void add_table_details(Gatherer *gatherer, json_t *object, const Node *node) {
    const Facts *facts = analysis_facts(gatherer->analysis, node);
    const Relation *relation = &node->relation;
    bool has_table = relation->name && (node_is_stored(node) || node->kind == NODE_SOURCE);
    json_object_update_new(
        object,
        json_pack(
            "{so so* so* so*}", "columns", columns_json(gatherer, node, facts->columns), "table",
            optional_text(
                has_table ? arena_printf(gatherer->arena, "%s.%s", relation->schema, relation->name)
                          : NULL),
            "unchecked", optional_text(facts->certainty == COLUMNS_KNOWN ? NULL : facts->unchecked),
            "rows",
            facts->rows >= 0 && node->kind == NODE_SEED ? json_integer(facts->rows) : NULL));
    if (node->kind == NODE_SEED && gatherer->seed_rows > 0)
        json_object_set_new(object, "sample", first_rows(gatherer, node));
    if (node_is(node, KIND(NODE_MODEL) | KIND(NODE_SNAPSHOT)))
        json_object_set_new(object, "compiled", compiled_json(gatherer, node));
}

static json_t *node_json(Gatherer *gatherer, const Node *node) {
    const char *sql = node->body.source ? arena_strndup(gatherer->arena, span_text(node->body),
                                                        span_length(node->body))
                                        : NULL;
    json_t *object = json_pack(
        "{so so ss so ss* so* so* so so so* sO*}", "id", json_text(node->id), "name",
        json_text(node->name), "kind", node_kind_name(node->kind), "path",
        json_text(node->path ? node->path : ""), "materialization", node_materialization_name(node),
        "description", optional_text(node->description), "owner", optional_text(node->owner),
        "tags", json_text_list(node->tags), "parents", parents_json(node), "sql",
        optional_text(sql), "result", json_object_get(gatherer->results, node->id));
    if (node_is(node, TEST_KINDS))
        add_test_details(object, node);
    else if (!node_is(node, KIND(NODE_FUNCTION) | KIND(NODE_EXPOSURE)))
        add_table_details(gatherer, object, node);
    return object;
}

json_t *site_data(const Project *project, int64_t seed_rows) {
    g_autoptr(Analysis) analysis = analysis_new(project);
    g_autoptr(json_t) results = history_last_results(project);
    analysis_run(analysis, ALL_KINDS & ~TEST_KINDS, NULL);
    json_t *nodes = json_array();
    LIST_EACH (Node, node, project->nodes) {
        g_autoptr(Arena) arena = arena_new();
        json_array_append_new(
            nodes, node_json(&(Gatherer){project, analysis, results, seed_rows, arena}, node));
    }
    return json_pack("{so so so}", "project", json_text(project->name), "target",
                     json_text(project->target->name), "nodes", nodes);
}
