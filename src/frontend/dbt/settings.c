/* Turns a node's config into the settings that the core builds it by. */
#include "frontend/dbt/loader.h"

#include "base/text.h"
#include "project/incremental.h"
#include "seed/settings.h"

#include <string.h>

typedef struct {
    const DbtProject *dbt;
    Arena *arena;
    const DbtNode *from;
    Node *node;
    Diagnostics *problems;
} Settings;

static const Yaml *get(const Settings *settings, const char *key) {
    return dbt_config(settings->dbt, settings->from, key);
}

static const char *get_text(const Settings *settings, const char *key) {
    return yaml_string(get(settings, key), NULL, settings->problems);
}

/* NULL where there are none. */
static GPtrArray *get_list(const Settings *settings, const char *key) {
    const Yaml *value = get(settings, key);
    return data_is_blank(value) ? NULL : yaml_strings(settings->arena, value, settings->problems);
}

Hook *dbt_hook_new(Arena *arena, const DbtNode *owner, const Yaml *hook) {
    const Yaml *sql = yaml_get(hook, "sql");
    Hook *made = arena_create(arena, Hook);
    *made = (Hook){
        .span = sql->span.source ? sql->span : owner->span,
        .sql = sql->text,
        .outside_transaction = !data_truth(yaml_get(hook, "transaction"), true, NULL),
        .frontend = (DbtNode *)owner,
    };
    return made;
}

static void add_hooks(const Settings *settings, const char *key, GPtrArray **hooks) {
    DATA_EACH (hook, yaml_get(settings->from->config, key))
        arena_append(settings->arena, hooks, dbt_hook_new(settings->arena, settings->from, hook));
}

/* An index is a hook that runs before the user's, and as in dbt only for a new table. Its name
 * comes from what it covers, so that one which outlived a rebuild is found again. */
static void add_index(const Settings *settings, const Yaml *index) {
    Arena *arena = settings->arena;
    const Dialect *dialect = settings->node->target->dialect;
    const GPtrArray *names = yaml_strings(arena, yaml_get(index, "columns"), settings->problems);
    if (!names->len)
        diag_error(settings->problems, index->span, "an index needs \"columns\"");
    g_autofree char *columns = text_join(names, ", ");
    const char *method = data_get_text(index, "type");
    const char *unique = data_truth(yaml_get(index, "unique"), false, NULL) ? "UNIQUE " : "";
    const char *on = arena_printf(arena, "%s%s%s (%s)",
                                  dialect_relation(dialect, arena, settings->node->relation),
                                  method ? " USING " : "", method ? method : "", columns);
    const char *whole = arena_printf(arena, "%s%s", unique, on);
    Hook *hook = arena_create(arena, Hook);
    *hook = (Hook){
        .span = index->span,
        .sql = arena_printf(arena, "CREATE %sINDEX IF NOT EXISTS \"%s\" ON %s", unique,
                            text_hash(whole, strlen(whole)).hex, on),
        .needs_new_table = true,
        .frontend = (DbtNode *)settings->from,
    };
    arena_append(arena, &settings->node->post_hooks, hook);
}

static void set_grants(const Settings *settings) {
    const Yaml *grants = yaml_get(settings->from->config, "grants");
    for (unsigned i = 0; i < data_count(grants); i++) {
        Grant *grant = arena_create(settings->arena, Grant);
        *grant = (Grant){grants->keys[i]->text,
                         yaml_strings(settings->arena, grants->items[i], settings->problems)};
        arena_append(settings->arena, &settings->node->grants, grant);
    }
}

