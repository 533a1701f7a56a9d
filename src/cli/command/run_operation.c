#include "cli/command.h"
#include "cli/progress.h"
#include "frontend/dbt/context/context.h"
#include "run/adhoc.h"

static const Flag FLAGS[] = {
    {"args", 0, FLAG_VALUE, "YAML", "The macro's arguments, as in '{days: 7}'", NULL},
    {0},
};

typedef struct {
    const char *name;
    const Yaml *arguments;
} Operation;

static bool call_macro(Compilation *compilation, void *data) {
    const Operation *operation = data;
    return dbt_run_macro(compilation, operation->name, operation->arguments);
}

static int run(Invocation *invocation) {
    const Project *project = invocation_project(invocation);
    if (project && !dbt_is(project))
        diag_error(&invocation->diags, NO_SPAN, "only a dbt project has macros to run");
    const Yaml *arguments = dbt_parse_flag(invocation->arena, "--args",
                                           invocation_flag(invocation, "args"), &invocation->diags);
    if (!project || invocation->diags.errors)
        return EXIT_USAGE;
    Operation operation = {invocation->arguments->pdata[0], arguments};
    Progress progress = progress_new(&invocation->console, project);
    bool ok = adhoc_call(project, call_macro, &operation, &progress.observer, &invocation->diags);
    return ok ? 0 : EXIT_FAILED;
}

const Command command_run_operation = {
    .name = "run-operation",
    .arguments = "MACRO",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Call a macro of a dbt project",
    .description = "Calls a macro, which may run SQL with run_query() and print with log().\n\n"
                   "  smelt run-operation grant_select --args '{role: reporter}'",
    .flags = {FLAGS, PROJECT_FLAGS},
    .run = run,
};
