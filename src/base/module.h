/* The parts of smelt that need a large library are modules, loaded on first use and kept. */
#pragma once

#include "base/diagnostic.h"

/* The address of `symbol` in the module `name`, or NULL with an error. */
void *module_symbol(const char *name, const char *symbol, Diagnostics *diags);
