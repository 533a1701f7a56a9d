#include "run/history.h"
#include "cli/command.h"

static const Flag FLAGS[] = {
    {"limit", 0, FLAG_VALUE, "N", "Show the last N runs; by default 20", NULL},
    {0},
};

static const char *const KEYS[] = {"started", "command", "seconds",  "succeeded", "warned",
                                   "failed",  "skipped", "failures", NULL};

static const char *cell_text(Arena *arena, json_t *value) {
    if (json_is_number(value))
        return arena_printf(arena, "%.10g", json_number_value(value));
    if (!json_is_array(value))
        return json_string_value(value);
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(value); i++)
        g_string_append_printf(names, "%s%s", i ? " " : "",
                               cell_text(arena, json_array_get(value, i)));
    return arena_take(arena, g_string_free(names, FALSE));
}

static int run(Invocation *invocation) {
    Format format;
    int64_t limit = 20;
    if (!invocation_format(invocation, &format) ||
        !invocation_number(invocation, "limit", &limit) || !invocation_project(invocation))
        return EXIT_USAGE;
    g_autoptr(json_t) runs = history_read(invocation->project);
    Rows *rows = table_rows_new(invocation->arena, KEYS);
    for (size_t i = json_array_size(runs); i > 0 && rows->count < (size_t)limit; i--) {
        const char *cells[G_N_ELEMENTS(KEYS)];
        for (unsigned column = 0; KEYS[column]; column++) {
            json_t *value = json_object_get(json_array_get(runs, i - 1), KEYS[column]);
            cells[column] = cell_text(invocation->arena, value);
            if (json_is_number(value))
                rows->columns.items[column].type.kind = TYPE_DOUBLE;
        }
        table_rows_add(rows, cells);
    }
    table_print(&invocation->console, format, 0, rows);
    return 0;
}

const Command command_history = {
    .name = "history",
    .summary = "List past runs",
    .description =
        "Lists the target's last runs from this folder, newest first. The last 100 are kept.\n\n"
        "  smelt history --limit 5",
    .flags = {FLAGS, FORMAT_FLAGS, PROJECT_FLAGS},
    .run = run,
    .offline = true,
};