static void set_seed(const Settings *settings) {
    Arena *arena = settings->arena;
    const Dialect *dialect = settings->node->target->dialect;
    bool copies =
        dialect == &DIALECT_DUCKDB && data_truth(get(settings, "fast"), true, settings->problems);
    SeedSettings *seed =
        seed_settings_new(arena, copies ? SEED_RULES_DBT_COPY : SEED_RULES_DBT_INSERT);
    seed->guess_quoting = copies;
    seed->on_duckdb = dialect == &DIALECT_DUCKDB;
    seed_settings_read(seed, arena, settings->from->config, settings->problems);
    seed->fold_names = dialect->folds_to_lower &&
                       !data_truth(get(settings, "quote_columns"), true, settings->problems);
    const Yaml *types = get(settings, "column_types");
    for (unsigned i = 0; i < data_count(types); i++) {
        SeedColumn *column = arena_create(arena, SeedColumn);
        *column = (SeedColumn){
            .name = types->keys[i]->text,
            .span = types->keys[i]->span,
            .type = yaml_string(types->items[i], NULL, settings->problems),
        };
        arena_append(arena, &seed->columns, column);
    }
    settings->node->seed = seed;
}

static MergeStrategy merge_strategy(const Settings *settings, bool keyed) {
    const char *name = get_text(settings, "incremental_strategy");
    if (g_strcmp0(name, "merge") == 0)
        return STRATEGY_MERGE;
    if (g_strcmp0(name, "delete+insert") == 0)
        return STRATEGY_DELETE_INSERT;
    bool by_default = !name || strcmp(name, "default") == 0;
    if (!by_default && strcmp(name, "append") != 0)
        diag_hint(diag_error(settings->problems, get(settings, "incremental_strategy")->span,
                             "the incremental strategy \"%s\" is not supported", name),
                  "use append, delete+insert or merge");
    return by_default && keyed && settings->node->target->dialect != &DIALECT_SPARK
               ? STRATEGY_DELETE_INSERT
               : STRATEGY_APPEND;
}

static void set_merging(const Settings *settings) {
    static const char *const changes[] = {"ignore", "fail", "append_new_columns",
                                          "sync_all_columns", NULL};
    GPtrArray *key = get_list(settings, "unique_key"),
              *predicates = get_list(settings, "predicates");
    Merging *merging = arena_create(settings->arena, Merging);
    *merging = (Merging){
        .strategy = merge_strategy(settings, key),
        .unique_key = key,
        .predicates = predicates ? predicates : get_list(settings, "incremental_predicates"),
        .update_columns = get_list(settings, "merge_update_columns"),
        .exclude_columns = get_list(settings, "merge_exclude_columns"),
        .on_schema_change = yaml_choice(get(settings, "on_schema_change"), changes, CHANGE_IGNORE,
                                        settings->problems),
    };
    merging->rows_alias = "DBT_INTERNAL_SOURCE";
    if (merging->strategy == STRATEGY_MERGE || settings->node->target->dialect != &DIALECT_DUCKDB)
        merging->table_alias = "DBT_INTERNAL_DEST";
    else if (data_is(get(settings, "unique_key"), YAML_LIST))
        merging->table_alias = "DBT_INCREMENTAL_TARGET";
    settings->node->merging = merging;
}

static void require(const Settings *settings, const char *key) {
    if (data_is_blank(get(settings, key)))
        diag_error(settings->problems, settings->from->span, "the snapshot needs \"%s\"", key);
}

static const char *added_column(const Settings *settings, const char *usual) {
    return yaml_string(yaml_get(get(settings, "snapshot_meta_column_names"), usual), usual,
                       settings->problems);
}

static void set_snapshot(const Settings *settings) {
    static const char *const strategies[] = {"check", "timestamp", NULL};
    static const char *const deletes[] = {"ignore", "invalidate", "new_record", NULL};
    Diagnostics *problems = settings->problems;
    bool invalidates = data_truth(get(settings, "invalidate_hard_deletes"), false, problems);
    bool checks_all = g_strcmp0(yaml_string(get(settings, "check_cols"), NULL, NULL), "all") == 0;
    Snapshot *snapshot = arena_create(settings->arena, Snapshot);
    *snapshot = (Snapshot){
        .unique_key = get_list(settings, "unique_key"),
        .by_timestamp = yaml_choice(get(settings, "strategy"), strategies, 0, problems),
        .updated_at = get_text(settings, "updated_at"),
        .check_columns = checks_all ? NULL : get_list(settings, "check_cols"),
        .hard_deletes = yaml_choice(get(settings, "hard_deletes"), deletes,
                                    invalidates ? DELETES_INVALIDATE : DELETES_IGNORE, problems),
        .valid_to_current = get_text(settings, "dbt_valid_to_current"),
        .scd_id_name = added_column(settings, "dbt_scd_id"),
        .updated_at_name = added_column(settings, "dbt_updated_at"),
        .valid_from_name = added_column(settings, "dbt_valid_from"),
        .valid_to_name = added_column(settings, "dbt_valid_to"),
        .is_deleted_name = added_column(settings, "dbt_is_deleted"),
    };
    require(settings, "strategy");
    require(settings, "unique_key");
    if (!problems->errors)
        require(settings, snapshot->by_timestamp ? "updated_at" : "check_cols");
    settings->node->snapshot = snapshot;
}

