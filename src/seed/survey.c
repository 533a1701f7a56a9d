/* The first reading: checks every row and tallies every column, on all cores.
 *
 * Only a reading from the top can know whether a line end is inside quotes. So the thread that
 * takes a block guesses where its first row starts. Blocks are then accepted in order, and one
 * whose guess is not where the block before it ended is done again. A wrong guess costs time and
 * nothing else. */
#include "seed/reader.h"

#include "base/interrupt.h"
#include "seed/ahead.h"

enum {
    GUESSES = 256,        /* lines to try as the first row of a block */
    GUESS_EVIDENCE = 256, /* bytes of rows that must follow without a fault */
    SLOTS_PER_THREAD = 4,
    LIKELY_PREAMBLE_ROWS = 10,
};
#define NO_START UINT64_MAX

/* What was found in one block. */
typedef struct {
    Extent extent; /* it starts at NO_START unless the rest is good */
    Digest digest;
    bool read; /* the digest is good */
    size_t lines, blank_rows;
    int64_t intruder; /* among its rows */
    Tally *tallies;
} Finding;

typedef struct {
    Chunk chunk;
    size_t overhang; /* how far beyond a block to read, for its last row */
} Surveyor;

typedef struct {
    Seed *seed;
    size_t block_size;
    unsigned window;
    Finding *findings;
    Surveyor *surveyors;
    uint64_t next, line; /* where the accepted rows end */
} Survey;

static void tally_chunk(const Seed *seed, const Chunk *chunk, Tally *tallies) {
    unsigned columns = seed->layout.most_cells;
    memset(tallies, 0, columns * sizeof *tallies);
    for (size_t row = 0; row < chunk->row_count; row += TILE_ROWS) {
        size_t count = MIN(TILE_ROWS, chunk->row_count - row);
        for (unsigned column = 0; column < columns; column++) {
            const Field *field = &seed->fields[column];
            Tally *tally = &tallies[column];
            if (!field->column.not_null &&
                (field->ignored || tally_is_settled(tally, &field->plan, chunk))) {
                tally_unseen(tally, count);
                continue;
            }
            Cell cells[TILE_ROWS];
            size_t nulls = chunk_cells(chunk, column, row, count, field->use, cells);
            for (size_t from = 0, to = 0; nulls && from < count; from++) {
                cells[to] = cells[from];
                to += !chunk_is_null(chunk, cells[from]);
            }
            tally->nulls += (int64_t)nulls;
            tally_cells(tally, &field->plan, chunk, cells, count - nulls);
        }
    }
}

/* Read from within quotes, the closing one seems to end a cell that has no quotes. */
static bool starts_within_quotes(const Chunk *chunk) {
    const uint32_t *bounds = chunk->scan.bounds + chunk->rows[0].first;
    uint8_t quote = chunk->layout->syntax.quote;
    for (unsigned i = 0; i < chunk->rows[0].count; i++) {
        Cell cell = chunk_cell(chunk, i, 0, true);
        if (cell.length && cell.start == bounds[i] &&
            (uint8_t)chunk->text[cell.start + cell.length - 1] == quote)
            return true;
    }
    return false;
}

static uint64_t guess_start(Chunk *chunk, uint64_t limit) {
    uint64_t first = chunk_next_line(chunk, chunk->offset), end = chunk->offset + chunk->length;
    uint64_t start = first;
    for (int i = 0; i < GUESSES && start && start < MIN(limit, end); i++) {
        chunk_index(chunk, start, start + GUESS_EVIDENCE);
        if (chunk->fault <= FAULT_UNREAD && !(chunk->row_count && starts_within_quotes(chunk)))
            return start;
        start = chunk_next_line(chunk, start);
    }
    return first ? first : NO_START;
}

static bool has_rows(const Survey *survey, size_t block, uint64_t start) {
    return start <= (block + 1) * survey->block_size && start < survey->seed->input->size;
}

/* Surveys the rows from `start`, or with NO_START from a guess. A fault is left in the chunk. */
static bool survey_block(const Survey *survey, Surveyor *surveyor, size_t block, uint64_t start,
                         Diagnostics *diags) {
    Finding *finding = &survey->findings[block % survey->window];
    Chunk *chunk = &surveyor->chunk;
    uint64_t offset = block * survey->block_size, limit = offset + survey->block_size;
    finding->extent.start = NO_START;
    if (!(finding->read = chunk_read(chunk, offset, limit + surveyor->overhang, diags)))
        return false;
    finding->digest = seed_block_digest(chunk);

    /* A wrong guess can take the rest of the file for one cell, so it may not read far. */
    size_t reach = start == NO_START ? 2 * survey->block_size : CHUNK_WHOLE_ROW;
    if (start == NO_START)
        start = offset <= survey->seed->body ? survey->seed->body : guess_start(chunk, limit);
    if (!has_rows(survey, block, start))
        return true;
    if (!chunk_index_on(chunk, start, limit, reach, diags))
        return false;
    chunk_check_bytes(chunk);
    if (chunk->fault)
        return true;

    Extent *extent = &finding->extent;
    *extent = (Extent){offset, start, start + chunk->size, .rows = (int64_t)chunk->row_count};
    extent->check = seed_extent_check(chunk, extent, finding->digest);
    finding->lines = chunk->scan.lines;
    finding->blank_rows = chunk->blank_rows;
    if (extent->end > limit + surveyor->overhang / 2)
        surveyor->overhang = MIN(2 * (extent->end - limit), survey->block_size);
    tally_chunk(survey->seed, chunk, finding->tallies);
    finding->intruder = seed_find_intruder(survey->seed, chunk, finding->tallies);
    return true;
}

