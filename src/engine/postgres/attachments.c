#include "engine/postgres/attachments.h"

#include "base/embedded.h"

/* As attachments.sql explains them. */
enum { ROLE_ACCESS = 'a', ROLE_OBJECT = 'o', ROLE_REFERENCE = 'r' };

typedef struct {
    char role;
    const char *label;         /* as messages name it */
    const char *column;        /* that it goes with, or NULL */
    const char *make, *remove; /* SQL, or NULL */
    const char *substance;     /* as in Attached */
} Attachment;

struct Attachments {
    Arena *arena;
    const char *relation, *word;
    bool may_drop;
    GPtrArray *items; /* of Attachment, in the order of making */
};

Attachments *attachments_read(Session *session, const char *relation, const char *word,
                              bool may_drop, Diagnostics *diags) {
    g_autoptr(PGresult) result =
        pg_fetch(session, diags, embedded_file("engine/postgres/attachments.sql")->text, relation,
                 word, NULL);
    if (!result)
        return NULL;
    Arena *arena = arena_new();
    Attachments *attachments = arena_create(arena, Attachments);
    *attachments = (Attachments){arena, arena_strdup(arena, relation), arena_strdup(arena, word),
                                 may_drop, arena_list(arena)};
    for (int row = 0; row < PQntuples(result); row++) {
        Attachment *item = arena_create(arena, Attachment);
        *item = (Attachment){*PQgetvalue(result, row, 0),    pg_cell(result, row, 1, arena),
                             pg_cell(result, row, 2, arena), pg_cell(result, row, 3, arena),
                             pg_cell(result, row, 4, arena), pg_cell(result, row, 5, arena)};
        g_ptr_array_add(attachments->items, item);
    }
    return attachments;
}

void attachments_free(Attachments *attachments) {
    if (attachments)
        arena_free(attachments->arena);
}

void attachments_give_up(Attachments *attachments, const char *labels) {
    LIST_EACH (Attachment, item, attachments->items)
        if (strstr(labels, item->label))
            item->make = "";
}

static AttachedKinds kind_of(const Attachment *item) {
    if (item->role == ROLE_REFERENCE)
        return ATTACHED_REFERENCES;
    return item->remove || !item->make ? ATTACHED_OBJECTS : ATTACHED_PROPERTIES;
}

GPtrArray *pg_attached(Session *session, Relation relation, Arena *arena, Diagnostics *diags) {
    Attachments *all =
        attachments_read(session, pg_relation(arena, relation), "TABLE", false, diags);
    if (!all)
        return NULL;
    arena_adopt(arena, all, (GDestroyNotify)attachments_free);
    GPtrArray *list = arena_list(arena);
    LIST_EACH (const Attachment, item, all->items) {
        if (!item->remove || !*item->remove)
            continue;
        Attached *attached = arena_create(arena, Attached);
        *attached = (Attached){item->label, item->remove, item->substance};
        g_ptr_array_add(list, attached);
    }
    return list;
}

static bool refuse_to_lose(const Attachments *attachments, const Attachment *item,
                           Diagnostics *diags) {
    diag_hint(diag_error(diags, NO_SPAN, "%s cannot be made anew without losing %s",
                         attachments->relation, item->label),
              "give the table its new columns with ALTER TABLE, or drop it");
    return false;
}

bool attachments_check_movable(const Attachments *attachments, Diagnostics *diags) {
    LIST_EACH (Attachment, item, attachments->items)
        if (!item->make)
            return refuse_to_lose(attachments, item, diags);
    return true;
}

bool attachments_remove(Session *session, const Attachments *attachments, AttachedKinds kinds,
                        Diagnostics *diags) {
    for (unsigned i = attachments->items->len; i-- > 0;) {
        const Attachment *item = attachments->items->pdata[i];
        if (kind_of(item) & kinds && item->remove &&
            !session_run(session, diags, "%s", item->remove))
            return false;
    }
    return true;
}

