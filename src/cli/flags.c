/* The flags that commands share. */
#include "cli/command.h"

const Flag COMMON_FLAGS[] = {
    {"verbose", 'v', FLAG_SWITCH, NULL, "Also print the SQL of each node", NULL},
    {"quiet", 'q', FLAG_SWITCH, NULL, "Print only failures, and results that were asked for", NULL},
    {"help", 'h', FLAG_SWITCH, NULL, "Show this help", NULL},
    {0},
};

const Flag PROJECT_FLAGS[] = {
    {"project-dir", 0, FLAG_VALUE, "DIR", "The project; by default the nearest at or above here",
     NULL},
    {"target", 't', FLAG_VALUE, "NAME", "The target; by default \"dev\", or the only one", NULL},
    {"database", 0, FLAG_VALUE, "FILE", "Use this DuckDB file in place of the target's", NULL},
    {"threads", 0, FLAG_VALUE, "N", "How many nodes are worked on at once", NULL},
    {"warn-error", 0, FLAG_SWITCH, NULL, "Treat warnings as errors", NULL},
    {0},
};

const Flag SELECTION_FLAGS[] = {
    {"select", 's', FLAG_WORDS, "SELECTOR",
     "Only these nodes: orders, +orders, tag:daily, path:marts", NULL},
    {"select", 'm', FLAG_WORDS, "SELECTOR", NULL, "models model"},
    {"exclude", 0, FLAG_WORDS, "SELECTOR", "Leave these nodes out", NULL},
    {"resource-type", 0, FLAG_WORDS, "KIND", "Only nodes of these kinds: seed, model, test ...",
     "resource-types"},
    {"exclude-resource-type", 0, FLAG_WORDS, "KIND", NULL, "exclude-resource-types"},
    {"indirect-selection", 0, FLAG_VALUE, "MODE",
     "When tests come along: eager, buildable, cautious, empty", NULL},
    {0},
};

const Flag BUILD_FLAGS[] = {
    {"full-refresh", 'f', FLAG_SWITCH, NULL, "Rebuild incremental models and unchanged seeds",
     NULL},
    {"adopt", 0, FLAG_SWITCH, NULL, "Replace tables and views that smelt did not create", NULL},
    {"fail-fast", 'x', FLAG_SWITCH, NULL, "Start nothing more after the first failure", NULL},
    {0},
};

const Flag RANGE_FLAGS[] = {
    {"event-time-start", 0, FLAG_VALUE, "TIME",
     "Rebuild incremental partitions from here (also --start)", "start"},
    {"event-time-end", 0, FLAG_VALUE, "TIME", "... and up to, not including, here (also --end)",
     "end"},
    {"keep-history", 0, FLAG_SWITCH, NULL, "Keep an incremental table whose definition has changed",
     NULL},
    {0},
};

const Flag FORMAT_FLAGS[] = {
    {"format", 0, FLAG_VALUE, "FORMAT", "table, json or csv", NULL},
    {0},
};
