/* Whatever the reader accepts must be safe to print and to write. */
#include "engine/spark/ipc.h"

static void print_values(const ArrowArray *batch, Columns columns) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < columns.count; i++)
        for (int64_t row = 0; row < batch->length; row++)
            if (!batch_is_null(batch->children[i], row))
                batch_append_text(text, batch->children[i], columns.items[i].type, row);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Arena) arena = arena_new();
    IpcReader reader;
    if (!ipc_open(&reader, arena, data, size, NULL) || !reader.columns.count)
        return 0;
    g_autoptr(IpcWriter) writer = ipc_writer_new(reader.columns);
    for (ArrowArray batch; ipc_next(&reader, &batch, NULL) && batch.release;
         batch_release(&batch)) {
        print_values(&batch, reader.columns);
        ipc_writer_add(writer, &batch, 0, SIZE_MAX);
    }
    g_byte_array_unref(ipc_writer_take(writer));
    return 0;
}
