/* dbt on DuckDB takes a seed's names and types from a plain reading, but leaves the rows to DuckDB,
 * which guesses how they are quoted. That guess is followed where it can only remove quoting. */
#include "seed/reader.h"

/* Too short for the 20,480 rows that DuckDB judges, so it has seen whatever is found here. */
enum { SAMPLE_SIZE = 32 << 10 };

typedef enum { QUOTING_PLAIN, QUOTING_SPACED, QUOTING_SINGLE, QUOTING_ESCAPED } Quoting;

static const char *const QUOTING_NAMES[] = {
    [QUOTING_SPACED] = "a quote after a space opens a cell",
    [QUOTING_SINGLE] = "single quotes enclose cells",
    [QUOTING_ESCAPED] = "a backslash escapes a quote",
};

static bool ends_cell(char c, char delimiter) {
    return c == delimiter || scan_is_line_end(c);
}

/* The quoting that a sample shows signs of. It reads one byte beyond `end`. */
static Quoting suspect(const char *at, const char *end, char delimiter) {
    Quoting found = QUOTING_PLAIN;
    for (; at < end; at++) {
        const char *first = at + (*at == ' ' && delimiter != ' ');
        if (*first == '\'')
            found = QUOTING_SINGLE;
        else if (*first == '"' && first > at)
            found = MAX(found, QUOTING_SPACED);
        for (at = first; at < end && *at == '"'; at++) {
            if (!(at = memchr(at + 1, '"', end - at - 1)))
                return found;
            if (at[-1] == '\\' && at + 1 < end && !ends_cell(at[1], delimiter))
                return QUOTING_ESCAPED;
        }
        while (at < end && !ends_cell(*at, delimiter))
            at++;
    }
    return found;
}

static bool has_double_quotes(Seed *plain) {
    for (size_t i = 0; i < plain->extents->len; i++)
        if (!seed_visit(plain, i) || plain->cursor.chunk.scan.quoted)
            return true;
    return false;
}

/* An apostrophe that opens no quotation fails the trial, or swallows a cell or a row. */
static bool divide_alike(const Seed *plain, const Seed *trial) {
    if (plain->rows != trial->rows || plain->layout.most_cells != trial->layout.most_cells)
        return false;
    for (unsigned i = 0; i < plain->layout.most_cells; i++)
        if (strcmp(plain->fields[i].column.name, trial->fields[i].column.name) != 0)
            return false;
    return true;
}

static Quoting suspect_top(const Seed *seed) {
    uint8_t delimiter = seed->settings->delimiter ? seed->settings->delimiter : ',';
    g_auto(Chunk) top = {.layout = &seed->layout};
    return chunk_read(&top, 0, SAMPLE_SIZE, NULL)
               ? suspect(top.bytes, top.bytes + top.length, (char)delimiter)
               : QUOTING_PLAIN;
}

void seed_guess_quoting(Seed *seed, Diagnostics *diags) {
    Quoting quoting = seed->settings->guess_quoting ? suspect_top(seed) : QUOTING_PLAIN;
    if (quoting == QUOTING_PLAIN)
        return;
    g_autoptr(Seed) plain = seed_reopen(seed, seed->settings, false);
    /* Escapes are tried only on a file that cannot be read without them. */
    if ((quoting == QUOTING_ESCAPED) != !plain)
        return;
    SeedSettings settings = *seed->settings;
    settings.quote_after_space = true;
    if (quoting == QUOTING_ESCAPED)
        settings.escape = '\\';
    else if (quoting == QUOTING_SINGLE && !has_double_quotes(plain))
        settings.quote = '\'';
    else if (quoting == QUOTING_SINGLE)
        return;
    g_autoptr(Seed) trial = seed_reopen(seed, &settings, false);
    if (!trial || (plain && !divide_alike(plain, trial)))
        return;
    seed->layout.syntax = trial->layout.syntax;
    seed->stays_text = arena_array(seed->arena, bool, trial->layout.most_cells);
    seed->stays_text_count = plain ? plain->layout.most_cells : 0;
    for (unsigned i = 0; i < seed->stays_text_count; i++)
        seed->stays_text[i] = plain->fields[i].column.type.kind == TYPE_VARCHAR;
    diag_at(diags, SEVERITY_NOTE, location_of_file(seed->input->path),
            "%s here, as dbt on DuckDB would guess; to stop the guess, set `quote`",
            QUOTING_NAMES[quoting]);
}
