#include "engine/state_table.h"

#include <string.h>

#define FORMAT_VERSION "1"

static const char *table_name(Session *session, Arena *arena, Relation schema) {
    schema.name = STATE_TABLE;
    return dialect_relation(session_dialect(session), arena, schema);
}

static const char *row_name_literal(Session *session, Arena *arena, const char *name) {
    return dialect_string(session_dialect(session), arena,
                          dialect_name_key(session_dialect(session), arena, name));
}

bool state_table_create(Session *session, Relation schema, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    return session_run(session, diags,
                       "CREATE TABLE IF NOT EXISTS %s (name TEXT NOT NULL, version INTEGER NOT "
                       "NULL, state TEXT NOT NULL)",
                       table_name(session, arena, schema));
}

static bool remove_own_entry(GPtrArray *entries) {
    for (unsigned i = 0; i < entries->len; i++)
        if (strcmp(((CatalogEntry *)entries->pdata[i])->name, STATE_TABLE) == 0)
            return g_ptr_array_remove_index(entries, i);
    return false;
}

bool state_table_read(Session *session, Relation schema, Arena *arena, GPtrArray *entries,
                      Diagnostics *diags) {
    if (!remove_own_entry(entries))
        return true;
    const char *table = table_name(session, arena, schema);
    const Rows *rows = session_rows(
        session, arena, arena_printf(arena, "SELECT name, version, state FROM %s", table), SIZE_MAX,
        diags);
    if (!rows)
        return false;
    g_autoptr(GHashTable) states = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < rows->count; row++) {
        if (g_strcmp0(rows_cell(rows, row, 1), FORMAT_VERSION) != 0)
            return diag_fail(diags, NO_SPAN, "%s was written by a newer release of smelt", table);
        g_hash_table_insert(states, (char *)rows_cell(rows, row, 0),
                            (char *)rows_cell(rows, row, 2));
    }
    LIST_EACH (CatalogEntry, entry, entries)
        entry->state = g_hash_table_lookup(
            states, dialect_name_key(session_dialect(session), arena, entry->name));
    return true;
}

bool state_table_prune(Session *session, Relation schema, const GPtrArray *entries,
                       Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) kept = g_string_new("''");
    LIST_EACH (CatalogEntry, entry, entries)
        if (entry->state)
            g_string_append_printf(kept, ", %s", row_name_literal(session, arena, entry->name));
    return session_run(session, diags, "DELETE FROM %s WHERE name NOT IN (%s)",
                       table_name(session, arena, schema), kept->str);
}

bool state_table_write(Session *session, Relation relation, const char *old_state,
                       const char *state, Diagnostics *diags) {
    if (!state || g_strcmp0(state, old_state) == 0)
        return true;
    g_autoptr(Arena) arena = arena_new();
    const char *table = table_name(session, arena, relation);
    const char *name = row_name_literal(session, arena, relation.name);
    if (old_state && !session_run(session, diags, "DELETE FROM %s WHERE name = %s", table, name))
        return false;
    return session_run(session, diags, "INSERT INTO %s VALUES (%s, " FORMAT_VERSION ", %s)", table,
                       name, dialect_string(session_dialect(session), arena, state));
}
