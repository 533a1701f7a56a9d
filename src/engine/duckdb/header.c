/* Reads the headers of a DuckDB file. */
#include "engine/duckdb/duck.h"
#include "engine/file_stamp.h"

#include <string.h>
#include <unistd.h>

enum { HEADER_BYTES = DUCKDB_HEADER_BYTES / 3 };

uint64_t duck_checksum(const uint64_t *block, size_t bytes) {
    uint64_t sum = 5381;
    for (size_t i = 1; i < bytes / sizeof *block; i++)
        sum ^= block[i] * UINT64_C(0xbf58476d1ce4e5b9);
    return sum;
}

/* The first header never changes. Checkpoints write the other two in turn. */
bool duck_read_header(int file, DuckHeader *out) {
    *out = (DuckHeader){0};
    for (off_t offset = HEADER_BYTES; offset < DUCKDB_HEADER_BYTES; offset += HEADER_BYTES) {
        uint64_t block[HEADER_BYTES / sizeof(uint64_t)];
        if (pread(file, block, sizeof block, offset) != sizeof block ||
            block[0] != duck_checksum(block, sizeof block))
            return false;
        DuckHeader header;
        memcpy(&header, block + 1, sizeof header);
        if (header.checkpoints >= out->checkpoints)
            *out = header;
    }
    return true;
}
