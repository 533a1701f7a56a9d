#include "base/embedded.h"

#include <string.h>

const Source *embedded_file(const char *path) {
    const Source *file = embedded_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    g_assert(file->path);
    return file;
}
