/* The columns of a query, and its rows as text. */
#include "engine/postgres/pg.h"

/* The common types, by their fixed object ids, which spare a look-up. */
static const struct {
    Oid oid;
    const char *name;
} PLAIN_TYPES[] = {
    {16, "boolean"},
    {20, "bigint"},
    {21, "smallint"},
    {23, "integer"},
    {25, "text"},
    {701, "double precision"},
    {1082, "date"},
    {1114, "timestamp without time zone"},
    {1184, "timestamp with time zone"},
    {1700, "numeric"},
};

/* Strings, names and comments, with no semicolon outside them but at the end. */
static const char ONE_STATEMENT[] =
    "(?s)\\A(?:[^;'\"/-]++|'[^']*+'|\"[^\"]*+\"|--[^\n]*+|/\\*.*?\\*/|[/-])*+[;\\s]*\\z";

static const char *plain_type_name(const PGresult *result, int field) {
    for (size_t i = 0; i < G_N_ELEMENTS(PLAIN_TYPES) && PQfmod(result, field) < 0; i++)
        if (PLAIN_TYPES[i].oid == PQftype(result, field))
            return PLAIN_TYPES[i].name;
    return NULL;
}

static PGresult *look_up_types(Session *session, const PGresult *result, Diagnostics *diags) {
    g_autoptr(GString) oids = g_string_new(NULL);
    g_autoptr(GString) modifiers = g_string_new(NULL);
    for (int i = 0; i < PQnfields(result); i++) {
        g_string_append_printf(oids, "%u ", PQftype(result, i));
        g_string_append_printf(modifiers, "%s%d", i ? "," : "", PQfmod(result, i));
    }
    return pg_fetch(session, diags,
                    "SELECT format_type(type, modifier), format_type(type, NULL) FROM "
                    "unnest($1::oidvector, string_to_array($2, ',')::int[]) AS t(type, modifier)",
                    oids->str, modifiers->str, NULL);
}

/* A length or a precision changes nothing about how text or a time is read. A numeric that has
 * none, or too much, is a decimal whose precision is 0. */
static ColumnType type_of(const char *name, const char *bare_name) {
    if (strcmp(bare_name, "numeric") == 0) {
        ColumnType type = column_type_parse(name);
        return type.kind == TYPE_DECIMAL ? type : (ColumnType){.kind = TYPE_DECIMAL};
    }
    if (strcmp(bare_name, "character") == 0 || strcmp(bare_name, "name") == 0)
        return (ColumnType){.kind = TYPE_VARCHAR};
    return column_type_parse(bare_name);
}

static bool read_columns(Session *session, const PGresult *result, Arena *arena, Columns *out,
                         Diagnostics *diags) {
    int count = PQnfields(result);
    *out = (Columns){arena_array(arena, Column, count), (unsigned)count};
    g_autoptr(PGresult) types = NULL;
    for (int i = 0; i < count; i++) {
        const char *plain = plain_type_name(result, i);
        if (!plain && !types)
            types = look_up_types(session, result, diags);
        if (!plain && !types)
            return false;
        Column *column = &out->items[i];
        column->name = arena_strdup(arena, PQfname(result, i));
        column->engine_type = plain ? plain : pg_cell(types, i, 0, arena);
        column->type = type_of(column->engine_type, plain ? plain : PQgetvalue(types, i, 1));
    }
    return true;
}

bool pg_describe(Session *session, const char *select, Arena *arena, Columns *out,
                 Diagnostics *diags) {
    g_autoptr(PGresult) prepared = PQprepare(pg_connection(session), "", select, 0, NULL);
    if (!pg_check(session, prepared, select, diags))
        return false;
    g_autoptr(PGresult) described = PQdescribePrepared(pg_connection(session), "");
    return pg_check(session, described, select, diags) &&
           read_columns(session, described, arena, out, diags);
}

typedef struct {
    RowSink *sink;
    Columns columns;
    const char **cells;
    size_t *lengths;
} Delivery;

static Delivery start_delivery(RowSink *sink, Columns columns, Arena *arena) {
    sink->start(sink, columns);
    return (Delivery){sink, columns, arena_array(arena, const char *, columns.count),
                      arena_array(arena, size_t, columns.count)};
}

/* Returns false when the sink has had enough. */
static bool deliver(const Delivery *delivery, const PGresult *result) {
    for (int row = 0; row < PQntuples(result); row++) {
        for (int i = 0; i < (int)delivery->columns.count; i++) {
            const char *cell = PQgetisnull(result, row, i) ? NULL : PQgetvalue(result, row, i);
            if (cell && delivery->columns.items[i].type.kind == TYPE_BOOLEAN)
                cell = *cell == 't' ? "true" : "false";
            delivery->cells[i] = cell;
            delivery->lengths[i] = cell ? strlen(cell) : 0;
        }
        if (!delivery->sink->row(delivery->sink, delivery->cells, delivery->lengths))
            return false;
    }
    return true;
}

/* Which of several results is the last shows only at its end, so it is held whole. */
static bool query_whole(Session *session, const char *sql, RowSink *sink, Arena *arena,
                        Diagnostics *diags) {
    g_autoptr(PGresult) result = PQexec(pg_connection(session), sql);
    Columns columns;
    if (!pg_check(session, result, sql, diags) ||
        !read_columns(session, result, arena, &columns, diags))
        return false;
    Delivery delivery = start_delivery(sink, columns, arena);
    deliver(&delivery, result);
    return true;
}

static bool query_by_row(Session *session, const char *sql, Columns columns, RowSink *sink,
                         Arena *arena, Diagnostics *diags) {
    PGconn *connection = pg_connection(session);
    bool in_transaction = PQtransactionStatus(connection) != PQTRANS_IDLE;
    if (!PQsendQuery(connection, sql) || !PQsetSingleRowMode(connection))
        return pg_check(session, NULL, sql, diags);
    Delivery delivery = {0};
    bool ok = true, wanted = true;
    for (PGresult *result; wanted && (result = PQgetResult(connection)); PQclear(result)) {
        ok = ok && pg_check(session, result, sql, diags);
        if (ok && !delivery.sink)
            delivery = start_delivery(sink, columns, arena);
        wanted = !ok || deliver(&delivery, result);
    }
    /* A statement that may have written must run to its end, or it would be undone. */
    if (pg_session(session)->read_only)
        pg_abandon(session, in_transaction);
    for (PGresult *result; (result = PQgetResult(connection)); PQclear(result))
        ok = ok && pg_check(session, result, sql, diags);
    return ok;
}

bool pg_query(Session *session, const char *sql, RowSink *sink, Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    Columns columns = {0};
    bool alone = !strchr(sql, ';') || g_regex_match_simple(ONE_STATEMENT, sql, G_REGEX_RAW, 0);
    if (alone && !pg_describe(session, sql, arena, &columns, diags))
        return false;
    return columns.count ? query_by_row(session, sql, columns, sink, arena, diags)
                         : query_whole(session, sql, sink, arena, diags);
}
