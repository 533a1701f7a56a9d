#include "review/past.h"

#include "base/program.h"
#include "frontend/frontend.h"

#include <errno.h>

/* What git prints, without the line end; or NULL, with an error in git's own words. */
static const char *git(const char *folder, const char *index, const char *const *arguments,
                       Arena *arena, Diagnostics *diags) {
    g_auto(GStrv) environment = g_get_environ();
    if (index)
        environment = g_environ_setenv(environment, "GIT_INDEX_FILE", index, true);
    return program_output(arena, folder, environment, arguments, NO_SPAN, diags);
}

/* Fills `folder`, which stays empty if the commit lacks the project's. */
static bool check_out(const char *root, const char *revision, const char *folder, Arena *arena,
                      Diagnostics *diags) {
    const char *repository =
        git(root, NULL, WORDS("git", "rev-parse", "--absolute-git-dir"), arena, diags);
    if (!repository)
        return false;
    const char *commit = git(root, NULL,
                             WORDS("git", "rev-parse", "--verify", "--end-of-options",
                                   arena_printf(arena, "%s^{commit}", revision)),
                             arena, NULL);
    if (!commit) {
        diag_hint(diag_error(diags, NO_SPAN, "git has no commit \"%s\"", revision),
                  "a shallow clone may have to fetch it first");
        return false;
    }
    const char *tree =
        git(root, NULL, WORDS("git", "rev-parse", "--verify", arena_printf(arena, "%s:./", commit)),
            arena, NULL);
    return !tree ||
           git(folder, arena_printf(arena, "%s/.git-index", folder),
               WORDS("git", "--git-dir", repository, "--work-tree", folder, "read-tree", "-u",
                     "--reset", "--no-sparse-checkout", "--no-recurse-submodules", tree),
               arena, diags);
}

typedef struct {
    const Workspace *workspace;
    char *path;
} Scratch;

static void remove_scratch(void *data) {
    const Scratch *scratch = data;
    workspace_remove(scratch->workspace, scratch->path, NULL);
}

static const char *make_scratch(const Project *project, Arena *arena, Diagnostics *diags) {
    const Workspace *workspace = project->workspace;
    const char *parent = arena_take(arena, workspace_path(workspace, project->target_folder));
    Scratch *scratch = arena_create(arena, Scratch);
    *scratch = (Scratch){workspace, arena_printf(arena, "%s/.against-XXXXXX", parent)};
    if (!workspace_check_inside(workspace, scratch->path, diags))
        return NULL;
    if (g_mkdir_with_parents(parent, 0777) != 0 || !g_mkdtemp(scratch->path)) {
        diag_error(diags, NO_SPAN, "cannot make a folder in \"%s\": %s", project->target_folder,
                   g_strerror(errno));
        return NULL;
    }
    arena_adopt(arena, scratch, remove_scratch);
    return scratch->path;
}

const Project *past_project(const Project *project, const char *revision, Arena *arena,
                            Diagnostics *diags) {
    const char *folder = make_scratch(project, arena, diags);
    if (!folder || !check_out(project->workspace->root, revision, folder, arena, diags))
        return NULL;
    Workspace *workspace =
        arena_adopt(arena, workspace_new(folder), (GDestroyNotify)workspace_free);
    LoadOptions options = project->options;
    options.may_run_code = false;
    options.offline = true;
    g_auto(Diagnostics) past_problems = {0};
    return arena_adopt(arena, frontend_load(workspace, &options, &past_problems),
                       (GDestroyNotify)project_free);
}
