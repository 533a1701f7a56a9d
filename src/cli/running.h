/* What the commands that run nodes have in common. */
#pragma once

#include "cli/command.h"

typedef enum {
    RUNNING_BUILDS,
    RUNNING_COMPILES, /* writes the SQL under the target folder */
    RUNNING_PRINTS,   /* and prints it */
} RunningMode;

/* The flags that print seeds' rows. */
extern const Flag SHOW_FLAGS[];

/* Loads the project, and runs the selected nodes of `kinds`. Returns the exit code. */
int running_main(Invocation *invocation, NodeKinds kinds, RunningMode mode);
