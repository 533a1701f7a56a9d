#include "review/pin.h"

#include "seed/seed.h"

#include <sys/stat.h>

bool pin_exists(const Project *project, const Node *seed) {
    if (!seed->sidecar_path)
        return false;
    g_autofree char *path = workspace_path(project->workspace, seed->sidecar_path);
    struct stat info;
    return lstat(path, &info) == 0;
}

static bool may_write(const Project *project, const Node *seed, Diagnostics *diags) {
    if (!seed->sidecar_path) {
        diag_hint(diag_at(diags, SEVERITY_ERROR, node_location(seed),
                          "seed \"%s\" cannot have a sidecar", seed->name),
                  "a dbt project pins types with column_types; `smelt table` prints them");
        return false;
    }
    if (!pin_exists(project, seed))
        return true;
    diag_hint(diag_at(diags, SEVERITY_ERROR, location_of_file(seed->sidecar_path),
                      "seed \"%s\" already has a sidecar", seed->name),
              "edit it, or delete it and pin again");
    return false;
}

bool pin_write(const Project *project, const Node *seed, Diagnostics *diags) {
    if (!may_write(project, seed, diags))
        return false;
    g_autoptr(Seed) file = seed_open(project->workspace, seed->path, seed->seed, diags);
    g_autofree char *text = file ? seed_sidecar_text(file, diags) : NULL;
    /* Reading a large file leaves time for someone to write a sidecar. */
    return text && may_write(project, seed, diags) &&
           workspace_write_verbatim(project->workspace, seed->sidecar_path, text, diags);
}
