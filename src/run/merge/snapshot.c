/* Snapshots: tables that keep every version of each row, with the time for which it held.
 *
 * A run compares "new", the query's rows as versions, with "old", the table's current versions.
 * The changes are versions to add, and rows that only close the version whose id is in CLOSES. */
#include "base/text.h"
#include "run/merge/merge.h"

#define CLOSES "_smelt_closes"
#define NEW "_smelt_new"
#define OLD "_smelt_old"
#define KEY "_smelt_key_"

/* The columns that follow the query's own. The last is there only where deletions are recorded. */
typedef enum { OWN_ID, OWN_UPDATED_AT, OWN_FROM, OWN_TO, OWN_DELETED, OWN_COUNT } OwnColumn;

typedef struct {
    Task *task;
    const Snapshot *settings;
    const MappedText *select;
    CatalogEntry existing;
    Merge merge;
    const char *text_type, *now; /* SQL */
    Columns versions;            /* the query's columns, then the snapshot's own */
    const Column *own;           /* where those start */
    GHashTable *stored;          /* the table's columns */
} Job;

static bool records_deletions(const Job *job) {
    return job->settings->hard_deletes == DELETES_NEW_RECORD;
}

static const char *quoted(const Job *job, const Column *column) {
    return dialect_identifier(task_dialect(job->task), job->task->arena, column->name);
}

static const char *own_name(const Job *job, OwnColumn own) {
    return quoted(job, &job->own[own]);
}

/* A hash of `parts` and `time`, all SQL. */
static const char *version_id(const Job *job, const GPtrArray *parts, const char *time) {
    g_autoptr(GString) sql = g_string_new(NULL);
    LIST_EACH (char, part, parts)
        g_string_append_printf(sql, "coalesce(CAST(%s AS %s), '') || '|' || ", part,
                               job->text_type);
    return arena_printf(job->task->arena, "md5(%scoalesce(CAST(%s AS %s), ''))", sql->str, time,
                        job->text_type);
}

static void append_query(MappedText *sql, const Job *job) {
    mapped_text_printf(sql, " FROM (");
    mapped_text_append(sql, job->select, NO_SPAN);
    mapped_text_printf(sql, "\n) AS _smelt_source");
}

/* The query's rows, each as a current version. NULLIF makes a NULL of the time's type. */
static void append_versions(MappedText *sql, const Job *job) {
    const Snapshot *settings = job->settings;
    const char *time = settings->updated_at ? settings->updated_at : job->now;
    mapped_text_printf(
        sql, "SELECT *, %s AS %s, %s AS %s, %s AS %s, coalesce(nullif(%s, %s), %s) AS %s",
        version_id(job, settings->unique_key, time), settings->scd_id_name, time,
        settings->updated_at_name, time, settings->valid_from_name, time, time,
        settings->valid_to_current ? settings->valid_to_current : "NULL", settings->valid_to_name);
    if (records_deletions(job))
        mapped_text_printf(sql, ", 'False' AS %s", settings->is_deleted_name);
    append_query(sql, job);
}

static bool describe(Job *job, const MappedText *sql, Columns *out) {
    return task_locate(job->task, sql, merge_describe(&job->merge, sql->string->str, out));
}

static bool find_own_columns(Job *job, const MappedText *versions) {
    Task *task = job->task;
    if (!describe(job, versions, &job->versions))
        return false;
    unsigned count = records_deletions(job) ? OWN_COUNT : OWN_DELETED;
    job->own = job->versions.items + job->versions.count - count;
    job->stored = merge_index(task, job->merge.table);
    for (unsigned i = 0; i < count; i++) {
        if (merge_find(task, job->stored, job->own[i].name))
            continue;
        diag_hint(diag_error(task->diags, task->node->span,
                             "%s lacks the column \"%s\", which this snapshot needs",
                             task_relation(task), job->own[i].name),
                  "add the column to the table, or give the snapshot another name");
        return false;
    }
    return true;
}

