/* Mends the blocks that a checkpoint tore.
 *
 * DuckDB cuts each block of its catalog into 64 slots. A checkpoint fills free slots and then
 * writes the whole block over itself, under one checksum. If that write stops partway, DuckDB
 * refuses the file for good. Yet the slots in use have the same bytes before and after, so all that
 * the block lacks is a checksum that fits. */
#include "engine/duckdb/duck.h"
#include "engine/file_stamp.h"

#include <string.h>
#include <unistd.h>

enum { SLOTS = 64, SLOT_SHIFT = 56 };
enum { SMALLEST_BLOCK = 16 * 1024, LARGEST_BLOCK = 256 * 1024 };

#define NO_SLOT UINT64_MAX

typedef struct {
    int file;
    DuckHeader header;
    uint64_t *block; /* room for the largest */
} Storage;

/* The free list ends in one of these for each block of the catalog. */
typedef struct {
    uint64_t block, free_slots;
} Occupancy;

static off_t block_offset(const Storage *storage, uint64_t number) {
    return (off_t)(DUCKDB_HEADER_BYTES + number * storage->header.block_bytes);
}

static bool read_block(Storage *storage, uint64_t number) {
    size_t bytes = storage->header.block_bytes;
    return number < storage->header.blocks &&
           pread(storage->file, storage->block, bytes, block_offset(storage, number)) ==
               (ssize_t)bytes;
}

/* A slot is named by its block, with its place there in the top byte. Its first word names the
 * next slot. */
static bool read_chain(Storage *storage, uint64_t slot, GByteArray *out) {
    size_t words = (storage->header.block_bytes / sizeof(uint64_t) - 1) / SLOTS;
    for (uint64_t left = storage->header.blocks * SLOTS; slot != NO_SLOT; left--) {
        uint64_t place = slot >> SLOT_SHIFT;
        if (!left || place >= SLOTS || !read_block(storage, slot ^ (place << SLOT_SHIFT)))
            return false;
        const uint64_t *start = storage->block + 1 + place * words;
        g_byte_array_append(out, (const guint8 *)(start + 1), (words - 1) * sizeof *start);
        slot = *start;
    }
    return true;
}

/* Steps `at` over a count and that many items, and returns the items' offset. */
static size_t pass_array(const GByteArray *bytes, size_t *at, size_t item_bytes) {
    uint64_t count = UINT64_MAX;
    size_t items = *at + sizeof count;
    if (items <= bytes->len)
        memcpy(&count, bytes->data + *at, sizeof count);
    *at = items + MIN(count, bytes->len) * item_bytes;
    return items;
}

static bool reseal(Storage *storage, uint64_t number) {
    if (!read_block(storage, number))
        return false;
    uint64_t sum = duck_checksum(storage->block, storage->header.block_bytes);
    return sum == storage->block[0] ||
           pwrite(storage->file, &sum, sizeof sum, block_offset(storage, number)) == sizeof sum;
}

bool duck_reseal(int file) {
    g_autofree uint64_t *block = g_malloc(LARGEST_BLOCK);
    Storage storage = {.file = file, .block = block};
    g_autoptr(GByteArray) list = g_byte_array_new();
    if (!duck_read_header(file, &storage.header) || storage.header.block_bytes < SMALLEST_BLOCK ||
        storage.header.block_bytes > LARGEST_BLOCK ||
        !read_chain(&storage, storage.header.free_list, list))
        return true;
    size_t end = 0;
    pass_array(list, &end, sizeof(uint64_t));                    /* free blocks */
    pass_array(list, &end, sizeof(uint64_t) + sizeof(uint32_t)); /* shared blocks, with counts */
    size_t at = pass_array(list, &end, sizeof(Occupancy));
    for (Occupancy occupancy; end <= list->len && at < end; at += sizeof occupancy) {
        memcpy(&occupancy, list->data + at, sizeof occupancy);
        /* A full block is never written again, so a fault in one is damage of another kind. */
        if (occupancy.free_slots && !reseal(&storage, occupancy.block))
            return false;
    }
    return true;
}
