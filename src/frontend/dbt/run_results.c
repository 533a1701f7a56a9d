/* Writes run_results.json, in dbt's schema v6. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/data.h"

#include "base/calendar.h"

#include <string.h>

static const Yaml *seconds(Arena *arena, int64_t from, int64_t to) {
    return data_real(arena, (double)(to - from) / MICROS_PER_SECOND);
}

static const Yaml *timing(Arena *arena, const NodeResult *result) {
    Yaml *steps = data_list(arena), *step = data_map(arena);
    data_add_text(arena, step, "name", "execute");
    data_add_text(arena, step, "started_at", dbt_timestamp(arena, result->started));
    data_add_text(arena, step, "completed_at", dbt_timestamp(arena, result->finished));
    if (result->started)
        data_append(arena, steps, step);
    return steps;
}

static const char *success_message(Arena *arena, const NodeResult *result) {
    if (result->node->kind != NODE_SEED || result->rows < 0)
        return "OK";
    return arena_printf(arena, "%s %" G_GINT64_FORMAT, result->recreated ? "CREATE" : "INSERT",
                        result->rows);
}

static const char *message(Arena *arena, const NodeResult *result) {
    const Diagnostic *error = diagnostics_first_error(&result->diags);
    if (result->failures > 0 && result->status != STATUS_SUCCESS && result->node->data_test)
        return arena_printf(arena, "Got %" G_GINT64_FORMAT " result%s", result->failures,
                            result->failures == 1 ? "" : "s");
    if (error)
        return arena_take(arena, g_utf8_make_valid(error->message, -1));
    bool built = result->status == STATUS_SUCCESS && !node_is(result->node, TEST_KINDS);
    return built ? success_message(arena, result) : NULL;
}

static const Yaml *adapter_response(Arena *arena, const NodeResult *result) {
    Yaml *response = data_map(arena);
    if (result->status != STATUS_ERROR && result->status != STATUS_SKIPPED)
        data_add_text(arena, response, "_message", success_message(arena, result));
    if (result->rows >= 0)
        data_add(arena, response, "rows_affected", data_int(arena, result->rows));
    return response;
}

const Yaml *dbt_describe_result(const DbtProject *dbt, Arena *arena, const NodeResult *result) {
    Yaml *entry = data_map(arena);
    data_add_text(arena, entry, "unique_id", result->node->id);
    data_add_text(arena, entry, "status", node_result_status_name(result));
    data_add_text(arena, entry, "message", message(arena, result));
    /* Rows that stay below a test's thresholds are no failures. */
    int64_t failures = result->status == STATUS_SUCCESS ? 0 : result->failures;
    data_add(arena, entry, "failures", result->failures >= 0 ? data_int(arena, failures) : NULL);
    data_add(arena, entry, "timing", timing(arena, result));
    data_add(arena, entry, "execution_time", seconds(arena, result->started, result->finished));
    data_add_text(arena, entry, "thread_id", arena_printf(arena, "Thread-%u", result->worker + 1));
    data_add(arena, entry, "adapter_response", adapter_response(arena, result));
    data_add(arena, entry, "compiled", result->compiled ? data_bool(arena, true) : NULL);
    data_add_text(arena, entry, "compiled_code", result->compiled);
    data_add_text(arena, entry, "relation_name",
                  dbt_relation_name(dbt, arena, result->node->frontend));
    return entry;
}

static void append_entry(GString *out, const Yaml *entry) {
    if (out->str[out->len - 1] != '[')
        g_string_append_c(out, ',');
    data_append_json(out, entry);
}

static void append_result(const DbtProject *dbt, GString *out, const NodeResult *result) {
    g_autoptr(Arena) arena = arena_new();
    append_entry(out, dbt_describe_result(dbt, arena, result));
}

static void append_idle(const DbtProject *dbt, GString *out, const char *id) {
    g_autoptr(Arena) arena = arena_new();
    Yaml *entry = data_copy(arena, yaml_get(dbt->defaults, "idle_result"));
    data_add_text(arena, entry, "unique_id", id);
    append_entry(out, entry);
}

/* A hook of the run has a result as a node does. */
static void append_hook(const DbtProject *dbt, GString *out, const HookResult *hook) {
    const DbtNode *operation = hook->hook->frontend;
    Node node = {.kind = NODE_MODEL, .id = operation->id, .frontend = hook->hook->frontend};
    append_result(dbt, out,
                  &(NodeResult){.node = &node,
                                .status = hook->ok ? STATUS_SUCCESS : STATUS_ERROR,
                                .rows = -1,
                                .failures = !hook->ok,
                                .started = hook->started,
                                .finished = hook->finished});
}

bool dbt_write_run_results(const DbtProject *dbt, const RunReport *report, Diagnostics *diags) {
    const Project *project = dbt->project;
    g_autoptr(Arena) arena = arena_new();
    Yaml *file = data_map(arena), *args = data_map(arena);
    data_add_text(arena, args, "which", project->options.command);
    data_add_text(arena, args, "target", project->target->name);
    data_add(arena, args, "full_refresh", data_bool(arena, project->options.full_refresh));
    data_add(arena, file, "metadata", dbt_metadata(dbt, arena, "run-results/v6"));
    data_add(arena, file, "elapsed_time", seconds(arena, report->started, report->finished));
    data_add(arena, file, "args", args);
    g_autoptr(GString) out = g_string_new(NULL);
    data_append_json(out, file);
    /* The results go in one at a time, so that only their text is held. */
    g_string_append(g_string_truncate(out, out->len - strlen("}")), ",\"results\":[");
    LIST_EACH (const NodeResult, result, report->results)
        append_result(dbt, out, result);
    LIST_EACH (const char, id, report->idle_ids)
        append_idle(dbt, out, id);
    LIST_EACH (const HookResult, hook, report->hooks)
        append_hook(dbt, out, hook);
    g_string_append(out, "]}\n");
    return workspace_write_parts(project->workspace,
                                 arena_printf(arena, "%s/run_results.json", project->target_folder),
                                 &(GPtrArray){(void *[]){out}, 1}, diags);
}
