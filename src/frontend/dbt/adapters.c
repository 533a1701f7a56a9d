/* One output of a profile, in the terms of dbt-duckdb, dbt-postgres or dbt-spark, as a Target. */
#include "frontend/dbt/loader.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Secrets *secrets;
    const char *base; /* of relative paths; NULL for the current folder */
    const Yaml *output;
    Target *target;
    Yaml *visible;
    Diagnostics *diags;
} Output;

/* Numbers too, which a template leaves as text. */
static const char *field(const Output *out, const char *key, const char *fallback) {
    return yaml_string(yaml_get(out->output, key), fallback, out->diags);
}

static void show(const Output *out, const char *key, const char *text) {
    data_set(out->arena, out->visible, key, data_text(out->arena, text));
}

/* A password such as "postgres" that is also a name in the profile. Masking the name would spoil
 * every artifact, and would tell the reader what the password is. */
static bool is_public(const Output *out, const char *value) {
    static const char *const names[] = {"type", "user", "dbname", "database", "schema"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_strcmp0(data_get_text(out->output, names[i]), value) == 0)
            return true;
    return false;
}

static void add_setting(const Output *out, GPtrArray **list, const char *key, const char *value) {
    if (!value)
        return;
    Setting *setting = arena_create(out->arena, Setting);
    *setting = (Setting){key, value};
    if (!is_public(out, value))
        secrets_add_variable(out->secrets, key, value);
    arena_append(out->arena, list, setting);
}

static void add_settings(const Output *out, GPtrArray **list, const char *key) {
    const Yaml *map = yaml_get(out->output, key);
    for (unsigned i = 0; yaml_expect(map, YAML_MAP, out->diags) && i < map->count; i++)
        add_setting(out, list, map->keys[i]->text, yaml_string(map->items[i], NULL, out->diags));
}

static void refuse(const Output *out, const char *key) {
    const Yaml *value = yaml_get(out->output, key);
    if (value && (value->text || value->count))
        diag_error(out->diags, yaml_key(out->output, key)->span,
                   "\"%s\" in a profile is not supported", key);
}

static const char *quoted(const Output *out, const char *text) {
    return dialect_string(&DIALECT_DUCKDB, out->arena, text);
}

static void add_setup(const Output *out, const char *statement) {
    arena_append(out->arena, &out->target->setup, statement);
}

static void add_extension(const Output *out, const Yaml *extension) {
    static const char *const built_in[] = {"json", "parquet", "icu", "core_functions", NULL};
    const Yaml *name = extension->text ? extension : yaml_get(extension, "name");
    const char *repository = data_get_text(extension, "repo");
    if (!name || !name->text) {
        diag_error(out->diags, extension->span, "an extension needs a \"name\"");
        return;
    }
    if (!g_strv_contains(built_in, name->text))
        add_setup(out, arena_printf(out->arena, "INSTALL %s%s%s; LOAD %s", quoted(out, name->text),
                                    repository ? " FROM " : "", repository ? repository : "",
                                    quoted(out, name->text)));
}

/* Adds `KEY value` to the options of ATTACH or CREATE SECRET. */
static void append_option(const Output *out, GString *options, const char *key, const Yaml *value) {
    static const char *const bare[] = {"type", "provider", NULL};
    if (!value || value->kind == YAML_NULL)
        return;
    g_string_append_printf(options, "%s%s ", options->len ? ", " : "", key);
    if (value->kind == YAML_STRING && !g_strv_contains(bare, key) && *value->text != '\'')
        g_string_append(options, quoted(out, value->text));
    else if (value->text)
        g_string_append(options, value->text);
    else if (value->kind == YAML_LIST) {
        g_string_append_c(options, '[');
        for (unsigned i = 0; i < value->count; i++)
            g_string_append_printf(options, "%s%s", i ? ", " : "",
                                   quoted(out, yaml_string(value->items[i], "", out->diags)));
        g_string_append_c(options, ']');
    } else
        diag_error(out->diags, value->span, "a map is not supported for \"%s\"", key);
}

