/* Chooses how the text of a large load is compressed, which spares DuckDB most of its work.
 *
 * Up to format 1.2, DuckDB tries a dictionary and FSST on every column before it uses one of them.
 * Later formats have one codec that does both, and is slow on text that does not repeat. A codec
 * that the file's format lacks leaves the text uncompressed, without a word. */
#include "engine/duckdb/duck.h"

#include <xxhash.h>

enum {
    LAST_FORMAT_WITH_CHOICE = 4, /* 1.2, as a header has it */
    SAMPLE_ROWS = 4096,
    FEWEST_VALUES = 256,
    /* Of a column's values, the percentage that is distinct. Between these DuckDB chooses. */
    REPETITIVE = 50,
    DISTINCTIVE = 90,
};

/* Goes by the first rows. Hashes stand for the values. */
static const char *codec_for(const ArrowArray *column) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    size_t values = 0;
    for (int64_t row = 0; row < MIN(column->length, SAMPLE_ROWS); row++) {
        size_t length = 0;
        const char *bytes = batch_bytes(column, row, &length);
        values += !batch_is_null(column, row);
        g_hash_table_add(seen, GSIZE_TO_POINTER(XXH3_64bits(bytes, length)));
    }
    if (values < FEWEST_VALUES)
        return NULL;
    size_t percent = (size_t)100 * g_hash_table_size(seen) / values;
    return percent <= REPETITIVE ? "dictionary" : percent >= DISTINCTIVE ? "fsst" : NULL;
}

static bool has_choice(const DuckEngine *engine, Relation table) {
    const Target *target = engine->base.target;
    DuckHeader header;
    return g_strcmp0(table.catalog, target->catalog) == 0 &&
           !duck_user_has_set(target, "force_compression") &&
           duck_read_header(engine->file, &header) && header.format <= LAST_FORMAT_WITH_CHOICE;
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

DuckCodecs duck_choose_codecs(const DuckEngine *engine, Relation table, const BatchStream *rows,
                              const ArrowArray *first, Arena *arena) {
    if (rows->rows < DUCK_ROW_GROUP_ROWS || !has_choice(engine, table))
        return (DuckCodecs){0};
    const char **codecs = arena_array(arena, const char *, rows->columns.count);
    bool any = false;
    for (unsigned i = 0; i < rows->columns.count; i++) {
        if (rows->columns.items[i].type.kind == TYPE_VARCHAR)
            codecs[i] = codec_for(first->children[i]);
        any |= codecs[i] != NULL;
    }
    const char *common = common_codec(rows->columns, codecs);
    return (DuckCodecs){common, any && !common && engine->base.target->is_bulky ? codecs : NULL};
}
