/* Compiles a regular expression that is written for Python. */
#pragma once

#include "jinja/object.h"

typedef enum { ANYWHERE, AT_START, WHOLE } Anchor;

/* The flag that is called, say, "I" or "IGNORECASE"; or ABSENT. */
Value re_flag(const char *name);
/* NULL on error. */
GRegex *re_compile(Render *render, const char *source, int64_t flags, Anchor anchor);
