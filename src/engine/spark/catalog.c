/* What a schema holds, and smelt's state, which is a property of each table and view. */
#include "engine/spark/spark.h"

#define STATE_PROPERTY "smelt.state"
#define STATE_VERSION "1:"

/* The state is written in hexadecimal, because Spark shows stars for any property whose value
 * holds a word such as "url" or "token". */
const char *spark_state_property(Arena *arena, const char *state) {
    GString *sql = g_string_new("'" STATE_PROPERTY "' = '" STATE_VERSION);
    for (const char *at = state; *at; at++)
        g_string_append_printf(sql, "%02x", (unsigned char)*at);
    return arena_take(arena, g_string_free(g_string_append_c(sql, '\''), false));
}

/* What follows `label` in `text`, which may be NULL. */
static const char *after(const char *text, const char *label) {
    const char *found = text ? strstr(text, label) : NULL;
    return found ? found + strlen(label) : NULL;
}

static bool read_state(CatalogEntry *entry, const char *value, Arena *arena, Diagnostics *diags) {
    if (!value)
        return true;
    if (!g_str_has_prefix(value, STATE_VERSION))
        return diag_fail(diags, NO_SPAN, "the state of \"%s\" was written by a newer smelt",
                         entry->name);
    const char *hex = value + strlen(STATE_VERSION);
    size_t length = strspn(hex, "0123456789abcdef") / 2;
    char *state = arena_alloc(arena, length + 1);
    for (size_t i = 0; i < length; i++)
        state[i] =
            (char)(g_ascii_xdigit_value(hex[2 * i]) << 4 | g_ascii_xdigit_value(hex[2 * i + 1]));
    entry->state = state;
    return true;
}

/* `details` has a line "Label: value" for each fact. */
static bool read_entry(SparkEntry *out, const char *details, Arena *arena, Diagnostics *diags) {
    const char *type = after(details, "\nType: ");
    const char *properties = g_strrstr(details, "\nTable Properties: [");
    const char *partitions = after(details, "\nPartition Columns: [");
    out->entry.kind = type && g_str_has_prefix(type, "VIEW\n") ? RELATION_VIEW : RELATION_TABLE;
    out->moving = after(properties, MOVING_PROPERTY "=") != NULL;
    out->overwrites_dynamically = after(details, "partitionOverwriteMode=dynamic") != NULL;
    if (partitions && strstr(partitions, "]\n") && out->entry.kind == RELATION_TABLE)
        out->partition_columns =
            arena_strndup(arena, partitions, (size_t)(strstr(partitions, "]\n") - partitions));
    return read_state(&out->entry, after(properties, STATE_PROPERTY "="), arena, diags);
}

GPtrArray *spark_entries(Session *session, Relation schema, const char *pattern, Arena *arena,
                         bool *missing, Diagnostics *diags) {
    enum { NAME = 1, IS_TEMPORARY, DETAILS, COUNT };
    schema.name = NULL;
    const char *sql = arena_printf(arena, "SHOW TABLE EXTENDED IN %s LIKE %s",
                                   dialect_relation(&DIALECT_SPARK, arena, schema),
                                   dialect_string(&DIALECT_SPARK, arena, pattern));
    g_auto(Diagnostics) own = {0};
    Rows *rows = session_rows(session, arena, sql, SIZE_MAX, &own);
    GPtrArray *entries = arena_list(arena);
    if (!rows && g_strcmp0(diagnostics_first_error(&own)->code, "SCHEMA_NOT_FOUND") == 0) {
        if (missing)
            *missing = true;
        return entries;
    }
    engine_forget_offsets(&own);
    diagnostics_move(diags, &own);
    if (!rows || !spark_check_cells(rows, COUNT, diags))
        return NULL;
    for (size_t row = 0; row < rows->count; row++) {
        if (strcmp(rows_cell(rows, row, IS_TEMPORARY), "true") == 0)
            continue;
        SparkEntry *entry = arena_create(arena, SparkEntry);
        entry->entry.name = rows_cell(rows, row, NAME);
        if (!read_entry(entry, rows_cell(rows, row, DETAILS), arena, diags))
            return NULL;
        g_ptr_array_add(entries, entry);
    }
    return entries;
}

const SparkEntry *spark_find_entry(const GPtrArray *entries, const char *name) {
    LIST_EACH (SparkEntry, found, entries)
        if (g_ascii_strcasecmp(found->entry.name, name) == 0)
            return found;
    return NULL;
}

GPtrArray *spark_list(Session *session, Relation schema, Arena *arena, Diagnostics *diags) {
    GPtrArray *all = spark_entries(session, schema, "*", arena, NULL, diags);
    GPtrArray *entries = all ? arena_list(arena) : NULL;
    LIST_EACH (SparkEntry, found, all)
        if (!g_str_has_prefix(found->entry.name, STAGED_PREFIX) &&
            !g_str_has_prefix(found->entry.name, BACKUP_PREFIX))
            g_ptr_array_add(entries, &found->entry);
    return entries;
}
