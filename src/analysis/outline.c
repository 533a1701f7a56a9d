/* Reads FROM clauses and select lists off the tokens of a query. */
#include "analysis/outline.h"

#define AFTER_SELECT_LIST "from where group having order limit union intersect except qualify"

/* Each `*` is followed into the tables below it, which could go on for very long. */
enum { STEP_LIMIT = 200 };

typedef struct {
    const Query *query;
    const SqlTokens *tokens;
    Arena *arena;
    GArray *columns;   /* of Column */
    GHashTable *taken; /* their names, in lower case */
    unsigned steps;
    bool has_unnamed;
} Outline;

static bool same_name(const SqlTokens *tokens, unsigned left, unsigned right) {
    g_autoptr(GString) one = g_string_new(NULL);
    g_autoptr(GString) other = g_string_new(NULL);
    sql_append_name(one, tokens, left);
    sql_append_name(other, tokens, right);
    return g_ascii_strcasecmp(one->str, other->str) == 0;
}

/* The nearest CTE that the token `name` can see, and that is called so. */
static SqlCteBounds find_cte(const SqlTokens *tokens, unsigned name) {
    for (unsigned open = name; open != SQL_NONE;) {
        open = tokens->items[open].parent;
        bool recursive = sql_is(tokens, open + 2, "recursive");
        for (SqlCteBounds cte = {0}; sql_next_cte(tokens, open + 1, &cte) &&
                                     (recursive ? cte.body.from : cte.body.to) < name;)
            if (same_name(tokens, cte.name, name))
                return cte;
    }
    return (SqlCteBounds){0};
}

static FromItem read_table(const Query *query, const SqlTokens *tokens, unsigned start) {
    FromItem table = {.name = SQL_NONE};
    unsigned end = start;
    if (sql_is_name(tokens, start)) {
        end = sql_path_end(tokens, start);
        table.name = end - 1;
        size_t from = tokens->items[start].start;
        g_autofree char *path = g_strndup(tokens->text + from, tokens->items[end - 1].end - from);
        table.node = g_hash_table_lookup(query->inputs, path);
        if (end == start + 1)
            table.cte = find_cte(tokens, start);
    }
    if (end == start || sql_is(tokens, end, "("))
        end = sql_skip(tokens, end);
    unsigned alias = end + sql_is(tokens, end, "as");
    if (sql_is_alias(tokens, alias)) {
        table.name = alias;
        table.renames = sql_is(tokens, alias + 1, "(");
        end = table.renames ? sql_skip(tokens, alias + 1) : alias + 1;
    }
    table.whole = (SqlRange){start, MIN(end, tokens->count)};
    return table;
}

/* The one SELECT of a chain of set operations that holds the token `at`. */
static SqlRange block_around(const SqlTokens *tokens, unsigned at) {
    unsigned open = tokens->items[at].parent;
    SqlRange block = {open + 1, open == SQL_NONE ? tokens->count : tokens->items[open].closer};
    for (unsigned i = block.from; i < block.to; i = sql_skip(tokens, i)) {
        if (!sql_is_any(tokens, i, "union intersect except ;") || sql_is(tokens, i - 1, "*"))
            continue;
        if (i > at)
            return (SqlRange){block.from, i};
        block.from = i + 1;
    }
    return block;
}

bool outline_opens_cte(const SqlTokens *tokens, unsigned open) {
    return sql_is(tokens, open, "(") && sql_is_any(tokens, open - 1, "as materialized");
}

GArray *outline_from(const Query *query, const SqlTokens *tokens, unsigned at) {
    GArray *tables = g_array_new(FALSE, FALSE, sizeof(FromItem));
    SqlRange block = block_around(tokens, at);
    for (unsigned i = block.from; i < block.to;) {
        bool starts = (tokens->items[i].starts_table || sql_is(tokens, i - 1, "lateral")) &&
                      !sql_is(tokens, i, "lateral");
        bool opens_joins = starts && sql_is(tokens, i, "(") && tokens->items[i + 1].starts_table;
        if (starts && !opens_joins) {
            FromItem table = read_table(query, tokens, i);
            g_array_append_val(tables, table);
        }
        i = opens_joins ? i + 1 : sql_skip(tokens, i);
    }
    return tables;
}

static void add_column(Outline *outline, Column column) {
    if (g_hash_table_add(outline->taken, g_ascii_strdown(column.name, -1)))
        g_array_append_val(outline->columns, column);
}

static void add_name(Outline *outline, unsigned name) {
    g_autoptr(GString) text = g_string_new(NULL);
    sql_append_name(text, outline->tokens, name);
    add_column(outline, (Column){.name = arena_strdup(outline->arena, text->str)});
}

static void add_columns(Outline *outline, Columns columns) {
    columns = columns_copy(outline->arena, columns);
    for (unsigned i = 0; i < columns.count; i++)
        add_column(outline, columns.items[i]);
}

static void add_query(Outline *outline, unsigned start);

