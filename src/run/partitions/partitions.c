/* Every partition that is written is the model's whole query, filtered on its output. So it equals
 * that partition of a full refresh whatever the query does, and the engine narrows its reading
 * wherever it can prove that this changes nothing. */
#include "run/partitions/partitions.h"

#include "analysis/analysis.h"
#include "base/calendar.h"
#include "project/select.h"
#include "run/transfer/transfer.h"

#include <string.h>

typedef struct {
    const MappedText *select;
    Columns columns; /* of the query */
    Column partition;
    Coverage coverage;
    bool rebuilds;      /* the old table, if any, goes */
    bool gains_columns; /* the old rows stay, under a new definition with more columns */
    Columns old_columns;
    TimeRanges ranges; /* to write */
} Update;

static bool read_bound(const char *flag, const char *text, int64_t *out, Diagnostics *diags) {
    if (!text || calendar_parse(text, out))
        return true;
    diag_hint(diag_error(diags, NO_SPAN, "%s does not understand \"%s\"", flag, text),
              "write 2025-03-01 or 2025-03-01T14:00:00");
    return false;
}

bool partitions_range(const RunOptions *options, TimeRange *out, Diagnostics *diags) {
    *out = ALL_TIME;
    return read_bound("--event-time-start", options->event_time_start, &out->start, diags) &&
           read_bound("--event-time-end", options->event_time_end, &out->end, diags) &&
           (out->start < out->end ||
            diag_fail(
                diags, NO_SPAN,
                "the range is empty: its end, which is exclusive, must come after its start"));
}

bool partitions_column(Task *task, Columns columns, const char *name, Column *out) {
    const Partitioning *partitioning = task->node->partitioning;
    int index = columns_find(columns, name);
    if (index < 0) {
        diag_suggest(diag_error(task->diags, partitioning->span,
                                "the model has no column \"%s\" to partition by", name),
                     name, columns_names(task->arena, columns));
        return false;
    }
    *out = columns.items[index];
    TypeKind kind = out->type.kind;
    if (kind == TYPE_TIMESTAMP || kind == TYPE_TIMESTAMPTZ ||
        (kind == TYPE_DATE && partitioning->granularity != GRAIN_HOUR))
        return true;
    diag_hint(diag_error(task->diags, partitioning->span, "the partition column \"%s\" is %s", name,
                         column_type_text(task->arena, out)),
              "cast it to %sTIMESTAMP", partitioning->granularity == GRAIN_HOUR ? "" : "DATE or ");
    return false;
}

/* Whether the model can be made again whole from the project's own files. With an analysis, a query
 * that reads a table or a file by its own name counts as a source: it cannot be bound in isolation.
 */
static bool has_no_source(Task *task, Analysis *analysis) {
    const Project *project = task->run->project;
    bool *above = arena_array(task->arena, bool, project->nodes->len);
    above[task->node->index] = true;
    select_ancestors(project, above, UINT_MAX);
    LIST_EACH (Node, node, project->nodes)
        if (above[node->index] && node->kind == NODE_SOURCE)
            return false;
    LIST_EACH (Node, node, analysis ? project->order : NULL)
        if (above[node->index] && node->kind == NODE_MODEL &&
            (analysis_facts(analysis, node)->unchecked ||
             analysis_facts(analysis, node)->diags.errors))
            return false;
    return true;
}

static const char *columns_hash(Task *task, Columns columns) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < columns.count; i++)
        g_string_append_printf(text, "%s\n%s\n", columns.items[i].name,
                               column_type_text(task->arena, &columns.items[i]));
    return arena_strdup(task->arena, text_hash(text->str, text->len).hex);
}

static bool refuse_to_keep(Task *task, const char *column, const char *change) {
    diag_hint(diag_error(task->diags, NO_SPAN,
                         "the history cannot be kept, because the column \"%s\" %s", column,
                         change),
              "undo that in the query, or pass --full-refresh");
    return false;
}

