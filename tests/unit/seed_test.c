/* Properties of the seed reader on whole files: every value comes back, however the file is written
 * and however the work is divided. */
#include "../support/seed_reading.h"
#include "base/calendar.h"
#include "base/interrupt.h"

#include <fcntl.h>
#include <sys/stat.h>

#define PICK(random, ...)                                                                          \
    ((const char *const[]){__VA_ARGS__})[g_rand_int_range(                                         \
        random, 0, G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))]

static bool one_in(GRand *random, int odds) {
    return g_rand_int_range(random, 0, odds) == 0;
}

static SeedTuning random_tuning(GRand *random) {
    return (SeedTuning){g_rand_int_range(random, 1, 2 << g_rand_int_range(random, 1, 14)),
                        g_rand_int_range(random, 1, 700), g_rand_int_range(random, 1, 5),
                        g_rand_int_range(random, 0, 3) * 256};
}

/* The table in t.csv, or the error and its place. */
static char *read_seed(const SeedSettings *settings) {
    g_autoptr(Workspace) workspace = workspace_new(".");
    g_auto(Diagnostics) diags = {0};
    g_autoptr(Seed) seed = seed_open(workspace, "t.csv", settings, &diags);
    if (!seed) {
        const Diagnostic *error = diagnostics_first_error(&diags);
        return g_strdup_printf("%d:%u: %s", (int)error->location.line, error->location.column,
                               error->message);
    }
    Hash hash;
    g_assert_true(seed_hash(workspace, "t.csv", settings, &hash, NULL));
    g_assert_cmpstr(hash.hex, ==, seed_loaded_hash(seed).hex);
    return seed_transcript(seed);
}

typedef struct {
    GRand *random;
    const char *delimiter, *line_end; /* NULL for a mixture */
    char quote, escape, point;
    bool quote_all, padded;
    GString *file, *expected;
} Writer;

static void append_digits(GRand *random, GString *out, int count, bool leading) {
    for (int i = 0; i < count; i++)
        g_string_append_c(out, g_rand_int_range(random, leading && !i ? '1' : '0', '9' + 1));
}

/* With `widest`, the number has as many digits as the type allows. */
static void make_number(GRand *random, int whole, int scale, bool widest, GString *written,
                        GString *value) {
    int before = widest ? whole : g_rand_int_range(random, 1, whole + 1);
    int after = widest ? scale : g_rand_int_range(random, 0, scale + 1);
    g_string_append(written, one_in(random, 3) ? "-" : "");
    append_digits(random, written, before, true);
    g_string_append(written, after ? "." : "");
    append_digits(random, written, after, false);
    if (widest)
        written->str[written->len - 1] = '7';
    g_string_append_printf(value, "%s%s%.*s", written->str, scale && !after ? "." : "",
                           scale - after, "00000000000000000000");
}

static void make_text(GRand *random, GString *out) {
    for (int count = g_rand_int_range(random, 1, one_in(random, 30) ? 300 : 8); count; count--)
        g_string_append(out, PICK(random, "word", "x", "7", " ", ",", ";", "\t", "|", "\"", "\"\"",
                                  "'", "\\", "\n", "\r\n", "\r", "é", "語", "😀", "\u00a0", "#"));
}

static const char *const TYPES[] = {"BOOLEAN",       "INTEGER",        "BIGINT", "DECIMAL(9,2)",
                                    "DECIMAL(18,4)", "DECIMAL(30,12)", "DOUBLE", "DATE",
                                    "TIMESTAMP",     "VARCHAR"};

/* The first value of a column is one that only its own type holds. */
static void make_value(GRand *random, const char *name, bool first, GString *written,
                       GString *value) {
    ColumnType type = column_type_parse(name);
    int64_t day = g_rand_int_range(random, -354285, 2932897);
    int64_t second = day * 86400 + g_rand_int_range(random, 0, 86400);
    double real = g_rand_double_range(random, -1, 1) * (one_in(random, 9) ? 1e-30 : 1e4);
    if (type.kind == TYPE_BOOLEAN) {
        g_string_append(written, PICK(random, "true", "false", "TRUE", "False"));
        g_string_append(value, written->len == 4 ? "true" : "false");
    } else if (type.kind == TYPE_DOUBLE) {
        g_string_printf(written, first ? "%.*e" : "%.*g", g_rand_int_range(random, 1, 18), real);
        g_string_printf(value, "%a", g_ascii_strtod(written->str, NULL));
    } else if (column_type_is_numeric(type)) {
        int digits = type.kind == TYPE_INTEGER ? 9 : type.kind == TYPE_BIGINT ? 18 : type.precision;
        make_number(random, digits - type.scale, type.scale, first, written, value);
    } else {
        if (type.kind == TYPE_DATE)
            calendar_append_date(written, day);
        else if (type.kind == TYPE_TIMESTAMP)
            calendar_append_timestamp(written,
                                      second * MICROS_PER_SECOND +
                                          one_in(random, 2) * (g_rand_int(random) % 999999));
        else
            make_text(random, g_string_append(written, first ? "x" : ""));
        g_string_append(value, written->str);
    }
}

