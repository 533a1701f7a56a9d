/* Jinja's tests: what may follow `is`. */
#include "jinja/library.h"

#define KIND_OF(name) (1 << VALUE_##name)

/* The variant is a set of kinds. */
static Value is_kind(Call *call) {
    bool is_mapping = call->self.kind == VALUE_OBJECT && call->self.object->class->is_mapping;
    ValueKind kind = is_mapping ? VALUE_DICT : value_plain(call->self).kind;
    return value_bool(call->native->variant & 1 << kind);
}

static Value is_exactly(Call *call) {
    return value_bool(call->self.kind == VALUE_BOOL && call->self.integer == call->native->variant);
}

static Value is_callable(Call *call) {
    return value_bool(call->self.kind == VALUE_UNDEFINED ||
                      (call->self.kind == VALUE_OBJECT && call->self.object->class->call));
}

/* The variant is the operator. */
static Value holds(Call *call) {
    return value_operate(call->render, call->native->variant, call->self, call->args[0]);
}

/* The variant is the remainder. */
static Value leaves(Call *call) {
    Value divisor = value_or(call->args[0], value_int(2));
    TRY(rest, value_operate(call->render, OP_MODULO, call->self, divisor));
    return value_bool(value_equal(rest, value_int(call->native->variant)));
}

static Value is_in_case(Call *call) {
    return value_call_method(call->render, value_str(call->render, call->self),
                             call->native->variant ? "isupper" : "islower", NULL, 0);
}

static Value is_same(Call *call) {
    Value left = call->self, right = call->args[0];
    if (left.kind != right.kind)
        return value_bool(false);
    return value_bool(left.kind <= VALUE_STRING ? value_equal(left, right)
                                                : left.object == right.object);
}

static Value is_filter(Call *call) {
    const char *name = value_text_or(call->self, "");
    return value_bool(filter_find(name) || native_find(call->render->host->filters, name));
}

static Value is_test(Call *call) {
    return value_bool(native_find(JINJA_TESTS, value_text_or(call->self, "")));
}

enum {
    NUMBERS = KIND_OF(BOOL) | KIND_OF(INT) | KIND_OF(FLOAT),
    SEQUENCES =
        KIND_OF(UNDEFINED) | KIND_OF(STRING) | KIND_OF(LIST) | KIND_OF(TUPLE) | KIND_OF(DICT),
};

const Native JINJA_TESTS[] = {
    {"none", "", is_kind, KIND_OF(NONE)},
    {"defined", "", is_kind, ~KIND_OF(UNDEFINED)},
    {"undefined", "", is_kind, KIND_OF(UNDEFINED)},
    {"string", "", is_kind, KIND_OF(STRING)},
    {"mapping", "", is_kind, KIND_OF(DICT)},
    {"number", "", is_kind, NUMBERS},
    {"boolean", "", is_kind, KIND_OF(BOOL)},
    {"integer", "", is_kind, KIND_OF(INT)},
    {"float", "", is_kind, KIND_OF(FLOAT)},
    {"sequence", "", is_kind, SEQUENCES},
    {"iterable", "", is_kind, SEQUENCES | KIND_OF(SET)},
    {"escaped", "", is_kind, 0},
    {"true", "", is_exactly, true},
    {"false", "", is_exactly, false},
    {"callable", "", is_callable, 0},
    {"sameas", "other", is_same, 0},
    {"even", "", leaves, 0},
    {"odd", "", leaves, 1},
    {"divisibleby", "num", leaves, 0},
    {"lower", "", is_in_case, false},
    {"upper", "", is_in_case, true},
    {"filter", "", is_filter, 0},
    {"test", "", is_test, 0},
    {"in", "seq", holds, OP_IN},
    {"==", "other", holds, OP_EQUAL},
    {"eq", "other", holds, OP_EQUAL},
    {"equalto", "other", holds, OP_EQUAL},
    {"!=", "other", holds, OP_NOT_EQUAL},
    {"ne", "other", holds, OP_NOT_EQUAL},
    {"<", "other", holds, OP_LESS},
    {"lt", "other", holds, OP_LESS},
    {"lessthan", "other", holds, OP_LESS},
    {"<=", "other", holds, OP_LESS_EQUAL},
    {"le", "other", holds, OP_LESS_EQUAL},
    {">", "other", holds, OP_GREATER},
    {"gt", "other", holds, OP_GREATER},
    {"greaterthan", "other", holds, OP_GREATER},
    {">=", "other", holds, OP_GREATER_EQUAL},
    {"ge", "other", holds, OP_GREATER_EQUAL},
    {0},
};
