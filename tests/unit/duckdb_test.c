/* The DuckDB module's access modes, which no command shows whole. */
#include "engine/engine.h"

#include <glib/gstdio.h>

typedef struct {
    char *folder;
    Arena *arena;
    Target target;
    Engine *engine;
    Session *session;
} Fixture;

static void set_up(Fixture *fixture, const void *access) {
    Arena *arena = fixture->arena = arena_new();
    fixture->folder = arena_take(arena, g_dir_make_tmp("smelt-XXXXXX", NULL));
    fixture->target = (Target){.dialect = &DIALECT_DUCKDB,
                               .catalog = "shop",
                               .location = arena_printf(arena, "%s/shop.duckdb", fixture->folder)};
    static const Setting ORDER = {"default_order", "DESC"};
    arena_append(arena, &fixture->target.settings, &ORDER);
    arena_append(arena, &fixture->target.setup,
                 arena_printf(arena, "ATTACH '%s/other.duckdb'", fixture->folder));
    fixture->engine = engine_open(&fixture->target, GPOINTER_TO_UINT(access), NULL);
    g_assert_nonnull(fixture->engine);
    fixture->session = fixture->engine->ops->connect(fixture->engine, NULL);
    g_assert_nonnull(fixture->session);
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED const void *access) {
    session_close(fixture->session);
    g_assert_true(engine_close(fixture->engine, NULL));
    g_assert_cmpint(g_rmdir(fixture->folder), ==, 0); /* nothing was left in it */
    arena_free(fixture->arena);
}

static const char *value(Fixture *fixture, const char *sql) {
    const Rows *rows = session_rows(fixture->session, fixture->arena, sql, 1, NULL);
    return rows ? rows_cell(rows, 0, 0) : NULL;
}

static void test_sandbox(Fixture *fixture, G_GNUC_UNUSED const void *access) {
    const char *const refused[] = {
        "FROM glob('FOLDER/*')",
        "COPY (SELECT 1) TO 'FOLDER/out.csv'",
        "ATTACH 'FOLDER/new.duckdb'",
        "LOAD 'FOLDER/some.duckdb_extension'",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(GString) sql = g_string_new(refused[i]);
        g_auto(Diagnostics) diags = {0};
        g_string_replace(sql, "FOLDER", fixture->folder, 0);
        g_assert_false(session_run(fixture->session, &diags, "%s", sql->str));
        g_assert_cmpstr(diagnostics_first_error(&diags)->code, ==, "Permission");
    }
    g_assert_false(session_run(fixture->session, NULL, "SET autoload_known_extensions = true"));
    g_assert_cmpstr(value(fixture, "SELECT current_setting('autoload_known_extensions')"), ==,
                    "false");
    g_assert_cmpstr(value(fixture, "FROM range(3) ORDER BY 1"), ==, "0");
    g_assert_true(session_run(fixture->session, NULL, "CREATE TABLE shop.main.t (a INT)"));
}

static void test_scratch(Fixture *fixture, G_GNUC_UNUSED const void *access) {
    g_assert_cmpstr(value(fixture, "FROM range(3) ORDER BY 1"), ==, "2");
    g_assert_cmpstr(value(fixture, "SELECT current_database()"), ==, "shop");
}

static void test_describe_runs_nothing(Fixture *fixture, G_GNUC_UNUSED const void *access) {
    const char *const refused[] = {"SELECT 1; CREATE TABLE t (a INT)", "CREATE TABLE t (a INT)", "",
                                   "SELECT $1"};
    Columns columns;
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        g_assert_false(
            session_ops(fixture->session)
                ->describe(fixture->session, refused[i], fixture->arena, &columns, NULL));
    g_assert_cmpstr(value(fixture, "SELECT count(*) FROM duckdb_tables()"), ==, "0");
}

static void test_aborted_commit(Fixture *fixture, G_GNUC_UNUSED const void *access) {
    g_assert_true(session_run(fixture->session, NULL, "BEGIN"));
    g_assert_false(session_run(fixture->session, NULL, "SELECT error('on purpose')"));
    g_assert_false(session_run(fixture->session, NULL, "COMMIT"));
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    const void *sandbox = GUINT_TO_POINTER(ACCESS_SANDBOX);
    g_test_add("/duckdb/sandbox", Fixture, sandbox, set_up, test_sandbox, tear_down);
    g_test_add("/duckdb/describe", Fixture, sandbox, set_up, test_describe_runs_nothing, tear_down);
    g_test_add("/duckdb/scratch", Fixture, GUINT_TO_POINTER(ACCESS_SCRATCH), set_up, test_scratch,
               tear_down);
    g_test_add("/duckdb/commit", Fixture, sandbox, set_up, test_aborted_commit, tear_down);
    return g_test_run();
}
