/* Compares the rows that a unit test expects with those that it got. */
#include "run/unit_test/unit_test.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { SAMPLE_ROWS = 20 };
#define TOLERANCE 1e-6

typedef struct {
    bool is_number;
    /* 0 for an exact type. Otherwise the error, relative to the value, that the type itself can
     * have; this counts where it is beyond TOLERANCE. */
    double precision;
} Rule;

typedef struct {
    Rule *rules;
    unsigned count; /* of the compared columns */
    Arena *arena;
    RowDiff diff;
} Comparison;

static Rule rule_for(const Column *column) {
    TypeKind kind = column->type.kind;
    /* PostgreSQL's division and averages give a `numeric` with any number of digits. */
    bool is_open = column->engine_type && g_ascii_strcasecmp(column->engine_type, "numeric") == 0;
    double precision = kind == TYPE_FLOAT               ? FLT_EPSILON
                       : kind == TYPE_DOUBLE || is_open ? 8 * DBL_EPSILON
                                                        : 0;
    return (Rule){is_open || unit_test_is_number(column), precision};
}

static bool parse_number(const char *text, double *out) {
    char *end;
    *out = g_ascii_strtod(text, &end);
    return end != text && !*end;
}

/* Without the zeros that end a fraction. */
static size_t significant_length(const char *number) {
    size_t length = strlen(number);
    if (!strchr(number, '.') || strpbrk(number, "eE"))
        return length;
    while (number[length - 1] == '0')
        length--;
    return length - (number[length - 1] == '.');
}

static int compare_cells(Rule rule, const char *left, const char *right) {
    double a, b;
    if (!left || !right)
        return !left - !right;
    if (!rule.is_number || !parse_number(left, &a) || !parse_number(right, &b))
        return strcmp(left, right);
    if (isnan(a) || isnan(b))
        return !!isnan(a) - !!isnan(b);
    if (rule.precision && isfinite(a - b) &&
        fabs(a - b) <= fmax(TOLERANCE, rule.precision * fabs(a)))
        return 0;
    if (a != b)
        return a < b ? -1 : 1;
    /* Exact numbers can differ in digits that a double does not hold. */
    size_t left_length = significant_length(left), right_length = significant_length(right);
    if (rule.precision || MAX(left_length, right_length) <= DBL_DIG)
        return 0;
    return left_length == right_length
               ? strncmp(left, right, left_length)
               : (left_length > right_length) - (left_length < right_length);
}

/* A row is an array of cells. */
static int compare_rows(const void *left, const void *right, void *data) {
    const Comparison *comparison = data;
    const char *const *a = *(const char *const *const *)left;
    const char *const *b = *(const char *const *const *)right;
    int order = 0;
    for (unsigned i = 0; !order && i < comparison->count; i++)
        order = compare_cells(comparison->rules[i], a[i], b[i]);
    return order;
}

/* Expected dates arrive as timestamps, so that one with a time of day is seen to be wrong. */
static const char *as_compared(const char *cell, const Column *column, Arena *arena) {
    static const char midnight[] = " 00:00:00";
    return cell && column->type.kind == TYPE_DATE && g_str_has_suffix(cell, midnight)
               ? arena_strndup(arena, cell, strlen(cell) - strlen(midnight))
               : cell;
}

/* The cells of `rows` that are in `columns`, as a list of rows. */
static GPtrArray *project_rows(const Rows *rows, Columns columns, Arena *arena) {
    GPtrArray *list = arena_list(arena);
    for (size_t row = 0; row < rows->count; row++)
        g_ptr_array_add(list, arena_array(arena, const char *, columns.count));
    ColumnIndex by_name = column_index_new(arena, rows->columns);
    for (unsigned i = 0; i < columns.count; i++) {
        int index = column_index_find(by_name, columns.items[i].name);
        for (size_t row = 0; row < rows->count; row++)
            ((const char **)list->pdata[row])[i] =
                as_compared(rows_cell(rows, row, index), &columns.items[i], arena);
    }
    return list;
}

static Rows *new_sample(Columns compared, const Rows *actual, Arena *arena) {
    Columns columns = {arena_array(arena, Column, compared.count + 1), compared.count + 1};
    columns.items[0] = (Column){"row", {.kind = TYPE_VARCHAR}, NULL, false};
    ColumnIndex by_name = column_index_new(arena, actual->columns);
    for (unsigned i = 0; i < compared.count; i++)
        columns.items[i + 1] =
            actual->columns.items[column_index_find(by_name, compared.items[i].name)];
    Rows *sample = arena_create(arena, Rows);
    *sample = (Rows){columns_copy(arena, columns), 0, arena_list(arena)};
    return sample;
}

/* `number` is the row's place, from 1, or 0 where order does not count. */
static void add_difference(Comparison *comparison, bool is_missing, size_t number,
                           const char *const *cells) {
    Rows *sample = comparison->diff.sample;
    ++*(is_missing ? &comparison->diff.missing : &comparison->diff.unexpected);
    if (sample->count == SAMPLE_ROWS)
        return;
    const char *label = is_missing ? "- expected" : "+ actual";
    g_ptr_array_add(sample->cells, number ? arena_printf(comparison->arena, "%s %zu", label, number)
                                          : (char *)label);
    for (unsigned i = 0; i < comparison->count; i++)
        g_ptr_array_add(sample->cells, arena_strdup(comparison->arena, cells[i]));
    sample->count++;
}

RowDiff unit_test_diff(const Rows *expected, const Rows *actual, bool ordered, Arena *arena) {
    g_autoptr(Arena) scratch = arena_new();
    Rows *sample = new_sample(expected->columns, actual, arena);
    Columns columns = {sample->columns.items + 1, expected->columns.count};
    Comparison comparison = {arena_array(scratch, Rule, columns.count), columns.count, arena,
                             .diff.sample = sample};
    for (unsigned i = 0; i < columns.count; i++)
        comparison.rules[i] = rule_for(&columns.items[i]);
    GPtrArray *wanted = project_rows(expected, columns, scratch);
    GPtrArray *got = project_rows(actual, columns, scratch);
    if (!ordered) {
        g_ptr_array_sort_with_data(wanted, compare_rows, &comparison);
        g_ptr_array_sort_with_data(got, compare_rows, &comparison);
    }
    for (size_t i = 0, j = 0; i < wanted->len || j < got->len;) {
        bool both = i < wanted->len && j < got->len;
        int order = both ? compare_rows(&wanted->pdata[i], &got->pdata[j], &comparison)
                         : (j < got->len) - (i < wanted->len);
        bool takes_wanted = order <= 0 || (ordered && both);
        bool takes_got = order >= 0 || (ordered && both);
        if (order && takes_wanted)
            add_difference(&comparison, true, ordered ? i + 1 : 0, wanted->pdata[i]);
        if (order && takes_got)
            add_difference(&comparison, false, ordered ? j + 1 : 0, got->pdata[j]);
        i += takes_wanted;
        j += takes_got;
    }
    if (!sample->count)
        comparison.diff.sample = NULL;
    return comparison.diff;
}
