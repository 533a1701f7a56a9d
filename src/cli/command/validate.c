#include "analysis/analysis.h"
#include "base/text.h"
#include "cli/command.h"
#include "frontend/frontend.h"

/* Without --verbose, so many notes are enough to show what kind of thing goes unchecked. */
enum { NOTE_LIMIT = 5 };

static const char *number_text(Arena *arena, uint64_t number) {
    return number ? arena_printf(arena, "%" G_GUINT64_FORMAT, number) : NULL;
}

static Rows *diagnostic_rows(Arena *arena, const Diagnostics *diags) {
    static const char *const severities[] = {
        [SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_NOTE] = "note"};
    Rows *rows = table_rows_new(arena, (const char *const[]){"severity", "path", "line", "column",
                                                             "message", "hint", NULL});
    rows->columns.items[2].type.kind = rows->columns.items[3].type.kind = TYPE_BIGINT;
    LIST_EACH (const Diagnostic, diagnostic, diags->items) {
        const Location *at = &diagnostic->location;
        table_rows_add(rows, (const char *const[]){severities[diagnostic->severity], at->path,
                                                   number_text(arena, at->line),
                                                   number_text(arena, at->column),
                                                   diagnostic->message, diagnostic->hint});
    }
    return rows;
}

/* Returns how many notes were held back. */
static unsigned print_diagnostics(Invocation *invocation, const Diagnostics *diags) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    unsigned notes = 0;
    LIST_EACH (Diagnostic, diagnostic, diags->items)
        if (diagnostic->severity != SEVERITY_NOTE || ++notes <= NOTE_LIMIT ||
            invocation_switch(invocation, "verbose"))
            g_ptr_array_add(shown, diagnostic);
    console_diagnostics(&invocation->console, &(Diagnostics){.items = shown});
    return list_length(diags->items) - shown->len;
}

static void print_report(Invocation *invocation, Analysis *analysis, const Diagnostics *diags) {
    Console *console = &invocation->console;
    bool verbose = invocation_switch(invocation, "verbose");
    unsigned held_back = print_diagnostics(invocation, diags), unchecked = 0;
    const GPtrArray *nodes = invocation->project->order;
    LIST_EACH (const Node, node, nodes) {
        const char *reason = analysis_facts(analysis, node)->unchecked;
        unchecked += reason != NULL;
        if (reason && verbose)
            console_print(console, STYLE_DIM, "not checked: %s: %s\n", node->name, reason);
    }
    if (console->quiet)
        return;
    console_print(console,
                  diags->errors     ? STYLE_RED
                  : diags->warnings ? STYLE_YELLOW
                                    : STYLE_GREEN,
                  "%u node%s: %u error%s, %u warning%s", nodes->len, text_plural(nodes->len),
                  diags->errors, text_plural(diags->errors), diags->warnings,
                  text_plural(diags->warnings));
    if (unchecked)
        console_print(console, STYLE_PLAIN, ", %u not checked", unchecked);
    console_print(console, STYLE_DIM, "%s\n",
                  (unchecked || held_back) && !verbose ? " (--verbose says more)" : "");
}

static int run(Invocation *invocation) {
    Format format;
    if (!invocation_format(invocation, &format) || !invocation_workspace(invocation))
        return EXIT_USAGE;
    g_auto(Diagnostics) diags = {0};
    LoadOptions options = invocation_load_options(invocation);
    const Project *project = invocation->project =
        frontend_load(invocation->workspace, &options, &diags);
    bool loads = !diags.errors;
    g_autoptr(Analysis) analysis = analysis_new(project);
    if (!analysis_run(analysis, ALL_KINDS, NULL))
        return EXIT_INTERRUPTED;
    analysis_report(analysis, project->nodes, &diags);
    if (format == FORMAT_TABLE)
        print_report(invocation, analysis, &diags);
    else
        table_print(&invocation->console, format, 0, diagnostic_rows(invocation->arena, &diags));
    if (!loads)
        return EXIT_USAGE;
    bool fails = diags.errors || (diags.warnings && invocation_switch(invocation, "warn-error"));
    return fails ? EXIT_FAILED : 0;
}

const Command command_validate = {
    .name = "validate",
    .summary = "Check the project without touching the target",
    .description =
        "Prints every diagnostic that an editor would show: unknown references and columns, type\n"
        "errors, bad YAML and broken seeds. What cannot be known without the database is left\n"
        "unchecked, and a note says so. The exit code is 0 unless there is an error.\n\n"
        "  smelt validate\n"
        "  smelt validate --warn-error --format json",
    .flags = {FORMAT_FLAGS, PROJECT_FLAGS},
    .run = run,
    .offline = true,
};
