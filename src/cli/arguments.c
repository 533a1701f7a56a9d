#include "cli/arguments.h"

#include "base/text.h"
#include "cli/dbt_flags.h"

#include <getopt.h>
#include <string.h>

#define COMMAND(name) extern const Command command_##name;
#include "commands.inc"
#undef COMMAND

const Command *const COMMANDS[] = {
#define COMMAND(name) &command_##name,
#include "commands.inc" // NOLINT(readability-duplicate-include)
    NULL,
};

/* What getopt returns for an argument, and for the first flag's long names. */
enum { PLAIN_WORD = 1, FIRST_FLAG = 256 };

static void add_flags(GPtrArray *flags, const Flag *set) {
    for (const Flag *flag = set; flag && flag->name; flag++)
        g_ptr_array_add(flags, (Flag *)flag);
}

GPtrArray *arguments_flags(const Command *command, Arena *arena) {
    GPtrArray *flags = arena_list(arena);
    for (int set = 0; set < FLAG_SET_LIMIT; set++)
        add_flags(flags, command->flags[set]);
    for (int set = 0; set < FLAG_SET_LIMIT; set++)
        add_flags(flags, dbt_flags_beside(command->flags[set]));
    add_flags(flags, COMMON_FLAGS);
    return flags;
}

static const Command *command_named(const char *name) {
    for (const Command *const *command = COMMANDS; *command; command++)
        if (strcmp((*command)->name, name) == 0 || g_strcmp0((*command)->alias, name) == 0)
            return *command;
    return NULL;
}

static bool takes_value(const Command *command, const char *word, Arena *arena) {
    LIST_EACH (Flag, flag, word[0] == '-' ? arguments_flags(command, arena) : NULL)
        if (word[1] == '-' ? strcmp(word + 2, flag->name) == 0
                           : word[1] == flag->letter && !word[2])
            return flag->kind != FLAG_SWITCH;
    return false;
}

/* Commands of dbt's that smelt lacks, and what comes nearest. */
static const char *const MISSING[][2] = {
    {"retry",
     "run `smelt build --state target --select result:error+ result:fail+ result:skipped`"},
    {"clone", "`--defer --state DIR` reads another environment's tables without copying them"},
    {"source", "smelt does not check the freshness of sources"},
};

static void report_unknown_command(Invocation *invocation, const char *word) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Command *const *command = COMMANDS; *command; command++)
        g_ptr_array_add(names, (char *)(*command)->name);
    Diagnostic *error = diag_error(&invocation->diags, NO_SPAN, "unknown command \"%s\"", word);
    diag_hint(error, "`smelt --help` lists the commands");
    diag_suggest(error, word, names);
    for (size_t i = 0; i < G_N_ELEMENTS(MISSING); i++)
        if (strcmp(word, MISSING[i][0]) == 0)
            diag_hint(error, "%s", MISSING[i][1]);
}

/* Flags may stand before the command. Returns its position, 0 if there is none, or -1. */
static int find_command(Invocation *invocation, int count, char **words) {
    for (int i = 1; i < count; i++) {
        const Command *command = command_named(words[i]);
        if (command && !takes_value(command, words[i - 1], invocation->arena)) {
            invocation->command = command;
            return i;
        }
        if (words[i][0] != '-' && words[i - 1][0] != '-' && strcmp(words[i], "help") != 0) {
            report_unknown_command(invocation, words[i]);
            return -1;
        }
    }
    return 0;
}

/* The flags as getopt wants them. A long name's value is FIRST_FLAG plus twice its flag's index,
 * plus one for the negative of a switch. */
typedef struct {
    GPtrArray *flags;
    GArray *names; /* of struct option */
    GString *letters;
} Syntax;

static void add_name(Syntax *syntax, const char *name, int has_value, int value) {
    g_array_append_val(syntax->names, ((struct option){name, has_value, NULL, value}));
}

static void describe_flags(Syntax *syntax, Arena *arena) {
    for (unsigned i = 0; i < syntax->flags->len; i++) {
        const Flag *flag = syntax->flags->pdata[i];
        int has_value = flag->kind == FLAG_SWITCH ? no_argument : required_argument,
            value = FIRST_FLAG + 2 * (int)i;
        char **aliases = arena_adopt(arena, g_strsplit(flag->alias ? flag->alias : "", " ", 0),
                                     (GDestroyNotify)g_strfreev);
        add_name(syntax, flag->name, has_value, value);
        for (; *aliases; aliases++)
            add_name(syntax, *aliases, has_value, value);
        if (flag->kind == FLAG_SWITCH)
            add_name(syntax, arena_printf(arena, "no-%s", flag->name), no_argument, value + 1);
        if (flag->letter)
            g_string_append_printf(syntax->letters, "%c%s", flag->letter, has_value ? ":" : "");
    }
}

