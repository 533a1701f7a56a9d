#include "cli/running.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "cli/dbt_flags.h"
#include "cli/progress.h"

/* --show-results prints small seeds whole, and the start of large ones. */
enum { SHOWN_ROWS = 100 };

const Flag SHOW_FLAGS[] = {
    {"show-results", 0, FLAG_SWITCH, NULL, "Print the first 100 rows of each seed (also --show)",
     "show"},
    {0},
};

static bool read_options(Invocation *invocation, NodeKinds kinds, RunningMode mode,
                         RunOptions *out) {
    int64_t threads = 0;
    bool ok = invocation_number(invocation, "threads", &threads);
    *out = (RunOptions){
        .full_refresh = invocation_switch(invocation, "full-refresh"),
        .adopt = invocation_switch(invocation, "adopt"),
        .keep_history = invocation_switch(invocation, "keep-history"),
        .fail_fast = invocation_switch(invocation, "fail-fast"),
        .warn_error = invocation_switch(invocation, "warn-error"),
        .load_seeds = mode == RUNNING_BUILDS && (kinds & KIND(NODE_MODEL)) &&
                      invocation->project->conventions.run_loads_seeds,
        .compile_only = mode != RUNNING_BUILDS,
        .show_rows = invocation_switch(invocation, "show-results") ? SHOWN_ROWS : 0,
        .event_time_start = invocation_flag(invocation, "event-time-start"),
        .event_time_end = invocation_flag(invocation, "event-time-end"),
        .threads = (unsigned)CLAMP(threads, 0, INT_MAX),
    };
    return ok;
}

static void print_summary(Invocation *invocation, Progress *progress, const RunReport *report,
                          RunningMode mode) {
    unsigned compiled = run_report_counts(report).succeeded;
    if (!progress->total)
        console_aside(&invocation->console, STYLE_PLAIN,
                      "Nothing to do: `smelt %s` has no nodes here.\n", invocation->command->name);
    else if (mode == RUNNING_BUILDS)
        progress_summary(progress, report);
    else if (mode == RUNNING_COMPILES && !invocation->console.quiet)
        console_print(&invocation->console, STYLE_PLAIN, "Compiled %u node%s into %s/compiled\n",
                      compiled, text_plural(compiled), invocation->project->target_folder);
    if (interrupt_raised())
        console_aside(&invocation->console, STYLE_PLAIN,
                      "Interrupted. What had not finished is as it was.\n");
}

/* What a build selects and has no work for, which dbt counts as NO-OP. */
static GPtrArray *list_idle(Invocation *invocation, const GPtrArray *nodes) {
    GPtrArray *ids = arena_list(invocation->arena);
    LIST_EACH (const Node, node, nodes)
        if (node->kind == NODE_EXPOSURE)
            g_ptr_array_add(ids, (char *)node->id);
    bool whole = !invocation_flag(invocation, "select") &&
                 !invocation_flag(invocation, "selector") &&
                 !invocation_flag(invocation, "resource-type");
    LIST_EACH (char, id, whole ? invocation->project->idle_ids : NULL)
        g_ptr_array_add(ids, id);
    return ids;
}

int running_main(Invocation *invocation, NodeKinds kinds, RunningMode mode) {
    RunOptions options;
    const Project *project = invocation_project(invocation);
    const GPtrArray *nodes = project ? invocation_select(invocation, kinds) : NULL;
    if (!nodes || !read_options(invocation, kinds, mode, &options) ||
        !dbt_flags_defer(invocation, nodes))
        return EXIT_USAGE;
    Progress progress = progress_new(&invocation->console, project);
    progress.shows_lines = mode == RUNNING_BUILDS;
    progress.shows_sql = mode == RUNNING_PRINTS || invocation_switch(invocation, "verbose");
    if (mode == RUNNING_BUILDS && kinds == ALL_KINDS)
        options.idle_ids = list_idle(invocation, nodes);
    if (mode == RUNNING_COMPILES && project->conventions.dbt_wording)
        progress.shows_sql_of = invocation_flag(invocation, "select");
    g_autoptr(Run) run = run_new(project, nodes, &options, &progress.observer);
    progress_expect(&progress, run_nodes(run));
    if (!run_start(run, &invocation->diags))
        return EXIT_USAGE;
    const RunReport *report = run_execute(run, &invocation->diags);
    bool ok = invocation_report(invocation);
    print_summary(invocation, &progress, report, mode);
    return ok && !run_report_counts(report).failed ? 0 : EXIT_FAILED;
}
