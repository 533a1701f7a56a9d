/* The text of --help, made from the commands' own descriptions. */
#include "cli/arguments.h"

static void print_commands(Console *console) {
    console_print(
        console, STYLE_PLAIN,
        "smelt loads CSV seeds, and builds and tests SQL models, in smelt and dbt projects.\n\n");
    console_print(console, STYLE_BOLD, "Usage: smelt COMMAND [FLAGS]\n\nCommands:\n");
    for (const Command *const *command = COMMANDS; *command; command++)
        console_print(console, STYLE_PLAIN, "  %-15s%s\n", (*command)->name, (*command)->summary);
    console_print(console, STYLE_PLAIN,
                  "\n`smelt COMMAND --help` says more, and `smelt --version` gives the version.\n"
                  "Start with `smelt init`, or run `smelt build` in a project.\n");
}

static void print_flag(Console *console, const Flag *flag) {
    char letter[] = {'-', flag->letter, ',', '\0'};
    g_autofree char *usage = g_strdup_printf("%3s --%s %s%s", flag->letter ? letter : "",
                                             flag->name, flag->value_name ? flag->value_name : "",
                                             flag->kind == FLAG_WORDS ? "..." : "");
    console_print(console, STYLE_PLAIN, "  %-31s %s\n", usage, flag->help);
}

void help_print(Console *console, const Command *command) {
    if (!command) {
        print_commands(console);
        return;
    }
    console_print(console, STYLE_BOLD, "Usage: smelt %s %s%s[FLAGS]\n\n", command->name,
                  command->arguments ? command->arguments : "", command->arguments ? " " : "");
    g_autofree char *description =
        g_strchomp(g_strdup(command->description ? command->description : command->summary));
    console_print(console, STYLE_PLAIN, "%s\n\n", description);
    console_print(console, STYLE_BOLD, "Flags:\n");
    g_autoptr(Arena) arena = arena_new();
    LIST_EACH (Flag, flag, arguments_flags(command, arena))
        if (flag->help)
            print_flag(console, flag);
}
