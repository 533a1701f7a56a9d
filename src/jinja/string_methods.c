/* The methods of Python's str. */
#include "jinja/library.h"

enum { LEFT = 1, RIGHT = 2, STRICT = 4 };

int64_t string_count(const char *text, size_t length) {
    int64_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += (text[i] & 0xC0) != 0x80;
    return count;
}

bool character_is_space(gunichar character) {
    if (character < 128)
        return (character >= '\t' && character <= '\r') || (character >= 0x1C && character <= ' ');
    return character == 0x85 || g_unichar_isspace(character);
}

static Value substring(const Call *call, const char *start, const char *end) {
    return value_string(call->arena, start, (size_t)(end - start));
}

static const char *end_of(Value string) {
    return string.text + string.length;
}

Value string_change_case(Arena *arena, Value string, bool upper) {
    if (!g_str_is_ascii(string.text)) {
        g_autofree char *changed = (upper ? g_utf8_strup : g_utf8_strdown)(string.text, -1);
        return value_string(arena, changed, strlen(changed));
    }
    Value copy = value_string(arena, string.text, string.length);
    for (char *at = (char *)copy.text; *at; at++)
        *at = (upper ? g_ascii_toupper : g_ascii_tolower)(*at);
    return copy;
}

static Value change_case(Call *call) {
    return string_change_case(call->arena, call->self, call->native->variant);
}

static bool is_cased(gunichar c) {
    return g_unichar_isupper(c) || g_unichar_islower(c) || g_unichar_istitle(c);
}

enum { CAPITALIZE, TITLE, SWAPCASE };

static Value recase(Call *call) {
    size_t mark = render_mark(call->render);
    int style = call->native->variant;
    gunichar before = 0;
    for (const char *at = call->self.text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool upper = style == CAPITALIZE ? !before
                     : style == TITLE    ? !is_cased(before)
                                         : g_unichar_islower(c);
        g_string_append_unichar(call->render->buffer,
                                upper ? g_unichar_toupper(c) : g_unichar_tolower(c));
        before = c;
    }
    return render_take(call->render, mark);
}

static bool is_stripped(const char *at, Value characters) {
    gunichar c = g_utf8_get_char(at);
    return value_present(characters) ? g_utf8_strchr(characters.text, -1, c) != NULL
                                     : character_is_space(c);
}

static Value strip(Call *call) {
    const char *start = call->self.text, *end = end_of(call->self);
    while (call->native->variant & LEFT && start < end && is_stripped(start, call->args[0]))
        start = g_utf8_next_char(start);
    while (call->native->variant & RIGHT && start < end &&
           is_stripped(g_utf8_prev_char(end), call->args[0]))
        end = g_utf8_prev_char(end);
    return substring(call, start, end);
}

static bool is_space_at(const char *at) {
    return character_is_space(g_utf8_get_char(at));
}

static Value split_words(const Call *call, Value string, int64_t limit) {
    Value parts = value_list(call->arena);
    for (const char *at = string.text;; limit--) {
        while (*at && is_space_at(at))
            at = g_utf8_next_char(at);
        if (!*at)
            return parts;
        const char *start = at;
        while (*at && (limit == 0 || !is_space_at(at)))
            at = g_utf8_next_char(at);
        value_append(call->arena, parts, substring(call, start, at));
        if (!render_has_room(call->render, 0))
            return FAILED;
    }
}

static Value split_left(const Call *call, Value string, Value separator, int64_t limit) {
    if (!value_present(separator))
        return split_words(call, string, MAX(limit, -1));
    if (!separator.length)
        return jinja_fail(call->render, "the separator is empty");
    Value parts = value_list(call->arena);
    const char *at = string.text;
    for (const char *next; limit && (next = strstr(at, separator.text)); limit -= limit > 0) {
        value_append(call->arena, parts, substring(call, at, next));
        at = next + separator.length;
        if (!render_has_room(call->render, 0))
            return FAILED;
    }
    value_append(call->arena, parts, substring(call, at, end_of(string)));
    return parts;
}

static Value reversed(const Call *call, Value string) {
    if (!value_present(string))
        return string;
    g_autofree char *text = g_utf8_strreverse(string.text, string.length);
    return value_string(call->arena, text, string.length);
}

/* Splitting from the right is splitting the mirror image from the left. */
static Value split_by(const Call *call, Value separator, int64_t limit) {
    if (call->native->variant == LEFT)
        return split_left(call, call->self, separator, limit);
    TRY(parts, split_left(call, reversed(call, call->self), reversed(call, separator), limit));
    ITEMS_EACH (part, parts)
        *part = reversed(call, *part);
    list_reverse(parts);
    return parts;
}

