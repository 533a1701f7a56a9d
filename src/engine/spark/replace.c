/* Gives a table or view new contents, whole or a range of partitions at a time. They are always
 * made under another name first, since a write that fails can destroy the table it was for. */
#include "engine/spark/spark.h"

static bool in_session_catalog(Relation relation) {
    return !relation.catalog || g_ascii_strcasecmp(relation.catalog, "spark_catalog") == 0;
}

/* What follows a new relation's name. Other catalogs keep tables in a format of their own. */
static const char *clauses(const Staged *staged, const char *partition_column, const char *state) {
    g_autoptr(GString) sql = g_string_new(NULL);
    if (staged->kind == RELATION_TABLE && in_session_catalog(staged->relation))
        g_string_append(sql, "USING parquet ");
    /* On the table, the mode holds whatever a hook sets in the session. */
    if (staged->partitioned)
        g_string_append_printf(sql,
                               "OPTIONS (partitionOverwriteMode 'dynamic') PARTITIONED BY (%s) ",
                               dialect_identifier(&DIALECT_SPARK, staged->arena, partition_column));
    if (state || staged->partitioned)
        g_string_append_printf(sql, "TBLPROPERTIES (%s%s%s) ",
                               state ? spark_state_property(staged->arena, state) : "",
                               state && staged->partitioned ? ", " : "",
                               staged->partitioned ? "'" MOVING_PROPERTY "' = 'true'" : "");
    /* Or a view keeps its first types, and quietly casts a later 2.6 to 2. */
    if (staged->kind == RELATION_VIEW)
        g_string_append(sql, "WITH SCHEMA EVOLUTION ");
    return arena_strdup(staged->arena, sql->str);
}

/* Spark gives each value of a partition column a folder. That suits dates; timestamps may be as
 * many as the rows, and an empty string comes back from a folder's name as NULL. Spark also
 * moves the column to the end, which would mix up the columns of a later SELECT * ... UNION. */
static bool choose_partitioning(Staged *staged, const Replacement *replacement,
                                Diagnostics *diags) {
    if (!replacement->partition_column || !replacement->select ||
        !in_session_catalog(staged->relation))
        return true;
    Columns columns;
    if (!spark_describe(staged->session, replacement->select, staged->arena, &columns, diags))
        return false;
    int index = columns_find(columns, replacement->partition_column);
    staged->partitioned = index > 0 && (unsigned)index == columns.count - 1 &&
                          columns.items[index].type.kind == TYPE_DATE;
    if (!staged->partitioned)
        diag_hint(diag_at(diags, SEVERITY_NOTE, (Location){0},
                          "each later run will copy the rows that it keeps"),
                  "Spark writes only the new partitions if \"%s\" is a DATE and the last column",
                  replacement->partition_column);
    return true;
}

static bool create(const Staged *staged, const char *verb, const char *name,
                   const Replacement *replacement, int64_t *rows, Diagnostics *diags) {
    const char *rest = clauses(staged, replacement->partition_column, replacement->state);
    if (replacement->rows)
        return spark_load(staged, rest, replacement->rows, rows, diags);
    return spark_run(staged->session, arena_printf(staged->arena, "%s %s %sAS ", verb, name, rest),
                     replacement->select, diags);
}

bool spark_replace(Session *session, const Replacement *replacement, int64_t *rows,
                   Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    int64_t ignored;
    rows = rows ? rows : &ignored;
    *rows = -1;
    Staged staged = staged_new(session, arena, replacement->relation, replacement->kind);
    bool is_view = staged.kind == RELATION_VIEW;
    if (is_view && replacement->existing.kind != RELATION_TABLE && !replacement->check)
        return create(&staged, "CREATE OR REPLACE VIEW",
                      dialect_relation(&DIALECT_SPARK, arena, staged.relation), replacement, rows,
                      diags);
    if (!choose_partitioning(&staged, replacement, diags))
        return false;
    bool ok = create(&staged, is_view ? "CREATE VIEW" : "CREATE TABLE", staged.sql, replacement,
                     rows, diags) &&
              (!replacement->check ||
               replacement->check(session, staged.sql, replacement->check_data, diags)) &&
              staged_swap(&staged, replacement->existing.kind, diags);
    if (!ok)
        staged_discard(&staged);
    return ok;
}

