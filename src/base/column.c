#include "base/column.h"

#include <stdio.h>
#include <string.h>

/* The first name of each kind is the one that is printed. */
static const struct {
    const char *name;
    TypeKind kind;
} TYPE_NAMES[] = {
    {"UNKNOWN", TYPE_UNKNOWN},
    {"BOOLEAN", TYPE_BOOLEAN},
    {"BOOL", TYPE_BOOLEAN},
    {"SMALLINT", TYPE_SMALLINT},
    {"INT2", TYPE_SMALLINT},
    {"INTEGER", TYPE_INTEGER},
    {"INT", TYPE_INTEGER},
    {"INT4", TYPE_INTEGER},
    {"BIGINT", TYPE_BIGINT},
    {"INT8", TYPE_BIGINT},
    {"FLOAT", TYPE_FLOAT},
    {"REAL", TYPE_FLOAT},
    {"FLOAT4", TYPE_FLOAT},
    {"DOUBLE", TYPE_DOUBLE},
    {"DOUBLE PRECISION", TYPE_DOUBLE},
    {"FLOAT8", TYPE_DOUBLE},
    {"DATE", TYPE_DATE},
    {"TIMESTAMP", TYPE_TIMESTAMP},
    {"DATETIME", TYPE_TIMESTAMP},
    {"TIMESTAMP_NTZ", TYPE_TIMESTAMP},
    {"TIMESTAMP WITHOUT TIME ZONE", TYPE_TIMESTAMP},
    {"TIMESTAMP WITH TIME ZONE", TYPE_TIMESTAMPTZ},
    {"TIMESTAMPTZ", TYPE_TIMESTAMPTZ},
    {"VARCHAR", TYPE_VARCHAR},
    {"TEXT", TYPE_VARCHAR},
    {"STRING", TYPE_VARCHAR},
    {"CHARACTER VARYING", TYPE_VARCHAR},
    {"BLOB", TYPE_BLOB},
    {"BYTEA", TYPE_BLOB},
    {"BINARY", TYPE_BLOB},
    {"OTHER", TYPE_OTHER},
};

/* Reads a number of digits, and the spaces around it. -1 if there is none. */
static int read_digit_count(const char **at) {
    char *end;
    guint64 count = g_ascii_strtoull(*at, &end, 10);
    bool found = end != *at && count <= DECIMAL_DIGIT_LIMIT;
    *at = end + strspn(end, " ");
    return found ? (int)count : -1;
}

/* "(p)" or "(p,s)". A bare DECIMAL is left to the engine, since each has its own idea of it. */
static ColumnType parse_decimal(const char *at) {
    at += strspn(at, " ");
    int precision = *at++ == '(' ? read_digit_count(&at) : -1, scale = 0;
    if (precision > 0 && *at == ',') {
        at++;
        scale = read_digit_count(&at);
    }
    if (precision < 1 || scale < 0 || scale > precision || strcmp(at, ")") != 0)
        return (ColumnType){.kind = TYPE_OTHER};
    return (ColumnType){TYPE_DECIMAL, (uint8_t)precision, (uint8_t)scale};
}

ColumnType column_type_parse(const char *name) {
    g_autofree char *upper = g_strstrip(g_ascii_strup(name, -1));
    if (g_str_has_prefix(upper, "DECIMAL") || g_str_has_prefix(upper, "NUMERIC"))
        return parse_decimal(upper + strlen("DECIMAL"));
    for (size_t i = 0; i < G_N_ELEMENTS(TYPE_NAMES); i++)
        if (strcmp(upper, TYPE_NAMES[i].name) == 0)
            return (ColumnType){.kind = TYPE_NAMES[i].kind};
    return (ColumnType){.kind = TYPE_OTHER};
}

GPtrArray *column_type_names(Arena *arena) {
    GPtrArray *names = arena_list(arena);
    g_ptr_array_add(names, "DECIMAL");
    for (size_t i = 0; i < G_N_ELEMENTS(TYPE_NAMES); i++)
        if (TYPE_NAMES[i].kind != TYPE_UNKNOWN && TYPE_NAMES[i].kind != TYPE_OTHER)
            g_ptr_array_add(names, (char *)TYPE_NAMES[i].name);
    return names;
}

TypeName column_type_name(ColumnType type) {
    TypeName name;
    if (type.kind == TYPE_DECIMAL) {
        snprintf(name.text, sizeof name.text, "DECIMAL(%d,%d)", type.precision, type.scale);
        return name;
    }
    size_t i = 0;
    while (TYPE_NAMES[i].kind != type.kind)
        i++;
    g_strlcpy(name.text, TYPE_NAMES[i].name, sizeof name.text);
    return name;
}

const char *column_type_text(Arena *arena, const Column *column) {
    return column->engine_type ? column->engine_type
                               : arena_strdup(arena, column_type_name(column->type).text);
}

bool column_type_is_numeric(ColumnType type) {
    return type.kind >= TYPE_SMALLINT && type.kind <= TYPE_DOUBLE;
}

bool column_type_equal(ColumnType left, ColumnType right) {
    return left.kind == right.kind && left.precision == right.precision &&
           left.scale == right.scale;
}

Columns columns_copy(Arena *arena, Columns columns) {
    Columns copy = {arena_array(arena, Column, columns.count), columns.count};
    for (unsigned i = 0; i < columns.count; i++) {
        copy.items[i] = columns.items[i];
        copy.items[i].name = arena_strdup(arena, columns.items[i].name);
        copy.items[i].engine_type = arena_strdup(arena, columns.items[i].engine_type);
    }
    return copy;
}

int columns_find(Columns columns, const char *name) {
    int found = -1;
    for (unsigned i = 0; i < columns.count; i++) {
        if (g_ascii_strcasecmp(columns.items[i].name, name) != 0)
            continue;
        /* PostgreSQL can hold both "a" and "A". */
        if (strcmp(columns.items[i].name, name) == 0)
            return (int)i;
        found = found < 0 ? (int)i : found;
    }
    return found;
}

static guint hash_any_case(const void *name) {
    guint hash = 5381;
    for (const char *at = name; *at; at++)
        hash = hash * 33 + (guchar)g_ascii_tolower(*at);
    return hash;
}

static gboolean equal_any_case(const void *left, const void *right) {
    return g_ascii_strcasecmp(left, right) == 0;
}

ColumnIndex column_index_new(Arena *arena, Columns columns) {
    GHashTable *any_case = g_hash_table_new(hash_any_case, equal_any_case);
    ColumnIndex index = {arena_string_map(arena),
                         arena_adopt(arena, any_case, (GDestroyNotify)g_hash_table_unref)};
    for (unsigned i = 0; i < columns.count; i++)
        column_index_add(index, columns.items[i].name, i);
    return index;
}

void column_index_add(ColumnIndex index, const char *name, unsigned position) {
    if (!g_hash_table_contains(index.exact, name))
        g_hash_table_insert(index.exact, (char *)name, GUINT_TO_POINTER(position + 1));
    if (!g_hash_table_contains(index.any_case, name))
        g_hash_table_insert(index.any_case, (char *)name, GUINT_TO_POINTER(position + 1));
}

int column_index_find(ColumnIndex index, const char *name) {
    void *found = g_hash_table_lookup(index.exact, name);
    return GPOINTER_TO_INT(found ? found : g_hash_table_lookup(index.any_case, name)) - 1;
}

GPtrArray *columns_names(Arena *arena, Columns columns) {
    GPtrArray *names = arena_list(arena);
    for (unsigned i = 0; i < columns.count; i++)
        g_ptr_array_add(names, (char *)columns.items[i].name);
    return names;
}
