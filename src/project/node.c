#include "project/node.h"

const char *node_kind_name(NodeKind kind) {
    static const char *const names[] = {
        [NODE_SOURCE] = "source",     [NODE_SEED] = "seed",         [NODE_MODEL] = "model",
        [NODE_SNAPSHOT] = "snapshot", [NODE_DATA_TEST] = "test",    [NODE_UNIT_TEST] = "unit_test",
        [NODE_FUNCTION] = "function", [NODE_EXPOSURE] = "exposure",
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
