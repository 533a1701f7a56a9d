/* The result of a query, in the shape of the agate tables that dbt gives to templates. */
#include "frontend/dbt/context/renderer.h"

#include <errno.h>

/* A tuple whose items may also be found by name: a row, a column, or all the rows or columns. */
typedef struct {
    Object object;
    Value values;
    Value positions;  /* a dict from each name to its index, or ABSENT */
    Value name, type; /* of a column; otherwise ABSENT */
} Mapped;

typedef struct {
    Object object;
    Value names, types, positions;
    Value rows;    /* a tuple of Mapped */
    Value columns; /* the same, made on first use */
} Table;

static Value mapped_values(const void *self) {
    return ((const Mapped *)self)->values;
}

static Value mapped_item(Render *render G_GNUC_UNUSED, const void *self, Value key) {
    Value position = dict_find(((const Mapped *)self)->positions, key);
    return value_present(position) ? mapped_values(self).list->items[position.integer] : ABSENT;
}

static Value mapped_attribute(Render *render G_GNUC_UNUSED, const void *self, const char *name) {
    const Mapped *mapped = self;
    return strcmp(name, "name") == 0        ? mapped->name
           : strcmp(name, "data_type") == 0 ? mapped->type
                                            : ABSENT;
}

static Value values(Call *call) {
    return value_plain(call->self);
}

static Value to_dict(Call *call) {
    const Mapped *mapped = (const Mapped *)call->self.object;
    Value dict = value_dict(call->arena);
    if (value_present(mapped->positions))
        ENTRIES_EACH (entry, mapped->positions)
            dict_put(call->arena, dict, entry->key,
                     mapped->values.list->items[entry->value.integer]);
    return dict;
}

/* keys() and items(), which are the dict's, as tuples. */
static Value of_dict(Call *call) {
    TRY(list, value_call_method(call->render, to_dict(call), call->native->name, NULL, 0));
    list.kind = VALUE_TUPLE;
    return list;
}

static Value get(Call *call) {
    Value item = mapped_item(call->render, call->self.object, call->args[0]);
    if (value_is_integer(call->args[0]))
        item = value_item(call->render, value_plain(call->self), call->args[0]);
    return item.kind < VALUE_NONE ? value_or(call->args[1], NONE) : item;
}

/* The variant keeps each value once; otherwise NULLs are left out. */
static Value some_values(Call *call) {
    TRY(all, call->native->variant ? value_items(call->render, value_set(call->render, call->self))
                                   : value_plain(call->self));
    Value kept = value_sequence(call->arena, VALUE_TUPLE, NULL, 0);
    ITEMS_EACH (item, all)
        if (call->native->variant || item->kind != VALUE_NONE)
            value_append(call->arena, kept, *item);
    return kept;
}

static const Native MAPPED_METHODS[] = {
    {"values", "", values, 0},
    {"keys", "", of_dict, 0},
    {"items", "", of_dict, 0},
    {"dict", "", to_dict, 0},
    {"get", "key | default", get, 0},
    {"values_distinct", "", some_values, true},
    {"values_without_nulls", "", some_values, false},
    {0},
};

static const Class MAPPED = {"MappedSequence", MAPPED_METHODS, .attribute = mapped_attribute,
                             .item = mapped_item, .plain = mapped_values};

static Value mapped_new(Arena *arena, Mapped mapped) {
    mapped.object.class = &MAPPED;
    return value_object(memcpy(arena_create(arena, Mapped), &mapped, sizeof mapped));
}

static Value new_tuple(Arena *arena) {
    return value_sequence(arena, VALUE_TUPLE, NULL, 0);
}

static Value table_columns(Arena *arena, Table *table) {
    if (value_present(table->columns))
        return table->columns;
    Value columns = new_tuple(arena);
    for (uint32_t i = 0; i < table->names.list->count; i++) {
        Value cells = new_tuple(arena);
        ITEMS_EACH (row, table->rows)
            value_append(arena, cells, value_plain(*row).list->items[i]);
        value_append(arena, columns,
                     mapped_new(arena, (Mapped){.values = cells,
                                                .name = table->names.list->items[i],
                                                .type = table->types.list->items[i]}));
    }
    return table->columns =
               mapped_new(arena, (Mapped){.values = columns, .positions = table->positions});
}

