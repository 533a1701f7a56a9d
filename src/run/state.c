#include "run/state.h"

#include "sql/lexer.h"

const char *state_text(Arena *arena, const char *definition, json_t *extra) {
    g_autoptr(json_t) state = json_pack("{ss}", "definition", definition);
    if (extra)
        json_object_update(state, extra);
    g_autoptr(GString) text = g_string_new(NULL);
    json_append(text, state, JSON_COMPACT);
    return arena_strdup(arena, text->str);
}

json_t *state_parse(const char *state) {
    g_autoptr(json_t) parsed = state ? json_loads(state, 0, NULL) : NULL;
    return json_is_object(parsed) ? g_steal_pointer(&parsed) : json_object();
}

bool state_holds_history(const char *state) {
    g_autoptr(json_t) parsed = state_parse(state);
    return json_is_true(json_object_get(parsed, "history"));
}

/* Lists the stored nodes that the SQL reads. A name without its database keeps the definition the
 * same wherever that is moved. */
static const char *name_input(Compilation *compilation, const Node *node) {
    if (node->kind == NODE_SOURCE)
        return dialect_relation(compilation_dialect(compilation), compilation->arena,
                                (Relation){NULL, node->relation.schema, node->relation.name});
    if (!node_is_stored(node))
        return NULL;
    if (node != compilation->node)
        g_ptr_array_add(compilation->data, (Node *)node);
    return dialect_identifier(compilation_dialect(compilation), compilation->arena, node->id);
}

/* Comments and layout are no part of a definition. */
static void append_tokens(GString *out, const GString *sql, const Dialect *dialect) {
    for (SqlToken token = {0};
         (token = sql_next_token(sql->str, token.end, sql->len, dialect->backslash_escapes)).kind !=
         SQL_END;)
        if (token.kind != SQL_COMMENT)
            g_string_append_c(
                g_string_append_len(out, sql->str + token.start, token.end - token.start), ' ');
}

bool state_definition(Task *task, Hash *out) {
    GPtrArray *inputs = arena_list(task->arena);
    g_auto(Diagnostics) repeated = {0}; /* the real compilation has given these */
    Compilation compilation = {task->run->project,       task->node,    task->arena, &repeated,
                               .substitute = name_input, .data = inputs};
    g_autoptr(MappedText) sql = compile_node(&compilation);
    if (!sql) {
        diagnostics_move(task->diags, &repeated);
        return false;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    append_tokens(text, sql->string, task_dialect(task));
    LIST_EACH (Node, input, inputs) {
        CatalogEntry entry;
        if (!task_lookup(task, input, &entry))
            return false;
        g_autoptr(json_t) state = state_parse(entry.state);
        const char *definition = json_get_text(state, "definition");
        g_string_append_printf(text, "\n%s", definition ? definition : "");
    }
    *out = text_hash(text->str, text->len);
    return true;
}

static void note_run(json_t *runs, const char *id, json_t *last_run) {
    json_t *other = json_object_get(runs, id);
    if (last_run && (!other || json_integer_value(last_run) < json_integer_value(other)))
        json_object_set(runs, id, last_run);
}

static bool note_runs_of_table(Task *task, const Node *table, json_t *runs) {
    CatalogEntry entry;
    if (!task_lookup(task, table, &entry))
        return false;
    g_autoptr(json_t) state = state_parse(entry.state);
    note_run(runs, table->id, json_object_get(state, "last_run"));
    json_t *seen = table->partitioning ? NULL : json_object_get(state, "seen"), *last_run;
    const char *id;
    json_object_foreach (seen, id, last_run)
        note_run(runs, id, last_run);
    return true;
}

json_t *state_visible_runs(Task *task) {
    g_autoptr(json_t) runs = json_object();
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) live =
        g_ptr_array_new(); /* nodes that show their inputs as they are now */
    g_ptr_array_add(live, (Node *)task->node);
    for (unsigned i = 0; i < live->len; i++) {
        LIST_EACH (Node, parent, ((Node *)live->pdata[i])->parents) {
            if (!task->run->sees_partitions[parent->index] || !g_hash_table_add(reached, parent))
                continue;
            if (!node_is_stored(parent) || parent->materialization == MATERIALIZE_VIEW)
                g_ptr_array_add(live, parent);
            else if (!note_runs_of_table(task, parent, runs))
                return NULL;
        }
    }
    return g_steal_pointer(&runs);
}
