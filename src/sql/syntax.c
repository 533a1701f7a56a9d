/* References, lists, CTEs, and the roles that a name's neighbours give it. */
#include "sql/syntax.h"

#include "base/text.h"

#include <string.h>

#define AFTER_FROM_CLAUSE                                                                          \
    "select where group having order limit offset fetch window qualify union intersect except "    \
    "minus cluster distribute sort returning set with values"
#define AFTER_TABLE                                                                                \
    AFTER_FROM_CLAUSE " join left right inner full cross natural asof positional semi anti "       \
                      "lateral on using tablesample pivot unpivot for at"
#define BEFORE_OPERAND                                                                             \
    "select distinct all any some where and or not case when then else on by having qualify in "   \
    "is like ilike rlike regexp glob to escape between symmetric from for limit offset interval "  \
    "zone div rows range groups both leading trailing placing using if first next sample"

Span sql_span(const Source *source, const SqlTokens *tokens, SqlRange range) {
    size_t start = sql_token(tokens, range.from)->start;
    return span_of(source, start,
                   range.from < range.to ? sql_token(tokens, range.to - 1)->end : start);
}

static bool touches_previous(const SqlTokens *tokens, unsigned index) {
    return sql_token(tokens, index - 1)->end == sql_token(tokens, index)->start;
}

unsigned sql_path_end(const SqlTokens *tokens, unsigned index) {
    unsigned end = index + 1;
    while (sql_is(tokens, end, ".") && sql_is_name(tokens, end + 1) &&
           touches_previous(tokens, end) && touches_previous(tokens, end + 1))
        end += 2;
    return end;
}

unsigned sql_reference_end(const SqlTokens *tokens, unsigned index) {
    const SqlToken *token = sql_token(tokens, index);
    bool starts = token->end - token->start == sizeof "smelt" - 1 &&
                  sql_is(tokens, index, "smelt") && sql_is(tokens, index + 1, ".") &&
                  !sql_is(tokens, index - 1, ".");
    return starts ? sql_path_end(tokens, index) : 0;
}

void sql_append_address(GString *out, const SqlTokens *tokens, SqlRange reference) {
    for (unsigned i = reference.from + 2; i < reference.to; i++)
        sql_append_name(out, tokens, i);
}

void sql_append_segments(GString *out, const GPtrArray *segments) {
    const char *separator = "";
    LIST_EACH (const char, segment, segments) {
        g_string_append(out, separator);
        if (sql_is_plain_name(segment))
            g_string_append(out, segment);
        else
            text_append_quoted(out, segment, strlen(segment), '"');
        separator = ".";
    }
}

bool sql_next_item(const SqlTokens *tokens, unsigned open, SqlRange *item) {
    unsigned close = sql_token(tokens, open)->closer;
    item->from = item->to = (item->to ? item->to : open) + 1;
    while (item->to < close && !sql_is(tokens, item->to, ","))
        item->to = sql_skip(tokens, item->to);
    return item->from < close;
}

/* name [(columns)] [USING KEY (columns)] AS [[NOT] MATERIALIZED] (body) */
bool sql_next_cte(const SqlTokens *tokens, unsigned with, SqlCteBounds *cte) {
    unsigned before = cte->name ? cte->body.to + 1 : with;
    if (!sql_is(tokens, before, cte->name ? "," : "with"))
        return false;
    unsigned name = before + 1 + (!cte->name && sql_is(tokens, before + 1, "recursive"));
    unsigned at = name + 1;
    while (sql_is_any(tokens, at, "( using key"))
        at = sql_skip(tokens, at);
    while (sql_is_any(tokens, at, "as not materialized"))
        at++;
    if (!sql_is_name(tokens, name) || !sql_is(tokens, at, "("))
        return false;
    *cte = (SqlCteBounds){name, {at + 1, sql_token(tokens, at)->closer}};
    return true;
}

/* FROM is also part of IS DISTINCT FROM, and of a few functions' arguments. */
static bool opens_from_clause(const SqlTokens *tokens, unsigned index) {
    unsigned parent = sql_token(tokens, index)->parent;
    return sql_is(tokens, index, "from") &&
           !(sql_is(tokens, index - 1, "distinct") && sql_is_any(tokens, index - 2, "is not")) &&
           !sql_is_any(tokens, parent - 1, "extract substring trim overlay");
}

void sql_mark_tables(SqlTokens *tokens) {
    /* By the index of a bracket, plus one: whether a FROM clause is under way directly in it. */
    g_autofree bool *in_from = g_new0(bool, tokens->count + 1);
    for (unsigned i = 0; i < tokens->count; i++) {
        const SqlToken *token = &tokens->items[i];
        bool *listing = &in_from[token->parent + 1];
        bool table_follows = false;
        if (token->kind == SQL_SYMBOL) {
            char symbol = tokens->text[token->start];
            table_follows = symbol == '(' ? token->starts_table : symbol == ',' && *listing;
        } else if (token->kind != SQL_WORD || sql_is(tokens, i - 1, ".")) {
            continue;
        } else if (opens_from_clause(tokens, i)) {
            table_follows = *listing = true;
        } else if (sql_is_any(tokens, i, "join lateral pivot unpivot")) {
            table_follows = sql_is(tokens, i, "join") || !sql_is(tokens, i + 1, "(");
        } else if (*listing) {
            *listing = !sql_is_any(tokens, i, AFTER_FROM_CLAUSE);
        }
        tokens->items[i + 1].starts_table = table_follows && !sql_starts_query(tokens, i + 1);
    }
}

bool sql_is_alias(const SqlTokens *tokens, unsigned index) {
    return sql_is_name(tokens, index) && !sql_is_any(tokens, index, AFTER_TABLE);
}

bool sql_starts_query(const SqlTokens *tokens, unsigned index) {
    return sql_is_any(tokens, index, "select with from values pivot unpivot");
}

/* Whether the token ends a value, so that a name after it can only be an alias or a unit. */
static bool ends_operand(const SqlTokens *tokens, unsigned index) {
    if (sql_is(tokens, index, ")")) {
        unsigned open = sql_token(tokens, index - 1)->parent;
        return !(sql_is(tokens, open - 1, "on") && sql_is(tokens, open - 2, "distinct"));
    }
    SqlTokenKind kind = sql_token(tokens, index)->kind;
    if (kind == SQL_SYMBOL)
        return sql_is_any(tokens, index, "] }");
    return kind != SQL_END && !sql_is_any(tokens, index, BEFORE_OPERAND);
}

bool sql_is_operand(const SqlTokens *tokens, unsigned index) {
    bool in_list = sql_is(tokens, sql_token(tokens, index)->parent, "[");
    return !sql_is_any(tokens, index - 1, ". ::") && !ends_operand(tokens, index - 1) &&
           !sql_is_any(tokens, index + 1, "( => :=") &&
           sql_token(tokens, index + 1)->kind != SQL_STRING &&
           (in_list || !sql_is(tokens, index + 1, ":")) &&
           !(sql_is(tokens, index + 1, "as") && sql_is(tokens, index + 2, "(")) &&
           !(sql_is(tokens, index - 2, "extract") && sql_is(tokens, index + 1, "from"));
}

bool sql_is_atom(const SqlTokens *tokens, SqlRange range) {
    if (!sql_is_name(tokens, range.from) || sql_is_any(tokens, range.from, BEFORE_OPERAND))
        return !sql_is(tokens, range.from, "[") && sql_skip(tokens, range.from) == range.to;
    unsigned end = sql_path_end(tokens, range.from);
    return end == range.to || (sql_is(tokens, end, "(") && sql_skip(tokens, end) == range.to);
}
