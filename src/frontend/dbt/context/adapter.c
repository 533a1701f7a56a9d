/* `adapter`: the methods that reach the engine. The rest are written in macros/adapter.sql. */
#include "frontend/dbt/context/renderer.h"
#include "sql/query.h"

static Session *open_session(Render *render) {
    Compilation *compilation = renderer_of(render)->compilation;
    if (compilation->session)
        return compilation->session(compilation);
    compilation->needed_target = true;
    jinja_fail(render, "the template needs the target, which is out of reach here");
    return NULL;
}

/* Reports an engine's error at the template's call. */
static Value fail_in_engine(Render *render, const Diagnostics *diags) {
    const Diagnostic *error = diagnostics_first_error(diags);
    return error ? jinja_fail(render, "%s", error->message) : FAILED;
}

/* Whether the SQL was certainly a query, which leaves what is known of the target true. */
static bool only_reads(const Dialect *dialect, const char *sql, Value table) {
    return table_has_columns(table) && sql_only_reads(sql, strlen(sql), dialect->backslash_escapes);
}

/* dbt would have begun a transaction, so macros end their SQL with a COMMIT that here has nothing
 * to do. DuckDB objects to that, after it has run the rest. */
static bool is_idle_commit(const char *sql, const Diagnostics *diags) {
    const Diagnostic *error = diagnostics_first_error(diags);
    return error && strstr(error->message, "no transaction is active") &&
           g_regex_match_simple("\\bcommit[;\\s]*$", sql, G_REGEX_CASELESS, 0);
}

static Value response(Arena *arena, int64_t rows) {
    Value fields = value_dict(arena);
    dict_set(arena, fields, "_message", value_text("OK"));
    dict_set(arena, fields, "code", NONE);
    dict_set(arena, fields, "rows_affected", rows < 0 ? NONE : value_int(rows));
    return record_new(arena, fields);
}

/* Gives (response, table). */
static Value execute(Call *call) {
    Compilation *compilation = renderer_of(call->render)->compilation;
    const char *sql = call->args[0].text;
    Value table = table_empty(call->arena);
    if (!compilation || !sql[strspn(sql, " \t\r\n")])
        return value_pair(call->arena, response(call->arena, -1), table);
    Session *session = open_session(call->render);
    if (!session)
        return FAILED;
    g_auto(Diagnostics) diags = {0};
    int64_t rows = -1;
    if (value_truth(call->args[2]))
        table = table_query(call->render, session, sql, &diags);
    else if (!session_ops(session)->execute(session, sql, &rows, &diags))
        table = FAILED;
    compilation->ran_sql |= !only_reads(session_dialect(session), sql, table);
    if (value_failed(table) && !is_idle_commit(sql, &diags))
        return fail_in_engine(call->render, &diags);
    return value_pair(call->arena, response(call->arena, rows),
                      value_failed(table) ? table_empty(call->arena) : table);
}

static bool names_nothing(const Diagnostic *error) {
    return error &&
           (strstr(error->message, "does not exist") || strstr(error->message, "_NOT_FOUND"));
}

static Value column_list(Arena *arena, Columns columns) {
    Value list = value_list(arena);
    for (unsigned i = 0; i < columns.count; i++)
        value_append(arena, list,
                     column_new(arena, columns.items[i].name, columns.items[i].engine_type));
    return list;
}

/* The input of `node` that builds the table with that dialect_relation_key, or NULL. */
static const Node *find_builder(Arena *arena, const Node *node, const Dialect *dialect,
                                const char *key) {
    LIST_EACH (const Reference, reference, node->references) {
        const Node *input = reference->node;
        const DbtNode *from = input->frontend;
        if (from->external_location ||
            strcmp(dialect_relation_key(dialect, arena, from->relation), key) != 0)
            continue;
        if (input->kind == NODE_SOURCE)
            return find_builder(arena, input, dialect, key);
        return node_is_stored(input) ? input : NULL;
    }
    return NULL;
}

/* Without the target: (relation, type, columns) of what is built before this node, if they are
 * certain. Otherwise None. */
static Value foresee(Call *call) {
    Compilation *compilation = renderer_of(call->render)->compilation;
    Relation relation = {value_text_or(call->args[0], NULL), value_text_or(call->args[1], NULL),
                         value_text_or(call->args[2], NULL)};
    if (!compilation || !compilation->foresee || !relation.name)
        return NONE;
    const Dialect *dialect = compilation_dialect(compilation);
    const Node *input = find_builder(call->arena, compilation->node, dialect,
                                     dialect_relation_key(dialect, call->arena, relation));
    Columns columns = input ? compilation->foresee(compilation, input) : (Columns){0};
    if (!columns.count)
        return NONE;
    bool is_view = input->kind == NODE_MODEL && input->materialization == MATERIALIZE_VIEW;
    Value facts[] = {relation_reference(renderer_of(call->render), input->frontend, false),
                     value_text(is_view ? "view" : "table"), column_list(call->arena, columns)};
    return value_sequence(call->arena, VALUE_TUPLE, facts, G_N_ELEMENTS(facts));
}

