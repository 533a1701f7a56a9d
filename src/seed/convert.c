/* One loop for each type. A cell of the usual form takes a short cut, and any other goes through
 * the full parser. The survey has seen the same bytes, so nothing here can fail. */
#include "seed/convert.h"

enum { BITS_AT_ONCE = 56 };

static bool is_text(ColumnType type) {
    return type.kind == TYPE_VARCHAR || type.kind == TYPE_OTHER;
}

static uint8_t *new_bits(size_t count, int fill) {
    size_t size = count / 8 + 1 + sizeof(uint64_t);
    return memset(g_malloc(size), fill, size);
}

Converter converter_start(const Field *field, size_t rows, size_t most_bytes) {
    Converter converter = {.field = field, .rows = rows, .most_bytes = most_bytes};
    ColumnType type = field->column.type;
    if (type.kind == TYPE_BOOLEAN)
        converter.values = new_bits(rows, 0);
    else if (is_text(type))
        *(int32_t *)(converter.values = g_new(int32_t, rows + 1)) = 0;
    else
        converter.values = g_malloc(rows * batch_value_width(type));
    return converter;
}

void converter_finish(Converter *converter, ArrowArray *column) {
    column->null_count = converter->nulls;
    column->buffers[0] = converter->validity;
    column->buffers[1] = converter->values;
    if (is_text(converter->field->column.type))
        column->buffers[2] = converter->bytes;
}

static inline bool is_true(const Chunk *chunk, Cell cell) {
    return (cell.length == 4) & ((chunk->text[cell.start] | 0x20) == 't');
}

/* Flips the bit of each cell that passes `test`, from bit `at`. */
static inline void flip_bits(uint8_t *bits, size_t at, const Chunk *chunk, const Cell *cells,
                             size_t count, bool test(const Chunk *, Cell)) {
    for (size_t done = 0; done < count; done += BITS_AT_ONCE, at += BITS_AT_ONCE) {
        uint64_t word = 0;
        for (size_t i = MIN(count, done + BITS_AT_ONCE); i-- > done;)
            word = word * 2 + test(chunk, cells[i]);
        word = GUINT64_TO_LE(scan_word(bits + at / 8) ^ word << at % 8);
        memcpy(bits + at / 8, &word, sizeof word);
    }
}

static Numeral parse_numeral(const Field *field, const Chunk *chunk, Cell cell) {
    Numeral numeral;
    numeral_parse(chunk->text + cell.start, cell.length, field->plan.style, &numeral);
    return numeral;
}

/* The most digits that the short cut takes on each side of the point. */
typedef struct {
    unsigned whole, scale;
    char point;
} PlainLimits;

static PlainLimits plain_limits(const Field *field, int most_scale) {
    return (PlainLimits){MAX(field->tally.whole, 1), MIN(field->tally.scale, most_scale),
                         field->plan.style.point};
}

static inline bool take_plain(const Chunk *chunk, Cell cell, PlainLimits limits,
                              PlainNumeral *out) {
    return numeral_is_plain(chunk->text, chunk->scan.nondigits, cell.start, cell.length,
                            limits.point, out) &&
           out->whole <= limits.whole && out->scale <= limits.scale;
}

static inline int64_t with_sign(uint64_t size, bool negative) {
    return (int64_t)((size ^ -(uint64_t)negative) + negative);
}

/* `point` is 0 if the cells have none. */
static inline void convert_brief_cells(const char *text, const Cell *cells, size_t count,
                                       char point, int scale, int64_t *restrict scaled,
                                       double *restrict reals) {
    for (size_t i = 0; i < count; i++) {
        const char *start = text + cells[i].start;
        unsigned written;
        uint64_t digits = numeral_brief_digits(start + cells[i].length,
                                               MIN(cells[i].length, BRIEF_LENGTH), point, &written);
        if (!reals)
            scaled[i] = with_sign(digits * NUMERAL_POWERS[scale - written], *start == '-');
        else /* Both are exact as doubles, so the division rounds correctly. */
            reals[i] = (double)(int64_t)digits / NUMERAL_REAL_POWERS[written] *
                       NUMERAL_SIGNS[*start == '-'];
    }
}

/* Fills one of `scaled` and `reals` without checking the cells, if the survey found only numbers
 * that numeral_brief_digits takes. */