/* A checked column that is new to the table counts as a change in every row. */
static const char *columns_differ(Job *job) {
    Arena *arena = job->task->arena;
    Columns checked = {job->versions.items, (unsigned)(job->own - job->versions.items)};
    if (list_length(job->settings->check_columns)) {
        g_autoptr(MappedText) sql = mapped_text_new();
        mapped_text_printf(sql, "SELECT %s", arena_join(arena, job->settings->check_columns, ", "));
        append_query(sql, job);
        if (!describe(job, sql, &checked))
            return NULL;
    }
    GPtrArray *tests = arena_list(arena);
    for (Column *at = checked.items; at < checked.items + checked.count; at++) {
        if (!merge_find(job->task, job->stored, at->name))
            return "true";
        g_ptr_array_add(tests, arena_printf(arena, OLD ".%s IS DISTINCT FROM " NEW ".%s",
                                            quoted(job, at), quoted(job, at)));
    }
    return arena_join(arena, tests, " OR ");
}

/* The condition that a new version supersedes the old one of its key. NULL on error. */
static const char *supersedes(Job *job) {
    Arena *arena = job->task->arena;
    const char *from = own_name(job, OWN_FROM);
    const char *differ = job->settings->by_timestamp
                             ? arena_printf(arena, OLD ".%s < " NEW ".%s", from, from)
                             : columns_differ(job);
    return differ && records_deletions(job) ? arena_printf(arena, "%s OR " OLD ".%s = 'True'",
                                                           differ, own_name(job, OWN_DELETED))
                                            : differ;
}

static const char *is_current(const Job *job) {
    const char *to = own_name(job, OWN_TO), *current = job->settings->valid_to_current;
    return current ? arena_printf(job->task->arena, "(" OLD ".%s IS NULL OR " OLD ".%s = %s)", to,
                                  to, current)
                   : arena_printf(job->task->arena, OLD ".%s IS NULL", to);
}

/* Opens the query for the changes, and returns the condition that pairs old and new versions. */
static const char *append_sides(MappedText *sql, const Job *job, const MappedText *versions) {
    g_autoptr(GString) keys = g_string_new(NULL);
    g_autoptr(GString) same_key = g_string_new(NULL);
    for (unsigned i = 0; i < job->settings->unique_key->len; i++) {
        g_string_append_printf(keys, ", %s AS " KEY "%u",
                               (char *)job->settings->unique_key->pdata[i], i);
        g_string_append_printf(same_key, "%s" OLD "." KEY "%u = " NEW "." KEY "%u",
                               i ? " AND " : "", i, i);
    }
    mapped_text_printf(sql, "WITH " NEW " AS (SELECT *%s FROM (", keys->str);
    mapped_text_append(sql, versions, NO_SPAN);
    mapped_text_printf(
        sql, ") AS _smelt_versions),\n_smelt_current AS (SELECT *%s FROM %s AS " OLD " WHERE %s)\n",
        keys->str, task_relation(job->task), is_current(job));
    return arena_strdup(job->task->arena, same_key->str);
}

/* The select list of one kind of change. A column comes from the side `from`, or is NULL without
 * one, unless `own` has a value for it. */
static void append_change(MappedText *sql, const Job *job, const char *from,
                          const char *const own[OWN_COUNT], const char *closes) {
    mapped_text_printf(sql, "SELECT ");
    for (Column *at = job->versions.items; at < job->versions.items + job->versions.count; at++) {
        bool lacking =
            !from || (strcmp(from, OLD) == 0 && !merge_find(job->task, job->stored, at->name));
        if (at >= job->own && own[at - job->own])
            mapped_text_printf(sql, "%s, ", own[at - job->own]);
        else if (lacking)
            mapped_text_printf(sql, "CAST(NULL AS %s), ", at->engine_type);
        else
            mapped_text_printf(sql, "%s.%s, ", from, quoted(job, at));
    }
    mapped_text_printf(sql, "CAST(%s AS %s) AS " CLOSES, closes, job->text_type);
}

/* Grouped, so that each version is closed once even where keys repeat. */
static void append_closings(MappedText *sql, const Job *job, const char *time, const char *rows) {
    const char *id = arena_printf(job->task->arena, OLD ".%s", own_name(job, OWN_ID));
    mapped_text_printf(sql, "\nUNION ALL ");
    append_change(sql, job, NULL, (const char *[OWN_COUNT]){[OWN_TO] = time}, id);
    mapped_text_printf(sql, " %s GROUP BY %s", rows, id);
}