static Value split(Call *call) {
    return split_by(call, call->args[0], argument_int(call, 1, -1));
}

static Value partition(Call *call) {
    TRY(parts, split_by(call, call->args[0], 1));
    Value three[] = {value_text(""), value_text(""), value_text("")};
    if (parts.list->count == 2) {
        three[0] = parts.list->items[0];
        three[1] = call->args[0];
        three[2] = parts.list->items[1];
    } else {
        three[call->native->variant == LEFT ? 0 : 2] = call->self;
    }
    return value_sequence(call->arena, VALUE_TUPLE, three, 3);
}

static Value split_lines(Call *call) {
    Value lines = value_list(call->arena);
    for (const char *at = call->self.text; *at;) {
        const char *end = at + strcspn(at, "\n\r\v\f");
        const char *next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != 0);
        value_append(call->arena, lines,
                     substring(call, at, value_truth(call->args[0]) ? next : end));
        if (!render_has_room(call->render, 0))
            return FAILED;
        at = next;
    }
    return lines;
}

static Value join(Call *call) {
    TRY(items, value_items(call->render, call->args[0]));
    size_t mark = render_mark(call->render);
    ITEMS_EACH (item, items) {
        if (item->kind != VALUE_STRING)
            return value_refuse(call->render, *item, "be joined by str.join");
        if (item != items.list->items)
            value_print(call->render->buffer, call->self);
        value_print(call->render->buffer, *item);
    }
    return render_take(call->render, mark);
}

static Value replace(Call *call) {
    Value old = call->args[0];
    size_t mark = render_mark(call->render);
    const char *at = call->self.text, *from = at, *found;
    for (int64_t left = argument_int(call, 2, -1); left && from && (found = strstr(from, old.text));
         left -= left > 0) {
        g_string_append_len(call->render->buffer, at, found - at);
        value_print(call->render->buffer, call->args[1]);
        at = found + old.length;
        from = old.length ? at : *at ? g_utf8_next_char(at) : NULL;
    }
    g_string_append(call->render->buffer, at);
    return render_take(call->render, mark);
}

/* self[start:end], for methods whose second and third arguments are those. */
static Value window(const Call *call) {
    if (!value_present(call->args[1]) && !value_present(call->args[2]))
        return call->self;
    return value_slice(call->render, call->self, value_or(call->args[1], NONE),
                       value_or(call->args[2], NONE), NONE);
}

static Value find(Call *call) {
    TRY(text, window(call));
    int variant = call->native->variant;
    const char *wanted = call->args[0].text;
    const char *found = variant & LEFT ? strstr(text.text, wanted)
                        : *wanted      ? g_strrstr(text.text, wanted)
                                       : end_of(text);
    int64_t start = argument_int(call, 1, 0), length = value_count(call->self);
    if (!found || start > length)
        return variant & STRICT ? jinja_fail(call->render, "\"%s\" is not in the string", wanted)
                                : value_int(-1);
    return value_int((start < 0 ? MAX(start + length, 0) : start) +
                     string_count(text.text, (size_t)(found - text.text)));
}

static Value count(Call *call) {
    TRY(text, window(call));
    Value wanted = call->args[0];
    if (!wanted.length)
        return value_int(value_count(text) + 1);
    int64_t found = 0;
    for (const char *at = text.text; (at = strstr(at, wanted.text)); at += wanted.length)
        found++;
    return value_int(found);
}

static bool has_affix(const Call *call, Value text, Value affix) {
    return call->native->variant == LEFT ? g_str_has_prefix(text.text, affix.text)
                                         : g_str_has_suffix(text.text, affix.text);
}

static Value starts_or_ends(Call *call) {
    TRY(text, window(call));
    Value affixes = call->args[0];
    if (affixes.kind != VALUE_TUPLE)
        affixes = value_sequence(call->arena, VALUE_TUPLE, call->args, 1);
    ITEMS_EACH (affix, affixes) {
        if (affix->kind != VALUE_STRING)
            return value_refuse(call->render, *affix, "be a prefix or a suffix");
        if (has_affix(call, text, *affix))
            return value_bool(true);
    }
    return value_bool(false);
}

static Value remove_affix(Call *call) {
    size_t cut = has_affix(call, call->self, call->args[0]) ? call->args[0].length : 0;
    size_t start = call->native->variant == LEFT ? cut : 0;
    return value_string(call->arena, call->self.text + start, call->self.length - cut);
}

