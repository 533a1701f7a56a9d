/* A process that answers requests. Each is a line of JSON on its standard input, which is a socket,
 * and it writes the answer back to that in the same form. Its standard output is discarded. */
#pragma once

#include "base/json.h"

typedef struct Child Child;

/* Runs `program`, found on PATH, with `words` as its own name and arguments. `folder` may be NULL,
 * for this process's. NULL on error. */
Child *child_start(const char *program, const char *const *words, const char *folder,
                   GError **error);

/* Zero is no limit. */
typedef struct {
    unsigned seconds; /* to wait for an answer */
    int64_t bytes;    /* of resident memory; an rlimit would count what is only reserved */
} ChildLimits;

/* A new reference to the answer. NULL if the child has died, the user has interrupted, or it
 * has passed a limit; then it must be killed. */
json_t *child_ask(Child *child, const json_t *request, ChildLimits limits);

/* Closes the child's input, and waits for it to end. */
void child_finish(Child *child);
/* Ends it at once. */
void child_kill(Child *child);