static bool convert_brief(const Field *field, const Chunk *chunk, const Cell *cells, size_t count,
                          int64_t *scaled, double *reals) {
    const Tally *tally = &field->tally;
    int scale = field->column.type.scale;
    if (!chunk->layout->syntax.vector_bits || field->plan.style.thousands ||
        tally->traits & (KIND_SET(KIND_CODE) | TRAIT_EXPONENT | TRAIT_LAST_POINT) ||
        MAX(tally->whole, 1) + tally->scale > DOUBLE_SAFE_DIGITS ||
        (scaled && tally->scale > scale))
        return false;
    char point = field->plan.style.point;
    if (reals)
        convert_brief_cells(chunk->text, cells, count, point, 0, NULL, reals);
    else if (scale)
        convert_brief_cells(chunk->text, cells, count, point, scale, scaled, NULL);
    else
        convert_brief_cells(chunk->text, cells, count, 0, 0, scaled, NULL);
    return true;
}

static void convert_scaled(const Field *field, const Chunk *chunk, const Cell *cells, size_t count,
                           int64_t *restrict out) {
    int scale = field->column.type.scale;
    PlainLimits limits = plain_limits(field, scale);
    if (convert_brief(field, chunk, cells, count, out, NULL))
        return;
    for (size_t i = 0; i < count; i++) {
        PlainNumeral plain;
        if (G_LIKELY(take_plain(chunk, cells[i], limits, &plain))) {
            out[i] = with_sign(numeral_plain_short(plain, limits.whole, limits.scale).digits *
                                   NUMERAL_POWERS[scale - plain.scale],
                               plain.negative);
        } else {
            Numeral numeral = parse_numeral(field, chunk, cells[i]);
            out[i] = (int64_t)numeral_scaled(&numeral, scale);
        }
    }
}

static void convert_wide(const Field *field, const Chunk *chunk, const Cell *cells, size_t count,
                         Int128 *out) {
    for (size_t i = 0; i < count; i++) {
        Numeral numeral = parse_numeral(field, chunk, cells[i]);
        out[i] = numeral_scaled(&numeral, field->column.type.scale);
    }
}

static void convert_doubles(const Field *field, const Chunk *chunk, const Cell *cells, size_t count,
                            double *restrict out) {
    if (convert_brief(field, chunk, cells, count, NULL, out))
        return;
    PlainLimits limits = plain_limits(field, PLAIN_DIGITS);
    ShortNumeral pending[TILE_ROWS];
    size_t done = 0;
    for (size_t i = 0; i < count; i++) {
        PlainNumeral plain;
        if (G_LIKELY(take_plain(chunk, cells[i], limits, &plain))) {
            pending[i] = numeral_plain_short(plain, limits.whole, limits.scale);
            continue;
        }
        Numeral numeral = parse_numeral(field, chunk, cells[i]);
        pending[i] = (ShortNumeral){(uint64_t)numeral.digits, numeral.exponent,
                                    numeral.traits & TRAIT_NEGATIVE};
        if (numeral.count > PLAIN_DIGITS) {
            numerals_to_doubles(pending + done, i - done, out + done);
            out[i] = numeral_double(&numeral);
            done = i + 1;
        }
    }
    numerals_to_doubles(pending + done, count - done, out + done);
}

static int64_t parse_micros(const Field *field, const char *text, size_t length) {
    Moment moment = {0};
    if (length && field->format)
        moment_parse_format(text, length, field->format, &moment);
    else if (length)
        moment_parse(text, length, &moment);
    return moment.micros;
}

static void convert_dates(const Field *field, const Chunk *chunk, const Cell *cells, size_t count,
                          int32_t *restrict out) {
    for (size_t i = 0; i < count; i++) {
        const char *text = chunk->text + cells[i].start;
        if (G_LIKELY(cells[i].length == 10 && !field->format))
            out[i] = moment_plain_days(text);
        else
            out[i] = (int32_t)(parse_micros(field, text, cells[i].length) / MICROS_PER_DAY);
    }
}

static void convert_timestamps(const Field *field, const Chunk *chunk, const Cell *cells,
                               size_t count, int64_t *restrict out) {
    for (size_t i = 0; i < count; i++) {
        const char *text = chunk->text + cells[i].start;
        unsigned length = cells[i].length - (text[(int)cells[i].length - 1] == 'Z');
        uint64_t nondigits = scan_bits(chunk->scan.nondigits, cells[i].start);
        if (G_LIKELY(!field->format && moment_has_plain_digits(length, nondigits) &&
                     text[16] == ':' && (length == 19 || text[19] == '.')))
            out[i] = moment_plain_days(text) * MICROS_PER_DAY + moment_plain_time(text, length);
        else
            out[i] = parse_micros(field, text, cells[i].length);
    }
}

