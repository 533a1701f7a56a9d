/* Making and releasing Arrow structures. */
#include "base/batch.h"

enum { MOST_BUFFERS = 3, NARROW_DECIMAL_DIGITS = 18 };

static const struct {
    const char *format;
    uint8_t width;
} LAYOUTS[] = {
    [TYPE_UNKNOWN] = {"u", 0},      [TYPE_BOOLEAN] = {"b", 0},
    [TYPE_SMALLINT] = {"s", 2},     [TYPE_INTEGER] = {"i", 4},
    [TYPE_BIGINT] = {"l", 8},       [TYPE_FLOAT] = {"f", 4},
    [TYPE_DOUBLE] = {"g", 8},       [TYPE_DATE] = {"tdD", 4},
    [TYPE_TIMESTAMP] = {"tsu:", 8}, [TYPE_TIMESTAMPTZ] = {"tsu:UTC", 8},
    [TYPE_VARCHAR] = {"u", 0},      [TYPE_BLOB] = {"z", 0},
    [TYPE_OTHER] = {"u", 0},
};

size_t batch_value_width(ColumnType type) {
    if (type.kind == TYPE_DECIMAL)
        return type.precision <= NARROW_DECIMAL_DIGITS ? 8 : 16;
    return LAYOUTS[type.kind].width;
}

static char *arrow_format(ColumnType type) {
    if (type.kind != TYPE_DECIMAL)
        return g_strdup(LAYOUTS[type.kind].format);
    return g_strdup_printf("d:%d,%d,%zu", type.precision, type.scale, 8 * batch_value_width(type));
}

/* A consumer may move a child out and release it later, so each owns its own memory. */
static void release_schema(ArrowSchema *schema) {
    for (int64_t i = 0; i < schema->n_children; i++) {
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
        g_free(schema->children[i]);
    }
    g_free(schema->children);
    g_free((char *)schema->format);
    g_free((char *)schema->name);
    schema->release = NULL;
}

void batch_schema(Columns columns, ArrowSchema *out) {
    *out = (ArrowSchema){.format = g_strdup("+s"),
                         .name = g_strdup(""),
                         .n_children = columns.count,
                         .children = g_new(ArrowSchema *, columns.count),
                         .release = release_schema};
    for (unsigned i = 0; i < columns.count; i++) {
        out->children[i] = g_new(ArrowSchema, 1);
        *out->children[i] = (ArrowSchema){.format = arrow_format(columns.items[i].type),
                                          .name = g_strdup(columns.items[i].name),
                                          .flags = ARROW_NULLABLE,
                                          .release = release_schema};
    }
}

void batch_release(ArrowArray *batch) {
    if (batch->release)
        batch->release(batch);
}

static void release_array(ArrowArray *array) {
    for (int64_t i = 0; i < array->n_children; i++) {
        batch_release(array->children[i]);
        g_free(array->children[i]);
    }
    for (int64_t i = 0; i < array->n_buffers; i++)
        g_free((void *)array->buffers[i]);
    g_free(array->children);
    g_free(array->buffers);
    array->release = NULL;
}

static ArrowArray empty_array(int64_t rows, int64_t buffers) {
    return (ArrowArray){.length = rows,
                        .n_buffers = buffers,
                        .buffers = g_new0(const void *, MOST_BUFFERS),
                        .release = release_array};
}

void batch_init(ArrowArray *out, Columns columns, int64_t rows) {
    *out = empty_array(rows, 1);
    out->n_children = columns.count;
    out->children = g_new(ArrowArray *, columns.count);
    for (unsigned i = 0; i < columns.count; i++) {
        ColumnType type = columns.items[i].type;
        out->children[i] = g_new(ArrowArray, 1);
        *out->children[i] =
            empty_array(rows, type.kind == TYPE_BOOLEAN || batch_value_width(type) ? 2 : 3);
    }
}

void batch_count_nulls(ArrowArray *column) {
    column->null_count = 0;
    for (int64_t row = 0; column->buffers[0] && row < column->length; row++)
        column->null_count += batch_is_null(column, row);
}

bool batch_refuse_column(const Column *column, const char *what, Diagnostics *diags) {
    diag_hint(diag_error(diags, NO_SPAN,
                         "column \"%s\" has %s%s, which cannot move to another engine",
                         column->name, what ? "" : "the type ", what ? what : column->engine_type),
              "cast it to text, a date, a timestamp or a number of at most 38 digits");
    return false;
}

void batch_stream_close(BatchStream *stream) {
    if (stream)
        stream->close(stream);
}
