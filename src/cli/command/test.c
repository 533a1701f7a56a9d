#include "cli/running.h"

static int run(Invocation *invocation) {
    return running_main(invocation, TEST_KINDS, RUNNING_BUILDS);
}

const Command command_test = {
    .name = "test",
    .summary = "Run unit tests and data tests",
    .description =
        "Runs unit tests on their mock inputs, and data tests on what the target holds.\n"
        "Selecting a seed or a model selects its tests.\n\n"
        "  smelt test\n"
        "  smelt test --select marts.revenue\n"
        "  smelt test --select test_type:unit",
    .flags = {SELECTION_FLAGS, BUILD_FLAGS, PROJECT_FLAGS},
    .run = run,
};
