#include "run/decorate.h"

#include "base/text.h"

#include <string.h>

/* PUBLIC is a keyword, and a name that the user has quoted is SQL already. */
static const char *grantee_sql(Task *task, const char *grantee) {
    if (g_ascii_strcasecmp(grantee, "public") == 0)
        return "PUBLIC";
    size_t length = strlen(grantee);
    bool quoted = length > 2 && grantee[0] == '"' && grantee[length - 1] == '"';
    const char *name = quoted ? arena_strndup(task->arena, grantee + 1, length - 2)
                              : arena_take(task->arena, g_ascii_strdown(grantee, -1));
    return dialect_identifier(task_dialect(task), task->arena, name);
}

static Rows *present_grantees(Task *task, Session *session, const char *privilege) {
    const Dialect *dialect = task_dialect(task);
    Arena *arena = task->arena;
    const char *sql =
        arena_printf(arena,
                     "SELECT grantee FROM information_schema.table_privileges WHERE grantor = "
                     "current_role AND grantee <> current_role "
                     "AND table_schema = %s AND table_name = %s AND privilege_type = upper(%s)",
                     dialect_string(dialect, arena, task->node->relation.schema),
                     dialect_string(dialect, arena, task->node->relation.name),
                     dialect_string(dialect, arena, privilege));
    return session_rows(session, arena, sql, SIZE_MAX, task->diags);
}

/* Leaves the privilege with exactly the grantees that are named. */
static bool apply_grant(Task *task, Session *session, const Grant *grant) {
    if (grant->privilege[strspn(grant->privilege, G_CSET_a_2_z G_CSET_A_2_Z " ")])
        return diag_fail(task->diags, NO_SPAN, "\"%s\" is not the name of a privilege",
                         grant->privilege);
    const Rows *present = present_grantees(task, session, grant->privilege);
    GPtrArray *wanted = arena_list(task->arena);
    LIST_EACH (const char, grantee, grant->grantees)
        g_ptr_array_add(wanted, (char *)grantee_sql(task, grantee));
    for (size_t row = 0; present && row < present->count; row++) {
        const char *name = rows_cell(present, row, 0);
        const char *grantee = strcmp(name, "PUBLIC") == 0
                                  ? name
                                  : dialect_identifier(task_dialect(task), task->arena, name);
        if (!text_list_has(wanted, grantee) &&
            !session_run(session, task->diags, "REVOKE %s ON %s FROM %s", grant->privilege,
                         task_relation(task), grantee))
            return false;
    }
    g_autofree char *grantees = text_join(wanted, ", ");
    return present &&
           (!wanted->len || session_run(session, task->diags, "GRANT %s ON %s TO %s",
                                        grant->privilege, task_relation(task), grantees));
}

static bool comment(Task *task, Session *session, const char *kind, const char *name,
                    const char *text) {
    return !text || !*text ||
           session_run(session, task->diags, "COMMENT ON %s %s IS %s", kind, name,
                       dialect_string(task_dialect(task), task->arena, text));
}

static bool comment_columns(Task *task, Session *session) {
    Columns columns;
    if (!task_columns(task, &columns))
        return false;
    ColumnIndex by_name = column_index_new(task->arena, columns);
    LIST_EACH (ColumnInfo, info, task->node->columns) {
        int index = column_index_find(by_name, info->name);
        if (index < 0)
            continue;
        const char *column =
            dialect_identifier(task_dialect(task), task->arena, columns.items[index].name);
        if (!comment(task, session, "COLUMN",
                     arena_printf(task->arena, "%s.%s", task_relation(task), column),
                     info->description))
            return false;
    }
    return true;
}

static bool engine_has(Task *task, bool has, const char *feature) {
    if (!has)
        diag_at(task->diags, SEVERITY_NOTE, (Location){0}, "%s are not applied on %s", feature,
                task_dialect(task)->name);
    return has;
}

bool decorate_relation(Task *task) {
    const Node *node = task->node;
    const Dialect *dialect = task_dialect(task);
    Session *session = task_session(task);
    if (list_length(node->grants) && engine_has(task, dialect->grants, "grants"))
        LIST_EACH (Grant, grant, node->grants)
            if (!apply_grant(task, session, grant))
                return false;
    bool describes = node->persist_description || node->persist_column_descriptions;
    if (!describes || !engine_has(task, dialect->comments, "descriptions"))
        return true;
    const char *kind = node->materialization == MATERIALIZE_VIEW ? "VIEW" : "TABLE";
    return (!node->persist_description ||
            comment(task, session, kind, task_relation(task), node->description)) &&
           (!node->persist_column_descriptions || comment_columns(task, session));
}
