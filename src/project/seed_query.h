/* An ephemeral seed as SQL. */
#pragma once

#include "project/compile.h"

/* A query that gives the rows of compilation->node, with its types. NULL on error. */
MappedText *seed_query(Compilation *compilation);
