#include "base/child.h"

#include "base/interrupt.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 50 };

/* A socket and not pipes, because writing to one can be told not to raise SIGPIPE. */
struct Child {
    GPid process;
    int socket;
};

Child *child_start(const char *program, const char *const *words, const char *folder,
                   GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
        g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    Child child = {.socket = ends[0]};
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_FILE_AND_ARGV_ZERO |
                        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL;
    bool started = g_spawn_async_with_fds(folder, arguments, NULL, flags, NULL, NULL,
                                          &child.process, ends[1], -1, -1, error);
    close(ends[1]);
    if (started)
        return g_memdup2(&child, sizeof child);
    close(child.socket);
    return NULL;
}

static bool send_request(Child *child, const json_t *request) {
    g_autoptr(GString) line = g_string_new(NULL);
    json_append(line, request, JSON_COMPACT);
    g_string_append_c(line, '\n');
    for (size_t sent = 0; sent < line->len;) {
        ssize_t count = send(child->socket, line->str + sent, line->len - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        sent += (size_t)MAX(count, 0);
    }
    return true;
}

static int64_t resident_bytes(const Child *child) {
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", child->process), *pages = NULL;
    const char *second = g_file_get_contents(path, &pages, NULL, NULL) ? strchr(pages, ' ') : NULL;
    return second ? g_ascii_strtoll(second, NULL, 10) * getpagesize() : 0;
}

static json_t *receive_answer(Child *child, ChildLimits limits) {
    int64_t deadline =
        limits.seconds ? g_get_monotonic_time() + limits.seconds * G_TIME_SPAN_SECOND : INT64_MAX;
    g_autoptr(GString) line = g_string_new(NULL);
    while (!line->len || line->str[line->len - 1] != '\n') {
        if (interrupt_raised() || g_get_monotonic_time() > deadline)
            return NULL;
        if (poll(&(struct pollfd){.fd = child->socket, .events = POLLIN}, 1, POLL_MS) <= 0) {
            if (limits.bytes && resident_bytes(child) > limits.bytes)
                return NULL;
            continue;
        }
        char bytes[16 << 10];
        ssize_t count = read(child->socket, bytes, sizeof bytes);
        if (count <= 0)
            return NULL;
        g_string_append_len(line, bytes, count);
    }
    return json_loadb(line->str, line->len, 0, NULL);
}

json_t *child_ask(Child *child, const json_t *request, ChildLimits limits) {
    return send_request(child, request) ? receive_answer(child, limits) : NULL;
}

void child_finish(Child *child) {
    close(child->socket);
    while (waitpid(child->process, NULL, 0) < 0 && errno == EINTR)
        continue;
    g_free(child);
}

void child_kill(Child *child) {
    kill(child->process, SIGKILL);
    child_finish(child);
}