static void add_secret(const Output *out, const Yaml *secret, unsigned number) {
    g_autoptr(GString) options = g_string_new(NULL);
    for (unsigned i = 0; yaml_expect(secret, YAML_MAP, out->diags) && i < secret->count; i++) {
        const char *key = secret->keys[i]->text;
        if (strcmp(key, "name") == 0 || strcmp(key, "persistent") == 0)
            continue;
        secrets_add_variable(out->secrets, key, secret->items[i]->text);
        if (strcmp(key, "connection_string") == 0)
            secrets_add(out->secrets, secret->items[i]->text);
        append_option(out, options, key, secret->items[i]);
    }
    const char *name = yaml_string(yaml_get(secret, "name"),
                                   arena_printf(out->arena, "_dbt_secret_%u", number), out->diags);
    add_setup(out,
              arena_printf(out->arena, "CREATE OR REPLACE SECRET %s (%s)", name, options->str));
}

/* Anything but a local file is DuckDB's to read. */
static const char *database_path(const Output *out, const char *path) {
    secrets_add_url(out->secrets, path);
    if (!*path || strpbrk(path, ":=") || *path == '~')
        return path;
    return arena_take(out->arena, g_canonicalize_filename(path, out->base));
}

static void add_attachment(const Output *out, const Yaml *attachment) {
    const char *path = data_get_text(attachment, "path");
    const char *alias = data_get_text(attachment, "alias");
    if (!path) {
        diag_error(out->diags, attachment->span, "an attachment needs a \"path\"");
        return;
    }
    g_autoptr(GString) options = g_string_new(NULL);
    append_option(out, options, "type", yaml_get(attachment, "type"));
    append_option(out, options, "secret", yaml_get(attachment, "secret"));
    if (data_truth(yaml_get(attachment, "read_only"), false, out->diags))
        append_option(out, options, "read_only", data_bool(out->arena, true));
    const Yaml *more = yaml_get(attachment, "options");
    for (unsigned i = 0; yaml_expect(more, YAML_MAP, out->diags) && i < more->count; i++)
        append_option(out, options, more->keys[i]->text, more->items[i]);
    if (options->len)
        g_string_append_c(g_string_prepend(options, " ("), ')');
    add_setup(out, arena_printf(out->arena, "ATTACH IF NOT EXISTS %s%s%s%s",
                                quoted(out, database_path(out, path)), alias ? " AS " : "",
                                alias ? alias : "", options->str));
}

static void read_duckdb(const Output *out, const char *override) {
    Target *target = out->target;
    const char *path = field(out, "path", ":memory:");
    target->location = database_path(out, override ? override : path);
    if (g_str_has_prefix(path, "md:") || g_str_has_prefix(path, "motherduck:"))
        diag_error(out->diags, yaml_key(out->output, "path")->span, "MotherDuck is not supported");
    target->catalog = target_duckdb_catalog(out->arena, target->location);
    const char *database = field(out, "database", NULL);
    if (database && data_find_item(yaml_get(out->output, "attach"), "alias", database))
        target->catalog = database;
    target->schema = field(out, "schema", "main");
    add_settings(out, &target->options, "config_options");
    add_settings(out, &target->settings, "settings");
    DATA_EACH (extension, yaml_get(out->output, "extensions"))
        add_extension(out, extension);
    unsigned number = 0;
    DATA_EACH (secret, yaml_get(out->output, "secrets"))
        add_secret(out, secret, ++number);
    DATA_EACH (attachment, yaml_get(out->output, "attach"))
        add_attachment(out, attachment);
    static const char *const unsupported[] = {"plugins", "filesystems", "remote",
                                              "use_credential_provider"};
    for (size_t i = 0; i < G_N_ELEMENTS(unsupported); i++)
        refuse(out, unsupported[i]);
    show(out, "database", target->catalog);
    show(out, "path", path);
    show(out, "external_root", field(out, "external_root", "."));
}

