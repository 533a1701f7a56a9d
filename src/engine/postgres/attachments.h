/* What hangs on a relation, read as SQL that can take it off and put it back. */
#pragma once

#include "engine/postgres/pg.h"

/* Grants, comments, constraints, indexes, triggers, policies and the like. */
typedef struct Attachments Attachments;

typedef enum {
    ATTACHED_REFERENCES = 1, /* foreign keys that lead to the relation */
    ATTACHED_OBJECTS = 2,    /* whatever else has a name, and what only a hook can make again */
    ATTACHED_PROPERTIES = 4, /* owner, grants, comments, defaults and switches */
    ATTACHED_ALL = 7,
} AttachedKinds;

/* Reads those of `relation`, an SQL name, for a successor of the kind `word`. If `may_drop`, an
 * index or constraint that does not suit the successor's columns is left off, with a note. */
Attachments *attachments_read(Session *session, const char *relation, const char *word,
                              bool may_drop, Diagnostics *diags);
/* Accepts NULL. */
void attachments_free(Attachments *attachments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attachments, attachments_free)

/* Those whose label is within `labels` will be taken off like the rest, and not put back. */
void attachments_give_up(Attachments *attachments, const char *labels);
/* Fails, naming it, if something could not be put on a new relation whatever its columns. */
bool attachments_check_movable(const Attachments *attachments, Diagnostics *diags);
bool attachments_remove(Session *session, const Attachments *attachments, AttachedKinds kinds,
                        Diagnostics *diags);
/* Puts back those that the relation now lacks, or fails and names one that no longer fits. */
bool attachments_restore(Session *session, const Attachments *attachments, AttachedKinds kinds,
                         Diagnostics *diags);

/* Runs `sql` in a savepoint. If it does not suit the columns or the kind of a relation, it is
 * undone and `misfit` is the server's reason, else NULL. Any other error fails the call. */
bool pg_try(Session *session, const char *sql, Arena *arena, const char **misfit,
            Diagnostics *diags);

/* dependents.c */

/* The views that read a relation, while they are dropped. */
typedef struct Dependents Dependents;

Dependents *dependents_drop(Session *session, const Replacement *replacement, Diagnostics *diags);
/* Accepts NULL. */
void dependents_free(Dependents *dependents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dependents, dependents_free)
/* Makes them again over the new relation. One that does not fit is left for another call, or at the
 * last try fails it by name. */
bool dependents_restore(Session *session, Dependents *dependents, bool is_last_try,
                        Diagnostics *diags);
