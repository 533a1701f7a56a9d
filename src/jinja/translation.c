/* str.maketrans and str.translate. A table maps the number of a character to another number, to a
 * string, or to None. */
#include "jinja/library.h"

Value string_make_translation(Call *call) {
    Value table = value_dict(call->arena), from = call->args[0];
    const char *to = value_text_or(call->args[1], NULL);
    if (to ? value_count(from) != value_count(call->args[1]) : from.kind != VALUE_DICT)
        return jinja_fail(call->render, "\"maketrans\" needs a dict, or two strings of one length");
    TRY(keys, value_items(call->render, from));
    ITEMS_EACH (key, keys) {
        dict_put(call->arena, table,
                 key->kind == VALUE_STRING ? value_int(g_utf8_get_char(key->text)) : *key,
                 to ? value_int(g_utf8_get_char(to)) : dict_find(from, *key));
        to = to ? g_utf8_next_char(to) : NULL;
    }
    for (const char *at = value_text_or(call->args[2], ""); *at; at = g_utf8_next_char(at))
        dict_put(call->arena, table, value_int(g_utf8_get_char(at)), NONE);
    return table;
}

static bool is_character(Value number) {
    return number.kind == VALUE_INT && number.integer > 0 && number.integer <= UINT32_MAX &&
           g_unichar_validate((gunichar)number.integer);
}

Value string_translate(Call *call) {
    Render *render = call->render;
    size_t mark = render_mark(render);
    for (const char *at = call->self.text; *at && !render_is_full(render);
         at = g_utf8_next_char(at)) {
        Value from = value_int(g_utf8_get_char(at));
        Value to = value_or(dict_find(call->args[0], from), from);
        if (is_character(to))
            g_string_append_unichar(render->buffer, (gunichar)to.integer);
        else if (to.kind == VALUE_STRING)
            g_string_append(render->buffer, to.text);
        else if (to.kind != VALUE_NONE)
            return value_refuse(render, to, "stand for a character");
    }
    return render_take(render, mark);
}
