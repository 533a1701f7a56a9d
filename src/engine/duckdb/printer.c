/* Types and values as DuckDB writes them.
 *
 * The C API cannot print either. The simplest are written here. The rest go back into DuckDB
 * through a table function, on the session's second connection since the first is streaming, and
 * are described or cast there, so that every type is covered and its text is DuckDB's own. */
#include "engine/duckdb/duck.h"

#include <inttypes.h>

/* What the table function yields. The database owns this. */
struct DuckPrinter {
    char function[32];
    const duckdb_logical_type *types;
    idx_t count;             /* of columns; 0 between uses */
    duckdb_data_chunk chunk; /* NULL once it has been handed over */
};

static void printer_bind(duckdb_bind_info info) {
    const DuckPrinter *printer = duckdb_bind_get_extra_info(info);
    if (printer->count == 0)
        duckdb_bind_set_error(info, "this function is for smelt's own use");
    for (idx_t i = 0; i < printer->count; i++) {
        g_autofree char *name = g_strdup_printf("c%" PRIu64, i);
        duckdb_bind_add_result_column(info, name, printer->types[i]);
    }
}

static void printer_init(G_GNUC_UNUSED duckdb_init_info info) {}

static void printer_scan(duckdb_function_info info, duckdb_data_chunk out) {
    DuckPrinter *printer = duckdb_function_get_extra_info(info);
    duckdb_data_chunk chunk = g_steal_pointer(&printer->chunk);
    if (!chunk)
        return;
    for (idx_t i = 0; i < printer->count; i++)
        duckdb_vector_reference_vector(duckdb_data_chunk_get_vector(out, i),
                                       duckdb_data_chunk_get_vector(chunk, i));
    duckdb_data_chunk_set_size(out, duckdb_data_chunk_get_size(chunk));
}

static DuckPrinter *session_printer(DuckSession *session, Diagnostics *diags) {
    if (session->printer || !duck_aside(session, diags))
        return session->printer;
    DuckPrinter *printer = g_new0(DuckPrinter, 1);
    g_snprintf(printer->function, sizeof printer->function, "_smelt_print_%u", session->number);
    duckdb_table_function function = duckdb_create_table_function();
    duckdb_table_function_set_name(function, printer->function);
    duckdb_table_function_set_extra_info(function, printer, g_free);
    duckdb_table_function_set_bind(function, printer_bind);
    duckdb_table_function_set_init(function, printer_init);
    duckdb_table_function_set_function(function, printer_scan);
    if (duckdb_register_table_function(session->aside, function) == DuckDBSuccess)
        session->printer = printer;
    else
        diag_error(diags, NO_SPAN, "DuckDB refused the function that prints results");
    duckdb_destroy_table_function(&function);
    return session->printer;
}

/* Runs `head`, followed by a FROM clause that yields `chunk`, which may be NULL. */
static bool printer_run(DuckSession *session, const char *head, const duckdb_logical_type *types,
                        idx_t count, duckdb_data_chunk chunk, duckdb_result *out,
                        Diagnostics *diags) {
    DuckPrinter *printer = session_printer(session, diags);
    if (!printer)
        return false;
    printer->types = types;
    printer->count = count;
    printer->chunk = chunk;
    g_autofree char *sql = g_strdup_printf("%s FROM %s()", head, printer->function);
    bool ok = duck_run(session->aside, sql, out, diags);
    printer->count = 0;
    return ok;
}

static char *text_value(duckdb_result *result, idx_t column, idx_t row, Arena *arena) {
    char *value = duckdb_value_varchar(result, column, row);
    char *copy = arena_strdup(arena, value);
    duckdb_free(value);
    return copy;
}

bool duck_share_time_zone(DuckSession *session, Diagnostics *diags) {
    if (duck_engine(&session->base)->access == ACCESS_SANDBOX)
        return true;
    g_autoptr(Arena) arena = arena_new();
    g_auto(duckdb_result) zone = {0};
    if (!duck_aside(session, diags) ||
        !duck_run(session->connection, "SELECT current_setting('TimeZone')", &zone, diags))
        return false;
    const char *name = dialect_string(&DIALECT_DUCKDB, arena, text_value(&zone, 0, 0, arena));
    /* This fails where the configuration is locked. The text then has another zone's offset. */
    duck_run(session->aside, arena_printf(arena, "SET SESSION TimeZone = %s", name), NULL, NULL);
    return true;
}

static ColumnType column_type_of(duckdb_logical_type type) {
    static const TypeKind kinds[] = {
        [DUCKDB_TYPE_BOOLEAN] = TYPE_BOOLEAN,     [DUCKDB_TYPE_SMALLINT] = TYPE_SMALLINT,
        [DUCKDB_TYPE_INTEGER] = TYPE_INTEGER,     [DUCKDB_TYPE_BIGINT] = TYPE_BIGINT,
        [DUCKDB_TYPE_DECIMAL] = TYPE_DECIMAL,     [DUCKDB_TYPE_FLOAT] = TYPE_FLOAT,
        [DUCKDB_TYPE_DOUBLE] = TYPE_DOUBLE,       [DUCKDB_TYPE_DATE] = TYPE_DATE,
        [DUCKDB_TYPE_TIMESTAMP] = TYPE_TIMESTAMP, [DUCKDB_TYPE_TIMESTAMP_TZ] = TYPE_TIMESTAMPTZ,
        [DUCKDB_TYPE_VARCHAR] = TYPE_VARCHAR,     [DUCKDB_TYPE_BLOB] = TYPE_BLOB,
    };
    duckdb_type id = duckdb_get_type_id(type);
    char *alias = duckdb_logical_type_get_alias(type);
    bool known = !alias && id < G_N_ELEMENTS(kinds) && kinds[id] != TYPE_UNKNOWN;
    duckdb_free(alias);
    return (ColumnType){known ? kinds[id] : TYPE_OTHER, duckdb_decimal_width(type),
                        duckdb_decimal_scale(type)};
}

