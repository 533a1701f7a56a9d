/* Looking a column up by its name. */
#include "base/column.h"

/* Few letters, so that names often repeat or differ only in case. */
static const char *random_name(Arena *arena, GRand *random) {
    static const char *const LETTERS[] = {"", "a", "A", "b", "B", "é", "É"};
    const char *first = LETTERS[g_rand_int_range(random, 0, G_N_ELEMENTS(LETTERS))];
    const char *second = LETTERS[g_rand_int_range(random, 0, G_N_ELEMENTS(LETTERS))];
    return arena_printf(arena, "%s%s", first, second);
}

static void index_agrees_with_search(void) {
    enum { MOST = 24 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned round = 0; round < 200; round++) {
        g_autoptr(Arena) arena = arena_new();
        Columns columns = {arena_array(arena, Column, MOST), round % MOST};
        for (unsigned i = 0; i < MOST; i++)
            columns.items[i].name = random_name(arena, random);
        ColumnIndex index = column_index_new(arena, columns);
        for (; columns.count < MOST; columns.count++) {
            const char *name = random_name(arena, random);
            g_assert_cmpint(column_index_find(index, name), ==, columns_find(columns, name));
            column_index_add(index, columns.items[columns.count].name, columns.count);
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/column/index-agrees-with-search", index_agrees_with_search);
    return g_test_run();
}
