/* Which relations the user's own SQL may have made, dropped or renamed, and when. Listing a schema
 * anew after every hook would make a run's time grow with the square of its size. */
#pragma once

#include "base/arena.h"

/* Stands for SQL whose text is not at hand. */
#define UNKNOWN_SQL "CALL unknown()"

/* Times count the calls of doubts_add. */
typedef struct {
    Arena *arena;
    unsigned now;
    unsigned of_all;     /* when SQL last ran that may have changed relations it does not name */
    GHashTable *of_word; /* a word in lower case -> when SQL that changes names last held it */
} Doubts;

Doubts doubts_new(Arena *arena);
/* Takes note that `sql` has run. */
void doubts_add(Doubts *doubts, const char *sql);
/* When SQL that changes names last seemed to mention `name`; 0 for never. */
unsigned doubts_of_name(const Doubts *doubts, const char *name);
