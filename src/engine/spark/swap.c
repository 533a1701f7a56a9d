/* Replaces a relation in a catalog that has no transactions, and mends what a broken run left.
 *
 * New contents are made whole under a random name. Then the old relation is renamed to a backup,
 * the new one takes its name, and the backup is dropped. So wherever that stops, a backup beside
 * its relation can go, and a backup alone is the relation. */
#include "engine/spark/spark.h"

/* The relation called `name` in the schema of `neighbour`, as SQL. */
static const char *beside(Arena *arena, Relation neighbour, const char *name) {
    neighbour.name = name;
    return dialect_relation(&DIALECT_SPARK, arena, neighbour);
}

/* The new name may not have a catalog. */
static void append_rename(GString *script, Arena *arena, RelationKind kind, const char *from,
                          const char *schema, const char *to) {
    g_string_append_printf(script, "ALTER %s %s RENAME TO %s;", relation_kind_word(kind), from,
                           beside(arena, (Relation){.schema = schema}, to));
}

/* After a rename, Spark's in-memory catalog still has the partitions' old folders. The table then
 * reads as empty, and dropping it deletes the files of whichever table has taken its old name. */
static void append_recovery(GString *script, const char *table) {
    g_string_append_printf(script, "ALTER TABLE %s RECOVER PARTITIONS;", table);
}

static void append_arrival(GString *script, const char *table) {
    append_recovery(script, table);
    g_string_append_printf(script, "ALTER TABLE %s UNSET TBLPROPERTIES ('" MOVING_PROPERTY "');",
                           table);
}

static void append_mending(GString *script, Arena *arena, Relation schema, const SparkEntry *found,
                           const GPtrArray *entries) {
    const char *name = found->entry.name, *sql = beside(arena, schema, name);
    if (!g_str_has_prefix(name, BACKUP_PREFIX)) {
        if (found->moving && !g_str_has_prefix(name, STAGED_PREFIX))
            append_arrival(script, sql);
        return;
    }
    const char *original = name + strlen(BACKUP_PREFIX);
    bool is_replaced = spark_find_entry(entries, original) != NULL;
    if (!is_replaced) {
        append_rename(script, arena, found->entry.kind, sql, schema.schema, original);
        sql = beside(arena, schema, original);
    }
    if (found->partition_columns)
        append_recovery(script, sql);
    if (is_replaced)
        g_string_append_printf(script, "DROP %s %s;", relation_kind_word(found->entry.kind), sql);
}

/* Finishes or undoes the swaps that `entries`, a list of SparkEntry, shows to be half made. */
static bool mend(Session *session, Arena *arena, Relation schema, const GPtrArray *entries,
                 Diagnostics *diags) {
    g_autoptr(GString) script = g_string_new(NULL);
    LIST_EACH (SparkEntry, found, entries)
        append_mending(script, arena, schema, found, entries);
    return entries && (!script->len || spark_commit(session, script->str, diags));
}

Staged staged_new(Session *session, Arena *arena, Relation relation, RelationKind kind) {
    const char *name = arena_take(arena, spark_unique_name(STAGED_PREFIX));
    return (Staged){session, arena, relation, kind, .sql = beside(arena, relation, name)};
}

void staged_discard(const Staged *staged) {
    spark_commit(staged->session,
                 arena_printf(staged->arena, "DROP %s IF EXISTS %s;",
                              relation_kind_word(staged->kind), staged->sql),
                 NULL);
}

bool staged_swap(const Staged *staged, RelationKind old, Diagnostics *diags) {
    Arena *arena = staged->arena;
    Relation relation = staged->relation;
    const char *sql = beside(arena, relation, relation.name);
    const char *backup = arena_printf(arena, BACKUP_PREFIX "%s", relation.name);
    g_autoptr(GString) script = g_string_new(NULL);
    if (old != RELATION_NONE)
        append_rename(script, arena, old, sql, relation.schema, backup);
    append_rename(script, arena, staged->kind, staged->sql, relation.schema, relation.name);
    if (staged->partitioned)
        append_arrival(script, sql);
    else if (old != RELATION_NONE)
        g_string_append_printf(script, "DROP %s %s;", relation_kind_word(old),
                               beside(arena, relation, backup));
    bool ok = spark_commit(staged->session, script->str, diags);
    /* Only a look at the backup tells whether its partitions need recovering before it can go. What
     * cannot be mended now is left to the next run. */
    if (old != RELATION_NONE && (!ok || staged->partitioned)) {
        const char *both = arena_printf(arena, "%s|%s", relation.name, backup);
        mend(staged->session, arena, relation,
             spark_entries(staged->session, relation, both, arena, NULL, NULL), NULL);
    }
    return ok;
}

bool spark_prepare(Session *session, Relation schema, G_GNUC_UNUSED bool stores_state,
                   Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    bool missing = false;
    GPtrArray *entries = spark_entries(session, schema, "*", arena, &missing, diags);
    if (missing)
        return session_run(session, diags, "CREATE SCHEMA IF NOT EXISTS %s",
                           beside(arena, schema, NULL));
    g_autoptr(GString) script = g_string_new(NULL);
    LIST_EACH (SparkEntry, found, entries)
        if (g_str_has_prefix(found->entry.name, STAGED_PREFIX))
            g_string_append_printf(script, "DROP %s IF EXISTS %s;",
                                   relation_kind_word(found->entry.kind),
                                   beside(arena, schema, found->entry.name));
    /* The server may still be at a killed run's swap. Without its new table that goes no further,
     * so what is listed afterwards stays true. */
    if (script->len)
        entries = spark_commit(session, script->str, diags)
                      ? spark_entries(session, schema, "*", arena, NULL, diags)
                      : NULL;
    return mend(session, arena, schema, entries, diags);
}