static Value table_attribute(Render *render, const void *self, const char *name) {
    const Table *table = self;
    if (strcmp(name, "rows") == 0)
        return mapped_new(render->arena, (Mapped){.values = table->rows});
    if (strcmp(name, "columns") == 0)
        return table_columns(render->arena, (Table *)table);
    return strcmp(name, "column_names") == 0   ? table->names
           : strcmp(name, "column_types") == 0 ? table->types
                                               : ABSENT;
}

static Value table_rows(const void *self) {
    return ((const Table *)self)->rows;
}

static Value log_cells(Call *call, Value cells) {
    size_t mark = render_mark(call->render);
    ITEMS_EACH (cell, cells) {
        value_print(g_string_append(call->render->buffer, "| "), *cell);
        g_string_append_c(call->render->buffer, ' ');
    }
    g_string_append_c(call->render->buffer, '|');
    TRY(line, render_take(call->render, mark));
    renderer_log(renderer_of(call->render), line.text);
    return NONE;
}

static Value print_table(Call *call) {
    const Table *table = (const Table *)call->self.object;
    int64_t limit = call->args[0].kind == VALUE_INT ? call->args[0].integer
                    : value_present(call->args[0])  ? INT64_MAX
                                                    : 20;
    Value result = log_cells(call, table->names);
    for (uint32_t i = 0; i < table->rows.list->count && i < limit && !value_failed(result); i++)
        result = log_cells(call, value_plain(table->rows.list->items[i]));
    return result;
}

/* A name that is repeated gets a number. */
static void add_column(Arena *arena, Table *table, Value wanted, Value type) {
    Value name = wanted;
    for (int n = 2; value_present(dict_find(table->positions, name)); n++)
        name = value_text(arena_printf(arena, "%s_%d", value_text_or(wanted, ""), n));
    dict_put(arena, table->positions, name, value_int(table->names.list->count));
    value_append(arena, table->names, name);
    value_append(arena, table->types, type);
}

static void add_row(Arena *arena, Table *table, Value cells) {
    value_append(arena, table->rows,
                 mapped_new(arena, (Mapped){.values = cells, .positions = table->positions}));
}

/* The new names are all listed, or are a dict's values under the old ones. */
static Value rename_columns(Call *call) {
    const Table *table = (const Table *)call->self.object;
    Value given = call->args[0], renamed = table_empty(call->arena);
    TRY(names, given.kind == VALUE_DICT ? table->names : value_items(call->render, given));
    if (names.list->count != table->names.list->count)
        return jinja_fail(call->render, "\"rename\" needs a name for each column");
    const Value *type = table->types.list->items;
    ITEMS_EACH (name, names)
        add_column(call->arena, (Table *)renamed.object, value_or(dict_find(given, *name), *name),
                   *type++);
    ITEMS_EACH (row, table->rows)
        add_row(call->arena, (Table *)renamed.object, value_plain(*row));
    return render_has_room(call->render, 0) ? renamed : FAILED;
}

static const Native TABLE_METHODS[] = {
    {"print_table", "| max_rows *", print_table, 0},
    {"rename", "column_names", rename_columns, 0},
    {0},
};

static const Class TABLE = {"Table", TABLE_METHODS, .attribute = table_attribute,
                            .plain = table_rows};

Value table_empty(Arena *arena) {
    Table *table = arena_create(arena, Table);
    *table = (Table){{&TABLE},          new_tuple(arena), new_tuple(arena),
                     value_dict(arena), new_tuple(arena), ABSENT};
    return value_object(table);
}

