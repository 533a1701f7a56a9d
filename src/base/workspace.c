/* Reading a project's folder. */
#include "base/workspace.h"

#include "base/path.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Links can make a small tree stand for a vast one without forming a loop. */
enum { LISTED_ENTRY_LIMIT = 1000000 };

Workspace *workspace_new(const char *root) {
    Workspace *workspace = g_new0(Workspace, 1);
    workspace->root = g_canonicalize_filename(root, NULL);
    workspace->unsaved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    workspace->secrets = secrets_new();
    return workspace;
}

void workspace_free(Workspace *workspace) {
    if (!workspace)
        return;
    g_free(workspace->root);
    g_free(workspace->granted);
    g_hash_table_unref(workspace->unsaved);
    secrets_free(workspace->secrets);
    g_free(workspace);
}

char *workspace_path(const Workspace *workspace, const char *path) {
    return g_canonicalize_filename(path, workspace->root);
}

bool workspace_has(const Workspace *workspace, const char *path) {
    g_autofree char *absolute = workspace_path(workspace, path);
    return g_hash_table_contains(workspace->unsaved, path) || access(absolute, F_OK) == 0;
}

static void report(Diagnostics *diags, const char *path, const char *reason) {
    diag_at(diags, SEVERITY_ERROR, location_of_file(path), "cannot read: %s", reason);
}

/* Returns why the file cannot be read, or NULL. */
static const char *read_whole(int file, Arena *arena, Source *out) {
    struct stat status;
    if (file < 0 || fstat(file, &status) < 0)
        return g_strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "not a regular file";
    if (status.st_size > SOURCE_SIZE_LIMIT)
        return "the file is larger than the limit of 64 MiB";
    char *text = arena_alloc(arena, (size_t)status.st_size + 1);
    ssize_t length = read(file, text, (size_t)status.st_size);
    out->text = text;
    out->length = (size_t)length;
    return length < 0 ? g_strerror(errno) : NULL;
}

static Source *read_file(const Workspace *workspace, Arena *arena, const char *path,
                         Diagnostics *diags) {
    g_autofree char *absolute = workspace_path(workspace, path);
    Source *source = arena_create(arena, Source);
    source->path = arena_strdup(arena, path);
    /* O_NONBLOCK, so that a named pipe is refused instead of awaited. */
    int file = open(absolute, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *failure = read_whole(file, arena, source);
    if (file >= 0)
        close(file);
    if (failure)
        report(diags, path, failure);
    return failure ? NULL : source;
}

Source *workspace_read(const Workspace *workspace, Arena *arena, const char *path,
                       Diagnostics *diags) {
    const char *unsaved = g_hash_table_lookup(workspace->unsaved, path);
    Source *source = unsaved ? source_new(arena, path, unsaved, strlen(unsaved))
                             : read_file(workspace, arena, path, diags);
    if (!source)
        return NULL;
    const char *start = source_skip_bom(source->text);
    source->length -= (size_t)(start - source->text);
    source->text = start;
    source_index_lines(source, arena);
    const char *invalid;
    if (g_utf8_validate_len(source->text, source->length, &invalid))
        return source;
    size_t offset = (size_t)(invalid - source->text);
    diag_hint(diag_error(diags, span_of(source, offset, offset + 1), "the file is not UTF-8 text"),
              "save it as UTF-8");
    return NULL;
}

typedef struct {
    const Workspace *workspace;
    Arena *arena;
    Diagnostics *diags;
    GPtrArray *paths;
    unsigned entries;
} Listing;

/* A folder on the way down to the one being listed. */
typedef struct Ancestor {
    const struct Ancestor *parent;
    struct stat status;
} Ancestor;

static bool is_loop(const Ancestor *folder) {
    for (const Ancestor *above = folder->parent; above; above = above->parent)
        if (above->status.st_ino == folder->status.st_ino &&
            above->status.st_dev == folder->status.st_dev)
            return true;
    return false;
}

static bool is_folder(DIR *folder, const struct dirent *entry) {
    struct stat status;
    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
}

static void list_folder(Listing *listing, const char *path, const Ancestor *parent);

static void list_entries(Listing *listing, DIR *folder, const char *path, const Ancestor *self) {
    for (struct dirent *entry;
         listing->entries <= LISTED_ENTRY_LIMIT && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.')
            continue;
        listing->entries++;
        g_autofree char *child = strcmp(path, ".") == 0
                                     ? g_strdup(entry->d_name)
                                     : g_strconcat(path, "/", entry->d_name, NULL);
        if (is_folder(folder, entry))
            list_folder(listing, child, self);
        else
            g_ptr_array_add(listing->paths, arena_strdup(listing->arena, child));
    }
}

static void list_folder(Listing *listing, const char *path, const Ancestor *parent) {
    g_autofree char *absolute = workspace_path(listing->workspace, path);
    DIR *folder = opendir(absolute);
    if (!folder) {
        if (errno != ENOENT)
            report(listing->diags, path, g_strerror(errno));
        return;
    }
    Ancestor self = {.parent = parent};
    if (fstat(dirfd(folder), &self.status) == 0 && is_loop(&self))
        report(listing->diags, path, "symbolic links form a loop");
    else
        list_entries(listing, folder, path, &self);
    closedir(folder);
}

/* An editor may hold a file that has never been saved. */
static void list_unsaved(Listing *listing, const char *folder) {
    GHashTableIter unsaved;
    char *path;
    g_hash_table_iter_init(&unsaved, listing->workspace->unsaved);
    while (g_hash_table_iter_next(&unsaved, (void **)&path, NULL)) {
        g_autofree char *absolute = workspace_path(listing->workspace, path);
        if (path_below(folder, path) && path[0] != '.' && !strstr(path, "/.") &&
            access(absolute, F_OK) != 0)
            g_ptr_array_add(listing->paths, arena_strdup(listing->arena, path));
    }
}

GPtrArray *workspace_list(const Workspace *workspace, Arena *arena, const char *folder,
                          Diagnostics *diags) {
    Listing listing = {workspace, arena, diags, arena_list(arena), 0};
    list_folder(&listing, folder, NULL);
    list_unsaved(&listing, folder);
    if (listing.entries > LISTED_ENTRY_LIMIT) {
        report(diags, folder, "it holds more than the limit of 1,000,000 files and folders");
        g_ptr_array_set_size(listing.paths, 0);
    }
    g_ptr_array_sort(listing.paths, text_compare_indirect);
    return listing.paths;
}
