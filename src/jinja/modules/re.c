/* Python's re, on GRegex. */
#include "jinja/library.h"
#include "jinja/modules.h"
#include "jinja/modules/re_syntax.h"

typedef struct {
    Object object;
    Value source;
    int64_t flags;
} Pattern;

typedef struct {
    Object object;
    Value subject;
    Value names; /* a dict of the numbers of named groups */
    int groups;  /* not counting the whole match, which is group 0 */
    struct {
        int start, end; /* in bytes; -1 for a group that took no part */
    } spans[];
} Match;

static const Class PATTERN, MATCH;

static Value group_text(Arena *arena, const Match *match, int64_t number, Value fallback) {
    int start = match->spans[number].start, end = match->spans[number].end;
    return start < 0 || end < start
               ? fallback
               : value_string(arena, match->subject.text + start, (size_t)(end - start));
}

static Value group_number(Render *render, const Match *match, Value key) {
    Value number = value_or(dict_find(match->names, key), value_or(key, value_int(0)));
    if (!value_is_integer(number) || number.integer < 0 || number.integer > match->groups)
        return jinja_fail(render, "the pattern has no such group");
    return number;
}

static Value match_item(Render *render, const void *self, Value key) {
    TRY(number, group_number(render, self, key));
    return group_text(render->arena, self, number.integer, NONE);
}

static Value match_group(Call *call) {
    if (call->rest.count < 2)
        return match_item(call->render, call->self.object,
                          call->rest.count ? *call->rest.items : ABSENT);
    Value texts = value_sequence(call->arena, VALUE_TUPLE, call->rest.items, call->rest.count);
    ITEMS_EACH (text, texts)
        if (value_failed(*text = match_item(call->render, call->self.object, *text)))
            return FAILED;
    return texts;
}

static Value all_groups(Arena *arena, const Match *match, Value fallback) {
    Value texts = value_sequence(arena, VALUE_TUPLE, NULL, 0);
    for (int number = 1; number <= match->groups; number++)
        value_append(arena, texts, group_text(arena, match, number, fallback));
    return texts;
}

static Value match_groups(Call *call) {
    return all_groups(call->arena, (const Match *)call->self.object, value_or(call->args[0], NONE));
}

static Value match_group_dict(Call *call) {
    const Match *match = (const Match *)call->self.object;
    Value dict = value_dict(call->arena), fallback = value_or(call->args[0], NONE);
    ENTRIES_EACH (name, match->names)
        dict_put(call->arena, dict, name->key,
                 group_text(call->arena, match, name->value.integer, fallback));
    return dict;
}

enum { START, END, SPAN };

static Value match_span(Call *call) {
    const Match *match = (const Match *)call->self.object;
    TRY(number, group_number(call->render, match, call->args[0]));
    int bytes[] = {match->spans[number.integer].start, match->spans[number.integer].end};
    Value ends[2];
    for (int i = START; i <= END; i++)
        ends[i] =
            value_int(bytes[i] < 0 ? -1 : string_count(match->subject.text, (size_t)bytes[i]));
    int which = call->native->variant;
    return which == SPAN ? value_pair(call->arena, ends[START], ends[END]) : ends[which];
}

static const Native MATCH_METHODS[] = {
    {"group", "*", match_group, 0},
    {"groups", "| default", match_groups, 0},
    {"groupdict", "| default", match_group_dict, 0},
    {"start", "| group", match_span, START},
    {"end", "| group", match_span, END},
    {"span", "| group", match_span, SPAN},
    {0},
};

static Value match_attribute(Render *render, const void *self, const char *name) {
    return strcmp(name, "string") == 0 ? ((const Match *)self)->subject
           : value_present(dict_get(((const Match *)self)->names, name))
               ? ABSENT
               : jinja_fail(render, "\"%s\" of a match is not supported", name);
}

static const Class MATCH = {"re.Match", MATCH_METHODS, .attribute = match_attribute,
                            .item = match_item};

static Value group_names(Arena *arena, const GRegex *regex) {
    Value names = value_dict(arena);
    for (const char *at = g_regex_get_pattern(regex); (at = strstr(at, "(?P<"));) {
        at += strlen("(?P<");
        Value name = value_string(arena, at, strcspn(at, ">"));
        int number = g_regex_get_string_number(regex, name.text);
        if (number > 0)
            dict_put(arena, names, name, value_int(number));
    }
    return names;
}

