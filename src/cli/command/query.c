#include "cli/command.h"
#include "cli/progress.h"
#include "run/adhoc.h"

static int run(Invocation *invocation) {
    Format format;
    Project *project =
        invocation_format(invocation, &format) ? invocation_project(invocation) : NULL;
    if (!project)
        return EXIT_USAGE;
    const Node *node = invocation_query(invocation, invocation->arguments->pdata[0]);
    if (!node)
        return EXIT_FAILED;
    Progress progress = progress_new(&invocation->console, project);
    TablePrinter *printer = table_printer_new(&invocation->console, format, 0);
    bool ok = adhoc_query(project, node, table_printer_sink(printer), &progress.observer,
                          &invocation->diags);
    table_printer_finish(printer);
    return ok ? 0 : EXIT_FAILED;
}

const Command command_query = {
    .name = "query",
    .arguments = "SQL",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Run SQL on the target and print the rows",
    .description =
        "Runs SQL, which may hold references as a model does, and prints the rows of its last\n"
        "statement.\n\n"
        "  smelt query 'SELECT * FROM smelt.marts.revenue LIMIT 5'\n"
        "  smelt query --format json \"SELECT count(*) AS n FROM {{ ref('orders') }}\"",
    .flags = {FORMAT_FLAGS, PROJECT_FLAGS},
    .run = run,
};
