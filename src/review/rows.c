/* Rows are counted by their 64-bit hashes, so only those that differ are ever held: one pass counts
 * the old rows, one ticks off the new, and if any old ones are left a third fetches them. */
#include "review/rows.h"

#include <xxhash.h>

G_STATIC_ASSERT(sizeof(void *) == sizeof(uint64_t)); /* hashes are kept as pointers */

typedef struct {
    RowMatch *match;
    Arena *arena;
    Side side;
    GHashTable *unmatched; /* the hash of old rows -> how many no new row has matched */
    uint64_t order[2];     /* a hash of each side's rows in order */
    GString *text;
    GArray *hashes; /* of the block in hand */
} Matcher;

size_t rows_value_length(const SharedColumn *column, const char *text, size_t length) {
    static const char MIDNIGHT[] = " 00:00:00";
    if (!column->retyped)
        return length;
    if (g_str_has_suffix(text, MIDNIGHT))
        return length - strlen(MIDNIGHT);
    size_t whole = strspn(text, "-0123456789");
    if (text[whole] != '.' || whole + 1 + strspn(text + whole + 1, "0123456789") != length)
        return length;
    while (text[length - 1] == '0')
        length--;
    return length - (length == whole + 1);
}

static bool compares_as_text(const RowMatch *match, const SharedColumn *column) {
    const Version *old = match->versions[SIDE_OLD], *new = match->versions[SIDE_NEW];
    return column->retyped || old->as_text[column->index[SIDE_OLD]] ||
           new->as_text[column->index[SIDE_NEW]] ||
           new->columns.items[column->index[SIDE_NEW]].type.kind == TYPE_OTHER;
}

/* A value as its batch holds it. */
static const void *value_bytes(const ArrowArray *cells, ColumnType type, size_t width, int64_t row,
                               size_t *length) {
    *length = width;
    if (width > 0)
        return (const char *)cells->buffers[1] + (size_t)row * width;
    if (type.kind != TYPE_BOOLEAN)
        return batch_bytes(cells, row, length);
    *length = 1;
    return batch_bit(cells->buffers[1], row) ? "t" : "f";
}

static void hash_column(Matcher *matcher, const RowBlock *block, const SharedColumn *column) {
    unsigned index = column->index[matcher->side];
    const ArrowArray *cells = block->batch.children[index];
    ColumnType type = block->columns.items[index].type;
    size_t width = batch_value_width(type);
    bool as_text = compares_as_text(matcher->match, column);
    uint64_t *hashes = (uint64_t *)(void *)matcher->hashes->data;
    for (int64_t row = 0; row < block->batch.length; row++) {
        const void *bytes = NULL;
        size_t length = 0;
        if (as_text && version_cell_text(block, index, row, matcher->text)) {
            bytes = matcher->text->str;
            length = rows_value_length(column, bytes, matcher->text->len);
        } else if (!as_text && !batch_is_null(cells, row)) {
            bytes = value_bytes(cells, type, width, row, &length);
        }
        uint64_t pair[] = {hashes[row], bytes ? XXH3_64bits(bytes, length) : 0};
        hashes[row] = XXH3_64bits(pair, sizeof pair);
    }
}

static const uint64_t *hash_block(Matcher *matcher, const RowBlock *block) {
    const RowMatch *match = matcher->match;
    g_array_set_size(matcher->hashes, (unsigned)block->batch.length);
    uint64_t *hashes = (uint64_t *)(void *)matcher->hashes->data;
    /* With no column in common, no row is in common. */
    for (int64_t row = 0; row < block->batch.length; row++)
        hashes[row] = match->shared_count ? 0 : matcher->side;
    for (unsigned i = 0; i < match->shared_count; i++)
        hash_column(matcher, block, &match->shared[i]);
    for (int64_t row = 0; row < block->batch.length; row++)
        matcher->order[matcher->side] = matcher->order[matcher->side] * 1000003 + hashes[row];
    return hashes;
}

/* Adds to the count of a hash. Returns false, and does nothing, if it would fall below 0. */
static bool adjust(Matcher *matcher, uint64_t hash, int by) {
    void *key = GSIZE_TO_POINTER(hash);
    gssize count = (gssize)GPOINTER_TO_SIZE(g_hash_table_lookup(matcher->unmatched, key)) + by;
    if (count > 0)
        g_hash_table_insert(matcher->unmatched, key, GSIZE_TO_POINTER(count));
    else if (count == 0)
        g_hash_table_remove(matcher->unmatched, key);
    return count >= 0;
}

static void count_rows(const RowBlock *block, void *data) {
    const uint64_t *hashes = hash_block(data, block);
    for (int64_t row = 0; row < block->batch.length; row++)
        adjust(data, hashes[row], 1);
}

static void keep_row(Matcher *matcher, const RowBlock *block, int64_t row) {
    Arena *arena = matcher->arena;
    LoneRow *lone = arena_create(arena, LoneRow);
    *lone =
        (LoneRow){block->first_row + row, arena_array(arena, const char *, block->columns.count)};
    for (unsigned i = 0; i < block->columns.count; i++)
        if (version_cell_text(block, i, row, matcher->text))
            lone->cells[i] = arena_strdup(arena, matcher->text->str);
    g_ptr_array_add(matcher->match->lone[matcher->side], lone);
}

/* A new row is alone if no old one is left to match it; an old one, if it is left. */
static void keep_lone_rows(const RowBlock *block, void *data) {
    Matcher *matcher = data;
    const uint64_t *hashes = hash_block(matcher, block);
    for (int64_t row = 0; row < block->batch.length; row++)
        if (adjust(matcher, hashes[row], -1) == (matcher->side == SIDE_OLD))
            keep_row(matcher, block, row);
}

static bool scan(Matcher *matcher, Side side, BlockVisitor *visit, Diagnostics *diags) {
    matcher->side = side;
    return version_scan(matcher->match->versions[side], visit, matcher, diags);
}

bool rows_match(RowMatch *match, Arena *arena, Diagnostics *diags) {
    g_autoptr(GHashTable) unmatched = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) hashes = g_array_new(false, false, sizeof(uint64_t));
    Matcher matcher = {match, arena, .unmatched = unmatched, .text = text, .hashes = hashes};
    match->lone[SIDE_OLD] = arena_list(arena);
    match->lone[SIDE_NEW] = arena_list(arena);
    if (!scan(&matcher, SIDE_OLD, count_rows, diags) ||
        !scan(&matcher, SIDE_NEW, keep_lone_rows, diags))
        return false;
    if (g_hash_table_size(unmatched) > 0)
        return scan(&matcher, SIDE_OLD, keep_lone_rows, diags);
    match->reordered = match->versions[SIDE_OLD]->is_ordered && match->lone[SIDE_NEW]->len == 0 &&
                       matcher.order[SIDE_OLD] != matcher.order[SIDE_NEW];
    return true;
}
