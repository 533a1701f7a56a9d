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

/* What the cells of a text column resemble. Gaps are words such as NULL among numbers or dates. */
typedef enum {
    LOOKS_LIKE_TEXT,
    LOOKS_LIKE_DATES,
    LOOKS_LIKE_NUMBERS,
    LOOKS_LIKE_AMOUNTS,
    LOOKS_LIKE_GAPS,
} Resemblance;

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
    int64_t warned_row;        /* at which that points */
    Resemblance look;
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
    const char *header_text;      /* its bytes up to `body` */
    size_t header_length;         /* of those before the line end */
    uint64_t body, body_line;     /* where the rows start */
    Field *fields;                /* layout.most_cells of them */
    bool *stays_text;             /* by field: it was text before a guess took its quotes away */
    unsigned stays_text_count;

    GArray *extents; /* of Extent, each with at least one row */
    int64_t rows, dropped_rows;
    int64_t intruder; /* the first row that seed_find_intruder gave, or -1 */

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
/* doubts.c and strays.c: warn of columns, and of rows, that are likely not what they load as. The
 * seed must have rows. */
void seed_raise_doubts(Seed *seed, Diagnostics *diags);
void seed_warn_of_strays(Seed *seed, Diagnostics *diags);
/* strays.c: for the survey, the first row of a chunk that is the header's line again or a mark of a
 * merge conflict; or -1. `tallies` are the chunk's. */
int64_t seed_find_intruder(const Seed *seed, const Chunk *chunk, const Tally *tallies);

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

/* A cell of that extent, with its escapes. NULL is empty. */
typedef struct {
    const char *text;
    size_t length;
} SeedText;
SeedText seed_text(const Seed *seed, const Field *field, size_t row);
/* Its value, or 0 if it is no number. */
double seed_number(const Seed *seed, const Field *field, size_t row);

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
    Resemblance like;
    Sighting example;
    Spellings ruled_out; /* of dates */
    unsigned styles;     /* of numbers: a bit for each of SEED_NUMERAL_STYLES that reads them */
} Look;
/* The field must be inferred text. */
Look seed_look(Seed *seed, const Field *field);
/* Whether `misfits` of `total` cells are few enough to be slips. */
bool seed_are_few(int64_t misfits, int64_t total);
/* Whether a common spelling reads the text. Narrows `ruled_out` by it, unless none would remain. */
bool seed_is_spelled_date(Spellings *ruled_out, const char *text, size_t length);
/* Whether a cell could stand in a row of units: "kg", "EUR", "m/s", or anything in brackets. */
bool seed_is_unit(const char *text);
