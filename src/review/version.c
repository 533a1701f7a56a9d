/* The reader leaves some pinned types to the engine, which may round a value or respell it. To see
 * what the table would hold, such cells are put through the engine's cast, in a query. */
#include "review/version.h"

#include "base/interrupt.h"

#include <inttypes.h>

enum { CAST_ROWS = 2000 };

static bool needs_engine(const Column *column) {
    if (!column->engine_type)
        return false;
    ColumnType declared = column_type_parse(column->engine_type);
    return declared.kind == TYPE_OTHER || !column_type_equal(declared, column->type);
}

/* Gives a column the engine's name for its type. A declaration may end in constraints, so words
 * are taken off until it is a type. */
static bool resolve_type(Session *session, Column *column, Arena *arena) {
    char *type = arena_strdup(arena, column->engine_type);
    for (char *end = type + strlen(type); end; end = strrchr(type, ' ')) {
        *end = '\0';
        Columns cast;
        if (session_ops(session)->describe(
                session, arena_printf(arena, "SELECT CAST(NULL AS %s) AS c", type), arena, &cast,
                NULL)) {
            column->type = cast.items[0].type;
            column->engine_type = cast.items[0].engine_type;
            return true;
        }
    }
    return false;
}

bool version_of_file(const Workspace *workspace, const char *path, const SeedSettings *settings,
                     Session *session, Arena *arena, Version *out, Diagnostics *diags) {
    Seed *seed = seed_open(workspace, path, settings, diags);
    if (!seed)
        return false;
    arena_adopt(arena, seed, (GDestroyNotify)seed_close);
    Columns columns = columns_copy(arena, seed_columns(seed));
    *out = (Version){columns, seed, session, .as_text = arena_array(arena, bool, columns.count),
                     .is_ordered = true};
    for (unsigned i = 0; i < columns.count; i++) {
        Column *column = &columns.items[i];
        if (!needs_engine(column))
            column->engine_type = NULL;
        else if (!session)
            column->type = (ColumnType){.kind = TYPE_OTHER};
        else if (!(out->as_text[i] = resolve_type(session, column, arena)))
            return diag_fail(diags, NO_SPAN, "the target has no type %s, for column \"%s\"",
                             column->engine_type, column->name);
    }
    return true;
}

bool version_of_table(Session *session, Relation relation, Arena *arena, Version *out,
                      Diagnostics *diags) {
    const Dialect *dialect = session_dialect(session);
    *out = (Version){.session = session, .relation = relation, .is_ordered = dialect->embedded};
    if (!session_columns(session, relation, arena, &out->columns, diags))
        return false;
    out->as_text = arena_array(arena, bool, out->columns.count);
    for (unsigned i = 0; i < out->columns.count; i++)
        out->as_text[i] = out->columns.items[i].type.kind == TYPE_OTHER;
    return true;
}

static const char *text_type(const Dialect *dialect, Arena *arena) {
    return dialect_type_name(dialect, arena, (ColumnType){.kind = TYPE_VARCHAR});
}

static BatchStream *read_table(const Version *version, Diagnostics *diags) {
    const Dialect *dialect = session_dialect(version->session);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (unsigned i = 0; i < version->columns.count; i++) {
        const char *value = dialect_identifier(dialect, arena, version->columns.items[i].name);
        if (version->as_text[i])
            value = arena_printf(arena, "CAST(%s AS %s)", value, text_type(dialect, arena));
        g_string_append_printf(sql, "%s%s AS c%u", i ? ", " : "", value, i);
    }
    g_string_append_printf(sql, " FROM %s", dialect_relation(dialect, arena, version->relation));
    return session_ops(version->session)->read(version->session, sql->str, diags);
}

bool version_cell_text(const RowBlock *block, unsigned column, int64_t row, GString *out) {
    g_string_truncate(out, 0);
    if (block->converted[column]) {
        const char *text = block->converted[column][row];
        g_string_append(out, text ? text : "");
        return text != NULL;
    }
    const ArrowArray *cells = block->batch.children[column];
    if (batch_is_null(cells, row))
        return false;
    batch_append_text(out, cells, block->columns.items[column].type, row);
    return true;
}

/* The query that gives the engine's text for some cells of a column. */
static const char *cast_query(const Version *version, const RowBlock *block, unsigned column,
                              int64_t start, int64_t end, Arena *arena) {
    const Dialect *dialect = session_dialect(version->session);
    g_autoptr(GString) values = g_string_new(NULL);
    g_autoptr(GString) cell = g_string_new(NULL);
    for (int64_t row = start; row < end; row++) {
        g_string_append_printf(values, "%s(%" PRId64 ", ", row > start ? ", " : "", row);
        if (version_cell_text(block, column, row, cell))
            dialect_append_string(dialect, values, cell->str, cell->len);
        else
            g_string_append(values, "NULL");
        g_string_append_c(values, ')');
    }
    Column read_as = {.type = block->columns.items[column].type};
    if (read_as.type.kind == TYPE_OTHER)
        read_as.type.kind = TYPE_VARCHAR;
    return arena_printf(
        arena,
        "SELECT CAST(CAST(CAST(v AS %s) AS %s) AS %s) FROM (VALUES %s) AS cells(i, v) ORDER BY i",
        dialect_type(dialect, arena, &read_as), version->columns.items[column].engine_type,
        text_type(dialect, arena), values->str);
}

static bool convert(const Version *version, RowBlock *block, unsigned column, Arena *arena,
                    Diagnostics *diags) {
    int64_t length = block->batch.length;
    const char **texts = arena_array(arena, const char *, (size_t)length);
    for (int64_t start = 0; start < length; start += CAST_ROWS) {
        const char *sql =
            cast_query(version, block, column, start, MIN(start + CAST_ROWS, length), arena);
        const Rows *rows = session_rows(version->session, arena, sql, CAST_ROWS, diags);
        if (!rows)
            return false;
        for (size_t row = 0; row < rows->count; row++)
            texts[start + (int64_t)row] = rows_cell(rows, row, 0);
    }
    block->converted[column] = texts;
    return true;
}

static bool visit_block(const Version *version, RowBlock *block, BlockVisitor *visit, void *data,
                        Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    block->converted = arena_array(arena, const char **, block->columns.count);
    for (unsigned i = 0; version->seed && i < block->columns.count; i++)
        if (version->as_text[i] && !convert(version, block, i, arena, diags))
            return false;
    visit(block, data);
    block->first_row += block->batch.length;
    return true;
}

bool version_scan(const Version *version, BlockVisitor *visit, void *data, Diagnostics *diags) {
    g_autoptr(BatchStream) stream =
        version->seed ? seed_stream(version->seed) : read_table(version, diags);
    if (!stream)
        return false;
    RowBlock block = {.columns = stream->columns};
    for (;;) {
        if (!interrupt_check(diags) || !stream->next(stream, &block.batch, diags))
            return false;
        if (!block.batch.release)
            return true;
        bool ok = visit_block(version, &block, visit, data, diags);
        batch_release(&block.batch);
        if (!ok)
            return false;
    }
}
