/* Arithmetic and comparison. */
#include "jinja/library.h"

#include <math.h>

static Value refuse_operands(Render *render, Operator op, Value left, Value right) {
    if (left.kind == VALUE_UNDEFINED || right.kind == VALUE_UNDEFINED)
        return value_refuse(render, left.kind == VALUE_UNDEFINED ? left : right, "be an operand");
    const char symbol[] = {(char)(op & 0xFF), (char)(op >> 8), 0};
    return jinja_fail(render, "\"%s\" cannot be applied to %s and %s", symbol,
                      value_type_name(left), value_type_name(right));
}

static bool power_overflows(int64_t base, int64_t exponent, int64_t *result) {
    for (*result = 1; exponent; exponent >>= 1) {
        if (exponent & 1 && __builtin_mul_overflow(*result, base, result))
            return true;
        if (exponent > 1 && __builtin_mul_overflow(base, base, &base))
            return true;
    }
    return false;
}

/* Division rounds down, and a remainder has the divisor's sign. */
static bool integer_overflows(Operator op, int64_t left, int64_t right, int64_t *result) {
    if (op == OP_ADD)
        return __builtin_add_overflow(left, right, result);
    if (op == OP_SUBTRACT)
        return __builtin_sub_overflow(left, right, result);
    if (op == OP_POWER)
        return power_overflows(left, right, result);
    if (op == OP_MULTIPLY || right == -1)
        return __builtin_mul_overflow(op == OP_MODULO ? 0 : left, right, result);
    bool rounded_up = left % right != 0 && (left < 0) != (right < 0);
    *result = op == OP_MODULO ? left % right + (rounded_up ? right : 0) : left / right - rounded_up;
    return false;
}

static double float_result(Operator op, double left, double right) {
    switch (op) {
    case OP_ADD:
        return left + right;
    case OP_SUBTRACT:
        return left - right;
    case OP_MULTIPLY:
        return left * right;
    case OP_DIVIDE:
        return left / right;
    case OP_POWER:
        return pow(left, right);
    default: {
        double rest = fmod(left, right);
        rest = rest == 0 ? copysign(0, right) : (rest < 0) != (right < 0) ? rest + right : rest;
        return op == OP_MODULO ? rest : copysign(round((left - rest) / right), left / right);
    }
    }
}

static Value operate_on_numbers(Render *render, Operator op, Value left, Value right) {
    double x = value_real(left), y = value_real(right);
    bool divides = op == OP_DIVIDE || op == OP_FLOOR_DIVIDE || op == OP_MODULO;
    if ((divides && y == 0) || (op == OP_POWER && x == 0 && y < 0))
        return jinja_fail(render, "division by zero");
    if (left.kind == VALUE_FLOAT || right.kind == VALUE_FLOAT || op == OP_DIVIDE ||
        (op == OP_POWER && y < 0))
        return value_float(float_result(op, x, y));
    int64_t result;
    if (integer_overflows(op, left.integer, right.integer, &result))
        return jinja_fail(render, "the integer does not fit in 64 bits");
    return value_int(result);
}

static Value concatenate(Render *render, Value left, Value right) {
    size_t mark = render_mark(render);
    value_print(render->buffer, left);
    value_print(render->buffer, right);
    return render_take(render, mark);
}

/* `first`, then `times` copies of `then`. */
static Value extend(Render *render, Value first, Value then, int64_t times) {
    times = then.list->count ? MAX(times, 0) : 0;
    if (!render_has_room(render, 2.0 * (first.list->count + (double)times * then.list->count)))
        return FAILED;
    Value result = value_sequence(render->arena, then.kind, first.list->items, first.list->count);
    while (times--)
        ITEMS_EACH (item, then)
            value_append(render->arena, result, *item);
    return result;
}

static Value repeat(Render *render, Value value, int64_t times) {
    if (value_is_sequence(value))
        return extend(render, value_list(render->arena), value, times);
    size_t mark = render_mark(render);
    render_repeat(render, value.text, value.length, times);
    return render_take(render, mark);
}

static bool is_repeatable(Value value) {
    return value.kind == VALUE_STRING || value_is_sequence(value);
}

/* What keys() gives is a list here, and takes part in differences as a set does. */
static bool may_be_set(Value value) {
    return value.kind == VALUE_SET || value.kind == VALUE_LIST;
}

static Value subtract_sets(Render *render, Value left, Value right) {
    TRY(all, value_set(render, left));
    TRY(unwanted, value_set(render, right));
    return set_filter(render->arena, all, unwanted, false);
}

