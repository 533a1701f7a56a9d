/* The targets of smelt.yml, and which of them the project and each node use. */
#include "base/text.h"
#include "frontend/smelt/loader.h"

/* A target's errors count only once something uses it. */
typedef struct {
    Target target;
    Diagnostics problems;
} DeclaredTarget;

#define COMMON_KEYS "type", "schema", "settings", "threads"
#define LIBPQ_KEYS "host", "port", "user", "password", "dbname", "sslmode"

static void add_setting(Arena *arena, GPtrArray **list, const char *key, const char *value) {
    Setting *setting = arena_create(arena, Setting);
    *setting = (Setting){key, value};
    if (value)
        arena_append(arena, list, setting);
}

static void place_database(Loader *loader, Target *target, const char *file, const char *base) {
    target->location = g_str_equal(file, ":memory:")
                           ? file
                           : arena_take(loader->arena, g_canonicalize_filename(file, base));
    target->catalog = target_duckdb_catalog(loader->arena, target->location);
}

static void read_duckdb(Loader *loader, Target *target, const Yaml *map, Diagnostics *diags) {
    static const char *const keys[] = {COMMON_KEYS, "database", NULL};
    yaml_check_keys(map, keys, SEVERITY_ERROR, diags);
    const char *usual = arena_printf(loader->arena, "target/%s.duckdb", target->name);
    const char *file = yaml_string(yaml_get(map, "database"), usual, diags);
    place_database(loader, target, *file ? file : usual, loader->project->workspace->root);
}

static void read_postgres(Loader *loader, Target *target, const Yaml *map, Diagnostics *diags) {
    static const char *const keys[] = {COMMON_KEYS, "url", LIBPQ_KEYS, NULL};
    static const char *const options[] = {LIBPQ_KEYS, NULL};
    yaml_check_keys(map, keys, SEVERITY_ERROR, diags);
    target->location = yaml_string(yaml_get(map, "url"), NULL, diags);
    for (const char *const *key = options; *key; key++)
        add_setting(loader->arena, &target->options, *key,
                    yaml_string(yaml_get(map, *key), NULL, diags));
}

static void read_spark(Target *target, const Yaml *map, Diagnostics *diags) {
    static const char *const keys[] = {COMMON_KEYS, "connect_url", "catalog", NULL};
    yaml_check_keys(map, keys, SEVERITY_ERROR, diags);
    target->catalog = yaml_string(yaml_get(map, "catalog"), NULL, diags);
    target->location = yaml_string(yaml_get(map, "connect_url"), NULL, diags);
    if (!target->location)
        diag_error(diags, target->span, "the Spark target \"%s\" has no \"connect_url\"",
                   target->name);
}

/* Goes by the look of keys, so that a misspelt one, or stray brackets, do not expose a value. */
static void add_secrets(Secrets *secrets, const char *key, const Yaml *value) {
    if (!value)
        return;
    bool like_password = !g_ascii_strncasecmp(key, "pas", 3) || strcasestr(key, "pwd");
    secrets_add_variable(secrets, like_password ? "password" : key, value->text);
    /* Between braces, a colon that no space follows leaves the value in the key. */
    if (like_password && strchr(key, ':'))
        secrets_add(secrets, strchr(key, ':') + 1);
    secrets_add_url(secrets, value->text);
    for (unsigned i = 0; i < value->count; i++)
        add_secrets(secrets, value->kind == YAML_MAP ? value->keys[i]->text : key, value->items[i]);
}

/* A command that opens no target can do without the variables that only a connection needs. */
static const Yaml *expand_target(Loader *loader, const Yaml *written, Diagnostics *diags) {
    static const char *const connection[] = {"url", "connect_url", "settings", LIBPQ_KEYS, NULL};
    for (unsigned i = 0; written && written->kind == YAML_MAP && i < written->count; i++)
        if (!loader->project->options.offline ||
            !g_strv_contains(connection, written->keys[i]->text))
            config_expand(loader, written->items[i], diags);
    return config_expand(loader, written, NULL);
}

