/* Properties files: the YAML that describes, configures and tests nodes. */
#include "frontend/dbt/config.h"
#include "frontend/dbt/loader.h"

#include "base/parallel.h"

#include <string.h>

/* The other sections, such as metrics, change no table and are passed over. */
static const char *const SECTIONS[] = {"models",     "seeds",      "snapshots", "sources",
                                       "unit_tests", "data_tests", "exposures", NULL};
/* Rendered when they are used, if at all. */
static const char *const KEPT[] = {"tests",     "data_tests",      "pre_hook",
                                   "post_hook", "pre-hook",        "post-hook",
                                   "metrics",   "loaded_at_query", NULL};

bool dbt_check_named(const Yaml *list, Diagnostics *diags) {
    if (!list)
        return true;
    bool ok = yaml_expect(list, YAML_LIST, diags);
    DATA_EACH (entry, ok ? list : NULL)
        if (!data_get_text(entry, "name"))
            ok = diag_fail(diags, entry->span, "expected a map with a \"name\"");
    return ok;
}

Span dbt_entry_span(const Yaml *entry) {
    return yaml_get(entry, "name")->span;
}

const Yaml *dbt_declared_tests(const Yaml *entry) {
    const Yaml *tests = yaml_get(entry, "data_tests");
    return tests ? tests : yaml_get(entry, "tests");
}

static void read_file(size_t index, unsigned worker, void *data) {
    const Loader *loader = data;
    DbtFile *file = loader->property_files->pdata[index];
    Arena *arena = loader->arenas[worker];
    Rendering rendering = {loader->dbt, arena, SCOPE_PROPERTIES, file->package, KEPT, &file->diags};
    const Yaml *written = dbt_read_yaml(loader->dbt, arena, file->path, &file->diags);
    Yaml *contents = data_map(arena);
    for (const char *const *key = SECTIONS; *key; key++) {
        const Yaml *section = dbt_render(&rendering, yaml_get(written, *key));
        if (section && dbt_check_named(section, &file->diags))
            data_add(arena, contents, *key, section);
    }
    /* Only their names are read, and their filters are not templates of ours. */
    data_add(arena, contents, "saved_queries", yaml_get(written, "saved_queries"));
    file->contents = contents;
}

static bool describe(Loader *loader, DbtNode *node, const DbtFile *file, const Yaml *entry) {
    if (node->properties) {
        diag_relate(diag_error(loader->diags, dbt_entry_span(entry), "%s \"%s\" is described twice",
                               dbt_kind_name(node->kind), node->name),
                    dbt_entry_span(node->properties), "first here");
        return false;
    }
    if (!dbt_check_named(yaml_get(entry, "columns"), loader->diags))
        return false;
    node->properties = entry;
    node->properties_file = file;
    return true;
}

static bool disabled_by_project(const Loader *loader, const DbtNode *node) {
    const Yaml *config = dbt_config_resolve(loader->dbt, loader->arena, node, NULL);
    return !data_truth(yaml_get(config, "enabled"), true, NULL);
}

/* The nodes of `kind` that an entry in `file` means by `name`: those of its own package, of which
 * all but one will be disabled. Where that has none in use, it means the one that takes their
 * place. */
static GPtrArray *find_described(const Loader *loader, GHashTable *index, const DbtFile *file,
                                 DbtKind kind, const char *name) {
    const GPtrArray *named = g_hash_table_lookup(index, name);
    GPtrArray *found = g_ptr_array_new();
    bool in_use = false;
    LIST_EACH (DbtNode, node, named) {
        if (node->kind != kind || node->package != file->package)
            continue;
        g_ptr_array_add(found, node);
        in_use = in_use || named->len == 1 || !disabled_by_project(loader, node);
    }
    bool has_own = found->len;
    LIST_EACH (DbtNode, node, in_use ? NULL : named)
        if (node->kind == kind && node->package != file->package && !(has_own && node->properties))
            g_ptr_array_add(found, node);
    return found;
}

static void warn_unmatched(Loader *loader, const Yaml *entry, DbtKind kind, const char *name) {
    Diagnostic *warning =
        diag_warning(loader->diags, dbt_entry_span(entry), "there is no %s \"%s\" to describe",
                     dbt_kind_name(kind), name);
    const GPtrArray *others = g_hash_table_lookup(loader->dbt->refables, name);
    LIST_EACH (const DbtNode, other, others)
        diag_hint(warning, "move it under \"%ss:\"", dbt_kind_name(other->kind));
}

/* The model's columns that the version's `include` and `exclude` keep, then its own. */
static const Yaml *version_columns(Arena *arena, const Yaml *model, const Yaml *version) {
    const Yaml *own = yaml_get(version, "columns"), *include = NULL, *exclude = NULL;
    DATA_EACH (column, own) {
        include = yaml_get(column, "include") ? yaml_get(column, "include") : include;
        exclude = yaml_get(column, "exclude") ? yaml_get(column, "exclude") : exclude;
    }
    bool all = !include || include->kind == YAML_STRING;
    Yaml *columns = data_list(arena);
    DATA_EACH (column, yaml_get(model, "columns")) {
        const char *name = data_get_text(column, "name");
        if ((all || data_lists(include, name)) && !data_lists(exclude, name))
            data_append(arena, columns, column);
    }
    DATA_EACH (column, own)
        if (!yaml_get(column, "include"))
            data_append(arena, columns, column);
    return columns;
}

