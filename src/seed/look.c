/* Notices text that looks like dates or numbers in another spelling. This only ever leads to
 * advice, so a sample is enough. */
#include "seed/reader.h"

enum { SAMPLE_CELLS = 200, MOST_MISSES = SAMPLE_CELLS / 20, LONGEST_VALUE = 48 };

/* The kinds of cell that another spelling might explain. */
enum {
    ODD_KINDS = KIND_SET(KIND_TEXT) | KIND_SET(KIND_LOOSE_DATE) | KIND_SET(KIND_LOOSE_TIMESTAMP)
};

const NumeralStyle SEED_NUMERAL_STYLES[] = {{',', NULL}, {'.', ","}, {',', "."}, {'.', " "},
                                            {',', " "},  {'.', "'"}, {'.', "’"}, {0, NULL}};

static const char *const UNITS[] = {
    "%",  "kg", "g",  "mg",  "t",   "lb",  "lbs", "oz",  "km",  "m",   "cm",  "mm",  "mi", "ft",
    "in", "l",  "ml", "h",   "min", "ms",  "kb",  "mb",  "gb",  "tb",  "kwh", "pcs", "°c", "°f",
    "m²", "kr", "zł", "usd", "eur", "gbp", "chf", "jpy", "cad", "aud", "r$",  "us$"};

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
static bool is_affix(const char *start, const char *end) {
    char word[LONGEST_VALUE + 1];
    size_t length = 0;
    for (const char *at = start; at < end; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (!g_unichar_isspace(c) && g_unichar_type(c) != G_UNICODE_CURRENCY_SYMBOL && c != '(' &&
            c != ')' && c != '-' && c != 0x2212)
            length += g_unichar_to_utf8(c, word + length);
    }
    word[length] = '\0';
    for (size_t i = 0; length && i < G_N_ELEMENTS(UNITS); i++)
        if (g_ascii_strcasecmp(word, UNITS[i]) == 0)
            return word[1] || !g_ascii_isupper(*word); /* 12G is a seat, and T1 a terminal */
    return !length;
}

static bool is_amount(const char *text, size_t length) {
    const char *start = text, *end = text + length;
    while (!g_ascii_isdigit(*start))
        start++;
    while (!g_ascii_isdigit(end[-1]))
        end--;
    bool has_prefix_word =
        start > text && (g_ascii_islower(*text) || start[-1] == '-') && g_ascii_isalpha(*text);
    return !has_prefix_word && is_affix(text, start) && is_affix(end, text + length) &&
           fitting_styles(start, end - start);
}

static bool may_be_value(const char *text, size_t length) {
    for (size_t i = 0; i < length && length <= LONGEST_VALUE; i++)
        if (g_ascii_isdigit(text[i]))
            return true;
    return false;
}

typedef struct {
    int64_t cells, dates, numbers, amounts; /* numbers count as amounts too */
    Look date, number, amount;              /* each with its first example */
} Sample;

static void sample_date(Sample *sample, const char *text, size_t length, CellKind kind) {
    Spellings alone = {0}, together = sample->date.ruled_out;
    unsigned traits = 0;
    spellings_narrow(&together, text, length, &traits);
    if (spellings_remain(together))
        sample->date.ruled_out = together;
    else
        spellings_narrow(&alone, text, length, &traits);
    sample->dates += spellings_remain(together) || spellings_remain(alone) || kind != KIND_TEXT;
}

static void sample_cell(Seed *seed, const Field *field, Sample *sample, size_t row, Cell cell) {
    const char *text = seed->cursor.chunk.text + cell.start;
    Sample before = *sample;
    sample->cells++;
    if (!may_be_value(text, cell.length))
        return;
    CellKind kind = tally_kind(text, cell.length, field->plan.style);
    unsigned styles = fitting_styles(text, cell.length);
    if (styles & sample->number.styles)
        sample->number.styles &= styles;
    sample->numbers += styles != 0;
    sample->amounts += styles || is_amount(text, cell.length);
    if (KIND_SET(kind) & ODD_KINDS && (kind != KIND_TEXT || !styles))
        sample_date(sample, text, cell.length, kind);
    else
        sample->dates += (KIND_SET(kind) & KINDS_TEMPORAL) != 0;

    Look *like = sample->dates > before.dates       ? &sample->date
                 : sample->numbers > before.numbers ? &sample->number
                 : sample->amounts > before.amounts ? &sample->amount
                                                    : NULL;
    if (like && !like->example.found && KIND_SET(kind) & ODD_KINDS)
        like->example = seed_sight(seed, row, cell);
}

Look seed_look(Seed *seed, const Field *field) {
    Sighting first = seed_find_marked(seed, field, ODD_KINDS);
    Sample sample = {.date.like = LOOKS_LIKE_DATES,
                     .number = {.like = LOOKS_LIKE_NUMBERS, .styles = ~0U},
                     .amount.like = LOOKS_LIKE_AMOUNTS};
    size_t row = first.row - MIN(first.row, SAMPLE_CELLS / 2);
    for (; first.found && row < seed->cursor.chunk.row_count && sample.cells < SAMPLE_CELLS &&
           sample.cells - MAX(sample.dates, sample.amounts) <= MOST_MISSES;
         row++) {
        Cell cell;
        if (!chunk_cells(&seed->cursor.chunk, field->index, row, 1, CELLS_AS_VALUES, &cell))
            sample_cell(seed, field, &sample, row, cell);
    }
    if (sample.date.example.found && seed_are_few(sample.cells - sample.dates, sample.cells))
        return sample.date;
    if (sample.amount.example.found && seed_are_few(sample.cells - sample.amounts, sample.cells))
        return sample.amount;
    if (sample.number.example.found && seed_are_few(sample.cells - sample.numbers, sample.cells))
        return sample.number;
    return (Look){.like = LOOKS_LIKE_TEXT};
}