typedef enum {
    CELL_TEXT,
    CELL_BOOLEAN,
    CELL_INTEGER,
    CELL_DECIMAL,
    CELL_FLOAT,
    CELL_SINGLE, /* DuckDB hands dbt its 32-bit floats widened, so 3.3 is 3.299999952316284 */
    CELL_DATE,
    CELL_DATETIME,
    CELL_NESTED, /* a list, a struct or a map, which dbt gives as JSON text */
} CellKind;

static bool is_nested(const Dialect *dialect, const char *type) {
    if (dialect == &DIALECT_POSTGRES)
        return g_str_has_suffix(type, "]") || g_str_has_prefix(type, "json");
    return dialect == &DIALECT_DUCKDB &&
           (g_str_has_suffix(type, "]") || g_str_has_prefix(type, "struct(") ||
            g_str_has_prefix(type, "map("));
}

static CellKind cell_kind(const Dialect *dialect, const Column *column) {
    static const CellKind KINDS[TYPE_OTHER + 1] = {
        [TYPE_BOOLEAN] = CELL_BOOLEAN,    [TYPE_SMALLINT] = CELL_INTEGER,
        [TYPE_INTEGER] = CELL_INTEGER,    [TYPE_BIGINT] = CELL_INTEGER,
        [TYPE_DECIMAL] = CELL_DECIMAL,    [TYPE_FLOAT] = CELL_FLOAT,
        [TYPE_DOUBLE] = CELL_FLOAT,       [TYPE_DATE] = CELL_DATE,
        [TYPE_TIMESTAMP] = CELL_DATETIME, [TYPE_TIMESTAMPTZ] = CELL_DATETIME,
    };
    static const char *const OTHER_INTEGERS[] = {"tinyint",   "hugeint",  "utinyint",
                                                 "usmallint", "uinteger", "ubigint",
                                                 "uhugeint",  "oid",      NULL};
    if (column->type.kind == TYPE_FLOAT && dialect == &DIALECT_DUCKDB)
        return CELL_SINGLE;
    if (column->type.kind != TYPE_OTHER)
        return KINDS[column->type.kind];
    g_autofree char *name = g_ascii_strdown(column->engine_type, -1);
    return is_nested(dialect, name)                ? CELL_NESTED
           : g_strv_contains(OTHER_INTEGERS, name) ? CELL_INTEGER
           : g_str_has_prefix(name, "numeric")     ? CELL_DECIMAL
           : g_str_has_prefix(name, "timestamp")   ? CELL_DATETIME
                                                   : CELL_TEXT;
}

/* agate makes a decimal of the digits that a float prints with, so 0.1 * 3 is 0.3. */
static Value decimal_of(Arena *arena, double real) {
    g_autoptr(GString) digits = g_string_new(NULL);
    value_print(digits, value_float(real));
    return value_or(decimal_parse(arena, digits->str), value_float(real));
}

/* What has no value of its kind, such as the date 'infinity', stays text. */
static Value read_cell(Arena *arena, CellKind kind, Value text) {
    switch (kind) {
    case CELL_BOOLEAN:
        return value_bool(*text.text == 't');
    case CELL_INTEGER: {
        errno = 0;
        int64_t integer = g_ascii_strtoll(text.text, NULL, 10);
        return errno ? read_cell(arena, CELL_DECIMAL, text) : value_int(integer);
    }
    case CELL_DECIMAL:
        return value_or(decimal_parse(arena, text.text), text);
    case CELL_FLOAT:
        return decimal_of(arena, g_ascii_strtod(text.text, NULL));
    case CELL_SINGLE:
        return decimal_of(arena, (float)g_ascii_strtod(text.text, NULL));
    case CELL_DATE:
    case CELL_DATETIME:
        return value_or(datetime_parse(arena, text.text), text);
    default:
        return text;
    }
}

typedef struct {
    RowSink sink;
    Render *render;
    Table *table;
    CellKind *kinds;
    const char **types; /* as the engine names them */
    bool failed;
} Reader;

