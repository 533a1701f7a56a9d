#include "cli/command.h"
#include "cli/dbt_flags.h"
#include "cli/progress.h"
#include "run/adhoc.h"

#include <string.h>

enum { USUAL_LIMIT = 5 };

static const Flag FLAGS[] = {
    {"inline", 0, FLAG_VALUE, "SQL", "Show this query instead of a node", NULL},
    {"limit", 0, FLAG_VALUE, "N", "How many rows; by default 5, and -1 for all", NULL},
    {"format", 0, FLAG_VALUE, "FORMAT", "table, json or csv (also --output)", "output"},
    {0},
};

/* Passes on the first rows. */
typedef struct {
    RowSink sink;
    RowSink *next;
    int64_t left; /* negative for no limit */
} Head;

static void head_start(RowSink *sink, Columns columns) {
    RowSink *next = ((Head *)sink)->next;
    next->start(next, columns);
}

static bool head_row(RowSink *sink, const char *const *cells, const size_t *lengths) {
    Head *head = (Head *)sink;
    return head->left != 0 && head->next->row(head->next, cells, lengths) && --head->left != 0;
}

static GPtrArray *nodes_to_show(Invocation *invocation) {
    const char *sql = invocation_flag(invocation, "inline");
    if (!sql && !invocation_flag(invocation, "select")) {
        diag_error(&invocation->diags, NO_SPAN, "`smelt show` needs --select or --inline");
        return NULL;
    }
    if (!sql) {
        g_hash_table_insert(invocation->flags, "indirect-selection", g_strdup("empty"));
        return invocation_select(invocation, KIND(NODE_SEED) | KIND(NODE_MODEL) |
                                                 KIND(NODE_SNAPSHOT) | KIND(NODE_DATA_TEST));
    }
    GPtrArray *nodes = NULL;
    const Node *query = invocation_query(invocation, sql);
    if (query)
        arena_append(invocation->arena, &nodes, query);
    return nodes;
}

static bool show(Invocation *invocation, const Node *node, Format format, int64_t limit) {
    Progress progress = progress_new(&invocation->console, invocation->project);
    if (node->index != LOOSE_INDEX && !invocation->console.quiet)
        console_aside(&invocation->console, STYLE_BOLD, "Previewing node '%s':\n", node->name);
    TablePrinter *printer = table_printer_new(&invocation->console, format, 0);
    Head head = {{head_start, head_row}, table_printer_sink(printer), limit};
    bool ok =
        adhoc_query(invocation->project, node, &head.sink, &progress.observer, &invocation->diags);
    table_printer_finish(printer);
    return ok;
}

static int run(Invocation *invocation) {
    Format format;
    int64_t limit = USUAL_LIMIT;
    if (g_strcmp0(invocation_flag(invocation, "format"), "text") == 0)
        g_hash_table_remove(invocation->flags, "format");
    if (!invocation_format(invocation, &format) ||
        !invocation_number(invocation, "limit", &limit) || !invocation_project(invocation))
        return EXIT_USAGE;
    const GPtrArray *nodes = nodes_to_show(invocation);
    if (!nodes || !dbt_flags_defer(invocation, NULL))
        return EXIT_USAGE;
    LIST_EACH (const Node, node, nodes)
        if (!show(invocation, node, format, limit))
            return EXIT_FAILED;
    return 0;
}

const Command command_show = {
    .name = "show",
    .summary = "Print the first rows of a model's query, without building it",
    .description =
        "Runs the query of each selected node, or a query of your own, and prints its first\n"
        "rows. Nothing is stored.\n\n"
        "  smelt show --select orders --limit 20\n"
        "  smelt show --inline \"select count(*) from {{ ref('orders') }}\"",
    .flags = {FLAGS, SELECTION_FLAGS, PROJECT_FLAGS},
    .run = run,
};
