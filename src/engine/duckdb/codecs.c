/* Names the codec of a large table's text columns, where a sample leaves no doubt.
 *
 * Otherwise DuckDB tries every codec on every row, which is a quarter of the cost of a load. A
 * named codec stays with the column, and stands in the way of ALTER ... TYPE. */
#include "engine/duckdb/duck.h"

#include <xxhash.h>

enum { SAMPLE_ROWS = 8192, FEWEST_ROWS = 4 * SAMPLE_ROWS };

/* Counts distinct hashes, which is near enough to distinct values. */
static const char *sample_codec(const ArrowArray *column, int64_t first) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    unsigned values = 0;
    for (int64_t row = first; row < first + SAMPLE_ROWS; row++) {
        if (batch_is_null(column, row))
            continue;
        size_t length = 0;
        const char *bytes = batch_bytes(column, row, &length);
        g_hash_table_add(seen, GUINT_TO_POINTER((guint)XXH3_64bits(bytes, length)));
        values++;
    }
    unsigned distinct = g_hash_table_size(seen);
    if (values < SAMPLE_ROWS / 2)
        return NULL;
    if (distinct * 10 <= values)
        return "dictionary";
    return distinct * 10 >= values * 9 ? "fsst" : NULL;
}

/* From format v1.3.0 on, one codec stands for both, and their names are errors. */
static bool format_has_codecs(Session *session, Relation relation) {
    g_autoptr(Arena) arena = arena_new();
    const Rows *rows =
        duck_catalog_rows(session, arena, "engine/duckdb/format.sql", relation, NULL);
    return rows && rows->count == 1;
}

bool duck_choose_codecs(Session *session, const Replacement *replacement, const ArrowArray *first,
                        const char **codecs) {
    if (replacement->will_be_altered || !first->release || first->length < FEWEST_ROWS ||
        !format_has_codecs(session, replacement->relation))
        return false;
    Columns columns = replacement->rows->columns;
    int64_t last = first->length - SAMPLE_ROWS;
    bool any = false;
    for (unsigned i = 0; i < columns.count; i++) {
        if (columns.items[i].type.kind != TYPE_VARCHAR || columns.items[i].engine_type)
            continue;
        const char *codec = sample_codec(first->children[i], 0);
        if (codec && g_strcmp0(codec, sample_codec(first->children[i], last)) == 0) {
            codecs[i] = codec;
            any = true;
        }
    }
    return any;
}