static void survey_ahead(size_t block, unsigned worker, void *data) {
    const Survey *survey = data;
    survey_block(survey, &survey->surveyors[worker], block, NO_START, NULL);
}

static bool accept_rows(Survey *survey, Finding *finding, Diagnostics *diags) {
    Seed *seed = survey->seed;
    Extent *extent = &finding->extent;
    extent->line = survey->line;
    extent->first_row = seed->rows;
    if (seed->intruder < 0 && finding->intruder >= 0)
        seed->intruder = seed->rows + finding->intruder;
    survey->next = extent->end;
    survey->line += finding->lines;
    seed->rows += extent->rows;
    seed->dropped_rows += (int64_t)finding->blank_rows;
    if (!extent->rows)
        return true;
    g_array_append_val(seed->extents, *extent);
    for (unsigned column = 0; column < seed->layout.most_cells; column++) {
        Field *field = &seed->fields[column];
        const Tally *part = &finding->tallies[column];
        if ((field->declared || field->pin) && !seed_check_declared(seed, field, part, diags))
            return false;
        for (unsigned new = part->traits & ~field->tally.traits; new; new &= new - 1)
            field->first_extent[__builtin_ctz(new)] = seed->extents->len - 1;
        tally_add(&field->tally, part);
    }
    return true;
}

static void report_fault(const Survey *survey, const Chunk *chunk, Diagnostics *diags) {
    if (!seed_input_check(survey->seed->input, diags))
        return;
    Diagnostic *error = chunk_report_fault(chunk, survey->line, diags);
    if (error && chunk->fault == FAULT_CELL_COUNT && error->hint &&
        survey->seed->rows + chunk->row_count < LIKELY_PREAMBLE_ROWS) {
        g_autofree char *usual = g_steal_pointer(&error->hint);
        diag_hint(error, "if the header is not on line %" G_GUINT64_FORMAT ", set `skip_rows`; %s",
                  survey->seed->header_line, usual);
    }
}

static bool accept_block(Survey *survey, size_t block, Diagnostics *diags) {
    Finding *finding = &survey->findings[block % survey->window];
    bool wanted = has_rows(survey, block, survey->next);
    if (!finding->read || (wanted && finding->extent.start != survey->next)) {
        if (!survey_block(survey, &survey->surveyors[0], block, survey->next, diags))
            return false;
        if (wanted && finding->extent.start == NO_START) {
            report_fault(survey, &survey->surveyors[0].chunk, diags);
            return false;
        }
    }
    finding->read = false;
    return !wanted || accept_rows(survey, finding, diags);
}

static bool accept_blocks(Survey *survey, unsigned threads, Digest *digest, Diagnostics *diags) {
    size_t blocks = seed_input_blocks(survey->seed->input, survey->seed->settings->tuning);
    g_autoptr(Ahead) ahead =
        threads > 1 ? ahead_start(blocks, survey->window, threads - 1, survey_ahead, survey) : NULL;
    *digest = (Digest){0};
    for (size_t block = 0; block < blocks; block++) {
        if (ahead)
            ahead_wait(ahead);
        if (!interrupt_check(diags) || !accept_block(survey, block, diags))
            return false;
        *digest = seed_digest_chain(*digest, survey->findings[block % survey->window].digest);
        if (ahead)
            ahead_release(ahead);
    }
    return true;
}

bool seed_survey(Seed *seed, Digest *digest, Diagnostics *diags) {
    SeedTuning tuning = seed->settings->tuning;
    unsigned threads = seed_input_threads(seed->input, tuning);
    unsigned window = threads > 1 ? threads * SLOTS_PER_THREAD : 1;
    g_autofree Finding *findings = g_new0(Finding, window);
    g_autofree Tally *tallies = g_new(Tally, (size_t)window * seed->layout.most_cells);
    g_autofree Surveyor *surveyors = g_new(Surveyor, threads);
    for (size_t i = 0; i < window; i++)
        findings[i].tallies = tallies + i * seed->layout.most_cells;
    for (unsigned i = 0; i < threads; i++)
        surveyors[i] = (Surveyor){{.layout = &seed->layout}, tuning.block_size / 64};

    Survey survey = {seed,      tuning.block_size, window,         findings,
                     surveyors, seed->body,        seed->body_line};
    bool surveyed = accept_blocks(&survey, threads, digest, diags);
    for (unsigned i = 0; i < threads; i++)
        chunk_clear(&surveyors[i].chunk);
    return surveyed;
}
