/* Python's two ways to format a string: `%` and str.format. Each reads its own syntax into a Spec.
 */
#include "jinja/library.h"

#include <math.h>

enum { PRECISION_LIMIT = 1000 };

typedef struct {
    gunichar fill;
    char align; /* one of "<>^=", or NUL for the type's own */
    char sign;  /* '+', ' ' or NUL: what stands before a number that is not negative */
    char group; /* ',', '_' or NUL */
    char type;
    bool alternate;
    int64_t width, precision; /* or -1 */
} Spec;

static const Spec PLAIN_SPEC = {.fill = ' ', .width = -1, .precision = -1};

static void append_padded(Render *render, Spec spec, const char *prefix, const char *body) {
    int64_t room = spec.width - (int64_t)strlen(prefix) - string_count(body, strlen(body));
    int64_t before = spec.align == '<' ? 0 : spec.align == '^' ? room / 2 : room;
    char fill[6];
    size_t length = (size_t)g_unichar_to_utf8(spec.fill, fill);
    g_string_append(render->buffer, spec.align == '=' ? prefix : "");
    render_repeat(render, fill, length, before);
    g_string_append(render->buffer, spec.align == '=' ? "" : prefix);
    g_string_append(render->buffer, body);
    render_repeat(render, fill, length, room - before);
}

static Value format_string(Render *render, Spec spec, Value value) {
    TRY(text, value_str(render, value));
    if (spec.precision >= 0)
        text = value_slice(render, text, NONE, value_int(spec.precision), NONE);
    spec.align = spec.align ? spec.align : (char)'<';
    if (!value_failed(text))
        append_padded(render, spec, "", text.text);
    return text;
}

static void append_digits(GString *out, Spec spec, uint64_t magnitude) {
    unsigned base = spec.type == 'b' ? 2 : spec.type == 'o' ? 8 : spec.type == 'd' ? 10 : 16;
    const char *digits = spec.type == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    do
        g_string_prepend_c(out, digits[magnitude % base]);
    while ((magnitude /= base) || (int64_t)out->len < spec.precision);
}

static void append_real(Arena *arena, GString *out, Spec spec, Value value) {
    double magnitude = fabs(value_real(value_plain(value)));
    int precision = spec.precision < 0 ? 6 : (int)spec.precision;
    Value exact = spec.type == 'f' ? decimal_round(arena, value, precision) : ABSENT;
    if (value_present(exact) || (!spec.type && spec.precision < 0)) {
        value_print(out, value_or(exact, value));
        g_string_erase(out, 0, *out->str == '-');
    } else if (spec.type == '%') {
        g_string_append_printf(out, "%.*f%%", precision, magnitude * 100);
    } else {
        const char format[] = {'%', '.', '*', spec.type ? spec.type : (char)'g', 0};
        g_string_append_printf(out, format, precision, magnitude);
        if (!spec.type && strspn(out->str, "0123456789") == out->len)
            g_string_append(out, ".0");
    }
}

static Value format_number(Render *render, Spec spec, Value value) {
    Value number = value_plain(value);
    bool whole = spec.type && strchr("dboxX", spec.type);
    if (!value_is_number(number) || (whole && !value_is_integer(number)))
        return value_refuse(render, value,
                            whole ? "be formatted as an integer" : "be formatted as a number");
    if (spec.type && !whole && !strchr("eEfFgG%", spec.type))
        return jinja_fail(render, "the format has an unknown type");
    if (spec.precision > PRECISION_LIMIT)
        return jinja_fail(render, "the precision is over the limit of %d", PRECISION_LIMIT);
    g_autoptr(GString) body = g_string_new(NULL);
    bool negative = signbit(value_real(number)) && !isnan(value_real(number));
    if (whole)
        append_digits(body, spec, negative ? -(uint64_t)number.integer : (uint64_t)number.integer);
    else
        append_real(render->arena, body, spec, value);
    for (gssize at = (gssize)strspn(body->str, "0123456789") - 3; spec.group && at > 0; at -= 3)
        g_string_insert_c(body, at, spec.group);
    char prefix[4] = {negative ? (char)'-' : spec.sign};
    if (spec.alternate && whole && spec.type != 'd')
        g_strlcat(prefix, (char[]){'0', spec.type, 0}, sizeof prefix);
    append_padded(render, spec, prefix, body->str);
    return value;
}

