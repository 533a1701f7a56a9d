/* Starts Python, and exchanges lines of JSON with it. */
#include "frontend/smelt/interpreter.h"

#include "base/embedded.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A socket and not pipes, because writing to one can be told not to raise SIGPIPE. */
struct Interpreter {
    GPid process;
    FILE *channel;
};

Interpreter *interpreter_start(const Workspace *workspace, const char *program, Span span,
                               Diagnostics *diags) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
        diag_error(diags, span, "cannot start Python: %s", g_strerror(errno));
        return NULL;
    }
    /* -B keeps compiled files out of the project. */
    const char *arguments[] = {program, "-B", "-c", embedded_file("frontend/smelt/smelt.py")->text,
                               NULL};
    g_autoptr(GError) error = NULL;
    Interpreter started = {0};
    g_spawn_async_with_fds(workspace->root, (char **)arguments, NULL,
                           G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                           &started.process, ends[1], ends[1], -1, &error);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        diag_hint(diag_error(diags, span, "cannot start Python: %s", error->message),
                  "name an interpreter in SMELT_PYTHON, or as \"python\" in smelt.yml");
        return NULL;
    }
    started.channel = fdopen(ends[0], "r");
    return g_memdup2(&started, sizeof started);
}

void interpreter_stop(Interpreter *interpreter) {
    fclose(interpreter->channel);
    waitpid(interpreter->process, NULL, 0);
    g_free(interpreter);
}

json_t *interpreter_ask(Interpreter *interpreter, const json_t *request) {
    g_autoptr(GString) line = g_string_new(NULL);
    json_append(line, request, JSON_COMPACT);
    g_string_append_c(line, '\n');
    if (send(fileno(interpreter->channel), line->str, line->len, MSG_NOSIGNAL) !=
        (ssize_t)line->len)
        return NULL;
    return json_loadf(interpreter->channel, JSON_DISABLE_EOF_CHECK, NULL);
}
