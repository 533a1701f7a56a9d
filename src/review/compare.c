#include "review/compare.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "review/rows.h"

typedef struct {
    SeedDiff *diff;
    Arena *arena;   /* the result's */
    Arena *scratch; /* dies with the comparison */
    size_t limit;
    RowMatch match;
    const SharedColumn *key; /* or NULL */
} Comparison;

static void add_change(Comparison *comparison, Change change) {
    Arena *arena = comparison->arena;
    Change *copy = arena_create(arena, Change);
    *copy = (Change){change.kind,
                     change.line,
                     arena_strdup(arena, change.key),
                     arena_strdup(arena, change.column),
                     arena_strdup(arena, change.old),
                     arena_strdup(arena, change.new)};
    arena_append(arena, &comparison->diff->changes, copy);
}

/* One name for a type that smelt knows, whatever the engine calls it. */
static const char *type_text(const Comparison *comparison, const Column *column) {
    return column->type.kind == TYPE_OTHER
               ? column->engine_type
               : arena_strdup(comparison->scratch, column_type_name(column->type).text);
}

static const char *column_names(const Comparison *comparison, Columns columns) {
    return arena_join(comparison->scratch, columns_names(comparison->scratch, columns), ", ");
}

static void share_column(Comparison *comparison, Version *old, Version *new, unsigned from,
                         unsigned to) {
    const Column *was = &old->columns.items[from], *is = &new->columns.items[to];
    const char *old_type = type_text(comparison, was), *new_type = type_text(comparison, is);
    bool retyped = g_ascii_strcasecmp(old_type, new_type) != 0;
    comparison->match.shared[comparison->match.shared_count++] =
        (SharedColumn){{from, to}, retyped};
    old->as_text[from] |= new->as_text[to];
    if (strcmp(was->name, is->name) != 0)
        add_change(comparison, (Change){CHANGE_COLUMN_RENAMED, .column = is->name, .old = was->name,
                                        .new = is->name});
    if (retyped)
        add_change(comparison, (Change){CHANGE_COLUMN_TYPE, .column = is->name, .old = old_type,
                                        .new = new_type});
}

/* A map from each name, in one case, to its index plus 1. */
static GHashTable *index_columns(Columns columns, Arena *arena) {
    GHashTable *indexes = arena_string_map(arena);
    for (unsigned i = 0; i < columns.count; i++)
        g_hash_table_insert(indexes, arena_take(arena, g_utf8_casefold(columns.items[i].name, -1)),
                            GUINT_TO_POINTER(i + 1));
    return indexes;
}

static void compare_columns(Comparison *comparison, Version *old, Version *new) {
    RowMatch *match = &comparison->match;
    GHashTable *indexes = index_columns(old->columns, comparison->scratch);
    bool *kept = arena_array(comparison->scratch, bool, old->columns.count);
    match->shared = arena_array(comparison->scratch, SharedColumn, new->columns.count);
    for (unsigned i = 0; i < new->columns.count; i++) {
        const Column *column = &new->columns.items[i];
        g_autofree char *name = g_utf8_casefold(column->name, -1);
        unsigned found = GPOINTER_TO_UINT(g_hash_table_lookup(indexes, name));
        if (found) {
            kept[found - 1] = true;
            share_column(comparison, old, new, found - 1, i);
        } else {
            add_change(comparison, (Change){CHANGE_COLUMN_ADDED, .column = column->name,
                                            .new = type_text(comparison, column)});
        }
    }
    for (unsigned i = 0; i < old->columns.count; i++)
        if (!kept[i])
            add_change(comparison,
                       (Change){CHANGE_COLUMN_REMOVED, .column = old->columns.items[i].name,
                                .old = type_text(comparison, &old->columns.items[i])});
    bool reordered = false;
    for (unsigned i = 1; i < match->shared_count; i++)
        reordered |= match->shared[i].index[SIDE_OLD] < match->shared[i - 1].index[SIDE_OLD];
    if (reordered)
        add_change(comparison,
                   (Change){CHANGE_COLUMN_ORDER, .old = column_names(comparison, old->columns),
                            .new = column_names(comparison, new->columns)});
}

static void choose_key(Comparison *comparison, const GPtrArray *keys) {
    const RowMatch *match = &comparison->match;
    Columns columns = match->versions[SIDE_NEW]->columns;
    LIST_EACH (const char, name, keys) {
        int index = columns_find(columns, name);
        for (unsigned i = 0; i < match->shared_count; i++) {
            if ((int)match->shared[i].index[SIDE_NEW] == index) {
                comparison->key = &match->shared[i];
                comparison->diff->key_column =
                    arena_strdup(comparison->arena, columns.items[index].name);
                return;
            }
        }
    }
}

