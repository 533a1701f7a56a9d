/* An open seed, as the steps of the reader share it. Nothing outside seed/ includes this.
 *
 * A file is read twice. seed_open finds the header, surveys every row, and settles the types; the
 * stream then converts the rows. Between the two only a tally for each column and a few numbers for
 * each block are kept, so memory does not follow the size of the file. */
#pragma once

#include "seed/seed.h"
#include "seed/tally.h"

/* The rows that start in one block of the input. */
typedef struct {
    uint64_t block; /* the offset of the block */
    uint64_t start, end;
    uint64_t line; /* at `start` */
    int64_t first_row, rows;
    uint64_t check; /* a hash of the bytes, which the second reading must find again */
} Extent;

/* A column of the file. */
typedef struct {
    Column column;
    unsigned index;             /* among the cells of a row */
    const SeedColumn *declared; /* or NULL */
    const char *pin;            /* the type that the user gave it, as written; or NULL */
    ColumnType pinned;          /* what its cells are checked against */
    bool unnamed;               /* in the header */
    bool ignored;               /* its cells need no survey */
    TallyPlan plan;

    Tally tally;
    uint32_t first_extent[TRAIT_BITS]; /* where each kind and trait was first seen */

    CellUse use;
    const char *format;        /* of its dates; NULL for the ISO forms */
    const char *reason;        /* why it is text */
    const Diagnostic *warning; /* that says so, in the list that seed_open was given; or NULL */
} Field;

/* The extent in which a cell was last looked for. */
typedef struct {
    Chunk chunk;
    size_t extent;
    bool loaded;
    size_t counted; /* a byte of the chunk */
    uint64_t line;  /* its line */
} Cursor;

struct Seed {
    Arena *arena;
    const SeedSettings *settings;
    const SeedInput *input;
    SeedInput own_input; /* that, unless the seed was reopened from another */
    Digest digest;       /* of the bytes as they are stored */

    Layout layout;
    uint64_t header, header_line; /* where it starts */
    uint64_t header_check;        /* a hash of its bytes */
    uint64_t body, body_line;     /* where the rows start */
    Field *fields;                /* layout.most_cells of them */
    bool *stays_text;             /* by field: it was text before a guess took its quotes away */
    unsigned stays_text_count;

    GArray *extents; /* of Extent, each with at least one row */
    int64_t rows, dropped_rows;

    Columns columns;
    Field **sources; /* of `columns` */

    Cursor cursor;
};

static inline const Extent *seed_extent(const Seed *seed, size_t index) {
    return &g_array_index(seed->extents, Extent, index);
}

/* The steps of seed_open, in order. */

/* quoting.c: with `guess_quoting`, may change the syntax of the layout, and then says so. */
void seed_guess_quoting(Seed *seed, Diagnostics *diags);
/* header.c: sets the layout, the fields with the names that they have, and where the rows start. */
bool seed_read_header(Seed *seed, Diagnostics *diags);
/* names.c: gives each field a name of its own, and its declaration. */
bool seed_name_fields(Seed *seed, Diagnostics *diags);
/* pinned.c: decides what the survey must find out about a field. */
bool seed_plan_field(Seed *seed, Field *field, Diagnostics *diags);
/* survey.c: fills in the extents and the tallies, and gives the digest of the input. */
bool seed_survey(Seed *seed, Digest *digest, Diagnostics *diags);
/* pinned.c: for the survey, checks a declared field against `part`, the newest extent's tally. */
bool seed_check_declared(Seed *seed, Field *field, const Tally *part, Diagnostics *diags);
/* pinned.c and infer.c: set the type of a field that has a pin, or has none. */
bool seed_settle_pinned(Seed *seed, Field *field, Diagnostics *diags);
void seed_infer(const Seed *seed, Field *field);
/* names.c: warns of columns that have no name, or that the sidecar lacks. */
void seed_advise_on_names(const Seed *seed, Diagnostics *diags);
/* advice.c: says why an inferred field is text, and warns if that is likely a slip. */
void seed_advise(Seed *seed, Field *field, Diagnostics *diags);
/* doubts.c: warns of a totals row, a missing or repeated header, and points that may separate
 * thousands. */
