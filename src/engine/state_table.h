/* State for engines with transactions: the table _smelt_state in each schema, with a row for each
 * relation that smelt made there. Its format version is a column of each row. */
#pragma once

#include "engine/engine.h"

#define STATE_TABLE "_smelt_state"

bool state_table_create(Session *session, Relation schema, Diagnostics *diags);
/* If `entries`, a list of CatalogEntry, holds the state table: removes that entry and fills in the
 * state of the others. */
bool state_table_read(Session *session, Relation schema, Arena *arena, GPtrArray *entries,
                      Diagnostics *diags);
/* Forgets the relations that no longer exist, so that a stranger's table of the same name is not
 * taken for smelt's later. Part of `prepare`; `entries` is what `list` gives. */
bool state_table_prune(Session *session, Relation schema, const GPtrArray *entries,
                       Diagnostics *diags);
/* Stores `state`, unless it is NULL or equals `old_state`. An `old_state` of NULL means that the
 * relation has no row; one that is not known may be given as "". */
bool state_table_write(Session *session, Relation relation, const char *old_state,
                       const char *state, Diagnostics *diags);
