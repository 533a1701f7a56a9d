#include "base/program.h"

const char *program_output(Arena *arena, const char *folder, char **environment,
                           const char *const *words, Span place, Diagnostics *diags) {
    g_autoptr(GError) error = NULL;
    char *output = NULL, *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, (char **)words, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      &complaint, &status, &error)) {
        diag_error(diags, place, "cannot run %s: %s", words[0], error->message);
        return NULL;
    }
    g_strchomp(arena_take(arena, output));
    g_strchomp(arena_take(arena, complaint));
    if (status != 0)
        diag_error(diags, place, "%s failed: %s", words[0], complaint);
    return status == 0 ? output : NULL;
}