static const Flag *flag_for(const Syntax *syntax, int code) {
    if (code >= FIRST_FLAG)
        return syntax->flags->pdata[(code - FIRST_FLAG) / 2];
    LIST_EACH (Flag, flag, syntax->flags)
        if (flag->letter == code)
            return flag;
    return NULL;
}

static void set_flag(Invocation *invocation, const Flag *flag, const char *value) {
    const char *earlier = flag->kind == FLAG_WORDS ? invocation_flag(invocation, flag->name) : NULL;
    g_hash_table_insert(invocation->flags, (char *)flag->name,
                        earlier ? g_strconcat(earlier, " ", value, NULL) : g_strdup(value));
}

static bool report_bad_flag(Invocation *invocation, const Syntax *syntax, int code,
                            const char *word) {
    Arena *arena = invocation->arena;
    /* Without its value, which could be a secret. */
    word = optopt > 0 && optopt < FIRST_FLAG ? arena_printf(arena, "-%c", optopt)
                                             : arena_strndup(arena, word, strcspn(word, "="));
    if (code == ':' || optopt >= FIRST_FLAG)
        return diag_fail(&invocation->diags, NO_SPAN, "%s %s", word,
                         code == ':' ? "needs a value" : "takes no value");
    GPtrArray *names = arena_list(arena);
    LIST_EACH (Flag, flag, syntax->flags)
        g_ptr_array_add(names, arena_printf(arena, "--%s", flag->name));
    Diagnostic *error = diag_error(&invocation->diags, NO_SPAN, "`smelt %s` has no flag %s",
                                   invocation->command->name, word);
    diag_hint(error, "`smelt %s --help` lists its flags", invocation->command->name);
    diag_suggest(error, word, names);
    return false;
}

/* getopt_long, except that a name cut short is no flag: it could come to mean another one. */
static int next_flag(const Syntax *syntax, int count, char **words, const char **word) {
    const struct option *names = (const struct option *)syntax->names->data;
    int index = -1;
    *word = words[optind];
    int code = getopt_long(count, words, syntax->letters->str, names, &index);
    if (index < 0 || strcspn(*word, "=") == strlen("--") + strlen(names[index].name))
        return code;
    optopt = 0;
    return '?';
}

static bool read_words(Invocation *invocation, int count, char **words, int command_position) {
    g_autoptr(GArray) names = g_array_new(TRUE, TRUE, sizeof(struct option));
    g_autoptr(GString) letters = g_string_new("-:");
    Syntax syntax = {arguments_flags(invocation->command, invocation->arena), names, letters};
    describe_flags(&syntax, invocation->arena);
    const Flag *last = NULL;
    const char *word;
    for (int code; (code = next_flag(&syntax, count, words, &word)) != -1;) {
        if (code == PLAIN_WORD && optind - 1 <= command_position)
            last = NULL;
        else if (code == PLAIN_WORD && last && last->kind == FLAG_WORDS)
            set_flag(invocation, last, optarg);
        else if (code == PLAIN_WORD)
            g_ptr_array_add(invocation->arguments, optarg);
        else if ((last = flag_for(&syntax, code)))
            set_flag(invocation, last,
                     optarg                           ? optarg
                     : code >= FIRST_FLAG && code % 2 ? "false"
                                                      : "true");
        else
            return report_bad_flag(invocation, &syntax, code, word);
    }
    for (int i = MAX(optind, command_position + 1); i < count; i++)
        g_ptr_array_add(invocation->arguments, words[i]);
    return true;
}

static bool check_arguments(Invocation *invocation) {
    const Command *command = invocation->command;
    unsigned count = invocation->arguments->len;
    if (count < command->min_arguments)
        return diag_fail(&invocation->diags, NO_SPAN, "`smelt %s` needs %s", command->name,
                         command->arguments);
    if (count <= command->max_arguments)
        return true;
    const char *extra = invocation->arguments->pdata[command->max_arguments];
    Diagnostic *error =
        diag_error(&invocation->diags, NO_SPAN, "unexpected argument \"%s\"", extra);
    if (takes_value(command, "--select", invocation->arena))
        diag_hint(error, "to pick nodes, write --select %s", extra);
    return false;
}

bool arguments_parse(Invocation *invocation, int count, char **words) {
    int position = find_command(invocation, count, words);
    if (position <= 0)
        return position == 0;
    if (strcmp(words[1], "help") == 0)
        set_flag(invocation, &(Flag){.name = "help"}, "true");
    return read_words(invocation, count, words, position) &&
           (invocation_switch(invocation, "help") || check_arguments(invocation));
}
