#include "analysis/binder.h"
#include "base/interrupt.h"
#include "cli/arguments.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void on_signal(int number G_GNUC_UNUSED) {
    interrupt_raise();
}

/* The first Ctrl-C cancels cleanly and a second kills. A reader that goes away, or a file that
 * grows too large, must not kill a run halfway. */
static void handle_signals(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* A file that is opened takes the lowest free descriptor. If that were a standard stream which the
 * caller had closed, what is printed would go into the database. */
static void reserve_standard_streams(void) {
    int file;
    do
        file = open("/dev/null", O_RDONLY);
    while (file >= 0 && file <= STDERR_FILENO);
    close(file);
}

static int dispatch(Invocation *invocation, int count, char **words) {
    if (g_strv_contains((const char *const *)words, "--version")) {
        console_print(&invocation->console, STYLE_PLAIN, "smelt " SMELT_VERSION "\n");
        return 0;
    }
    if (!arguments_parse(invocation, count, words))
        return EXIT_USAGE;
    if (!invocation->command || invocation_switch(invocation, "help")) {
        help_print(&invocation->console, invocation->command);
        bool asked =
            invocation->command ||
            (count == 2 &&
             g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, words[1]));
        return asked ? 0 : EXIT_USAGE;
    }
    invocation->console.quiet = invocation_switch(invocation, "quiet");
    return invocation->command->run(invocation);
}

/* Output that was lost, other than to a reader who had seen enough, is a failure. */
static void check_output(Invocation *invocation) {
    console_flush(&invocation->console);
    if (invocation->console.output_error && invocation->console.output_error != EPIPE)
        diag_error(&invocation->diags, NO_SPAN, "cannot write the output: %s",
                   g_strerror(invocation->console.output_error));
}

/* GLib aborts when memory runs out. Leaving at once is as safe as a kill, and says why. */
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message,
                          void *data) {
    if (strstr(message, "failed to allocate")) {
        fputs("error: out of memory\n", stderr);
        _exit(EXIT_FAILED);
    }
    g_log_default_handler(domain, level, message, data);
}

int main(int count, char **words) {
    if (count == 2 && strcmp(words[1], BINDER_COMMAND) == 0) {
        binder_serve();
        return 0;
    }
    reserve_standard_streams();
    handle_signals();
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) flags = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Invocation invocation = {
        .arguments = arena_list(arena), .flags = flags, .console = console_new(), .arena = arena};
    int code = dispatch(&invocation, count, words);
    check_output(&invocation);
    if (!invocation_report(&invocation) && code == 0)
        code = EXIT_FAILED;
    project_free(invocation.project);
    workspace_free(invocation.workspace);
    return interrupt_raised() ? EXIT_INTERRUPTED : code;
}
