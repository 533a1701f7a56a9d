/* The bytes of a seed, as UTF-8 that any thread can read at any offset.
 *
 * Files are read and not mapped: a mapped file counts towards the process's memory, and kills the
 * process if someone truncates it. */
#pragma once

#include "base/workspace.h"
#include "seed/settings.h"

#include <sys/stat.h>
#include <xxhash.h>

enum { SEED_ROW_LIMIT = 64 << 20, SEED_COLUMN_LIMIT = 10000 };

typedef struct {
    char *path;      /* as messages show it */
    char *file;      /* absolute; NULL for an editor's text */
    struct stat was; /* the file when it was opened */
    char *memory;    /* all the bytes, of a small file or an editor's text; else NULL */
    int descriptor;  /* otherwise the file, or a decoded copy; else -1 */
    uint64_t size;
} SeedInput;

/* Opens the bytes as they are stored. Close the input even if this fails. */
bool seed_input_open(SeedInput *input, const Workspace *workspace, const char *path,
                     const SeedSettings *settings, Diagnostics *diags);
void seed_input_close(SeedInput *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SeedInput, seed_input_close)

/* Whether the stored bytes are compressed or in another encoding. */
bool seed_input_is_coded(const SeedInput *input, const SeedSettings *settings);
/* Replaces such bytes with their text. */
bool seed_input_decode(SeedInput *input, const SeedSettings *settings, Diagnostics *diags);

/* Reads exactly `length` bytes, all of them below input->size. */
bool seed_input_read(const SeedInput *input, uint64_t offset, size_t length, char *out,
                     Diagnostics *diags);
/* Fails if the path now names another file, or the file has been written to. */
bool seed_input_check(const SeedInput *input, Diagnostics *diags);
/* Reports that the file has changed, and returns false. */
bool seed_input_changed(const SeedInput *input, Diagnostics *diags);

/* An input is hashed a block at a time, so that threads can share the work. */
typedef XXH128_hash_t Digest;
Digest seed_digest(const char *bytes, size_t length);
/* The digest of the blocks so far and then `block`. It starts as zero. */
Digest seed_digest_chain(Digest so_far, Digest block);
/* The chain of all the blocks, hashed on every core. */
bool seed_input_digest(const SeedInput *input, SeedTuning tuning, Digest *out, Diagnostics *diags);

static inline size_t seed_input_blocks(const SeedInput *input, SeedTuning tuning) {
    return (input->size + tuning.block_size - 1) / tuning.block_size;
}
/* The threads that the input is worth: 1 for a small one. */
unsigned seed_input_threads(const SeedInput *input, SeedTuning tuning);
