/* A project's folder. Everything that smelt reads from it, seeds apart, and all that it writes
 * there goes through here. Paths are relative to the root, or absolute. */
#pragma once

#include "base/diagnostic.h"
#include "base/secrets.h"

enum { SOURCE_SIZE_LIMIT = 64 << 20 };

typedef struct {
    char *root;          /* absolute */
    GHashTable *unsaved; /* path -> an editor's text, read in place of the file's; owns both */
    Secrets *secrets;
    char *granted; /* a folder outside the root that the user named for output, or NULL */
} Workspace;

Workspace *workspace_new(const char *root);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/* The absolute form of `path`. The caller frees it. */
char *workspace_path(const Workspace *workspace, const char *path);
bool workspace_has(const Workspace *workspace, const char *path);

/* Reads a UTF-8 text file. Threads may read at once. */
Source *workspace_read(const Workspace *workspace, Arena *arena, const char *path,
                       Diagnostics *diags);

/* The paths of the files below `folder`, sorted, each starting with `folder` unless that is ".".
 * Hidden names are left out, links are followed and a loop is an error. A missing folder is empty.
 */
GPtrArray *workspace_list(const Workspace *workspace, Arena *arena, const char *folder,
                          Diagnostics *diags);

/* Fails unless `path`, with its links resolved, lies below the root or in the granted folder. */
bool workspace_check_inside(const Workspace *workspace, const char *path, Diagnostics *diags);

/* Writes a file atomically, with secrets masked, making its folders. It must lie inside the root.
 * A negative length means up to the NUL. Threads may write at once. */
bool workspace_write(const Workspace *workspace, const char *path, const char *text, gssize length,
                     Diagnostics *diags);
/* The same for a large file, as a list of GString that are masked in place and never joined. No
 * secret, and no string of a .json file, may span two of them. */
bool workspace_write_parts(const Workspace *workspace, const char *path, GPtrArray *parts,
                           Diagnostics *diags);
/* The same with no masking, for text that stars would break and that can give nothing away. */
bool workspace_write_verbatim(const Workspace *workspace, const char *path, const char *text,
                              Diagnostics *diags);

/* For a file that something else will write: checks that it lies inside the root and makes its
 * folders. */
bool workspace_make_way(const Workspace *workspace, const char *path, Diagnostics *diags);

/* Removes a file or a whole folder inside the root, following no link. A missing one is fine. */
bool workspace_remove(const Workspace *workspace, const char *path, Diagnostics *diags);
