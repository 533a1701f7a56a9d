#include "cli/command.h"
#include "site/site.h"

#include <string.h>

static const Flag FLAGS[] = {
    {"seed-rows", 0, FLAG_VALUE, "N", "Put the first N rows of each seed on the page", NULL},
    /* dbt's flags. The page is always one file, and the target is never asked. */
    {"static", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"compile", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {"empty-catalog", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {0},
};

static int run(Invocation *invocation) {
    const char *action = invocation->arguments->len ? invocation->arguments->pdata[0] : "generate";
    if (strcmp(action, "generate") != 0) {
        diag_hint(
            diag_error(&invocation->diags, NO_SPAN, "`smelt docs` has no action \"%s\"", action),
            "the page needs no server: run `smelt docs` and open the file");
        return EXIT_USAGE;
    }
    int64_t seed_rows = 0;
    const Project *project = invocation_number(invocation, "seed-rows", &seed_rows)
                                 ? invocation_project(invocation)
                                 : NULL;
    if (!project)
        return EXIT_USAGE;
    g_autoptr(json_t) data = site_data(project, seed_rows);
    g_autofree char *path = g_build_filename(project->target_folder, "index.html", NULL);
    if (!site_write(project, data, path, &invocation->diags))
        return EXIT_FAILED;
    console_print(&invocation->console, STYLE_PLAIN, "wrote %s\n", path);
    return 0;
}

const Command command_docs = {
    .name = "docs",
    .arguments = "[generate]",
    .max_arguments = 1,
    .summary = "Write a page that documents the project",
    .description =
        "Writes target/index.html: search, lineage, and each node's description, columns,\n"
        "tests, SQL and last result. It is one file, works offline and touches no target.\n"
        "Since such pages get published, it holds no rows of seeds unless you ask.\n\n"
        "  smelt docs --seed-rows 5",
    .flags = {FLAGS, PROJECT_FLAGS},
    .run = run,
    .offline = true,
};
