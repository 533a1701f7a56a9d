/* Sources: the tables that a project reads and does not build. */
#include "frontend/dbt/loader.h"

#include <string.h>

/* The root project's entry that has `overrides:` for this source of a package, or NULL. */
static const Yaml *find_override(const GPtrArray *overrides, const DbtFile *file,
                                 const Yaml *source) {
    LIST_EACH (const Yaml, entry, overrides)
        if (g_strcmp0(data_get_text(entry, "overrides"), file->package->name) == 0 &&
            strcmp(data_get_text(entry, "name"), data_get_text(source, "name")) == 0)
            return entry;
    return NULL;
}

static void add_table(Loader *loader, const DbtFile *file, const Yaml *source, const Yaml *table) {
    const char *source_name = data_get_text(source, "name");
    DbtNode *node = dbt_node_new(loader->arena, DBT_SOURCE, file, data_get_text(table, "name"));
    node->id = arena_printf(loader->arena, "source.%s.%s.%s", file->package->name, source_name,
                            node->name);
    g_ptr_array_insert(node->fqn, (int)node->fqn->len - 1, (char *)source_name);
    node->span = dbt_entry_span(table);
    node->source_name = source_name;
    node->source_properties = source;
    node->properties = table;
    node->properties_file = file;
    g_ptr_array_add(loader->dbt->nodes, node);
}

static void add_source(Loader *loader, const DbtFile *file, const Yaml *source,
                       const Yaml *override) {
    const Yaml *tables = yaml_get(source, "tables");
    if (!dbt_check_named(tables, loader->diags))
        return;
    source = override ? data_overlay(loader->arena, source, override) : source;
    DATA_EACH (table, tables) {
        const Yaml *changes =
            data_find_item(yaml_get(override, "tables"), "name", data_get_text(table, "name"));
        const Yaml *entry = changes ? data_overlay(loader->arena, table, changes) : table;
        if (dbt_check_named(yaml_get(entry, "columns"), loader->diags))
            add_table(loader, file, source, entry);
    }
}

void dbt_add_sources(Loader *loader) {
    g_autoptr(GPtrArray) overrides = g_ptr_array_new();
    LIST_EACH (const DbtFile, file, loader->property_files)
        DATA_EACH (source, yaml_get(file->contents, "sources"))
            if (yaml_get(source, "overrides"))
                g_ptr_array_add(overrides, (Yaml *)source);
    LIST_EACH (const DbtFile, file, loader->property_files)
        DATA_EACH (source, yaml_get(file->contents, "sources"))
            if (!yaml_get(source, "overrides"))
                add_source(loader, file, source, find_override(overrides, file, source));
}

/* All that dbt-duckdb knows of a source: its names, then its meta, then its config. */
static const Yaml *duckdb_fields(Arena *arena, const DbtNode *source) {
    Yaml *fields = data_overlay(arena, yaml_get(source->config, "meta"), source->config);
    data_set(arena, fields, "name", data_text(arena, source->name));
    data_set(arena, fields, "identifier", data_text(arena, source->relation.name));
    data_set(arena, fields, "schema", data_text(arena, source->relation.schema));
    data_set(arena, fields, "database", data_text(arena, source->relation.catalog));
    return fields;
}

/* Replaces each placeholder by its field, in one of Python's three styles of formatting. */
static const char *fill_location(Arena *arena, const Yaml *fields, Diagnostics *diags) {
    static const char *const styles[] = {"newstyle", "oldstyle", "template", NULL};
    static const char *const patterns[] = {"\\{(\\w+)\\}|\\{(\\{)|\\}(\\})", "%\\((\\w+)\\)s|%(%)",
                                           "\\$(\\w+)|\\$\\{(\\w+)\\}|\\$(\\$)"};
    const Yaml *location = yaml_get(fields, "external_location");
    const char *text = yaml_string(location, "", diags);
    g_autofree char *pattern = g_strdup_printf(
        "(?|%s)", patterns[yaml_choice(yaml_get(fields, "formatter"), styles, 0, diags)]);
    g_autoptr(GRegex) placeholder = g_regex_new(pattern, 0, 0, NULL);
    g_auto(GStrv) pieces = g_regex_split(placeholder, text, 0);
    g_autoptr(GString) filled = g_string_new(NULL);
    for (unsigned i = 0; pieces[i]; i++) {
        bool named = i % 2 && !strchr("{}%$", *pieces[i]);
        const char *piece = named ? data_get_text(fields, pieces[i]) : pieces[i];
        if (!piece)
            diag_error(diags, location->span, "the source has no field \"%s\"", pieces[i]);
        g_string_append(filled, piece ? piece : "");
    }
    bool is_sql = strchr(filled->str, '(') || filled->str[0] == '\'';
    return is_sql ? arena_strdup(arena, filled->str)
                  : dialect_string(&DIALECT_DUCKDB, arena, filled->str);
}

/* A template that prints nothing gives no name. */
static const char *name_or(const Yaml *written, const char *usual, Diagnostics *diags) {
    const char *name = yaml_string(written, "", diags);
    return *name ? name : usual;
}

void dbt_name_source(const DbtProject *dbt, Arena *arena, DbtNode *source) {
    Diagnostics *diags = &source->diags;
    const Yaml *group = source->source_properties;
    source->relation = (Relation){
        name_or(yaml_get(group, "database"), data_get_text(dbt->target, "database"), diags),
        name_or(yaml_get(group, "schema"), source->source_name, diags),
        name_or(yaml_get(source->properties, "identifier"), source->name, diags),
    };
    dbt_set_quoting(
        dbt, source,
        data_overlay(arena, yaml_get(group, "quoting"), yaml_get(source->properties, "quoting")));
    if (dbt->project->target->dialect != &DIALECT_DUCKDB)
        return;
    const Yaml *fields = duckdb_fields(arena, source);
    if (yaml_get(fields, "external_location"))
        source->external_location = fill_location(arena, fields, diags);
}

static const char *relation_key(Arena *arena, const Node *node) {
    return dialect_relation_key(node->target->dialect, arena, node->relation);
}

void dbt_link_sources(Loader *loader) {
    Project *project = loader->dbt->project;
    g_autoptr(Arena) scratch = arena_new();
    GHashTable *seeds = arena_string_map(scratch);
    LIST_EACH (Node, node, project->nodes)
        if (node->kind == NODE_SEED)
            g_hash_table_insert(seeds, (char *)relation_key(scratch, node), node);
    LIST_EACH (Node, node, project->nodes) {
        const DbtNode *source = node->frontend;
        if (node->kind != NODE_SOURCE || source->external_location)
            continue;
        Node *seed = g_hash_table_lookup(seeds, relation_key(scratch, node));
        if (seed)
            project_add_reference(project, node, seed, node->span);
    }
}