bool duck_name_types(DuckSession *session, const duckdb_logical_type *types, Arena *arena,
                     Columns columns, Diagnostics *diags) {
    g_auto(duckdb_result) described = {0};
    for (unsigned i = 0; i < columns.count; i++) {
        Column *column = &columns.items[i];
        column->type = column_type_of(types[i]);
        if (column->type.kind != TYPE_OTHER) {
            column->engine_type = arena_strdup(arena, column_type_name(column->type).text);
            continue;
        }
        if (!described.internal_data &&
            !printer_run(session, "DESCRIBE", types, columns.count, NULL, &described, diags))
            return false;
        column->engine_type = text_value(&described, 1, i, arena);
    }
    return true;
}

const char *duck_string(const void *values, idx_t row, size_t *length) {
    duckdb_string_t *string = (duckdb_string_t *)values + row;
    *length = string->value.inlined.length;
    return duckdb_string_t_data(string);
}

/* A column of a chunk, and the text of its current cell. */
typedef struct {
    duckdb_type type;
    const void *values;
    const uint64_t *validity; /* or NULL */
    GString *text;
} Cursor;

static bool is_simple(duckdb_type type) {
    return type == DUCKDB_TYPE_VARCHAR || type == DUCKDB_TYPE_BOOLEAN ||
           type == DUCKDB_TYPE_INTEGER || type == DUCKDB_TYPE_BIGINT;
}

static const char *cursor_text(Cursor *cursor, idx_t row) {
    GString *text = g_string_truncate(cursor->text, 0);
    if (cursor->validity && !batch_bit(cursor->validity, (int64_t)row))
        return NULL;
    if (cursor->type == DUCKDB_TYPE_VARCHAR) {
        size_t length = 0;
        const char *bytes = duck_string(cursor->values, row, &length);
        g_string_append_len(text, bytes, (gssize)length);
    } else if (cursor->type == DUCKDB_TYPE_BOOLEAN) {
        g_string_append(text, ((const bool *)cursor->values)[row] ? "true" : "false");
    } else {
        g_string_printf(text, "%" PRId64,
                        cursor->type == DUCKDB_TYPE_BIGINT
                            ? ((const int64_t *)cursor->values)[row]
                            : ((const int32_t *)cursor->values)[row]);
    }
    return text->str;
}

/* All columns are of simple types, or with no `types`, text. Returns whether more is wanted. */
static bool print_simple(const duckdb_logical_type *types, duckdb_data_chunk chunk, RowSink *sink) {
    idx_t count = duckdb_data_chunk_get_column_count(chunk);
    g_autofree Cursor *cursors = g_new(Cursor, count);
    g_autofree const char **cells = g_new(const char *, count);
    g_autofree size_t *lengths = g_new(size_t, count);
    for (idx_t i = 0; i < count; i++) {
        duckdb_vector vector = duckdb_data_chunk_get_vector(chunk, i);
        cursors[i] = (Cursor){types ? duckdb_get_type_id(types[i]) : DUCKDB_TYPE_VARCHAR,
                              duckdb_vector_get_data(vector), duckdb_vector_get_validity(vector),
                              g_string_new(NULL)};
    }
    bool more = true;
    for (idx_t row = 0; more && row < duckdb_data_chunk_get_size(chunk); row++) {
        for (idx_t i = 0; i < count; i++) {
            cells[i] = cursor_text(&cursors[i], row);
            lengths[i] = cursors[i].text->len;
        }
        more = sink->row(sink, cells, lengths);
    }
    for (idx_t i = 0; i < count; i++)
        g_string_free(cursors[i].text, true);
    return more;
}

bool duck_print(DuckSession *session, const duckdb_logical_type *types, duckdb_data_chunk chunk,
                RowSink *sink, bool *more, Diagnostics *diags) {
    idx_t count = duckdb_data_chunk_get_column_count(chunk);
    bool simple = true;
    for (idx_t i = 0; i < count; i++)
        simple = simple && is_simple(duckdb_get_type_id(types[i]));
    if (simple) {
        *more = print_simple(types, chunk, sink);
        return true;
    }
    g_auto(duckdb_result) cast = {0};
    if (!printer_run(session, "SELECT COLUMNS(*)::VARCHAR", types, count, chunk, &cast, diags))
        return false;
    while (*more) {
        g_auto(duckdb_data_chunk) text = NULL;
        if (!duck_fetch(&cast, NULL, &text, diags))
            return false;
        if (!text)
            break;
        *more = print_simple(NULL, text, sink);
    }
    return true;
}
