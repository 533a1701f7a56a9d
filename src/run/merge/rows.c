/* Stages new rows and puts them into the table. An engine with transactions changes the table in
 * place. On any other, and where columns are dropped or retyped, the table is replaced by a query
 * that gives the same rows. */
#include "base/text.h"
#include "run/merge/merge.h"

/* What the rows of a match have, and the rows of an outer join lack. */
#define MATCHED "_smelt_matched"

bool merge_start(Merge *merge, Task *task, CatalogEntry existing) {
    *merge = (Merge){task, task_session(task), existing, .rows = -1};
    return merge->session && task_columns(task, &merge->table);
}

static bool stage_temporary(Merge *merge, const MappedText *select) {
    merge->staged = arena_printf(merge->task->arena, "_smelt_changes_%u", merge->task->node->index);
    const char *head =
        arena_printf(merge->task->arena, "CREATE TEMPORARY TABLE %s AS (", merge->staged);
    g_autoptr(MappedText) create = mapped_text_enclose(head, select, "\n)");
    return task_execute(merge->task, create, &merge->rows);
}

/* The name is the same on every run, which so clears away what a killed one left. */
static bool stage_beside(Merge *merge, const MappedText *select) {
    Task *task = merge->task;
    Replacement stage = {task->node->relation, RELATION_TABLE, .select = select->string->str};
    stage.relation.name = arena_printf(task->arena, "%s__smelt_changes", stage.relation.name);
    merge->staged = dialect_relation(task_dialect(task), task->arena, stage.relation);
    return session_run(merge->session, task->diags, "DROP TABLE IF EXISTS %s", merge->staged) &&
           task_locate(task, select,
                       session_ops(merge->session)
                           ->replace(merge->session, &stage, &merge->rows, task->diags));
}

bool merge_describe(Merge *merge, const char *select, Columns *out) {
    Task *task = merge->task;
    return session_ops(merge->session)
        ->describe(merge->session, select, task->arena, out, task->diags);
}

bool merge_stage(Merge *merge, const MappedText *select) {
    Task *task = merge->task;
    return (task_dialect(task)->transactions ? stage_temporary : stage_beside)(merge, select) &&
           merge_describe(merge, arena_printf(task->arena, "SELECT * FROM %s", merge->staged),
                          &merge->given);
}

bool merge_finish(Merge *merge, bool ok) {
    Task *task = merge->task;
    bool rolled_back = !ok && task_dialect(task)->transactions;
    if (merge->staged && !rolled_back)
        ok &= session_run(merge->session, ok ? task->diags : NULL, "DROP TABLE %s", merge->staged);
    task->result->rows = ok ? merge->rows : -1;
    return task_locate(task, NULL, ok);
}

const Rows *merge_probe(Merge *merge, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *select = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Task *task = merge->task;
    return session_rows(merge->session, task->arena,
                        arena_printf(task->arena, "%s LIMIT 1", select), 1, task->diags);
}

/* The value that `from`, which is one side of `column`, gives it. */
static const char *value(Merge *merge, const MergeColumn *column, const Column *from,
                         const char *alias) {
    Arena *arena = merge->task->arena;
    const char *sql = !from   ? "NULL"
                      : alias ? arena_printf(arena, "%s.%s", alias, column->sql)
                              : column->sql;
    return from && strcmp(from->engine_type, column->type) == 0
               ? sql
               : arena_printf(arena, "CAST(%s AS %s)", sql, column->type);
}

static const char *joined(Merge *merge, const GPtrArray *list) {
    return arena_join(merge->task->arena, list, ", ");
}

/* "(names) VALUES (values)" for a MERGE, or "(names) SELECT values" for an INSERT. A column that
 * the new rows lack is left to its default. */
static const char *insertion(Merge *merge, const MergeRule *rule) {
    Arena *arena = merge->task->arena;
    GPtrArray *names = arena_list(arena), *values = arena_list(arena);
    LIST_EACH (MergeColumn, column, merge->columns) {
        if (column->given) {
            g_ptr_array_add(names, (char *)column->sql);
            g_ptr_array_add(values, (char *)value(merge, column, column->given, rule->rows_alias));
        }
    }
    return arena_printf(arena, rule->match ? "(%s) VALUES (%s)" : "(%s) SELECT %s",
                        joined(merge, names), joined(merge, values));
}

