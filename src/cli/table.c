#include "cli/table.h"

#include "base/json.h"
#include "base/text.h"

#include <string.h>

enum { MEASURED_ROWS = 1000, WIDEST_PADDING = 100, FLUSH_BYTES = 64 << 10 };

struct TablePrinter {
    RowSink sink;
    Console *console;
    Format format;
    unsigned indent;
    Arena *arena;
    Columns columns;
    size_t rows;
    GString *out, *scratch, *masked;
    const char **keys; /* JSON's, by column: what goes before each value */
    GPtrArray *held;   /* a table's first cells, as they will be shown; NULL once printed */
    size_t *widths;    /* a table's, by column */
    size_t guarded;    /* CSV cells that were kept from being formulas */
};

static void flush(TablePrinter *printer) {
    console_data(printer->console, printer->out, printer->format == FORMAT_JSON);
    g_string_truncate(printer->out, 0);
}

/* Valid until the next call. */
static const GString *masked_cell(TablePrinter *printer, const char *cell, size_t length) {
    g_string_append_len(g_string_truncate(printer->masked, 0), cell, (gssize)length);
    console_mask(printer->console, printer->masked);
    return printer->masked;
}

/* Valid until the next call. */
static const char *shown_cell(TablePrinter *printer, const char *cell, size_t length) {
    if (!cell)
        return "NULL";
    const GString *masked = masked_cell(printer, cell, length);
    text_append_visible(g_string_truncate(printer->scratch, 0), masked->str, masked->len);
    return printer->scratch->str;
}

static void append_repeated(GString *out, char character, size_t count) {
    g_string_set_size(out, out->len + count);
    memset(out->str + out->len - count, character, count);
}

static void append_aligned(TablePrinter *printer, unsigned column, const char *shown) {
    size_t padding = printer->widths[column] - MIN(printer->widths[column], text_width(shown));
    bool right = column_type_is_numeric(printer->columns.items[column].type),
         last = column + 1 == printer->columns.count;
    append_repeated(printer->out, ' ', (column ? 2 : printer->indent) + (right ? padding : 0));
    g_string_append(printer->out, shown);
    if (last)
        g_string_append_c(printer->out, '\n');
    else
        append_repeated(printer->out, ' ', right ? 0 : padding);
}

static void print_held(TablePrinter *printer) {
    unsigned count = printer->columns.count;
    GPtrArray *held = g_steal_pointer(&printer->held);
    for (unsigned i = 0; i < held->len; i++)
        printer->widths[i % count] =
            MAX(printer->widths[i % count], MIN(text_width(held->pdata[i]), WIDEST_PADDING));
    for (unsigned i = 0; i < held->len; i++) {
        append_aligned(printer, i % count, held->pdata[i]);
        for (unsigned column = 0; i + 1 == count && column < count; column++)
            append_aligned(printer, column,
                           arena_take(printer->arena, g_strnfill(printer->widths[column], '-')));
    }
}

static void add_table_cell(TablePrinter *printer, unsigned column, const char *cell,
                           size_t length) {
    const char *shown = shown_cell(printer, cell, length);
    if (printer->held)
        g_ptr_array_add(printer->held, arena_strdup(printer->arena, shown));
    else
        append_aligned(printer, column, shown);
}

/* A spreadsheet runs text that starts so, quoted or not. Signed numbers are left alone. */
static bool reads_as_formula(const char *cell) {
    if (*cell == '+' || *cell == '-')
        return cell[strspn(cell, G_CSET_DIGITS "+-.,:() ")];
    return *cell && strchr("=@\t\r", *cell);
}

static void add_csv_cell(TablePrinter *printer, unsigned column, const char *cell, size_t length,
                         bool is_text) {
    if (column)
        g_string_append_c(printer->out, ',');
    if (cell && is_text && reads_as_formula(cell)) {
        cell = g_string_append_len(g_string_assign(printer->scratch, "'"), cell, (gssize)length++)
                   ->str;
        printer->guarded++;
    }
    if (cell)
        text_append_csv(printer->out, cell, length);
    if (column + 1 == printer->columns.count)
        g_string_append_c(printer->out, '\n');
}

static const char *json_key(Arena *arena, unsigned index, const char *name) {
    GString *key = g_string_new(index ? ", " : "\n{");
    json_append_string(key, name, strlen(name));
    return arena_take(arena, g_string_free(g_string_append(key, ": "), FALSE));
}

