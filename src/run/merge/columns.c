/* Reconciles the columns of a table with those of the rows that are to go into it. */
#include "base/text.h"
#include "run/merge/merge.h"

GHashTable *merge_index(Task *task, Columns columns) {
    GHashTable *index = arena_string_map(task->arena);
    for (unsigned i = 0; i < columns.count; i++)
        g_hash_table_insert(
            index, (char *)dialect_name_key(task_dialect(task), task->arena, columns.items[i].name),
            &columns.items[i]);
    return index;
}

const Column *merge_find(Task *task, GHashTable *index, const char *name) {
    return g_hash_table_lookup(index, dialect_name_key(task_dialect(task), task->arena, name));
}

static void add_column(Merge *merge, const Column *kept, const Column *given) {
    Task *task = merge->task;
    const Column *either = kept ? kept : given;
    MergeColumn *column = arena_create(task->arena, MergeColumn);
    *column = (MergeColumn){dialect_identifier(task_dialect(task), task->arena, either->name),
                            either->engine_type, kept, given};
    arena_append(task->arena, &merge->columns, column);
}

/* Every column of either side: the table's, then the added ones. */
static void pair_columns(Merge *merge) {
    GHashTable *kept = merge_index(merge->task, merge->table);
    GHashTable *given = merge_index(merge->task, merge->given);
    for (Column *at = merge->table.items; at < merge->table.items + merge->table.count; at++)
        add_column(merge, at, merge_find(merge->task, given, at->name));
    for (Column *at = merge->given.items; at < merge->given.items + merge->given.count; at++)
        if (!merge_find(merge->task, kept, at->name))
            add_column(merge, NULL, at);
}

static bool types_differ(const MergeColumn *column) {
    return column->kept && column->given &&
           strcmp(column->kept->engine_type, column->given->engine_type) != 0;
}

static bool both_are_text(const MergeColumn *column) {
    return column->kept->type.kind == TYPE_VARCHAR && column->given->type.kind == TYPE_VARCHAR;
}

/* Text of another length does not count. */
static bool type_changed(const MergeColumn *column) {
    return types_differ(column) && !both_are_text(column);
}

/* What became of a column, or NULL if nothing did. */
static const char *change_text(Arena *arena, const MergeColumn *column) {
    if (!column->kept || !column->given)
        return arena_printf(arena, "\"%s\" is %s",
                            (column->kept ? column->kept : column->given)->name,
                            column->kept ? "gone" : "new");
    return type_changed(column)
               ? arena_printf(arena, "\"%s\" was %s and is %s", column->kept->name,
                              column->kept->engine_type, column->given->engine_type)
               : NULL;
}

static bool check_changes(Merge *merge, SchemaChange on_change) {
    Task *task = merge->task;
    GPtrArray *refused = NULL;
    LIST_EACH (MergeColumn, column, merge->columns) {
        const char *change = change_text(task->arena, column);
        if (change && (on_change == CHANGE_FAIL || (on_change == CHANGE_IGNORE && !column->given)))
            arena_append(task->arena, &refused, change);
    }
    if (refused)
        diag_hint(diag_error(task->diags, task->node->span,
                             "the model's columns are not those of its table: %s",
                             arena_join(task->arena, refused, "; ")),
                  "set on_schema_change to append_new_columns or sync_all_columns, or run with "
                  "--full-refresh");
    return !refused;
}

/* Sets `changed` to a value of `from`, in `relation`, that `type` does not keep, or to NULL. */
static bool find_changed(Merge *merge, const char *relation, const Column *from, const char *type,
                         const char **changed) {
    const char *name =
        dialect_identifier(task_dialect(merge->task), merge->task->arena, from->name);
    const Rows *rows =
        merge_probe(merge, "SELECT %s FROM %s WHERE CAST(CAST(%s AS %s) AS %s) IS DISTINCT FROM %s",
                    name, relation, name, type, from->engine_type, name);
    *changed = rows && rows->count ? rows_cell(rows, 0, 0) : NULL;
    return rows != NULL;
}

static bool refuse_value(Merge *merge, const MergeColumn *column, const char *value,
                         const char *type) {
    Task *task = merge->task;
    diag_hint(diag_error(task->diags, task->node->span,
                         "column \"%s\" was %s and is now %s, and %s would change its value %s",
                         column->kept->name, column->kept->engine_type, column->given->engine_type,
                         type, value),
              "cast the column to %s in the query, or alter the table", column->kept->engine_type);
    return false;
}

static bool retype(Merge *merge, MergeColumn *column) {
    const char *type = column->given->engine_type, *changed;
    if (!find_changed(merge, task_relation(merge->task), column->kept, type, &changed))
        return false;
    if (changed)
        return refuse_value(merge, column, changed, type);
    diag_at(merge->task->diags, SEVERITY_NOTE, node_location(merge->task->node),
            "column \"%s\" changes from %s to %s", column->kept->name, column->type, type);
    column->type = type;
    merge->reshaped = true;
    return true;
}

/* Whether the new type says the same kind of thing as the old one. */
static bool may_widen(const MergeColumn *column) {
    ColumnType from = column->kept->type, to = column->given->type;
    return both_are_text(column) || (column_type_is_numeric(from) && column_type_is_numeric(to)) ||
           (from.kind == TYPE_DATE && (to.kind == TYPE_TIMESTAMP || to.kind == TYPE_TIMESTAMPTZ));
}

static bool fit_type(Merge *merge, MergeColumn *column, SchemaChange on_change) {
    if (on_change == CHANGE_SYNC_ALL_COLUMNS && type_changed(column))
        return retype(merge, column);
    const char *changed;
    if (!find_changed(merge, merge->staged, column->given, column->type, &changed))
        return false;
    if (!changed)
        return true;
    return may_widen(column) ? retype(merge, column)
                             : refuse_value(merge, column, changed, column->type);
}

bool merge_fit_columns(Merge *merge, SchemaChange on_change) {
    Task *task = merge->task;
    pair_columns(merge);
    if (!check_changes(merge, on_change))
        return false;
    GPtrArray *all = g_steal_pointer(&merge->columns);
    LIST_EACH (MergeColumn, column, all) {
        if (!column->kept && on_change == CHANGE_IGNORE)
            diag_at(task->diags, SEVERITY_NOTE, node_location(task->node),
                    "new column \"%s\" is left out, because on_schema_change is \"ignore\"",
                    column->given->name);
        else if (!column->given && on_change == CHANGE_SYNC_ALL_COLUMNS)
            merge->reshaped = true;
        else if (types_differ(column) && !fit_type(merge, column, on_change))
            return false;
        else
            arena_append(task->arena, &merge->columns, column);
    }
    return true;
}
