/* Reads the command line, and explains it. */
#pragma once

#include "cli/command.h"

/* Every flag of a command, in the order of its help. */
GPtrArray *arguments_flags(const Command *command, Arena *arena);

/* Fills in the invocation's command, flags and arguments. The command stays NULL if none is named.
 */
bool arguments_parse(Invocation *invocation, int count, char **words);

/* Prints the help of a command, or for NULL, of the program. */
void help_print(Console *console, const Command *command);
