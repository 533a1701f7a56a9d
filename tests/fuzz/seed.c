/* Reads any bytes as a seed. The first three choose the settings and how the work is divided. The
 * table must not depend on that division, and must load again under the sidecar that pins it. */
#include "../support/seed_reading.h"

#include <glib/gstdio.h>
#include <unistd.h>

static const char *const SETTINGS[] = {
    "",
    "escape: \\",
    "{delimiter: ';', decimal_separator: ',', thousands_separator: '.'}",
    "{thousands_separator: ' ', null_values: [NA, '-']}",
    "{trim: false, keep_empty_strings: true}",
    "{pad_rows: true, skip_rows: 1, quote: \"'\"}",
    "{delimiter: ' ', quote: ''}",
    "{date_format: '%d%m%Y', timestamp_format: '%b %d %y %I:%M:%S.%f%p%z'}",
    "encoding: utf-16",
    "encoding: windows-1252",
    "default_type: DATE",
    "default_type: TIMESTAMPTZ",
    "default_type: DECIMAL(18,3)",
    "default_type: NUMERIC",
    "default_type: SMALLINT",
    "default_type: FLOAT",
    "columns: [{name: a, type: DOUBLE}, {name: b, type: 'DECIMAL(38,20)'}]",
};

static void check_pinning(const Workspace *workspace, const char *path, Seed *seed, Arena *arena) {
    g_autofree char *sidecar = seed_sidecar_text(seed, NULL);
    SeedSettings *settings = settings_from(arena, SEED_RULES_SMELT, sidecar);
    g_assert_nonnull(settings);
    g_autoptr(Seed) pinned = seed_open(workspace, path, settings, NULL);
    g_assert_nonnull(pinned);
    g_assert_cmpint(seed_row_count(pinned), ==, seed_row_count(seed));
    g_free(seed_transcript(pinned));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 3)
        return 0;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Workspace) workspace = workspace_new(g_get_tmp_dir());
    char *path = arena_printf(arena, "%s/fuzz-seed-%d.csv%s", workspace->root, getpid(),
                              data[1] == 0xFF ? ".gz" : "");
    write_file(path, data + 3, size - 3);
    const char *chosen = SETTINGS[data[0] % G_N_ELEMENTS(SETTINGS)];
    SeedSettings *usual = settings_from(arena, data[1] % 3, chosen), divided = *usual;
    divided.tuning =
        (SeedTuning){1 + data[2], 1 + data[2] % 7, data[2] % 16 ? 1 : 3, data[2] % 2 * 256};

    g_auto(Diagnostics) diags = {0};
    g_autoptr(Seed) one = seed_open(workspace, path, usual, &diags);
    g_autoptr(Seed) other = seed_open(workspace, path, &divided, NULL);
    g_assert_true(!one == !other && !one == (diags.errors > 0));
    if (one) {
        g_autofree char *expected = seed_transcript(one), *found = seed_transcript(other);
        g_assert_cmpstr(found, ==, expected);
        if (!*chosen && usual->rules == SEED_RULES_SMELT)
            check_pinning(workspace, path, one, arena);
    }
    g_unlink(path);
    return 0;
}
