/* The functions that come with the language, and what their files share. */
#pragma once

#include "jinja/object.h"

extern const Native STRING_METHODS[], LIST_METHODS[], TUPLE_METHODS[], DICT_METHODS[],
    SET_METHODS[];
extern const Native TEXT_FILTERS[], NUMBER_FILTERS[], LIST_FILTERS[], JINJA_TESTS[],
    JINJA_GLOBALS[];

/* NULL if Jinja has no such filter. */
const Native *filter_find(const char *name);
/* Apply a filter, Jinja's or the host's, and a test, by name. */
Value filter_apply(Render *render, const char *name, Value value, Arguments arguments);
Value test_apply(Render *render, const char *name, Value value, Arguments arguments);

/* Sets an attribute of a namespace(). False for any other value. */
bool namespace_set(Arena *arena, Value namespace, Value name, Value value);
/* An attribute, only to be given to namespace_extend; or ABSENT. */
Value namespace_peek(Value namespace, Value name);
/* Sets an attribute to the string `start`, which namespace_peek gave, and then `more`. A string
 * that nothing else has read grows in place, so a loop that builds one takes linear memory. */
Value namespace_extend(Render *render, Value namespace, Value name, Value start, Value more);
/* dict(*arguments), added to `dict`, which is returned. */
Value dict_fill(Render *render, Value dict, Arguments arguments);
/* A list of (key, value) tuples. */
Value dict_pairs(Arena *arena, Value dict);
/* Sorts a list in place, stably, by the items of the list `keys`. Returns the list. */
Value list_sort(Render *render, Value list, Value keys, bool reverse);
void list_reverse(Value list);
/* The items of `left` that are, or are not, in the set `right`. */
Value set_filter(Arena *arena, Value left, Value right, bool inside);

/* `format % values` and `format.format(*arguments)`. */
Value format_percent(Render *render, Value format, Value values);
Value format_braces(Render *render, Value format, Arguments arguments);

/* Strings are indexed by character. */
int64_t string_count(const char *text, size_t length);
/* Python's white space. */
bool character_is_space(gunichar character);
Value string_change_case(Arena *arena, Value string, bool upper);
Value string_make_translation(Call *call);
Value string_translate(Call *call);

/* Rounds a decimal, half to even, to `digits` places. ABSENT for any other value. */
Value decimal_round(Arena *arena, Value value, int64_t digits);
/* The whole part of a decimal. ABSENT if that is too large, and for any other value. */
Value decimal_truncate(Value value);
