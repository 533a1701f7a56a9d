/* For the C tests of the seed reader: reads a whole seed into text that can be compared. */
#pragma once

#include "seed/seed.h"

#include <fcntl.h>
#include <unistd.h>

/* Writes in place. Emptying the file first would have some file systems flush it each time. */
static inline void write_file(const char *path, const void *bytes, size_t length) {
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    g_assert_cmpint(write(file, bytes, length), ==, (ssize_t)length);
    g_assert_cmpint(ftruncate(file, (off_t)length), ==, 0);
    close(file);
}

/* Settings from the text of a sidecar, or NULL if they are refused. */
static inline SeedSettings *settings_from(Arena *arena, SeedRules rules, const char *text) {
    Span span = span_whole(source_new(arena, "t.yml", text, strlen(text)));
    const Yaml *map = yaml_parse(arena, span, YAML_UNIQUE_KEYS, NULL);
    SeedSettings *settings = seed_settings_new(arena, rules);
    if (!map || !seed_settings_read(settings, arena, map, NULL))
        return NULL;
    const Yaml *columns = yaml_get(map, "columns");
    for (unsigned i = 0; columns && i < columns->count; i++) {
        SeedColumn *column = arena_create(arena, SeedColumn);
        column->name = yaml_string(yaml_get(columns->items[i], "name"), NULL, NULL);
        column->type = yaml_string(yaml_get(columns->items[i], "type"), NULL, NULL);
        column->date_format = yaml_string(yaml_get(columns->items[i], "date_format"), NULL, NULL);
        g_ptr_array_add(settings->columns, column);
    }
    return settings;
}

static inline void append_cell(GString *out, const ArrowArray *column, ColumnType type,
                               int64_t row) {
    if (batch_is_null(column, row)) {
        g_string_append(out, "NULL ");
        return;
    }
    g_string_append_c(out, '<');
    if (type.kind == TYPE_DOUBLE)
        g_string_append_printf(out, "%a", ((const double *)column->buffers[1])[row]);
    else
        batch_append_text(out, column, type, row);
    g_string_append(out, "> ");
}

/* The names and types, then the rows. */
static inline char *seed_transcript(Seed *seed) {
    GString *out = g_string_new(NULL);
    Columns columns = seed_columns(seed);
    for (Column *column = columns.items; column < columns.items + columns.count; column++)
        g_string_append_printf(out, "<%s> %s ", column->name, column_type_name(column->type).text);
    g_autoptr(BatchStream) stream = seed_stream(seed);
    for (int64_t rows = 0;;) {
        g_auto(ArrowArray) batch;
        g_assert_true(stream->next(stream, &batch, NULL));
        if (!batch.release) {
            g_assert_cmpint(rows, ==, seed_row_count(seed));
            return g_string_free(out, false);
        }
        for (int64_t row = 0; row < batch.length; row++, rows++) {
            g_string_append_c(out, '\n');
            for (unsigned i = 0; i < columns.count; i++)
                append_cell(out, batch.children[i], columns.items[i].type, row);
        }
    }
}
