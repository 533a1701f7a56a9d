/* Finds a scope in the compiled SQL, where templates and references are already dealt with: a
 * marker is put at the place, and each table around it is then bound on its own, so that the
 * unfinished rest of the query does not matter. */
#include "analysis/scope.h"

#include "analysis/query.h"
#include "sql/syntax.h"

#define MARKER "smelt__cursor"

/* Each table in scope may cost a call to the binder. */
enum { SCOPE_TABLE_LIMIT = 64 };

typedef struct {
    Query *query;
    Arena *arena;
    const MappedText *sql;
    SqlTokens tokens;
    GString *with; /* a WITH clause of the CTEs in scope, or nothing */
    Scope scope;
} Search;

static const char *range_text(const Search *search, SqlRange range) {
    size_t start = sql_token(&search->tokens, range.from)->start;
    return arena_strndup(search->arena, search->tokens.text + start,
                         sql_token(&search->tokens, range.to - 1)->end - start);
}

/* The tokens directly inside the bracket at `open`, which may be SQL_NONE. */
static SqlRange inside(const SqlTokens *tokens, unsigned open) {
    return (SqlRange){open + 1, open == SQL_NONE ? tokens->count : tokens->items[open].closer};
}

static Columns bind_table(Search *search, const char *table) {
    const char *select =
        arena_printf(search->arena, "%s SELECT * FROM %s", search->with->str, table);
    const char *purpose = arena_printf(search->arena, "scope %u", search->scope.tables->len);
    Finding *bound = query_bind(search->query, purpose, select);
    arena_adopt(search->arena, bound, (GDestroyNotify)finding_release);
    return query_columns(search->arena, bound->facts.columns);
}

/* Gathers the CTEs that end before the token `at`, outermost first. */
static void gather_ctes(Search *search, unsigned at) {
    const SqlTokens *tokens = &search->tokens;
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned open = at; open != SQL_NONE;) {
        open = tokens->items[open].parent;
        g_array_append_val(levels, open);
    }
    bool recursive = false;
    for (unsigned level = levels->len; level-- > 0;) {
        unsigned with = g_array_index(levels, unsigned, level) + 1;
        recursive |= sql_is(tokens, with + 1, "recursive");
        for (SqlCteBounds cte = {0}; sql_next_cte(tokens, with, &cte) && cte.body.to < at;) {
            ScopeTable *table = arena_create(search->arena, ScopeTable);
            table->name = sql_name(search->arena, tokens, cte.name);
            table->definition =
                mapped_text_origin(search->sql, tokens->items[cte.name].start, NULL);
            g_ptr_array_add(search->scope.ctes, table);
            g_string_append_printf(search->with, "%s%s", search->with->len ? ", " : "",
                                   range_text(search, (SqlRange){cte.name, cte.body.to + 1}));
        }
    }
    if (search->with->len)
        g_string_prepend(search->with, recursive ? "WITH RECURSIVE " : "WITH ");
}

const ScopeTable *scope_find(const GPtrArray *tables, const char *name) {
    LIST_EACH (const ScopeTable, table, tables)
        if (table->name && g_ascii_strcasecmp(table->name, name) == 0)
            return table;
    return NULL;
}

/* (name | name(arguments) | (query)) [[AS] alias [(columns)]] */
static void add_table(Search *search, unsigned start) {
    const SqlTokens *tokens = &search->tokens;
    ScopeTable *table = arena_create(search->arena, ScopeTable);
    unsigned end = start;
    if (sql_is_name(tokens, start)) {
        end = sql_path_end(tokens, start);
        table->name = sql_name(search->arena, tokens, end - 1);
        table->node =
            g_hash_table_lookup(search->query->inputs, range_text(search, (SqlRange){start, end}));
        const ScopeTable *cte = scope_find(search->scope.ctes, table->name);
        if (cte && end == start + 1)
            table->definition = cte->definition;
    }
    if (end == start || sql_is(tokens, end, "("))
        end = sql_skip(tokens, end);
    unsigned alias = end + sql_is(tokens, end, "as");
    bool renames = false;
    if (sql_is_alias(tokens, alias) && !sql_is(tokens, alias, MARKER)) {
        table->name = sql_name(search->arena, tokens, alias);
        renames = sql_is(tokens, alias + 1, "(");
        end = renames ? sql_skip(tokens, alias + 1) : alias + 1;
    }
    const Facts *facts =
        table->node && !renames ? analysis_settled(search->query->analysis, table->node) : NULL;
    table->columns =
        facts ? facts->columns : bind_table(search, range_text(search, (SqlRange){start, end}));
    g_ptr_array_add(search->scope.tables, table);
}