static Value ask_object(Render *render, Value object, Operator op, Value left, Value right) {
    if (object.kind != VALUE_OBJECT || !object.object->class->operate)
        return ABSENT;
    return object.object->class->operate(render, op, left, right);
}

static Value calculate(Render *render, Operator op, Value left, Value right) {
    if (op == OP_MODULO && left.kind == VALUE_STRING)
        return format_percent(render, left, right);
    Value result = ask_object(render, left, op, left, right);
    if (value_present(result) || value_present(result = ask_object(render, right, op, left, right)))
        return result;
    left = value_plain(left);
    right = value_plain(right);
    if (value_is_number(left) && value_is_number(right))
        return operate_on_numbers(render, op, left, right);
    if (op == OP_ADD && left.kind == right.kind && is_repeatable(left))
        return left.kind == VALUE_STRING ? concatenate(render, left, right)
                                         : extend(render, left, right, 1);
    if (op == OP_MULTIPLY && is_repeatable(left) && value_is_integer(right))
        return repeat(render, left, right.integer);
    if (op == OP_MULTIPLY && value_is_integer(left) && is_repeatable(right))
        return repeat(render, right, left.integer);
    if (op == OP_SUBTRACT && may_be_set(left) && may_be_set(right))
        return subtract_sets(render, left, right);
    return refuse_operands(render, op, left, right);
}

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

static bool order_sequences(Render *render, Value left, Value right, int *order) {
    if (!value_check_bounded(render, left))
        return false;
    for (uint32_t i = 0; i < left.list->count && i < right.list->count; i++)
        if (!value_equal(left.list->items[i], right.list->items[i]))
            return value_order(render, left.list->items[i], right.list->items[i], order);
    *order = ORDER(left.list->count, right.list->count);
    return true;
}

bool value_order(Render *render, Value left, Value right, int *order) {
    const Class *class = left.kind == VALUE_OBJECT ? left.object->class : NULL;
    if (class && class->compare && value_as(right, class)) {
        *order = class->compare(left.object, right.object);
        return true;
    }
    left = value_plain(left);
    right = value_plain(right);
    if (value_is_integer(left) && value_is_integer(right))
        *order = ORDER(left.integer, right.integer);
    else if (value_is_number(left) && value_is_number(right))
        *order = ORDER(value_real(left), value_real(right));
    else if (left.kind == VALUE_STRING && right.kind == VALUE_STRING)
        *order = strcmp(left.text, right.text);
    else if (left.kind == right.kind && value_is_sequence(left))
        return order_sequences(render, left, right, order);
    else
        return !value_failed(refuse_operands(render, OP_LESS, left, right));
    return true;
}

static Value compare(Render *render, Operator op, Value left, Value right) {
    int order;
    if (!value_order(render, left, right, &order))
        return FAILED;
    if (order == 0) /* a NaN is neither more, nor less, nor equal */
        return value_bool(op != OP_LESS && op != OP_GREATER && value_equal(left, right));
    return value_bool((order < 0) == (op == OP_LESS || op == OP_LESS_EQUAL));
}

static Value contains(Render *render, Value container, Value item) {
    container = value_plain(container);
    if (container.kind == VALUE_OBJECT && container.object->class->is_mapping) {
        TRY(found, value_item(render, container, item));
        return value_bool(found.kind != VALUE_UNDEFINED);
    }
    if (container.kind == VALUE_DICT || container.kind == VALUE_SET)
        return value_bool(value_present(dict_find(container, item)));
    if (container.kind == VALUE_STRING)
        return item.kind == VALUE_STRING ? value_bool(strstr(container.text, item.text))
                                         : refuse_operands(render, OP_IN, item, container);
    TRY(items, value_items(render, container));
    ITEMS_EACH (candidate, items)
        if (value_equal(*candidate, item))
            return value_bool(true);
    return value_bool(false);
}

Value value_operate(Render *render, Operator op, Value left, Value right) {
    switch (op) {
    case OP_CONCAT:
        return concatenate(render, left, right);
    case OP_EQUAL:
    case OP_NOT_EQUAL:
        return value_bool(value_equal(left, right) == (op == OP_EQUAL));
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_GREATER:
    case OP_GREATER_EQUAL:
        return compare(render, op, left, right);
    case OP_IN:
    case OP_NOT_IN: {
        TRY(found, contains(render, right, left));
        return value_bool(found.integer == (op == OP_IN));
    }
    default:
        return calculate(render, op, left, right);
    }
}
