#include "cli/running.h"

static int run(Invocation *invocation) {
    return running_main(invocation, ALL_KINDS, RUNNING_COMPILES);
}

const Command command_compile = {
    .name = "compile",
    .summary = "Write the SQL of models and tests to target/compiled",
    .description =
        "Writes the SQL that the engine would run, with references resolved and ephemeral\n"
        "nodes and functions inlined. Only a dbt template that asks about the target opens it.\n\n"
        "  smelt compile\n"
        "  smelt compile --select marts.revenue --verbose",
    .flags = {SELECTION_FLAGS, BUILD_FLAGS, PROJECT_FLAGS},
    .run = run,
};
