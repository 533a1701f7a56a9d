#include "cli/completion.h"

#include <string.h>

static int run(Invocation *invocation) {
    const char *const shells[] = {
        [SHELL_BASH] = "bash", [SHELL_ZSH] = "zsh", [SHELL_FISH] = "fish"};
    const char *name = invocation->arguments->pdata[0];
    g_autoptr(GString) text = g_string_new(NULL);
    for (Shell shell = 0; shell < G_N_ELEMENTS(shells); shell++)
        if (strcmp(name, shells[shell]) == 0)
            completion_append(text, shell);
    if (strcmp(name, "man") == 0)
        manual_append(text);
    if (!text->len) {
        diag_error(&invocation->diags, NO_SPAN,
                   "there are completions for bash, zsh and fish, not for \"%s\"", name);
        return EXIT_USAGE;
    }
    console_data(&invocation->console, text, false);
    return 0;
}

const Command command_completions = {
    .name = "completions",
    .arguments = "SHELL",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Print shell completions",
    .description =
        "Prints a script that completes smelt's commands and flags in bash, zsh or fish. For\n"
        "\"man\" it prints the manual page.\n\n"
        "  source <(smelt completions bash)",
    .run = run,
};
