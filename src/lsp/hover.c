/* What the editor shows over a node, a table of the query, or a column. Names stand in code blocks
 * and prose is escaped, so nothing in a project's files can become a link or a picture. */
#include "base/text.h"
#include "lsp/position.h"
#include "lsp/request.h"
#include "project/function.h"

enum { HOVER_COLUMN_LIMIT = 200, MACRO_LINE_LIMIT = 30, NAME_WIDTH_LIMIT = 40 };

typedef struct {
    const Request *request;
    GString *text;
    bool markdown;
} Hover;

static void add_prose(Hover *hover, const char *prose) {
    if (!prose || !*prose)
        return;
    /* Once escaped, a secret would no longer be found. */
    g_autoptr(GString) masked = g_string_new(prose);
    secrets_mask(hover->request->project->workspace->secrets, masked);
    for (const char *at = masked->str; *at; at++) {
        if (hover->markdown && strchr("\\`<[~", *at))
            g_string_append_c(hover->text, '\\');
        g_string_append_c(hover->text, *at);
    }
    g_string_append(hover->text, "\n\n");
}

/* The fence is longer than any run of backticks in the code. */
static void add_code(Hover *hover, const char *code) {
    g_autoptr(GString) fence = g_string_new(hover->markdown ? "```" : "");
    while (hover->markdown && strstr(code, fence->str))
        g_string_append(fence, fence->str);
    g_string_append_printf(hover->text, hover->markdown ? "%s\n%s\n%s\n\n" : "%s%s%s\n\n",
                           fence->str, code, fence->str);
}

static const char *text_reason(const Hover *hover, const Node *node, const Column *column) {
    const Facts *facts = node ? analysis_facts(hover->request->analysis, node) : NULL;
    int index = facts && facts->reasons ? columns_find(facts->columns, column->name) : -1;
    return index < 0 ? NULL : facts->reasons[index];
}

static void append_column(GString *line, const Hover *hover, const Column *column, long width) {
    text_append_visible(line, column->name, strlen(column->name));
    if (column->type.kind != TYPE_UNKNOWN)
        g_string_append_printf(line, "%*s  %s",
                               (int)MAX(width - g_utf8_strlen(column->name, -1), 0), "",
                               column_type_text(hover->request->arena, column));
}

static void add_columns(Hover *hover, const Node *node, Columns columns) {
    unsigned shown = MIN(columns.count, HOVER_COLUMN_LIMIT);
    long width = 0;
    for (unsigned i = 0; i < shown; i++)
        width = CLAMP(g_utf8_strlen(columns.items[i].name, -1), width, NAME_WIDTH_LIMIT);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (unsigned i = 0; i < shown; i++) {
        const Column *column = &columns.items[i];
        const ColumnInfo *info = subject_column_info(node, column->name);
        const char *reason = text_reason(hover, node, column);
        const char *remark = reason ? reason : info ? info->description : NULL;
        append_column(g_string_append(lines, i ? "\n" : ""), hover, column, width);
        if (remark && *remark)
            text_append_visible(g_string_append(lines, "  -- "), remark, strcspn(remark, "\r\n"));
    }
    if (shown < columns.count)
        g_string_append_printf(lines, "\n... and %u more", columns.count - shown);
    if (shown)
        add_code(hover, lines->str);
}

static void describe_function(Hover *hover, const Node *node, const Function *function) {
    Span signature = function->signature;
    add_code(hover,
             arena_strndup(hover->request->arena, span_text(signature), span_length(signature)));
    add_prose(hover, node->description);
}

static void describe_macro(Hover *hover, Span macro) {
    Arena *arena = hover->request->arena;
    const char *text = arena_strndup(arena, span_text(macro), span_length(macro));
    const char *cut = text_end_of_lines(text, MACRO_LINE_LIMIT);
    add_code(hover, cut ? arena_printf(arena, "%.*s\n...", (int)(cut - text), text) : text);
}

static void describe_node(Hover *hover, const Node *node) {
    Arena *arena = hover->request->arena;
    const Facts *facts = analysis_facts(hover->request->analysis, node);
    const char *detail = node_materialization_name(node);
    if (node->kind == NODE_SEED && facts->certainty != COLUMNS_UNKNOWN)
        detail = arena_printf(arena, "%" G_GINT64_FORMAT " row%s", facts->rows,
                              text_plural(facts->rows));
    add_prose(hover, arena_printf(arena, detail ? "%s %s (%s)" : "%s %s",
                                  node_kind_name(node->kind), node->name, detail));
    add_prose(hover, node->description);
    add_columns(hover, node, facts->columns);
    add_prose(hover, analysis_caveat(arena, facts));
}

static void describe_column(Hover *hover, const Subject *subject) {
    g_autoptr(GString) line = g_string_new(NULL);
    append_column(line, hover, subject->column, 0);
    add_code(hover, line->str);
    const ColumnInfo *info = subject_column_info(subject->node, subject->column->name);
    add_prose(hover, info ? info->description : NULL);
    add_prose(hover, text_reason(hover, subject->node, subject->column));
    const char *owner = subject->node ? subject->node->name : subject->table->name;
    if (owner)
        add_prose(hover, arena_printf(hover->request->arena, "column of %s", owner));
}

json_t *answer_hover(Request *request) {
    Subject subject = subject_at(request);
    g_autoptr(GString) text = g_string_new(NULL);
    const json_t *formats =
        server_capability(request->server, "textDocument", "hover", "contentFormat", NULL);
    Hover hover = {request, text, !formats || server_lists(formats, "markdown")};
    const Node *node = subject.node ? analysis_current(request->analysis, subject.node) : NULL;
    if (subject.macro.source)
        describe_macro(&hover, subject.macro);
    else if (subject.column)
        describe_column(&hover, &subject);
    else if (node && node->function)
        describe_function(&hover, node, node->function);
    else if (node)
        describe_node(&hover, node);
    else if (subject.table)
        add_columns(&hover, NULL, subject.table->columns);
    if (!text->len)
        return NULL;
    secrets_mask(request->project->workspace->secrets, text);
    return json_pack("{s:{s:s, s:o}, s:o}", "contents", "kind",
                     hover.markdown ? "markdown" : "plaintext", "value",
                     json_text(g_strchomp(text->str)), "range", range_of_span(subject.span));
}
