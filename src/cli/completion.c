#include "cli/completion.h"

#include "base/embedded.h"
#include "cli/arguments.h"

static void append_fish(GString *out, const Command *command, const GPtrArray *flags) {
    g_autofree char *summary = g_shell_quote(command->summary);
    g_string_append_printf(out, "complete -c smelt -f -n __fish_use_subcommand -a %s -d %s\n",
                           command->name, summary);
    LIST_EACH (Flag, flag, flags) {
        if (!flag->help)
            continue;
        g_autofree char *help = g_shell_quote(flag->help);
        g_string_append_printf(
            out, "complete -c smelt -n '__fish_seen_subcommand_from %s' -l %s%s -d %s\n",
            command->name, flag->name, flag->kind == FLAG_SWITCH ? "" : " -r", help);
    }
}

/* One arm of the script's `case`. */
static void append_bash(GString *out, const Command *command, const GPtrArray *flags) {
    g_string_append_printf(out, "    %s) words='", command->name);
    LIST_EACH (Flag, flag, flags)
        if (flag->help)
            g_string_append_printf(out, " --%s", flag->name);
    g_string_append(out, "' ;;\n");
}

void completion_append(GString *out, Shell shell) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) names = g_string_new(NULL), cases = g_string_new(NULL);
    for (const Command *const *command = COMMANDS; *command; command++) {
        g_string_append_printf(names, " %s", (*command)->name);
        (shell == SHELL_FISH ? append_fish : append_bash)(cases, *command,
                                                          arguments_flags(*command, arena));
    }
    if (shell == SHELL_ZSH)
        g_string_append(out, "#compdef smelt\nautoload -U +X bashcompinit && bashcompinit\n");
    g_string_append(
        out,
        embedded_file(shell == SHELL_FISH ? "cli/completion.fish" : "cli/completion.bash")->text);
    g_string_replace(out, "@COMMANDS@", names->str, 1);
    g_string_replace(out, "@FLAGS@\n", cases->str, 1);
}

static void append_roff(GString *out, const char *text) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "\n", "\n\\&", 0);
    g_string_append_printf(out, "\\&%s\n", escaped->str);
}

static void append_manual_section(GString *out, const Command *command, Arena *arena) {
    g_string_append_printf(out, ".SS smelt %s %s\n", command->name,
                           command->arguments ? command->arguments : "");
    append_roff(g_string_append(out, ".nf\n"),
                command->description ? command->description : command->summary);
    g_string_append(out, ".fi\n");
    LIST_EACH (Flag, flag, arguments_flags(command, arena)) {
        if (!flag->help)
            continue;
        append_roff(
            g_string_append(out, ".TP\n.B "),
            arena_printf(arena, "--%s %s", flag->name, flag->value_name ? flag->value_name : ""));
        append_roff(out, flag->help);
    }
}

void manual_append(GString *out) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) sections = g_string_new(NULL);
    for (const Command *const *command = COMMANDS; *command; command++)
        append_manual_section(sections, *command, arena);
    g_string_append(out, embedded_file("cli/manual.roff")->text);
    g_string_replace(out, "@VERSION@", SMELT_VERSION, 1);
    g_string_replace(out, "@COMMANDS@\n", sections->str, 1);
}
