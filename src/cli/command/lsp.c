#include "cli/command.h"
#include "lsp/server.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const Flag FLAGS[] = {
    {"stdio", 0, FLAG_SWITCH, NULL, NULL, NULL}, /* some editors always pass it */
    {0},
};

/* Takes a standard stream for the protocol alone, and leaves `substitute` in its place, so that
 * neither a library nor a child process can read or write a message's bytes. */
static int take_stream(int stream, int substitute) {
    int taken = fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(substitute, stream);
    return taken;
}

static int run(Invocation *invocation) {
    LoadOptions options = invocation_load_options(invocation);
    int input = take_stream(STDIN_FILENO, open("/dev/null", O_RDONLY | O_CLOEXEC));
    int output = take_stream(STDOUT_FILENO, STDERR_FILENO);
    /* The protocol sets the exit code, although the server has raised the interrupt flag to stop
     * its own threads. */
    exit(lsp_serve(input, output, &options) ? 0 : EXIT_FAILED);
}

const Command command_lsp = {
    .name = "lsp",
    .summary = "Run the language server, for an editor",
    .description =
        "Speaks the Language Server Protocol on stdin and stdout, for the projects that the\n"
        "editor opens. It never touches a target, and runs Python models only if the editor's\n"
        "initialization options have \"runPython\": true.",
    .flags = {FLAGS, PROJECT_FLAGS},
    .run = run,
    .offline = true,
};
