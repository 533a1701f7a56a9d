#include "run/partitions/coverage.h"

#include "base/calendar.h"

/* Older writes are merged, which can only make a model below redo more. */
enum { COPY_VERSION = 1, LOGGED_WRITES = 32 };

static int64_t read_time(json_t *object, const char *key, int64_t absent) {
    const char *text = json_get_text(object, key);
    int64_t time;
    return text && calendar_parse(text, &time) ? time : absent;
}

static TimeRanges add_ranges(Arena *arena, TimeRanges set, json_t *ranges) {
    for (size_t i = 0; i < json_array_size(ranges); i++) {
        json_t *range = json_array_get(ranges, i);
        set = ranges_with(
            arena, set,
            (TimeRange){read_time(range, "start", TIME_MIN), read_time(range, "end", TIME_MAX)});
    }
    return set;
}

static json_t *ranges_json(Arena *arena, TimeRanges set) {
    json_t *ranges = json_array();
    for (unsigned i = 0; i < set.count; i++)
        json_array_append_new(ranges,
                              json_pack("{ss? ss?}", "start", time_text(arena, set.items[i].start),
                                        "end", time_text(arena, set.items[i].end)));
    return ranges;
}

Coverage coverage_parse(Task *task, const char *state) {
    json_t *object = json_keep(task->arena, state_parse(state));
    const char *partition_column = json_get_text(object, "partition_column");
    return (Coverage){
        .definition = partition_column ? json_get_text(object, "definition") : NULL,
        .columns = json_get_text(object, "columns"),
        .partition_column = partition_column,
        .covered = add_ranges(task->arena, (TimeRanges){0}, json_object_get(object, "covered")),
        .last_run = json_integer_value(json_object_get(object, "last_run")),
        .writes = json_member(object, "writes", JSON_ARRAY),
        .seen = json_member(object, "seen", JSON_OBJECT),
    };
}

const char *coverage_state(Task *task, const Coverage *coverage, bool holds_history) {
    g_autoptr(json_t) extra = json_pack("{ss ss so sI sO sO sb}", "columns", coverage->columns,
                                        "partition_column", coverage->partition_column, "covered",
                                        ranges_json(task->arena, coverage->covered), "last_run",
                                        (json_int_t)coverage->last_run, "writes", coverage->writes,
                                        "seen", coverage->seen, "history", holds_history);
    return state_text(task->arena, coverage->definition, extra);
}

static const char *time_literal(Task *task, const Column *partition, int64_t time) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (partition->type.kind == TYPE_DATE)
        calendar_append_date(text, floor_divide(time, MICROS_PER_DAY));
    else
        calendar_append_timestamp(text, time);
    return arena_printf(task->arena, "CAST('%s%s' AS %s)", text->str,
                        partition->type.kind == TYPE_TIMESTAMPTZ ? "+00:00" : "",
                        dialect_type_name(task_dialect(task), task->arena, partition->type));
}

const char *coverage_condition(Task *task, const Column *partition, TimeRanges ranges) {
    const char *column = dialect_identifier(task_dialect(task), task->arena, partition->name);
    g_autoptr(GString) sql = g_string_new(ranges.count ? "" : "false");
    for (unsigned i = 0; i < ranges.count; i++) {
        TimeRange range = ranges.items[i];
        g_string_append(sql, i ? " OR (" : "(");
        if (range.start == TIME_MIN)
            g_string_append_printf(sql, "%s IS NOT NULL", column);
        else
            g_string_append_printf(sql, "%s >= %s", column,
                                   time_literal(task, partition, range.start));
        if (range.end != TIME_MAX)
            g_string_append_printf(sql, " AND %s < %s", column,
                                   time_literal(task, partition, range.end));
        g_string_append_c(sql, ')');
    }
    return arena_strdup(task->arena, sql->str);
}

