/* Writes manifest.json, in dbt's schema v12. The entries are written on all cores. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/loader.h"

#include "base/calendar.h"
#include "base/parallel.h"
#include "base/text.h"
#include "project/unit_test.h"

#include <string.h>

enum { NODES_PER_PIECE = 64 };

/* The maps that have an entry for each node. */
typedef enum {
    NODES,
    SOURCES,
    UNIT_TESTS,
    EXPOSURES,
    PARENT_MAP,
    CHILD_MAP,
    SECTION_COUNT
} Section;

static const char *const SECTION_NAMES[] = {"nodes",     "sources",    "unit_tests",
                                            "exposures", "parent_map", "child_map"};

/* The entries of a run of nodes, each with a comma before it. */
typedef struct {
    GString *sections[SECTION_COUNT];
} Piece;

typedef struct {
    const DbtProject *dbt;
    const NodeResult **results; /* by node index */
    Piece *pieces;
} Writing;

const char *dbt_timestamp(Arena *arena, int64_t micros) {
    CivilDate date = calendar_date(floor_divide(micros, MICROS_PER_DAY));
    int second = (int)(micros % MICROS_PER_DAY / MICROS_PER_SECOND);
    return arena_printf(arena, "%04d-%02d-%02dT%02d:%02d:%02d.%06dZ", date.year, date.month,
                        date.day, second / 3600, second / 60 % 60, second % 60,
                        (int)(micros % MICROS_PER_SECOND));
}

Yaml *dbt_metadata(const DbtProject *dbt, Arena *arena, const char *schema) {
    static const char prefix[] = "DBT_ENV_CUSTOM_ENV_";
    Yaml *metadata = data_map(arena), *env = data_map(arena);
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, prefix))
            data_add_text(arena, env, arena_strdup(arena, *name + strlen(prefix)), g_getenv(*name));
    data_add_text(arena, metadata, "dbt_schema_version",
                  arena_printf(arena, "https://schemas.getdbt.com/dbt/%s.json", schema));
    data_add_text(arena, metadata, "dbt_version", DBT_VERSION);
    data_add_text(arena, metadata, "generated_at", dbt_timestamp(arena, g_get_real_time()));
    data_add_text(arena, metadata, "invocation_id", dbt->invocation_id);
    data_add_text(arena, metadata, "invocation_started_at", dbt_timestamp(arena, dbt->started));
    data_add(arena, metadata, "env", env);
    return metadata;
}

char *dbt_compiled_path(const Node *node) {
    const DbtNode *from = node->frontend;
    const char *path = dbt_own_path(from->package, from->path);
    while (g_str_has_prefix(path, "../"))
        path += strlen("../");
    bool shares_file = from->kind != DBT_MODEL && (from->kind != DBT_TEST || from->generic);
    g_autofree char *file =
        from->generic ? g_strdup(from->relative_path) : g_strconcat(from->name, ".sql", NULL);
    return g_build_filename("compiled", node->package, path,
                            shares_file ? g_strdelimit(file, "/", '_') : NULL, NULL);
}

static Yaml *full_entry(const Writing *writing, Arena *arena, const DbtNode *node) {
    Yaml *entry = dbt_describe(writing->dbt, arena, node);
    if (node->kind == DBT_SOURCE || node->kind == DBT_EXPOSURE)
        return entry;
    data_add(arena, entry, "checksum", dbt_checksum(writing->dbt, arena, node));
    const NodeResult *result = node->node ? writing->results[node->node->index] : NULL;
    if (result && result->compiled && node->kind != DBT_SEED && node->kind != DBT_UNIT_TEST) {
        g_autofree char *path = dbt_compiled_path(node->node);
        data_add(arena, entry, "compiled", data_bool(arena, true));
        data_add_text(arena, entry, "compiled_code", result->compiled);
        data_add_text(arena, entry, "compiled_path",
                      arena_printf(arena, "%s/%s", writing->dbt->project->target_folder, path));
    }
    return entry;
}

static void append_entry(GString *out, const char *key, const Yaml *value) {
    data_append_json_text(g_string_append_c(out, ','), key);
    data_append_json(g_string_append_c(out, ':'), value);
}

/* Without the edges from seeds to sources, which dbt lacks. */
static const Yaml *child_ids(Arena *arena, const DbtNode *node) {
    Yaml *ids = data_list(arena);
    LIST_EACH (const Node, child, node->node ? node->node->children : NULL) {
        const UnitTest *unit = child->unit_test;
        if (child->kind != NODE_SOURCE && (!unit || unit->model == node->node))
            data_append(arena, ids, data_text(arena, child->id));
    }
    return ids;
}

static void write_piece(size_t index, unsigned worker G_GNUC_UNUSED, void *data) {
    const Writing *writing = data;
    const GPtrArray *nodes = writing->dbt->nodes;
    GString **out = writing->pieces[index].sections;
    for (Section section = 0; section < SECTION_COUNT; section++)
        out[section] = g_string_new(NULL);
    for (size_t i = index * NODES_PER_PIECE; i < MIN(nodes->len, (index + 1) * NODES_PER_PIECE);
         i++) {
        const DbtNode *node = nodes->pdata[i];
        if (!node->enabled)
            continue;
        g_autoptr(Arena) arena = arena_new();
        Section section = NODES;
        while (strcmp(SECTION_NAMES[section], dbt_kind_section(node->kind)) != 0)
            section++;
        append_entry(out[section], node->id, full_entry(writing, arena, node));
        append_entry(out[PARENT_MAP], node->id, dbt_parent_ids(arena, node));
        append_entry(out[CHILD_MAP], node->id, child_ids(arena, node));
    }
}

