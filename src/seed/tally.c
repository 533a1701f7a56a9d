/* Classifies cells. One cell goes through the full parsers; then a tight loop takes as many of the
 * following cells as have the usual form of the same kind. */
#include "seed/tally.h"

/* A type is never judged on a sample. One cell of text decides that, and these only say when there
 * are too many for a warning about a few: so many cells, and text in over one row in so many. */
enum { CELLS_TO_SETTLE = 32, ROWS_FOR_EACH_TEXT = 16 };

static inline bool is_boolean(const char *text, size_t length) {
    static const char words[][sizeof(uint64_t)] = {"true", "false"};
    if (length - 4 > 1)
        return false;
    uint64_t differences =
        (scan_word(text) | UINT64_C(0x2020202020)) ^ scan_word(words[length - 4]);
    return differences << (64 - 8 * length) == 0;
}

static void add_numeral(Tally *tally, const Numeral *numeral, bool narrow) {
    tally->traits |= numeral->traits;
    tally->whole = MAX(tally->whole, numeral->count + numeral->exponent);
    tally->scale = MAX(tally->scale, numeral->scale);
    tally->exact_scale = MAX(tally->exact_scale, -numeral->exponent);
    if (!(tally->traits & TRAIT_OVER_DOUBLE) && !numeral_fits_double(numeral))
        tally->traits |= TRAIT_OVER_DOUBLE;
    if (narrow && !(tally->traits & TRAIT_OVER_FLOAT) && !numeral_fits_float(numeral))
        tally->traits |= TRAIT_OVER_FLOAT;
}

static CellKind classify(Tally *tally, const TallyPlan *plan, const char *text, size_t length) {
    if (is_boolean(text, length))
        return KIND_BOOLEAN;
    Moment moment;
    CellKind kind = length >= 8 && text[4] == '-' ? moment_parse(text, length, &moment) : KIND_TEXT;
    if (kind != KIND_TEXT) {
        tally->traits |= moment.traits;
        return kind;
    }
    if (plan->spellings && spellings_remain(tally->ruled_out))
        spellings_narrow(&tally->ruled_out, text, length, &tally->traits);
    Numeral numeral;
    if (*text <= '9' && (kind = numeral_parse(text, length, plan->style, &numeral)) != KIND_TEXT)
        add_numeral(tally, &numeral, plan->narrow);
    return kind;
}

CellKind tally_kind(const char *text, size_t length, NumeralStyle style) {
    return classify(&(Tally){.traits = TRAIT_OVER_DOUBLE}, &(TallyPlan){.style = style}, text,
                    length);
}

/* Each run_ function returns the first cell that it does not take. */

static const Cell *run_booleans(const Chunk *chunk, const Cell *cell, const Cell *end) {
    while (cell < end && is_boolean(chunk->text + cell->start, cell->length))
        cell++;
    return cell;
}

/* Whether a plain number would change nothing in the tally but its count, provided that a double
 * holds it. */
static inline bool adds_nothing(const Tally *tally, PlainNumeral plain) {
    int whole = (int)plain.whole, scale = (int)plain.scale;
    int most = plain.point[-whole] == '0' ? 1 : tally->whole; /* a zero must stand alone */
    if (whole > most || scale > tally->scale ||
        plain.negative > ((tally->traits & TRAIT_NEGATIVE) != 0))
        return false;
    if (scale > tally->exact_scale &&
        numeral_digits(plain.point + 1 + scale, scale - tally->exact_scale, tally->scale))
        return false;
    bool borderline = whole == PLAIN_DIGITS ||
                      (whole == 10 && !(tally->traits & TRAIT_OVER_32_BITS) && !tally->exact_scale);
    return !borderline || numeral_digits(plain.point, whole, whole) <=
                              (whole == 10 ? INT32_MAX : (uint64_t)INT64_MAX);
}

/* The same question, answered sooner for cells that have `most` digits at most before the point and
 * all of the column's `scale` after it, as in most files. */
