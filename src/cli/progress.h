/* Shows a run as it goes: a line for each node, and a summary. */
#pragma once

#include "cli/console.h"
#include "run/run.h"

typedef struct {
    RunObserver observer;
    Console *console;
    const Project *project;
    unsigned done, total;
    int name_width;
    bool shows_sql;
    bool shows_lines;         /* for nodes that succeed */
    const char *shows_sql_of; /* the name of a node whose SQL is printed in any case, or NULL */
} Progress;

Progress progress_new(Console *console, const Project *project);
void progress_expect(Progress *progress, const GPtrArray *nodes);
void progress_summary(Progress *progress, const RunReport *report);