static void read_postgres(const Output *out) {
    static const char *const keywords[] = {"host",
                                           "port",
                                           "user",
                                           "sslmode",
                                           "sslcert",
                                           "sslkey",
                                           "sslrootcert",
                                           "connect_timeout",
                                           "application_name"};
    Target *target = out->target;
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        add_setting(out, &target->options, keywords[i], field(out, keywords[i], NULL));
        data_set(out->arena, out->visible, keywords[i], yaml_get(out->output, keywords[i]));
    }
    /* To dbt 0 means the default, and libpq fails on it. */
    const char *idle = field(out, "keepalives_idle", "0");
    add_setting(out, &target->options, "keepalives_idle", strcmp(idle, "0") == 0 ? NULL : idle);
    data_set(out->arena, out->visible, "keepalives_idle", yaml_get(out->output, "keepalives_idle"));
    const char *database = field(out, "dbname", field(out, "database", NULL));
    add_setting(out, &target->options, "dbname", database);
    add_setting(out, &target->options, "password",
                field(out, "password", field(out, "pass", NULL)));
    add_setting(out, &target->settings, "role", field(out, "role", NULL));
    add_setting(out, &target->settings, "search_path", field(out, "search_path", NULL));
    target->schema = field(out, "schema", NULL);
    show(out, "database", database);
    show(out, "dbname", database);
}

/* dbt-spark's "session" method reaches Spark Connect through SPARK_REMOTE. */
static void read_spark(const Output *out) {
    const char *method = field(out, "method", "session");
    const char *url = field(out, "connect_url", NULL);
    if (!url && strcmp(method, "session") == 0)
        url = yaml_string(yaml_get(yaml_get(out->output, "server_side_parameters"), "spark.remote"),
                          g_getenv("SPARK_REMOTE"), out->diags);
    if (!url)
        diag_hint(diag_error(out->diags, yaml_key(out->output, "type")->span,
                             "Spark's \"%s\" method is not supported", method),
                  "smelt uses Spark Connect: add \"connect_url: sc://HOST:PORT\"");
    secrets_add_url(out->secrets, url);
    out->target->location = url;
    out->target->catalog = field(out, "catalog", NULL);
    out->target->schema = field(out, "schema", NULL);
    GPtrArray *parameters = NULL;
    add_settings(out, &parameters, "server_side_parameters");
    LIST_EACH (const Setting, parameter, parameters)
        if (strcmp(parameter->key, "spark.remote") != 0)
            arena_append(out->arena, &out->target->settings, parameter);
    show(out, "database", out->target->catalog);
    show(out, "host", field(out, "host", NULL));
}

static const Dialect *read_type(const Output *out) {
    const char *type = field(out, "type", NULL);
    const Dialect *dialect = type ? dialect_find(type) : NULL;
    if (type && !dialect)
        diag_hint(diag_error(out->diags, yaml_get(out->output, "type")->span,
                             "the \"%s\" adapter is not supported", type),
                  "use a target of type duckdb, postgres or spark");
    else if (out->output && !type)
        diag_error(out->diags, out->output->span, "the target has no \"type\"");
    return dialect;
}

static void read_threads(const Output *out, const char *flag) {
    const Yaml *written = yaml_get(out->output, "threads");
    guint64 threads = 0;
    if (written &&
        !g_ascii_string_to_unsigned(field(out, "threads", ""), 10, 0, G_MAXUINT16, &threads, NULL))
        diag_error(out->diags, written->span, "\"threads\" must be a whole number");
    out->target->threads = (unsigned)threads;
    int64_t shown = flag ? g_ascii_strtoll(flag, NULL, 10) : (int64_t)threads;
    data_set(out->arena, out->visible, "threads", data_int(out->arena, MAX(shown, 1)));
}

void dbt_read_output(Loader *loader, const Yaml *output, Target *target, Yaml *visible) {
    const Project *project = loader->dbt->project;
    /* dbt counts from the current folder, which projects that are run from outside rely on. From
     * a folder within the project that would make a second database. */
    const char *base = project_flag(project, "project-dir") ? NULL : project->workspace->root;
    Output out = {loader->arena, project->workspace->secrets, base, output, target, visible,
                  loader->diags};
    target->dialect = read_type(&out);
    if (!target->dialect) {
        target->dialect = &DIALECT_DUCKDB;
        out.output = NULL;
    }
    if (target->dialect == &DIALECT_DUCKDB)
        read_duckdb(&out, project->options.database);
    else if (target->dialect == &DIALECT_POSTGRES)
        read_postgres(&out);
    else
        read_spark(&out);
    if (!target->schema && !project->options.offline)
        diag_error(out.diags, output->span, "the target has no \"schema\"");
    target->schema = target->schema ? target->schema : "public";
    read_threads(&out, project_flag(project, "threads"));
    show(&out, "type", target->dialect->name);
    show(&out, "schema", target->schema);
}
