/* Turns the rows that a unit test spells out into SQL. */
#include "run/unit_test/unit_test.h"

#include "seed/settings.h"

#include <string.h>

static const char *cell_at(const GPtrArray *row, int index) {
    const char *sql = row && index >= 0 ? row->pdata[index] : NULL;
    return sql ? sql : "NULL";
}

/* `sources` has, for each column, the index of its name in the fixture or -1. */
static const MappedText *values_query(const Fixture *fixture, Columns columns, const int *sources,
                                      const Dialect *dialect, Arena *arena) {
    const char **types = arena_array(arena, const char *, columns.count);
    for (unsigned i = 0; i < columns.count; i++)
        if (columns.items[i].type.kind != TYPE_UNKNOWN)
            types[i] = dialect_type(dialect, arena, &columns.items[i]);

    /* With no rows, one of NULLs carries the types and is then filtered out. */
    unsigned count = list_length(fixture->rows);
    g_autoptr(GString) sql = g_string_new("SELECT * FROM (VALUES");
    for (unsigned row = 0; row < MAX(count, 1); row++) {
        g_string_append(sql, row ? ",\n  (" : "\n  (");
        for (unsigned i = 0; i < columns.count; i++) {
            const char *cell = cell_at(count ? fixture->rows->pdata[row] : NULL, sources[i]);
            g_string_append(sql, i ? ", " : "");
            if (types[i])
                g_string_append_printf(sql, "CAST(%s AS %s)", cell, types[i]);
            else
                g_string_append(sql, cell);
        }
        g_string_append_c(sql, ')');
    }
    g_string_append_printf(sql, "\n) AS fixture (%s)%s",
                           dialect_column_names(dialect, arena, columns),
                           count ? "" : " WHERE 1 = 0");
    MappedText *text = mapped_text_keep(arena, mapped_text_new());
    mapped_text_add(text, sql->str, (gssize)sql->len, fixture->span);
    return text;
}

static void report_unknown(const char *table, const char *name, Columns columns, Span span,
                           Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    diag_suggest(diag_error(diags, span, "%s has no column \"%s\"", table, name), name,
                 columns_names(arena, columns));
}

/* Whether `text` starts like `shape`, in which 9 stands for any digit. */
static bool has_shape(const char *text, const char *shape) {
    for (; *shape; text++, shape++)
        if (*shape == '9' ? !g_ascii_isdigit(*text) : *text != *shape)
            return false;
    return true;
}

/* Where the real type is not known, strings that are all dates or all times are taken for such. */
static TypeKind apparent_type(const Fixture *fixture, int index) {
    TypeKind kind = TYPE_UNKNOWN;
    LIST_EACH (GPtrArray, row, fixture->rows) {
        const char *cell = cell_at(row, index);
        if (has_shape(cell, "'9999-99-99 99:99:99'") || has_shape(cell, "'9999-99-99 99:99:99."))
            kind = TYPE_TIMESTAMP;
        else if (has_shape(cell, "'9999-99-99'"))
            kind = MAX(kind, TYPE_DATE);
        else if (g_ascii_strcasecmp(cell, "NULL") != 0)
            return TYPE_UNKNOWN;
    }
    return kind;
}

/* The digits that matter before and after the point. */
typedef struct {
    size_t whole, fraction;
} Digits;

/* None unless `sql` is a plain number, with or without quotes. */
static Digits count_digits(const char *sql) {
    if (sql[strspn(sql, "'-." G_CSET_DIGITS)])
        return (Digits){0};
    const char *start = sql + strspn(sql, "'-0"), *point = start + strspn(start, G_CSET_DIGITS);
    size_t fraction = *point == '.' ? strspn(point + 1, G_CSET_DIGITS) : 0;
    while (fraction && point[fraction] == '0')
        fraction--;
    return (Digits){(size_t)(point - start), fraction};
}

/* A seed's type is just wide enough for its rows, and would have grown to take a larger one. */
static void make_room(Column *column, const char *sql) {
    ColumnType type = column->type;
    size_t precision = count_digits(sql).whole + type.scale;
    int64_t value = g_ascii_strtoll(sql + (*sql == '\''), NULL, 10);
    if (type.kind == TYPE_INTEGER && value != (int32_t)value)
        type.kind = TYPE_BIGINT;
    else if (type.kind == TYPE_DECIMAL && precision > type.precision)
        type.precision = MIN(precision, DECIMAL_DIGIT_LIMIT);
    else
        return;
    *column = (Column){.name = column->name, .type = type};
}

/* An inferred type would have grown after the point too. */
static void make_finer(Column *column, const char *sql) {
    enum { INTEGER_DIGITS = 10, BIGINT_DIGITS = 19 };
    ColumnType type = column->type;
    size_t scale = count_digits(sql).fraction;
    size_t whole = type.kind == TYPE_DECIMAL  ? type.precision - type.scale
                   : type.kind == TYPE_BIGINT ? BIGINT_DIGITS
                                              : INTEGER_DIGITS;
    if (scale > type.scale && whole + scale <= DECIMAL_DIGIT_LIMIT)
        *column = (Column){.name = column->name, .type = {TYPE_DECIMAL, whole + scale, scale}};
}

static bool is_inferred(const SeedSettings *seed, const char *name) {
    LIST_EACH (const SeedColumn, column, seed ? seed->columns : NULL)
        if (column->type && g_ascii_strcasecmp(column->name, name) == 0)
            return false;
    return seed && !seed->default_type;
}

