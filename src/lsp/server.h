/* The language server, after LSP 3.17.
 *
 * One thread reads messages and answers them from a snapshot of each project. An edit to a SQL file
 * is laid over that snapshot as a draft, at a cost that depends on the file alone. After a pause,
 * unless the edit leaves the file's columns and references as they were, another thread loads and
 * checks the whole project, and its snapshot takes over. Only that thread ever reads a large seed
 * or waits long for the binder. */
#pragma once

#include "analysis/draft.h"
#include "base/json.h"
#include "lsp/watcher.h"

/* Serves one editor until it says to exit, or goes away. True if it asked for a shutdown first. */
bool lsp_serve(int input, int output, const LoadOptions *options);

/* A project as it was at one moment. */
typedef struct {
    Workspace *workspace;
    Project *project;
    Analysis *analysis;
    Diagnostics diags;
} Snapshot;

typedef struct Server Server;
typedef struct Check Check;

/* A project that the editor has open. */
typedef struct {
    Server *server;
    char *root;
    Watcher *watcher;
    AnalysisCache *cache;
    Snapshot *snapshot;   /* or NULL, before the first is needed */
    bool outdated;        /* files have changed on disk since the snapshot */
    GThreadPool *retired; /* frees old snapshots */
    Check *check;         /* the one under way, or NULL */
    int64_t check_due;    /* the monotonic time for the next check, or 0 if none is needed */
    const struct Document
        *sole_change; /* the one document whose edits are all that the check is due for, or NULL */
    GHashTable *published; /* a path -> what was last sent for it, if that had any diagnostics */
} Folder;

/* How much of a document's text its folder's snapshot has taken in. */
typedef enum { SEEN_NONE, SEEN_ALONE /* other files do not see it yet */, SEEN_FULLY } Seen;

/* A file that the editor has open. */
typedef struct Document {
    char *uri;
    Folder *folder; /* or NULL, outside any project */
    char *path;     /* relative to that folder */
    char *text;     /* an atomic rc box that never changes, so a check can share it */
    json_int_t version;
    Seen seen;
    bool undrafted;  /* folder_report has not had this version */
    bool unreported; /* the editor has had no diagnostics for this version */
} Document;

struct Server {
    int output;
    int check_done; /* an eventfd that a check writes to at its end */
    Arena *arena;
    LoadOptions options;
    json_t *capabilities;  /* the editor's; NULL before `initialize` */
    GPtrArray *folders;    /* of Folder */
    GHashTable *documents; /* an absolute path -> Document */
    bool shut_down, exited;
};

/* Sends a message, taking over `message`, which lacks only its "jsonrpc". */
void server_send(Server *server, json_t *message);
/* What the editor said at a path of keys in its capabilities, ending in NULL; or NULL. */
const json_t *server_capability(const Server *server, ...) G_GNUC_NULL_TERMINATED;
/* Whether a JSON array holds the string. */
bool server_lists(const json_t *list, const char *text);
/* The absolute path that the "uri" of `object` names, or NULL. The caller frees it. */
char *server_path(const json_t *object);

/* The project that holds an absolute path, opened if need be; or NULL. */
Folder *folder_find(Server *server, const char *path);
void folder_free(Folder *folder);
/* Closes the projects at or below an absolute path, except those with a document open. */
void folder_close_below(Server *server, const char *path);
/* A new reference to the URI of a project's file, spelled as the editor spells it. */
json_t *folder_uri(const Folder *folder, const char *path);
/* The open document at a project's path, or NULL. */
Document *folder_document(const Folder *folder, const char *path);
/* Has the project checked again after a pause. */
void folder_recheck(Folder *folder);
/* The same, when the snapshot is known to be behind. */
void folder_outdate(Folder *folder);
/* The same, for a change to a document that a draft may be able to cover. */
void folder_edit(Document *document);
/* A snapshot that shows every change so far, except what `focus`, which may be NULL, does to other
 * files. Any earlier snapshot may die. */
Snapshot *folder_snapshot(Folder *folder, Document *focus);
/* Publishes the diagnostics of an edited document, if its draft can give them. */
void folder_report(Document *document);
/* Ends a check that is done, and starts one that is due. True if a new snapshot has taken over. */
bool folder_advance(Folder *folder);

/* The diagnostics by path, each an array as the protocol has it. Any thread may call. */
GHashTable *publish_prepare(const Snapshot *snapshot, const Diagnostics *diags);
/* Sends a file's diagnostics, which may be NULL for none, unless the editor has them already. */
void publish_file(Folder *folder, const char *path, json_t *list);
/* The same for every file of the project. */
void publish_all(Folder *folder, GHashTable *by_path);

/* The notifications about files. */
void sync_open(Server *server, const json_t *params);
void sync_change(Server *server, const json_t *params);
void sync_save(Server *server, const json_t *params);
void sync_close(Server *server, const json_t *params);
void sync_disk(Server *server, const json_t *params);
void document_free(Document *document);
