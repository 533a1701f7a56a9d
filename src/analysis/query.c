/* The facts of a node that is a query: a model, a snapshot or a data test. */
#include "analysis/query.h"

#include "analysis/outline.h"
#include "project/incremental.h"

static const char *table_columns(Arena *arena, const Facts *facts) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < facts->columns.count; i++) {
        const Column *column = &facts->columns.items[i];
        if (column->type.kind == TYPE_UNKNOWN)
            continue;
        dialect_append_identifier(&DIALECT_DUCKDB, text, column->name);
        const char *untyped = facts->untyped ? facts->untyped[i] : NULL;
        g_string_append_printf(text, " %s, ", untyped ? untyped : column_type_text(arena, column));
    }
    if (facts->certainty == COLUMNS_PARTIAL)
        g_string_append(text, "\"" MORE_COLUMNS "\" BOOLEAN");
    return arena_take(arena, g_string_free(text, FALSE));
}

/* The table keeps the relation's name, by which SQL may qualify a column. Its schema is one that no
 * user writes, so a table that is named directly is never found by chance. */
static BinderTable *stand_in_table(Arena *arena, const Node *input, bool known) {
    Relation relation = input->relation;
    const char *schema =
        known ? arena_printf(arena, "smelt:%s.%s", relation.catalog ? relation.catalog : "",
                             relation.schema ? relation.schema : "")
              : "smelt:unknown";
    BinderTable *table = arena_create(arena, BinderTable);
    table->schema = dialect_identifier(&DIALECT_DUCKDB, arena, schema);
    table->name =
        dialect_identifier(&DIALECT_DUCKDB, arena, relation.name ? relation.name : input->name);
    return table;
}

static const char *stand_in(Compilation *compilation, const Node *input) {
    Query *query = compilation->data;
    Arena *arena = compilation->arena;
    bool is_self = strcmp(input->id, compilation->node->id) == 0;
    const Facts *facts = is_self ? NULL : analysis_settled(query->analysis, input);
    bool known = facts && facts->certainty != COLUMNS_UNKNOWN;
    BinderTable *table = stand_in_table(arena, input, known);
    char *name = arena_printf(arena, "%s.%s", table->schema, table->name);
    if (!g_hash_table_insert(query->inputs, name, (Node *)input))
        return name;
    if (known) {
        table->columns = table_columns(arena, facts);
        g_ptr_array_add(query->tables, table);
        query->approximate |= facts->approximate;
        query->reads_untyped |= facts->untyped != NULL;
        if (facts->certainty == COLUMNS_PARTIAL && !query->partial_input)
            query->partial_input = input;
    } else if (!is_self && !query->unknown_input) {
        query->unknown_input = input;
    }
    return name;
}

/* The binder names the types, so that a template sees what the target would tell it. */
static Columns foresee(Compilation *compilation, const Node *input) {
    const Query *query = compilation->data;
    Arena *arena = compilation->arena;
    const Facts *facts = analysis_settled(query->analysis, input);
    if (query->approximate || !facts || facts->certainty != COLUMNS_KNOWN || facts->approximate)
        return (Columns){0};
    const char *select = arena_printf(arena, "FROM %s", stand_in(compilation, input));
    g_autoptr(Finding) bound = query_bind(query, input->id, select);
    return bound->outcome == BIND_TYPED ? columns_copy(arena, bound->facts.columns) : (Columns){0};
}

static bool changes_typing(const GPtrArray *settings) {
    LIST_EACH (const Setting, setting, settings)
        if (g_ascii_strcasecmp(setting->key, "integer_division") == 0 ||
            g_ascii_strcasecmp(setting->key, "old_implicit_casting") == 0)
            return true;
    return false;
}

static bool types_as_sandbox(const Target *target) {
    return target->dialect == &DIALECT_DUCKDB && !changes_typing(target->settings) &&
           !changes_typing(target->options);
}

Query *query_new(const Analysis *analysis, const Node *node, Arena *arena, Diagnostics *diags) {
    Query *query = arena_create(arena, Query);
    *query = (Query){
        .compilation = {.project = analysis->project,
                        .node = node,
                        .arena = arena,
                        .diags = diags,
                        .foresee = foresee,
                        .substitute = stand_in,
                        .data = query},
        .analysis = analysis,
        .tables = arena_list(arena),
        .inputs = arena_string_map(arena),
        .approximate = node->target && !types_as_sandbox(node->target),
    };
    return query;
}

