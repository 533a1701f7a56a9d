/* Carries the views that read a relation over to its successor. The server binds a view to the
 * relation itself and not to its name, so each has to be dropped and made again. */
#include "base/embedded.h"
#include "engine/postgres/attachments.h"

typedef struct {
    Relation relation;
    const char *word;   /* "VIEW" or "MATERIALIZED VIEW" */
    const char *select; /* its definition */
    const char *blanks; /* a select list of NULLs with its columns' names and types */
    bool populated;     /* a materialized view that holds rows */
    bool is_next;       /* the caller goes on to replace it */
    Attachments *attachments;
} Dependent;

struct Dependents {
    Arena *arena;
    const char *relation; /* the SQL name of what they read */
    bool may_drop;
    GPtrArray *missing; /* of Dependent, innermost first */
};

static Dependent *read_dependent(Session *session, const PGresult *result, int row, Arena *arena,
                                 Diagnostics *diags) {
    Dependent *view = arena_create(arena, Dependent);
    view->relation.schema = pg_cell(result, row, 0, arena);
    view->relation.name = pg_cell(result, row, 1, arena);
    view->word = pg_cell(result, row, 2, arena);
    view->select = pg_cell(result, row, 3, arena);
    view->blanks = pg_cell(result, row, 4, arena);
    view->populated = pg_is_true(result, row, 5);
    view->attachments =
        attachments_read(session, pg_relation(arena, view->relation), view->word, false, diags);
    if (!view->attachments)
        return NULL;
    arena_adopt(arena, view->attachments, (GDestroyNotify)attachments_free);
    return attachments_check_movable(view->attachments, diags) ? view : NULL;
}

void dependents_free(Dependents *dependents) {
    if (dependents)
        arena_free(dependents->arena);
}

Dependents *dependents_drop(Session *session, const Replacement *replacement, Diagnostics *diags) {
    Arena *arena = arena_new();
    g_autoptr(Dependents) dependents = arena_create(arena, Dependents);
    GPtrArray *views = arena_list(arena);
    *dependents = (Dependents){arena, pg_relation(arena, replacement->relation),
                               replacement->drop_dependents, views};
    g_autoptr(PGresult) result =
        pg_fetch(session, diags, embedded_file("engine/postgres/dependents.sql")->text,
                 dependents->relation, NULL);
    if (!result)
        return NULL;
    for (int row = 0; row < PQntuples(result); row++) {
        Dependent *view = read_dependent(session, result, row, arena, diags);
        if (!view)
            return NULL;
        view->is_next =
            replacement->is_next && replacement->is_next(view->relation, replacement->is_next_data);
        g_ptr_array_add(views, view);
    }
    /* The outermost go first, which is also the order in which a reader locks them. */
    for (unsigned i = views->len; i-- > 0;) {
        const Dependent *view = views->pdata[i];
        if (!session_run(session, diags, "DROP %s %s", view->word,
                         pg_relation(arena, view->relation)))
            return NULL;
    }
    return g_steal_pointer(&dependents);
}

/* Keeps the view's place, for its grants and its own dependents. The cast fails when the view is
 * read, and not before, so that nobody takes it for empty. */
static bool create_placeholder(Session *session, const Dependent *view, const char *name,
                               Diagnostics *diags) {
    return session_run(session, diags,
                       "CREATE VIEW %s AS SELECT %s WHERE 'this view is out of date until smelt "
                       "builds it again'::text::boolean",
                       name, view->blanks);
}

/* Makes the view again, unless a hook has done so or there is a `misfit`. */
static bool make_again(Session *session, const Dependent *view, Arena *arena, const char **misfit,
                       Diagnostics *diags) {
    PgRelation now = {0};
    *misfit = NULL;
    if (!pg_inspect(session, view->relation, arena, &now, diags))
        return false;
    if (now.word)
        return true;
    if (!pg_try(session,
                arena_printf(arena, "CREATE %s %s AS %s", view->word, now.sql, view->select), arena,
                misfit, diags))
        return false;
    /* Refreshed last, so that its query runs as its owner. */
    return *misfit || (attachments_restore(session, view->attachments, ATTACHED_ALL, diags) &&
                       (!view->populated ||
                        session_run(session, diags, "REFRESH MATERIALIZED VIEW %s", now.sql)));
}

static bool give_up(Session *session, const Dependents *dependents, const Dependent *view,
                    const char *misfit, Diagnostics *diags) {
    const char *name = pg_relation(dependents->arena, view->relation);
    if (view->is_next)
        return create_placeholder(session, view, name, diags) &&
               attachments_restore(session, view->attachments, ATTACHED_ALL, diags);
    if (dependents->may_drop) {
        diag_at(diags, SEVERITY_NOTE, (Location){0}, "dropped view %s, which no longer fits %s: %s",
                name, dependents->relation, misfit);
        return true;
    }
    diag_hint(diag_error(diags, NO_SPAN, "view %s no longer fits %s: %s", name,
                         dependents->relation, misfit),
              "if it is a model, select it too; else change it, or run with --full-refresh to "
              "have it dropped");
    return false;
}

bool dependents_restore(Session *session, Dependents *dependents, bool is_last_try,
                        Diagnostics *diags) {
    const GPtrArray *views = dependents->missing;
    dependents->missing = arena_list(dependents->arena);
    LIST_EACH (Dependent, view, views) {
        const char *misfit;
        if (!make_again(session, view, dependents->arena, &misfit, diags))
            return false;
        if (misfit && !is_last_try)
            g_ptr_array_add(dependents->missing, view);
        else if (misfit && !give_up(session, dependents, view, misfit, diags))
            return false;
    }
    return true;
}
