/* Chooses how the text of a large load is compressed, which spares DuckDB most of its work.
 *
 * Up to format 1.2, DuckDB tries a dictionary and FSST on every column before it uses one of them.
 * Later formats have one codec that does both, and is slow on text that does not repeat. A codec
 * that the file's format lacks leaves the text uncompressed, without a word. */
#include "engine/duckdb/duck.h"

#include <xxhash.h>

enum {
    LARGE_LOAD_BYTES = 4 << 20,
    SAMPLE_ROWS = 4096,
    FEWEST_VALUES = 256,
    LONG_TEXT_BYTES = 48,
    /* Of a column's values, the percentage that is distinct. Between these DuckDB chooses. */
    REPETITIVE = 50,
    DISTINCTIVE = 90,
};

/* What the first rows of a column of text are like. */
typedef struct {
    size_t rows, values, distinct, distinct_bytes;
} Sample;

/* Hashes stand for the values. */
static Sample sample_text(const ArrowArray *column) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Sample sample = {.rows = MIN(column->length, SAMPLE_ROWS)};
    for (int64_t row = 0; row < (int64_t)sample.rows; row++) {
        size_t length = 0;
        const char *bytes = batch_bytes(column, row, &length);
        sample.values += !batch_is_null(column, row);
        if (g_hash_table_add(seen, GSIZE_TO_POINTER(XXH3_64bits(bytes, length))))
            sample.distinct_bytes += length;
    }
    sample.distinct = g_hash_table_size(seen);
    return sample;
}

static const char *codec_for(Sample sample) {
    if (sample.values < FEWEST_VALUES)
        return NULL;
    size_t percent = 100 * sample.distinct / sample.values;
    return percent <= REPETITIVE ? "dictionary" : percent >= DISTINCTIVE ? "fsst" : NULL;
}

/* The storage format of the database that holds `table`, as 102 for 1.2. 0 if it has no file. */
static int64_t storage_format(DuckSession *session, Relation table, Arena *arena) {
    Rows *rows = duck_catalog_rows(&session->base, arena, "engine/duckdb/format.sql", table, NULL);
    return rows && rows->count ? g_ascii_strtoll(rows_cell(rows, 0, 0), NULL, 10) : 0;
}

/* The codec that all the text wants, if there is one. */
static const char *common_codec(Columns columns, const char *const *codecs) {
    const char *common = NULL;
    for (unsigned i = 0; i < columns.count; i++) {
        if (columns.items[i].type.kind != TYPE_VARCHAR)
            continue;
        if (!codecs[i] || (common && strcmp(common, codecs[i]) != 0))
            return NULL;
        common = codecs[i];
    }
    return common;
}

DuckCodecs duck_choose_codecs(DuckSession *session, Relation table, const BatchStream *rows,
                              const ArrowArray *first, Arena *arena) {
    const Target *target = session->base.engine->target;
    if (rows->bytes < LARGE_LOAD_BYTES || !first->release ||
        duck_user_has_set(target, "force_compression"))
        return (DuckCodecs){0};
    const char **codecs = arena_array(arena, const char *, rows->columns.count);
    size_t cells = 0, distinct_bytes = 0;
    for (unsigned i = 0; i < rows->columns.count; i++) {
        if (rows->columns.items[i].type.kind != TYPE_VARCHAR)
            continue;
        Sample sample = sample_text(first->children[i]);
        cells += sample.rows;
        distinct_bytes += sample.distinct_bytes;
        codecs[i] = codec_for(sample);
    }
    int64_t format = cells ? storage_format(session, table, arena) : 0;
    /* On long text that does not repeat, zstd is twice as fast as any other, and smaller. */
    if (format >= 102 && distinct_bytes > cells * LONG_TEXT_BYTES)
        return (DuckCodecs){.of_all = "zstd"};
    if (format == 0 || format > 102)
        return (DuckCodecs){0};
    const char *common = common_codec(rows->columns, codecs);
    bool may_name = !common && target->is_bulky && rows->rows >= DUCK_ROW_GROUP_ROWS;
    return (DuckCodecs){common, may_name ? codecs : NULL};
}