SqlTokens query_tokens(const Query *query, const char *sql) {
    bool backslash_escapes = compilation_dialect(&query->compilation)->backslash_escapes;
    SqlTokens tokens = sql_tokenize(sql, 0, strlen(sql), backslash_escapes);
    sql_mark_tables(&tokens);
    return tokens;
}

Finding *query_bind(const Query *query, const char *purpose, const char *select) {
    const Analysis *analysis = query->analysis;
    g_autofree char *name = g_strconcat(purpose, " ", query->compilation.node->id, NULL);
    BindRequest request = {select, query->tables,
                           analysis->impatient ? IMPATIENT_BIND_CPU_MS : BIND_CPU_MS};
    return cache_bind(analysis->cache, name, &request);
}

/* A table cannot have two columns of one name, so DuckDB numbers the later ones. */
static const char *unused_name(Arena *arena, GHashTable *taken, const char *name) {
    const char *candidate = name;
    for (unsigned n = 1; !g_hash_table_add(taken, g_ascii_strdown(candidate, -1)); n++)
        candidate = arena_printf(arena, "%s_%u", name, n);
    return candidate;
}

Columns query_columns(Arena *arena, Columns bound) {
    Columns columns = {arena_array(arena, Column, bound.count), 0};
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < bound.count; i++) {
        Column column = bound.items[i];
        column.name = unused_name(arena, taken, column.name);
        if (!strstr(column.name, MORE_COLUMNS))
            columns.items[columns.count++] = column;
    }
    return columns;
}

bool query_has_engine_names(const Query *query, const char *sql) {
    g_auto(SqlTokens) tokens = query_tokens(query, sql);
    for (unsigned i = 0; i < tokens.count; i++)
        if (sql_is_any(&tokens, i, "values lateral pivot unpivot") ||
            (tokens.items[i].starts_table && sql_is_name(&tokens, i) &&
             sql_is(&tokens, sql_path_end(&tokens, i), "(")))
            return true;
    return false;
}

static void take_columns(const Query *query, const char *sql, Columns bound, Finding *out) {
    Facts *facts = &out->facts;
    facts->approximate = query->approximate;
    facts->columns = query_columns(out->arena, bound);
    bool partial = facts->columns.count < bound.count ||
                   (query->approximate && query_has_engine_names(query, sql));
    /* Each engine has its own names for expressions without an alias. */
    for (unsigned i = 0; query->approximate && i < bound.count; i++)
        partial |= !sql_is_plain_name(bound.items[i].name);
    facts->certainty = partial ? COLUMNS_PARTIAL : COLUMNS_KNOWN;
}

static Column snapshot_column(Arena *arena, const char *sql_name, TypeKind kind) {
    char *name = g_strstrip(g_strdelimit(arena_strdup(arena, sql_name), "\"`", ' '));
    return (Column){.name = name, .type = {.kind = kind}};
}

static void add_snapshot_columns(const Snapshot *snapshot, Finding *out) {
    Arena *arena = out->arena;
    Column added[] = {
        snapshot_column(arena, snapshot->scd_id_name, TYPE_VARCHAR),
        snapshot_column(arena, snapshot->updated_at_name, TYPE_TIMESTAMP),
        snapshot_column(arena, snapshot->valid_from_name, TYPE_TIMESTAMP),
        snapshot_column(arena, snapshot->valid_to_name, TYPE_TIMESTAMP),
        snapshot_column(arena, snapshot->is_deleted_name, TYPE_VARCHAR),
    };
    unsigned count = G_N_ELEMENTS(added) - (snapshot->hard_deletes != DELETES_NEW_RECORD);
    Columns *columns = &out->facts.columns;
    Column *items = arena_array(arena, Column, columns->count + count);
    memcpy(mempcpy(items, columns->items, columns->count * sizeof *items), added,
           count * sizeof *items);
    *columns = (Columns){items, columns->count + count};
    /* The times take the type of updated_at, which is an expression that was not bound. */
    out->facts.approximate = true;
}

static void leave_unchecked(Finding *out, const char *reason) {
    out->facts.unchecked = arena_strdup(out->arena, reason);
}