static const Yaml *version_entry(Loader *loader, const Yaml *model, const Yaml *version) {
    Arena *arena = loader->arena;
    Yaml *entry = data_overlay(arena, model, version);
    const Yaml *config = dbt_config_merge(arena, NULL, yaml_get(model, "config"), loader->diags);
    const Yaml *tests = dbt_declared_tests(version);
    data_set(arena, entry, "name", yaml_get(model, "name"));
    data_set(arena, entry, "config",
             dbt_config_merge(arena, config, yaml_get(version, "config"), loader->diags));
    data_set(arena, entry, "columns", version_columns(arena, model, version));
    data_set(arena, entry, "data_tests", tests ? tests : dbt_declared_tests(model));
    return entry;
}

int dbt_compare_versions(const char *left, const char *right) {
    char *left_end, *right_end;
    double first = g_ascii_strtod(left, &left_end), second = g_ascii_strtod(right, &right_end);
    return *left_end || *right_end ? strcmp(left, right) : (first > second) - (first < second);
}

static const char *latest_version(const Yaml *model) {
    const char *latest = data_get_text(model, "latest_version");
    DATA_EACH (version, latest ? NULL : yaml_get(model, "versions")) {
        const char *v = data_get_text(version, "v");
        if (v && (!latest || dbt_compare_versions(v, latest) > 0))
            latest = v;
    }
    return latest;
}

/* Turns the model of the version's file into that version of the described model. */
static void describe_version(Loader *loader, const DbtFile *file, const Yaml *model,
                             const Yaml *version) {
    Arena *arena = loader->arena;
    const char *name = data_get_text(model, "name"), *v = data_get_text(version, "v");
    if (!v) {
        diag_error(loader->diags, version->span, "expected a map with a \"v\"");
        return;
    }
    const char *latest = latest_version(model);
    const char *stem = yaml_string(yaml_get(version, "defined_in"),
                                   arena_printf(arena, "%s_v%s", name, v), loader->diags);
    GHashTable *index = loader->dbt->refables;
    bool unsuffixed = !g_hash_table_contains(index, stem) && strcmp(v, latest) == 0;
    g_autoptr(GPtrArray) nodes =
        find_described(loader, index, file, DBT_MODEL, unsuffixed ? name : stem);
    if (!nodes->len)
        warn_unmatched(loader, model, DBT_MODEL, stem);
    LIST_EACH (DbtNode, node, nodes) {
        if (!describe(loader, node, file, version_entry(loader, model, version)))
            continue;
        node->name = name;
        node->version = v;
        node->latest_version = latest;
        node->id = arena_printf(arena, "model.%s.%s.v%s", node->package->name, name, v);
        node->fqn->pdata[node->fqn->len - 1] = (char *)name;
        g_ptr_array_add(node->fqn, arena_printf(arena, "v%s", v));
    }
}

static void add_snapshot(Loader *loader, const DbtFile *file, const Yaml *entry) {
    DbtNode *node = dbt_node_new(loader->arena, DBT_SNAPSHOT, file, data_get_text(entry, "name"));
    node->span = dbt_entry_span(entry);
    describe(loader, node, file, entry);
    const char *sql = arena_printf(loader->arena, "select * from {{ %s }}",
                                   yaml_string(yaml_get(entry, "relation"), "", loader->diags));
    node->body = dbt_placed_text(loader->arena, sql, yaml_get(entry, "relation")->span);
    g_ptr_array_add(loader->dbt->nodes, node);
}

static void describe_section(Loader *loader, GHashTable *index, const DbtFile *file, DbtKind kind,
                             const char *key) {
    DATA_EACH (entry, yaml_get(file->contents, key)) {
        const Yaml *versions = kind == DBT_MODEL ? yaml_get(entry, "versions") : NULL;
        DATA_EACH (version, versions)
            describe_version(loader, file, entry, version);
        if (data_count(versions))
            continue;
        if (kind == DBT_SNAPSHOT && yaml_get(entry, "relation")) {
            add_snapshot(loader, file, entry);
            continue;
        }
        const char *name = data_get_text(entry, "name");
        g_autoptr(GPtrArray) nodes = find_described(loader, index, file, kind, name);
        if (!nodes->len)
            warn_unmatched(loader, entry, kind, name);
        LIST_EACH (DbtNode, node, nodes)
            describe(loader, node, file, entry);
    }
}

void dbt_read_properties(Loader *loader) {
    DbtProject *dbt = loader->dbt;
    parallel_for(loader->property_files->len, loader->workers, read_file, loader);
    dbt_index_nodes(dbt);
    GHashTable *tests = arena_string_map(loader->arena);
    LIST_EACH (const DbtNode, node, dbt->nodes)
        if (node->kind == DBT_TEST)
            arena_append_under(loader->arena, tests, node->name, node);
    LIST_EACH (DbtFile, file, loader->property_files) {
        diagnostics_move(loader->diags, &file->diags);
        describe_section(loader, dbt->refables, file, DBT_MODEL, "models");
        describe_section(loader, dbt->refables, file, DBT_SEED, "seeds");
        describe_section(loader, dbt->refables, file, DBT_SNAPSHOT, "snapshots");
        describe_section(loader, tests, file, DBT_TEST, "data_tests");
    }
    dbt_add_sources(loader);
    dbt_index_nodes(dbt);
}
