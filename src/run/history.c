#include "run/history.h"

enum { HISTORY_VERSION = 1, KEPT_RUNS = 100, KEPT_FAILURES = 20 };

static char *history_path(const Project *project) {
    return g_build_filename(project->target_folder, "run_history.json", NULL);
}

static json_t *describe_run(const Project *project, const RunReport *report) {
    StatusCounts counts = run_report_counts(report);
    json_t *failures = json_array();
    LIST_EACH (NodeResult, result, report->results)
        if (status_is_failure(result->status) && json_array_size(failures) < KEPT_FAILURES)
            json_array_append_new(failures, json_text(result->node->name));
    g_autoptr(GDateTime) started = g_date_time_new_from_unix_utc(report->started / G_USEC_PER_SEC);
    g_autofree char *time = g_date_time_format_iso8601(started);
    int64_t milliseconds = (report->finished - report->started) / 1000;
    return json_pack("{ss ss sf si si si si so}", "started", time, "command",
                     project->options.command, "seconds", (double)milliseconds / 1000, "succeeded",
                     counts.succeeded, "warned", counts.warned, "failed", counts.failed, "skipped",
                     counts.skipped, "failures", failures);
}

bool history_record(const Project *project, const RunReport *report, Diagnostics *diags) {
    g_autofree char *path = history_path(project);
    g_autoptr(json_t) file = json_state_read(project->workspace, path, HISTORY_VERSION);
    json_t *runs = json_state_section(file, project->target->name, JSON_ARRAY);
    json_array_append_new(runs, describe_run(project, report));
    while (json_array_size(runs) > KEPT_RUNS)
        json_array_remove(runs, 0);
    return json_file_write(project->workspace, path, file, diags);
}

json_t *history_read(const Project *project) {
    g_autofree char *path = history_path(project);
    g_autoptr(json_t) file = json_state_read(project->workspace, path, HISTORY_VERSION);
    return json_incref(json_state_section(file, project->target->name, JSON_ARRAY));
}