static void append_deletions(MappedText *sql, const Job *job, const char *same_key) {
    Arena *arena = job->task->arena;
    const char *now =
        arena_printf(arena, "CAST(%s AS %s)", job->now, job->own[OWN_FROM].engine_type);
    const char *gone = arena_printf(arena,
                                    "FROM _smelt_current AS " OLD " LEFT JOIN " NEW
                                    " ON %s WHERE " NEW "." KEY "0 IS NULL",
                                    same_key);
    if (records_deletions(job)) {
        gone = arena_printf(arena, "%s AND " OLD ".%s IS DISTINCT FROM 'True'", gone,
                            own_name(job, OWN_DELETED));
        GPtrArray *old_id = arena_list(arena);
        g_ptr_array_add(old_id, arena_printf(arena, OLD ".%s", own_name(job, OWN_ID)));
        const char *record[] = {version_id(job, old_id, job->now), now, now, NULL, "'True'"};
        mapped_text_printf(sql, "\nUNION ALL ");
        append_change(sql, job, OLD, record, "NULL");
        mapped_text_printf(sql, " %s", gone);
    }
    append_closings(sql, job, now, gone);
}

static bool stage_changes(Job *job, const MappedText *versions) {
    Arena *arena = job->task->arena;
    const char *superseded = supersedes(job);
    if (!superseded)
        return false;
    g_autoptr(MappedText) sql = mapped_text_new();
    const char *same_key = append_sides(sql, job, versions);
    append_change(sql, job, NEW, (const char *[OWN_COUNT]){0}, "NULL");
    mapped_text_printf(sql,
                       " FROM " NEW " LEFT JOIN _smelt_current AS " OLD " ON %s WHERE " OLD "." KEY
                       "0 IS NULL OR %s",
                       same_key, superseded);
    append_closings(sql, job, arena_printf(arena, "min(" NEW ".%s)", own_name(job, OWN_FROM)),
                    arena_printf(arena,
                                 "FROM " NEW " JOIN _smelt_current AS " OLD " ON %s WHERE %s",
                                 same_key, superseded));
    if (job->settings->hard_deletes != DELETES_IGNORE)
        append_deletions(sql, job, same_key);
    if (!merge_stage(&job->merge, sql))
        return false;
    job->merge.given.count--; /* CLOSES is not for the table */
    return true;
}

static bool apply_changes(Job *job) {
    Arena *arena = job->task->arena;
    MergeRule rule = {.table_alias = OLD, .rows_alias = NEW};
    rule.match = arena_printf(arena, "CAST(" OLD ".%s AS %s) = " NEW "." CLOSES " AND %s",
                              own_name(job, OWN_ID), job->text_type, is_current(job));
    const Column *valid_to = merge_find(job->task, job->stored, job->own[OWN_TO].name);
    LIST_EACH (MergeColumn, column, job->merge.columns)
        if (column->kept == valid_to)
            arena_append(arena, &rule.updates, column);
    return merge_apply(&job->merge, &rule);
}

static bool build(Task *task, void *data) {
    Job *job = data;
    g_autoptr(MappedText) versions = mapped_text_new();
    append_versions(versions, job);
    if (job->existing.kind == RELATION_NONE) {
        Replacement replacement = task_replacement(task, RELATION_TABLE, job->existing);
        return task_replace(task, &replacement, versions);
    }
    bool ok = merge_start(&job->merge, task, job->existing) && find_own_columns(job, versions) &&
              stage_changes(job, versions) &&
              merge_fit_columns(&job->merge, CHANGE_APPEND_NEW_COLUMNS) && apply_changes(job);
    return merge_finish(&job->merge, ok);
}

static const char *type_name(Task *task, TypeKind kind) {
    return dialect_type_name(task_dialect(task), task->arena, (ColumnType){.kind = kind});
}

/* A full refresh does not apply, since history cannot be built again. */
bool snapshot_run(Task *task) {
    Job job = {.task = task, .settings = task->node->snapshot};
    job.text_type = type_name(task, TYPE_VARCHAR);
    job.now =
        arena_printf(task->arena, "CAST(current_timestamp AS %s)", type_name(task, TYPE_TIMESTAMP));
    if (!task_existing(task, &job.existing))
        return false;
    if (job.existing.kind == RELATION_VIEW)
        return diag_fail(task->diags, task->node->span,
                         "%s is a view, and a snapshot needs a table", task_relation(task));
    job.select = task_compile(task, false);
    return job.select && task_transact(task, build, &job);
}
