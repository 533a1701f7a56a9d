/* Finds the variables that lambdas and list comprehensions bind. */
#include "sql/syntax.h"

/* Elsewhere an arrow reads JSON. */
#define TAKE_LAMBDAS                                                                               \
    "aggregate apply array_apply array_filter array_reduce array_sort array_transform columns "    \
    "exists filter forall list_apply list_filter list_reduce list_transform map_filter "           \
    "map_zip_with reduce transform transform_keys transform_values zip_with"

/* names = word { "," word }
 * Returns the index after them. */
static unsigned skip_names(const SqlTokens *tokens, unsigned at) {
    while (sql_token(tokens, at)->kind == SQL_WORD && sql_is(tokens, at + 1, ","))
        at += 2;
    return at + (sql_token(tokens, at)->kind == SQL_WORD);
}

/* Marks the names that start at `names`, and their uses in `body`. */
static void bind(SqlTokens *tokens, unsigned names, SqlRange body) {
    for (unsigned end = skip_names(tokens, names); names < end; names += 2) {
        g_autoptr(GString) name = g_string_new(NULL);
        sql_append_name(name, tokens, names);
        tokens->items[names].is_variable = true;
        for (unsigned i = body.from; i < body.to; i++)
            tokens->items[i].is_variable |=
                sql_is(tokens, i, name->str) && sql_is_operand(tokens, i);
    }
}

/* lambda = ( word | "(" names ")" ) "->" body | "lambda" names ":" body */
static void mark_arguments(SqlTokens *tokens, unsigned open) {
    /* The first argument is the list, unless that stands before a dot. */
    bool may_be_lambda = sql_is(tokens, open - 2, ".") || sql_is(tokens, open - 1, "columns");
    for (SqlRange item = {0}; sql_next_item(tokens, open, &item); may_be_lambda = true) {
        unsigned arrow = sql_skip(tokens, item.from), colon = skip_names(tokens, item.from + 1);
        if (sql_is(tokens, item.from, "lambda") && sql_is(tokens, colon, ":")) {
            unsigned names = item.from + 1;
            while (item.to < colon && sql_next_item(tokens, open, &item))
                continue; /* the commas between its names do not end it */
            bind(tokens, names, (SqlRange){colon + 1, item.to});
        } else if (may_be_lambda && sql_is(tokens, arrow, "->")) {
            bind(tokens, item.from + sql_is(tokens, item.from, "("),
                 (SqlRange){arrow + 1, item.to});
        }
    }
}

/* comprehension = "[" body "for" names "in" list [ "if" body ] "]" */
static void mark_comprehension(SqlTokens *tokens, unsigned open) {
    unsigned end = tokens->items[open].closer, names = 0;
    for (unsigned at = open + 1; at < end; at = sql_skip(tokens, at)) {
        if (sql_is(tokens, at, "for")) {
            names = at + 1;
            bind(tokens, names, (SqlRange){open + 1, at});
        } else if (names && sql_is(tokens, at, "if")) {
            bind(tokens, names, (SqlRange){at + 1, end});
        }
    }
}

void sql_mark_variables(SqlTokens *tokens) {
    for (unsigned i = 0; i < tokens->count; i++) {
        if (sql_is(tokens, i, "["))
            mark_comprehension(tokens, i);
        else if (sql_is(tokens, i, "(") && sql_is_any(tokens, i - 1, TAKE_LAMBDAS))
            mark_arguments(tokens, i);
    }
}