static void read_columns(RowSink *sink, Columns columns) {
    static const char *const TYPE_NAMES[] = {"Text",   "Boolean", "Integer",  "Number", "Number",
                                             "Number", "Date",    "DateTime", "Text"};
    Reader *reader = (Reader *)sink;
    Arena *arena = reader->render->arena;
    reader->kinds = arena_array(arena, CellKind, columns.count);
    reader->types = arena_array(arena, const char *, columns.count);
    for (unsigned i = 0; i < columns.count; i++) {
        reader->types[i] = arena_strdup(arena, columns.items[i].engine_type);
        Value name = value_text(arena_strdup(arena, columns.items[i].name));
        reader->kinds[i] =
            cell_kind(renderer_dialect(renderer_of(reader->render)), &columns.items[i]);
        add_column(arena, reader->table, name, value_text(TYPE_NAMES[reader->kinds[i]]));
    }
}

static bool read_row(RowSink *sink, const char *const *cells, const size_t *lengths) {
    Reader *reader = (Reader *)sink;
    Arena *arena = reader->render->arena;
    const Sequence *names = reader->table->names.list;
    Value row = value_sequence(arena, VALUE_TUPLE, names->items, names->count);
    for (uint32_t i = 0; i < names->count; i++) {
        if (cells[i] && !g_utf8_validate_len(cells[i], lengths[i], NULL)) {
            jinja_fail(reader->render, "the column \"%s\" has a value that is not text",
                       names->items[i].text);
            return !(reader->failed = true);
        }
        row.list->items[i] =
            cells[i] ? read_cell(arena, reader->kinds[i], value_string(arena, cells[i], lengths[i]))
                     : NONE;
    }
    add_row(arena, reader->table, row);
    reader->failed = !render_has_room(reader->render, 0);
    return !reader->failed;
}

static Value *cell_at(Value rows, uint32_t row, unsigned column) {
    return &value_plain(rows.list->items[row]).list->items[column];
}

/* Rewrites a column as Python writes JSON. Only the engine can read its own text for such values,
 * so they go back to it; the user's query is not run again. */
static Value convert_to_json(const Reader *reader, unsigned column, Session *session,
                             Diagnostics *diags) {
    Render *render = reader->render;
    Value rows = reader->table->rows;
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(
        sql,
        "SELECT n, CAST(to_json(CAST(cell AS %s)) AS TEXT) FROM (VALUES (-1, CAST(NULL AS TEXT))",
        reader->types[column]);
    for (uint32_t i = 0; i < rows.list->count; i++) {
        const Value *cell = cell_at(rows, i, column);
        if (cell->kind != VALUE_STRING)
            continue;
        g_string_append_printf(sql, ", (%u, ", i);
        dialect_append_string(session_dialect(session), sql, cell->text, cell->length);
        g_string_append_c(sql, ')');
    }
    g_string_append(sql, ") AS cells (n, cell) WHERE n >= 0");
    TRY(converted, table_query(render, session, sql->str, diags));
    Value pairs = value_plain(converted);
    ITEMS_EACH (row, pairs) {
        const Value *pair = value_plain(*row).list->items;
        g_autoptr(json_t) json = json_loads(pair[1].text, JSON_DECODE_ANY, NULL);
        Value value = json ? value_from_json(render->arena, json) : pair[1];
        if (value.kind == VALUE_LIST || value.kind == VALUE_DICT)
            value = value_dump_json(render, value, false, -1);
        if (value_failed(value))
            return FAILED;
        *cell_at(rows, (uint32_t)pair[0].integer, column) = value;
    }
    return NONE;
}

Value table_query(Render *render, Session *session, const char *sql, Diagnostics *diags) {
    Value table = table_empty(render->arena);
    Reader reader = {{read_columns, read_row}, render, .table = (Table *)table.object};
    if (!session_ops(session)->query(session, sql, &reader.sink, diags) || reader.failed)
        return FAILED;
    for (unsigned i = 0; i < reader.table->names.list->count; i++)
        if (reader.kinds[i] == CELL_NESTED &&
            value_failed(convert_to_json(&reader, i, session, diags)))
            return FAILED;
    return table;
}

bool table_has_columns(Value value) {
    const Table *table = value_as(value, &TABLE);
    return table && table->names.list->count;
}
