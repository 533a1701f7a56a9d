/* The SQL lexer, the edits to queries, and all that reads a SQL file: frontmatter, sections,
 * functions and unit tests. */
#include "frontend/frontend.h"
#include "project/compile.h"
#include "sql/query.h"
#include "sql/syntax.h"

#define MODEL "a.sql"

static void check_tokens(const char *text, size_t size, bool backslash_escapes) {
    g_auto(SqlTokens) tokens = sql_tokenize(text, 0, size, backslash_escapes);
    sql_mark_tables(&tokens);
    for (unsigned i = 0; i < tokens.count; i++) {
        g_assert_cmpuint(tokens.items[i].start, <, tokens.items[i].end);
        g_assert_cmpuint(tokens.items[i].end, <=, tokens.items[i + 1].start);
        g_assert_cmpuint(sql_skip(&tokens, i), >, i);
    }
    g_assert_cmpuint(tokens.items[tokens.count].end, ==, size);
}

static void compile_all(const Project *project) {
    g_autoptr(Arena) arena = arena_new();
    LIST_EACH (Node, node, project->nodes) {
        g_auto(Diagnostics) diags = {0};
        Compilation compilation = {project, node, arena, &diags, .incremental = false};
        g_autoptr(MappedText) sql = compile_node(&compilation);
        g_assert_true(sql || diags.errors);
        if (sql)
            mapped_text_free(sql_select_cte(sql, false, "a", &(SqlCte){"b", sql}, 1));
        LIST_EACH (Hook, hook, node->pre_hooks)
            mapped_text_free(compile_hook(&compilation, hook));
    }
}

/* A project whose one file is given as unsaved text. */
static Workspace *shared_workspace(void) {
    static Workspace *workspace;
    if (!workspace) {
        g_autofree char *root = g_dir_make_tmp("smelt-fuzz-XXXXXX", NULL);
        workspace = workspace_new(root);
        workspace_write(workspace, "models/" MODEL, "", -1, NULL);
        workspace_write(workspace, "smelt.yml",
                        "targets: {dev: {type: duckdb}, big: {type: spark, connect_url: x}}", -1,
                        NULL);
    }
    return workspace;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_tokens((const char *)data, size, false);
    check_tokens((const char *)data, size, true);

    Workspace *workspace = shared_workspace();
    g_hash_table_insert(workspace->unsaved, g_strdup("models/" MODEL),
                        g_utf8_make_valid(size ? (const char *)data : "", (gssize)size));
    g_auto(Diagnostics) diags = {0};
    g_autoptr(Project) project = frontend_load(workspace, &(LoadOptions){.offline = true}, &diags);
    compile_all(project);
    return 0;
}
