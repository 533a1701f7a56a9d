/* The facts of nodes that have no SQL: seeds and sources. */
#include "analysis/state.h"
#include "base/interrupt.h"
#include "seed/seed.h"

#include <sys/stat.h>

/* An impatient analysis reads a seed of this size in a few milliseconds. */
enum { IMPATIENT_SEED_BYTES = 1 << 20 };

Columns declared_columns(Arena *arena, const Node *node) {
    Columns columns = {arena_array(arena, Column, list_length(node->columns)), 0};
    LIST_EACH (const ColumnInfo, info, node->columns) {
        Column *column = &columns.items[columns.count++];
        column->name = arena_strdup(arena, info->name);
        if (info->type)
            column->type = column_type_parse(info->type);
        if (column->type.kind == TYPE_OTHER)
            column->engine_type = arena_strdup(arena, info->type);
    }
    return columns;
}

/* People write INTEGER for any whole number. */
static ColumnType widest(ColumnType type) {
    if (type.kind == TYPE_SMALLINT || type.kind == TYPE_INTEGER)
        type.kind = TYPE_BIGINT;
    return type;
}

void declared_check_model(const Node *node, Facts *facts) {
    LIST_EACH (const ColumnInfo, info, node->columns) {
        int index = columns_find(facts->columns, info->name);
        if (index < 0) {
            diag_warning(&facts->diags, info->span, "the query has no column \"%s\"", info->name);
            continue;
        }
        ColumnType found = facts->columns.items[index].type;
        ColumnType declared = info->type ? column_type_parse(info->type) : found;
        if (declared.kind != TYPE_OTHER && found.kind != TYPE_OTHER &&
            !(facts->untyped && facts->untyped[index]) &&
            !column_type_equal(widest(declared), widest(found)))
            diag_hint(diag_warning(&facts->diags, info->span, "column \"%s\" is %s, not %s",
                                   info->name, column_type_name(found).text, info->type),
                      "a model's \"type\" converts nothing: correct it, or CAST in the query");
    }
}

void declared_examine_source(const Analysis *analysis, const Node *node, Finding *out) {
    /* A source refers to a node only if that node builds its table. */
    LIST_EACH (const Reference, reference, node->references) {
        if (analysis_settled(analysis, reference->node)) {
            finding_borrow(out, analysis->slots[reference->node->index].finding);
            return;
        }
    }
    Facts *facts = &out->facts;
    facts->columns = declared_columns(out->arena, node);
    unsigned typed = 0;
    for (unsigned i = 0; i < facts->columns.count; i++)
        typed += facts->columns.items[i].type.kind != TYPE_UNKNOWN;
    if (!typed)
        facts->unchecked =
            facts->columns.count ? "its columns have no declared types" : "it declares no columns";
    else if (typed < facts->columns.count || node->columns_open)
        facts->certainty = COLUMNS_PARTIAL;
    else
        facts->certainty = COLUMNS_KNOWN;
}

static Finding *read_seed(const Workspace *workspace, const Node *node) {
    Finding *finding = finding_new();
    Facts *facts = &finding->facts;
    g_autoptr(Seed) seed = seed_open(workspace, node->path, node->seed, &facts->diags);
    if (!seed)
        return finding;
    facts->certainty = COLUMNS_KNOWN;
    facts->columns = columns_copy(finding->arena, seed_columns(seed));
    facts->rows = seed_row_count(seed);
    facts->reasons = arena_array(finding->arena, const char *, facts->columns.count);
    for (unsigned i = 0; i < facts->columns.count; i++)
        facts->reasons[i] = arena_strdup(finding->arena, seed_type_reason(seed, i));
    if (node->sidecar_path)
        facts->sidecar = arena_take(finding->arena, seed_sidecar_text(seed, NULL));
    return finding;
}

static struct stat file_status(const Workspace *workspace, const char *path) {
    g_autofree char *absolute = workspace_path(workspace, path);
    struct stat status;
    return stat(absolute, &status) == 0 ? status : (struct stat){0};
}

static bool is_large(const Workspace *workspace, const char *path) {
    const char *unsaved = g_hash_table_lookup(workspace->unsaved, path);
    size_t size = unsaved ? strnlen(unsaved, IMPATIENT_SEED_BYTES)
                          : (size_t)file_status(workspace, path).st_size;
    return size >= IMPATIENT_SEED_BYTES;
}

/* Stands for a file's contents without reading it from the disk. */
static void append_stamp(GString *out, const Workspace *workspace, const char *path) {
    const char *unsaved = g_hash_table_lookup(workspace->unsaved, path);
    if (unsaved) {
        g_string_append(out, text_hash(unsaved, strlen(unsaved)).hex);
        return;
    }
    struct stat status = file_status(workspace, path);
    int64_t stamp[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                       status.st_ctim.tv_nsec};
    g_string_append_len(out, (const char *)stamp, sizeof stamp);
}

static Hash seed_key(const Workspace *workspace, const Node *node) {
    g_autoptr(GString) key = g_string_new(node->path);
    g_string_append(key, seed_settings_hash(node->seed).hex);
    append_stamp(key, workspace, node->path);
    /* Diagnostics point at these. */
    LIST_EACH (const SeedColumn, column, node->seed->columns)
        g_string_append_printf(key, " %u", column->span.start);
    return text_hash(key->str, key->len);
}

static Finding *find_seed(const Analysis *analysis, const Node *node) {
    const Workspace *workspace = analysis->project->workspace;
    Hash key = seed_key(workspace, node);
    Finding *finding = cache_find(analysis->cache, node->id, &key);
    if (finding)
        return finding;
    finding = read_seed(workspace, node);
    finding->key = key;
    if (!interrupt_raised())
        cache_keep(analysis->cache, node->id, finding);
    return finding;
}

void declared_examine_seed(const Analysis *analysis, const Node *node, Finding *out) {
    const Workspace *workspace = analysis->project->workspace;
    Facts *facts = &out->facts;
    if (node->sidecar_path && !workspace_has(workspace, node->sidecar_path))
        diag_hint(diag_at(&facts->diags, SEVERITY_WARNING, location_of_file(node->path), "%s",
                          UNPINNED_SEED_MESSAGE),
                  "run: smelt pin %s", node->name);
    bool put_off = analysis->impatient && is_large(workspace, node->path);
    g_autoptr(Finding) found =
        put_off ? cache_find(analysis->cache, node->id, NULL) : find_seed(analysis, node);
    if (found) {
        finding_borrow(out, found);
        diagnostics_copy(&facts->diags, &found->facts.diags);
    } else {
        facts->unchecked = "the file is still being read";
    }
    facts->pending = put_off;
}
