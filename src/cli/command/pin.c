#include "review/pin.h"
#include "base/interrupt.h"
#include "cli/command.h"

static int run(Invocation *invocation) {
    const Project *project = invocation_project(invocation);
    const GPtrArray *seeds = project ? invocation_named(invocation, KIND(NODE_SEED)) : NULL;
    if (!seeds)
        return EXIT_USAGE;
    Console *console = &invocation->console;
    if (seeds->len == 0)
        console_aside(console, STYLE_PLAIN, "Nothing to do: there are no seeds here.\n");
    bool ok = true;
    LIST_EACH (const Node, seed, seeds) {
        if (interrupt_raised())
            break;
        if (invocation->arguments->len == 0 && pin_exists(project, seed))
            console_print(console, STYLE_DIM, "kept   %s\n", seed->sidecar_path);
        else if (pin_write(project, seed, &invocation->diags))
            console_print(console, STYLE_PLAIN, "wrote  %s\n", seed->sidecar_path);
        ok &= invocation_report(invocation);
    }
    return ok ? 0 : EXIT_FAILED;
}

const Command command_pin = {
    .name = "pin",
    .arguments = "[NAME]...",
    .max_arguments = UINT_MAX,
    .summary = "Write sidecars that pin the types of seeds",
    .description =
        "Reads every row of each seed, and writes its columns' types to a .yml file beside it, so\n"
        "that a later edit cannot change them. A sidecar that exists is never overwritten.\n\n"
        "  smelt pin\n"
        "  smelt pin raw.users",
    .flags = {SELECTION_FLAGS, PROJECT_FLAGS},
    .run = run,
    .offline = true,
};
