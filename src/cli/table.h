/* Prints rows as an aligned table, JSON or CSV. */
#pragma once

#include "cli/console.h"
#include "engine/engine.h"

typedef enum { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV } Format;

/* A RowSink that prints. It streams: a table takes its widths from its first rows. In JSON, which
 * is an array of objects, columns of numbers and booleans are not quoted. */
typedef struct TablePrinter TablePrinter;

TablePrinter *table_printer_new(Console *console, Format format, unsigned indent);
RowSink *table_printer_sink(TablePrinter *printer);
/* Prints what is held back, and frees the printer. */
void table_printer_finish(TablePrinter *printer);

void table_print(Console *console, Format format, unsigned indent, const Rows *rows);

/* Empty rows with text columns of these names, ending in NULL. Add cells to its list. */
Rows *table_rows_new(Arena *arena, const char *const *names);
/* Adds a row: one string or NULL for each column. The strings are not copied. */
void table_rows_add(Rows *rows, const char *const *cells);
