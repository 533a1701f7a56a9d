/* Finds a package's files, and makes a node of each one that defines one. */
#include "base/path.h"
#include "frontend/dbt/loader.h"

#include <fnmatch.h>
#include <string.h>

typedef enum { SEEDS, MODELS, SNAPSHOTS, MACROS, TESTS, ANALYSES, FUNCTIONS, FOLDER_KINDS } Folders;

static const struct {
    const char *key, *old_key, *usual;
} FOLDERS[] = {
    [MODELS] = {"model-paths", "source-paths", "models"},
    [SEEDS] = {"seed-paths", "data-paths", "seeds"},
    [SNAPSHOTS] = {"snapshot-paths", "", "snapshots"},
    [TESTS] = {"test-paths", "", "tests"},
    [MACROS] = {"macro-paths", "", "macros"},
    [ANALYSES] = {"analysis-paths", "", "analyses"},
    [FUNCTIONS] = {"function-paths", "", "functions"},
};

typedef struct {
    Loader *loader;
    DbtPackage *package;
    GStrv ignored;    /* the lines of .dbtignore, or NULL */
    GHashTable *seen; /* properties and docs files, since folders of different kinds may overlap */
} Search;

const char *dbt_tidy_folder(Arena *arena, const char *folder) {
    while (g_str_has_prefix(folder, "./") && folder[2])
        folder += 2;
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    return length ? arena_strndup(arena, folder, length) : ".";
}

/* As in .gitignore: a pattern matches a file or a folder above it, at any depth unless it holds a
 * slash before its end. */
static bool pattern_matches(const char *line, const char *path) {
    bool any_depth = g_str_has_prefix(line, "**/");
    line += any_depth ? strlen("**/") : 0;
    g_autofree char *pattern = g_strndup(line, strlen(line) - g_str_has_suffix(line, "/"));
    any_depth = any_depth || !strchr(pattern, '/');
    int flags = FNM_LEADING_DIR | (strstr(pattern, "**") ? 0 : FNM_PATHNAME);
    for (const char *rest = path; rest; rest = any_depth ? strchr(rest, '/') : NULL) {
        rest += *rest == '/';
        if (fnmatch(pattern + (*pattern == '/'), rest, flags) == 0)
            return true;
    }
    return false;
}

static bool is_ignored(const Search *search, const char *path) {
    bool ignored = false;
    for (char **line = search->ignored; line && *line; line++)
        if (**line && **line != '#' && pattern_matches(*line + (**line == '!'), path))
            ignored = **line != '!';
    return ignored;
}

static GStrv read_ignored(const Loader *loader, const DbtPackage *package) {
    const Workspace *workspace = loader->dbt->project->workspace;
    const char *path = arena_printf(loader->arena, "%s.dbtignore", package->folder);
    const Source *source = workspace_has(workspace, path)
                               ? workspace_read(workspace, loader->arena, path, loader->diags)
                               : NULL;
    GStrv lines = source ? g_strsplit(source->text, "\n", -1) : NULL;
    for (char **line = lines; line && *line; line++)
        g_strstrip(*line);
    return lines;
}

/* Adds the DbtFiles below `written`, a folder as dbt_project.yml names it. */
static void list_folder(const Search *search, const char *written, GPtrArray *files) {
    Loader *loader = search->loader;
    const char *own = search->package->folder, *tidy = dbt_tidy_folder(loader->arena, written);
    bool whole = strcmp(tidy, ".") == 0;
    const char *folder =
        dbt_tidy_folder(loader->arena, arena_printf(loader->arena, "%s%s", own, whole ? "" : tidy));
    if (!*own)
        arena_append(loader->arena, &loader->dbt->project->source_folders, folder);
    const GPtrArray *paths =
        workspace_list(loader->dbt->project->workspace, loader->arena, folder, loader->diags);
    LIST_EACH (const char, path, paths) {
        if (is_ignored(search, path + strlen(own)))
            continue;
        if (!g_utf8_validate(path, -1, NULL)) {
            diag_at(loader->diags, SEVERITY_ERROR, location_of_file(path), "the name is not UTF-8");
            continue;
        }
        DbtFile *file = arena_create(loader->arena, DbtFile);
        *file = (DbtFile){
            .package = search->package, .path = path, .relative_path = path_below(folder, path)};
        g_ptr_array_add(files, file);
    }
}

static GPtrArray *list_folders(const Search *search, const Yaml *folders, const char *usual) {
    Loader *loader = search->loader;
    GPtrArray *files = arena_list(loader->arena);
    const GPtrArray *written = yaml_strings(loader->arena, folders, loader->diags);
    LIST_EACH (const char, folder, written)
        list_folder(search, folder, files);
    if (!folders && usual)
        list_folder(search, usual, files);
    return files;
}

static bool ends_in(const DbtFile *file, const char *suffix) {
    return path_suffix_length(file->path, suffix) > 0;
}

const char *dbt_file_stem(Arena *arena, const DbtFile *file) {
    const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path;
    return arena_strndup(arena, name, (size_t)(strrchr(name, '.') - name));
}

DbtNode *dbt_node_new(Arena *arena, DbtKind kind, const DbtFile *file, const char *name) {
    DbtNode *node = arena_create(arena, DbtNode);
    *node = (DbtNode){
        .kind = kind,
        .id =
            arena_take(arena, g_strjoin(".", dbt_kind_name(kind), file->package->name, name, NULL)),
        .name = name,
        .package = file->package,
        .path = file->path,
        .relative_path = file->relative_path,
        .fqn = arena_list(arena),
        .enabled = true,
    };
    g_ptr_array_add(node->fqn, (char *)file->package->name);
    for (const char *at = file->relative_path, *slash; (slash = strchr(at, '/')); at = slash + 1)
        g_ptr_array_add(node->fqn, arena_strndup(arena, at, (size_t)(slash - at)));
    g_ptr_array_add(node->fqn, (char *)name);
    return node;
}