/* The one SELECT of a chain of set operations that holds the token `at`. */
static SqlRange block_around(const SqlTokens *tokens, unsigned at) {
    SqlRange block = inside(tokens, tokens->items[at].parent);
    for (unsigned i = block.from; i < block.to; i = sql_skip(tokens, i)) {
        if (!sql_is_any(tokens, i, "union intersect except ;") || sql_is(tokens, i - 1, "*"))
            continue;
        if (i > at)
            return (SqlRange){block.from, i};
        block.from = i + 1;
    }
    return block;
}

static bool is_cte_body(const SqlTokens *tokens, unsigned open) {
    return sql_is(tokens, open, "(") && sql_is_any(tokens, open - 1, "as materialized");
}

/* Gathers the tables of the SELECT around the token `at`, and of those around that. */
static void gather_tables(Search *search, unsigned at) {
    const SqlTokens *tokens = &search->tokens;
    for (; at != SQL_NONE; at = tokens->items[at].parent) {
        SqlRange block = is_cte_body(tokens, at) ? (SqlRange){0} : block_around(tokens, at);
        for (unsigned i = block.from; i < block.to;) {
            bool opens_joins = sql_is(tokens, i, "(") && sql_token(tokens, i + 1)->starts_table;
            if (tokens->items[i].starts_table && !opens_joins && i != at &&
                !sql_is(tokens, i, "lateral") && search->scope.tables->len < SCOPE_TABLE_LIMIT)
                add_table(search, i);
            i = opens_joins && i != at ? i + 1 : sql_skip(tokens, i);
        }
    }
}

static void search_marker(Search *search) {
    const char *text = search->sql->string->str;
    search->tokens =
        sql_tokenize(text, 0, search->sql->string->len,
                     compilation_dialect(&search->query->compilation)->backslash_escapes);
    sql_mark_tables(&search->tokens);
    unsigned at = 0;
    while (at < search->tokens.count && !sql_is(&search->tokens, at, MARKER))
        at++;
    if (at < search->tokens.count) {
        search->scope.wants_table = search->tokens.items[at].starts_table;
        gather_ctes(search, at);
        if (!search->scope.wants_table)
            gather_tables(search, at);
    }
    sql_tokens_clear(&search->tokens);
}

Scope scope_at(Analysis *analysis, Arena *arena, Span place) {
    Search search = {.arena = arena,
                     .scope = {.tables = arena_list(arena), .ctes = arena_list(arena)}};
    const Project *project = analysis->project;
    const char *text = place.source->text;
    g_autofree char *marked =
        g_strdup_printf("%.*s" MARKER "%s", (int)place.start, text, text + place.end);
    const Source *source = source_new(arena, place.source->path, marked, strlen(marked));
    g_auto(Diagnostics) ignored = {0};
    LIST_EACH (const Node, node, analysis_parse_file(project, arena, source, &ignored)) {
        if (node->body.source != source || place.start < node->body.start ||
            place.start >= node->body.end)
            continue;
        analysis_settle_inputs(analysis, node);
        search.query = query_new(analysis, node, arena, &ignored);
        g_autoptr(MappedText) sql = compile_statements(&search.query->compilation);
        g_autoptr(GString) with = g_string_new(NULL);
        search.sql = sql;
        search.with = with;
        if (sql)
            search_marker(&search);
        break;
    }
    return search.scope;
}
