/* Python's operations on values. Each reports its error to the render and gives FAILED or false. */
#pragma once

#include "jinja/jinja.h"

/* An operator's number is its spelling. */
#define SYMBOL(first, second) ((first) | (second) << 8)

typedef enum {
    OP_ADD = '+',
    OP_SUBTRACT = '-',
    OP_MULTIPLY = '*',
    OP_DIVIDE = '/',
    OP_MODULO = '%',
    OP_CONCAT = '~',
    OP_LESS = '<',
    OP_GREATER = '>',
    OP_FLOOR_DIVIDE = SYMBOL('/', '/'),
    OP_POWER = SYMBOL('*', '*'),
    OP_EQUAL = SYMBOL('=', '='),
    OP_NOT_EQUAL = SYMBOL('!', '='),
    OP_LESS_EQUAL = SYMBOL('<', '='),
    OP_GREATER_EQUAL = SYMBOL('>', '='),
    OP_IN = SYMBOL('i', 'n'),
    OP_NOT_IN = SYMBOL('n', 'i'),
} Operator;

Value value_operate(Render *render, Operator op, Value left, Value right);
/* Sets `order` as strcmp would. */
bool value_order(Render *render, Value left, Value right, int *order);

/* `value.name` and `value[key]`. Each falls back on the other, and then gives an undefined value.
 */
Value value_attribute(Render *render, Value value, Value name);
Value value_item(Render *render, Value value, Value key);
/* Bounds that were left out are None. */
Value value_slice(Render *render, Value value, Value start, Value stop, Value step);

bool value_is_iterable(Value value);
/* What a loop over `value` visits, as a list or a tuple. It may be `value` itself. */
Value value_items(Render *render, Value value);
/* len(), or -1 for a value that has none. */
int64_t value_count(Value value);
/* str() */
Value value_str(Render *render, Value value);
/* set() */
Value value_set(Render *render, Value iterable);
/* json.dumps(). A negative indent means one line. */
Value value_dump_json(Render *render, Value value, bool sort_keys, int64_t indent);
/* PyYAML's safe_dump(). */
Value value_dump_yaml(Render *render, Value value);

/* Reports that `value` is undefined or else that its type cannot do `what`: "be called". */
Value value_refuse(Render *render, Value value, const char *what);
/* Fails unless value_is_bounded. */
bool value_check_bounded(Render *render, Value value);
