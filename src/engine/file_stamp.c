/* A write leaves a log beside the file, or ends in a checkpoint, which the file's headers count. */
#include "engine/file_stamp.h"

#include "base/text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct FileStamper {
    const char *path;
    int file; /* -1 until the file has been found */
};

FileStamper *file_stamper_new(const Target *target) {
    if (!target->dialect->embedded || !g_path_is_absolute(target->location))
        return NULL;
    return g_memdup2(&(FileStamper){target->location, -1}, sizeof(FileStamper));
}

void file_stamper_free(FileStamper *stamper) {
    if (stamper && stamper->file >= 0)
        close(stamper->file);
    g_free(stamper);
}

/* The log lies beside the name that a program opened, or beside the file that the name links to. */
static bool has_log(const char *path) {
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *log = g_strconcat(path, ".wal", NULL);
    g_autofree char *real_log = g_strconcat(real ? real : path, ".wal", NULL);
    return access(log, F_OK) == 0 || access(real_log, F_OK) == 0;
}

char *file_stamper_stamp(FileStamper *stamper) {
    if (stamper->file < 0)
        stamper->file = open(stamper->path, O_RDONLY | O_CLOEXEC);
    char headers[DUCKDB_HEADER_BYTES];
    struct stat info;
    if (has_log(stamper->path) || stat(stamper->path, &info) != 0 ||
        pread(stamper->file, headers, sizeof headers, 0) != sizeof headers)
        return NULL;
    return g_strdup_printf("%ju %jd %jd.%09ld %s", (uintmax_t)info.st_ino, (intmax_t)info.st_size,
                           (intmax_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec,
                           text_hash(headers, sizeof headers).hex);
}
