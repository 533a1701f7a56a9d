/* Jinja's filters that make text. */
#include "jinja/library.h"

static Value call_method(Render *render, const char *name, Value value, Value *args,
                         unsigned count) {
    return value_call_method(render, value_str(render, value), name, args, count);
}

static Value change_case(Call *call) {
    TRY(text, value_str(call->render, call->self));
    return string_change_case(call->arena, text, call->native->variant);
}

static Value capitalize(Call *call) {
    return call_method(call->render, "capitalize", call->self, NULL, 0);
}

static Value trim(Call *call) {
    return call_method(call->render, "strip", call->self, call->args, 1);
}

static Value center(Call *call) {
    return call_method(call->render, "center", call->self,
                       (Value[]){value_int(argument_int(call, 0, 80))}, 1);
}

static Value replace(Call *call) {
    TRY(old, value_str(call->render, call->args[0]));
    TRY(new, value_str(call->render, call->args[1]));
    return call_method(call->render, "replace", call->self, (Value[]){old, new, call->args[2]}, 3);
}

static Value string(Call *call) {
    return value_str(call->render, call->self);
}

static Value pretty_print(Call *call) {
    size_t mark = render_mark(call->render);
    value_repr(call->render->buffer, call->self);
    return render_take(call->render, mark);
}

static Value format(Call *call) {
    TRY(text, value_str(call->render, call->self));
    Value items = value_sequence(call->arena, VALUE_TUPLE, call->rest.items, call->rest.count);
    return format_percent(call->render, text, value_or(call->rest.keywords, items));
}

/* Unlike str.title, a word starts only after white space, a hyphen or an opening bracket. */
static Value title(Call *call) {
    TRY(text, value_str(call->render, call->self));
    size_t mark = render_mark(call->render);
    bool starts = true;
    for (const char *at = text.text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(call->render->buffer,
                                starts ? g_unichar_toupper(c) : g_unichar_tolower(c));
        starts = character_is_space(c) || strchr("-({[<", *at);
    }
    return render_take(call->render, mark);
}

static Value indent(Call *call) {
    Render *render = call->render;
    if (call->self.kind != VALUE_STRING)
        return value_refuse(render, call->self, "be indented");
    Value width = value_or(call->args[0], value_int(4));
    TRY(margin, width.kind == VALUE_STRING
                    ? width
                    : value_operate(render, OP_MULTIPLY, value_text(" "), width));
    TRY(lines,
        call_method(render, "splitlines", render_printf(render, "%s\n", call->self.text), NULL, 0));
    size_t mark = render_mark(render);
    ITEMS_EACH (line, lines) {
        bool first = line == lines.list->items;
        g_string_append(render->buffer, first ? "" : "\n");
        if (first ? value_truth(call->args[1]) : line->length || value_truth(call->args[2]))
            value_print(render->buffer, margin);
        value_print(render->buffer, *line);
    }
    return render_take(render, mark);
}

static Value truncate_text(Call *call) {
    Value end = value_or(call->args[2], value_text("..."));
    int64_t length = argument_int(call, 0, 255), leeway = argument_int(call, 3, 5);
    if (length < value_count(end) || leeway < 0)
        return jinja_fail(call->render, "\"truncate\" has no room for its ending");
    if (value_count(call->self) >= 0 && value_count(call->self) - leeway <= length)
        return call->self;
    if (call->self.kind != VALUE_STRING)
        return value_refuse(call->render, call->self, "be truncated");
    const char *text = call->self.text,
               *cut = g_utf8_offset_to_pointer(text, length - value_count(end));
    const char *space =
        value_truth(call->args[1]) ? NULL : memrchr(text, ' ', (size_t)(cut - text));
    return render_printf(call->render, "%.*s%s", (int)((space ? space : cut) - text), text,
                         end.text);
}

static Value word_count(Call *call) {
    TRY(text, value_str(call->render, call->self));
    int64_t count = 0;
    bool inside = false;
    for (const char *at = text.text; *at; at = g_utf8_next_char(at)) {
        bool letter = *at == '_' || g_unichar_isalnum(g_utf8_get_char(at));
        count += letter && !inside;
        inside = letter;
    }
    return value_int(count);
}

/* Where the line that starts at `text` ends: after the last word that fits, or within a word that
 * no line could hold. */
static const char *wrap_point(const char *text, int64_t width, bool break_words) {
    const char *limit = text;
    for (int64_t i = 0; i < width && *limit; i++)
        limit = g_utf8_next_char(limit);
    const char *word = limit, *end = limit + strcspn(limit, " ");
    if (end == limit)
        return limit;
    while (word > text && word[-1] != ' ')
        word--;
    if (break_words && string_count(word, (size_t)(end - word)) > width)
        return limit;
    return word > text ? word : end;
}

static Value word_wrap(Call *call) {
    int64_t width = argument_int(call, 0, 79);
    if (width < 1)
        return jinja_fail(call->render, "the width must be positive");
    TRY(lines, call_method(call->render, "splitlines", call->self, NULL, 0));
    size_t mark = render_mark(call->render);
    Value separator = ABSENT;
    ITEMS_EACH (line, lines) {
        const char *at = line->text;
        do {
            const char *next = wrap_point(at, width, argument_bool(call, 1, true)), *end = next;
            while (end > at && end[-1] == ' ')
                end--;
            value_print(call->render->buffer, separator);
            g_string_append_len(call->render->buffer, at, end - at);
            separator = value_or(call->args[2], value_text("\n"));
            at = next + strspn(next, " ");
        } while (*at);
    }
    return render_take(call->render, mark);
}

