/* Notices changes to a project's files, since not every editor reports them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Watcher Watcher;

/* Watches the folders below `root`, bar hidden and generated ones. Where the system has no watches
 * left to give, it notices less or nothing. */
Watcher *watcher_new(const char *root);
void watcher_free(Watcher *watcher);

/* Readable when there is news. May be -1. */
int watcher_descriptor(const Watcher *watcher);

/* Takes the news, without waiting, and says whether the project may have changed. New contents of
 * a file whose absolute path is a key of `open` are no news. */
bool watcher_read(Watcher *watcher, GHashTable *open);