static void add_table(Outline *outline, const FromItem *table) {
    const Facts *facts =
        table->node ? analysis_settled(outline->query->analysis, table->node) : NULL;
    unsigned names = (table->renames ? table->name : table->cte.name) + 1;
    if (table->renames || (table->cte.name && sql_is(outline->tokens, names, "(")))
        for (SqlRange item = {0}; sql_next_item(outline->tokens, names, &item);)
            add_name(outline, item.from);
    else if (facts)
        add_columns(outline, facts->columns);
    else if (table->cte.name)
        add_query(outline, table->cte.body.from);
    else if (sql_is(outline->tokens, table->whole.from, "("))
        add_query(outline, table->whole.from + 1);
}

/* What a `*` at the token `star` stands for. */
static void add_star(Outline *outline, unsigned star) {
    const SqlTokens *tokens = outline->tokens;
    g_autoptr(GArray) tables = outline_from(outline->query, tokens, star);
    for (unsigned i = 0; i < tables->len; i++) {
        const FromItem *table = &g_array_index(tables, FromItem, i);
        if (!sql_is(tokens, star - 1, ".") || same_name(tokens, table->name, star - 2))
            add_table(outline, table);
    }
}

/* A `*` that EXCLUDE, REPLACE or the like follows is passed over, rather than got wrong. */
static void add_item(Outline *outline, SqlRange item) {
    const SqlTokens *tokens = outline->tokens;
    unsigned last = item.to - 1;
    if (sql_is(tokens, last, "*"))
        add_star(outline, last);
    else if (sql_is_name(tokens, last) &&
             (sql_path_end(tokens, item.from) == item.to || sql_is(tokens, last - 1, "as") ||
              (sql_is(tokens, last - 1, ")") && !sql_is(tokens, last, "end"))))
        add_name(outline, last);
    else
        outline->has_unnamed = true;
}

/* The first SELECT names the columns, and those of CTEs are in brackets. */
static void add_query(Outline *outline, unsigned start) {
    const SqlTokens *tokens = outline->tokens;
    if (outline->steps++ >= STEP_LIMIT || start >= tokens->count)
        return;
    SqlRange block = block_around(tokens, start);
    unsigned at = block.from;
    while (at < block.to && !sql_is(tokens, at, "select"))
        at = sql_skip(tokens, at);
    if (at >= block.to && sql_is(tokens, start, "from"))
        add_star(outline, start);
    at += 1 + sql_is_any(tokens, at + 1, "distinct all");
    while (at < block.to && !sql_is_any(tokens, at, AFTER_SELECT_LIST)) {
        SqlRange item = {at, at};
        while (item.to < block.to && !sql_is_any(tokens, item.to, ", " AFTER_SELECT_LIST))
            item.to = sql_skip(tokens, item.to);
        if (item.to > item.from)
            add_item(outline, item);
        at = item.to + sql_is(tokens, item.to, ",");
    }
}

static Outline outline_start(const Query *query, const SqlTokens *tokens, Arena *arena) {
    return (Outline){query,
                     tokens,
                     arena,
                     g_array_new(FALSE, FALSE, sizeof(Column)),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .steps = 0};
}

static Columns outline_finish(Outline *outline) {
    g_hash_table_unref(outline->taken);
    arena_adopt(outline->arena, outline->columns, (GDestroyNotify)g_array_unref);
    return (Columns){(Column *)outline->columns->data, outline->columns->len};
}

Columns outline_table(const Query *query, const SqlTokens *tokens, const FromItem *table,
                      Columns known, Arena *arena) {
    Outline outline = outline_start(query, tokens, arena);
    add_columns(&outline, known);
    add_table(&outline, table);
    return outline_finish(&outline);
}

Columns outline_outputs(const Query *query, const SqlTokens *tokens, unsigned at, Arena *arena) {
    SqlRange block = block_around(tokens, at);
    unsigned clause = SQL_NONE;
    for (unsigned i = block.from; i < at; i = sql_skip(tokens, i))
        if (sql_is_any(tokens, i, AFTER_SELECT_LIST))
            clause = i;
    Outline outline = outline_start(query, tokens, arena);
    /* An ORDER BY sorts a whole chain of set operations. */
    if (sql_is(tokens, clause, "order"))
        add_query(&outline, tokens->items[at].parent + 1);
    else if (sql_is_any(tokens, clause, "group having qualify"))
        add_query(&outline, block.from);
    return outline_finish(&outline);
}

bool outline_has_unnamed(const Query *query, const SqlTokens *tokens, Arena *arena) {
    Outline outline = outline_start(query, tokens, arena);
    for (unsigned i = 0; i < tokens->count; i++)
        if (outline_opens_cte(tokens, i) ||
            (tokens->items[i].starts_table && sql_is(tokens, i, "(")))
            add_query(&outline, i + 1);
    outline_finish(&outline);
    return outline.has_unnamed;
}

Columns outline_columns(const Query *query, const char *sql, Columns declared, Arena *arena) {
    g_auto(SqlTokens) tokens = query_tokens(query, sql);
    Outline outline = outline_start(query, &tokens, arena);
    add_columns(&outline, declared);
    add_query(&outline, 0);
    return outline_finish(&outline);
}
