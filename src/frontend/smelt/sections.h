/* Cuts a SQL file into sections, and each of those into YAML and SQL. */
#pragma once

#include "base/diagnostic.h"

typedef struct {
    Span name; /* in its `--- name: NAME ---` line; NO_SPAN for what stands before the first */
    Span yaml; /* or NO_SPAN */
    Span sql;
} Section;

/* The section that starts `rest`. Its SQL still runs to the end of that text, since where it ends
 * depends on how strings are read, and so on the YAML. */
Section section_open(Span rest, Diagnostics *diags);
/* Ends the SQL before the next section, and returns the text from there on. */
Span section_close(Section *section, bool backslash_escapes);