/* The columns of a query. With `missing_ok`, a table that does not exist has none. */
static Value describe(Call *call) {
    Value list = value_list(call->arena);
    if (!renderer_of(call->render)->compilation)
        return list;
    Session *session = open_session(call->render);
    g_auto(Diagnostics) diags = {0};
    Columns columns;
    if (!session || !session_ops(session)->describe(session, call->args[0].text, call->arena,
                                                    &columns, &diags)) {
        bool excused = value_truth(call->args[1]) && names_nothing(diagnostics_first_error(&diags));
        return excused ? list : fail_in_engine(call->render, &diags);
    }
    return column_list(call->arena, columns);
}

static Relation named_by_arguments(const Call *call, const Session *session) {
    bool has_catalogs = session_dialect(session) != &DIALECT_POSTGRES;
    return (Relation){has_catalogs ? value_text_or(call->args[0], NULL) : NULL,
                      value_text_or(call->args[1], session->engine->target->schema),
                      value_text_or(call->args[2], NULL)};
}

static void add_entry(Arena *arena, Value dict, const CatalogEntry *entry) {
    if (entry->kind != RELATION_NONE)
        dict_set(arena, dict, arena_strdup(arena, entry->name),
                 value_text(entry->kind == RELATION_VIEW ? "view" : "table"));
}

/* A dict from name to "table" or "view": all in a schema, or at least the one that is named. */
static Value look_up(Call *call) {
    Compilation *compilation = renderer_of(call->render)->compilation;
    Value found = value_dict(call->arena);
    if (!compilation)
        return found;
    Session *session = open_session(call->render);
    if (!session)
        return FAILED;
    Relation relation = named_by_arguments(call, session);
    g_auto(Diagnostics) diags = {0};
    CatalogEntry entry;
    /* The run's memory lacks what this render, or the node whose hook it is, has just done. */
    bool remembered =
        compilation->look_up && !compilation->ran_sql && !renderer_of(call->render)->in_hook;
    if (relation.name && remembered) {
        if (compilation->look_up(compilation->connections, session, relation, &entry, &diags))
            add_entry(call->arena, found, &entry);
    } else {
        relation.name = NULL;
        LIST_EACH (const CatalogEntry, listed,
                   session_ops(session)->list(session, relation, call->arena, &diags))
            add_entry(call->arena, found, listed);
    }
    return diags.errors ? fail_in_engine(call->render, &diags) : found;
}

/* Whether the model is being compiled for new rows only. None in a hook, which has to look. */
static Value builds_increment(Call *call) {
    const Renderer *renderer = renderer_of(call->render);
    return renderer->in_hook
               ? NONE
               : value_bool(renderer->compilation && renderer->compilation->incremental);
}

static Value new_response(Call *call) {
    return record_new(call->arena, value_or(call->rest.keywords, value_dict(call->arena)));
}

static Value dispatch(Call *call) {
    if (strchr(call->args[0].text, '.'))
        return jinja_fail(call->render, "the package of \"%s\" belongs in macro_namespace",
                          call->args[0].text);
    return macro_dispatch(renderer_of(call->render), call->args[0].text,
                          value_text_or(call->args[1], NULL));
}

static Value type(Call *call) {
    return value_text(renderer_of(call->render)->dbt->adapter);
}

static Value quote(Call *call) {
    TRY(name, value_str(call->render, call->args[0]));
    return value_text(
        dialect_identifier(renderer_dialect(renderer_of(call->render)), call->arena, name.text));
}

static Value string_literal(Call *call) {
    TRY(text, value_str(call->render, call->args[0]));
    return value_text(
        dialect_string(renderer_dialect(renderer_of(call->render)), call->arena, text.text));
}

/* Those that start with an underscore are not dbt's: they serve the built-in macros. */
static const Native METHODS[] = {
    {"dispatch", "macro_name:s | macro_namespace:s", dispatch, 0},
    {"quote", "identifier", quote, 0},
    {"type", "", type, 0},
    {"execute", "sql:s | auto_begin fetch limit", execute, 0},
    {"_describe", "sql:s | missing_ok", describe, 0},
    {"_look_up", "database schema | identifier", look_up, 0},
    {"_foresee", "database schema identifier", foresee, 0},
    {"_builds_increment", "", builds_increment, 0},
    {"_response", "*", new_response, 0},
    {"_string", "text", string_literal, 0},
    {0},
};

static Value adapter_attribute(Render *render, const void *self G_GNUC_UNUSED, const char *name) {
    if (strcmp(name, "Relation") == 0 || strcmp(name, "Column") == 0)
        return value_object(*name == 'R' ? &RELATION_TYPE : &COLUMN_TYPE);
    if (strcmp(name, "config") == 0)
        return runtime_config_value(renderer_of(render));
    return macro_find_adapter_method(renderer_of(render), name);
}

const Object DBT_ADAPTER = {&(const Class){"adapter", METHODS, .attribute = adapter_attribute}};