/* The same, with a note at the top of the SQL. */
static void note_unchecked(const Node *node, Finding *out, const char *reason) {
    leave_unchecked(out, reason);
    Span span = node->body.source ? node->body : node->span;
    while (span.start < span.end && g_ascii_isspace(*span_text(span)))
        span.start++;
    diag_at(&out->facts.diags, SEVERITY_NOTE, location_of_span(span), "\"%s\" is not checked: %s",
            node->name, reason);
}

static void judge_refusal(const Query *query, const MappedText *sql, const Diagnostics *refusal,
                          Finding *out) {
    const Node *node = query->compilation.node;
    const char *excuse = query_excuse(query, sql->string->str, diagnostics_first_error(refusal));
    if (!excuse) {
        query_blame(query, sql, refusal, &out->facts.diags);
        return;
    }
    /* Checking stops once; the nodes below, and the tests of a source, do not each say so. */
    const Node *input = query->unknown_input ? query->unknown_input : query->partial_input;
    if (input && (input->kind != NODE_SOURCE || node->kind == NODE_DATA_TEST))
        leave_unchecked(out, excuse);
    else
        note_unchecked(node, out, excuse);
}

static void judge(const Query *query, const MappedText *sql, Finding *bound, Finding *out) {
    const Node *node = query->compilation.node;
    const Diagnostics *refusal = &bound->facts.diags;
    switch (bound->outcome) {
    case BIND_TYPED:
        finding_borrow(out, bound);
        take_columns(query, sql->string->str, bound->facts.columns, out);
        if (node->materialization == MATERIALIZE_VIEW ||
            node->materialization == MATERIALIZE_EPHEMERAL)
            out->facts.untyped =
                untyped_find(query, sql->string->str, bound->facts.columns, out->arena);
        if (node->snapshot)
            add_snapshot_columns(node->snapshot, out);
        query_check_case(query, sql, &out->facts.diags);
        break;
    case BIND_REFUSED:
        judge_refusal(query, sql, refusal, out);
        break;
    case BIND_BAD_TABLE:
        note_unchecked(node, out,
                       arena_printf(out->arena, "DuckDB cannot stand in for one of its inputs (%s)",
                                    diagnostics_first_error(refusal)->message));
        break;
    case BIND_GAVE_UP:
        out->facts.pending = bound->facts.pending;
        if (out->facts.pending)
            leave_unchecked(out, "it is still being checked");
        else
            note_unchecked(node, out,
                           "DuckDB's binder failed on it, or ran past the limit of 2 s or 1 GiB");
        break;
    case BIND_BROKEN:
        diagnostics_copy(&out->facts.diags, refusal);
        break;
    }
}

const Node *query_broken_function(const Analysis *analysis, const Node *node) {
    LIST_EACH (const Reference, reference, node->references) {
        const Facts *facts = analysis_settled(analysis, reference->node);
        if (reference->node->kind == NODE_FUNCTION &&
            (!facts || facts->diags.errors || facts->unchecked))
            return reference->node;
    }
    return NULL;
}

void query_examine(const Analysis *analysis, const Node *node, Finding *out) {
    g_autoptr(Arena) arena = arena_new();
    const Node *function = query_broken_function(analysis, node);
    if (function) {
        leave_unchecked(out, arena_printf(arena, "\"%s\" has an error", function->name));
        return;
    }
    g_auto(Diagnostics) diags = {.second_pass = true};
    Query *query = query_new(analysis, node, arena, &diags);
    g_autoptr(MappedText) sql = compile_node(&query->compilation);
    if (query->compilation.needed_target) {
        note_unchecked(node, out, "its SQL comes from code that needs the database or Python");
        return;
    }
    diagnostics_move(&out->facts.diags, &diags);
    if (!sql)
        return;
    g_autoptr(Finding) bound = query_bind(query, "query", sql->string->str);
    annotations_check(analysis, node, &out->facts.diags);
    if (bound->outcome != BIND_REFUSED || !out->facts.diags.errors)
        judge(query, sql, bound, out);
    if (out->facts.certainty == COLUMNS_UNKNOWN && node->kind != NODE_DATA_TEST)
        out->facts.columns =
            outline_columns(query, sql->string->str, declared_columns(arena, node), out->arena);
}