static void read_target(Loader *loader, Target *target, const Yaml *written, Diagnostics *diags) {
    static const char *const types[] = {"duckdb", "postgres", "spark", NULL};
    const Yaml *map = expand_target(loader, written, diags);
    add_secrets(loader->project->workspace->secrets, "", map);
    int type = yaml_choice(yaml_get(map, "type"), types, -1, diags);
    if (!yaml_get(map, "type"))
        diag_hint(
            diag_error(diags, target->span, "the target \"%s\" has no \"type\"", target->name),
            "use one of: duckdb, postgres, spark");
    if (type < 0)
        map = NULL;
    target->dialect = dialect_find(types[MAX(type, 0)]);
    target->schema = yaml_string(yaml_get(map, "schema"), "main", diags);
    target->threads = CLAMP(yaml_int(yaml_get(map, "threads"), 0, diags), 0, UINT16_MAX);
    /* Otherwise the day of a TIMESTAMPTZ, and so its partition, depends on who runs smelt. */
    if (target->dialect != &DIALECT_SPARK)
        add_setting(loader->arena, &target->settings, "TimeZone", "UTC");
    const Yaml *settings = yaml_get(map, "settings");
    for (unsigned i = 0; yaml_expect(settings, YAML_MAP, diags) && i < settings->count; i++)
        add_setting(loader->arena, &target->settings, settings->keys[i]->text,
                    yaml_string(settings->items[i], NULL, diags));
    if (target->dialect == &DIALECT_POSTGRES)
        read_postgres(loader, target, map, diags);
    else if (target->dialect == &DIALECT_SPARK)
        read_spark(target, map, diags);
    else
        read_duckdb(loader, target, map, diags);
}

static DeclaredTarget *declare(Loader *loader, const char *name, Span span, const Yaml *map) {
    DeclaredTarget *declared = arena_create(loader->arena, DeclaredTarget);
    arena_adopt(loader->arena, &declared->problems, (GDestroyNotify)diagnostics_clear);
    declared->target.name = name;
    declared->target.span = span;
    read_target(loader, &declared->target, map, &declared->problems);
    return declared;
}

static void hint_at_targets(const Loader *loader, Diagnostic *diagnostic) {
    g_autofree char *names = text_join(loader->smelt->target_names, ", ");
    diag_hint(diagnostic, CONFIG_PATH " has these targets: %s", names);
}

static DeclaredTarget *find(const Loader *loader, const char *name, Span span) {
    DeclaredTarget *declared = name ? g_hash_table_lookup(loader->smelt->targets, name) : NULL;
    /* With no target at all, that is the one error worth showing. */
    if (name && !declared && loader->smelt->target_names->len)
        hint_at_targets(loader, diag_error(loader->diags, span, "unknown target \"%s\"", name));
    return declared;
}

/* Of two settings with one key, the later holds. */
static const char *setting_value(const Target *target, const char *key) {
    const char *value = NULL;
    LIST_EACH (const Setting, setting, target->settings)
        if (g_ascii_strcasecmp(setting->key, key) == 0)
            value = setting->value;
    return value;
}

/* The key of one of the settings of `target` that `other` does not share, or NULL. */
static const char *own_setting(const Target *target, const Target *other) {
    LIST_EACH (const Setting, setting, target->settings)
        if (g_strcmp0(setting_value(target, setting->key), setting_value(other, setting->key)))
            return setting->key;
    return NULL;
}

/* Targets on one database share its sessions, and most of DuckDB's settings are the database's. */
static void check_shared_settings(const Target *first, const Target *second, Diagnostics *diags) {
    if (g_strcmp0(target_database_key(first), target_database_key(second)) != 0)
        return;
    const char *key = own_setting(first, second);
    key = key ? key : own_setting(second, first);
    if (key)
        diag_hint(diag_error(
                      diags, second->span,
                      "targets \"%s\" and \"%s\" share a database but differ in the setting \"%s\"",
                      first->name, second->name, key),
                  "give them the same settings, or a file each");
}