/* By SQLSTATE: a bad name or type, a constant of the wrong type, or the wrong kind of relation. */
static bool is_misfit(const char *code) {
    return code && strcmp(code, "42501") != 0 &&
           (g_str_has_prefix(code, "42") || g_str_has_prefix(code, "22") ||
            g_str_has_prefix(code, "0A"));
}

bool pg_try(Session *session, const char *sql, Arena *arena, const char **misfit,
            Diagnostics *diags) {
    g_auto(Diagnostics) own = {0};
    *misfit = NULL;
    if (!session_run(session, diags, "SAVEPOINT smelt_try"))
        return false;
    g_autoptr(PGresult) result = PQexec(pg_connection(session), sql);
    if (pg_check(session, result, NULL, &own))
        return session_run(session, diags, "RELEASE smelt_try");
    const Diagnostic *error = diagnostics_first_error(&own);
    if (!is_misfit(error->code)) {
        diagnostics_move(diags, &own);
        return false;
    }
    *misfit = arena_strdup(arena, error->message);
    return session_run(session, diags, "ROLLBACK TO smelt_try; RELEASE smelt_try");
}

static bool restore(Session *session, const Attachments *attachments, const Attachment *item,
                    Diagnostics *diags) {
    if (!item->make)
        return refuse_to_lose(attachments, item, diags);
    const char *relation = attachments->relation;
    g_auto(Diagnostics) own = {0};
    const char *misfit = NULL;
    bool ok = attachments->may_drop && item->role == ROLE_OBJECT
                  ? pg_try(session, item->make, attachments->arena, &misfit, &own)
                  : session_run(session, &own, "%s", item->make);
    if (misfit)
        diag_at(diags, SEVERITY_NOTE, (Location){0}, "dropped %s, which no longer fits %s: %s",
                item->label, relation, misfit);
    if (ok)
        return true;
    const Diagnostic *cause = diagnostics_first_error(&own);
    Diagnostic *error = diag_error(diags, NO_SPAN, "%s no longer fits %s: %s", item->label,
                                   relation, cause->message);
    if (item->role == ROLE_OBJECT && is_misfit(cause->code))
        diag_hint(error, "drop it, or run with --full-refresh to have it dropped");
    return false;
}

/* The labels of what is attached now, and the names of the columns. */
static bool survey(Session *session, const Attachments *attachments, GHashTable *labels,
                   GHashTable *names, Diagnostics *diags) {
    Arena *arena = attachments->arena;
    g_autoptr(Attachments) present =
        attachments_read(session, attachments->relation, attachments->word, false, diags);
    Columns columns;
    if (!present || !pg_describe(session, arena_printf(arena, "TABLE %s", attachments->relation),
                                 arena, &columns, diags))
        return false;
    LIST_EACH (Attachment, item, present->items)
        if (item->role != ROLE_ACCESS)
            g_hash_table_add(labels, arena_strdup(arena, item->label));
    for (unsigned i = 0; i < columns.count; i++)
        g_hash_table_add(names, (char *)columns.items[i].name);
    return true;
}

bool attachments_restore(Session *session, const Attachments *attachments, AttachedKinds kinds,
                         Diagnostics *diags) {
    GHashTable *present = arena_string_map(attachments->arena);
    GHashTable *columns = arena_string_map(attachments->arena);
    bool surveyed = false;
    LIST_EACH (Attachment, item, attachments->items) {
        if (!(kind_of(item) & kinds))
            continue;
        if (!surveyed && (item->column || item->role != ROLE_ACCESS)) {
            if (!survey(session, attachments, present, columns, diags))
                return false;
            surveyed = true;
        }
        bool wanted = !g_hash_table_contains(present, item->label) &&
                      (!item->column || g_hash_table_contains(columns, item->column));
        if (wanted && !restore(session, attachments, item, diags))
            return false;
    }
    return true;
}
