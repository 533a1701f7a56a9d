/* Finds a seed's column that is named in a letter case which DuckDB's binder takes and the target
 * does not. Only a seed's names are known as the target has them. */
#include "analysis/query.h"

/* A name in lower case -> its spelling; NULL where another input has a say too. */
static GHashTable *seed_spellings(const Query *query) {
    Arena *arena = query->compilation.arena;
    GHashTable *spellings = arena_string_map(arena);
    GHashTableIter each;
    g_hash_table_iter_init(&each, query->inputs);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const Node *input = value;
        const Facts *facts = analysis_settled(query->analysis, input);
        for (unsigned i = 0; facts && i < facts->columns.count; i++) {
            const char *name = facts->columns.items[i].name;
            char *lower = arena_take(arena, g_ascii_strdown(name, -1));
            void *known;
            bool agreed = !g_hash_table_lookup_extended(spellings, lower, NULL, &known) ||
                          g_strcmp0(known, name) == 0;
            g_hash_table_insert(spellings, lower, agreed && input->seed ? (char *)name : NULL);
        }
    }
    return spellings;
}

/* The column that a token names in another case, or NULL. */
static const char *miscased(const SqlTokens *tokens, unsigned i, GHashTable *spellings,
                            Arena *arena) {
    if (!sql_is_name(tokens, i))
        return NULL;
    const char *name = sql_name(arena, tokens, i);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const char *column = g_hash_table_lookup(spellings, lower);
    bool quoted = tokens->items[i].kind == SQL_QUOTED_NAME;
    return column && g_ascii_isalpha(*name) && strcmp(column, quoted ? name : lower) != 0 ? column
                                                                                          : NULL;
}

/* Such a name may also be an alias, a type or a keyword. So each is disguised, and the binder says
 * whether a column is then missing. */
void query_check_case(const Query *query, const MappedText *sql, Diagnostics *diags) {
    const Dialect *dialect = compilation_dialect(&query->compilation);
    if (!dialect->folds_to_lower)
        return;
    Arena *arena = query->compilation.arena;
    GHashTable *spellings = seed_spellings(query);
    g_auto(SqlTokens) tokens = query_tokens(query, sql->string->str);
    char *disguised = arena_strdup(arena, sql->string->str);
    for (unsigned i = 0; i < tokens.count; i++)
        if (miscased(&tokens, i, spellings, arena))
            disguised[tokens.items[i].start + (tokens.items[i].kind == SQL_QUOTED_NAME)] = '_';
    if (strcmp(disguised, sql->string->str) == 0)
        return;
    g_autoptr(Finding) bound = query_bind(query, "case", disguised);
    const Diagnostic *refusal = diagnostics_first_error(&bound->facts.diags);
    if (bound->outcome != BIND_REFUSED || query_excuse(query, disguised, refusal))
        return;
    unsigned at = 0;
    while (at < tokens.count && (long)tokens.items[at].start < refusal->sql_offset)
        at++;
    while (sql_is(&tokens, at + 1, "."))
        at += 2;
    const char *column = miscased(&tokens, at, spellings, arena);
    if (!column)
        return;
    Diagnostic *error =
        diag_error(diags, NO_SPAN, "column \"%s\" is named in another letter case", column);
    error->sql_offset = (long)tokens.items[at].start;
    diag_hint(error, "on this target, write %s", dialect_identifier(dialect, arena, column));
    mapped_text_locate(sql, query->compilation.node->span, diags);
}