static inline const Cell *run_regular(const Tally *tally, char point, unsigned most, unsigned scale,
                                      const Chunk *chunk, const Cell *cell, const Cell *end) {
    const char *text = chunk->text;
    const uint64_t *nondigits = chunk->scan.nondigits;
    char minus = tally->traits & TRAIT_NEGATIVE ? '-' : '\0', highest = tally->whole ? '9' : '0';
    for (; cell < end; cell++) {
        size_t negative = text[cell->start] == minus, start = cell->start + negative;
        size_t length = cell->length - negative, whole = scale ? length - scale - 1 : length;
        if (whole - 1 >= most || text[start] > highest)
            break;
        uint64_t marks = scan_bits(nondigits, start) | UINT64_C(3) << 62;
        if (!((text[start] ^ '0') | (marks & 2)) || (scale && text[start + whole] != point))
            break; /* a leading zero, or no point */
        if ((size_t)__builtin_ctzll(scale ? marks & (marks - 1) : marks) != length ||
            (scale && (size_t)__builtin_ctzll(marks) != whole))
            break;
    }
    return cell;
}

/* The most digits before the point that run_regular may take: so many have no trait of size. */
static int regular_whole(const Tally *tally) {
    int harmless =
        (tally->traits & TRAIT_OVER_DOUBLE ? PLAIN_DIGITS - 1 : DOUBLE_SAFE_DIGITS) - tally->scale;
    if (!tally->exact_scale && !(tally->traits & TRAIT_OVER_32_BITS))
        harmless = 9;
    return tally->scale == tally->exact_scale ? MIN(MAX(tally->whole, 1), harmless) : 0;
}

static const Cell *run_numbers(Tally *tally, char point, const Chunk *chunk, const Cell *cell,
                               const Cell *end) {
    int most = regular_whole(tally);
    bool may_round = !(tally->traits & TRAIT_OVER_DOUBLE) &&
                     MAX(tally->whole, 1) + tally->scale > DOUBLE_SAFE_DIGITS;
    ShortNumeral doubtful[TILE_ROWS];
    size_t doubts = 0;
    for (PlainNumeral plain;; cell++) {
        if (most > 0)
            cell = tally->scale ? run_regular(tally, point, most, tally->scale, chunk, cell, end)
                                : run_regular(tally, point, most, 0, chunk, cell, end);
        if (cell == end ||
            !numeral_is_plain(chunk->text, chunk->scan.nondigits, cell->start, cell->length, point,
                              &plain) ||
            !adds_nothing(tally, plain))
            break;
        if (may_round) {
            doubtful[doubts] = numeral_plain_short(plain, MAX(tally->whole, 1), tally->scale);
            doubts += doubtful[doubts].digits >= NUMERAL_POWERS[DOUBLE_SAFE_DIGITS];
        }
    }
    if (doubts && !numerals_fit_double(doubtful, doubts))
        tally->traits |= TRAIT_OVER_DOUBLE;
    return cell;
}

static const Cell *run_dates(const Chunk *chunk, const Cell *cell, const Cell *end) {
    while (cell < end && cell->length == 10 &&
           moment_starts_with_date(chunk->text + cell->start,
                                   scan_bits(chunk->scan.nondigits, cell->start)))
        cell++;
    return cell;
}

static const Cell *run_timestamps(Tally *tally, CellKind kind, const Chunk *chunk, const Cell *cell,
                                  const Cell *end) {
    char between = kind == KIND_ISO_TIMESTAMP || kind == KIND_ISO_ZONED ? 'T' : ' ';
    bool zoned = kind == KIND_ZONED_TIMESTAMP || kind == KIND_ISO_ZONED;
    unsigned traits = tally->traits;
    for (; cell < end; cell++) {
        const char *text = chunk->text + cell->start;
        uint64_t nondigits = scan_bits(chunk->scan.nondigits, cell->start);
        unsigned length = cell->length - zoned;
        if (!moment_has_plain_digits(length, nondigits) || !moment_has_plain_time(text, length) ||
            text[10] != between || (zoned && text[length] != 'Z') ||
            !moment_starts_with_date(text, nondigits))
            break;
        traits |= (length > 19) * TRAIT_SUBSECOND;
        if (!(traits & TRAIT_TIME_OF_DAY) && moment_plain_time(text, length))
            traits |= TRAIT_TIME_OF_DAY;
    }
    tally->traits = traits;
    return cell;
}