static void write_cell(Writer *writer, const char *text) {
    g_autofree char *specials = g_strconcat("\r\n", writer->delimiter, NULL);
    const char *edges = " \t\xC2\xA0";
    bool quoted = writer->quote_all || strpbrk(text, specials) || *text == writer->quote ||
                  (*text && (strchr(edges, *text) || strchr(edges, text[strlen(text) - 1])));
    g_string_append(writer->file, writer->padded ? PICK(writer->random, "", " ", " \u00a0") : "");
    if (!quoted)
        g_string_append(writer->file, text);
    else if (!writer->escape)
        text_append_quoted(writer->file, text, strlen(text), writer->quote);
    else {
        g_string_append_c(writer->file, writer->quote);
        for (; *text; text++) {
            if (*text == writer->quote || *text == writer->escape)
                g_string_append_c(writer->file, writer->escape);
            g_string_append_c(writer->file, *text);
        }
        g_string_append_c(writer->file, writer->quote);
    }
    g_string_append(writer->file, writer->padded ? PICK(writer->random, "", "  ") : "");
}

static void end_line(Writer *writer) {
    do
        g_string_append(writer->file, writer->line_end ? writer->line_end
                                                       : PICK(writer->random, "\n", "\r\n", "\r"));
    while (one_in(writer->random, 40));
}

static void write_row(Writer *writer, const char *const *types, int columns, bool first) {
    g_string_append_c(writer->expected, '\n');
    for (int i = 0; i < columns; i++) {
        g_autoptr(GString) written = g_string_new(NULL);
        g_autoptr(GString) value = g_string_new(NULL);
        if (first || !i || !one_in(writer->random, 8))
            make_value(writer->random, types[i], first, written, value);
        if (column_type_is_numeric(column_type_parse(types[i])))
            g_strdelimit(written->str, ".", writer->point);
        g_string_append(writer->file, i ? writer->delimiter : "");
        write_cell(writer, written->str);
        g_string_append_printf(writer->expected, written->len ? "<%s> " : "NULL ", value->str);
    }
}

static void write_table(Writer *writer) {
    GRand *random = writer->random;
    const char *types[12];
    int columns = g_rand_int_range(random, 2, G_N_ELEMENTS(types) + 1);
    g_string_append(writer->file, one_in(random, 4) ? "\uFEFF" : "");
    for (int i = 0; i < columns; i++) {
        char name[] = {'c', (char)('a' + i), '\0'};
        types[i] = one_in(random, 4) ? "VARCHAR" : TYPES[g_rand_int(random) % G_N_ELEMENTS(TYPES)];
        g_string_append(writer->file, i ? writer->delimiter : "");
        write_cell(writer, name);
        g_string_append_printf(writer->expected, "<%s> %s ", name, types[i]);
    }
    int rows = g_rand_int_range(random, 1, one_in(random, 8) ? 900 : 40);
    int telling = g_rand_int_range(random, 0, rows);
    for (int row = 0; row < rows; row++) {
        end_line(writer);
        write_row(writer, types, columns, row == telling);
    }
    if (one_in(random, 2))
        end_line(writer);
}

static void test_round_trip(void) {
    for (guint32 round = 0; round < (g_test_slow() ? 20000 : 300); round++) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GRand) random = g_rand_new_with_seed(round);
        g_autoptr(GString) file = g_string_new(NULL);
        g_autoptr(GString) expected = g_string_new(NULL);
        Writer writer = {.random = random, .file = file, .expected = expected};
        writer.delimiter = PICK(random, ",", ";", "\t", "|");
        writer.line_end = PICK(random, "\n", "\r\n", "\r", NULL);
        writer.quote = *PICK(random, "\"", "\"", "'");
        writer.escape = *PICK(random, "", "", "\\");
        writer.point = *PICK(random, ".", ".", ",");
        writer.quote_all = one_in(random, 4);
        writer.padded = one_in(random, 4);
        write_table(&writer);
        write_file("t.csv", file->str, file->len);

        SeedSettings *settings = seed_settings_new(arena, SEED_RULES_SMELT);
        settings->quote = writer.quote;
        settings->escape = writer.escape ? writer.escape : SEED_NO_CHARACTER;
        settings->decimal_separator = writer.point;
        for (int i = 0; i < 3; i++, settings->tuning = random_tuning(random)) {
            g_autofree char *found = read_seed(settings);
            g_assert_cmpstr(found, ==, expected->str);
        }
    }
}

