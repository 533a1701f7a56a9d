#include "engine/target.h"

#include <string.h>

const char *target_duckdb_catalog(Arena *arena, const char *location) {
    if (g_str_has_prefix(location, ":memory:"))
        return "memory";
    g_autofree char *file = g_path_get_basename(location);
    const char *stem = file + strspn(file, ".");
    const char *name = arena_strndup(arena, stem, strcspn(stem, "."));
    const char *const reserved[] = {"main", "temp", "system", NULL};
    return g_strv_contains(reserved, name) ? arena_printf(arena, "%s_db", name) : name;
}
