/* Recovers a file whose last writer did not finish.
 *
 * A writer keeps a locked, empty mark beside the database until its last checkpoint is through. A
 * mark that nobody holds is the only evidence on which a bad checksum is put down to a torn write.
 * Without one it is damage, which DuckDB must go on reporting. */
#include "engine/duckdb/duck.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

struct DuckMark {
    char *path;
    int file;
};

static DuckMark *hold_mark(const char *database, int flags) {
    DuckMark mark = {.path = g_strconcat(database, ".writing", NULL)};
    mark.file = open(mark.path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | flags, 0666);
    if (mark.file >= 0 && flock(mark.file, LOCK_EX | LOCK_NB) == 0)
        return g_memdup2(&mark, sizeof mark);
    if (mark.file >= 0)
        close(mark.file);
    g_free(mark.path);
    return NULL;
}

DuckMark *duck_mark_new(const char *database) {
    return hold_mark(database, O_CREAT | O_EXCL);
}

void duck_mark_free(DuckMark *mark, bool file_is_whole) {
    if (file_is_whole)
        unlink(mark->path);
    close(mark->file);
    g_free(mark->path);
    g_free(mark);
}

/* Under DuckDB's own lock, so that no other program is using the file. */
static bool mend(const char *database) {
    int file = open(database, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT;
    bool ok = lockf(file, F_TLOCK, 0) == 0 && duck_reseal(file) && fsync(file) == 0;
    close(file);
    return ok;
}

void duck_recover(const char *database) {
    DuckMark *abandoned = hold_mark(database, 0);
    if (abandoned)
        duck_mark_free(abandoned, mend(database));
}
