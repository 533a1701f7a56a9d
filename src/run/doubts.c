#include "run/doubts.h"

#include <string.h>

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

Doubts doubts_new(Arena *arena) {
    return (Doubts){arena, .of_word = arena_string_map(arena)};
}

/* The next word in lower case, which is empty at the end of the text. Moves `at` past it. */
static char *take_word(const char **at) {
    const char *start = *at + strcspn(*at, WORD_CHARACTERS);
    *at = start + strspn(start, WORD_CHARACTERS);
    return g_ascii_strdown(start, *at - start);
}

static unsigned time_of_word(const Doubts *doubts, const char *word) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(doubts->of_word, word));
}

/* The empty word is noted too, as it stands for the names that have no other. */
static void note_words(Doubts *doubts, const char *sql) {
    for (bool more = true; more;) {
        char *word = arena_take(doubts->arena, take_word(&sql));
        g_hash_table_insert(doubts->of_word, word, GUINT_TO_POINTER(doubts->now));
        more = *word;
    }
}

static bool latest_has_any(const Doubts *doubts, const char *const *words) {
    while (*words && time_of_word(doubts, *words) != doubts->now)
        words++;
    return *words;
}

static bool may_change_names(const char *sql) {
    bool creates =
        strcasestr(sql, "create") && (strcasestr(sql, "table") || strcasestr(sql, "view"));
    return creates || strcasestr(sql, "drop") || strcasestr(sql, "rename") ||
           strcasestr(sql, "call");
}

void doubts_add(Doubts *doubts, const char *sql) {
    static const char *const direct[] = {"create", "drop", "alter", NULL};
    static const char *const indirect[] = {"cascade", "schema", "database", "owned",
                                           "call",    "do",     "execute",  NULL};
    doubts->now++;
    if (!may_change_names(sql))
        return;
    note_words(doubts, sql);
    if (!latest_has_any(doubts, direct) || latest_has_any(doubts, indirect))
        doubts->of_all = doubts->now;
}

/* However a name is quoted, its first word is there. */
unsigned doubts_of_name(const Doubts *doubts, const char *name) {
    g_autofree char *word = take_word(&name);
    return time_of_word(doubts, word);
}
