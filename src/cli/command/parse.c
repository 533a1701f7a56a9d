#include "base/text.h"
#include "cli/command.h"

static int run(Invocation *invocation) {
    const Project *project = invocation_project(invocation);
    if (!project)
        return EXIT_USAGE;
    if (project->frontend->write_artifacts &&
        !project->frontend->write_artifacts(project, NULL, &invocation->diags))
        return EXIT_FAILED;
    unsigned count = project->nodes->len;
    if (!invocation->console.quiet)
        console_print(&invocation->console, STYLE_PLAIN, "Parsed %u node%s\n", count,
                      text_plural(count));
    return 0;
}

const Command command_parse = {
    .name = "parse",
    .summary = "Read the project, and write dbt's manifest.json",
    .description =
        "Reads every file and resolves every reference, without opening the target. In a dbt\n"
        "project it writes target/manifest.json.\n\n"
        "  smelt parse\n"
        "  smelt parse --target prod --target-path prod-state",
    .flags = {PROJECT_FLAGS},
    .run = run,
    .offline = true,
};
