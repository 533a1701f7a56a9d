/* The open databases of one command, and what their schemas hold. Threads may share it. */
#pragma once

#include "project/project.h"

typedef struct Connections Connections;

Connections *connections_new(const Project *project, EngineAccess access);
/* Closes every session and engine. Nothing may be used afterwards but connections_free. */
bool connections_close(Connections *connections, Diagnostics *diags);
/* Closes too, if that has not been done. */
void connections_free(Connections *connections);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Connections, connections_free)

/* The session that belongs to `worker` on `target`, opened on first use. Ctrl-C interrupts it. */
Session *connections_session(Connections *connections, const Target *target, unsigned worker,
                             Diagnostics *diags);
/* The same on an empty in-memory database, for a target whose dialect is embedded. */
Session *connections_scratch(Connections *connections, const Target *target, unsigned worker,
                             Diagnostics *diags);

/* These two do nothing where the engine has no transactions. */
bool connections_begin(Session *session, Diagnostics *diags);
/* Commits if `ok`, and otherwise rolls back. Returns whether the work stands. After a failure the
 * session may be gone, so that the next request opens another. */
bool connections_end(Connections *connections, Session *session, bool ok, Diagnostics *diags);

/* Readies the schema of `relation` for writing, once. */
bool connections_prepare(Connections *connections, Session *session, Relation relation,
                         bool stores_state, Diagnostics *diags);
/* What has the name of `relation` now. Each schema is listed once. The entry's strings live as
 * long as `connections`. */
bool connections_lookup(Connections *connections, Session *session, Relation relation,
                        CatalogEntry *out, Diagnostics *diags);
/* Records a committed change. */
void connections_remember(Connections *connections, const Target *target, Relation relation,
                          RelationKind kind, const char *state);
/* After the user's own `sql`: stops trusting what is known of indexes and the like, and of the
 * relations that it may have made, dropped or renamed. */
void connections_doubt(Connections *connections, const char *sql);
