/* What the name of a pinned type means to the reader. A name that it does not know goes to the
 * engine, whose casts round and cut in silence, so it must know what they would lose. */
#pragma once

#include "seed/settings.h"

typedef struct {
    /* What cells are checked against: TYPE_OTHER if they stay text for the engine to cast. A
     * DECIMAL of precision 0 is as wide as they need. */
    ColumnType type;
    bool needs_name;  /* the engine's column must have the pin as it is written */
    bool has_members; /* of several types, as a STRUCT has, so that no one rule fits a cell */
    /* What a cast of text keeps of a value, or of each item of an array. */
    ColumnType number; /* TYPE_OTHER if they are not numbers */
    int second_digits; /* after the point; -1 if they are not dates or times */
    bool drops_date, drops_time, drops_offset;
    bool is_array, is_interval;
} Pin;

Pin pin_parse(const SeedSettings *settings, const char *written);

static inline bool pin_may_lose(const Pin *pin) {
    return column_type_is_numeric(pin->number) || pin->second_digits >= 0;
}
/* Whether the engine's cast would lose a part of the text. */
bool pin_loses(const Pin *pin, const char *text, size_t length);