static Value repr_of(Render *render, Value value) {
    size_t mark = render_mark(render);
    value_repr(render->buffer, value);
    return render_take(render, mark);
}

static int64_t read_count(const char **at) {
    if (!g_ascii_isdigit(**at))
        return -1;
    uint64_t count = g_ascii_strtoull(*at, (char **)at, 10);
    return (int64_t)MIN(count, (uint64_t)INT32_MAX);
}

static bool accept(const char **at, const char *choices, char *found) {
    if (!**at || !strchr(choices, **at))
        return false;
    *found = *(*at)++;
    return true;
}

static void read_width_and_precision(const char **at, Spec *spec) {
    spec->width = read_count(at);
    accept(at, ",_", &spec->group);
    if (**at == '.') {
        ++*at;
        int64_t precision = read_count(at);
        spec->precision = MAX(precision, 0);
    }
}

/* conversion = flag* width? ("." precision)? type */
static Spec read_conversion(const char **at) {
    Spec spec = PLAIN_SPEC;
    spec.align = '>';
    for (char flag; accept(at, "-+ #0", &flag);) {
        spec.alternate |= flag == '#';
        if (flag == '+' || (flag == ' ' && !spec.sign))
            spec.sign = flag;
        else if (flag == '-' || (flag == '0' && spec.align != '<'))
            spec.align = flag == '-' ? '<' : '=';
    }
    read_width_and_precision(at, &spec);
    accept(at, "sradiuoxXeEfFgGc", &spec.type);
    spec.fill = spec.align == '=' && !strchr("srac", spec.type) ? '0' : ' ';
    return spec;
}

static Value convert(Render *render, Spec spec, Value value) {
    if (!spec.type || spec.type == 'c')
        return jinja_fail(render, "the format has a conversion that is not supported");
    if (spec.type == 's')
        return format_string(render, spec, value);
    if (spec.type == 'r' || spec.type == 'a')
        return format_string(render, spec, repr_of(render, value));
    if (strchr("diu", spec.type)) {
        spec.type = 'd';
        if (value_plain(value).kind == VALUE_FLOAT)
            value = filter_apply(render, "int", value, (Arguments){0});
    }
    return value_failed(value) ? FAILED : format_number(render, spec, value);
}

Value format_percent(Render *render, Value format, Value values) {
    Value items = values.kind == VALUE_TUPLE
                      ? values
                      : value_sequence(render->arena, VALUE_TUPLE, &values, 1);
    size_t mark = render_mark(render);
    uint32_t used = 0;
    for (const char *at = format.text; *at && !render_is_full(render);) {
        if (*at != '%' || *++at == '%') {
            g_string_append_c(render->buffer, *at++);
            continue;
        }
        Value value;
        const char *close = *at == '(' ? strchr(at, ')') : NULL;
        if (close) {
            value =
                dict_find(values, value_string(render->arena, at + 1, (size_t)(close - at) - 1));
            at = close + 1;
        } else {
            value = used < items.list->count ? items.list->items[used++] : ABSENT;
        }
        if (!value_present(value))
            return jinja_fail(render, "the format needs a value that is not given");
        if (value_failed(convert(render, read_conversion(&at), value)))
            return FAILED;
    }
    bool may_go_unused =
        values.kind == VALUE_DICT || values.kind == VALUE_LIST || values.kind == VALUE_UNDEFINED;
    if (used < items.list->count && !may_go_unused && !render_is_full(render))
        return jinja_fail(render, "the format does not use all of its values");
    return render_take(render, mark);
}