/* Old rows can stay as long as each of their values does. */
static bool keep_history(Task *task, Update *update) {
    if (g_ascii_strcasecmp(update->coverage.partition_column, update->partition.name) != 0)
        return refuse_to_keep(task, update->coverage.partition_column,
                              "is no longer the partition column");
    if (!task_columns(task, &update->old_columns))
        return false;
    ColumnIndex by_name = column_index_new(task->arena, update->columns);
    for (unsigned i = 0; i < update->old_columns.count; i++) {
        const Column *old = &update->old_columns.items[i];
        int index = column_index_find(by_name, old->name);
        if (index < 0 || strcmp(column_type_text(task->arena, old),
                                column_type_text(task->arena, &update->columns.items[index])) != 0)
            return refuse_to_keep(task, old->name, index < 0 ? "is gone" : "has another type");
    }
    update->gains_columns = update->columns.count > update->old_columns.count;
    return true;
}

static bool settle_changed_definition(Task *task, Update *update) {
    g_autoptr(Analysis) analysis = analysis_new(task->run->project);
    if (has_no_source(task, analysis))
        return update->rebuilds = true;
    if (task->run->options->keep_history)
        return keep_history(task, update);
    diag_hint(diag_error(task->diags, NO_SPAN,
                         "the definition of \"%s\" has changed, and its table may hold history "
                         "that the sources no longer have",
                         task->node->name),
              "pass --full-refresh to rebuild all of it, or --keep-history to apply the change "
              "from now on");
    return false;
}

/* Reads the coverage, and decides whether the old table can be added to. */
static bool compare_definitions(Task *task, Update *update, const CatalogEntry *existing) {
    Coverage *coverage = &update->coverage;
    Hash definition;
    if (!state_definition(task, &definition))
        return false;
    const char *columns = columns_hash(task, update->columns);
    *coverage = coverage_parse(task, existing->kind == RELATION_TABLE ? existing->state : NULL);
    update->rebuilds = !coverage->definition || task_full_refresh(task);
    bool same = g_strcmp0(coverage->definition, definition.hex) == 0 &&
                g_strcmp0(coverage->columns, columns) == 0 &&
                g_strcmp0(coverage->partition_column, update->partition.name) == 0;
    if (!update->rebuilds && !same && !settle_changed_definition(task, update))
        return false;
    coverage->definition = arena_strdup(task->arena, definition.hex);
    coverage->columns = columns;
    coverage->partition_column = update->partition.name;
    return true;
}

/* Uncovers the partitions that were still filling at the last run, and `lookback` before them. */
static bool uncover_newest(Task *task, Update *update) {
    const Partitioning *partitioning = task->node->partitioning;
    int64_t newest;
    if (!coverage_newest(task, &update->coverage, &update->partition, &newest))
        return false;
    TimeRange recent = {
        partition_start(partitioning->granularity, newest, -(int64_t)partitioning->lookback),
        TIME_MAX};
    update->coverage.covered = ranges_without(task->arena, update->coverage.covered, recent);
    return true;
}

/* Picks the ranges to write, and brings the coverage to what it will be once they are. */
static bool choose_ranges(Task *task, Update *update, bool had_rows) {
    Granularity granularity = task->node->partitioning->granularity;
    Coverage *coverage = &update->coverage;
    Arena *arena = task->arena;
    TimeRange asked = partitions_around(granularity, task->run->range);
    /* Old rows are never traded for a range of them. */
    bool whole =
        (asked.start == TIME_MIN && asked.end == TIME_MAX) || (update->rebuilds && had_rows);
    bool open_ended = coverage->covered.count &&
                      coverage->covered.items[coverage->covered.count - 1].end == TIME_MAX;
    if (update->rebuilds)
        coverage->covered = (TimeRanges){0};
    else if ((whole || open_ended) && !uncover_newest(task, update))
        return false;
    if (!coverage_take_in_upstream(task, coverage))
        return false;
    TimeRanges wanted =
        whole ? ranges_complement(arena, coverage->covered) : (TimeRanges){&asked, 1};
    for (unsigned i = 0; i < wanted.count; i++)
        update->ranges =
            ranges_with(arena, update->ranges, partitions_around(granularity, wanted.items[i]));
    coverage_log_write(task, coverage,
                       update->rebuilds ? ranges_with(arena, update->ranges, ALL_TIME)
                                        : update->ranges);
    /* A partition that is not over yet does not count as covered. */
    asked.end = MIN(asked.end, partition_start(granularity, coverage->last_run, 0));
    coverage->covered = ranges_with(arena, coverage->covered, whole ? ALL_TIME : asked);
    return true;
}