/* Most of these files are broken, and the error must be the same too. */
static void test_division_changes_nothing(void) {
    for (guint32 round = 0; round < (g_test_slow() ? 200000 : 2000); round++) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GRand) random = g_rand_new_with_seed(round);
        g_autoptr(GString) file = g_string_new("a,b\n");
        const char *usual = PICK(random, "1", "-20.50", "2147483647", "2024-02-29", "x", "\"\n,\"",
                                 "2024-01-01 00:00:00", "2024-01-01T10:00:00Z", "3.00");
        for (int cells = g_rand_int_range(random, 0, 200); cells; cells--) {
            g_string_append(file, one_in(random, 90) ? "" : usual);
            while (one_in(random, 40))
                g_string_append(file, PICK(random, "\"", "\"", ",", "\n", "\r", " ", "0", "9", ".",
                                           "-", "e", "null", "é", "\\", ".5", "999999999"));
            g_string_append(file, one_in(random, 3000) ? "\xE9" : "");
            g_string_append(file, cells % 2 ? PICK(random, "\n", "\r\n") : ",");
        }
        write_file("t.csv", file->str, file->len);
        SeedSettings *settings = settings_from(
            arena, round % 3, PICK(random, "", "pad_rows: true", "{pad_rows: true, escape: \\}"));
        g_autofree char *expected = read_seed(settings);
        settings->tuning = random_tuning(random);
        g_autofree char *found = read_seed(settings);
        g_assert_cmpstr(found, ==, expected);
    }
}

static GString *write_counting_file(int rows) {
    GString *file = g_string_new("n\n");
    for (int i = 0; i < rows; i++)
        g_string_append_printf(file, "%d\n", i);
    write_file("t.csv", file->str, file->len);
    return file;
}

static Seed *open_counting_file(Arena *arena) {
    g_autoptr(Workspace) workspace = workspace_new(".");
    return seed_open(workspace, "t.csv", seed_settings_new(arena, SEED_RULES_SMELT), NULL);
}

static void test_batches_are_row_groups(void) {
    g_autoptr(Arena) arena = arena_new();
    g_string_free(write_counting_file(300000), true);
    g_autoptr(Seed) seed = open_counting_file(arena);
    g_autoptr(BatchStream) stream = seed_stream(seed);
    for (int64_t row = 0; row < 300000; row += 122880) {
        g_auto(ArrowArray) batch;
        g_assert_true(stream->next(stream, &batch, NULL));
        g_assert_cmpint(batch.length, ==, MIN(122880, 300000 - row));
        g_assert_true(batch_integer(batch.children[0], stream->columns.items[0].type, 0) == row);
    }
    Location place = seed_cell_location(seed, 250000, 0);
    g_assert_cmpint(place.line, ==, 250002);
    g_assert_cmpstr(place.excerpt, ==, "250000");
    location_clear(&place);
}

static void assert_stream_fails(Seed *seed, const char *words) {
    g_auto(Diagnostics) diags = {0};
    g_autoptr(BatchStream) stream = seed_stream(seed);
    for (ArrowArray batch; stream->next(stream, &batch, &diags); batch_release(&batch))
        g_assert_nonnull(batch.release);
    g_assert_nonnull(strstr(diagnostics_first_error(&diags)->message, words));
}

/* The time stamp is put back, so that only the bytes can tell. */
static void test_changed_file(void) {
    for (int change = 0; change < 3; change++) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GString) file = write_counting_file(200000);
        g_autoptr(Seed) seed = open_counting_file(arena);
        struct stat was;
        g_assert_cmpint(stat("t.csv", &was), ==, 0);
        if (change == 0)
            file->str[file->len - 100] = 'x';
        else if (change == 1)
            g_string_truncate(file, file->len / 2);
        else
            g_string_append(file, "1\n");
        write_file("t.csv", file->str, file->len);
        utimensat(AT_FDCWD, "t.csv", (struct timespec[]){was.st_atim, was.st_mtim}, 0);
        assert_stream_fails(seed, "changed");
    }
}

static void test_unsaved_text(void) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Workspace) workspace = workspace_new(".");
    g_hash_table_insert(workspace->unsaved, g_strdup("new.csv"), g_strdup("zip,é\n02134,ö\n"));
    SeedSettings *settings = settings_from(arena, SEED_RULES_SMELT, "encoding: utf-16");
    g_autoptr(Seed) seed = seed_open(workspace, "new.csv", settings, NULL);
    g_autofree char *found = seed_transcript(seed);
    g_assert_cmpstr(found, ==, "<zip> VARCHAR <é> VARCHAR \n<02134> <ö> ");
    g_assert_cmpstr(seed_type_reason(seed, 0), ==, "02134 has a leading zero");
}

/* The flag stays up, so this comes last. */
static void test_interruption(void) {
    g_autoptr(Arena) arena = arena_new();
    g_string_free(write_counting_file(200000), true);
    g_autoptr(Seed) seed = open_counting_file(arena);
    interrupt_raise();
    assert_stream_fails(seed, "interrupt");
    g_assert_null(open_counting_file(arena));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/seed/round-trip", test_round_trip);
    g_test_add_func("/seed/division-changes-nothing", test_division_changes_nothing);
    g_test_add_func("/seed/batches-are-row-groups", test_batches_are_row_groups);
    g_test_add_func("/seed/changed-file", test_changed_file);
    g_test_add_func("/seed/unsaved-text", test_unsaved_text);
    g_test_add_func("/seed/interruption", test_interruption);
    return g_test_run();
}
