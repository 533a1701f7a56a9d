#include "engine/dialect.h"

#include "base/text.h"

#include <string.h>

/* Digits of a name's hash that stand for the part that is cut off. */
enum { NAME_HASH_DIGITS = 12 };

const Dialect DIALECT_DUCKDB = {
    .name = "duckdb",
    .identifier_quote = '"',
    .transactions = true,
    .locks_writers = true,
    .comments = true,
    .embedded = true,
};

const Dialect DIALECT_POSTGRES = {
    .name = "postgres",
    .identifier_quote = '"',
    .transactions = true,
    .locks_writers = true,
    .comments = true,
    .folds_to_lower = true,
    .grants = true,
    .name_limit = 63,
    .type_names = {[TYPE_FLOAT] = "REAL",
                   [TYPE_DOUBLE] = "DOUBLE PRECISION",
                   [TYPE_VARCHAR] = "TEXT",
                   [TYPE_BLOB] = "BYTEA"},
};

const Dialect DIALECT_SPARK = {
    .name = "spark",
    .identifier_quote = '`',
    .backslash_escapes = true,
    .type_names = {[TYPE_TIMESTAMP] = "TIMESTAMP_NTZ",
                   [TYPE_TIMESTAMPTZ] = "TIMESTAMP",
                   [TYPE_VARCHAR] = "STRING",
                   [TYPE_BLOB] = "BINARY"},
};

const Dialect *dialect_find(const char *name) {
    const Dialect *const dialects[] = {&DIALECT_DUCKDB, &DIALECT_POSTGRES, &DIALECT_SPARK};
    for (size_t i = 0; i < G_N_ELEMENTS(dialects); i++)
        if (strcmp(dialects[i]->name, name) == 0)
            return dialects[i];
    return NULL;
}

void dialect_append_identifier(const Dialect *dialect, GString *out, const char *name) {
    text_append_quoted(out, name, strlen(name), dialect->identifier_quote);
}

void dialect_append_string(const Dialect *dialect, GString *out, const char *text, size_t length) {
    if (!dialect->backslash_escapes) {
        text_append_quoted(out, text, length, '\'');
        return;
    }
    g_string_append_c(out, '\'');
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\\' || text[i] == '\'')
            g_string_append_c(out, '\\');
        if (text[i])
            g_string_append_c(out, text[i]);
        else
            g_string_append(out, "\\u0000");
    }
    g_string_append_c(out, '\'');
}

const char *dialect_identifier(const Dialect *dialect, Arena *arena, const char *name) {
    return dialect_relation(dialect, arena, (Relation){.name = name});
}

const char *dialect_string(const Dialect *dialect, Arena *arena, const char *text) {
    g_autoptr(GString) sql = g_string_new(NULL);
    dialect_append_string(dialect, sql, text, strlen(text));
    return arena_strdup(arena, sql->str);
}

const char *dialect_relation(const Dialect *dialect, Arena *arena, Relation relation) {
    g_autoptr(GString) sql = g_string_new(NULL);
    const char *parts[] = {relation.catalog, relation.schema, relation.name};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            dialect_append_identifier(dialect, g_string_append(sql, sql->len ? "." : ""), parts[i]);
    return arena_strdup(arena, sql->str);
}

const char *dialect_type(const Dialect *dialect, Arena *arena, const Column *column) {
    const char *own = column->engine_type || column->type.kind == TYPE_OTHER
                          ? NULL
                          : dialect->type_names[column->type.kind];
    return own ? own : column_type_text(arena, column);
}

const char *dialect_type_name(const Dialect *dialect, Arena *arena, ColumnType type) {
    return dialect_type(dialect, arena, &(Column){.type = type});
}

const char *dialect_column_names(const Dialect *dialect, Arena *arena, Columns columns) {
    g_autoptr(GString) sql = g_string_new(NULL);
    for (unsigned i = 0; i < columns.count; i++)
        dialect_append_identifier(dialect, g_string_append(sql, i ? ", " : ""),
                                  columns.items[i].name);
    return arena_strdup(arena, sql->str);
}

const char *dialect_fit_name(const Dialect *dialect, Arena *arena, const char *name) {
    size_t length = strlen(name);
    if (!dialect->name_limit || length <= dialect->name_limit)
        return name;
    const char *cut = g_utf8_find_prev_char(name, name + dialect->name_limit - NAME_HASH_DIGITS);
    return arena_printf(arena, "%.*s_%.*s", cut ? (int)(cut - name) : 0, name, NAME_HASH_DIGITS,
                        text_hash(name, length).hex);
}

const char *dialect_relation_key(const Dialect *dialect, Arena *arena, Relation relation) {
    const char *sql = dialect_relation(dialect, arena, relation);
    return dialect->folds_to_lower ? sql : arena_take(arena, g_ascii_strdown(sql, -1));
}

const char *dialect_name_key(const Dialect *dialect, Arena *arena, const char *name) {
    return dialect->folds_to_lower ? name : arena_take(arena, g_ascii_strdown(name, -1));
}
