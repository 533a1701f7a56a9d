#include "run/late_hook.h"

#include "sql/lexer.h"

#include <string.h>

/* What a hook's statements make without asking whether it is there. */
typedef struct {
    GHashTable *labels; /* as Attached has them, in lower case */
    bool primary_key;
    bool nameless;   /* something for which the engine picks a name that is free */
    bool concurrent; /* a statement that cannot share a transaction */
} Making;

/* The index of the word that says what the statement or clause at `at` makes, or SQL_NONE. */
static unsigned made_kind(const SqlTokens *tokens, unsigned at) {
    unsigned kind = at + 1 + sql_is(tokens, at + 1, "unique");
    if (sql_is(tokens, at, "create") &&
        sql_is_any(tokens, kind, "index policy rule statistics trigger"))
        return kind;
    bool adds = sql_is(tokens, at, "add") &&
                sql_is_any(tokens, at + 1, "constraint check exclude foreign primary unique");
    return adds ? at + 1 : SQL_NONE;
}

static Making read_making(Arena *arena, const char *sql) {
    Making making = {.labels = arena_string_map(arena)};
    g_auto(SqlTokens) tokens = sql_tokenize(sql, 0, strlen(sql), false);
    for (unsigned at = 0; at < tokens.count; at++) {
        making.concurrent |= sql_is(&tokens, at, "concurrently");
        unsigned kind = made_kind(&tokens, at);
        if (kind == SQL_NONE)
            continue;
        unsigned name = kind + 1 + sql_is(&tokens, kind + 1, "concurrently");
        if (sql_is(&tokens, kind, "primary")) {
            making.primary_key = true;
        } else if (sql_is_any(&tokens, kind, "check exclude foreign unique") ||
                   sql_is(&tokens, name, "on")) {
            making.nameless = true;
        } else if (!sql_is(&tokens, name, "if")) {
            const char *label = arena_printf(arena, "%s \"%s\"", sql_name(arena, &tokens, kind),
                                             sql_name(arena, &tokens, name));
            g_hash_table_add(making.labels, arena_take(arena, g_ascii_strdown(label, -1)));
        }
    }
    return making;
}

static bool is_made_again(const Making *making, const Attached *item) {
    g_autofree char *label = g_ascii_strdown(item->label, -1);
    return g_hash_table_contains(making->labels, label) ||
           (making->primary_key && g_str_has_prefix(item->substance, "PRIMARY KEY"));
}

/* Whether `item` is new since `before`, and only repeats something there under another name. */
static bool is_twin(const GPtrArray *before, const Attached *item) {
    bool repeats = false;
    LIST_EACH (const Attached, old, before) {
        if (strcmp(old->label, item->label) == 0)
            return false;
        repeats |= strcmp(old->substance, item->substance) == 0;
    }
    return repeats;
}

static bool drop_twins(Session *session, Relation relation, const GPtrArray *before, Arena *arena,
                       Diagnostics *diags) {
    const GPtrArray *after = session_ops(session)->attached(session, relation, arena, diags);
    LIST_EACH (const Attached, item, after)
        if (is_twin(before, item) && !session_run(session, diags, "%s", item->remove))
            return false;
    return after;
}

bool late_hook_execute(Session *session, Relation relation, const char *sql, Diagnostics *diags) {
    const EngineOps *ops = session_ops(session);
    g_autoptr(Arena) arena = arena_new();
    Making making = read_making(arena, sql);
    if (!ops->attached ||
        !(making.primary_key || making.nameless || g_hash_table_size(making.labels)))
        return ops->execute(session, sql, NULL, diags);
    const GPtrArray *before = ops->attached(session, relation, arena, diags);
    if (!before)
        return false;
    /* Sent with the hook, a removal is undone if the hook fails, where the engine can do that. */
    g_autoptr(GString) whole = g_string_new(NULL);
    GPtrArray *kept = arena_list(arena);
    LIST_EACH (Attached, item, before) {
        if (!is_made_again(&making, item))
            g_ptr_array_add(kept, item);
        else if (!making.concurrent)
            g_string_append_printf(whole, "%s; ", item->remove);
        else if (!session_run(session, diags, "%s", item->remove))
            return false;
    }
    size_t prefix = whole->len;
    if (!ops->execute(session, g_string_append(whole, sql)->str, NULL, diags)) {
        engine_shift_offsets(diags, prefix);
        return false;
    }
    return !making.nameless || drop_twins(session, relation, kept, arena, diags);
}
