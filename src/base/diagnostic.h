/* Errors are data. A function that can fail takes a Diagnostics, adds at least one error to it,
 * and returns false or NULL. Only cli/ and lsp/ print.
 *
 * A message states one fact, starts in lower case, has no full stop and quotes the user's names
 * "like this". Advice goes in the hint. Control characters and secrets are dealt with on output. */
#pragma once

#include "base/source.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct Diagnostic {
    Severity severity;
    Location location;
    char *message;
    char *hint;         /* or NULL */
    long sql_offset;    /* an engine's error: a byte of the SQL it was given, or -1 */
    const char *code;   /* an engine's error: its class, such as "Binder", interned; or NULL */
    GPtrArray *related; /* of Diagnostic: other places that explain this one; or NULL */
} Diagnostic;

/* An ordered list, used by one thread at a time. Every function accepts NULL for a list, which
 * discards what is added, and for a diagnostic. */
typedef struct {
    GPtrArray *items; /* of Diagnostic; NULL while empty */
    unsigned errors, warnings;
    bool second_pass; /* unknown names have been reported before, with suggestions */
} Diagnostics;

void diagnostics_clear(Diagnostics *diags);
/* Declare a list as `g_auto(Diagnostics) diags = {0};`. */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diagnostics, diagnostics_clear)

/* These return the new diagnostic, which the list owns. diag_at takes over `location`. */
Diagnostic *diag_error(Diagnostics *diags, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
Diagnostic *diag_warning(Diagnostics *diags, Span span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
Diagnostic *diag_at(Diagnostics *diags, Severity severity, Location location, const char *format,
                    ...) G_GNUC_PRINTF(4, 5);
/* Adds an error and returns false. */
bool diag_fail(Diagnostics *diags, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);

void diag_hint(Diagnostic *diagnostic, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Whether an unknown name is worth a search of the whole project. One renamed folder can break
 * thousands of references, so only the first few are. */
bool diagnostics_want_suggestions(const Diagnostics *diags);
/* Hints at the string in `candidates` that is nearest to `name`, if one is near. */
void diag_suggest(Diagnostic *diagnostic, const char *name, const GPtrArray *candidates);
void diag_relate(Diagnostic *diagnostic, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);

void diagnostics_copy(Diagnostics *to, const Diagnostics *from);
/* Appends `from` to `to` and leaves it empty. */
void diagnostics_move(Diagnostics *to, Diagnostics *from);
/* Frees `warning`, if the list holds it. */
void diagnostics_drop_warning(Diagnostics *diags, const Diagnostic *warning);
/* NULL when there is no error. */
Diagnostic *diagnostics_first_error(const Diagnostics *diags);

/* Keeps the lines of the file whose path ends in `path` out of the diagnostics so far. For a file
 * in which a mistake may hide which words are passwords. */
void diagnostics_drop_excerpts(Diagnostics *diags, const char *path);
