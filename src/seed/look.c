/* Notices text that looks like dates or numbers in another spelling. This only ever leads to
 * advice, so a sample is enough. */
#include "seed/reader.h"

enum {
    SAMPLE_CELLS = 200,
    MOST_MISSES = SAMPLE_CELLS / 20,
    LONGEST_VALUE = 48,
    MINUS_SIGN = 0x2212
};

/* The kinds of cell that another spelling might explain. */
enum {
    ODD_KINDS = KIND_SET(KIND_TEXT) | KIND_SET(KIND_LOOSE_DATE) | KIND_SET(KIND_LOOSE_TIMESTAMP)
};

const NumeralStyle SEED_NUMERAL_STYLES[] = {{',', NULL}, {'.', ","}, {',', "."}, {'.', " "},
                                            {',', " "},  {'.', "'"}, {'.', "’"}, {0, NULL}};

/* In lower case. A currency may stand on either side of a number, and a unit only after it. */
static const char *const CURRENCIES[] = {
    "usd", "eur", "gbp", "chf", "jpy", "cad", "aud", "sek",  "nok", "dkk", "pln", "czk", "inr",
    "brl", "cny", "kr",  "kr.", "zł",  "kč",  "руб", "руб.", "грн", "円",  "元",  "원",  NULL};
static const char *const UNITS[] = {"%",   "kg",  "g",   "mg", "t",  "lb",  "lbs",  "oz",
                                    "km",  "m",   "cm",  "mm", "mi", "ft",  "in",   "l",
                                    "ml",  "h",   "min", "ms", "kb", "mb",  "gb",   "tb",
                                    "kwh", "pcs", "°c",  "°f", "m²", "m/s", "km/h", NULL};

/* What databases, spreadsheets, R and Python write for no value. */
static const char *const GAP_WORDS[] = {
    "NULL", "null", "\\N",  "NA", "N/A", "n/a",        "#N/A",
    "NaN",  "nan",  "None", "-",  "--",  "0000-00-00", "0000-00-00 00:00:00"};

bool seed_are_few(int64_t misfits, int64_t total) {
    return misfits * 2 < total && (misfits <= 3 || misfits * 20 <= total);
}

static unsigned fitting_styles(const char *text, size_t length) {
    unsigned styles = 0;
    Numeral numeral;
    for (unsigned i = 0; SEED_NUMERAL_STYLES[i].point; i++)
        if (numeral_parse(text, length, SEED_NUMERAL_STYLES[i], &numeral) == KIND_NUMBER)
            styles |= 1U << i;
    return styles;
}

/* Whether what stands beside a number is a currency, a unit, or an accountant's minus sign. */
static bool is_affix(const char *start, const char *end, bool after) {
    char word[LONGEST_VALUE + 1];
    size_t length = 0;
    const char *sign = memchr(start, '$', MIN(end - start, 3));
    for (const char *at = sign ? sign : start /* R$, US$ */; at < end; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (!g_unichar_isspace(c) && g_unichar_type(c) != G_UNICODE_CURRENCY_SYMBOL && c != '(' &&
            c != ')' && c != '-' && c != MINUS_SIGN)
            length += g_unichar_to_utf8(c, word + length);
    }
    word[length] = '\0';
    if (length == 1 && g_ascii_isupper(*word))
        return false; /* 12G is a seat */
    for (size_t i = 0; i < length; i++)
        word[i] = g_ascii_tolower(word[i]);
    return !length || g_strv_contains(CURRENCIES, word) || (after && g_strv_contains(UNITS, word));
}

bool seed_is_unit(const char *text) {
    size_t length = strlen(text);
    return (*text == '[' && text[length - 1] == ']') || (*text == '(' && text[length - 1] == ')') ||
           (length && length <= LONGEST_VALUE && *text != '-' &&
            is_affix(text, text + length, true));
}

static bool is_gap(const char *text, size_t length) {
    for (size_t i = 0; i < G_N_ELEMENTS(GAP_WORDS); i++)
        if (*text == *GAP_WORDS[i] && length == strlen(GAP_WORDS[i]) &&
            memcmp(text, GAP_WORDS[i], length) == 0)
            return true;
    return false;
}

