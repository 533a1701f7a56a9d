#include "project/result.h"

const char *node_kind_name(NodeKind kind) {
    static const char *const names[] = {
        [NODE_SOURCE] = "source",     [NODE_SEED] = "seed",      [NODE_MODEL] = "model",
        [NODE_SNAPSHOT] = "snapshot", [NODE_DATA_TEST] = "test", [NODE_UNIT_TEST] = "unit_test",
        [NODE_FUNCTION] = "function",
    };
    return names[kind];
}

const char *node_materialization_name(const Node *node) {
    static const char *const names[] = {
        [MATERIALIZE_VIEW] = "view",           [MATERIALIZE_TABLE] = "table",
        [MATERIALIZE_EPHEMERAL] = "ephemeral", [MATERIALIZE_PARTITIONS] = "incremental",
        [MATERIALIZE_MERGE] = "incremental",   [MATERIALIZE_SNAPSHOT] = "snapshot",
    };
    return names[node->materialization];
}

Location node_location(const Node *node) {
    return node->span.source ? location_of_span(node->span) : location_of_file(node->path);
}

void node_result_clear(NodeResult *result) {
    g_free(result->note);
    g_free(result->compiled);
    arena_free(result->arena);
    diagnostics_clear(&result->diags);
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
