/* Foresees what an engine's cast from text would lose of a cell. */
#include "seed/numeral.h"
#include "seed/pin.h"

#include <string.h>

/* Engines read spellings that the reader does not, such as 1_000.5. */
static bool rounds_number(ColumnType type, const char *text, size_t length) {
    Numeral numeral;
    if (!length || numeral_parse(text, length, (NumeralStyle){.point = '.'}, &numeral) == KIND_TEXT)
        return memchr(text, '.', length);
    return type.kind == TYPE_FLOAT    ? !numeral_fits_float(&numeral)
           : type.kind == TYPE_DOUBLE ? !numeral_fits_double(&numeral)
                                      : -numeral.exponent > type.scale;
}

static bool cuts_moment(const Pin *pin, const char *text, size_t length) {
    bool in_time = false, in_offset = false;
    for (int place = -1; length--; text++) {
        bool counts = *text >= '1' && *text <= '9', sign = *text == '+' || *text == '-';
        place = *text == '.' ? 0 : place >= 0 && g_ascii_isdigit(*text) ? place + 1 : -1;
        if ((counts && (place > pin->second_digits || (in_offset && pin->drops_offset))) ||
            (sign && !in_time && pin->drops_date) ||
            (counts && pin->drops_time && (in_time || memchr(text, ':', MIN(length + 1, 3)))))
            return true;
        in_offset |= in_time && sign;
        in_time |= *text == ':';
    }
    return false;
}

/* DuckDB reads a date or time up to the first thing that it does not know, such as PM, and passes
 * over the rest. */
static bool has_more_than_moment(const Pin *pin, const char *text, size_t length) {
    enum { FIELDS_OF_DATE = 3 };
    if (length > 4 && memcmp(text + length - 4, " UTC", 4) == 0)
        length -= 4;
    unsigned numbers = 0;
    bool in_time = false;
    for (size_t i = 0; i < length; i++) {
        bool starts_number = g_ascii_isdigit(text[i]) && (!i || !g_ascii_isdigit(text[i - 1]));
        bool may_be_unit = pin->is_interval && !in_time;
        numbers += starts_number;
        if (numbers && !may_be_unit && !strchr("0123456789:.+-/TZ ]}\"'", text[i]))
            return true;
        if (in_time && starts_number && text[i - 1] == ' ')
            return true;
        in_time |= text[i] == ':';
    }
    return pin->drops_time && !in_time && numbers > FIELDS_OF_DATE;
}

/* An interval has only whole months and microseconds. */
static bool splits_unit(const char *text, size_t length) {
    static GRegex *fraction;
    if (g_once_init_enter(&fraction))
        g_once_init_leave(&fraction, g_regex_new("\\.\\d*[1-9]\\d* *([yqcu]|mo|mic|dec|mille)",
                                                 G_REGEX_CASELESS, 0, NULL));
    return memchr(text, '.', length) &&
           g_regex_match_full(fraction, text, (gssize)length, 0, 0, NULL, NULL);
}

static bool loses_item(const Pin *pin, const char *text, size_t length) {
    if (column_type_is_numeric(pin->number))
        return rounds_number(pin->number, text, length);
    bool reads_zones =
        !pin->drops_date && !pin->drops_time && !pin->drops_offset && !pin->is_interval;
    return cuts_moment(pin, text, length) || (pin->is_interval && splits_unit(text, length)) ||
           (!reads_zones && has_more_than_moment(pin, text, length));
}

bool pin_loses(const Pin *pin, const char *text, size_t length) {
    const char *between_items = column_type_is_numeric(pin->number) ? ",[]{}\"' \t\r\n"
                                : pin->is_array                     ? ","
                                                                    : "";
    for (size_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && !strchr(between_items, text[end]))
            end++;
        if (loses_item(pin, text + start, end - start))
            return true;
    }
    return false;
}
