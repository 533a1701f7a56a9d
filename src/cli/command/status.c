#include "run/partitions/status.h"
#include "cli/command.h"

static const char *or_blank(const char *text) {
    return text ? text : "";
}

static int run(Invocation *invocation) {
    Format format;
    const Project *project =
        invocation_format(invocation, &format) ? invocation_project(invocation) : NULL;
    const GPtrArray *nodes = project ? invocation_select(invocation, KIND(NODE_MODEL)) : NULL;
    const GPtrArray *statuses =
        nodes ? status_read(project, nodes, invocation->arena, &invocation->diags) : NULL;
    if (!statuses)
        return EXIT_USAGE;
    Rows *rows = table_rows_new(invocation->arena,
                                (const char *const[]){"model", "granularity", "state", "covered",
                                                      "gaps", "last_run", NULL});
    LIST_EACH (ModelStatus, status, statuses)
        table_rows_add(rows,
                       (const char *const[]){status->node->name, status->granularity, status->state,
                                             or_blank(status->covered), or_blank(status->gaps),
                                             or_blank(status->last_run)});
    table_print(&invocation->console, format, 0, rows);
    return 0;
}

const Command command_status = {
    .name = "status",
    .summary = "Show which partitions of incremental models are built",
    .description =
        "Reads from the target the ranges of time that each incremental model covers, and the\n"
        "gaps that the next run will fill. In START..END the end is exclusive, and a missing\n"
        "side is open.\n\n"
        "  smelt status --select daily_revenue",
    .flags = {SELECTION_FLAGS, FORMAT_FLAGS, PROJECT_FLAGS},
    .run = run,
};