static const char *aliased_table(Merge *merge, const MergeRule *rule) {
    const char *table = task_relation(merge->task);
    return rule->table_alias
               ? arena_printf(merge->task->arena, "%s AS %s", table, rule->table_alias)
               : table;
}

static bool run_merge_statement(Merge *merge, const MergeRule *rule) {
    g_autoptr(GString) update = g_string_new(NULL);
    LIST_EACH (MergeColumn, column, rule->updates)
        g_string_append_printf(update, "%s %s = %s",
                               update->len ? "," : "WHEN MATCHED THEN UPDATE SET", column->sql,
                               value(merge, column, column->given, rule->rows_alias));
    return session_run(merge->session, merge->task->diags,
                       "MERGE INTO %s USING %s AS %s ON %s %s WHEN NOT MATCHED THEN INSERT %s",
                       aliased_table(merge, rule), merge->staged, rule->rows_alias, rule->match,
                       update->str, insertion(merge, rule));
}

static bool change_in_place(Merge *merge, const MergeRule *rule) {
    Task *task = merge->task;
    LIST_EACH (MergeColumn, column, merge->columns)
        if (!column->kept &&
            !session_run(merge->session, task->diags, "ALTER TABLE %s ADD COLUMN %s %s",
                         task_relation(task), column->sql, column->type))
            return false;
    if (rule->match)
        return run_merge_statement(merge, rule);
    return (!rule->remove || session_run(merge->session, task->diags, "DELETE FROM %s WHERE %s",
                                         aliased_table(merge, rule), rule->remove)) &&
           session_run(merge->session, task->diags, "INSERT INTO %s %s FROM %s AS %s",
                       task_relation(task), insertion(merge, rule), merge->staged,
                       rule->rows_alias);
}

static void select_old_rows(MappedText *sql, Merge *merge, const MergeRule *rule) {
    Arena *arena = merge->task->arena;
    g_autoptr(GHashTable) updated = g_hash_table_new(NULL, NULL);
    LIST_EACH (MergeColumn, column, rule->updates)
        g_hash_table_add(updated, column);
    GPtrArray *values = arena_list(arena);
    LIST_EACH (MergeColumn, column, merge->columns) {
        const char *kept = value(merge, column, column->kept, rule->table_alias);
        if (g_hash_table_contains(updated, column))
            kept = arena_printf(arena, "CAST(CASE WHEN " MATCHED " THEN %s ELSE %s END AS %s)",
                                value(merge, column, column->given, rule->rows_alias), kept,
                                column->type);
        g_ptr_array_add(values, arena_printf(arena, "%s AS %s", kept, column->sql));
    }
    mapped_text_printf(sql, "SELECT %s FROM %s", joined(merge, values), aliased_table(merge, rule));
    if (rule->updates)
        mapped_text_printf(sql, " LEFT JOIN (SELECT *, true AS " MATCHED " FROM %s) AS %s ON %s",
                           merge->staged, rule->rows_alias, rule->match);
    if (rule->remove)
        mapped_text_printf(sql, " WHERE NOT coalesce(%s, false)", rule->remove);
}

static void select_added_rows(MappedText *sql, Merge *merge, const MergeRule *rule) {
    GPtrArray *values = arena_list(merge->task->arena);
    LIST_EACH (MergeColumn, column, merge->columns)
        g_ptr_array_add(values, (char *)value(merge, column, column->given, rule->rows_alias));
    mapped_text_printf(sql, "SELECT %s FROM %s AS %s", joined(merge, values), merge->staged,
                       rule->rows_alias);
    if (rule->match)
        mapped_text_printf(sql, " WHERE NOT EXISTS (SELECT 1 FROM %s WHERE %s)",
                           aliased_table(merge, rule), rule->match);
}

static bool rewrite(Merge *merge, const MergeRule *rule) {
    g_autoptr(MappedText) sql = mapped_text_new();
    select_old_rows(sql, merge, rule);
    mapped_text_printf(sql, "\nUNION ALL\n");
    select_added_rows(sql, merge, rule);
    Replacement replacement = task_replacement(merge->task, RELATION_TABLE, merge->existing);
    return task_replace(merge->task, &replacement, sql);
}

bool merge_apply(Merge *merge, const MergeRule *rule) {
    bool only_inserts = !rule->remove && !rule->match && merge->columns->len == merge->table.count;
    bool in_place = !merge->reshaped && (task_dialect(merge->task)->transactions || only_inserts);
    return in_place ? change_in_place(merge, rule) : rewrite(merge, rule);
}