static void add_json_cell(TablePrinter *printer, unsigned index, const char *cell, size_t length) {
    const Column *column = &printer->columns.items[index];
    if (!index && printer->rows)
        g_string_append_c(printer->out, ',');
    GString *out = g_string_append(printer->out, printer->keys[index]);
    /* Infinity and NaN are no JSON numbers, and only a string can have a secret masked. */
    bool is_number = cell && column_type_is_numeric(column->type) &&
                     g_ascii_isdigit(cell[*cell == '-']) &&
                     strcmp(masked_cell(printer, cell, length)->str, cell) == 0;
    if (!cell || is_number || column->type.kind == TYPE_BOOLEAN)
        g_string_append(out, cell ? cell : "null");
    else
        json_append_string(out, cell, length);
    if (index + 1 == printer->columns.count)
        g_string_append_c(out, '}');
}

static void start(RowSink *sink, Columns columns) {
    TablePrinter *printer = (TablePrinter *)sink;
    printer->columns = columns_copy(printer->arena, columns);
    printer->widths = arena_array(printer->arena, size_t, columns.count);
    printer->keys = arena_array(printer->arena, const char *, columns.count);
    printer->held = printer->format == FORMAT_TABLE ? arena_list(printer->arena) : NULL;
    if (printer->format == FORMAT_JSON)
        g_string_append_c(printer->out, '[');
    for (unsigned i = 0; i < columns.count; i++) {
        const char *name = columns.items[i].name;
        if (printer->format == FORMAT_TABLE)
            add_table_cell(printer, i, name, strlen(name));
        else if (printer->format == FORMAT_CSV)
            add_csv_cell(printer, i, name, strlen(name), true);
        else
            printer->keys[i] = json_key(printer->arena, i, name);
    }
}

static bool add_row(RowSink *sink, const char *const *cells, const size_t *lengths) {
    TablePrinter *printer = (TablePrinter *)sink;
    for (unsigned i = 0; i < printer->columns.count; i++) {
        size_t length = !cells[i] ? 0 : lengths ? lengths[i] : strlen(cells[i]);
        if (printer->format == FORMAT_TABLE)
            add_table_cell(printer, i, cells[i], length);
        else if (printer->format == FORMAT_CSV)
            add_csv_cell(printer, i, cells[i], length,
                         !column_type_is_numeric(printer->columns.items[i].type));
        else
            add_json_cell(printer, i, cells[i], length);
    }
    if (++printer->rows == MEASURED_ROWS && printer->held)
        print_held(printer);
    if (printer->out->len < FLUSH_BYTES)
        return true;
    flush(printer);
    return !printer->console->output_error;
}

TablePrinter *table_printer_new(Console *console, Format format, unsigned indent) {
    TablePrinter *printer = g_new(TablePrinter, 1);
    *printer = (TablePrinter){{start, add_row},
                              console,
                              format,
                              indent,
                              arena_new(),
                              .out = g_string_new(NULL),
                              .scratch = g_string_new(NULL),
                              .masked = g_string_new(NULL)};
    return printer;
}

RowSink *table_printer_sink(TablePrinter *printer) {
    return &printer->sink;
}

void table_printer_finish(TablePrinter *printer) {
    if (printer->held)
        print_held(printer);
    if (printer->format == FORMAT_JSON && printer->widths)
        g_string_append(printer->out, printer->rows ? "\n]\n" : "]\n");
    flush(printer);
    if (printer->guarded)
        console_aside(printer->console, STYLE_PLAIN,
                      "note: %zu cell%s that a spreadsheet would run as a formula got a ' in "
                      "front; --format json is exact\n",
                      printer->guarded, text_plural((int64_t)printer->guarded));
    g_string_free(printer->out, TRUE);
    g_string_free(printer->scratch, TRUE);
    g_string_free(printer->masked, TRUE);
    arena_free(printer->arena);
    g_free(printer);
}

void table_print(Console *console, Format format, unsigned indent, const Rows *rows) {
    TablePrinter *printer = table_printer_new(console, format, indent);
    start(&printer->sink, rows->columns);
    for (size_t row = 0; row < rows->count; row++)
        add_row(&printer->sink, (const char *const *)rows->cells->pdata + row * rows->columns.count,
                NULL);
    table_printer_finish(printer);
}

Rows *table_rows_new(Arena *arena, const char *const *names) {
    Rows *rows = arena_create(arena, Rows);
    unsigned count = g_strv_length((char **)names);
    *rows = (Rows){{arena_array(arena, Column, count), count}, .cells = arena_list(arena)};
    for (unsigned i = 0; i < count; i++)
        rows->columns.items[i] = (Column){.name = names[i], .type = {.kind = TYPE_VARCHAR}};
    return rows;
}

void table_rows_add(Rows *rows, const char *const *cells) {
    for (unsigned i = 0; i < rows->columns.count; i++)
        g_ptr_array_add(rows->cells, (char *)cells[i]);
    rows->count++;
}
