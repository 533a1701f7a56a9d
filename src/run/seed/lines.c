#include "run/seed/lines.h"

#include "base/calendar.h"
#include "base/text.h"
#include "project/data_test.h"

#include <inttypes.h>

enum { CELL_LIMIT = 5, SHOWN_CHARACTERS = 60 };

typedef struct {
    Task *task;
    Seed *seed;
    unsigned column;
    GHashTable *values; /* the offending ones, as the reader writes them -> the first row + 1 */
    bool null_offends;
    unsigned reported;
} Search;

/* Gets each cell's text, or NULL, until it returns false. */
typedef bool CellVisitor(int64_t row, const char *value, void *data);

static void visit_cells(Seed *seed, unsigned column, CellVisitor *visit, void *data) {
    g_autoptr(BatchStream) stream = seed_stream(seed);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int64_t row = 0;;) {
        g_auto(ArrowArray) batch = {0};
        if (!stream->next(stream, &batch, NULL) || !batch.release)
            return;
        const ArrowArray *cells = batch.children[column];
        for (int64_t i = 0; i < batch.length; i++, row++) {
            bool is_null = batch_is_null(cells, i);
            if (!is_null)
                batch_append_text(g_string_truncate(text, 0), cells,
                                  stream->columns.items[column].type, i);
            if (!visit(row, is_null ? NULL : text->str, data))
                return;
        }
    }
}

/* An engine's text for a value, as batch_append_text would write it. */
static char *reader_text(const char *text, const Column *column, Arena *arena) {
    TypeKind kind = column->type.kind;
    g_autoptr(GString) out = g_string_new(NULL);
    int64_t micros = 0;
    if (kind == TYPE_FLOAT || kind == TYPE_DOUBLE) {
        double number = g_ascii_strtod(text, NULL);
        text_append_double(out, kind == TYPE_FLOAT ? (float)number : number);
    } else if (kind == TYPE_TIMESTAMPTZ && calendar_parse(text, &micros)) {
        calendar_append_timestamp(out, micros);
        g_string_append(out, "+00:00");
    }
    return arena_strdup(arena, out->len ? out->str : text);
}

static const char *complaint(const Search *search, const char *value, int64_t first_row) {
    Arena *arena = search->task->arena;
    const DataTest *test = search->task->node->data_test;
    if (!value)
        return "has no value";
    if (g_utf8_strlen(value, -1) > SHOWN_CHARACTERS)
        value = arena_printf(arena, "%s...",
                             arena_take(arena, g_utf8_substring(value, 0, SHOWN_CHARACTERS)));
    if (test->kind == TEST_UNIQUE) {
        Location first = seed_cell_location(search->seed, first_row, search->column);
        const char *text =
            arena_printf(arena, "repeats \"%s\" from line %" PRIu64, value, first.line);
        location_clear(&first);
        return text;
    }
    if (test->kind == TEST_RELATIONSHIPS)
        return arena_printf(arena, "has \"%s\", which %s lacks", value, test->to->name);
    return arena_printf(arena, "has \"%s\", which %s", value,
                        test->kind == TEST_CUSTOM ? "fails the test" : "is not an accepted value");
}

static void report(Search *search, int64_t row, const char *value, int64_t first_row) {
    Task *task = search->task;
    Severity severity = task->result->status == STATUS_FAIL ? SEVERITY_ERROR : SEVERITY_WARNING;
    diag_at(task->diags, severity, seed_cell_location(search->seed, row, search->column),
            "column \"%s\" %s", seed_columns(search->seed).items[search->column].name,
            complaint(search, value, first_row));
    search->reported++;
}

/* Each value is reported once: where it first stands or, if it must be unique, first recurs. */
static void examine(Search *search, int64_t row, const char *value) {
    void *key = NULL, *seen = NULL;
    if (!g_hash_table_lookup_extended(search->values, value, &key, &seen))
        return;
    if (!seen && search->task->node->data_test->kind == TEST_UNIQUE) {
        g_hash_table_insert(search->values, key, GSIZE_TO_POINTER(row + 1));
        return;
    }
    report(search, row, value, (int64_t)GPOINTER_TO_SIZE(seen) - 1);
    g_hash_table_remove(search->values, key);
}