static void fit_numbers(const Fixture *fixture, int index, Column *column, bool inferred,
                        Diagnostics *diags) {
    TypeKind kind = column->type.kind;
    if (!column_type_is_numeric(column->type) || kind == TYPE_FLOAT || kind == TYPE_DOUBLE ||
        (kind == TYPE_DECIMAL && !column->type.precision))
        return;
    const char *rounded = NULL;
    LIST_EACH (GPtrArray, row, fixture->rows) {
        const char *cell = cell_at(row, index);
        if (inferred)
            make_finer(column, cell);
        make_room(column, cell);
        if (!rounded && count_digits(cell).fraction > column->type.scale)
            rounded = cell;
    }
    if (rounded)
        diag_warning(diags, fixture->span, "%s is rounded to fit \"%s\", which is %s", rounded,
                     column->name, column_type_name(column->type).text);
}

const MappedText *fixture_mock_query(const Fixture *fixture, MockShape shape,
                                     const Dialect *dialect, Arena *arena, Diagnostics *diags) {
    if (fixture->sql) {
        MappedText *text = mapped_text_keep(arena, mapped_text_new());
        mapped_text_add(text, fixture->sql, -1, fixture->span);
        return text;
    }
    unsigned capacity = shape.columns.count + list_length(fixture->names);
    Columns columns = {arena_array(arena, Column, capacity), shape.columns.count};
    int *sources = arena_array(arena, int, capacity);
    for (unsigned i = 0; i < columns.count; i++) {
        columns.items[i] = shape.columns.items[i];
        sources[i] = -1;
    }
    ColumnIndex by_name = column_index_new(arena, columns);
    for (int source = 0; source < (int)list_length(fixture->names); source++) {
        const char *name = fixture->names->pdata[source];
        int index = column_index_find(by_name, name);
        if (index < 0 && shape.complete) {
            report_unknown(arena_printf(arena, "\"%s\"", shape.name), name, columns, fixture->span,
                           diags);
            return NULL;
        }
        if (index < 0) {
            index = (int)columns.count++;
            columns.items[index].name = name;
            column_index_add(by_name, name, index);
        }
        Column *column = &columns.items[index];
        sources[index] = source;
        if (column->type.kind == TYPE_UNKNOWN)
            *column = (Column){column->name, {.kind = apparent_type(fixture, source)}, NULL, false};
        fit_numbers(fixture, source, column, is_inferred(shape.seed, name), diags);
    }
    if (columns.count)
        return values_query(fixture, columns, sources, dialect, arena);
    diag_hint(diag_error(diags, fixture->span, "the columns of \"%s\" are not known", shape.name),
              "mock it with at least one row, or declare its columns");
    return NULL;
}

bool unit_test_is_number(const Column *column) {
    const char *name = column->type.kind == TYPE_OTHER ? column->engine_type : NULL;
    if (!name || strpbrk(name, "[< "))
        return column_type_is_numeric(column->type);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_str_has_prefix(lower, "numeric") || g_str_has_suffix(lower, "integer") ||
           (g_str_has_suffix(lower, "int") && !g_str_has_suffix(lower, "point"));
}

/* A cast to the type of a number, string or date could round or cut a wrong value till it fits. */
static Column comparable(const Column *actual) {
    if (unit_test_is_number(actual) || actual->type.kind == TYPE_VARCHAR)
        return (Column){.name = actual->name, .type.kind = TYPE_VARCHAR};
    if (actual->type.kind == TYPE_DATE)
        return (Column){.name = actual->name, .type.kind = TYPE_TIMESTAMP};
    return *actual;
}

static GPtrArray *names_in_query(const Fixture *fixture, Session *session, Arena *arena,
                                 Diagnostics *diags) {
    Columns columns;
    if (!session_ops(session)->describe(session, fixture->sql, arena, &columns, diags)) {
        mapped_text_locate(NULL, fixture->span, diags);
        return NULL;
    }
    return columns_names(arena, columns);
}

static const MappedText *cast_query(const Fixture *fixture, const GPtrArray *names, Columns columns,
                                    const Dialect *dialect, Arena *arena) {
    MappedText *text = mapped_text_keep(arena, mapped_text_new());
    for (unsigned i = 0; i < columns.count; i++)
        mapped_text_printf(text, "%s CAST(%s AS %s) AS %s", i ? "," : "SELECT",
                           dialect_identifier(dialect, arena, names->pdata[i]),
                           dialect_type(dialect, arena, &columns.items[i]),
                           dialect_identifier(dialect, arena, columns.items[i].name));
    mapped_text_printf(text, " FROM (\n");
    mapped_text_add(text, fixture->sql, -1, fixture->span);
    mapped_text_printf(text, "\n) AS fixture");
    return text;
}

const MappedText *fixture_expected_query(const Fixture *fixture, Columns actual, Session *session,
                                         Arena *arena, Diagnostics *diags) {
    const GPtrArray *names =
        fixture->sql ? names_in_query(fixture, session, arena, diags) : fixture->names;
    if (fixture->sql && !names)
        return NULL;
    /* Rows that name no column stand for rows of NULLs. */
    unsigned count = list_length(names) ? names->len : actual.count;
    Columns columns = {arena_array(arena, Column, count), count};
    int *sources = arena_array(arena, int, count);
    ColumnIndex by_name = column_index_new(arena, actual);
    for (int i = 0; i < (int)count; i++) {
        int index = list_length(names) ? column_index_find(by_name, names->pdata[i]) : i;
        if (index < 0) {
            report_unknown("the result", names->pdata[i], actual, fixture->span, diags);
            return NULL;
        }
        columns.items[i] = comparable(&actual.items[index]);
        sources[i] = list_length(names) ? i : -1;
    }
    const Dialect *dialect = session_dialect(session);
    return fixture->sql ? cast_query(fixture, names, columns, dialect, arena)
                        : values_query(fixture, columns, sources, dialect, arena);
}
