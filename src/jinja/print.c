/* Values as text: Python's str(), repr() and json.dumps(). */
#include "jinja/library.h"

#include <inttypes.h>
#include <math.h>

/* The fewest digits that read back as the same number, laid out as Python lays them out. */
static void print_float(GString *out, double real) {
    if (!isfinite(real)) {
        g_string_append(out, isnan(real) ? "nan" : real < 0 ? "-inf" : "inf");
        return;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    int decimals = -1;
    do
        g_snprintf(text, sizeof text, "%.*e", ++decimals, real);
    while (g_ascii_strtod(text, NULL) != real);
    int exponent = (int)g_ascii_strtoll(strchr(text, 'e') + 1, NULL, 10);
    if (exponent < -4 || exponent >= 16)
        g_string_append(out, text);
    else
        g_string_append_printf(out, "%.*f", MAX(decimals - exponent, 1), real);
}

static void print_integer(GString *out, int64_t integer) {
    char text[24];
    g_string_append_len(out, text, g_snprintf(text, sizeof text, "%" PRId64, integer));
}

/* Appends the one-letter escape for `character` if `escaped` lists it. */
static bool print_escape(GString *out, gunichar character, const char *escaped,
                         const char *letters) {
    const char *found = character < 128 ? strchr(escaped, (int)character) : NULL;
    if (found)
        g_string_append_c(g_string_append_c(out, '\\'), letters[found - escaped]);
    return found;
}

static void print_quoted(GString *out, const char *text) {
    const char *quote = strchr(text, '\'') && !strchr(text, '"') ? "\"" : "'";
    g_string_append(out, quote);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (print_escape(out, c, "\\\n\r\t", "\\nrt") || print_escape(out, c, quote, quote))
            continue;
        if (c == ' ' || (g_unichar_isprint(c) && !g_unichar_isspace(c)))
            g_string_append_unichar(out, c);
        else
            g_string_append_printf(out, c < 256 ? "\\x%02x" : c < 65536 ? "\\u%04x" : "\\U%08x", c);
    }
    g_string_append(out, quote);
}

static void print_object(GString *out, const Object *object, bool repr) {
    if (object->class->print)
        object->class->print(out, object, repr);
    else
        g_string_append_printf(out, "<%s>", object->class->name);
}

static void print_repr(GString *out, Value value, unsigned depth);

static void print_sequence(GString *out, Value sequence, unsigned depth) {
    bool tuple = sequence.kind == VALUE_TUPLE;
    g_string_append_c(out, tuple ? '(' : '[');
    for (uint32_t i = 0; i < sequence.list->count && out->len <= JINJA_TEXT_LIMIT; i++) {
        g_string_append(out, i ? ", " : "");
        print_repr(out, sequence.list->items[i], depth);
    }
    g_string_append(out, !tuple ? "]" : sequence.list->count == 1 ? ",)" : ")");
}

static void print_entries(GString *out, Value dict, unsigned depth) {
    bool empty_set = dict.kind == VALUE_SET && !dict.dict->count;
    g_string_append(out, empty_set ? "set(" : "{");
    for (uint32_t i = 0; i < dict.dict->count && out->len <= JINJA_TEXT_LIMIT; i++) {
        g_string_append(out, i ? ", " : "");
        print_repr(out, dict.dict->entries[i].key, depth);
        if (dict.kind == VALUE_DICT)
            print_repr(g_string_append(out, ": "), dict.dict->entries[i].value, depth);
    }
    g_string_append_c(out, empty_set ? ')' : '}');
}

static void print_repr(GString *out, Value value, unsigned depth) {
    if (value.kind == VALUE_OBJECT && !value.object->class->print)
        value = value_plain(value);
    if (depth > VALUE_DEPTH_LIMIT)
        g_string_append(out, "...");
    else if (value.kind == VALUE_OBJECT)
        print_object(out, value.object, true);
    else if (value.kind >= VALUE_DICT)
        print_entries(out, value, depth + 1);
    else if (value_is_sequence(value))
        print_sequence(out, value, depth + 1);
    else if (value.kind == VALUE_STRING)
        print_quoted(out, value.text);
    else if (value.kind == VALUE_FLOAT)
        print_float(out, value.real);
    else if (value.kind == VALUE_INT)
        print_integer(out, value.integer);
    else if (value.kind == VALUE_BOOL)
        g_string_append(out, value.integer ? "True" : "False");
    else
        g_string_append(out, value.kind == VALUE_NONE ? "None" : "Undefined");
}