static Value match_new(Arena *arena, const GMatchInfo *info, Value subject, Value names) {
    int groups = g_regex_get_capture_count(g_match_info_get_regex(info));
    Match *match = arena_alloc(arena, sizeof(Match) + ((size_t)groups + 1) * sizeof *match->spans);
    *match = (Match){{&MATCH}, subject, names, groups};
    for (int i = 0; i <= groups; i++)
        if (i >= g_match_info_get_match_count(info) ||
            !g_match_info_fetch_pos(info, i, &match->spans[i].start, &match->spans[i].end))
            match->spans[i].start = match->spans[i].end = -1;
    return value_object(match);
}

/* A list of the first `limit` matches of the pattern that is call->self; 0 means all. */
static Value find_matches(const Call *call, Value subject, Anchor anchor, int64_t limit) {
    const Pattern *pattern = (const Pattern *)call->self.object;
    g_autoptr(GRegex) regex =
        re_compile(call->render, pattern->source.text, pattern->flags, anchor);
    if (!regex)
        return FAILED;
    Value matches = value_list(call->arena), names = group_names(call->arena, regex);
    for (int start = -1, end = 0; !limit || matches.list->count < limit;) {
        /* After an empty match, a longer one may start at the same place. */
        GRegexMatchFlags options = start == end ? G_REGEX_MATCH_NOTEMPTY_ATSTART : 0;
        g_autoptr(GMatchInfo) info = NULL;
        g_autoptr(GError) error = NULL;
        if (!g_regex_match_full(regex, subject.text, subject.length, end, options, &info, &error))
            return error ? jinja_fail(call->render, "%s", error->message) : matches;
        if (!render_step(call->render))
            return FAILED;
        value_append(call->arena, matches, match_new(call->arena, info, subject, names));
        g_match_info_fetch_pos(info, 0, &start, &end);
    }
    return matches;
}

static Value search(Call *call) {
    TRY(matches, find_matches(call, call->args[0], call->native->variant, 1));
    return matches.list->count ? *matches.list->items : NONE;
}

static Value find_iter(Call *call) {
    return find_matches(call, call->args[0], ANYWHERE, 0);
}

static Value find_all(Call *call) {
    TRY(matches, find_iter(call));
    ITEMS_EACH (item, matches) {
        const Match *match = (const Match *)item->object;
        *item = match->groups > 1 ? all_groups(call->arena, match, value_text(""))
                                  : group_text(call->arena, match, match->groups, value_text(""));
    }
    return matches;
}

static Value split(Call *call) {
    const char *text = call->args[0].text;
    TRY(matches, find_matches(call, call->args[0], ANYWHERE, argument_int(call, 1, 0)));
    Value parts = value_list(call->arena);
    int done = 0;
    ITEMS_EACH (item, matches) {
        const Match *match = (const Match *)item->object;
        value_append(
            call->arena, parts,
            value_string(call->arena, text + done, (size_t)MAX(match->spans->start - done, 0)));
        for (int number = 1; number <= match->groups; number++)
            value_append(call->arena, parts, group_text(call->arena, match, number, NONE));
        done = match->spans->end;
    }
    value_append(call->arena, parts, value_text(text + done));
    return parts;
}

/* Reads what follows a backslash in a replacement: \1, \g<name>, \n and the like. */
static Value read_escape(Render *render, const Match *match, const char **cursor) {
    static const char LETTERS[] = "\\nrtfvab", MEANINGS[] = "\\\n\r\t\f\v\a\b";
    const char *at = *cursor, *letter = *at ? strchr(LETTERS, *at) : NULL;
    bool named = g_str_has_prefix(at, "g<") && strchr(at, '>');
    if (!named && !g_ascii_isdigit(*at)) {
        *cursor += letter != NULL;
        return value_string(render->arena, letter ? &MEANINGS[letter - LETTERS] : "\\", 1);
    }
    size_t length = named ? strcspn(at + 2, ">") : 1U + g_ascii_isdigit(at[1]);
    Value key = value_string(render->arena, named ? at + 2 : at, length);
    *cursor += named ? length + 3 : length;
    TRY(text, match_item(render, match,
                         g_ascii_isdigit(*key.text) ? value_int(g_ascii_strtoll(key.text, NULL, 10))
                                                    : key));
    return text.kind == VALUE_NONE ? value_text("") : text;
}

