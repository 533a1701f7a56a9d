/* The queries of the built-in tests. Each gives the offending value first, and its columns have the
 * names that dbt gives them, since people query stored failures. */
#include "project/data_test.h"

#include "base/text.h"
#include "project/compile.h"

static const char *subject_rows(Compilation *compilation, const DataTest *test) {
    const char *subject = compilation_reference(compilation, test->subject);
    return test->where ? arena_printf(compilation->arena, "(SELECT * FROM %s WHERE %s\n) AS tested",
                                      subject, test->where)
                       : subject;
}

MappedText *data_test_query(Compilation *compilation) {
    const DataTest *test = compilation->node->data_test;
    const char *column = test->column, *rows = subject_rows(compilation, test);
    MappedText *sql = mapped_text_new();
    if (test->kind == TEST_NOT_NULL) {
        mapped_text_printf(sql, "SELECT %s\nFROM %s\nWHERE (%s) IS NULL",
                           test->store_failures ? "*" : column, rows, column);
    } else if (test->kind == TEST_UNIQUE) {
        mapped_text_printf(sql,
                           "SELECT %s AS unique_field, count(*) AS n_records\nFROM %s\n"
                           "WHERE (%s) IS NOT NULL\nGROUP BY 1\nHAVING count(*) > 1",
                           column, rows, column);
    } else if (test->kind == TEST_ACCEPTED_VALUES) {
        g_autofree char *values = text_join(test->values, ", ");
        mapped_text_printf(sql,
                           "SELECT %s AS value_field, count(*) AS n_records\nFROM %s\nWHERE (%s) "
                           "NOT IN (%s)\nGROUP BY 1",
                           column, rows, column, values);
    } else {
        mapped_text_printf(sql,
                           "SELECT from_field\nFROM (SELECT %s AS from_field FROM %s) AS child\n"
                           "WHERE from_field IS NOT NULL AND NOT EXISTS (\n"
                           "  SELECT 1 FROM (SELECT %s AS to_field FROM %s) AS parent WHERE "
                           "to_field = from_field)",
                           column, rows, test->field, compilation_reference(compilation, test->to));
    }
    return sql;
}