static void free_text(void *text) {
    g_string_free(text, TRUE);
}

/* Moves the pieces of one section to the end of `parts`, as a member of the manifest. */
static void add_section(GPtrArray *parts, const Writing *writing, size_t piece_count,
                        Section section) {
    GString *key = g_string_new(NULL);
    g_string_printf(key, ",\"%s\":", SECTION_NAMES[section]);
    g_ptr_array_add(parts, key);
    bool opened = false;
    for (size_t i = 0; i < piece_count; i++) {
        GString *text = writing->pieces[i].sections[section];
        if (text->len && !opened)
            text->str[0] = '{';
        opened = opened || text->len;
        g_ptr_array_add(parts, text);
    }
    g_ptr_array_add(parts, g_string_new(opened ? "}" : "{}"));
}

static Yaml *resource(Arena *arena, Yaml *all, const char *type, const DbtPackage *package,
                      const char *name, const char *path) {
    Yaml *entry = data_map(arena);
    const char *id = arena_printf(arena, "%s.%s.%s", type, package->name, name);
    data_add_text(arena, entry, "name", name);
    data_add_text(arena, entry, "resource_type", type);
    data_add_text(arena, entry, "package_name", package->name);
    data_add_text(arena, entry, "path", dbt_own_path(package, path));
    data_add_text(arena, entry, "original_file_path", dbt_own_path(package, path));
    data_add_text(arena, entry, "unique_id", id);
    data_add(arena, all, id, entry);
    return entry;
}

static const Yaml *macro_entries(const DbtProject *dbt, Arena *arena) {
    Yaml *all = data_map(arena);
    const GPtrArray *macros = dbt_context_macros(dbt->context);
    LIST_EACH (const DbtMacro, macro, macros)
        data_add_text(
            arena,
            resource(arena, all, "macro", macro->package, macro->name, macro->span.source->path),
            "macro_sql", arena_strndup(arena, span_text(macro->span), span_length(macro->span)));
    return all;
}

static const Yaml *doc_entries(const DbtProject *dbt, Arena *arena) {
    Yaml *all = data_map(arena);
    GPtrArray *names = arena_list(arena);
    GHashTableIter each;
    g_hash_table_iter_init(&each, dbt->docs);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        g_ptr_array_add(names, name);
    g_ptr_array_sort(names, text_compare_indirect);
    LIST_EACH (const char, name, names)
        LIST_EACH (const DbtDoc, doc, (GPtrArray *)g_hash_table_lookup(dbt->docs, name))
            data_add_text(arena,
                          resource(arena, all, "doc", doc->file->package, name, doc->file->path),
                          "block_contents", doc->text);
    return all;
}

static const Yaml *disabled_entries(const Writing *writing, Arena *arena) {
    Yaml *all = data_map(arena);
    GHashTable *by_id = arena_string_map(arena);
    LIST_EACH (const DbtNode, node, writing->dbt->nodes) {
        if (node->enabled)
            continue;
        Yaml *namesakes = g_hash_table_lookup(by_id, node->id);
        if (!namesakes) {
            g_hash_table_insert(by_id, (char *)node->id, namesakes = data_list(arena));
            data_add(arena, all, node->id, namesakes);
        }
        data_append(arena, namesakes, full_entry(writing, arena, node));
    }
    return all;
}

bool dbt_write_manifest(const DbtProject *dbt, const RunReport *report, Diagnostics *diags) {
    static const char *const empty[] = {"metrics",   "groups",        "selectors",
                                        "group_map", "saved_queries", "semantic_models"};
    const Project *project = dbt->project;
    g_autoptr(Arena) arena = arena_new();
    size_t piece_count = dbt->nodes->len / NODES_PER_PIECE + 1;
    Writing writing = {dbt, arena_array(arena, const NodeResult *, project->nodes->len),
                       arena_array(arena, Piece, piece_count)};
    LIST_EACH (const NodeResult, result, report ? report->results : NULL)
        writing.results[result->node->index] = result;
    parallel_for(piece_count, parallel_cores(), write_piece, &writing);

    Yaml *metadata = dbt_metadata(dbt, arena, "manifest/v12");
    data_add_text(arena, metadata, "project_name", project->name);
    data_add_text(arena, metadata, "adapter_type", dbt->adapter);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(free_text);
    GString *out = g_string_new("{\"metadata\":");
    g_ptr_array_add(parts, out);
    data_append_json(out, metadata);
    append_entry(out, "macros", macro_entries(dbt, arena));
    append_entry(out, "docs", doc_entries(dbt, arena));
    append_entry(out, "disabled", disabled_entries(&writing, arena));
    for (size_t i = 0; i < G_N_ELEMENTS(empty); i++)
        append_entry(out, empty[i], data_map(arena));
    for (Section section = 0; section < SECTION_COUNT; section++)
        add_section(parts, &writing, piece_count, section);
    g_ptr_array_add(parts, g_string_new("}\n"));
    return workspace_write_parts(project->workspace,
                                 arena_printf(arena, "%s/manifest.json", project->target_folder),
                                 parts, diags);
}
