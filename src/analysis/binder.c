/* The parent's side of the binder: starts the child, asks it, and gives up on it. */
#include "analysis/binder.h"

#include "base/child.h"
#include "base/program.h"

/* The child stops itself by processor time; the seconds catch one that waits instead. Folded
 * constants escape DuckDB's own memory_limit. */
static const ChildLimits LIMITS = {.seconds = 30, .bytes = 1 << 30};

struct Binder {
    Child *child;       /* or NULL */
    GHashTable *tables; /* what the child holds: a lower-case name -> its columns */
};

Binder *binder_new(void) {
    Binder *binder = g_new0(Binder, 1);
    binder->tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return binder;
}

static void stop_child(Binder *binder) {
    g_clear_pointer(&binder->child, child_kill);
    g_hash_table_remove_all(binder->tables);
}

void binder_free(Binder *binder) {
    stop_child(binder);
    g_hash_table_unref(binder->tables);
    g_free(binder);
}

static bool start_child(Binder *binder, Diagnostics *diags) {
    g_autoptr(GError) error = NULL;
    binder->child = child_start("/proc/self/exe", WORDS("smelt", BINDER_COMMAND), NULL, &error);
    return binder->child ||
           diag_fail(diags, NO_SPAN, "cannot start the type checker: %s", error->message);
}

/* Statements that make the tables which the child lacks, or holds with other columns. */
static json_t *missing_tables(Binder *binder, const GPtrArray *tables) {
    json_t *statements = json_array();
    LIST_EACH (const BinderTable, table, tables) {
        g_autofree char *name = g_strconcat(table->schema, ".", table->name, NULL);
        g_autofree char *key = g_ascii_strdown(name, -1);
        if (g_strcmp0(g_hash_table_lookup(binder->tables, key), table->columns) == 0)
            continue;
        if (g_hash_table_insert(binder->tables, g_strdup(table->schema), NULL))
            json_array_append_new(statements,
                                  json_sprintf("CREATE SCHEMA IF NOT EXISTS %s", table->schema));
        json_array_append_new(
            statements, json_sprintf("CREATE OR REPLACE TABLE %s (%s)", name, table->columns));
        g_hash_table_insert(binder->tables, g_steal_pointer(&key), g_strdup(table->columns));
    }
    return statements;
}

static json_t *ask(Binder *binder, const BindRequest *request) {
    g_autoptr(json_t) message =
        json_pack("{s:o, s:o, s:i}", "tables", missing_tables(binder, request->tables), "select",
                  json_text(request->select), "cpu_ms", request->cpu_ms);
    return child_ask(binder->child, message, LIMITS);
}

static Columns read_columns(Arena *arena, const json_t *list) {
    Columns columns = {arena_array(arena, Column, json_array_size(list)), json_array_size(list)};
    for (unsigned i = 0; i < columns.count; i++) {
        const char *type = json_get_text(json_array_get(list, i), "type");
        columns.items[i] = (Column){
            .name = arena_strdup(arena, json_get_text(json_array_get(list, i), "name")),
            .type = column_type_parse(type),
            .engine_type = arena_strdup(arena, type),
        };
    }
    return columns;
}

static void read_error(const json_t *reply, Diagnostics *diags) {
    const char *hint = json_get_text(reply, "hint");
    Diagnostic *error = diag_error(diags, NO_SPAN, "%s", json_get_text(reply, "error"));
    error->sql_offset = json_integer_value(json_object_get(reply, "offset"));
    error->code = g_intern_string(json_get_text(reply, "code"));
    if (hint)
        diag_hint(error, "%s", hint);
}

BindOutcome binder_bind(Binder *binder, const BindRequest *request, Arena *arena, Columns *out,
                        Diagnostics *diags) {
    if (!binder->child && !start_child(binder, diags))
        return BIND_BROKEN;
    g_autoptr(json_t) reply = ask(binder, request);
    if (!reply) {
        stop_child(binder);
        return BIND_GAVE_UP;
    }
    BindOutcome outcome = (BindOutcome)json_integer_value(json_object_get(reply, "outcome"));
    if (outcome == BIND_TYPED)
        *out = read_columns(arena, json_object_get(reply, "columns"));
    else
        read_error(reply, diags);
    if (outcome == BIND_BAD_TABLE)
        g_hash_table_remove_all(binder->tables);
    return outcome;
}
