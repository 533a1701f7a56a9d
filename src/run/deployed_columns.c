#include "run/deployed_columns.h"

#include "base/json.h"
#include "base/text.h"

#include <string.h>

enum { SCHEMA_VERSION = 1 };

/* Both are objects from a column's name to its type. */
static void note_changes(Task *task, json_t *before, json_t *now) {
    Arena *arena = task->arena;
    GPtrArray *changes = arena_list(arena);
    const char *name;
    json_t *type;
    json_object_foreach (now, name, type) {
        const char *old_type = json_get_text(before, name);
        if (!old_type)
            g_ptr_array_add(changes, arena_printf(arena, "\"%s\" added", name));
        else if (strcmp(old_type, json_string_value(type)) != 0)
            g_ptr_array_add(changes, arena_printf(arena, "\"%s\" %s -> %s", name, old_type,
                                                  json_string_value(type)));
    }
    json_object_foreach (before, name, type)
        if (!json_object_get(now, name))
            g_ptr_array_add(changes, arena_printf(arena, "\"%s\" removed", name));
    if (changes->len)
        diag_at(task->diags, SEVERITY_NOTE, (Location){0},
                "columns changed since the last deployment: %s", arena_join(arena, changes, ", "));
}

void deployed_columns_record(Task *task) {
    const Workspace *workspace = task->run->project->workspace;
    Columns columns;
    if (!task_columns(task, &columns))
        return;
    g_autoptr(json_t) now = json_object();
    for (unsigned i = 0; i < columns.count; i++)
        json_object_set_new(now, columns.items[i].name,
                            json_text(column_type_text(task->arena, &columns.items[i])));
    const char *path = arena_printf(task->arena, ".smelt/schemas/%s.json", task->node->id);
    g_autoptr(json_t) file = json_state_read(workspace, path, SCHEMA_VERSION);
    json_t *recorded = json_state_section(file, task->run->project->target->name, JSON_OBJECT);
    if (json_equal(recorded, now))
        return;
    if (json_object_size(recorded))
        note_changes(task, recorded, now);
    json_object_clear(recorded);
    json_object_update(recorded, now);
    json_file_write(workspace, path, file, task->diags);
}
