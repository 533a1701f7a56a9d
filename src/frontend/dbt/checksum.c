/* The checksums by which a manifest shows that a file has changed. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/data.h"

#include "project/unit_test.h"
#include "seed/seed.h"

#include <string.h>
#include <sys/stat.h>

/* dbt hashes no seed above this size, and so misses changes to it. */
enum { DBT_SEED_HASH_LIMIT = 1 << 20 };

static const Yaml *named(Arena *arena, const char *name, const char *checksum) {
    Yaml *map = data_map(arena);
    data_add_text(arena, map, "name", name);
    data_add_text(arena, map, "checksum", checksum);
    return map;
}

static const Yaml *sha256(Arena *arena, const char *text) {
    return named(arena, "sha256",
                 arena_take(arena, g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1)));
}

static bool is_small(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size <= DBT_SEED_HASH_LIMIT;
}

/* dbt's own checksum where it has one, so that either program can compare with the other's state.
 * Otherwise a hash that is fast enough for any size. */
static const Yaml *seed_checksum(const Workspace *workspace, Arena *arena, const DbtNode *node) {
    g_autofree char *absolute = workspace_path(workspace, node->path);
    g_autofree char *text = NULL;
    gsize length;
    if (is_small(absolute) && g_file_get_contents(absolute, &text, &length, NULL) &&
        strlen(text) == length)
        return sha256(arena, g_strstrip(text));
    Hash hash;
    if (!seed_hash(workspace, node->path, seed_settings_new(arena, SEED_RULES_DBT_COPY), &hash,
                   NULL))
        return named(arena, "none", "");
    return named(arena, "xxh128", arena_strdup(arena, hash.hex));
}

static void append_fixture(GString *out, const Fixture *fixture) {
    g_string_append(out, fixture->sql ? fixture->sql : "");
    LIST_EACH (const char, name, fixture->names)
        data_append_json_text(out, name);
    LIST_EACH (const GPtrArray, row, fixture->rows)
        LIST_EACH (const char, cell, row)
            data_append_json_text(out, cell ? cell : "");
}

static const Yaml *unit_test_checksum(Arena *arena, const DbtNode *node) {
    const UnitTest *test = node->node ? node->node->unit_test : NULL;
    g_autoptr(GString) all = g_string_new(NULL);
    data_append_json(all, node->properties);
    if (test) {
        append_fixture(all, &test->expect);
        LIST_EACH (const Mock, mock, test->mocks)
            append_fixture(all, &mock->rows);
    }
    return data_text(arena, arena_strdup(arena, text_hash(all->str, all->len).hex));
}

const Yaml *dbt_checksum(const DbtProject *dbt, Arena *arena, const DbtNode *node) {
    if (node->kind == DBT_UNIT_TEST)
        return unit_test_checksum(arena, node);
    if (node->kind == DBT_SEED)
        return seed_checksum(dbt->project->workspace, arena, node);
    return node->generic ? named(arena, "none", "") : sha256(arena, dbt_raw_code(arena, node));
}

const Yaml *dbt_quick_checksum(const DbtProject *dbt, Arena *arena, const DbtNode *node) {
    g_autofree char *seed =
        node->kind == DBT_SEED ? workspace_path(dbt->project->workspace, node->path) : NULL;
    return seed && !is_small(seed) ? named(arena, "path", dbt_own_path(node->package, node->path))
                                   : dbt_checksum(dbt, arena, node);
}
