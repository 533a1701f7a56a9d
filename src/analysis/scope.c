/* Finds a scope in the compiled SQL, where templates and references are already dealt with: a
 * marker is put at the place, and each table around it is then bound on its own, so that the
 * unfinished rest of the query does not matter. */
#include "analysis/scope.h"

#include "analysis/outline.h"
#include "analysis/sketch.h"

#define MARKER "smelt__cursor"

enum {
    SCOPE_TABLE_LIMIT = 64,     /* each table may cost a call to the binder */
    SCOPE_TEXT_LIMIT = 4 << 20, /* the text is copied, and a larger one is a seed's */
};

typedef struct {
    Query *query;
    Arena *arena;
    const MappedText *sql;
    SqlTokens tokens;
    GString *with;      /* a WITH clause of the CTEs in scope, or nothing */
    const char *word;   /* what the marker has replaced */
    SqlCteBounds named; /* the CTE of that name, if any */
    Scope scope;
} Search;

static const char *range_text(const Search *search, SqlRange range) {
    size_t start = sql_token(&search->tokens, range.from)->start;
    return arena_strndup(search->arena, search->tokens.text + start,
                         sql_token(&search->tokens, range.to - 1)->end - start);
}

static Span token_origin(const Search *search, unsigned index) {
    return mapped_text_origin(search->sql, search->tokens.items[index].start, NULL);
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
            char *name = sql_name(search->arena, tokens, cte.name);
            g_ptr_array_add(search->scope.ctes, name);
            if (g_ascii_strcasecmp(name, search->word) == 0)
                search->named = cte;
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

static void add_table(Search *search, const FromItem *item) {
    const SqlTokens *tokens = &search->tokens;
    ScopeTable *table = arena_create(search->arena, ScopeTable);
    table->node = item->node;
    if (item->name != SQL_NONE)
        table->name = sql_name(search->arena, tokens, item->name);
    if (item->cte.name)
        table->definition = token_origin(search, item->cte.name);
    if (!item->node || item->renames)
        table->columns = bind_table(search, range_text(search, item->whole));
    /* The binder has seen only those columns of an input that have a type. */
    if (!table->columns.count || search->query->partial_input)
        table->columns = outline_table(search->query, tokens, item, table->columns, search->arena);
    g_ptr_array_add(search->scope.tables, table);
}

/* Gathers the tables of the SELECT around the token `at`, and of those around that. */
static void gather_tables(Search *search, unsigned at) {
    const SqlTokens *tokens = &search->tokens;
    for (; at != SQL_NONE; at = tokens->items[at].parent) {
        if (outline_opens_cte(tokens, at))
            continue;
        g_autoptr(GArray) items = outline_from(search->query, tokens, at);
        for (unsigned i = 0; i < items->len && search->scope.tables->len < SCOPE_TABLE_LIMIT; i++)
            if (g_array_index(items, FromItem, i).whole.from != at)
                add_table(search, &g_array_index(items, FromItem, i));
    }
}

static void search_marker(Search *search) {
    search->tokens = query_tokens(search->query, search->sql->string->str);
    unsigned at = 0;
    while (at < search->tokens.count && !sql_is(&search->tokens, at, MARKER))
        at++;
    if (at < search->tokens.count) {
        search->scope.wants_table = search->tokens.items[at].starts_table;
        gather_ctes(search, at);
        const SqlCteBounds *cte = &search->named;
        if (!search->scope.wants_table) {
            gather_tables(search, at);
            search->scope.outputs =
                outline_outputs(search->query, &search->tokens, at, search->arena);
        } else if (cte->name) {
            add_table(search, &(FromItem){{cte->name, cte->name + 1}, cte->name, .cte = *cte});
        }
    }
    sql_tokens_clear(&search->tokens);
}

static MappedText *marked_sql(Query *query) {
    g_autoptr(MappedText) sql = compile_statements(&query->compilation);
    return sql && strstr(sql->string->str, MARKER) ? g_steal_pointer(&sql) : sketch_node(query);
}

Scope scope_at(Analysis *analysis, Arena *arena, Span place) {
    Search search = {.arena = arena,
                     .word = arena_strndup(arena, span_text(place), span_length(place)),
                     .scope = {.tables = arena_list(arena), .ctes = arena_list(arena)}};
    if (place.source->length > SCOPE_TEXT_LIMIT)
        return search.scope;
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
        g_autoptr(MappedText) sql = marked_sql(search.query);
        g_autoptr(GString) with = g_string_new(NULL);
        search.sql = sql;
        search.with = with;
        search_marker(&search);
        break;
    }
    return search.scope;
}
