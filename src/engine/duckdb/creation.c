/* DuckDB makes a file in place, a header at a time, and never again opens one that a kill or a full
 * disk left without all three. Such a stub holds no data, so it is taken for no file at all. */
#include "engine/duckdb/duck.h"
#include "engine/file_stamp.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "DUCK"

enum { MAGIC_OFFSET = 8 };

/* The stub at `path`, opened, or -1. A whole database is not opened: closing it again would drop
 * the locks that this process has on it. */
static int open_stub(const char *path) {
    struct stat info;
    if (lstat(path, &info) != 0 || !S_ISREG(info.st_mode) || info.st_size >= DUCKDB_HEADER_BYTES)
        return -1;
    int file = open(path, O_RDWR | O_CLOEXEC);
    char magic[sizeof MAGIC] = "";
    if (file < 0 || info.st_size == 0 ||
        (pread(file, magic, strlen(MAGIC), MAGIC_OFFSET) > 0 && strcmp(magic, MAGIC) == 0))
        return file;
    close(file);
    return -1;
}

bool duck_file_is_unmade(const char *path) {
    if (!g_path_is_absolute(path))
        return false;
    int stub = open_stub(path);
    if (stub >= 0)
        close(stub);
    return stub >= 0 || access(path, F_OK) != 0;
}

int duck_file_begin(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    int turn = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(turn, LOCK_EX);
    int stub = open_stub(path);
    if (stub < 0)
        return turn;
    /* DuckDB's own lock shows that another program is still making the file. */
    if (lockf(stub, F_TLOCK, 0) == 0)
        unlink(path);
    close(stub);
    return turn;
}
