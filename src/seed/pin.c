#include "seed/pin.h"

#include <float.h>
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

static bool has_members(const char *name) {
    size_t length = strcspn(name, " (");
    g_autofree char *word = g_strndup(name, length);
    return name[length + strspn(name + length, " ")] == '(' &&
           g_strv_contains((const char *const[]){"struct", "row", "map", "union", NULL}, word);
}

static Pin parse_scalar(const SeedSettings *settings, const char *name, bool constrained) {
    bool duckdb = settings->on_duckdb, dbt = seed_follows_dbt(settings);
    bool abridged = g_str_has_prefix(name, "dec") && strchr(" (", name[3]);
    g_autofree char *whole = abridged ? g_strconcat("decimal", name + 3, NULL) : NULL;
    Pin pin = {column_type_parse(whole ? whole : name), constrained, .number.kind = TYPE_OTHER,
               .second_digits = -1};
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

static int second_digits(const char *name) {
    const char *size = strchr(name, '(');
    return size                            ? g_ascii_digit_value(size[1])
           : g_str_has_suffix(name, "_s")  ? 0
           : g_str_has_suffix(name, "_ms") ? 3
           : g_str_has_suffix(name, "_ns") ? 9
                                           : 6;
}

static void describe_cast(Pin *pin, const SeedSettings *settings, const char *name) {
    ColumnType type = parse_scalar(settings, name, true).type;
    if (g_str_has_prefix(name, "float("))
        type.kind = g_ascii_strtoll(strchr(name, '(') + 1, NULL, 10) > FLT_MANT_DIG ? TYPE_DOUBLE
                                                                                    : TYPE_FLOAT;
    bool holds_any = type.kind == TYPE_DECIMAL && !type.precision;
    if (column_type_is_numeric(type) && !holds_any)
        pin->number = type;
    pin->drops_time = type.kind == TYPE_DATE;
    pin->is_interval = g_str_has_prefix(name, "interval");
    if (pin->drops_time || pin->is_interval || is_time(name))
        pin->second_digits = second_digits(name);
    pin->drops_offset = is_time(name) && !strstr(name, "tz") && !strstr(name, "with time zone");
    pin->drops_date = g_str_has_prefix(name, "time") && !g_str_has_prefix(name, "timestamp");
}

Pin pin_parse(const SeedSettings *settings, const char *written) {
    bool constrained;
    g_autofree char *name = bare_name(written, &constrained);
    Pin pin = parse_scalar(settings, name, constrained);
    pin.has_members = has_members(name);
    char *array = strchr(name, '[') ? strchr(name, '[') : strstr(name, " array");
    pin.is_array = array;
    if (array)
        *array = '\0';
    describe_cast(&pin, settings, g_strchomp(name));
    return pin;
}
