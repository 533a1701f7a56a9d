#include "cli/running.h"

static int run(Invocation *invocation) {
    return running_main(invocation, ALL_KINDS, RUNNING_BUILDS);
}

const Command command_build = {
    .name = "build",
    .summary = "Load seeds, build models and run tests, in dependency order",
    .description =
        "Loads seeds, builds models and snapshots, and runs their tests. A failure leaves the\n"
        "old table whole, and skips only what depends on it.\n\n"
        "  smelt build\n"
        "  smelt build --select +marts.revenue --target prod",
    .flags = {SELECTION_FLAGS, SHOW_FLAGS, BUILD_FLAGS, RANGE_FLAGS, PROJECT_FLAGS},
    .run = run,
};
