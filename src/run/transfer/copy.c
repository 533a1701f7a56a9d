/* Streams a relation from one engine into another, unless the copy there is known to be current. */
#include "run/transfer/copy.h"

#include "run/state.h"

#define COPY_PREFIX "_smelt_copy_"
enum { NAME_SHOWN = 32, HASH_SHOWN = 12 };

typedef struct {
    Task *task;
    const Node *input;
    Session *from, *to;
    Replacement replacement;
    const char *parquet; /* the absolute path of the file that holds the rows, or NULL */
    Diagnostics *diags;
} Copy;

/* The name is short and plain enough for every engine, and its hash keeps copies apart. */
Relation transfer_copy_relation(Arena *arena, const Node *input, const Target *target) {
    const char *identity = arena_printf(arena, "%s\n%s", target->name, input->id);
    char *name = arena_printf(arena, COPY_PREFIX "%.*s_%.*s", NAME_SHOWN, input->name, HASH_SHOWN,
                              text_hash(identity, strlen(identity)).hex);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return (Relation){target->catalog, target->schema, name};
}

static const char *parquet_path(const Copy *copy) {
    const Project *project = copy->task->run->project;
    if (copy->input->target->dialect != &DIALECT_SPARK ||
        session_dialect(copy->to) != &DIALECT_DUCKDB)
        return NULL;
    const char *name = copy->replacement.relation.name + strlen(COPY_PREFIX);
    g_autofree char *path = g_strdup_printf("%s/exchange/%s.parquet", project->target_folder, name);
    return arena_take(copy->task->arena, workspace_path(project->workspace, path));
}

/* Sets the copy's state, which tells the build of the original that it is of, if that is known. */
static bool find_original(Copy *copy, bool *is_provable) {
    Task *task = copy->task;
    CatalogEntry original = {0};
    if (copy->input->kind != NODE_SOURCE) {
        if (!connections_lookup(task->run->connections, copy->from, copy->input->relation,
                                &original, copy->diags))
            return false;
        if (original.kind == RELATION_NONE)
            return diag_fail(copy->diags, NO_SPAN, "it has not been built");
    }
    g_autoptr(json_t) state = state_parse(original.state);
    const char *build = original.kind == RELATION_TABLE ? json_get_text(state, STATE_BUILD) : NULL;
    const char *proof =
        arena_printf(task->arena, "%s\n%s", build ? build : "", copy->parquet ? copy->parquet : "");
    copy->replacement.state = state_text(task->arena, text_hash(proof, strlen(proof)).hex, NULL);
    *is_provable = build != NULL;
    return true;
}

static bool is_current(const Copy *copy) {
    return g_strcmp0(copy->replacement.existing.state, copy->replacement.state) == 0 &&
           (!copy->parquet || g_file_test(copy->parquet, G_FILE_TEST_IS_REGULAR));
}

/* The columns lose the words of the engine that they come from, and keep their types. Two that
 * differ only in case would be renamed without a word by DuckDB. */
static bool adopt_columns(const Copy *copy, Columns columns) {
    Arena *arena = copy->task->arena;
    GHashTable *names = arena_string_map(arena);
    for (Column *column = columns.items; column < columns.items + columns.count; column++) {
        const char *key = dialect_name_key(session_dialect(copy->to), arena, column->name);
        if (!g_hash_table_add(names, (char *)key))
            return diag_fail(copy->diags, NO_SPAN, "two columns would be called \"%s\"",
                             column->name);
        column->engine_type = NULL;
        column->not_null = false;
    }
    return true;
}

static bool move_rows(Copy *copy) {
    Arena *arena = copy->task->arena;
    const char *select =
        arena_printf(arena, "SELECT * FROM %s",
                     dialect_relation(session_dialect(copy->from), arena, copy->input->relation));
    g_autoptr(BatchStream) rows = session_ops(copy->from)->read(copy->from, select, copy->diags);
    if (!rows)
        return false;
    Replacement replacement = copy->replacement;
    replacement.rows = rows;
    return adopt_columns(copy, rows->columns) &&
           session_ops(copy->to)->replace(copy->to, &replacement, NULL, copy->diags);
}

/* DuckDB takes a path that it reads for a pattern. */
static const char *literal_pattern(Arena *arena, const char *path) {
    g_autoptr(GRegex) special = g_regex_new("[[*?]", G_REGEX_RAW, 0, NULL);
    return arena_take(arena, g_regex_replace(special, path, -1, 0, "[\\0]", 0, NULL));
}

/* Writes the table that has just been filled to the file, and leaves a view of that in its place.
 */
static bool land_as_parquet(Copy *copy) {
    Arena *arena = copy->task->arena;
    const Dialect *dialect = session_dialect(copy->to);
    Replacement *view = &copy->replacement;
    if (!workspace_make_way(copy->task->run->project->workspace, copy->parquet, copy->diags))
        return false;
    view->existing = (CatalogEntry){view->relation.name, RELATION_TABLE, view->state, false};
    view->kind = RELATION_VIEW;
    view->select =
        arena_printf(arena, "SELECT * FROM read_parquet(%s, hive_partitioning = false)",
                     dialect_string(dialect, arena, literal_pattern(arena, copy->parquet)));
    return session_run(copy->to, copy->diags, "COPY %s TO %s (FORMAT parquet, USE_TMP_FILE true)",
                       dialect_relation(dialect, arena, view->relation),
                       dialect_string(dialect, arena, copy->parquet)) &&
           session_ops(copy->to)->replace(copy->to, view, NULL, copy->diags);
}

static bool write_copy(Copy *copy) {
    Connections *connections = copy->task->run->connections;
    if (!connections_begin(copy->to, copy->diags))
        return false;
    bool filled = move_rows(copy) && (!copy->parquet || land_as_parquet(copy));
    if (!connections_end(connections, copy->to, filled, copy->diags))
        return false;
    connections_remember(connections, copy->task->node->target, copy->replacement.relation,
                         copy->replacement.kind, copy->replacement.state);
    return true;
}

bool transfer_copy_refresh(Task *task, const Node *input, bool *moved, Diagnostics *diags) {
    Connections *connections = task->run->connections;
    const Target *target = task->node->target;
    Relation relation = transfer_copy_relation(task->arena, input, target);
    Copy copy = {task, input, .diags = diags,
                 .replacement = {relation, RELATION_TABLE,
                                 .drop_dependents = task->run->options->full_refresh}};
    if (!(copy.from = connections_session(connections, input->target, task->worker, diags)) ||
        !(copy.to = connections_session(connections, target, task->worker, diags)))
        return false;
    copy.parquet = parquet_path(&copy);
    bool is_provable = false;
    if (!find_original(&copy, &is_provable) ||
        !connections_prepare(connections, copy.to, relation, true, diags) ||
        !connections_lookup(connections, copy.to, relation, &copy.replacement.existing, diags))
        return false;
    *moved = !is_provable || task->run->options->full_refresh || !is_current(&copy);
    return !*moved || write_copy(&copy);
}
