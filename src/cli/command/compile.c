#include "project/compile.h"
#include "cli/dbt_flags.h"
#include "cli/progress.h"
#include "cli/running.h"
#include "run/adhoc.h"

static const Flag FLAGS[] = {
    {"inline", 0, FLAG_VALUE, "SQL", "Print what this SQL compiles to, and write nothing", NULL},
    {0},
};

static bool print_inline(Compilation *compilation, void *data) {
    Invocation *invocation = data;
    compilation->node = invocation_query(invocation, invocation_flag(invocation, "inline"));
    g_autoptr(MappedText) sql = compilation->node ? compile_statements(compilation) : NULL;
    if (sql)
        console_print(&invocation->console, STYLE_PLAIN, "%s\n", sql->string->str);
    return sql;
}

static int run(Invocation *invocation) {
    if (!invocation_flag(invocation, "inline"))
        return running_main(invocation, ALL_KINDS, RUNNING_COMPILES);
    const Project *project = invocation_project(invocation);
    if (!project || !dbt_flags_defer(invocation, NULL))
        return EXIT_USAGE;
    Progress progress = progress_new(&invocation->console, project);
    return adhoc_call(project, print_inline, invocation, &progress.observer, &invocation->diags)
               ? 0
               : EXIT_FAILED;
}

const Command command_compile = {
    .name = "compile",
    .summary = "Write the SQL of models and tests to target/compiled",
    .description =
        "Writes the SQL that the engine would run, with references resolved and ephemeral\n"
        "nodes and functions inlined. Only a dbt template that asks about the target opens it.\n\n"
        "  smelt compile\n"
        "  smelt compile --select marts.revenue --verbose",
    .flags = {FLAGS, SELECTION_FLAGS, BUILD_FLAGS, PROJECT_FLAGS},
    .run = run,
};
