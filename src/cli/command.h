/* What a command is, and what every command can ask for. The file cli/command/NAME.c defines
 * `const Command command_NAME`; the build makes the list. */
#pragma once

#include "cli/table.h"
#include "project/select.h"

enum { EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_INTERRUPTED = 130 };

typedef enum {
    FLAG_SWITCH, /* --name; --no-name says the opposite */
    FLAG_VALUE,
    FLAG_WORDS, /* takes every word up to the next flag, may be repeated, and joins them by spaces
                 */
} FlagKind;

typedef struct {
    const char *name;
    char letter; /* or 0 */
    FlagKind kind;
    const char *value_name;
    const char *help;  /* NULL keeps it out of --help */
    const char *alias; /* other long names, apart by spaces, or NULL */
} Flag;

/* Sets of flags that commands share. Each ends with a flag that has no name. */
extern const Flag PROJECT_FLAGS[], SELECTION_FLAGS[], BUILD_FLAGS[], RANGE_FLAGS[], FORMAT_FLAGS[];

/* Every command has these. */
extern const Flag COMMON_FLAGS[];

typedef struct Invocation Invocation;

enum { FLAG_SET_LIMIT = 6 };

typedef struct {
    const char *name;
    const char *alias;     /* or NULL */
    const char *arguments; /* "NAME", "[DIR]", or NULL */
    unsigned min_arguments, max_arguments;
    const char *summary;     /* one line for the list of commands */
    const char *description; /* for --help, with examples */
    const Flag *flags[FLAG_SET_LIMIT];
    int (*run)(Invocation *invocation); /* returns the exit code */
    bool offline;                       /* it opens no target */
} Command;

/* Every command, by name, ending in NULL. */
extern const Command *const COMMANDS[];

struct Invocation {
    const Command *command;
    GPtrArray *arguments;
    GHashTable *flags; /* as in LoadOptions */
    Console console;
    Arena *arena;      /* lives until the command ends */
    Diagnostics diags; /* printed when the command returns, or by invocation_report */
    Workspace *workspace;
    Project *project;
    bool offline; /* this time, the command opens no target */
};

/* The flag's value, or NULL. */
const char *invocation_flag(const Invocation *invocation, const char *name);
bool invocation_switch(const Invocation *invocation, const char *name);
/* These fail, with an error, on a value that makes no sense. An absent flag leaves `out` alone. */
bool invocation_number(Invocation *invocation, const char *name, int64_t *out);
/* The index of the flag's value in `choices`, which ends in NULL. */
bool invocation_choice(Invocation *invocation, const char *name, const char *const *choices,
                       int *out);
bool invocation_format(Invocation *invocation, Format *out);

/* Finds the project's folder. NULL on error. */
Workspace *invocation_workspace(Invocation *invocation);
LoadOptions invocation_load_options(const Invocation *invocation);
/* Loads the project. NULL if it has errors, or warnings under --warn-error. */
Project *invocation_project(Invocation *invocation);
/* The nodes of `kinds` that the selection flags pick, in the invocation's arena. NULL on error. */
GPtrArray *invocation_select(Invocation *invocation, NodeKinds kinds);
/* The same for the nodes that the arguments name, if there are any. */
GPtrArray *invocation_named(Invocation *invocation, NodeKinds kinds);
/* A loose node for SQL from the command line, once the project is loaded. NULL on error. */
const Node *invocation_query(Invocation *invocation, const char *sql);
/* Prints and forgets the diagnostics so far. False if they hold an error, or a warning under
 * --warn-error. */
bool invocation_report(Invocation *invocation);
