#include "run/partitions/status.h"

#include "base/calendar.h"
#include "run/partitions/partitions.h"

#include <string.h>

static TimeRanges inner_gaps(Arena *arena, TimeRanges before, TimeRanges covered) {
    if (!before.count)
        return before;
    TimeRanges gaps = ranges_complement(arena, covered);
    gaps = ranges_without(arena, gaps, (TimeRange){TIME_MIN, before.items[0].start});
    return ranges_without(arena, gaps, (TimeRange){before.items[before.count - 1].end, TIME_MAX});
}

static bool read_model(Task *task, Arena *arena, ModelStatus *out) {
    CatalogEntry entry;
    if (!task_lookup(task, task->node, &entry))
        return false;
    Coverage coverage = coverage_parse(task, entry.state);
    *out = (ModelStatus){task->node, "not built",
                         .granularity = GRANULARITY_NAMES[task->node->partitioning->granularity]};
    if (!coverage.definition)
        return true;
    Columns columns;
    Column partition;
    TimeRanges written;
    Hash definition;
    if (!task_columns(task, &columns) ||
        !partitions_column(task, columns, coverage.partition_column, &partition) ||
        !coverage_shown(task, &coverage, &partition, &written) ||
        !state_definition(task, &definition))
        return false;
    coverage.covered = written;
    if (!coverage_take_in_upstream(task, &coverage))
        return false;
    TimeRanges gaps = inner_gaps(arena, written, coverage.covered);
    bool starts_late = !written.count || written.items[0].start != TIME_MIN;
    out->state = strcmp(definition.hex, coverage.definition) != 0 ? "definition changed"
                 : gaps.count                                     ? "has gaps"
                 : starts_late                                    ? "partial"
                                                                  : "complete";
    out->covered = ranges_text(arena, coverage.covered);
    out->gaps = ranges_text(arena, gaps);
    out->last_run = time_text(arena, coverage.last_run - coverage.last_run % MICROS_PER_SECOND);
    return true;
}

GPtrArray *status_read(const Project *project, const GPtrArray *nodes, Arena *arena,
                       Diagnostics *diags) {
    RunOptions options = {.access = &(EngineAccess){ACCESS_READ}};
    g_autoptr(Run) run = run_new(project, NULL, &options, NULL);
    GPtrArray *statuses = arena_list(arena);
    LIST_EACH (Node, node, nodes) {
        if (node->materialization != MATERIALIZE_PARTITIONS)
            continue;
        ModelStatus *status = arena_create(arena, ModelStatus);
        Task task = task_begin(run, node, &run->results[node->index], 0);
        bool ok = read_model(&task, arena, status);
        task_end(&task, ok);
        diagnostics_move(diags, task.diags);
        if (!ok)
            return NULL;
        g_ptr_array_add(statuses, status);
    }
    return statuses;
}