static MappedText *select_where(const Update *update, const char *condition) {
    g_autofree char *tail = g_strconcat("\n) AS model WHERE ", condition, NULL);
    return mapped_text_enclose("SELECT * FROM (\n", update->select, tail);
}

/* Such a row belongs to no range, so it would be left out without a word. */
static bool has_no_null_partition(Task *task, const Update *update) {
    const char *column =
        dialect_identifier(task_dialect(task), task->arena, update->partition.name);
    g_autoptr(MappedText) sql =
        select_where(update, arena_printf(task->arena, "%s IS NULL LIMIT 3", column));
    Rows *rows = task_rows(task, task_session(task), sql, SIZE_MAX, task_result_arena(task));
    if (!rows || !rows->count)
        return rows;
    task->result->sample = rows;
    diag_hint(diag_error(task->diags, task->node->partitioning->span,
                         "a row has NULL in the partition column \"%s\"", update->partition.name),
              "filter such rows out, or give them a date");
    return false;
}

/* Adds to `sql` the old rows that stay, with NULL in the new columns. */
static void append_kept_rows(Task *task, const Update *update, const char *condition,
                             MappedText *sql) {
    const Dialect *dialect = task_dialect(task);
    ColumnIndex old = column_index_new(task->arena, update->old_columns);
    for (unsigned i = 0; i < update->columns.count; i++) {
        const Column *column = &update->columns.items[i];
        mapped_text_printf(sql, "%s", i ? ", " : "\nUNION ALL SELECT ");
        if (column_index_find(old, column->name) < 0)
            mapped_text_printf(sql, "CAST(NULL AS %s)", dialect_type(dialect, task->arena, column));
        else
            mapped_text_printf(sql, "%s", dialect_identifier(dialect, task->arena, column->name));
    }
    mapped_text_printf(sql, " FROM %s WHERE NOT (%s)", task_relation(task), condition);
}

static bool write_ranges(Task *task, const Update *update, CatalogEntry existing) {
    const char *condition = coverage_condition(task, &update->partition, update->ranges);
    const char *state = coverage_state(task, &update->coverage, !has_no_source(task, NULL));
    g_autoptr(MappedText) sql = select_where(update, condition);
    if (update->gains_columns)
        append_kept_rows(task, update, condition, sql);
    /* The user is shown this, and no longer the bare query. */
    node_result_set_compiled(task->result, sql->string->str);
    if (update->rebuilds || update->gains_columns) {
        Replacement replacement = task_replacement(task, RELATION_TABLE, existing);
        replacement.state = state;
        replacement.partition_column = update->partition.name;
        return task_replace(task, &replacement, sql);
    }
    Session *session = task_session(task);
    state = transfer_mark_state(task, state);
    Overwrite overwrite = {task->node->relation, update->partition.name, condition,
                           sql->string->str, state};
    if (!task_locate(
            task, sql,
            session_ops(session)->overwrite(session, &overwrite, &task->result->rows, task->diags)))
        return false;
    task->stored_kind = RELATION_TABLE;
    task->stored_state = state;
    return true;
}

static bool update_table(Task *task, void *data) {
    Update *update = data;
    Session *session = task_session(task);
    CatalogEntry existing;
    return task_existing(task, &existing) &&
           task_locate(task, update->select,
                       session_ops(session)->describe(session, update->select->string->str,
                                                      task->arena, &update->columns,
                                                      task->diags)) &&
           partitions_column(task, update->columns, task->node->partitioning->partition_column,
                             &update->partition) &&
           compare_definitions(task, update, &existing) &&
           choose_ranges(task, update, existing.kind != RELATION_NONE) &&
           has_no_null_partition(task, update) && write_ranges(task, update, existing);
}

bool partitions_run(Task *task) {
    CatalogEntry existing;
    Update update = {.select = task_existing(task, &existing) ? task_compile(task, false) : NULL};
    if (!update.select || !task_transact(task, update_table, &update))
        return false;
    const char *written = ranges_text(task->arena, update.ranges);
    task_note(task, "%s", strcmp(written, "..") == 0 ? "all partitions" : written);
    TimeRanges shown;
    if (coverage_shown(task, &update.coverage, &update.partition, &shown))
        coverage_write_copy(task, &update.coverage, shown);
    return true;
}
