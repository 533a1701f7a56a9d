/* A statement's result as a stream of batches. */
#include "engine/spark/ipc.h"
#include "engine/spark/spark.h"

typedef struct {
    BatchStream base;
    Arena *arena;
    Operation *operation;
    IpcReader part; /* each part of a result is a stream with a schema of its own */
    bool ended;
} Result;

static bool open_part(Result *result, Arena *arena, Diagnostics *diags) {
    ProtobufCBinaryData bytes;
    if (!operation_next(result->operation, &bytes, diags))
        return false;
    result->ended = !bytes.len;
    return result->ended || ipc_open(&result->part, arena, bytes.data, bytes.len, diags);
}

static bool same_types(Columns left, Columns right) {
    for (unsigned i = 0; i < left.count && i < right.count; i++)
        if (!column_type_equal(left.items[i].type, right.items[i].type))
            return false;
    return left.count == right.count;
}

static bool result_next(BatchStream *stream, ArrowArray *out, Diagnostics *diags) {
    Result *result = (Result *)stream;
    *out = (ArrowArray){0};
    while (!result->ended) {
        if (!ipc_next(&result->part, out, diags))
            return false;
        if (out->release && out->length)
            return true;
        if (out->release) {
            batch_release(out);
            continue;
        }
        g_autoptr(Arena) scratch = arena_new();
        if (!open_part(result, scratch, diags))
            return false;
        if (!same_types(result->part.columns, stream->columns))
            return diag_fail(diags, NO_SPAN, "Spark changed a result's columns midway");
        result->part.columns = stream->columns;
    }
    return true;
}

/* GLib takes a NUL for invalid, which in a value it is not. */
static bool is_utf8(const char *text, size_t length) {
    const char *end = text + length;
    while (!g_utf8_validate_len(text, (size_t)(end - text), &text))
        if (*text++)
            return false;
    return true;
}

/* Spark's strings may hold any bytes, and its extreme times are what DuckDB calls infinite. */
static const char *unportable_value(const ArrowArray *column, ColumnType type) {
    bool is_time = type.kind == TYPE_TIMESTAMP || type.kind == TYPE_TIMESTAMPTZ;
    int64_t extreme = type.kind == TYPE_DATE ? INT32_MAX : is_time ? INT64_MAX : 0;
    for (int64_t row = 0; row < column->length; row++) {
        if (batch_is_null(column, row))
            continue;
        size_t length = 0;
        const char *text = type.kind == TYPE_VARCHAR ? batch_bytes(column, row, &length) : "";
        if (!is_utf8(text, length))
            return "text that is not UTF-8";
        if (extreme && ABS(batch_integer(column, type, row)) >= extreme)
            return "a time at the very end of Spark's range";
    }
    return NULL;
}

static bool export_next(BatchStream *stream, ArrowArray *out, Diagnostics *diags) {
    if (!result_next(stream, out, diags))
        return false;
    for (unsigned i = 0; out->release && i < stream->columns.count; i++) {
        const Column *column = &stream->columns.items[i];
        const char *what = unportable_value(out->children[i], column->type);
        if (what) {
            batch_release(out);
            return batch_refuse_column(column, what, diags);
        }
    }
    return true;
}

void spark_result_for_export(BatchStream *result) {
    result->next = export_next;
}

static void result_close(BatchStream *stream) {
    operation_close(((Result *)stream)->operation);
    arena_free(((Result *)stream)->arena);
}

BatchStream *spark_result(Session *session, const char *sql, Diagnostics *diags) {
    Arena *arena = arena_new();
    Result *result = arena_create(arena, Result);
    *result =
        (Result){.base = {.rows = -1, .bytes = -1, .next = result_next, .close = result_close},
                 .arena = arena,
                 .operation = operation_start(session, arena_strdup(arena, sql))};
    if (!open_part(result, arena, diags)) {
        result_close(&result->base);
        return NULL;
    }
    Columns columns = result->base.columns = result->part.columns;
    for (Column *column = columns.items; column < columns.items + columns.count; column++)
        if (column->type.kind != TYPE_OTHER)
            column->engine_type = dialect_type(&DIALECT_SPARK, arena, column);
    return &result->base;
}
