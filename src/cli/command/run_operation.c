#include "cli/command.h"
#include "cli/progress.h"
#include "frontend/dbt/context/context.h"
#include "run/task.h"

static const Flag FLAGS[] = {
    {"args", 0, FLAG_VALUE, "YAML", "The macro's arguments, as in '{days: 7}'", NULL},
    {0},
};

static bool call_macro(Invocation *invocation, const Yaml *arguments) {
    Progress progress = progress_new(&invocation->console, invocation->project);
    RunOptions options = {0};
    g_autoptr(Run) run = run_new(invocation->project, NULL, &options, &progress.observer);
    NodeResult result;
    Task task = task_begin(run, NULL, &result, 0);
    Compilation compilation = task_compilation(&task);
    bool ok = dbt_run_macro(&compilation, invocation->arguments->pdata[0], arguments);
    task_end(&task, ok);
    diagnostics_move(&invocation->diags, &result.diags);
    node_result_clear(&result);
    return connections_close(run->connections, &invocation->diags) && ok;
}

static int run(Invocation *invocation) {
    const Project *project = invocation_project(invocation);
    if (project && !dbt_is(project))
        diag_error(&invocation->diags, NO_SPAN, "only a dbt project has macros to run");
    const Yaml *arguments = dbt_parse_flag(invocation->arena, "--args",
                                           invocation_flag(invocation, "args"), &invocation->diags);
    if (!project || invocation->diags.errors)
        return EXIT_USAGE;
    return call_macro(invocation, arguments) ? 0 : EXIT_FAILED;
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