static Value replacement_for(Render *render, Value replacement, Value match) {
    if (replacement.kind != VALUE_STRING)
        return jinja_call(render, replacement, (Arguments){&match, 1, ABSENT});
    size_t mark = render_mark(render);
    for (const char *at = replacement.text; *at;) {
        if (*at++ != '\\') {
            g_string_append_c(render->buffer, at[-1]);
            continue;
        }
        TRY(text, read_escape(render, (const Match *)match.object, &at));
        value_print(render->buffer, text);
    }
    return render_take(render, mark);
}

/* The variant adds the number of replacements to the result. */
static Value substitute(Call *call) {
    const char *text = call->args[1].text;
    TRY(matches, find_matches(call, call->args[1], ANYWHERE, argument_int(call, 2, 0)));
    size_t mark = render_mark(call->render);
    int done = 0;
    ITEMS_EACH (item, matches) {
        const Match *match = (const Match *)item->object;
        TRY(replacement, replacement_for(call->render, call->args[0], *item));
        g_string_append_len(call->render->buffer, text + done, MAX(match->spans->start - done, 0));
        value_print(call->render->buffer, replacement);
        done = match->spans->end;
    }
    g_string_append(call->render->buffer, text + done);
    TRY(result, render_take(call->render, mark));
    return call->native->variant ? value_pair(call->arena, result, value_int(matches.list->count))
                                 : result;
}

static const Native PATTERN_METHODS[] = {
    {"search", "string:s", search, ANYWHERE},
    {"match", "string:s", search, AT_START},
    {"fullmatch", "string:s", search, WHOLE},
    {"findall", "string:s", find_all, 0},
    {"finditer", "string:s", find_iter, 0},
    {"split", "string:s | maxsplit:i", split, 0},
    {"sub", "repl string:s | count:i", substitute, false},
    {"subn", "repl string:s | count:i", substitute, true},
    {0},
};

static Value pattern_attribute(Render *render G_GNUC_UNUSED, const void *self, const char *name) {
    return strcmp(name, "pattern") == 0 ? ((const Pattern *)self)->source : ABSENT;
}

static const Class PATTERN = {"re.Pattern", PATTERN_METHODS, .attribute = pattern_attribute};

/* The variant is the index of the `flags` argument. */
static Value new_pattern(Call *call) {
    if (value_as(call->args[0], &PATTERN))
        return call->args[0];
    if (call->args[0].kind != VALUE_STRING)
        return value_refuse(call->render, call->args[0], "be a pattern");
    Pattern *pattern = arena_create(call->arena, Pattern);
    *pattern = (Pattern){
        {&PATTERN}, call->args[0], argument_int(call, (unsigned)call->native->variant, 0)};
    return value_object(pattern);
}

/* re.name(pattern, ..., flags) is re.compile(pattern, flags).name(...). */
static Value through_pattern(Call *call) {
    TRY(pattern, new_pattern(call));
    return native_call(call->render, native_find(PATTERN_METHODS, call->native->name), pattern,
                       (Arguments){call->args + 1, (unsigned)call->native->variant - 1, ABSENT});
}

static Value escape(Call *call) {
    size_t mark = render_mark(call->render);
    for (const char *at = call->args[0].text; *at; at++) {
        if (strchr("()[]{}?*+-|^$\\.&~# \t\n\r\v\f", *at))
            g_string_append_c(call->render->buffer, '\\');
        g_string_append_c(call->render->buffer, *at);
    }
    return render_take(call->render, mark);
}

static const Native FUNCTIONS[] = {
    {"compile", "pattern | flags:i", new_pattern, 1},
    {"search", "pattern string | flags:i", through_pattern, 2},
    {"match", "pattern string | flags:i", through_pattern, 2},
    {"fullmatch", "pattern string | flags:i", through_pattern, 2},
    {"findall", "pattern string | flags:i", through_pattern, 2},
    {"finditer", "pattern string | flags:i", through_pattern, 2},
    {"split", "pattern string | maxsplit flags:i", through_pattern, 3},
    {"sub", "pattern repl string | count flags:i", through_pattern, 4},
    {"subn", "pattern repl string | count flags:i", through_pattern, 4},
    {"escape", "pattern:s", escape, 0},
    {0},
};

static Value flag(Render *render G_GNUC_UNUSED, const void *self G_GNUC_UNUSED, const char *name) {
    return re_flag(name);
}

const Object RE_MODULE = {&(const Class){"module", FUNCTIONS, .attribute = flag}};
