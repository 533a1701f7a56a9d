#include "run/history.h"

enum { HISTORY_VERSION = 1, KEPT_RUNS = 100, KEPT_FAILURES = 20 };

#define RUNS_FILE "run_history.json"
#define RESULTS_FILE "last_results.json"

static json_t *read_file(const Project *project, const char *name) {
    g_autofree char *path = g_build_filename(project->target_folder, name, NULL);
    return json_state_read(project->workspace, path, HISTORY_VERSION);
}

static bool write_file(const Project *project, const char *name, json_t *file, Diagnostics *diags) {
    g_autofree char *path = g_build_filename(project->target_folder, name, NULL);
    return json_file_write(project->workspace, path, file, diags);
}

static json_t *time_json(int64_t micros) {
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(micros / G_USEC_PER_SEC);
    g_autofree char *text = g_date_time_format_iso8601(time);
    return json_string(text);
}

static double seconds_between(int64_t started, int64_t finished) {
    int64_t milliseconds = (finished - started) / 1000;
    return (double)milliseconds / 1000;
}

static json_t *describe_run(const Project *project, const RunReport *report) {
    StatusCounts counts = run_report_counts(report);
    json_t *failures = json_array();
    LIST_EACH (NodeResult, result, report->results)
        if (status_is_failure(result->status) && json_array_size(failures) < KEPT_FAILURES)
            json_array_append_new(failures, json_text(result->node->name));
    return json_pack("{so ss sf si si si si so}", "started", time_json(report->started), "command",
                     project->options.command, "seconds",
                     seconds_between(report->started, report->finished), "succeeded",
                     counts.succeeded, "warned", counts.warned, "failed", counts.failed, "skipped",
                     counts.skipped, "failures", failures);
}

static bool record_run(const Project *project, const RunReport *report, Diagnostics *diags) {
    g_autoptr(json_t) file = read_file(project, RUNS_FILE);
    json_t *runs = json_state_section(file, project->target->name, JSON_ARRAY);
    json_array_append_new(runs, describe_run(project, report));
    while (json_array_size(runs) > KEPT_RUNS)
        json_array_remove(runs, 0);
    return write_file(project, RUNS_FILE, file, diags);
}

static json_t *count_json(int64_t count) {
    return count < 0 ? NULL : json_integer(count);
}

/* No message: an engine's may quote data, and these results end up on a published page. */
static json_t *describe_result(const NodeResult *result, json_t *finished) {
    return json_pack("{ss sO sf so* so*}", "status", node_result_status_name(result), "finished",
                     finished, "seconds", seconds_between(result->started, result->finished),
                     "rows", count_json(result->rows), "failures", count_json(result->failures));
}

static bool record_results(const Project *project, const RunReport *report, Diagnostics *diags) {
    g_autoptr(json_t) file = read_file(project, RESULTS_FILE);
    g_autoptr(json_t) finished = time_json(report->finished);
    json_t *results = json_state_section(file, project->target->name, JSON_OBJECT), *value;
    const char *id;
    void *next;
    json_object_foreach_safe (results, next, id, value)
        if (!project_node(project, id))
            json_object_del(results, id);
    LIST_EACH (NodeResult, result, report->results)
        json_object_set_new(results, result->node->id, describe_result(result, finished));
    return write_file(project, RESULTS_FILE, file, diags);
}

bool history_record(const Project *project, const RunReport *report, Diagnostics *diags) {
    return record_run(project, report, diags) && record_results(project, report, diags);
}

json_t *history_read(const Project *project) {
    g_autoptr(json_t) file = read_file(project, RUNS_FILE);
    return json_incref(json_state_section(file, project->target->name, JSON_ARRAY));
}

json_t *history_last_results(const Project *project) {
    g_autoptr(json_t) file = read_file(project, RESULTS_FILE);
    return json_incref(json_state_section(file, project->target->name, JSON_OBJECT));
}