/* What a row has in a shared column, in a form that is the same for equal values; or NULL. */
static const char *value_of(const Comparison *comparison, const SharedColumn *column, Side side,
                            const LoneRow *row) {
    const char *text = column ? row->cells[column->index[side]] : NULL;
    if (!text || !column->retyped)
        return text;
    return arena_strndup(comparison->scratch, text, rows_value_length(column, text, strlen(text)));
}

static const char *key_of(const Comparison *comparison, Side side, const LoneRow *row) {
    return comparison->key ? row->cells[comparison->key->index[side]] : NULL;
}

static uint64_t line_of(const Comparison *comparison, Side side, const LoneRow *row) {
    Seed *seed = comparison->match.versions[side]->seed;
    Location location = seed ? seed_cell_location(seed, row->number, 0) : (Location){0};
    uint64_t line = location.line;
    location_clear(&location);
    return line;
}

/* Counts a row, and says whether it is to be listed. */
static bool count_row(Comparison *comparison, int64_t *count) {
    *count += 1;
    bool listed = (uint64_t)*count <= comparison->limit && !interrupt_raised();
    comparison->diff->is_cut |= !listed;
    return listed;
}

static void add_whole_row(Comparison *comparison, Side side, const LoneRow *row) {
    SeedDiff *diff = comparison->diff;
    if (!count_row(comparison, side == SIDE_NEW ? &diff->added : &diff->removed))
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    for (unsigned i = 0; i < comparison->match.versions[side]->columns.count; i++) {
        const char *cell = row->cells[i];
        g_string_append(line, i ? "," : "");
        if (cell)
            text_append_csv(line, cell, strlen(cell));
    }
    Change change = {side == SIDE_NEW ? CHANGE_ROW_ADDED : CHANGE_ROW_REMOVED,
                     line_of(comparison, side, row), .key = key_of(comparison, side, row)};
    *(side == SIDE_NEW ? &change.new : &change.old) = line->str;
    add_change(comparison, change);
}

static void add_cells(Comparison *comparison, const LoneRow *old, const LoneRow *new) {
    const RowMatch *match = &comparison->match;
    if (!count_row(comparison, &comparison->diff->changed))
        return;
    uint64_t line = line_of(comparison, SIDE_NEW, new);
    for (unsigned i = 0; i < match->shared_count; i++) {
        const SharedColumn *column = &match->shared[i];
        unsigned from = column->index[SIDE_OLD], to = column->index[SIDE_NEW];
        if (g_strcmp0(value_of(comparison, column, SIDE_OLD, old),
                      value_of(comparison, column, SIDE_NEW, new)) != 0)
            add_change(comparison, (Change){CHANGE_CELL, line, key_of(comparison, SIDE_NEW, new),
                                            match->versions[SIDE_NEW]->columns.items[to].name,
                                            old->cells[from], new->cells[to]});
    }
}

/* Among the rows that differ, an old and a new one with the same key are one changed row. */
static void compare_rows(Comparison *comparison) {
    GPtrArray *const *lone = comparison->match.lone;
    GHashTable *by_key = arena_string_map(comparison->scratch);
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    LIST_EACH (LoneRow, row, lone[SIDE_OLD]) {
        const char *key = value_of(comparison, comparison->key, SIDE_OLD, row);
        if (key && !g_hash_table_contains(by_key, key))
            g_hash_table_insert(by_key, (char *)key, row);
    }
    LIST_EACH (const LoneRow, row, lone[SIDE_NEW]) {
        const char *key = value_of(comparison, comparison->key, SIDE_NEW, row);
        LoneRow *old = key ? g_hash_table_lookup(by_key, key) : NULL;
        if (old && g_hash_table_add(paired, old))
            add_cells(comparison, old, row);
        else
            add_whole_row(comparison, SIDE_NEW, row);
    }
    LIST_EACH (const LoneRow, row, lone[SIDE_OLD])
        if (!g_hash_table_contains(paired, row))
            add_whole_row(comparison, SIDE_OLD, row);
    if (comparison->match.reordered)
        add_change(comparison, (Change){.kind = CHANGE_ROW_ORDER});
}

bool compare_versions(Version *old, Version *new, const GPtrArray *keys, size_t limit,
                      SeedDiff *diff, Arena *arena, Diagnostics *diags) {
    g_autoptr(Arena) scratch = arena_new();
    Comparison comparison = {diff, arena, scratch, limit, .match.versions = {old, new}};
    if (!old) {
        add_change(&comparison, (Change){.kind = CHANGE_SEED_ADDED});
        compare_columns(&comparison, &(Version){0}, new);
        diff->added = seed_row_count(new->seed);
        return true;
    }
    compare_columns(&comparison, old, new);
    choose_key(&comparison, keys);
    if (!rows_match(&comparison.match, scratch, diags))
        return false;
    compare_rows(&comparison);
    return interrupt_check(diags);
}