static const Cell *run_alike(Tally *tally, const TallyPlan *plan, CellKind kind, const Chunk *chunk,
                             const Cell *cell, const Cell *end) {
    switch (kind) {
    case KIND_BOOLEAN:
        return run_booleans(chunk, cell, end);
    case KIND_NUMBER:
        if (plan->narrow || (plan->spellings && spellings_remain(tally->ruled_out)))
            return cell;
        return run_numbers(tally, plan->style.point, chunk, cell, end);
    case KIND_DATE:
        return run_dates(chunk, cell, end);
    case KIND_TIMESTAMP:
    case KIND_ZONED_TIMESTAMP:
    case KIND_ISO_TIMESTAMP:
    case KIND_ISO_ZONED:
        return run_timestamps(tally, kind, chunk, cell, end);
    default:
        return cell;
    }
}

static void try_format(Tally *tally, int which, const char *format, const Chunk *chunk,
                       const Cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Moment moment;
        if (!tally->formatted[which] && tally->values + i >= CELLS_TO_SETTLE)
            return;
        if (moment_parse_format(chunk->text + cells[i].start, cells[i].length, format, &moment)) {
            tally->formatted[which]++;
            tally->traits |= moment.traits;
        } else {
            tally->traits |= TRAIT_UNFORMATTED << which;
        }
    }
}

bool tally_is_settled(const Tally *tally, const TallyPlan *plan, const Chunk *chunk) {
    int64_t many = MAX(tally->values / 2, (int64_t)chunk->row_count / ROWS_FOR_EACH_TEXT);
    return tally->values >= CELLS_TO_SETTLE && !plan->every_cell &&
           (tally->kinds[KIND_CODE] || tally->kinds[KIND_TEXT] > many) && !tally->formatted[0] &&
           !tally->formatted[1] && !(plan->spellings && spellings_remain(tally->ruled_out));
}

void tally_unseen(Tally *tally, size_t count) {
    tally->kinds[tally->kinds[KIND_TEXT] ? KIND_TEXT : KIND_CODE] += (int64_t)count;
    tally->values += (int64_t)count;
}

void tally_cells(Tally *tally, const TallyPlan *plan, const Chunk *chunk, const Cell *cells,
                 size_t count) {
    for (int which = 0; which < FORMAT_COUNT; which++)
        if (plan->formats[which])
            try_format(tally, which, plan->formats[which], chunk, cells, count);
    for (const Cell *cell = cells, *end = cells + count; cell < end;) {
        if (tally_is_settled(tally, plan, chunk)) {
            tally_unseen(tally, end - cell);
            return;
        }
        CellKind kind = classify(tally, plan, chunk->text + cell->start, cell->length);
        const Cell *next = run_alike(tally, plan, kind, chunk, cell + 1, end);
        tally->traits |= KIND_SET(kind);
        tally->kinds[kind] += next - cell;
        tally->values += next - cell;
        cell = next;
    }
}

void tally_add(Tally *total, const Tally *part) {
    total->values += part->values;
    total->nulls += part->nulls;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        total->kinds[kind] += part->kinds[kind];
    for (int which = 0; which < FORMAT_COUNT; which++)
        total->formatted[which] += part->formatted[which];
    total->ruled_out.dates |= part->ruled_out.dates;
    total->ruled_out.times |= part->ruled_out.times;
    total->traits |= part->traits;
    total->whole = MAX(total->whole, part->whole);
    total->scale = MAX(total->scale, part->scale);
    total->exact_scale = MAX(total->exact_scale, part->exact_scale);
}

int64_t tally_count(const Tally *tally, unsigned kinds) {
    int64_t count = 0;
    for (; kinds; kinds &= kinds - 1)
        count += tally->kinds[__builtin_ctz(kinds)];
    return count;
}