/* dbt-duckdb's `external` is a view of the files that its rows are written to. */
static bool is_external(const Settings *settings) {
    return settings->from->kind == DBT_MODEL &&
           settings->node->target->dialect == &DIALECT_DUCKDB &&
           g_strcmp0(yaml_string(get(settings, "materialized"), NULL, NULL), "external") == 0;
}

static void set_exporter(const Settings *settings) {
    Hook *hook = arena_create(settings->arena, Hook);
    *hook = (Hook){
        .span = settings->from->span,
        .sql = "{{ dbt._write_external('" EXPORTED_ROWS "') }}",
        .frontend = (DbtNode *)settings->from,
    };
    settings->node->exporter = hook;
}

static Materialization materialization(const Settings *settings) {
    static const char *const names[] = {
        [MATERIALIZE_VIEW] = "view",
        [MATERIALIZE_TABLE] = "table",
        [MATERIALIZE_EPHEMERAL] = "ephemeral",
        [MATERIALIZE_MERGE] = "incremental",
    };
    if (settings->from->kind != DBT_MODEL)
        return settings->from->kind == DBT_SEED ? MATERIALIZE_TABLE : MATERIALIZE_SNAPSHOT;
    const char *name = get_text(settings, "materialized");
    for (Materialization kind = 0; name && kind < G_N_ELEMENTS(names); kind++)
        if (g_strcmp0(names[kind], name) == 0)
            return kind;
    if (name && !is_external(settings))
        diag_hint(diag_error(settings->problems, get(settings, "materialized")->span,
                             "the materialization \"%s\" is not supported", name),
                  "use view, table, incremental or ephemeral");
    return MATERIALIZE_VIEW;
}

static void set_stored(const Settings *settings) {
    Node *node = settings->node;
    Diagnostics *problems = settings->problems;
    const Yaml *refresh = get(settings, "full_refresh"), *persist = get(settings, "persist_docs");
    if (refresh)
        node->full_refresh = data_truth(refresh, false, problems) ? REFRESH_ALWAYS : REFRESH_NEVER;
    node->persist_description = data_truth(yaml_get(persist, "relation"), false, problems);
    node->persist_column_descriptions = data_truth(yaml_get(persist, "columns"), false, problems);
    node->sql_header = get_text(settings, "sql_header");
    if (node->materialization != MATERIALIZE_VIEW && node->target->dialect != &DIALECT_SPARK)
        DATA_EACH (index, get(settings, "indexes"))
            add_index(settings, index);
    if (is_external(settings))
        set_exporter(settings);
    add_hooks(settings, "pre-hook", &node->pre_hooks);
    add_hooks(settings, "post-hook", &node->post_hooks);
    set_grants(settings);
}

void dbt_apply_settings(const Project *project, const DbtNode *from, Node *node) {
    Settings settings = {dbt_of(project), project->arena, from, node, &node->problems};
    if (from->kind <= DBT_SNAPSHOT)
        node->materialization = materialization(&settings);
    if (from->kind == DBT_SEED)
        set_seed(&settings);
    else if (node->materialization == MATERIALIZE_MERGE)
        set_merging(&settings);
    else if (node->materialization == MATERIALIZE_SNAPSHOT)
        set_snapshot(&settings);
    if (node_is_stored(node))
        set_stored(&settings);
    dbt_refuse_unsupported(settings.dbt, from, node);
}
