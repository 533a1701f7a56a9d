/* Usage: arrow_relay FILE PIECE_BYTES
 * Reads the Arrow IPC stream in a file with smelt's reader, and prints its rows with smelt's
 * writer, as one stream for each piece. Exits with 1 if the reader refuses the file. */
#include "engine/spark/ipc.h"

#include <stdio.h>
#include <stdlib.h>

static void print_piece(IpcWriter *writer) {
    g_autoptr(GByteArray) stream = ipc_writer_take(writer);
    fwrite(stream->data, 1, stream->len, stdout);
}

int main(int count, char **arguments) {
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *bytes = NULL;
    size_t size;
    IpcReader reader;
    if (count != 3 || !g_file_get_contents(arguments[1], &bytes, &size, NULL))
        return 2;
    if (!ipc_open(&reader, arena, (uint8_t *)bytes, size, NULL))
        return 1;
    g_autoptr(IpcWriter) writer = ipc_writer_new(reader.columns);
    size_t limit = strtoul(arguments[2], NULL, 10);
    for (ArrowArray batch; ipc_next(&reader, &batch, NULL); batch_release(&batch)) {
        if (!batch.release) {
            print_piece(writer);
            return 0;
        }
        for (int64_t row = 0; (row = ipc_writer_add(writer, &batch, row, limit)) < batch.length;)
            print_piece(writer);
    }
    return 1;
}
