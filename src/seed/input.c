/* Opens, reads and hashes the file of a seed, and notices when it changes. */
#include "seed/input.h"

#include "base/interrupt.h"
#include "base/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h> /* has XXH3 use the widest vectors that the processor offers */
#endif

enum { BLOCKS_WORTH_A_THREAD = 2 };

static bool fail_to_read(const SeedInput *input, const char *reason, Diagnostics *diags) {
    diag_at(diags, SEVERITY_ERROR, location_of_file(input->path), "cannot read the file: %s",
            reason);
    return false;
}

/* A project may have thousands of small seeds open, which is more than it has descriptors. */
static bool hold_in_memory(SeedInput *input, Diagnostics *diags) {
    char *bytes = g_malloc(input->size + 1);
    bool read = seed_input_read(input, 0, input->size, bytes, diags);
    input->memory = bytes;
    close(input->descriptor);
    input->descriptor = -1;
    return read;
}

bool seed_input_open(SeedInput *input, const Workspace *workspace, const char *path,
                     const SeedSettings *settings, Diagnostics *diags) {
    *input = (SeedInput){.path = g_strdup(path), .descriptor = -1};
    const char *unsaved = workspace->unsaved ? g_hash_table_lookup(workspace->unsaved, path) : NULL;
    if (unsaved) {
        input->memory = g_strdup(unsaved);
        input->size = strlen(unsaved);
        return true;
    }
    input->file = workspace_path(workspace, path);
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    input->descriptor = open(input->file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (input->descriptor < 0 || fstat(input->descriptor, &input->was) != 0)
        return fail_to_read(input, g_strerror(errno), diags);
    if (!S_ISREG(input->was.st_mode))
        return fail_to_read(input, "it is not a regular file", diags);
    input->size = input->was.st_size;
    return input->size > settings->tuning.block_size || hold_in_memory(input, diags);
}

void seed_input_close(SeedInput *input) {
    if (input->descriptor >= 0)
        close(input->descriptor);
    g_free(input->memory);
    g_free(input->file);
    g_free(input->path);
}

bool seed_input_read(const SeedInput *input, uint64_t offset, size_t length, char *out,
                     Diagnostics *diags) {
    if (input->memory) {
        memcpy(out, input->memory + offset, length);
        return true;
    }
    for (size_t done = 0; done < length;) {
        ssize_t got = pread(input->descriptor, out + done, length - done, (off_t)(offset + done));
        if (got > 0)
            done += got;
        else if (got == 0)
            return seed_input_changed(input, diags);
        else if (errno != EINTR)
            return fail_to_read(input, g_strerror(errno), diags);
    }
    return true;
}

bool seed_input_changed(const SeedInput *input, Diagnostics *diags) {
    diag_hint(diag_at(diags, SEVERITY_ERROR, location_of_file(input->path),
                      "the file changed while it was being read"),
              "try again when nothing is writing to it");
    return false;
}

bool seed_input_check(const SeedInput *input, Diagnostics *diags) {
    struct stat now;
    const struct stat *was = &input->was;
    bool same =
        !input->file ||
        (stat(input->file, &now) == 0 && now.st_ino == was->st_ino && now.st_size == was->st_size &&
         now.st_mtim.tv_sec == was->st_mtim.tv_sec && now.st_mtim.tv_nsec == was->st_mtim.tv_nsec);
    return same || seed_input_changed(input, diags);
}

unsigned seed_input_threads(const SeedInput *input, SeedTuning tuning) {
    size_t worth = seed_input_blocks(input, tuning) / BLOCKS_WORTH_A_THREAD;
    if (worth <= 1)
        return 1;
    unsigned cores = tuning.threads ? tuning.threads : parallel_cores();
    return MIN(cores, worth);
}

Digest seed_digest(const char *bytes, size_t length) {
    return XXH3_128bits(bytes, length);
}

Digest seed_digest_chain(Digest so_far, Digest block) {
    Digest both[] = {so_far, block};
    return XXH3_128bits(both, sizeof both);
}

typedef struct {
    char *buffer;
    Diagnostics diags;
} DigestWorker;

typedef struct {
    const SeedInput *input;
    size_t block_size;
    DigestWorker *workers;
    Digest *blocks;
} DigestJob;

static void digest_block(size_t block, unsigned worker, void *data) {
    DigestJob *job = data;
    DigestWorker *own = &job->workers[worker];
    uint64_t offset = (uint64_t)block * job->block_size;
    size_t length = MIN(job->block_size, job->input->size - offset);
    if (!own->buffer)
        own->buffer = g_malloc(MIN(job->block_size, job->input->size));
    if (!own->diags.errors && interrupt_check(&own->diags) &&
        seed_input_read(job->input, offset, length, own->buffer, &own->diags))
        job->blocks[block] = seed_digest(own->buffer, length);
}

bool seed_input_digest(const SeedInput *input, SeedTuning tuning, Digest *out, Diagnostics *diags) {
    size_t count = seed_input_blocks(input, tuning);
    unsigned threads = seed_input_threads(input, tuning);
    g_autofree DigestWorker *workers = g_new0(DigestWorker, threads);
    g_autofree Digest *blocks = g_new0(Digest, count);
    parallel_for(count, threads, digest_block,
                 &(DigestJob){input, tuning.block_size, workers, blocks});

    bool read = true;
    for (DigestWorker *worker = workers; worker < workers + threads; worker++) {
        if (read && worker->diags.errors) {
            read = false;
            diagnostics_move(diags, &worker->diags);
        }
        diagnostics_clear(&worker->diags);
        g_free(worker->buffer);
    }
    *out = (Digest){0};
    for (size_t block = 0; block < count; block++)
        *out = seed_digest_chain(*out, blocks[block]);
    return read;
}
