#include "cli/running.h"

static const Flag FLAGS[] = {
    {"dry-run", 0, FLAG_SWITCH, NULL, "Print the SQL, and build nothing", NULL},
    {0},
};

static int run(Invocation *invocation) {
    return running_main(invocation, KIND(NODE_MODEL),
                        invocation_switch(invocation, "dry-run") ? RUNNING_PRINTS : RUNNING_BUILDS);
}

const Command command_run = {
    .name = "run",
    .summary = "Build models",
    .description =
        "Builds models in dependency order. In a smelt project it first loads the seeds that\n"
        "they need and the target lacks, and says when a loaded one is out of date.\n\n"
        "  smelt run\n"
        "  smelt run --select staging.orders+\n"
        "  smelt run --start 2025-03-01 --end 2025-03-08",
    .flags = {SELECTION_FLAGS, FLAGS, BUILD_FLAGS, RANGE_FLAGS, PROJECT_FLAGS},
    .run = run,
};
