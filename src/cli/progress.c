#include "cli/progress.h"

#include "base/text.h"
#include "cli/table.h"

#include <inttypes.h>
#include <string.h>

enum { WIDEST_NAME = 60, DBT_LINE_WIDTH = 80, SAMPLE_INDENT = 8 };

static const struct {
    const char *word, *dbt_word;
    Style style;
} STATUS_WORDS[] = {
    [STATUS_SUCCESS] = {"ok", "OK", STYLE_GREEN},   [STATUS_WARN] = {"warn", "WARN", STYLE_YELLOW},
    [STATUS_FAIL] = {"FAIL", "FAIL", STYLE_RED},    [STATUS_ERROR] = {"ERROR", "ERROR", STYLE_RED},
    [STATUS_SKIPPED] = {"skip", "SKIP", STYLE_DIM},
};

static double seconds_between(int64_t started, int64_t finished) {
    return (double)(finished - started) / G_USEC_PER_SEC;
}

static const char *duration(Arena *arena, int64_t started, int64_t finished) {
    double seconds = seconds_between(started, finished);
    return seconds < 1 ? arena_printf(arena, "%.0f ms", MAX(seconds * 1000, 1))
                       : arena_printf(arena, "%.2f s", seconds);
}

/* "seed", "view", "incremental", "test" ... */
static const char *what_it_is(const Node *node) {
    return node->kind == NODE_MODEL    ? node_materialization_name(node)
           : node_is(node, TEST_KINDS) ? "test"
                                       : node_kind_name(node->kind);
}

static const char *details(Arena *arena, const NodeResult *result) {
    GPtrArray *parts = arena_list(arena);
    if (result->status == STATUS_SUCCESS && result->rows >= 0 && !node_is(result->node, TEST_KINDS))
        g_ptr_array_add(parts, arena_printf(arena, "%" PRId64 " row%s", result->rows,
                                            text_plural(result->rows)));
    if (result->failures > 0 && !result->note)
        g_ptr_array_add(parts, arena_printf(arena, "%" PRId64 " failure%s", result->failures,
                                            text_plural(result->failures)));
    if (result->note || result->unchanged)
        g_ptr_array_add(parts, result->note ? result->note : "unchanged");
    if (result->status != STATUS_SKIPPED)
        g_ptr_array_add(parts, (char *)duration(arena, result->started, result->finished));
    return arena_join(arena, parts, ", ");
}

static void print_line(Progress *progress, Arena *arena, const NodeResult *result) {
    const char *more = details(arena, result);
    console_print(progress->console, STATUS_WORDS[result->status].style, "%-6s",
                  STATUS_WORDS[result->status].word);
    console_print(progress->console, STYLE_PLAIN, "%-12s%-*s%s", what_it_is(result->node),
                  *more ? progress->name_width : 0, result->node->name, *more ? "  " : "");
    console_print(progress->console, STYLE_DIM, "%s", more);
    console_print(progress->console, STYLE_PLAIN, "\n");
}

static const char *dbt_subject(Arena *arena, const NodeResult *result) {
    const Node *node = result->node;
    bool done = result->status == STATUS_SUCCESS;
    if (node_is(node, TEST_KINDS) || !node->relation.name)
        return node->name;
    const char *what = node->kind == NODE_SEED ? (done ? "loaded seed file" : "loading seed file")
                       : node->kind == NODE_SNAPSHOT
                           ? (done ? "snapshotted" : "snapshotting")
                           : arena_printf(arena, "%s sql %s model", done ? "created" : "creating",
                                          what_it_is(node));
    return arena_printf(arena, "%s %s.%s", result->status == STATUS_SKIPPED ? "relation" : what,
                        node->relation.schema, node->relation.name);
}

