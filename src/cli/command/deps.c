#include "frontend/dbt/deps/deps.h"
#include "cli/command.h"

static const Flag FLAGS[] = {
    {"upgrade", 0, FLAG_SWITCH, NULL, "Choose versions anew, whatever package-lock.yml says", NULL},
    {"lock", 0, FLAG_SWITCH, NULL, "Only write package-lock.yml", NULL},
    {0},
};

static int run(Invocation *invocation) {
    Workspace *workspace = invocation_workspace(invocation);
    if (!workspace)
        return EXIT_USAGE;
    if (!workspace_has(workspace, "dbt_project.yml")) {
        diag_error(&invocation->diags, NO_SPAN, "only a dbt project has packages to install");
        return EXIT_USAGE;
    }
    LoadOptions load = invocation_load_options(invocation);
    invocation->project = project_new(workspace, &load);
    DepsOptions options = {invocation_switch(invocation, "upgrade"),
                           invocation_switch(invocation, "lock")};
    const GPtrArray *packages = deps_install(invocation->project, options, &invocation->diags);
    if (!packages)
        return EXIT_USAGE;
    if (!packages->len)
        console_aside(&invocation->console, STYLE_PLAIN,
                      "Nothing to do: the project lists no packages.\n");
    LIST_EACH (const InstalledPackage, package, invocation->console.quiet ? NULL : packages)
        console_print(&invocation->console, STYLE_PLAIN, "%s %s from %s\n",
                      options.lock_only ? "Locked" : "Installed", package->name, package->origin);
    return 0;
}

const Command command_deps = {
    .name = "deps",
    .summary = "Install the packages that a dbt project lists",
    .description =
        "Installs the packages in packages.yml, and those that they need, into dbt_packages. It\n"
        "follows package-lock.yml while that is up to date, and otherwise writes it. Packages "
        "from\n"
        "the hub need the programs curl and tar, and those from repositories need git.\n\n"
        "  smelt deps\n"
        "  smelt deps --upgrade",
    .flags = {FLAGS, PROJECT_FLAGS},
    .run = run,
    .offline = true,
};
