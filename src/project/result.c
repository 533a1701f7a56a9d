#include "project/result.h"

void node_result_clear(NodeResult *result) {
    g_free(result->note);
    g_free(result->compiled);
    arena_free(result->arena);
    diagnostics_clear(&result->diags);
}

void node_result_set_compiled(NodeResult *result, const char *sql) {
    g_free(result->compiled);
    result->compiled = g_strdup(sql);
}

const char *node_result_status_name(const NodeResult *result) {
    static const char *const names[] = {
        [STATUS_PENDING] = "skipped", [STATUS_SUCCESS] = "success", [STATUS_WARN] = "warn",
        [STATUS_FAIL] = "fail",       [STATUS_ERROR] = "error",     [STATUS_SKIPPED] = "skipped",
    };
    bool passed =
        result->status == STATUS_SUCCESS && result->node && node_is(result->node, TEST_KINDS);
    return passed ? "pass" : names[result->status];
}

StatusCounts run_report_counts(const RunReport *report) {
    StatusCounts counts = {0};
    LIST_EACH (const HookResult, hook, report->hooks)
        ++*(hook->ok ? &counts.succeeded : &counts.failed);
    LIST_EACH (NodeResult, result, report->results) {
        counts.succeeded += result->status == STATUS_SUCCESS;
        counts.warned += result->status == STATUS_WARN;
        counts.failed += status_is_failure(result->status);
        counts.skipped += result->status == STATUS_SKIPPED;
    }
    return counts;
}
