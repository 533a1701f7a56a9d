/* Jinja's filters that make numbers. */
#include "jinja/library.h"

#include <errno.h>
#include <math.h>

/* The text without the white space around it and the underscores between its digits. */
static char *bare_number(const char *text) {
    char *bare = g_strstrip(g_strdup(text)), *out = bare;
    for (const char *at = bare; *at; at++)
        if (*at != '_' || at == bare || !g_ascii_isxdigit(at[-1]) || !g_ascii_isxdigit(at[1]))
            *out++ = *at;
    *out = 0;
    return bare;
}

/* float(), or ABSENT. */
static Value read_float(Value value) {
    value = value_plain(value);
    if (value.kind != VALUE_STRING)
        return value_is_number(value) ? value_float(value_real(value)) : ABSENT;
    g_autofree char *text = bare_number(value.text);
    char *end;
    double real = g_ascii_strtod(text, &end);
    return *text && !*end && !strpbrk(text, "xX(") ? value_float(real) : ABSENT;
}

static Value to_float(Call *call) {
    if (call->self.kind == VALUE_UNDEFINED)
        return value_refuse(call->render, call->self, "become a number");
    return value_or(read_float(call->self), value_or(call->args[0], value_float(0)));
}

static Value refuse_large(Render *render) {
    return jinja_fail(render, "the integer does not fit in 64 bits");
}

static Value whole_part(Render *render, double real) {
    return fabs(real) < 0x1p63 ? value_int((int64_t)real) : refuse_large(render);
}

/* int(text, base), or ABSENT. */
static Value read_integer(Render *render, const char *text, int64_t base) {
    g_autofree char *bare = bare_number(text);
    char *digits = bare + (*bare == '-' || *bare == '+'), *end;
    if (digits[0] == '0' && g_ascii_tolower(digits[1]) == (base == 2 ? 'b' : base == 8 ? 'o' : -1))
        digits[1] = '0';
    if (!*digits || base < 2 || base > 36)
        return ABSENT;
    errno = 0;
    int64_t integer = g_ascii_strtoll(bare, &end, (guint)base);
    return *end ? ABSENT : errno == ERANGE ? refuse_large(render) : value_int(integer);
}

static Value to_int(Call *call) {
    Value value = value_or(decimal_truncate(call->self), call->self);
    if (value.kind == VALUE_UNDEFINED)
        return value_refuse(call->render, value, "become a number");
    if (value_is_integer(value))
        return value_int(value.integer);
    if (value.kind == VALUE_STRING) {
        Value integer = read_integer(call->render, value.text, argument_int(call, 1, 10));
        if (value_present(integer))
            return integer;
    }
    Value real = read_float(value);
    if (!value_present(real) || isnan(real.real))
        return value_or(call->args[0], value_int(0));
    return whole_part(call->render, real.real);
}

static Value absolute(Call *call) {
    Value number = value_plain(call->self);
    if (!value_is_number(number))
        return value_refuse(call->render, number, "have an absolute value");
    return value_operate(call->render, OP_MULTIPLY, call->self,
                         value_int(signbit(value_real(number)) ? -1 : 1));
}

/* printf rounds the exact binary value, half to even, which is what Python does. */
static double round_to(double real, int64_t digits) {
    double scale = pow(10, (double)-digits);
    if (digits < 0)
        return isfinite(scale) ? nearbyint(real / scale) * scale : 0;
    g_autofree char *text = g_strdup_printf("%.*f", (int)MIN(digits, 340), real);
    return g_ascii_strtod(text, NULL);
}

static Value round_number(Call *call) {
    const char *method = value_text_or(call->args[1], "common");
    int64_t digits = CLAMP(argument_int(call, 0, 0), -400, 400);
    Value number = value_plain(call->self);
    if (!value_is_number(number))
        return value_refuse(call->render, number, "be rounded");
    double real = value_real(number), scale = pow(10, (double)digits);
    if (strcmp(method, "ceil") == 0 || strcmp(method, "floor") == 0)
        return value_float((*method == 'c' ? ceil : floor)(real * scale) / scale + 0.0);
    if (strcmp(method, "common") != 0)
        return jinja_fail(call->render, "the method must be \"common\", \"ceil\" or \"floor\"");
    if (value_is_integer(call->self))
        return digits >= 0 ? value_int(number.integer)
                           : whole_part(call->render, round_to(real, digits));
    return value_or(decimal_round(call->arena, call->self, digits),
                    value_float(round_to(real, digits)));
}

static Value file_size(Call *call) {
    Value size = read_float(call->self);
    if (!value_present(size))
        return value_refuse(call->render, call->self, "be a size");
    bool binary = value_truth(call->args[0]);
    double base = binary ? 1024 : 1000, scaled = size.real / base;
    if (size.real < base)
        return render_printf(call->render, "%.0f Byte%s", trunc(size.real) + 0.0,
                             size.real == 1 ? "" : "s");
    const char *prefix = binary ? "KMGTPEZY" : "kMGTPEZY";
    for (; scaled >= base && prefix[1]; prefix++)
        scaled /= base;
    return render_printf(call->render, "%.1f %c%sB", scaled, *prefix, binary ? "i" : "");
}

const Native NUMBER_FILTERS[] = {
    {"int", "| default base:i", to_int, 0},
    {"float", "| default", to_float, 0},
    {"abs", "", absolute, 0},
    {"round", "| precision:i method:s", round_number, 0},
    {"filesizeformat", "| binary", file_size, 0},
    {0},
};
