#include "cli/command.h"

#include <string.h>

static const Flag FLAGS[] = {
    {"connection", 0, FLAG_SWITCH, NULL, NULL, NULL},
    {0},
};

static void print_field(Invocation *invocation, const char *name, const char *value) {
    if (value)
        console_print(&invocation->console, STYLE_PLAIN, "%-12s%s\n", name, value);
}

static void print_target(Invocation *invocation, const Target *target) {
    static const char *const harmless[] = {"host", "port", "user", "dbname", NULL};
    print_field(invocation, "target", target->name);
    print_field(invocation, "type", target->dialect->name);
    print_field(invocation, "location", target->location);
    LIST_EACH (const Setting, option, target->options)
        if (g_strv_contains(harmless, option->key))
            print_field(invocation, option->key, option->value);
    print_field(invocation, "database", target->catalog);
    print_field(invocation, "schema", target->schema);
}

static bool try_connection(const Target *target, Diagnostics *diags) {
    Engine *engine = engine_open(target, ACCESS_READ, diags);
    Session *session = engine ? engine->ops->connect(engine, diags) : NULL;
    bool ok = session && session_run(session, diags, "SELECT 1");
    session_close(session);
    return engine_close(engine, diags) && ok;
}

static int run(Invocation *invocation) {
    const Project *project = invocation_project(invocation);
    if (!project)
        return EXIT_FAILED;
    print_field(invocation, "smelt", SMELT_VERSION);
    print_field(invocation, "project", project->name);
    print_field(invocation, "folder", project->workspace->root);
    print_target(invocation, project->target);
    if (!try_connection(project->target, &invocation->diags))
        return EXIT_FAILED;
    console_print(&invocation->console, STYLE_GREEN, "All checks passed!\n");
    return 0;
}

const Command command_debug = {
    .name = "debug",
    .summary = "Check the project's configuration and its connection",
    .description = "Loads the project, prints the target that it would use, and connects to it.\n"
                   "Nothing is changed.\n\n"
                   "  smelt debug --target prod",
    .flags = {FLAGS, PROJECT_FLAGS},
    .run = run,
};
