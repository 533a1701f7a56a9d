#include "cli/console.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

static const char *const STYLE_CODES[] = {
    [STYLE_BOLD] = "1",      [STYLE_DIM] = "2",    [STYLE_GREEN] = "32",
    [STYLE_YELLOW] = "1;33", [STYLE_RED] = "1;31", [STYLE_BLUE] = "1;34",
};

Console console_new(void) {
    const char *no_colour = g_getenv("NO_COLOR");
    bool capable = g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (Console){
        .out_is_terminal = isatty(STDOUT_FILENO),
        .err_is_terminal = capable && isatty(STDERR_FILENO),
        .colour = capable && !(no_colour && *no_colour),
    };
}

void console_mask(const Console *console, GString *text) {
    if (console->secrets)
        secrets_mask(console->secrets, text);
}

static void append_visible_lines(GString *out, const GString *text) {
    for (const char *at = text->str, *end = at + text->len; at < end;) {
        size_t length = *at ? strcspn(at, "\n\t") : 1;
        text_append_visible(out, at, length);
        at += length;
        if (*at == '\n' || *at == '\t')
            g_string_append_c(out, *at++);
    }
}

/* The two streams are flushed as they alternate, so that a log of both keeps its order. */
static void emit(Console *console, FILE *stream, const GString *bytes) {
    if (console->showing_progress)
        fputs("\r\033[K", stderr);
    console->showing_progress = false;
    if (stream == stderr)
        console_flush(console);
    if (fwrite(bytes->str, 1, bytes->len, stream) < bytes->len && stream == stdout)
        console->output_error = errno;
}

static void print_to(Console *console, FILE *stream, Style style, const GString *text) {
    bool styled = style != STYLE_PLAIN && console->colour &&
                  (stream == stdout ? console->out_is_terminal : console->err_is_terminal);
    g_autoptr(GString) bytes = g_string_sized_new(text->len);
    if (styled)
        g_string_append_printf(bytes, "\033[%sm", STYLE_CODES[style]);
    append_visible_lines(bytes, text);
    if (styled)
        g_string_append(bytes, "\033[0m");
    emit(console, stream, bytes);
}

G_GNUC_PRINTF(4, 0)
static void format_to(Console *console, FILE *stream, Style style, const char *format,
                      va_list arguments) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_vprintf(text, format, arguments);
    console_mask(console, text);
    print_to(console, stream, style, text);
}

void console_print(Console *console, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_to(console, stdout, style, format, arguments);
    va_end(arguments);
}

void console_aside(Console *console, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_to(console, stderr, style, format, arguments);
    va_end(arguments);
}

void console_data(Console *console, GString *data, bool is_json) {
    if (console->secrets)
        (is_json ? secrets_mask_json : secrets_mask)(console->secrets, data);
    if (console->out_is_terminal)
        print_to(console, stdout, STYLE_PLAIN, data);
    else
        emit(console, stdout, data);
}

void console_progress(Console *console, const char *label, double fraction) {
    if (!console->err_is_terminal || console->quiet)
        return;
    int filled = (int)(CLAMP(fraction, 0, 1) * BAR_WIDTH);
    g_autofree char *bar = g_strnfill(BAR_WIDTH, '-');
    memset(bar, '#', (size_t)filled);
    console_aside(console, STYLE_DIM, "[%s] %3.0f%% %.40s", bar, fraction * 100, label);
    console->showing_progress = true;
}

void console_flush(Console *console) {
    if (fflush(stdout) != 0)
        console->output_error = errno;
}
