/* Finds the docs and snapshot blocks in a file, which is otherwise prose or comments. */
#include "frontend/dbt/loader.h"

#include <string.h>

#define SPACES " \t\r\n"

/* `{% word argument %}` */
typedef struct {
    const char *start, *end;
    const char *word, *argument;
    size_t word_length, argument_length;
} Tag;

static size_t name_length(const char *text) {
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool tag_is(const Tag *tag, const char *prefix, const char *word) {
    size_t skip = strlen(prefix);
    return tag->word_length == skip + strlen(word) && strncmp(tag->word, prefix, skip) == 0 &&
           strncmp(tag->word + skip, word, strlen(word)) == 0;
}

/* Reads the next tag from `at` on, passing over Jinja's comments unless `in_raw`. */
static bool next_tag(const char *at, bool in_raw, Tag *tag) {
    while ((at = strchr(at, '{')) && at[1] != '%') {
        at = at[1] == '#' && !in_raw ? strstr(at, "#}") : at + 1;
        if (!at)
            return false;
    }
    const char *close = at ? strstr(at + 2, "%}") : NULL;
    if (!close)
        return false;
    tag->start = at;
    tag->end = close + 2;
    tag->word = at + 2 + strspn(at + 2, "-+" SPACES);
    tag->word_length = name_length(tag->word);
    tag->argument = tag->word + tag->word_length + strspn(tag->word + tag->word_length, SPACES);
    tag->argument_length = name_length(tag->argument);
    return true;
}

/* Finds the next `{% <prefix><word> %}` outside raw blocks. */
static bool find_tag(const char *at, const char *prefix, const char *word, Tag *tag) {
    for (bool in_raw = false; next_tag(at, in_raw, tag); at = tag->end) {
        if (!in_raw && tag_is(tag, prefix, word))
            return true;
        in_raw = in_raw ? !tag_is(tag, "end", "raw") : tag_is(tag, "", "raw");
    }
    return false;
}

GPtrArray *dbt_find_blocks(Arena *arena, const Source *source, const char *tag,
                           Diagnostics *diags) {
    GPtrArray *blocks = arena_list(arena);
    const char *text = source->text;
    Tag open, close = {.end = text};
    while (find_tag(close.end, "", tag, &open)) {
        Span place = span_of(source, open.start - text, open.end - text);
        if (!open.argument_length || !find_tag(open.end, "end", tag, &close)) {
            diag_error(diags, place, "this %s block has no %s", tag,
                       open.argument_length ? "end" : "name");
            break;
        }
        DbtBlock *block = arena_create(arena, DbtBlock);
        block->name = arena_strndup(arena, open.argument, open.argument_length);
        block->opening = place;
        block->body = span_of(source, open.end - text, close.start - text);
        g_ptr_array_add(blocks, block);
    }
    return blocks;
}