void value_repr(GString *out, Value value) {
    print_repr(out, value, 0);
}

void value_print(GString *out, Value value) {
    if (out->len > JINJA_TEXT_LIMIT)
        return;
    if (value.kind == VALUE_STRING)
        g_string_append_len(out, value.text, value.length);
    else if (value.kind == VALUE_OBJECT && value.object->class->print)
        print_object(out, value.object, false);
    else if (value.kind >= VALUE_NONE)
        value_repr(out, value);
}

Value value_str(Render *render, Value value) {
    if (value.kind == VALUE_STRING || value_failed(value))
        return value;
    size_t mark = render_mark(render);
    value_print(render->buffer, value);
    return render_take(render, mark);
}

/* jansson is no use here: templates put this text into SQL and hash it, so every space, escape and
 * digit has to be Python's. */
typedef struct {
    Render *render;
    bool sort_keys;
    int64_t indent;
} Dumper;

static void dump_string(GString *out, const char *text) {
    g_string_append_c(out, '"');
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (print_escape(out, c, "\"\\\n\r\t\b\f", "\"\\nrtbf"))
            continue;
        if (c >= ' ' && c <= '~')
            g_string_append_c(out, (char)c);
        else if (c < 0x10000)
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_printf(out, "\\u%04x\\u%04x", 0xD7C0 + (c >> 10), 0xDC00 + (c & 1023));
    }
    g_string_append_c(out, '"');
}

static void dump_break(const Dumper *dumper, bool comma, int64_t depth) {
    g_string_append(dumper->render->buffer, !comma ? "" : dumper->indent < 0 ? ", " : ",");
    if (dumper->indent >= 0) {
        g_string_append_c(dumper->render->buffer, '\n');
        render_repeat(dumper->render, " ", 1, MIN(dumper->indent, JINJA_TEXT_LIMIT) * depth);
    }
}

static bool dump(const Dumper *dumper, Value value, int64_t depth);

static bool dump_key(const Dumper *dumper, Value key) {
    const char *quote = key.kind == VALUE_STRING ? "" : "\"";
    g_string_append(dumper->render->buffer, quote);
    bool dumped = dump(dumper, key, 0);
    g_string_append(g_string_append(dumper->render->buffer, quote), ": ");
    return dumped;
}

static bool dump_container(const Dumper *dumper, Value value, int64_t depth) {
    Render *render = dumper->render;
    bool dict = value.kind == VALUE_DICT;
    Value items = value_items(render, value);
    if (dict && dumper->sort_keys && !value_failed(items))
        items = list_sort(render, items, items, false);
    if (value_failed(items))
        return false;
    g_string_append_c(render->buffer, dict ? '{' : '[');
    for (uint32_t i = 0; i < items.list->count && !render_is_full(render); i++) {
        Value item = items.list->items[i];
        dump_break(dumper, i > 0, depth + 1);
        if (dict && !dump_key(dumper, item))
            return false;
        if (!dump(dumper, dict ? dict_find(value, item) : item, depth + 1))
            return false;
    }
    if (items.list->count)
        dump_break(dumper, false, depth);
    g_string_append_c(render->buffer, dict ? '}' : ']');
    return true;
}

static bool dump(const Dumper *dumper, Value value, int64_t depth) {
    GString *out = dumper->render->buffer;
    value = value_plain(value);
    if (value_is_sequence(value) || value.kind == VALUE_DICT)
        return dump_container(dumper, value, depth);
    if (value.kind == VALUE_STRING)
        dump_string(out, value.text);
    else if (value.kind == VALUE_NONE || value.kind == VALUE_BOOL)
        g_string_append(out, value.kind == VALUE_NONE ? "null" : value.integer ? "true" : "false");
    else if (value.kind == VALUE_FLOAT && !isfinite(value.real))
        g_string_append(out, isnan(value.real) ? "NaN" : value.real < 0 ? "-Infinity" : "Infinity");
    else if (value_is_number(value))
        value_repr(out, value);
    else
        return !value_failed(value_refuse(dumper->render, value, "be written as JSON"));
    return true;
}

Value value_dump_json(Render *render, Value value, bool sort_keys, int64_t indent) {
    size_t mark = render_mark(render);
    if (!value_check_bounded(render, value) ||
        !dump(&(Dumper){render, sort_keys, indent}, value, 0))
        return FAILED;
    return render_take(render, mark);
}
