/* Chooses the type of a column from its tally: the first that holds every cell unchanged. */
#include "seed/reader.h"

enum { INFERRED_SCALE = 4, INFERRED_PRECISION = 18 };

unsigned seed_date_kinds(const Seed *seed) {
    return seed_follows_dbt(seed->settings) ? KINDS_DATES : KIND_SET(KIND_DATE);
}

/* dbt takes a column with spaces or a column with Ts, and no mixture. */
unsigned seed_timestamp_kinds(const Seed *seed, const Tally *tally) {
    if (!seed_follows_dbt(seed->settings))
        return KIND_SET(KIND_TIMESTAMP);

    unsigned iso = KIND_SET(KIND_ISO_ZONED) |
                   (tally->traits & TRAIT_OFFSET ? 0 : KIND_SET(KIND_ISO_TIMESTAMP));
    if (tally_count(tally, iso) > tally_count(tally, KINDS_SPACED))
        return iso;
    return tally->traits & (TRAIT_SUBSECOND | TRAIT_NO_SECONDS) ? 0 : KINDS_SPACED;
}

ColumnType seed_decimal_type(const Tally *tally) {
    int scale =
        tally->whole + tally->scale > DECIMAL_DIGIT_LIMIT ? tally->exact_scale : tally->scale;
    if (tally->whole + scale > DECIMAL_DIGIT_LIMIT)
        return (ColumnType){.kind = TYPE_VARCHAR};
    return (ColumnType){TYPE_DECIMAL, MIN(MAX(tally->whole, 1) + scale, DECIMAL_DIGIT_LIMIT),
                        scale};
}

ColumnType seed_number_type(const Seed *seed, const Tally *tally) {
    bool dbt = seed_follows_dbt(seed->settings), exponent = tally->traits & TRAIT_EXPONENT;
    bool bare_digits = !tally->scale && !exponent;
    if (tally->kinds[KIND_CODE] ||
        (bare_digits && (tally->traits & (TRAIT_PLUS | TRAIT_NEGATIVE)) == TRAIT_PLUS))
        return (ColumnType){.kind = TYPE_VARCHAR};
    if ((dbt ? !tally->exact_scale : bare_digits) && !(tally->traits & TRAIT_OVER_64_BITS))
        return (ColumnType){.kind =
                                tally->traits & TRAIT_OVER_32_BITS ? TYPE_BIGINT : TYPE_INTEGER};
    bool money = !dbt && !exponent && tally->scale <= INFERRED_SCALE &&
                 tally->whole + tally->scale <= INFERRED_PRECISION;
    if (money || tally->traits & TRAIT_OVER_DOUBLE)
        return seed_decimal_type(tally);
    return (ColumnType){.kind = TYPE_DOUBLE};
}

const char *seed_fitting_format(const Field *field, const Tally *tally) {
    for (int which = 0; which < FORMAT_COUNT; which++)
        if (field->plan.formats[which] && tally->formatted[which] == tally->values)
            return field->plan.formats[which];
    return NULL;
}

static TypeKind infer_other_than_number(const Seed *seed, Field *field) {
    const Tally *tally = &field->tally;
    if (!tally->values)
        return seed_follows_dbt(seed->settings) ? TYPE_INTEGER : TYPE_VARCHAR;
    if (tally_is_all(tally, KIND_SET(KIND_BOOLEAN)))
        return TYPE_BOOLEAN;
    if ((field->format = seed_fitting_format(field, tally)))
        return moment_format_type(field->format);
    if (tally_is_all(tally, seed_date_kinds(seed)))
        return TYPE_DATE;
    if (tally_is_all(tally, seed_timestamp_kinds(seed, tally)))
        return tally->traits & TRAIT_OFFSET ? TYPE_TIMESTAMPTZ : TYPE_TIMESTAMP;
    return TYPE_VARCHAR;
}

void seed_infer(const Seed *seed, Field *field) {
    const Tally *tally = &field->tally;
    ColumnType type = {.kind = infer_other_than_number(seed, field)};
    if (type.kind == TYPE_VARCHAR && tally->values && tally_is_all(tally, KINDS_NUMERIC))
        type = seed_number_type(seed, tally);
    field->column.type = type;
}
