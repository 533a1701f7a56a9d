/* The flag that Ctrl-C raises: the program's only mutable global. */
#pragma once

#include "base/diagnostic.h"

/* Safe in a signal handler. */
void interrupt_raise(void);
bool interrupt_raised(void);
/* For long loops: fails, with an error, once the flag is up. */
bool interrupt_check(Diagnostics *diags);
