#include "run/writer_lock.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

struct WriterLock {
    int file;
};

WriterLock *writer_lock_take(const Project *project, const Target *target, Diagnostics *diags) {
    g_autofree char *path = g_strdup_printf("%s/locks/%s", project->target_folder,
                                            text_hash(target->name, strlen(target->name)).hex);
    if (!workspace_make_way(project->workspace, path, diags))
        return NULL;
    g_autofree char *absolute = workspace_path(project->workspace, path);
    int file = open(absolute, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0)
        return g_memdup2(&(WriterLock){file}, sizeof(WriterLock));
    if (errno == EWOULDBLOCK)
        diag_hint(
            diag_error(diags, NO_SPAN, "another smelt is writing to target \"%s\"", target->name),
            "wait until it has finished");
    else
        diag_error(diags, NO_SPAN, "cannot lock \"%s\": %s", path, g_strerror(errno));
    if (file >= 0)
        close(file);
    return NULL;
}

void writer_lock_release(WriterLock *lock) {
    close(lock->file);
    g_free(lock);
}