/* spec = (fill? align)? sign? "#"? "0"? width? group? ("." precision)? type? */
static Value format_field(Render *render, Value value, const char *at) {
    Spec spec = PLAIN_SPEC;
    char flag;
    if (!*at)
        return format_string(render, spec, value);
    if (value.kind == VALUE_OBJECT && native_find(value.object->class->methods, "strftime"))
        return format_string(
            render, spec,
            value_call_method(render, value, "strftime", (Value[]){value_text(at)}, 1));
    const char *second = g_utf8_next_char(at);
    bool has_fill = accept(&second, "<>^=", &spec.align);
    if (has_fill) {
        spec.fill = g_utf8_get_char(at);
        at = second;
    } else {
        accept(&at, "<>^=", &spec.align);
    }
    if (accept(&at, "+- ", &flag) && flag != '-')
        spec.sign = flag;
    spec.alternate = accept(&at, "#", &flag);
    bool zeros = accept(&at, "0", &flag);
    spec.fill = zeros && !has_fill ? '0' : spec.fill;
    read_width_and_precision(&at, &spec);
    spec.type = *at;
    if (*at && at[1])
        return jinja_fail(render, "the format has an unknown type");
    if (value.kind == VALUE_STRING && (!spec.type || spec.type == 's'))
        return format_string(render, spec, value);
    if (!spec.type && value_is_integer(value))
        spec.type = 'd';
    if (!spec.align)
        spec.align = zeros ? '=' : '>';
    return format_number(render, spec, value);
}

static Value read_key(Arena *arena, const char **at, const char *stops) {
    const char *start = *at;
    size_t length = strcspn(start, stops);
    *at += length;
    if (length && strspn(start, "0123456789") == length)
        return value_int(read_count(&start));
    return value_string(arena, start, length);
}

/* field = (INTEGER | NAME)? ("." NAME | "[" key "]")* ("!" ("r" | "s"))? */
static Value read_field(Render *render, const char **at, Arguments arguments, unsigned *next) {
    Value key = read_key(render->arena, at, ".[!:}");
    if (key.kind == VALUE_STRING && !key.length)
        key = value_int((*next)++);
    Value value = key.kind == VALUE_STRING        ? dict_find(arguments.keywords, key)
                  : key.integer < arguments.count ? arguments.items[key.integer]
                                                  : ABSENT;
    if (!value_present(value))
        return jinja_fail(render, "the format needs a value that is not given");
    for (char step; !value_failed(value) && accept(at, ".[", &step);) {
        value = value_item(render, value, read_key(render->arena, at, step == '[' ? "]" : ".[!:}"));
        if (value.kind == VALUE_UNDEFINED)
            return jinja_fail(render, "the format needs a value that is not given");
        accept(at, "]", &step);
    }
    char conversion;
    if (!value_failed(value) && accept(at, "!", &conversion) && accept(at, "rsa", &conversion))
        return conversion == 's' ? value_str(render, value) : repr_of(render, value);
    return value;
}

/* Appends text with its fields filled in. A field's spec is such text too, and ends at "}". */
static Value expand(Render *render, const char **at, Arguments arguments, unsigned *next,
                    bool is_spec) {
    size_t mark = render_mark(render);
    while (**at && !(is_spec && **at == '}') && !render_is_full(render)) {
        char c = *(*at)++, skipped;
        if ((c != '{' && c != '}') || (!is_spec && accept(at, c == '{' ? "{" : "}", &skipped))) {
            g_string_append_c(render->buffer, c);
            continue;
        }
        TRY(value, c == '{' ? read_field(render, at, arguments, next) : NONE);
        TRY(spec, !is_spec && accept(at, ":", &skipped) ? expand(render, at, arguments, next, true)
                                                        : value_text(""));
        if (c == '}' || !accept(at, "}", &skipped))
            return jinja_fail(render, "the format has a brace without a partner");
        if (value_failed(format_field(render, value, spec.text)))
            return FAILED;
    }
    return render_take(render, mark);
}

Value format_braces(Render *render, Value format, Arguments arguments) {
    unsigned next = 0;
    return expand(render, &format.text, arguments, &next, false);
}
