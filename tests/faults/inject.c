/* Preloaded into smelt by the tests, to make one thing go wrong. FAULT is a kind and a number N:
 *
 *   call N   the Nth engine call fails without being made
 *   reply N  the Nth engine call is made, and then said to have failed
 *   full N   the disk is full from the Nth write to a file on
 *   kill N   the process is killed during the Nth write to a file
 *   stop N   the process stops before its Nth positioned read of a .csv file, until SIGCONT
 *
 * When it strikes it says so on standard error. */
#include "base/module.h"
#include "engine/engine.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum { PAGE_BYTES = 4096 };

static atomic_long chances;
static const EngineOps *engine; /* the tests use one engine at a time */
static EngineOps faulty;

/* Counts a chance for a fault of this kind. Negative before the Nth, zero at it, positive after. */
static long take_chance(const char *kind) {
    const char *fault = getenv("FAULT");
    if (!g_str_has_prefix(fault, kind))
        return -1;
    long past = ++chances - strtol(fault + strlen(kind), NULL, 10);
    if (past == 0)
        fputs("the fault struck\n", stderr);
    return past;
}

static bool survives(const char *kind, Diagnostics *diags) {
    return take_chance(kind) != 0 || diag_fail(diags, NO_SPAN, "the engine failed");
}

#define FAULTY(call) (survives("call", diags) && engine->call && survives("reply", diags))

static Engine *faulty_open(const Target *target, EngineAccess access, Diagnostics *diags) {
    Engine *opened = survives("call", diags) ? engine->open(target, access, diags) : NULL;
    if (opened)
        opened->ops = &faulty;
    return opened;
}

static bool faulty_close(Engine *opened, Diagnostics *diags) {
    return engine->close(opened, diags) && survives("reply", diags);
}

static Session *faulty_connect(Engine *opened, Diagnostics *diags) {
    return survives("call", diags) ? engine->connect(opened, diags) : NULL;
}

static bool faulty_execute(Session *session, const char *sql, int64_t *rows, Diagnostics *diags) {
    return FAULTY(execute(session, sql, rows, diags));
}

static bool faulty_query(Session *session, const char *sql, RowSink *sink, Diagnostics *diags) {
    return FAULTY(query(session, sql, sink, diags));
}

static bool faulty_describe(Session *session, const char *select, Arena *arena, Columns *out,
                            Diagnostics *diags) {
    return FAULTY(describe(session, select, arena, out, diags));
}

static GPtrArray *faulty_list(Session *session, Relation schema, Arena *arena, Diagnostics *diags) {
    return survives("call", diags) ? engine->list(session, schema, arena, diags) : NULL;
}

static bool faulty_prepare(Session *session, Relation schema, bool state, Diagnostics *diags) {
    return FAULTY(prepare(session, schema, state, diags));
}

static bool faulty_replace(Session *session, const Replacement *replacement, int64_t *rows,
                           Diagnostics *diags) {
    return FAULTY(replace(session, replacement, rows, diags));
}

static bool faulty_overwrite(Session *session, const Overwrite *overwrite, int64_t *rows,
                             Diagnostics *diags) {
    return FAULTY(overwrite(session, overwrite, rows, diags));
}

static bool faulty_settle(Session *session, Diagnostics *diags) {
    return FAULTY(settle(session, diags));
}

/* The modules' own statements come back through `faulty` too, so they are counted and can fail. */
void *module_symbol(const char *name, const char *symbol, Diagnostics *diags) {
    void *found = REAL(module_symbol)(name, symbol, diags);
    if (!found || strcmp(symbol, "smelt_engine") != 0)
        return found;
    engine = found;
    faulty = *engine;
    faulty.open = faulty_open;
    faulty.close = faulty_close;
    faulty.connect = faulty_connect;
    faulty.execute = faulty_execute;
    faulty.query = faulty_query;
    faulty.describe = faulty_describe;
    faulty.list = faulty_list;
    faulty.prepare = faulty_prepare;
    faulty.replace = faulty_replace;
    faulty.overwrite = faulty_overwrite;
    faulty.settle = engine->settle ? faulty_settle : NULL;
    return &faulty;
}

/* Stores bytes at `offset`, or at the file's position if that is negative. */
static ssize_t store(int file, const void *bytes, size_t length, off_t offset) {
    struct stat status;
    bool on_disk = file > STDERR_FILENO && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    long full = on_disk ? take_chance("full") : -1;
    bool dies = on_disk && take_chance("kill") == 0;
    /* What lengthens a file can stop at any byte. What overwrites it stops only between pages. */
    bool lengthens = !on_disk || offset < 0 || offset >= status.st_size;
    size_t half = lengthens ? length / 2 : length > PAGE_BYTES ? PAGE_BYTES : 0;
    if (full > 0 || (full == 0 && half == 0)) {
        errno = ENOSPC;
        return -1;
    }
    size_t part = dies || full == 0 ? half : length;
    ssize_t stored =
        offset < 0 ? REAL(write)(file, bytes, part) : REAL(pwrite)(file, bytes, part, offset);
    if (dies)
        raise(SIGKILL);
    return stored;
}

ssize_t write(int fd, const void *buf, size_t n) {
    return store(fd, buf, n, -1);
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset) {
    return store(fd, buf, n, offset);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset) {
    return store(fd, buf, n, offset);
}

ssize_t pread(int fd, void *buf, size_t nbytes, off_t offset) {
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autofree char *path = g_file_read_link(link, NULL);
    if (path && g_str_has_suffix(path, ".csv") && take_chance("stop") == 0)
        raise(SIGSTOP);
    return REAL(pread)(fd, buf, nbytes, offset);
}