static Target *use(Loader *loader, DeclaredTarget *declared) {
    if (!g_ptr_array_find(loader->used_targets, declared, NULL)) {
        Diagnostics *diags = loader->draft ? NULL : loader->diags;
        LIST_EACH (const DeclaredTarget, used, loader->used_targets)
            check_shared_settings(&used->target, &declared->target, diags);
        g_ptr_array_add(loader->used_targets, declared);
        diagnostics_copy(diags, &declared->problems);
    }
    return &declared->target;
}

static DeclaredTarget *select_target(Loader *loader) {
    const LoadOptions *options = &loader->project->options;
    const GPtrArray *names = loader->smelt->target_names;
    const char *name = options->target;
    if (!name && text_list_has(names, "dev"))
        name = "dev";
    /* An editor cannot ask, and builds nothing. */
    if (!name && (names->len == 1 || (names->len && !g_strcmp0(options->command, "lsp"))))
        name = names->pdata[0];
    if (!name && names->len)
        hint_at_targets(loader,
                        diag_at(loader->diags, SEVERITY_ERROR, location_of_file(CONFIG_PATH),
                                "no target is called \"dev\", so --target must name one"));
    return find(loader, name, NO_SPAN);
}

void targets_read(Loader *loader, const Yaml *config) {
    SmeltProject *smelt = loader->smelt;
    smelt->targets = arena_string_map(loader->arena);
    smelt->target_names = arena_list(loader->arena);
    const Yaml *map = yaml_get(config, "targets");
    for (unsigned i = 0; yaml_expect(map, YAML_MAP, NULL) && i < map->count; i++) {
        const Yaml *key = map->keys[i];
        g_ptr_array_add(smelt->target_names, (char *)key->text);
        g_hash_table_insert(smelt->targets, (char *)key->text,
                            declare(loader, key->text, key->span, map->items[i]));
    }
    if (config && !smelt->target_names->len)
        diag_hint(diag_at(loader->diags, SEVERITY_ERROR, location_of_file(CONFIG_PATH),
                          "the project has no targets"),
                  "add one, such as `targets: {dev: {type: duckdb, database: target/dev.duckdb}}`");

    /* Without a target, a stand-in lets the rest of the project be checked. */
    DeclaredTarget *selected = select_target(loader);
    Target *target =
        selected ? use(loader, selected) : &declare(loader, "dev", NO_SPAN, NULL)->target;
    const char *database = loader->project->options.database;
    if (database && target->dialect == &DIALECT_DUCKDB)
        place_database(loader, target, database, NULL);
    else if (database)
        diag_error(loader->diags, target->span,
                   "--database names a DuckDB file, but the target \"%s\" is of type %s",
                   target->name, target->dialect->name);
    loader->project->target = target;
}

/* The name that `target:` gives under the selected target, or NULL. */
static const Yaml *chosen_name(const Loader *loader, const Yaml *choice) {
    return choice && choice->kind == YAML_MAP ? yaml_get(choice, loader->project->target->name)
                                              : choice;
}

static DeclaredTarget *find_named(const Loader *loader, const Yaml *name) {
    return name ? find(loader, yaml_string(name, NULL, loader->diags), name->span) : NULL;
}

const Target *targets_pick(Loader *loader, const Yaml *choice) {
    const Yaml *name = chosen_name(loader, choice);
    for (unsigned i = 0; choice && choice->kind == YAML_MAP && i < choice->count; i++) {
        find_named(loader, choice->keys[i]);
        if (choice->items[i] != name)
            find_named(loader, choice->items[i]);
    }
    DeclaredTarget *declared = find_named(loader, name);
    return declared ? use(loader, declared) : loader->project->target;
}

bool targets_backslash_escapes(const Loader *loader, const Yaml *choice) {
    const char *name = yaml_string(chosen_name(loader, choice), NULL, NULL);
    DeclaredTarget *declared = name ? g_hash_table_lookup(loader->smelt->targets, name) : NULL;
    return (declared ? &declared->target : loader->project->target)->dialect->backslash_escapes;
}