/* The variant says which sides are padded. */
static Value pad(Call *call) {
    Value fill = value_or(call->args[1], value_text(" "));
    if (value_count(fill) != 1)
        return jinja_fail(call->render, "the fill must be one character");
    int variant = call->native->variant;
    int64_t width = MAX(call->args[0].integer, 0), room = MAX(width - value_count(call->self), 0);
    int64_t left = variant == LEFT ? room : variant == RIGHT ? 0 : room / 2 + (room & width & 1);
    size_t mark = render_mark(call->render);
    render_repeat(call->render, fill.text, fill.length, left);
    value_print(call->render->buffer, call->self);
    render_repeat(call->render, fill.text, fill.length, room - left);
    return render_take(call->render, mark);
}

static Value zero_fill(Call *call) {
    const char *text = call->self.text;
    int sign = *text == '-' || *text == '+';
    size_t mark = render_mark(call->render);
    g_string_append_len(call->render->buffer, text, sign);
    render_repeat(call->render, "0", 1, MAX(call->args[0].integer, 0) - value_count(call->self));
    g_string_append(call->render->buffer, text + sign);
    return render_take(call->render, mark);
}

enum { ALPHA, ALNUM, DIGIT, SPACE, IDENTIFIER, ASCII };

static Value is_all(Call *call) {
    int kind = call->native->variant;
    for (const char *at = call->self.text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool letter = g_unichar_isalpha(c), digit = g_unichar_isdigit(c);
        const bool fits[] = {
            [ALPHA] = letter,
            [ALNUM] = letter || digit,
            [DIGIT] = digit,
            [SPACE] = character_is_space(c),
            [IDENTIFIER] = letter || c == '_' || (digit && at != call->self.text),
            [ASCII] = c < 128,
        };
        if (!fits[kind])
            return value_bool(false);
    }
    return value_bool(call->self.length || kind == ASCII);
}

static Value is_in_case(Call *call) {
    bool upper = call->native->variant;
    return value_bool(
        value_equal(call->self, string_change_case(call->arena, call->self, upper)) &&
        !value_equal(call->self, string_change_case(call->arena, call->self, !upper)));
}

static Value format(Call *call) {
    return format_braces(call->render, call->self, call->rest);
}

static Value format_map(Call *call) {
    return format_braces(call->render, call->self, (Arguments){.keywords = call->args[0]});
}

const Native STRING_METHODS[] = {
    {"lower", "", change_case, false},
    {"upper", "", change_case, true},
    {"casefold", "", change_case, false},
    {"capitalize", "", recase, CAPITALIZE},
    {"title", "", recase, TITLE},
    {"swapcase", "", recase, SWAPCASE},
    {"strip", "| chars:s", strip, LEFT | RIGHT},
    {"lstrip", "| chars:s", strip, LEFT},
    {"rstrip", "| chars:s", strip, RIGHT},
    {"split", "| sep:s maxsplit:i", split, LEFT},
    {"rsplit", "| sep:s maxsplit:i", split, RIGHT},
    {"splitlines", "| keepends", split_lines, 0},
    {"partition", "sep:s", partition, LEFT},
    {"rpartition", "sep:s", partition, RIGHT},
    {"join", "iterable", join, 0},
    {"replace", "old:s new:s | count:i", replace, 0},
    {"maketrans", "x | y:s z:s", string_make_translation, 0},
    {"translate", "table", string_translate, 0},
    {"startswith", "prefix | start:i end:i", starts_or_ends, LEFT},
    {"endswith", "suffix | start:i end:i", starts_or_ends, RIGHT},
    {"removeprefix", "prefix:s", remove_affix, LEFT},
    {"removesuffix", "suffix:s", remove_affix, RIGHT},
    {"find", "sub:s | start:i end:i", find, LEFT},
    {"rfind", "sub:s | start:i end:i", find, RIGHT},
    {"index", "sub:s | start:i end:i", find, LEFT | STRICT},
    {"rindex", "sub:s | start:i end:i", find, RIGHT | STRICT},
    {"count", "sub:s | start:i end:i", count, 0},
    {"ljust", "width:i | fillchar:s", pad, RIGHT},
    {"rjust", "width:i | fillchar:s", pad, LEFT},
    {"center", "width:i | fillchar:s", pad, LEFT | RIGHT},
    {"zfill", "width:i", zero_fill, 0},
    {"format", "*", format, 0},
    {"format_map", "mapping", format_map, 0},
    {"isalpha", "", is_all, ALPHA},
    {"isalnum", "", is_all, ALNUM},
    {"isdigit", "", is_all, DIGIT},
    {"isdecimal", "", is_all, DIGIT},
    {"isnumeric", "", is_all, DIGIT},
    {"isspace", "", is_all, SPACE},
    {"isidentifier", "", is_all, IDENTIFIER},
    {"isascii", "", is_all, ASCII},
    {"islower", "", is_in_case, false},
    {"isupper", "", is_in_case, true},
    {0},
};