/* Stages the table's rows that meet `keep`, and the new ones in the table's types. */
static bool stage_rows(const Staged *staged, const char *table, const char *keep, const char *state,
                       const char *select, Diagnostics *diags) {
    return session_run(staged->session, diags, "CREATE TABLE %s %sAS SELECT * FROM %s WHERE %s",
                       staged->sql, clauses(staged, NULL, state), table, keep) &&
           spark_run(staged->session,
                     arena_printf(staged->arena, "INSERT INTO %s BY NAME ", staged->sql), select,
                     diags);
}

/* INSERT OVERWRITE replaces the partitions that it has rows for, so the others in the range are
 * dropped. The state comes last, so that it never claims what is not there. */
static bool overwrite_partitions(const Staged *staged, const char *table,
                                 const Overwrite *overwrite, Diagnostics *diags) {
    Arena *arena = staged->arena;
    const char *column = dialect_identifier(&DIALECT_SPARK, arena, overwrite->partition_column);
    const char *find_emptied =
        arena_printf(arena, "SELECT string(%s) FROM %s WHERE %s EXCEPT SELECT string(%s) FROM %s",
                     column, table, overwrite->condition, column, staged->sql);
    Rows *emptied = session_rows(staged->session, arena, find_emptied, SIZE_MAX, diags);
    if (!emptied) {
        engine_forget_offsets(diags);
        return false;
    }
    g_autoptr(GString) script = g_string_new(NULL);
    g_string_printf(script, "INSERT OVERWRITE %s BY NAME SELECT * FROM %s;", table, staged->sql);
    LIST_EACH (char, day, emptied->cells)
        g_string_append_printf(script, "ALTER TABLE %s DROP IF EXISTS PARTITION (%s = %s);", table,
                               column, day ? dialect_string(&DIALECT_SPARK, arena, day) : "NULL");
    if (overwrite->state)
        g_string_append_printf(script, "ALTER TABLE %s SET TBLPROPERTIES (%s);", table,
                               spark_state_property(arena, overwrite->state));
    g_string_append_printf(script, "DROP TABLE %s;", staged->sql);
    return spark_commit(staged->session, script->str, diags);
}

bool spark_overwrite(Session *session, const Overwrite *overwrite, int64_t *rows,
                     Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    Relation relation = overwrite->relation;
    const char *table = dialect_relation(&DIALECT_SPARK, arena, relation);
    if (rows)
        *rows = -1;
    GPtrArray *entries = spark_entries(session, relation, relation.name, arena, NULL, diags);
    const SparkEntry *found = spark_find_entry(entries, relation.name);
    if (!found)
        return entries && diag_fail(diags, NO_SPAN, "the table %s is gone", table);
    Staged staged = staged_new(session, arena, relation, RELATION_TABLE);
    const char *column = dialect_identifier(&DIALECT_SPARK, arena, overwrite->partition_column);
    bool ok;
    /* Any other table would lose all its rows to INSERT OVERWRITE, so it is copied and swapped. */
    if (found->overwrites_dynamically && found->partition_columns &&
        g_ascii_strcasecmp(found->partition_columns, column) == 0) {
        ok = stage_rows(&staged, table, "false", NULL, overwrite->select, diags) &&
             overwrite_partitions(&staged, table, overwrite, diags);
    } else {
        const char *others = arena_printf(arena, "(%s) IS NOT TRUE", overwrite->condition);
        const char *state = overwrite->state ? overwrite->state : found->entry.state;
        ok = stage_rows(&staged, table, others, state, overwrite->select, diags) &&
             staged_swap(&staged, RELATION_TABLE, diags);
    }
    if (!ok)
        staged_discard(&staged);
    return ok;
}