void seed_raise_doubts(Seed *seed, Diagnostics *diags);

/* A seed on the same file with other settings, that reports nothing; NULL if it cannot be read so.
 * With `spellings`, every column's tally tries the common spellings of dates. */
Seed *seed_reopen(const Seed *seed, const SeedSettings *settings, bool spellings);

/* Fails unless the header is still what seed_read_header found. */
bool seed_check_header(const Seed *seed, Diagnostics *diags);
/* The place of a column's name. */
Location seed_name_location(const Seed *seed, const Field *field);

/* The kinds of cell that inference takes for a type, by the seed's rules. */
unsigned seed_date_kinds(const Seed *seed);
unsigned seed_timestamp_kinds(const Seed *seed, const Tally *tally);
/* The type of a column's numbers; TYPE_VARCHAR if they are codes, or too long for any type. */
ColumnType seed_number_type(const Seed *seed, const Tally *tally);
/* The smallest DECIMAL that holds them, or TYPE_VARCHAR. */
ColumnType seed_decimal_type(const Tally *tally);
/* Widens a DECIMAL, so that a pinned column takes the next larger price too. */
ColumnType seed_roomy_type(ColumnType type);
/* The user's format that reads every cell, or NULL. */
const char *seed_fitting_format(const Field *field, const Tally *tally);

/* The index of the extent that holds a row. */
size_t seed_find_extent(const Seed *seed, int64_t row);
/* A hash of what an extent's rows depend on, which `chunk` holds. `block` is its block's digest. */
uint64_t seed_extent_check(const Chunk *chunk, const Extent *extent, Digest block);
/* The digest of the block that `chunk` starts with. */
Digest seed_block_digest(const Chunk *chunk);
/* Reads an extent again, and fails unless it is as the survey found it. */
bool seed_load_extent(Chunk *chunk, const Extent *extent, Diagnostics *diags);

/* Makes seed->cursor hold an extent. Fails only if the file has changed. */
bool seed_visit(Seed *seed, size_t index);

/* A cell to show in a message. */
typedef struct {
    const char *text; /* cut if it is long; empty if the cell was not found */
    size_t extent, row;
    bool found;
} Sighting;

/* A cell of the extent that seed->cursor holds. */
Sighting seed_sight(Seed *seed, size_t row, Cell cell);
/* The first cell of an extent that, added to `before`, makes `test` true. */
typedef bool TallyTest(const Tally *tally, const void *data);
Sighting seed_find_cell(Seed *seed, const Field *field, size_t extent, Tally before,
                        TallyTest *test, const void *data);
/* The first cell of the column that has one of these kinds and traits. */
Sighting seed_find_marked(Seed *seed, const Field *field, unsigned marks);
/* Its place, or the file as a whole if it was not found. */
Location seed_sighting_location(Seed *seed, const Field *field, Sighting sighting);

/* The ways to write numbers that are recognized without a setting. The last has no point. */
extern const NumeralStyle SEED_NUMERAL_STYLES[];

/* How the cells of a text column look, judged on a sample. */
typedef struct {
    enum { LOOKS_LIKE_TEXT, LOOKS_LIKE_DATES, LOOKS_LIKE_NUMBERS, LOOKS_LIKE_AMOUNTS } like;
    Sighting example;
    Spellings ruled_out; /* of dates */
    unsigned styles;     /* of numbers: a bit for each of SEED_NUMERAL_STYLES that reads them */
} Look;
/* The field must be inferred text. */
Look seed_look(Seed *seed, const Field *field);
/* Whether `misfits` of `total` cells are few enough to be slips. */
bool seed_are_few(int64_t misfits, int64_t total);
