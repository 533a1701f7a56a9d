/* Incremental models whose own SQL picks the new rows, and the strategies that bring those in. */
#include "run/merge/merge.h"

#include "base/text.h"

typedef struct {
    const MappedText *select;
    CatalogEntry existing;
    bool incremental;
} Job;

/* `condition`, narrowed by the model's predicates. A predicate may end in a comment. */
static const char *narrowed(Task *task, const char *condition) {
    LIST_EACH (char, predicate, task->node->merging->predicates)
        condition = arena_printf(task->arena, "%s AND (%s\n)", condition, predicate);
    return condition;
}

static const char *key_list(Task *task) {
    return arena_join(task->arena, task->node->merging->unique_key, ", ");
}

/* A setting names a column as SQL would, in quotes or not. */
static bool names_column(const GPtrArray *names, const MergeColumn *column) {
    LIST_EACH (char, name, names)
        if (strcmp(name, column->sql) == 0 || g_ascii_strcasecmp(name, column->given->name) == 0)
            return true;
    return false;
}

static bool choose_updates(Merge *merge, MergeRule *rule) {
    Task *task = merge->task;
    const Merging *merging = task->node->merging;
    unsigned listed = list_length(merging->update_columns);
    LIST_EACH (MergeColumn, column, merge->columns)
        if (column->given && (!listed || names_column(merging->update_columns, column)) &&
            !names_column(merging->exclude_columns, column))
            arena_append(task->arena, &rule->updates, column);
    return list_length(rule->updates) >= listed ||
           diag_fail(task->diags, task->node->span,
                     "not all the columns to update are columns of the model and its table: %s",
                     arena_join(task->arena, merging->update_columns, ", "));
}

/* Some engines would let one of the rows win, and lose the others. */
static bool check_matches_once(Merge *merge, const MergeRule *rule) {
    Task *task = merge->task;
    const Rows *rows = merge_probe(
        merge,
        "SELECT %s FROM %s AS %s WHERE EXISTS (SELECT 1 FROM %s AS %s WHERE %s) GROUP BY %s HAVING "
        "count(*) > 1",
        key_list(task), merge->staged, rule->rows_alias, task_relation(task), rule->table_alias,
        rule->match, key_list(task));
    if (rows && rows->count)
        diag_hint(diag_error(task->diags, task->node->span,
                             "several new rows would update the row whose key (%s) is (%s)",
                             key_list(task), arena_join(task->arena, rows->cells, ", ")),
                  "make the key unique, or use the delete+insert strategy, which keeps them all");
    return rows && !rows->count;
}

static bool match_by_key(Merge *merge, MergeRule *rule) {
    Task *task = merge->task;
    rule->table_alias = rule->table_alias ? rule->table_alias : "_smelt_old";
    const char *match = NULL;
    LIST_EACH (char, key, task->node->merging->unique_key)
        match = arena_printf(task->arena, "%s%s%s.%s = %s.%s", match ? match : "",
                             match ? " AND " : "", rule->rows_alias, key, rule->table_alias, key);
    rule->match = narrowed(task, match);
    return choose_updates(merge, rule) && check_matches_once(merge, rule);
}

/* A key that the new rows lack would be read from the table, and so match every row. */
static bool remove_by_key(Merge *merge, MergeRule *rule) {
    Task *task = merge->task;
    const char *keys =
        arena_printf(task->arena, "SELECT %s FROM %s", key_list(task), merge->staged);
    rule->remove = narrowed(task, arena_printf(task->arena, "(%s) IN (%s)", key_list(task), keys));
    Columns columns;
    return merge_describe(merge, keys, &columns);
}

static bool apply_strategy(Merge *merge) {
    const Merging *merging = merge->task->node->merging;
    MergeRule rule = {.table_alias = merging->table_alias,
                      .rows_alias = merging->rows_alias ? merging->rows_alias : "_smelt_new"};
    if (merging->strategy != STRATEGY_APPEND && list_length(merging->unique_key) &&
        !(merging->strategy == STRATEGY_MERGE ? match_by_key : remove_by_key)(merge, &rule))
        return false;
    return merge_apply(merge, &rule);
}

static bool build(Task *task, void *data) {
    const Job *job = data;
    if (!job->incremental) {
        Replacement replacement = task_replacement(task, RELATION_TABLE, job->existing);
        return task_replace(task, &replacement, job->select);
    }
    Merge merge;
    bool ok = merge_start(&merge, task, job->existing) && merge_stage(&merge, job->select) &&
              merge_fit_columns(&merge, task->node->merging->on_schema_change) &&
              apply_strategy(&merge);
    return merge_finish(&merge, ok);
}

bool merge_run(Task *task) {
    Job job;
    if (!task_existing(task, &job.existing))
        return false;
    job.incremental = job.existing.kind == RELATION_TABLE && !task_full_refresh(task);
    job.select = task_compile(task, job.incremental);
    return job.select && task_transact(task, build, &job);
}
