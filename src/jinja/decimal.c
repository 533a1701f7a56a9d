/* Python's Decimal, as far as the results of queries need it: a number prints with all of its
 * digits, and sums, differences and products are exact. The rest is done in floating point. */
#include "base/batch.h"
#include "jinja/library.h"
#include "jinja/modules.h"

enum { QUOTIENT_DIGITS = 28 }; /* Python's default precision */

typedef struct {
    Object object;
    Int128 digits; /* the number without its point */
    int scale;     /* from 0 to DECIMAL_DIGIT_LIMIT */
} Decimal;

static const Class DECIMAL;

static Int128 power_of_ten(int exponent) {
    Int128 power = 1;
    while (exponent--)
        power *= 10;
    return power;
}

static Int128 magnitude(Int128 number) {
    return number < 0 ? -number : number;
}

/* ABSENT if the number has too many digits. */
static Value decimal_new(Arena *arena, Int128 digits, int scale) {
    Int128 limit = power_of_ten(DECIMAL_DIGIT_LIMIT);
    if (scale > DECIMAL_DIGIT_LIMIT || digits >= limit || digits <= -limit)
        return ABSENT;
    Decimal *decimal = arena_create(arena, Decimal);
    *decimal = (Decimal){{&DECIMAL}, digits, scale};
    return value_object(decimal);
}

Value decimal_parse(Arena *arena, const char *text) {
    const char *point = strchr(text, '.'), *end = text + strcspn(text, "e");
    Int128 exponent = *end ? g_ascii_strtoll(end + 1, NULL, 10) : 0;
    Int128 scale = (point ? end - point - 1 : 0) - exponent;
    if (scale < 0 || scale > DECIMAL_DIGIT_LIMIT)
        return ABSENT;
    Int128 digits = 0;
    for (const char *at = text + (*text == '-'); at < end; at++)
        if (at != point && (!g_ascii_isdigit(*at) || __builtin_mul_overflow(digits, 10, &digits) ||
                            __builtin_add_overflow(digits, *at - '0', &digits)))
            return ABSENT;
    return decimal_new(arena, *text == '-' ? -digits : digits, (int)scale);
}

static void decimal_print(GString *out, const void *self, bool repr) {
    const Decimal *decimal = self;
    g_string_append(out, repr ? "Decimal('" : "");
    g_string_append(out, decimal->digits < 0 ? "-" : "");
    gssize start = (gssize)out->len;
    Int128 rest = magnitude(decimal->digits);
    for (int place = 0; rest || place <= decimal->scale; place++, rest /= 10) {
        if (place && place == decimal->scale)
            g_string_insert_c(out, start, '.');
        g_string_insert_c(out, start, (char)('0' + rest % 10));
    }
    g_string_append(out, repr ? "')" : "");
}

static Value decimal_plain(const void *self) {
    g_autoptr(GString) text = g_string_new(NULL);
    decimal_print(text, self, false);
    return value_float(g_ascii_strtod(text->str, NULL));
}

static bool rescale(Decimal *decimal, int scale) {
    int added = scale - decimal->scale;
    decimal->scale = scale;
    return !__builtin_mul_overflow(decimal->digits, power_of_ten(added), &decimal->digits);
}

static bool align(Decimal *left, Decimal *right) {
    int scale = MAX(left->scale, right->scale);
    return rescale(left, scale) && rescale(right, scale);
}

static int decimal_compare(const void *self, const void *other) {
    Decimal left = *(const Decimal *)self, right = *(const Decimal *)other;
    if (!align(&left, &right))
        return decimal_plain(self).real < decimal_plain(other).real ? -1 : 1;
    return (left.digits > right.digits) - (left.digits < right.digits);
}

/* Whether a quotient that leaves `rest` of `divisor` is rounded away from zero, half to even. */
static bool rounds_away(Int128 quotient, Int128 rest, Int128 divisor) {
    return rest > divisor - rest || (rest == divisor - rest && quotient % 2 != 0);
}

static Value divide(Arena *arena, Decimal left, Decimal right) {
    int ideal_scale = left.scale - right.scale, scale = 0;
    if (!right.digits || !align(&left, &right))
        return ABSENT;
    Int128 divisor = magnitude(right.digits);
    Int128 quotient = magnitude(left.digits) / divisor, rest = magnitude(left.digits) % divisor;
    for (; (rest || scale < ideal_scale) && quotient < power_of_ten(QUOTIENT_DIGITS - 1); scale++) {
        if (__builtin_mul_overflow(rest, 10, &rest))
            return ABSENT;
        quotient = quotient * 10 + rest / divisor;
        rest %= divisor;
    }
    quotient += rounds_away(quotient, rest, divisor);
    return decimal_new(arena, (left.digits < 0) != (right.digits < 0) ? -quotient : quotient,
                       scale);
}

static bool read_operand(Value value, Decimal *out) {
    const Decimal *decimal = value_as(value, &DECIMAL);
    if (decimal || value_is_integer(value))
        *out = decimal ? *decimal : (Decimal){.digits = value.integer};
    return decimal || value_is_integer(value);
}

static Value decimal_operate(Render *render, Operator op, Value left, Value right) {
    Decimal x, y;
    Int128 digits;
    if (!read_operand(left, &x) || !read_operand(right, &y))
        return ABSENT;
    if (op == OP_DIVIDE)
        return divide(render->arena, x, y);
    if (op == OP_MULTIPLY && !__builtin_mul_overflow(x.digits, y.digits, &digits))
        return decimal_new(render->arena, digits, x.scale + y.scale);
    if ((op == OP_ADD || op == OP_SUBTRACT) && align(&x, &y) &&
        !__builtin_add_overflow(x.digits, op == OP_ADD ? y.digits : -y.digits, &digits))
        return decimal_new(render->arena, digits, x.scale);
    return ABSENT;
}

Value decimal_round(Arena *arena, Value value, int64_t digits) {
    if (!value_as(value, &DECIMAL) || digits < 0 || digits > DECIMAL_DIGIT_LIMIT)
        return ABSENT;
    Decimal decimal = *(const Decimal *)value.object;
    if (digits >= decimal.scale)
        return rescale(&decimal, (int)digits) ? decimal_new(arena, decimal.digits, decimal.scale)
                                              : ABSENT;
    Int128 unit = power_of_ten(decimal.scale - (int)digits),
           whole = magnitude(decimal.digits) / unit;
    whole += rounds_away(whole, magnitude(decimal.digits) % unit, unit);
    return decimal_new(arena, decimal.digits < 0 ? -whole : whole, (int)digits);
}

Value decimal_truncate(Value value) {
    const Decimal *decimal = value_as(value, &DECIMAL);
    Int128 whole = decimal ? decimal->digits / power_of_ten(decimal->scale) : 0;
    return decimal && magnitude(whole) <= INT64_MAX ? value_int((int64_t)whole) : ABSENT;
}

static const Class DECIMAL = {"Decimal", .plain = decimal_plain, .print = decimal_print,
                              .compare = decimal_compare, .operate = decimal_operate};
