/* Changing a project's folder, and nothing outside it. */
#include "base/file.h"
#include "base/path.h"
#include "base/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* `path` with the links resolved in as much of it as exists. */
static char *resolve(const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return g_strdup(resolved);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real_folder = resolve(folder);
    return g_build_filename(real_folder, strrchr(path, '/'), NULL);
}

static bool lies_below(const char *real_path, const char *folder) {
    g_autofree char *real_folder = resolve(folder);
    return path_below(real_folder, real_path);
}

bool workspace_check_inside(const Workspace *workspace, const char *path, Diagnostics *diags) {
    g_autofree char *absolute = workspace_path(workspace, path);
    g_autofree char *real = resolve(absolute);
    if (lies_below(real, workspace->root) ||
        (workspace->granted && lies_below(real, workspace->granted)))
        return true;
    return diag_fail(diags, NO_SPAN,
                     "\"%s\" is not inside the project, so smelt will not change it", path);
}

static int create_beside(const char *path, char **temporary) {
    g_free(*temporary);
    *temporary = g_strconcat(path, ".XXXXXX", NULL);
    return g_mkstemp_full(*temporary, O_WRONLY | O_CLOEXEC, 0666);
}

/* Not g_file_set_contents: its fsync costs more than compiling a model, and these files can all be
 * made again. Sets errno on failure. */
static bool replace_file(const char *path, const GPtrArray *parts) {
    g_autofree char *temporary = NULL;
    int file = create_beside(path, &temporary);
    if (file < 0 && errno == ENOENT) {
        g_autofree char *folder = g_path_get_dirname(path);
        if (g_mkdir_with_parents(folder, 0777) == 0)
            file = create_beside(path, &temporary);
    }
    if (file < 0)
        return false;
    bool written = true;
    LIST_EACH (const GString, part, parts)
        written = written && file_write_all(file, part->str, part->len);
    if (close(file) == 0 && written && rename(temporary, path) == 0)
        return true;
    int error = errno;
    unlink(temporary);
    errno = error;
    return false;
}

/* Replacing a file makes some file systems flush it, which is far slower than comparing. */
static bool already_holds(const Workspace *workspace, const char *path, const GString *text) {
    g_autoptr(Arena) arena = arena_new();
    const Source *old =
        access(path, F_OK) == 0 ? workspace_read(workspace, arena, path, NULL) : NULL;
    return old && old->length == text->len && memcmp(old->text, text->str, text->len) == 0;
}

static bool store(const Workspace *workspace, const char *path, const GPtrArray *parts,
                  Diagnostics *diags) {
    if (!workspace_check_inside(workspace, path, diags))
        return false;
    g_autofree char *absolute = workspace_path(workspace, path);
    return (parts->len == 1 && already_holds(workspace, absolute, parts->pdata[0])) ||
           replace_file(absolute, parts) ||
           diag_fail(diags, NO_SPAN, "cannot write \"%s\": %s", path, g_strerror(errno));
}

bool workspace_write_parts(const Workspace *workspace, const char *path, GPtrArray *parts,
                           Diagnostics *diags) {
    bool is_json = g_str_has_suffix(path, ".json");
    LIST_EACH (GString, part, parts)
        (is_json ? secrets_mask_json : secrets_mask)(workspace->secrets, part);
    return store(workspace, path, parts, diags);
}

bool workspace_write_verbatim(const Workspace *workspace, const char *path, const char *text,
                              Diagnostics *diags) {
    GString whole = {.str = (char *)text, .len = strlen(text)};
    return store(workspace, path, &(GPtrArray){(void *[]){&whole}, 1}, diags);
}

bool workspace_write(const Workspace *workspace, const char *path, const char *text, gssize length,
                     Diagnostics *diags) {
    g_autoptr(GString) copy = g_string_new_len(text, length);
    return workspace_write_parts(workspace, path, &(GPtrArray){(void *[]){copy}, 1}, diags);
}

bool workspace_make_way(const Workspace *workspace, const char *path, Diagnostics *diags) {
    g_autofree char *absolute = workspace_path(workspace, path);
    g_autofree char *folder = g_path_get_dirname(absolute);
    return workspace_check_inside(workspace, path, diags) &&
           (g_mkdir_with_parents(folder, 0777) == 0 ||
            diag_fail(diags, NO_SPAN, "cannot write \"%s\": %s", path, g_strerror(errno)));
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED) {
    return remove(path);
}

bool workspace_remove(const Workspace *workspace, const char *path, Diagnostics *diags) {
    if (!workspace_check_inside(workspace, path, diags))
        return false;
    g_autofree char *absolute = workspace_path(workspace, path);
    return nftw(absolute, remove_entry, 32, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           diag_fail(diags, NO_SPAN, "cannot remove \"%s\": %s", path, g_strerror(errno));
}