/* Replaces each of `characters` by its counterpart in `replacements`. */
static Value translate(Render *render, Value value, const char *characters,
                       const char *const *replacements) {
    TRY(text, value_str(render, value));
    size_t mark = render_mark(render);
    for (const char *at = text.text; *at; at++) {
        const char *found = strchr(characters, *at);
        if (found)
            g_string_append(render->buffer, replacements[found - characters]);
        else
            g_string_append_c(render->buffer, *at);
    }
    return render_take(render, mark);
}

static const char MARKUP[] = "<>'\"&";
static const char *const ENTITIES[] = {"&lt;", "&gt;", "&#39;", "&#34;", "&amp;"};

static Value escape(Call *call) {
    return translate(call->render, call->self, MARKUP, ENTITIES);
}

static Value to_json(Call *call) {
    static const char *const ESCAPES[] = {"\\u003c", "\\u003e", "\\u0026", "\\u0027"};
    Value json = value_dump_json(call->render, call->self, true, argument_int(call, 0, -1));
    return translate(call->render, json, "<>&'", ESCAPES);
}

static Value strip_tags(Call *call) {
    Render *render = call->render;
    TRY(text, value_str(render, call->self));
    size_t mark = render_mark(render);
    const char *at = text.text;
    for (const char *open, *close; (open = strchr(at, '<')); at = strchr(close, '>') + 1) {
        if (!(close = strstr(open, g_str_has_prefix(open, "<!--") ? "-->" : ">")))
            break;
        g_string_append_len(render->buffer, at, open - at);
    }
    g_string_append(render->buffer, at);
    TRY(words, call_method(render, "split", render_take(render, mark), NULL, 0));
    text = call_method(render, "join", value_text(" "), &words, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(ENTITIES); i++) {
        Value pair[] = {value_text(ENTITIES[i]), value_string(call->arena, &MARKUP[i], 1)};
        text = call_method(render, "replace", text, pair, 2);
    }
    return text;
}

static Value xml_attributes(Call *call) {
    if (call->self.kind != VALUE_DICT)
        return value_refuse(call->render, call->self, "become XML attributes");
    size_t mark = render_mark(call->render);
    bool space = argument_bool(call, 0, true);
    ENTRIES_EACH (entry, call->self) {
        if (value_is_nothing(entry->value))
            continue;
        if (strpbrk(value_text_or(entry->key, ""), " \t\n\r\f\v/>="))
            return jinja_fail(call->render, "\"%s\" cannot name an attribute", entry->key.text);
        TRY(key, translate(call->render, entry->key, MARKUP, ENTITIES));
        TRY(value, translate(call->render, entry->value, MARKUP, ENTITIES));
        g_string_append_printf(call->render->buffer, "%s%s=\"%s\"", space ? " " : "", key.text,
                               value.text);
        space = true;
    }
    return render_take(call->render, mark);
}

static Value url_quote(Render *render, Value value, bool in_query) {
    TRY(text, value_str(render, value));
    g_autofree char *quoted = g_uri_escape_string(text.text, in_query ? " " : "/", false);
    return render_printf(render, "%s", g_strdelimit(quoted, " ", '+'));
}

static Value url_encode(Call *call) {
    if (call->self.kind == VALUE_STRING || !value_is_iterable(call->self))
        return url_quote(call->render, call->self, false);
    TRY(query,
        dict_fill(call->render, value_dict(call->arena), (Arguments){&call->self, 1, ABSENT}));
    size_t mark = render_mark(call->render);
    ENTRIES_EACH (entry, query) {
        TRY(key, url_quote(call->render, entry->key, true));
        TRY(value, url_quote(call->render, entry->value, true));
        g_string_append_printf(call->render->buffer, "%s%s=%s",
                               entry == query.dict->entries ? "" : "&", key.text, value.text);
    }
    return render_take(call->render, mark);
}

const Native TEXT_FILTERS[] = {
    {"lower", "", change_case, false},
    {"upper", "", change_case, true},
    {"trim", "| chars:s", trim, 0},
    {"replace", "old new | count:i", replace, 0},
    {"string", "", string, 0},
    {"safe", "", string, 0},
    {"capitalize", "", capitalize, 0},
    {"center", "| width:i", center, 0},
    {"format", "*", format, 0},
    {"title", "", title, 0},
    {"indent", "| width first blank", indent, 0},
    {"truncate", "| length:i killwords end:s leeway:i", truncate_text, 0},
    {"wordcount", "", word_count, 0},
    {"wordwrap", "| width:i break_long_words wrapstring:s break_on_hyphens", word_wrap, 0},
    {"pprint", "", pretty_print, 0},
    {"e", "", escape, 0},
    {"escape", "", escape, 0},
    {"forceescape", "", escape, 0},
    {"tojson", "| indent:i", to_json, 0},
    {"striptags", "", strip_tags, 0},
    {"xmlattr", "| autospace", xml_attributes, 0},
    {"urlencode", "", url_encode, 0},
    {0},
};
