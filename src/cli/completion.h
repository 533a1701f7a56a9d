/* Text for other programs, made from the commands' own descriptions. */
#pragma once

#include "cli/command.h"

typedef enum { SHELL_BASH, SHELL_ZSH, SHELL_FISH } Shell;

void completion_append(GString *out, Shell shell);
/* The manual page, in roff. */
void manual_append(GString *out);
