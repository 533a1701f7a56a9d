/* The terminal. All output goes through here, which masks secrets and escapes control characters.
 * Results go to stdout and diagnostics to stderr. */
#pragma once

#include "base/diagnostic.h"
#include "base/secrets.h"

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GREEN,
    STYLE_YELLOW,
    STYLE_RED,
    STYLE_BLUE
} Style;

typedef struct {
    Secrets *secrets; /* or NULL, before there is a workspace */
    bool out_is_terminal, err_is_terminal;
    bool colour;
    bool quiet; /* only failures and results that were asked for */
    bool showing_progress;
    int output_error; /* the errno with which stdout has failed, as when its reader has gone */
} Console;

Console console_new(void);

/* Prints to stdout. Line feeds and tabs pass; other control characters are escaped. */
void console_print(Console *console, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Prints data that is already in its format, such as JSON or CSV. Only a terminal gets escapes. */
void console_data(Console *console, GString *data, bool is_json);
/* The same to stderr. */
void console_aside(Console *console, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Masks secrets, for text that is measured or cut before it is printed. */
void console_mask(const Console *console, GString *text);
/* Prints each diagnostic, with its source line and a caret. */
void console_diagnostics(Console *console, const Diagnostics *diags);
/* Draws a bar, on a terminal only. The next output wipes it. */
void console_progress(Console *console, const char *label, double fraction);
void console_flush(Console *console);
