#include "seed/pin.h"

#include <string.h>

/* What DuckDB makes of a bare DECIMAL. */
static const ColumnType DUCKDB_DECIMAL = {TYPE_DECIMAL, 18, 3};

/* The name in lower case, without constraints such as "not null". */
static char *bare_name(const char *written, bool *constrained) {
    char *name = g_ascii_strdown(written, -1);
    const char *const starts[] = {" not ",    " null",  " primary ",    " unique",
                                  " default", " check", " references ", " constraint "};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        char *found = strstr(name, starts[i]);
        if (found)
            *found = '\0';
    }
    *constrained = strlen(name) < strlen(written);
    return g_strstrip(name);
}

static bool is_bare_decimal(const char *name) {
    return g_strv_contains((const char *const[]){"decimal", "numeric", "dec", NULL}, name);
}

/* For a name that column_type_parse lacks. */
static bool is_engine_integer(const char *name) {
    static const char *const names[] = {"tinyint", "smallint", "integer", "bigint", "hugeint",
                                        "int1",    "int8",     "int16",   "int32",  "int64",
                                        "int128",  "integral", "signed",  "long",   "short",
                                        "byte",    "oid",      "bignum",  "varint", NULL};
    return g_strv_contains(names, name + (*name == 'u'));
}

static Pin parse_scalar(const SeedSettings *settings, const char *name, bool constrained) {
    bool duckdb = settings->rules == SEED_RULES_DBT_COPY, dbt = seed_follows_dbt(settings);
    bool abridged = g_str_has_prefix(name, "dec") && strchr(" (", name[3]);
    g_autofree char *whole = abridged ? g_strconcat("decimal", name + 3, NULL) : NULL;
    Pin pin = {column_type_parse(whole ? whole : name), constrained, .kept_digits = -1};
    if (is_bare_decimal(name)) {
        pin.type =
            duckdb || (constrained && !dbt) ? DUCKDB_DECIMAL : (ColumnType){.kind = TYPE_DECIMAL};
    } else if (dbt && !duckdb && g_str_equal(name, "float")) {
        pin.type.kind = TYPE_DOUBLE; /* as PostgreSQL has it */
    } else if (pin.type.kind == TYPE_OTHER && is_engine_integer(name)) {
        pin.type = (ColumnType){TYPE_DECIMAL, DECIMAL_DIGIT_LIMIT, 0};
        pin.needs_name = true;
    } else if (pin.type.kind == TYPE_OTHER || pin.type.kind == TYPE_BLOB ||
               pin.type.kind == TYPE_UNKNOWN) {
        pin.type.kind = TYPE_OTHER;
        pin.needs_name = true;
    }
    return pin;
}

static bool is_time(const char *name) {
    return g_str_has_prefix(name, "time") || g_str_has_prefix(name, "datetime");
}

/* The digits after a point that a cast to this type, or to an array of it, keeps. */
static int digits_kept(const SeedSettings *settings, const char *name) {
    ColumnType type = parse_scalar(settings, name, true).type;
    if (column_type_is_numeric(type))
        return type.kind == TYPE_FLOAT || type.kind == TYPE_DOUBLE ? -1 : type.scale;
    if (!is_time(name) && !g_str_has_prefix(name, "interval"))
        return -1;
    const char *size = strchr(name, '(');
    return size                            ? g_ascii_digit_value(size[1])
           : g_str_has_suffix(name, "_s")  ? 0
           : g_str_has_suffix(name, "_ms") ? 3
           : g_str_has_suffix(name, "_ns") ? 9
                                           : 6;
}

Pin pin_parse(const SeedSettings *settings, const char *written) {
    bool constrained;
    g_autofree char *name = bare_name(written, &constrained);
    Pin pin = parse_scalar(settings, name, constrained);
    if (pin.type.kind != TYPE_OTHER)
        return pin;
    char *array = strchr(name, '[') ? strchr(name, '[') : strstr(name, " array");
    if (array)
        *array = '\0';
    pin.kept_digits = digits_kept(settings, g_strchomp(name));
    if (!array && is_time(name)) {
        pin.drops_offset = !strstr(name, "tz") && !strstr(name, "with time zone");
        pin.drops_date = g_str_has_prefix(name, "time") && !g_str_has_prefix(name, "timestamp");
    }
    return pin;
}

bool pin_loses(const Pin *pin, const char *text, size_t length) {
    bool in_time = false, in_offset = false;
    for (int place = -1; length--; text++) {
        bool counts = *text >= '1' && *text <= '9', sign = *text == '+' || *text == '-';
        place = *text == '.' ? 0 : place >= 0 && g_ascii_isdigit(*text) ? place + 1 : -1;
        if ((counts && (place > pin->kept_digits || (in_offset && pin->drops_offset))) ||
            (sign && !in_time && pin->drops_date))
            return true;
        in_offset |= in_time && sign;
        in_time |= *text == ':';
    }
    return false;
}