/* Makes room for the whole batch, at the rate seen so far. */
static void reserve_text(Converter *converter, size_t needed, size_t rows_then) {
    if (needed + SCAN_MARGIN <= converter->room)
        return;
    size_t expected = needed * converter->rows / rows_then;
    expected = MIN(MAX(expected + expected / 8, converter->room * 3 / 2), converter->most_bytes);
    converter->room = (rows_then < converter->rows ? MAX(expected, needed) : needed) + SCAN_MARGIN;
    converter->bytes = g_realloc(converter->bytes, converter->room);
}

static void convert_text(Converter *converter, const Chunk *chunk, const Cell *cells,
                         size_t count) {
    enum { SHORT = 32 };
    int32_t *offsets = (int32_t *)converter->values + converter->filled;
    size_t needed = offsets[0];
    for (size_t i = 0; i < count; i++)
        needed += cells[i].length;
    reserve_text(converter, needed, converter->filled + count);

    const char *text = chunk->text;
    const uint64_t *escapes = chunk->scan.escapes;
    bool escaped = chunk->scan.escaped;
    char *bytes = converter->bytes, *out = bytes + offsets[0];
    for (size_t i = 0; i < count; i++) {
        Cell cell = cells[i];
        if (cell.length <= SHORT &&
            !(escaped && scan_bits(escapes, cell.start) & ((UINT64_C(1) << cell.length) - 1)))
            out = (char *)memcpy(out, text + cell.start, SHORT) + cell.length;
        else if (escaped)
            out = chunk_copy_cell(chunk, cell, out);
        else
            out = (char *)memcpy(out, text + cell.start, cell.length) + cell.length;
        offsets[i + 1] = (int32_t)(out - bytes);
    }
}

static void convert_fixed(const Field *field, const Chunk *chunk, const Cell *cells, size_t count,
                          size_t width, void *out) {
    TypeKind kind = field->column.type.kind;
    if (kind == TYPE_DATE) {
        convert_dates(field, chunk, cells, count, out);
    } else if (kind == TYPE_TIMESTAMP || kind == TYPE_TIMESTAMPTZ) {
        convert_timestamps(field, chunk, cells, count, out);
    } else if (kind == TYPE_DOUBLE) {
        convert_doubles(field, chunk, cells, count, out);
    } else if (kind == TYPE_FLOAT) {
        double reals[TILE_ROWS];
        convert_doubles(field, chunk, cells, count, reals);
        for (size_t i = 0; i < count; i++)
            ((float *)out)[i] = (float)reals[i];
    } else if (width == sizeof(Int128)) {
        convert_wide(field, chunk, cells, count, out);
    } else {
        int64_t wide[TILE_ROWS];
        convert_scaled(field, chunk, cells, count, width == sizeof(int64_t) ? out : wide);
        for (size_t i = 0; i < count && width == sizeof(int32_t); i++)
            ((int32_t *)out)[i] = (int32_t)wide[i];
        for (size_t i = 0; i < count && width == sizeof(int16_t); i++)
            ((int16_t *)out)[i] = (int16_t)wide[i];
    }
}

void converter_add(Converter *converter, const Chunk *chunk, size_t row, size_t count) {
    const Field *field = converter->field;
    ColumnType type = field->column.type;
    Cell cells[TILE_ROWS];
    size_t nulls = chunk_cells(chunk, field->index, row, count, field->use, cells);
    if (nulls) {
        if (!converter->validity)
            converter->validity = new_bits(converter->rows, 0xFF);
        flip_bits(converter->validity, converter->filled, chunk, cells, count, chunk_is_null);
        converter->nulls += (int64_t)nulls;
    }
    if (type.kind == TYPE_BOOLEAN) {
        flip_bits(converter->values, converter->filled, chunk, cells, count, is_true);
    } else if (is_text(type)) {
        convert_text(converter, chunk, cells, count);
    } else {
        size_t width = batch_value_width(type);
        convert_fixed(field, chunk, cells, count, width,
                      (char *)converter->values + converter->filled * width);
    }
    converter->filled += count;
}
