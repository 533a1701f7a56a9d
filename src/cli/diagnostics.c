/* Prints a diagnostic with its source line and a caret. */
#include "base/text.h"
#include "cli/console.h"

#include <inttypes.h>
#include <string.h>

/* Characters of a long line that are shown on each side of the caret. */
enum { CONTEXT = 80 };

/* A line as it is shown, in two parts, with the caret under the start of the second. */
typedef struct {
    GString *before, *after;
} Excerpt;

/* Masked before it is cut, since half a secret would not be recognised. */
static Excerpt split_line(const Console *console, const Location *location) {
    const char *caret = location->excerpt;
    for (unsigned column = location->excerpt_column; column < location->column && *caret; column++)
        caret = g_utf8_next_char(caret);
    Excerpt excerpt = {g_string_new_len(location->excerpt, caret - location->excerpt),
                       g_string_new(location->excerpt)};
    console_mask(console, excerpt.before);
    console_mask(console, excerpt.after);
    size_t shared = 0;
    while (shared < excerpt.before->len &&
           excerpt.before->str[shared] == excerpt.after->str[shared])
        shared++;
    g_string_truncate(excerpt.before, shared);
    g_string_erase(excerpt.after, 0, (gssize)shared);
    return excerpt;
}

/* The characters of `text` from `from` up to `to`, as they will be printed. */
static char *visible_part(const GString *text, long from, long to) {
    long length = g_utf8_strlen(text->str, -1);
    g_autofree char *part =
        g_utf8_substring(text->str, CLAMP(from, 0, length), CLAMP(to, 0, length));
    GString *visible = g_string_new(from > 0 ? "..." : "");
    text_append_visible(visible, g_strdelimit(part, "\t", ' '), strlen(part));
    return g_string_free(g_string_append(visible, to < length ? "..." : ""), FALSE);
}

static void print_excerpt(Console *console, const Location *location) {
    Excerpt excerpt = split_line(console, location);
    long before_length = g_utf8_strlen(excerpt.before->str, -1);
    g_autofree char *before = visible_part(excerpt.before, before_length - CONTEXT, before_length);
    g_autofree char *after = visible_part(excerpt.after, 0, CONTEXT);
    g_autofree char *marked =
        g_utf8_substring(after, 0, MIN(location->width, g_utf8_strlen(after, -1)));
    g_autofree char *carets = g_strnfill(MAX(text_width(marked), 1), '^');
    g_autofree char *number = g_strdup_printf("%5" PRIu64, location->line);
    console_aside(console, STYLE_BLUE, "%s | ", number);
    console_aside(console, STYLE_PLAIN, "%s%s\n", before, after);
    console_aside(console, STYLE_BLUE, "%*s | %*s%s\n", (int)strlen(number), "",
                  (int)text_width(before), "", carets);
    g_string_free(excerpt.before, TRUE);
    g_string_free(excerpt.after, TRUE);
}

static void print_diagnostic(Console *console, const Diagnostic *diagnostic) {
    static const struct {
        const char *word;
        Style style;
    } severities[] = {[SEVERITY_ERROR] = {"error", STYLE_RED},
                      [SEVERITY_WARNING] = {"warning", STYLE_YELLOW},
                      [SEVERITY_NOTE] = {"note", STYLE_BLUE}};
    const Location *location = &diagnostic->location;
    if (location->path && location->line)
        console_aside(console, STYLE_BOLD, "%s:%" PRIu64 ":%u: ", location->path, location->line,
                      location->column);
    else if (location->path)
        console_aside(console, STYLE_BOLD, "%s: ", location->path);
    console_aside(console, severities[diagnostic->severity].style,
                  "%s: ", severities[diagnostic->severity].word);
    console_aside(console, STYLE_PLAIN, "%s\n", diagnostic->message);
    if (location->excerpt)
        print_excerpt(console, location);
    if (diagnostic->hint)
        console_aside(console, STYLE_PLAIN, "  hint: %s\n", diagnostic->hint);
    LIST_EACH (Diagnostic, related, diagnostic->related)
        print_diagnostic(console, related);
}

void console_diagnostics(Console *console, const Diagnostics *diags) {
    LIST_EACH (Diagnostic, diagnostic, diags->items)
        if (!console->quiet || diagnostic->severity != SEVERITY_NOTE)
            print_diagnostic(console, diagnostic);
}