static bool examine_cell(int64_t row, const char *value, void *data) {
    Search *search = data;
    if (value)
        examine(search, row, value);
    else if (search->null_offends)
        report(search, row, NULL, -1);
    return search->reported < CELL_LIMIT &&
           (search->null_offends || g_hash_table_size(search->values) > 0);
}

/* Where the sample has the offending values, or -1. */
static int value_column(const DataTest *test, const Rows *sample) {
    int named = columns_find(sample->columns, test->column_name);
    return test->kind == TEST_CUSTOM || test->kind == TEST_NOT_NULL ? named : 0;
}

void seed_lines_of_failures(Task *task) {
    const DataTest *test = task->node->data_test;
    const Rows *sample = task->result->sample;
    /* Under a `where`, other rows may hold the same values blamelessly. */
    if (!test->subject || test->subject->kind != NODE_SEED || !test->column_name || test->where)
        return;
    const Workspace *workspace = task->run->project->workspace;
    g_autoptr(Seed) seed = seed_open(workspace, test->subject->path, test->subject->seed, NULL);
    int column = seed ? columns_find(seed_columns(seed), test->column_name) : -1;
    int from = value_column(test, sample);
    if (column < 0 || from < 0)
        return;
    Search search = {task, seed, (unsigned)column, .values = arena_string_map(task->arena)};
    for (size_t row = 0; row < sample->count; row++) {
        const char *value = rows_cell(sample, row, (unsigned)from);
        search.null_offends |= !value;
        if (value)
            g_hash_table_insert(search.values,
                                reader_text(value, &seed_columns(seed).items[column], task->arena),
                                NULL);
    }
    visit_cells(seed, search.column, examine_cell, &search);
    if (search.reported > 0 && g_hash_table_size(search.values) == 0)
        task->result->sample = NULL;
}

typedef struct {
    const char *message;
    int64_t row; /* or -1 */
} Quotation;

static bool is_not_quoted(int64_t row, const char *value, void *data) {
    Quotation *quotation = data;
    const char *message = quotation->message;
    for (const char *at = value && *value ? strstr(message, value) : NULL; at;
         at = strstr(at + 1, value))
        if (at > message && strchr("\"'", at[-1]) && at[strlen(value)] == at[-1])
            quotation->row = row;
    return quotation->row < 0;
}

/* Only the engine knows all its types, so a misspelt one shows in its error. */
static void blame_type(const SeedSettings *settings, Diagnostic *error) {
    g_autoptr(Arena) arena = arena_new();
    LIST_EACH (const SeedColumn, column, settings->columns) {
        if (!column->type || !column->span.source)
            continue;
        const char *name = arena_strndup(arena, column->type, strcspn(column->type, "([ "));
        const char *pattern =
            arena_printf(arena, "type (with name |\")%s\"?( does not exist|\\.|$)",
                         arena_take(arena, g_regex_escape_string(name, -1)));
        if (!g_regex_match_simple(pattern, error->message, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            continue;
        error->location = location_of_span(column->span);
        diag_suggest(error, name, column_type_names(arena));
        return;
    }
}

void seed_lines_of_error(Seed *seed, const SeedSettings *settings, Diagnostics *diags) {
    Diagnostic *error = diagnostics_first_error(diags);
    if (!error || error->location.path)
        return;
    Columns columns = seed_columns(seed);
    Quotation quotation = {error->message, -1};
    for (unsigned i = 0; i < columns.count && quotation.row < 0; i++) {
        if (columns.items[i].engine_type)
            visit_cells(seed, i, is_not_quoted, &quotation);
        if (quotation.row >= 0)
            error->location = seed_cell_location(seed, quotation.row, i);
    }
    if (quotation.row < 0)
        blame_type(settings, error);
}