bool coverage_newest(Task *task, const Coverage *coverage, const Column *partition, int64_t *out) {
    Granularity granularity = task->node->partitioning->granularity;
    TimeRange begun = {TIME_MIN, partition_start(granularity, coverage->last_run, 1)};
    const char *sql = arena_printf(
        task->arena, "SELECT max(%s) FROM %s WHERE %s",
        dialect_identifier(task_dialect(task), task->arena, partition->name), task_relation(task),
        coverage_condition(task, partition, (TimeRanges){&begun, 1}));
    Session *session = task_session(task);
    const Rows *rows = session ? session_rows(session, task->arena, sql, 1, task->diags) : NULL;
    const char *newest = rows && rows->count ? rows_cell(rows, 0, 0) : NULL;
    *out = newest && calendar_parse(newest, out) ? partition_start(granularity, *out, 0) : TIME_MIN;
    return rows;
}

static bool uncover_writes(Task *task, Coverage *coverage, const Node *above, int64_t seen) {
    CatalogEntry entry;
    if (!task_lookup(task, above, &entry))
        return false;
    json_t *writes = coverage_parse(task, entry.state).writes;
    TimeRanges rebuilt = {0};
    for (size_t i = 0; i < json_array_size(writes); i++) {
        json_t *write = json_array_get(writes, i);
        if (json_integer_value(json_object_get(write, "at")) > seen)
            rebuilt = add_ranges(task->arena, rebuilt, json_object_get(write, "ranges"));
    }
    for (unsigned i = 0; i < rebuilt.count; i++)
        coverage->covered = ranges_without(
            task->arena, coverage->covered,
            partitions_around(task->node->partitioning->granularity, rebuilt.items[i]));
    return true;
}

bool coverage_take_in_upstream(Task *task, Coverage *coverage) {
    json_t *visible = json_keep(task->arena, state_visible_runs(task)), *last_run;
    const char *id;
    json_object_foreach (visible, id, last_run) {
        const Node *above = project_node(task->run->project, id);
        int64_t seen = json_integer_value(json_object_get(coverage->seen, id));
        if (above && json_integer_value(last_run) != seen &&
            !uncover_writes(task, coverage, above, seen))
            return false;
    }
    coverage->seen = visible;
    return visible;
}

void coverage_log_write(Task *task, Coverage *coverage, TimeRanges ranges) {
    Arena *arena = task->arena;
    /* Later than the last, whatever the clock of this machine says. */
    coverage->last_run = MAX(g_get_real_time(), coverage->last_run + 1);
    json_array_append_new(coverage->writes,
                          json_pack("{sI so}", "at", (json_int_t)coverage->last_run, "ranges",
                                    ranges_json(arena, ranges)));
    if (json_array_size(coverage->writes) <= LOGGED_WRITES)
        return;
    json_t *oldest = json_array_get(coverage->writes, 0),
           *next = json_array_get(coverage->writes, 1);
    TimeRanges both =
        add_ranges(arena, add_ranges(arena, (TimeRanges){0}, json_object_get(oldest, "ranges")),
                   json_object_get(next, "ranges"));
    json_object_set_new(next, "ranges", ranges_json(arena, both));
    json_array_remove(coverage->writes, 0);
}

bool coverage_shown(Task *task, const Coverage *coverage, const Column *partition,
                    TimeRanges *out) {
    int64_t newest;
    *out = coverage->covered;
    if (!out->count || out->items[out->count - 1].end != TIME_MAX)
        return true;
    if (!coverage_newest(task, coverage, partition, &newest))
        return false;
    *out = ranges_without(
        task->arena, *out,
        (TimeRange){partition_start(task->node->partitioning->granularity, newest, 1), TIME_MAX});
    return true;
}

bool coverage_write_copy(Task *task, const Coverage *coverage, TimeRanges shown) {
    const Project *project = task->run->project;
    const char *path =
        arena_printf(task->arena, "%s/intervals/%s.json", project->target_folder, task->node->id);
    g_autoptr(json_t) file = json_state_read(project->workspace, path, COPY_VERSION);
    json_object_update_new(json_state_section(file, project->target->name, JSON_OBJECT),
                           json_pack("{ss ss so ss}", "partition_column",
                                     coverage->partition_column, "granularity",
                                     GRANULARITY_NAMES[task->node->partitioning->granularity],
                                     "covered", ranges_json(task->arena, shown), "last_run",
                                     time_text(task->arena, coverage->last_run)));
    return json_file_write(project->workspace, path, file, task->diags);
}