/* The text must hold a digit. */
static bool is_amount(const char *text, size_t length) {
    const char *start = text, *end = text + length;
    while (!g_ascii_isdigit(*start))
        start++;
    while (!g_ascii_isdigit(end[-1]))
        end--;
    return is_affix(text, start, false) && is_affix(end, text + length, true) &&
           fitting_styles(start, end - start);
}

static bool may_be_value(const char *text, size_t length) {
    for (size_t i = 0; i < length && length <= LONGEST_VALUE; i++)
        if (g_ascii_isdigit(text[i]))
            return true;
    return false;
}

/* The cells that fit one look. */
typedef struct {
    Look look; /* its example is the first of them that is of ODD_KINDS */
    int64_t count;
} Vote;

typedef struct {
    int64_t cells;                /* but for the gaps */
    Vote dates, numbers, amounts; /* numbers count as amounts too */
    Vote gaps;
} Sample;

bool seed_is_spelled_date(Spellings *ruled_out, const char *text, size_t length) {
    Spellings alone = {0};
    spellings_narrow(&alone, text, length, &(unsigned){0});
    Spellings together = {ruled_out->dates | alone.dates, ruled_out->times | alone.times};
    if (spellings_remain(together))
        *ruled_out = together;
    return spellings_remain(alone);
}

static void sample_cell(Seed *seed, const Field *field, Sample *sample, size_t row, Cell cell) {
    const char *text = seed->cursor.chunk.text + cell.start;
    if (!seed_follows_dbt(seed->settings) && is_gap(text, cell.length)) {
        if (!sample->gaps.count++)
            sample->gaps.look.example = seed_sight(seed, row, cell);
        return;
    }
    sample->cells++;
    if (!may_be_value(text, cell.length))
        return;
    unsigned kind = KIND_SET(tally_kind(text, cell.length, field->plan.style));
    unsigned styles = fitting_styles(text, cell.length);
    Vote *vote = &sample->amounts;
    if (styles) {
        vote = &sample->numbers;
        vote->look.styles &= styles & vote->look.styles ? styles : ~0U;
        sample->amounts.count++;
    } else if (kind & ODD_KINDS
                   ? seed_is_spelled_date(&sample->dates.look.ruled_out, text, cell.length)
                   : kind & KINDS_TEMPORAL) {
        vote = &sample->dates;
    } else if (kind & KINDS_NUMERIC || !is_amount(text, cell.length)) {
        return;
    }
    vote->count++;
    if (!vote->look.example.found && kind & ODD_KINDS)
        vote->look.example = seed_sight(seed, row, cell);
}

Look seed_look(Seed *seed, const Field *field) {
    Sighting first = seed_find_marked(seed, field, ODD_KINDS);
    Sample sample = {.dates.look.like = LOOKS_LIKE_DATES,
                     .numbers.look = {.like = LOOKS_LIKE_NUMBERS, .styles = ~0U},
                     .amounts.look.like = LOOKS_LIKE_AMOUNTS,
                     .gaps.look.like = LOOKS_LIKE_GAPS};
    const Chunk *chunk = &seed->cursor.chunk;
    for (size_t row = first.row - MIN(first.row, SAMPLE_CELLS / 2);
         first.found && row < chunk->row_count; row++) {
        Cell cell;
        if (!chunk_cells(chunk, field->index, row, 1, CELLS_AS_VALUES, &cell))
            sample_cell(seed, field, &sample, row, cell);
        if (sample.cells + sample.gaps.count == SAMPLE_CELLS ||
            sample.cells - MAX(sample.dates.count, sample.amounts.count) > MOST_MISSES)
            break;
    }
    const Vote *votes[] = {&sample.dates, &sample.amounts, &sample.numbers};
    for (size_t i = 0; i < G_N_ELEMENTS(votes); i++)
        if (votes[i]->look.example.found &&
            seed_are_few(sample.cells - votes[i]->count, sample.cells))
            return votes[i]->look;
    bool among_values =
        sample.cells && sample.cells == MAX(sample.dates.count, sample.numbers.count);
    return sample.gaps.count && among_values ? sample.gaps.look : (Look){.like = LOOKS_LIKE_TEXT};
}
