/* Cuts a query down to one of its CTEs. */
#include "sql/query.h"
#include "sql/syntax.h"

typedef struct {
    SqlCteBounds bounds;
    const MappedText *replacement; /* or NULL */
    bool needed;
} Cte;

typedef struct {
    Arena *arena;
    const SqlTokens *tokens;
    GPtrArray *ctes;
    GHashTable *by_name; /* in lower case */
    GPtrArray *needed;   /* in the order in which they were found to be */
} WithClause;

static Cte *find(const WithClause *with, const char *name) {
    g_autofree char *folded = g_ascii_strdown(name, -1);
    return g_hash_table_lookup(with->by_name, folded);
}

static WithClause read_with(Arena *arena, const SqlTokens *tokens) {
    WithClause with = {arena, tokens, arena_list(arena), arena_string_map(arena),
                       arena_list(arena)};
    for (SqlCteBounds bounds = {0}; sql_next_cte(tokens, 0, &bounds);) {
        Cte *cte = arena_create(arena, Cte);
        cte->bounds = bounds;
        g_ptr_array_add(with.ctes, cte);
        char *name = g_ascii_strdown(sql_name(arena, tokens, bounds.name), -1);
        g_hash_table_insert(with.by_name, arena_take(arena, name), cte);
    }
    return with;
}

static void need(WithClause *with, Cte *cte) {
    if (cte && !cte->needed) {
        cte->needed = true;
        g_ptr_array_add(with->needed, cte);
    }
}

static void need_tables_of(WithClause *with, SqlRange range) {
    const SqlTokens *tokens = with->tokens;
    for (unsigned i = range.from; i < range.to; i++)
        if (sql_is_name(tokens, i) &&
            (tokens->items[i].starts_table || sql_is_any(tokens, i - 1, "table in")))
            need(with, find(with, sql_name(with->arena, tokens, i)));
}

static void copy_tokens(MappedText *out, const MappedText *query, const SqlTokens *tokens,
                        SqlRange range) {
    if (range.from < range.to)
        mapped_text_slice(out, query, sql_token(tokens, range.from)->start,
                          sql_token(tokens, range.to - 1)->end);
}

static void write_needed(const WithClause *with, const MappedText *query, MappedText *out) {
    const char *separator = sql_is(with->tokens, 1, "recursive") ? "WITH RECURSIVE " : "WITH ";
    LIST_EACH (Cte, cte, with->ctes) {
        if (!cte->needed)
            continue;
        unsigned name = cte->bounds.name;
        mapped_text_add(out, separator, -1, NO_SPAN);
        copy_tokens(out, query, with->tokens,
                    (SqlRange){name, (cte->replacement ? name : cte->bounds.body.to) + 1});
        if (cte->replacement) {
            mapped_text_printf(out, " AS (\n");
            mapped_text_append(out, cte->replacement, NO_SPAN);
            mapped_text_printf(out, "\n)");
        }
        separator = ",\n";
    }
}

MappedText *sql_select_cte(const MappedText *query, bool backslash_escapes, const char *wanted,
                           const SqlCte *replaced, size_t count) {
    g_autoptr(Arena) arena = arena_new();
    g_auto(SqlTokens) tokens =
        sql_tokenize(query->string->str, 0, query->string->len, backslash_escapes);
    sql_mark_tables(&tokens);
    WithClause with = read_with(arena, &tokens);
    Cte *target = wanted ? find(&with, wanted) : NULL;
    if (wanted && !target)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        Cte *cte = find(&with, replaced[i].name);
        if (cte)
            cte->replacement = replaced[i].body;
    }

    const Cte *last = with.ctes->len ? with.ctes->pdata[with.ctes->len - 1] : NULL;
    SqlRange ending = target ? (SqlRange){target->bounds.name, target->bounds.name + 1}
                             : (SqlRange){last ? last->bounds.body.to + 1 : 0, tokens.count};
    need(&with, target);
    need_tables_of(&with, ending);
    for (unsigned i = 0; i < with.needed->len; i++) {
        const Cte *cte = with.needed->pdata[i];
        if (!cte->replacement)
            need_tables_of(&with, cte->bounds.body);
    }
    MappedText *out = mapped_text_new();
    write_needed(&with, query, out);
    mapped_text_printf(out, target ? "\nSELECT * FROM " : "\n");
    copy_tokens(out, query, &tokens, ending);
    return out;
}