static void print_dbt_line(Progress *progress, Arena *arena, const NodeResult *result) {
    const char *word = STATUS_WORDS[result->status].dbt_word;
    if (node_is(result->node, TEST_KINDS) && result->status == STATUS_SUCCESS)
        word = "PASS";
    else if (result->failures > 0)
        word = arena_printf(arena, "%s %" PRId64, word, result->failures);
    const char *outcome = word;
    if (result->node->kind == NODE_SEED && result->status == STATUS_SUCCESS)
        outcome = arena_printf(arena, "%s %" PRId64, result->recreated ? "CREATE" : "INSERT",
                               result->rows);
    if (result->status != STATUS_SKIPPED)
        outcome = arena_printf(arena, "%s in %.2fs", outcome,
                               seconds_between(result->started, result->finished));
    const char *start = arena_printf(arena, "%u of %u %s %s", progress->done, progress->total, word,
                                     dbt_subject(arena, result));
    const char *note = result->note ? result->note : result->unchanged ? "unchanged" : NULL;
    console_print(
        progress->console, STYLE_PLAIN, "%s %s [", start,
        arena_take(arena, g_strnfill(DBT_LINE_WIDTH - MIN(strlen(start), DBT_LINE_WIDTH), '.')));
    console_print(progress->console, STATUS_WORDS[result->status].style, "%s", outcome);
    console_print(progress->console, STYLE_PLAIN, "]%s%s\n", note ? " " : "", note ? note : "");
}

static void on_finished(RunObserver *observer, const NodeResult *result) {
    Progress *progress = (Progress *)observer;
    g_autoptr(Arena) arena = arena_new();
    progress->done++;
    if (status_is_failure(result->status) || (progress->shows_lines && !progress->console->quiet))
        (progress->project->conventions.dbt_wording ? print_dbt_line : print_line)(progress, arena,
                                                                                   result);
    if (result->compiled &&
        (progress->shows_sql || g_strcmp0(progress->shows_sql_of, result->node->name) == 0))
        console_print(progress->console, STYLE_PLAIN, "-- %s\n%s;\n\n", result->node->name,
                      result->compiled + strspn(result->compiled, "\r\n"));
    if (result->sample)
        table_print(progress->console, FORMAT_TABLE, SAMPLE_INDENT, result->sample);
    console_diagnostics(progress->console, &result->diags);
    console_flush(progress->console);
}

static void on_progress(RunObserver *observer, const Node *node, double fraction) {
    console_progress(((Progress *)observer)->console, node->name, fraction);
}

static void on_log(RunObserver *observer, const char *line) {
    console_print(((Progress *)observer)->console, STYLE_PLAIN, "%s\n", line);
}

Progress progress_new(Console *console, const Project *project) {
    return (Progress){{on_finished, on_progress, on_log}, console, project, .shows_lines = true};
}

void progress_expect(Progress *progress, const GPtrArray *nodes) {
    progress->total = nodes->len;
    LIST_EACH (Node, node, nodes)
        progress->name_width = MAX(progress->name_width, (int)MIN(strlen(node->name), WIDEST_NAME));
}

static void print_dbt_summary(Console *console, StatusCounts counts, unsigned idle) {
    if (counts.failed)
        console_print(console, STYLE_RED, "\nCompleted with %u error%s and %u warning%s\n",
                      counts.failed, text_plural(counts.failed), counts.warned,
                      text_plural(counts.warned));
    else if (counts.warned)
        console_print(console, STYLE_YELLOW, "\nCompleted with %u warning%s\n", counts.warned,
                      text_plural(counts.warned));
    else
        console_print(console, STYLE_GREEN, "\nCompleted successfully\n");
    console_print(console, STYLE_PLAIN,
                  "\nDone. PASS=%u WARN=%u ERROR=%u SKIP=%u NO-OP=%u TOTAL=%u\n", counts.succeeded,
                  counts.warned, counts.failed, counts.skipped, idle,
                  counts.succeeded + counts.warned + counts.failed + counts.skipped + idle);
}

void progress_summary(Progress *progress, const RunReport *report) {
    StatusCounts counts = run_report_counts(report);
    if (progress->console->quiet)
        return;
    if (progress->project->conventions.dbt_wording) {
        print_dbt_summary(progress->console, counts, list_length(report->idle_ids));
        return;
    }
    g_autoptr(Arena) arena = arena_new();
    const char *warned = counts.warned ? arena_printf(arena, ", %u warned", counts.warned) : "";
    const char *failed = counts.failed ? arena_printf(arena, ", %u failed", counts.failed) : "";
    const char *skipped = counts.skipped ? arena_printf(arena, ", %u skipped", counts.skipped) : "";
    console_print(progress->console, counts.failed ? STYLE_RED : STYLE_BOLD,
                  "\n%u succeeded%s%s%s in %s\n", counts.succeeded, warned, failed, skipped,
                  duration(arena, report->started, report->finished));
}