static void add_file_node(Loader *loader, DbtKind kind, const DbtFile *file) {
    DbtNode *node = dbt_node_new(loader->arena, kind, file, dbt_file_stem(loader->arena, file));
    g_ptr_array_add(loader->dbt->nodes, node);
    if (kind != DBT_SEED)
        g_hash_table_insert(loader->dbt->by_path, (char *)node->path, node);
}

static const Source *read_file(const Loader *loader, const DbtFile *file) {
    return workspace_read(loader->dbt->project->workspace, loader->arena, file->path,
                          loader->diags);
}

static GPtrArray *read_blocks(const Loader *loader, const DbtFile *file, const char *tag) {
    const Source *source = read_file(loader, file);
    return source ? dbt_find_blocks(loader->arena, source, tag, loader->diags) : NULL;
}

static void add_snapshots(Loader *loader, const DbtFile *file) {
    const GPtrArray *blocks = read_blocks(loader, file, "snapshot");
    LIST_EACH (const DbtBlock, block, blocks) {
        DbtNode *node = dbt_node_new(loader->arena, DBT_SNAPSHOT, file, block->name);
        g_ptr_array_insert(node->fqn, (int)node->fqn->len - 1,
                           (char *)dbt_file_stem(loader->arena, file));
        node->span = block->opening;
        node->body = block->body;
        g_ptr_array_add(loader->dbt->nodes, node);
    }
}

static void add_docs(Loader *loader, const DbtFile *file) {
    Rendering rendering = {loader->dbt, loader->arena, SCOPE_PROJECT, NULL, NULL, NULL};
    const GPtrArray *blocks = read_blocks(loader, file, "docs");
    LIST_EACH (const DbtBlock, block, blocks) {
        Yaml *body = data_text(loader->arena, arena_strndup(loader->arena, span_text(block->body),
                                                            span_length(block->body)));
        body->span = block->body;
        const char *text = yaml_string(dbt_render(&rendering, body), body->text, NULL);
        DbtDoc *doc = arena_create(loader->arena, DbtDoc);
        *doc = (DbtDoc){file, block->name, g_strstrip(arena_strdup(loader->arena, text))};
        arena_append_under(loader->arena, loader->dbt->docs, doc->name, doc);
    }
}

static void add_macro_file(const Search *search, const DbtFile *file) {
    const Source *source = read_file(search->loader, file);
    if (source)
        arena_append(search->loader->arena, &search->package->macro_files, source);
}

static void add_sql_file(const Search *search, Folders kind, const DbtFile *file) {
    Loader *loader = search->loader;
    if (kind == MACROS || (kind == TESTS && g_str_has_prefix(file->relative_path, "generic/")))
        add_macro_file(search, file);
    else if (kind == MODELS || kind == TESTS)
        add_file_node(loader, kind == MODELS ? DBT_MODEL : DBT_TEST, file);
    else if (kind == SNAPSHOTS)
        add_snapshots(loader, file);
}

static void add_file(const Search *search, Folders kind, DbtFile *file) {
    Loader *loader = search->loader;
    bool sql = ends_in(file, ".sql"), csv = ends_in(file, ".csv"), python = ends_in(file, ".py");
    if (kind == TESTS && (sql || csv) && g_str_has_prefix(file->relative_path, "fixtures/"))
        g_ptr_array_add(loader->fixture_files, file);
    else if (kind == FUNCTIONS && (sql || python))
        diag_at(loader->diags, SEVERITY_WARNING, location_of_file(file->path),
                "user-defined functions are not supported, so this one is not created");
    else if (sql)
        add_sql_file(search, kind, file);
    else if ((kind == SEEDS && csv) || (kind == MODELS && python))
        add_file_node(loader, csv ? DBT_SEED : DBT_MODEL, file);
    else if (ends_in(file, ".yml") || ends_in(file, ".yaml")) {
        if (!ends_in(file, "dbt_project.yml") && g_hash_table_add(search->seen, (char *)file->path))
            g_ptr_array_add(loader->property_files, file);
    }
}

static void add_docs_files(const Search *search, const GPtrArray *files) {
    LIST_EACH (const DbtFile, file, files)
        if (ends_in(file, ".md") && g_hash_table_add(search->seen, (char *)file->path))
            add_docs(search->loader, file);
}

void dbt_find_files(Loader *loader, DbtPackage *package) {
    g_auto(GStrv) ignored = read_ignored(loader, package);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    Search search = {loader, package, ignored, seen};
    const Yaml *docs_folders = yaml_get(package->file, "docs-paths");
    for (Folders kind = 0; kind < FOLDER_KINDS; kind++) {
        const Yaml *folders = yaml_get(package->file, FOLDERS[kind].key);
        folders = folders ? folders : yaml_get(package->file, FOLDERS[kind].old_key);
        const GPtrArray *files = list_folders(&search, folders, FOLDERS[kind].usual);
        g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
        LIST_EACH (DbtFile, file, files)
            if (g_hash_table_add(added, (char *)file->path))
                add_file(&search, kind, file);
        if (!docs_folders)
            add_docs_files(&search, files);
    }
    add_docs_files(&search, list_folders(&search, docs_folders, NULL));
}
