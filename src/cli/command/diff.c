#include "review/diff.h"
#include "base/text.h"
#include "cli/command.h"

#include <inttypes.h>

enum { TABLE_LIMIT = 20 };

static const Flag FLAGS[] = {
    {"against", 0, FLAG_VALUE, "GIT_REF", "Compare with the files at this commit, not the target",
     NULL},
    {"exit-code", 0, FLAG_SWITCH, NULL, "Exit with 1 if anything differs", NULL},
    {"limit", 0, FLAG_VALUE, "N", "Rows to list of each kind: 20 in a table, else all (-1)", NULL},
    {0},
};

static const char *line_text(Arena *arena, const Change *change) {
    return change->line ? arena_printf(arena, "%" PRIu64, change->line) : NULL;
}

/* A row for each change, and for each model downstream. */
static void print_data(Invocation *invocation, Format format, const GPtrArray *diffs) {
    Rows *rows =
        table_rows_new(invocation->arena, (const char *const[]){"seed", "change", "line", "key",
                                                                "column", "old", "new", NULL});
    rows->columns.items[2].type.kind = TYPE_BIGINT;
    LIST_EACH (const SeedDiff, diff, diffs) {
        LIST_EACH (const Change, change, diff->changes)
            table_rows_add(rows,
                           (const char *const[]){diff->name, change_kind_name(change->kind),
                                                 line_text(invocation->arena, change), change->key,
                                                 change->column, change->old, change->new});
        LIST_EACH (const Node, model, diff->downstream)
            table_rows_add(rows, (const char *const[]){diff->name, "downstream", NULL, NULL, NULL,
                                                       NULL, model->name});
    }
    table_print(&invocation->console, format, 0, rows);
}

static const char *or_blank(const char *text) {
    return text ? text : "";
}

/* What a change is, after the words for its kind. */
static const char *change_detail(Arena *arena, const SeedDiff *diff, const Change *change) {
    const char *column = change->column ? arena_printf(arena, "%s: ", change->column) : "";
    if (change->kind == CHANGE_CELL)
        return arena_printf(arena, "%s %s, %s%s -> %s", diff->key_column, change->key, column,
                            change->old ? arena_printf(arena, "\"%s\"", change->old) : "NULL",
                            change->new ? arena_printf(arena, "\"%s\"", change->new) : "NULL");
    return arena_printf(arena, "%s%s%s%s", column, or_blank(change->old),
                        change->old && change->new ? " -> " : "", or_blank(change->new));
}

static void print_change(Console *console, const SeedDiff *diff, const Change *change) {
    g_autoptr(Arena) arena = arena_new();
    ChangeKind kind = change->kind;
    bool adds =
        kind == CHANGE_SEED_ADDED || kind == CHANGE_COLUMN_ADDED || kind == CHANGE_ROW_ADDED;
    bool removes =
        kind == CHANGE_SEED_REMOVED || kind == CHANGE_COLUMN_REMOVED || kind == CHANGE_ROW_REMOVED;
    g_autoptr(GString) detail = g_string_new(change_detail(arena, diff, change));
    g_autoptr(GString) line = g_string_new(NULL);
    console_mask(console, detail);
    if (change->line)
        g_string_printf(line, "line %" PRIu64 ": ", change->line);
    text_append_visible(line, detail->str, detail->len);
    console_print(console,
                  adds      ? STYLE_GREEN
                  : removes ? STYLE_RED
                            : STYLE_YELLOW,
                  "  %c %-*s",
                  adds      ? '+'
                  : removes ? '-'
                            : '~',
                  line->len ? 19 : 0, change_kind_name(kind));
    console_print(console, STYLE_PLAIN, "%s\n", line->str);
}

static void print_diff(Console *console, const SeedDiff *diff) {
    console_print(console, STYLE_BOLD, "%s", diff->name);
    if (diff->added || diff->removed || diff->changed)
        console_print(console, STYLE_PLAIN, ": %" PRId64 " row%s added, %" PRId64 " removed",
                      diff->added, text_plural(diff->added), diff->removed);
    if (diff->changed)
        console_print(console, STYLE_PLAIN, ", %" PRId64 " changed", diff->changed);
    console_print(console, STYLE_PLAIN, "\n");
    LIST_EACH (const Change, change, diff->changes)
        print_change(console, diff, change);
    if (diff->is_cut)
        console_print(console, STYLE_DIM, "  ... and more; --limit -1 lists every row\n");
    if (list_length(diff->downstream) > 0) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        LIST_EACH (const Node, model, diff->downstream)
            g_ptr_array_add(names, (char *)model->name);
        g_autofree char *list = text_join(names, ", ");
        console_print(console, STYLE_PLAIN, "  downstream: %s\n", list);
    }
    console_print(console, STYLE_PLAIN, "\n");
}

static unsigned count_differing(const GPtrArray *diffs) {
    unsigned count = 0;
    LIST_EACH (const SeedDiff, diff, diffs)
        count += seed_diff_is_different(diff);
    return count;
}

static void print_report(Console *console, const GPtrArray *diffs, const char *against) {
    LIST_EACH (const SeedDiff, diff, diffs)
        if (seed_diff_is_different(diff))
            print_diff(console, diff);
    unsigned count = count_differing(diffs);
    console_print(console, STYLE_BOLD, "%u of %u seed%s differ%s from %s\n", count, diffs->len,
                  text_plural(diffs->len), count == 1 ? "s" : "", against ? against : "the target");
}

static int run(Invocation *invocation) {
    Format format;
    DiffOptions options = {.against = invocation_flag(invocation, "against")};
    if (!invocation_format(invocation, &format))
        return EXIT_USAGE;
    int64_t limit = format == FORMAT_TABLE ? TABLE_LIMIT : -1;
    invocation->offline = options.against != NULL;
    const Project *project =
        invocation_number(invocation, "limit", &limit) ? invocation_project(invocation) : NULL;
    const GPtrArray *seeds = project ? invocation_named(invocation, KIND(NODE_SEED)) : NULL;
    if (!seeds)
        return EXIT_USAGE;
    options.limit = limit < 0 ? SIZE_MAX : (size_t)limit;
    options.all_seeds = invocation->arguments->len == 0 && !invocation_flag(invocation, "select") &&
                        !invocation_flag(invocation, "exclude");
    const GPtrArray *diffs =
        diff_seeds(project, seeds, &options, invocation->arena, &invocation->diags);
    if (!diffs)
        return EXIT_USAGE;
    bool ok = invocation_report(invocation);
    if (format == FORMAT_TABLE)
        print_report(&invocation->console, diffs, options.against);
    else
        print_data(invocation, format, diffs);
    bool differs = invocation_switch(invocation, "exit-code") && count_differing(diffs) > 0;
    return ok && !differs ? 0 : EXIT_FAILED;
}

const Command command_diff = {
    .name = "diff",
    .arguments = "[NAME]...",
    .max_arguments = UINT_MAX,
    .summary = "Show what loading the seeds would change",
    .description =
        "Compares each seed's file with its table, or with the file at a git commit: columns and\n"
        "types, rows added and removed, and, where a column has a `unique` test, changed cells.\n"
        "It lists the models downstream, and changes nothing.\n\n"
        "  smelt diff raw.users\n"
        "  smelt diff --against origin/main --exit-code",
    .flags = {FLAGS, SELECTION_FLAGS, FORMAT_FLAGS, PROJECT_FLAGS},
    .run = run,
};
