#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"

#include <string.h>

typedef enum { OUTPUT_SELECTOR, OUTPUT_NAME, OUTPUT_PATH, OUTPUT_JSON, OUTPUT_ROWS } Output;

static const Flag FLAGS[] = {
    {"output", 0, FLAG_VALUE, "FORM", "A line a node, as dbt prints it: selector, name, path, json",
     NULL},
    {"output-keys", 0, FLAG_WORDS, "KEY", "The keys that --output json keeps", NULL},
    {0},
};

static Rows *node_rows(Arena *arena, const GPtrArray *nodes) {
    Rows *rows = table_rows_new(
        arena, (const char *const[]){"name", "kind", "materialization", "table", "path", NULL});
    LIST_EACH (Node, node, nodes) {
        const Relation *relation = &node->relation;
        bool has_table = relation->name && (node_is_stored(node) || node->kind == NODE_SOURCE);
        const char *materialization = node_materialization_name(node);
        table_rows_add(
            rows,
            (const char *const[]){
                node->name, node_kind_name(node->kind), materialization ? materialization : "",
                has_table ? arena_printf(arena, "%s.%s", relation->schema, relation->name) : "",
                node->path});
    }
    return rows;
}

static void append_json(Invocation *invocation, const Node *node, GString *line) {
    const Frontend *frontend = invocation->project->frontend;
    g_autoptr(json_t) object =
        frontend->describe
            ? frontend->describe(invocation->project, node)
            : json_pack("{so ss so so}", "name", json_text(node->name), "resource_type",
                        node_kind_name(node->kind), "original_file_path", json_text(node->path),
                        "tags", json_text_list(node->tags));
    const char *wanted = invocation_flag(invocation, "output-keys");
    g_auto(GStrv) keys = g_strsplit_set(wanted ? wanted : "", " ,", 0);
    g_autoptr(json_t) kept = json_object();
    for (char **key = keys; *key; key++)
        json_object_set(kept, *key, json_object_get(object, *key));
    json_append(line, wanted ? kept : object, 0);
}

static void append_selector(const Node *node, GString *line) {
    g_autofree char *fqn = text_join(node->fqn, ".");
    if (!node->package)
        g_string_append(line, node->id);
    else if (node_is(node, KIND(NODE_SOURCE) | KIND(NODE_EXPOSURE)))
        g_string_append_printf(line, "%s:%s.%s", node_kind_name(node->kind), node->package,
                               node->name);
    else
        g_string_append_printf(line, "%s%s", node->kind == NODE_UNIT_TEST ? "unit_test:" : "", fqn);
}

static int by_id(const void *left, const void *right) {
    return strcmp((*(Node *const *)left)->id, (*(Node *const *)right)->id);
}

static void print_lines(Invocation *invocation, GPtrArray *nodes, Output output) {
    g_autoptr(GString) lines = g_string_new(NULL);
    g_ptr_array_sort(nodes, by_id);
    LIST_EACH (Node, node, nodes) {
        if (output == OUTPUT_JSON)
            append_json(invocation, node, lines);
        else if (output == OUTPUT_SELECTOR)
            append_selector(node, lines);
        else
            g_string_append(lines, output == OUTPUT_NAME ? node->name : node->path);
        g_string_append_c(lines, '\n');
    }
    console_data(&invocation->console, lines, output == OUTPUT_JSON);
}

static int run(Invocation *invocation) {
    static const char *const outputs[] = {"selector", "name", "path", "json", NULL};
    Format format;
    const Project *project =
        invocation_format(invocation, &format) ? invocation_project(invocation) : NULL;
    GPtrArray *nodes = project ? invocation_select(invocation, ALL_KINDS) : NULL;
    int output = nodes && project->conventions.dbt_wording && !invocation_flag(invocation, "format")
                     ? OUTPUT_SELECTOR
                     : OUTPUT_ROWS;
    if (!nodes || !invocation_choice(invocation, "output", outputs, &output))
        return EXIT_USAGE;
    if (output == OUTPUT_ROWS)
        table_print(&invocation->console, format, 0, node_rows(invocation->arena, nodes));
    else
        print_lines(invocation, nodes, output);
    return 0;
}

const Command command_ls = {
    .name = "ls",
    .alias = "list",
    .summary = "List the project's nodes",
    .description = "Lists the selected nodes, parents first, with their tables and files.\n\n"
                   "  smelt ls\n"
                   "  smelt ls --select +marts.revenue --format json",
    .flags = {SELECTION_FLAGS, FORMAT_FLAGS, FLAGS, PROJECT_FLAGS},
    .run = run,
    .offline = true,
};
