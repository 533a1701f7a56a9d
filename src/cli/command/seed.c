#include "cli/running.h"

static int run(Invocation *invocation) {
    return running_main(invocation, KIND(NODE_SEED), RUNNING_BUILDS);
}

const Command command_seed = {
    .name = "seed",
    .summary = "Load seed files into tables",
    .description =
        "Loads each seed file into its table, replacing it atomically. A seed whose file,\n"
        "settings and table are all unchanged is skipped.\n\n"
        "  smelt seed\n"
        "  smelt seed --select raw.users --show-results",
    .flags = {SELECTION_FLAGS, SHOW_FLAGS, BUILD_FLAGS, PROJECT_FLAGS},
    .run = run,
};
