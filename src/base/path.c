#include "base/path.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

const char *path_below(const char *folder, const char *path) {
    if (strcmp(folder, ".") == 0)
        return path;
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    bool below = strncmp(path, folder, length) == 0 && path[length] == '/' && path[length + 1];
    return below ? path + length + 1 : NULL;
}

const char *path_relative(const char *root, const char *absolute) {
    const char *below = path_below(root, absolute);
    return below ? below : strcmp(absolute, root) == 0 ? "." : absolute;
}

size_t path_suffix_length(const char *path, const char *suffix) {
    size_t length = strlen(suffix), whole = strlen(path);
    return whole > length && g_ascii_strcasecmp(path + whole - length, suffix) == 0 ? length : 0;
}
