#include "analysis/analysis.h"
#include "cli/command.h"

#define TABLE_KINDS (KIND(NODE_SEED) | KIND(NODE_SOURCE) | KIND(NODE_MODEL) | KIND(NODE_SNAPSHOT))

/* The column of notes is there only when some column has one. */
static Rows *column_rows(Arena *arena, const Facts *facts) {
    bool has_notes = false;
    for (unsigned i = 0; facts->reasons && i < facts->columns.count; i++)
        has_notes |= facts->reasons[i] != NULL;
    Rows *rows = table_rows_new(
        arena, (const char *const[]){"name", "type", has_notes ? "note" : NULL, NULL});
    for (unsigned i = 0; i < facts->columns.count; i++) {
        const Column *column = &facts->columns.items[i];
        const char *type =
            column->type.kind == TYPE_UNKNOWN ? "UNKNOWN" : column_type_text(arena, column);
        const char *note = has_notes && facts->reasons[i] ? facts->reasons[i] : "";
        table_rows_add(rows, (const char *const[]){column->name, type, note});
    }
    return rows;
}

/* Adds what is wrong with the node, and the errors above it that hide its columns. */
static void explain(Invocation *invocation, Analysis *analysis, const Node *node) {
    const Facts *facts = analysis_facts(analysis, node);
    bool *above = arena_array(invocation->arena, bool, invocation->project->nodes->len);
    above[node->index] = true;
    if (facts->certainty == COLUMNS_UNKNOWN)
        select_ancestors(invocation->project, above, UINT_MAX);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    LIST_EACH (const Node, other, invocation->project->order)
        LIST_EACH (Diagnostic, diagnostic,
                   above[other->index] ? analysis_facts(analysis, other)->diags.items : NULL)
            if (diagnostic->severity == SEVERITY_ERROR ||
                (other == node && diagnostic->severity == SEVERITY_WARNING &&
                 strcmp(diagnostic->message, UNPINNED_SEED_MESSAGE) != 0))
                g_ptr_array_add(shown, diagnostic);
    diagnostics_copy(&invocation->diags, &(Diagnostics){.items = shown});

    const char *caveat = analysis_caveat(invocation->arena, facts);
    if (caveat && !invocation->diags.errors)
        diag_at(&invocation->diags, facts->columns.count ? SEVERITY_NOTE : SEVERITY_ERROR,
                location_of_file(node->path), "%s: %s", node->name, caveat);
}

static int run(Invocation *invocation) {
    Format format;
    const Project *project =
        invocation_format(invocation, &format) ? invocation_project(invocation) : NULL;
    const Node *node = project ? select_one(project, invocation->arguments->pdata[0], TABLE_KINDS,
                                            &invocation->diags)
                               : NULL;
    if (!node)
        return EXIT_USAGE;
    g_autoptr(Analysis) analysis = analysis_new(project);
    explain(invocation, analysis, node);
    if (invocation->diags.errors)
        return EXIT_FAILED;
    table_print(&invocation->console, format, 0,
                column_rows(invocation->arena, analysis_facts(analysis, node)));
    return 0;
}

const Command command_table = {
    .name = "table",
    .arguments = "NAME",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Show the columns and types of a seed, source or model",
    .description =
        "Prints a node's columns and their types, without touching the target. A seed is read in\n"
        "full, and a note says why a column that looks like something else is text.\n\n"
        "  smelt table raw.orders\n"
        "  smelt table revenue --format json",
    .flags = {FORMAT_FLAGS, PROJECT_FLAGS},
    .run = run,
    .offline = true,
};
