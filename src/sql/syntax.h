/* The few shapes that smelt finds among tokens. There is no parser: the engine's is the judge. */
#pragma once

#include "base/source.h"
#include "sql/lexer.h"

/* The tokens from `from` up to, and without, `to`. */
typedef struct {
    unsigned from, to;
} SqlRange;

/* The text of a range of tokens that were read from `source`. An empty one lies before `from`. */
Span sql_span(const Source *source, const SqlTokens *tokens, SqlRange range);

/* The index after the dotted name, written without spaces, that starts at `index`. */
unsigned sql_path_end(const SqlTokens *tokens, unsigned index);
/* If `smelt.` starts at `index`, the index after the whole reference; else 0. Its segments are at
 * index + 2, index + 4 and so on. A call is a reference that "(" follows. */
unsigned sql_reference_end(const SqlTokens *tokens, unsigned index);
/* Appends that reference's segments, without quotes and with dots between them. */
void sql_append_address(GString *out, const SqlTokens *tokens, SqlRange reference);
/* Appends a list of segments as they are written after "smelt.". */
void sql_append_segments(GString *out, const GPtrArray *segments);

/* Steps through the items, apart by commas, in the bracket at `open`. Start with a zero `item`. */
bool sql_next_item(const SqlTokens *tokens, unsigned open, SqlRange *item);

/* One CTE of a WITH clause. */
typedef struct {
    unsigned name;
    SqlRange body; /* inside its brackets */
} SqlCteBounds;
/* Steps through the CTEs of the WITH at `with`, if that is one. Start with a zero `cte`. */
bool sql_next_cte(const SqlTokens *tokens, unsigned with, SqlCteBounds *cte);

/* Sets each token's starts_table. */
void sql_mark_tables(SqlTokens *tokens);
/* Sets is_variable wherever a lambda or a list comprehension declares or uses a variable. */
void sql_mark_variables(SqlTokens *tokens);
/* Whether the token, coming after a table, gives it an alias. */
bool sql_is_alias(const SqlTokens *tokens, unsigned index);
/* Whether the token is a word that opens a query. */
bool sql_starts_query(const SqlTokens *tokens, unsigned index);
/* Whether the word at `index` stands for a value, and is not an alias, a type, a label, a field
 * or the name of a function. */
bool sql_is_operand(const SqlTokens *tokens, unsigned index);
/* Whether a range keeps its meaning without brackets round it: a literal, a name or a call. */
bool sql_is_atom(const SqlTokens *tokens, SqlRange range);
