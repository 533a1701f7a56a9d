#include "cli/running.h"

static int run(Invocation *invocation) {
    return running_main(invocation, KIND(NODE_SNAPSHOT), RUNNING_BUILDS);
}

const Command command_snapshot = {
    .name = "snapshot",
    .summary = "Bring a dbt project's snapshots up to date",
    .description =
        "Records in each snapshot table the rows that have changed since the last time.\n\n"
        "  smelt snapshot --select orders_snapshot",
    .flags = {SELECTION_FLAGS, BUILD_FLAGS, PROJECT_FLAGS},
    .run = run,
};
