/* What the text of a cell can be read as. */
#pragma once

typedef enum {
    KIND_TEXT,
    KIND_BOOLEAN,
    KIND_NUMBER,
    KIND_CODE,            /* a number in form only: 007, 12E3, or whole and beyond 64 bits */
    KIND_DATE,            /* 2025-01-31 */
    KIND_LOOSE_DATE,      /* 2025-1-31, or before the year 1000 */
    KIND_TIMESTAMP,       /* 2025-01-31 12:00:00 */
    KIND_LOOSE_TIMESTAMP, /* 2025-1-31 9:00 */
    KIND_ZONED_TIMESTAMP, /* 2025-01-31 12:00:00Z */
    KIND_ISO_TIMESTAMP,   /* 2025-01-31T12:00:00 */
    KIND_ISO_ZONED,       /* 2025-01-31T12:00:00Z */
    KIND_COUNT
} CellKind;

/* A set of kinds. */
#define KIND_SET(kind) (1U << (kind))
enum {
    KINDS_NUMERIC = KIND_SET(KIND_NUMBER) | KIND_SET(KIND_CODE),
    KINDS_TEMPORAL = KIND_SET(KIND_COUNT) - KIND_SET(KIND_DATE),
    KINDS_TIMED = KIND_SET(KIND_COUNT) - KIND_SET(KIND_TIMESTAMP),
    KINDS_DATES = KIND_SET(KIND_DATE) | KIND_SET(KIND_LOOSE_DATE),
    KINDS_SPACED = KIND_SET(KIND_TIMESTAMP) | KIND_SET(KIND_LOOSE_TIMESTAMP),
    KINDS_ZONED = KIND_SET(KIND_ZONED_TIMESTAMP) | KIND_SET(KIND_ISO_ZONED),
};

/* Facts about a value that narrow the choice of its type. Their bits lie above the kinds',
 * so one set can hold both. */
enum {
    TRAIT_NEGATIVE = 1 << 11,
    TRAIT_PLUS = 1 << 12,
    TRAIT_EXPONENT = 1 << 13,
    TRAIT_OVER_16_BITS = 1 << 14, /* these three describe whole numbers */
    TRAIT_OVER_32_BITS = 1 << 15,
    TRAIT_OVER_64_BITS = 1 << 16,
    TRAIT_OVER_FLOAT = 1 << 17, /* the type would not give its digits back */
    TRAIT_OVER_DOUBLE = 1 << 18,
    TRAIT_TIME_OF_DAY = 1 << 19, /* not midnight */
    TRAIT_SUBSECOND = 1 << 20,
    TRAIT_NO_SECONDS = 1 << 21,
    TRAIT_OFFSET = 1 << 22,     /* from UTC, and not zero */
    TRAIT_LAST_POINT = 1 << 23, /* as in "5." */
    /* The user's date format does not read it. The next bit is for the timestamp format. */
    TRAIT_UNFORMATTED = 1 << 24,
    TRAIT_BITS = 26,
};
_Static_assert(KIND_SET(KIND_COUNT) <= TRAIT_NEGATIVE, "kinds and traits overlap");
