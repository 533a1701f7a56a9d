#include "project/seed_query.h"

#include "seed/seed.h"

/* Engines parse a list of values far more slowly than they load a table. */
enum { EPHEMERAL_SEED_LIMIT = 16 << 20 };

static void append_row(GString *sql, const Dialect *dialect, Columns columns,
                       const ArrowArray *batch, int64_t row) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < columns.count; i++) {
        g_string_append(sql, i ? ", " : "(");
        if (!batch || batch_is_null(batch->children[i], row)) {
            g_string_append(sql, "NULL");
            continue;
        }
        batch_append_text(g_string_truncate(text, 0), batch->children[i], columns.items[i].type,
                          row);
        dialect_append_string(dialect, sql, text->str, text->len);
    }
    g_string_append_c(sql, ')');
}

static bool append_rows(Compilation *compilation, Seed *seed, GString *sql) {
    g_autoptr(BatchStream) stream = seed_stream(seed);
    for (const char *separator = ""; sql->len <= EPHEMERAL_SEED_LIMIT;) {
        g_auto(ArrowArray) batch = {0};
        if (!stream->next(stream, &batch, compilation->diags))
            return false;
        if (!batch.release)
            return true;
        for (int64_t row = 0; row < batch.length; row++, separator = ",\n")
            append_row(g_string_append(sql, separator), compilation_dialect(compilation),
                       stream->columns, &batch, row);
    }
    diag_hint(diag_at(compilation->diags, SEVERITY_ERROR, node_location(compilation->node),
                      "the ephemeral seed is past the limit of 16 MiB of SQL"),
              "make it a table");
    return false;
}

MappedText *seed_query(Compilation *compilation) {
    const Node *node = compilation->node;
    const Dialect *dialect = compilation_dialect(compilation);
    Arena *arena = compilation->arena;
    g_autoptr(Seed) seed =
        seed_open(compilation->project->workspace, node->path, node->seed, compilation->diags);
    if (!seed)
        return NULL;
    Columns columns = seed_columns(seed);
    g_autoptr(GString) values = g_string_new(NULL);
    if (!append_rows(compilation, seed, values))
        return NULL;
    /* A list of values cannot be empty. */
    if (!seed_row_count(seed))
        append_row(values, dialect, columns, NULL, 0);
    MappedText *sql = mapped_text_new();
    for (unsigned i = 0; i < columns.count; i++) {
        const char *name = dialect_identifier(dialect, arena, columns.items[i].name);
        mapped_text_printf(sql, "%s CAST(%s AS %s) AS %s", i ? "," : "SELECT", name,
                           dialect_type(dialect, arena, &columns.items[i]), name);
    }
    mapped_text_printf(sql, "\nFROM (VALUES\n%s) AS seed(%s)%s", values->str,
                       dialect_column_names(dialect, arena, columns),
                       seed_row_count(seed) ? "" : " WHERE false");
    return sql;
}
