/* api.Column: a column's name and type, with the answers that each of dbt's adapters gives. */
#include "frontend/dbt/context/renderer.h"

enum { NAME, DTYPE, CHAR_SIZE, PRECISION, SCALE, FIELD_COUNT };
static const char *const FIELD_NAMES[] = {"column", "dtype", "char_size", "numeric_precision",
                                          "numeric_scale"};

enum { DEFAULT_STRING_SIZE = 256 };

typedef struct {
    Object object;
    Value fields[FIELD_COUNT]; /* the first two are strings */
} ColumnValue;

static const Class COLUMN;

/* Fields that are ABSENT become None. */
static Value column_of_fields(Arena *arena, const Value *fields) {
    ColumnValue *column = arena_create(arena, ColumnValue);
    column->object.class = &COLUMN;
    for (int i = 0; i < FIELD_COUNT; i++)
        column->fields[i] = value_or(fields[i], NONE);
    return value_object(column);
}

Value column_new(Arena *arena, const char *name, const char *type) {
    return column_of_fields(arena, (Value[FIELD_COUNT]){value_text(name), value_text(type)});
}

static const Value *fields_of(Value column) {
    return ((const ColumnValue *)column.object)->fields;
}

enum { STRING = 1, FLOAT = 2, INTEGER = 4, NUMERIC = 8 };

/* As in dbt, a type with a size in its name, such as DECIMAL(9,2), is in no family. */
static int family_of(Value column) {
    static const char *const FAMILIES[] = {
        ",text,character varying,character,varchar,string,",
        ",real,float4,float,double precision,float8,double,",
        (",tinyint,smallint,integer,int,bigint,hugeint,utinyint,usmallint,uinteger,ubigint,"
         "smallserial,serial,bigserial,int1,int2,int4,int8,serial2,serial4,serial8,short,long,"),
        ",numeric,decimal,",
    };
    g_autofree char *wanted = g_strconcat(",", fields_of(column)[DTYPE].text, ",", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FAMILIES); i++)
        if (strcasestr(FAMILIES[i], wanted))
            return 1 << i;
    return 0;
}

static Value is_in_family(Call *call) {
    return value_bool(family_of(call->self) & call->native->variant);
}

static Value is_struct(Call *call) {
    return value_bool(
        g_ascii_strncasecmp(fields_of(call->self)[DTYPE].text, "struct", strlen("struct")) == 0);
}

static int64_t size_of(Value column) {
    Value size = fields_of(column)[CHAR_SIZE];
    return value_is_integer(size) ? size.integer : DEFAULT_STRING_SIZE;
}

static Value string_size(Call *call) {
    if (family_of(call->self) != STRING)
        return jinja_fail(call->render, "the column \"%s\" is not a string",
                          fields_of(call->self)[NAME].text);
    return value_int(size_of(call->self));
}

static Value can_expand_to(Call *call) {
    Value other = call->args[0];
    return value_bool(value_as(other, &COLUMN) && family_of(other) == STRING &&
                      family_of(call->self) == STRING && size_of(other) > size_of(call->self));
}

static Value spell(Render *render, const char *format, const Value *items, unsigned count) {
    return value_call_method(render, value_text(format), "format", items, count);
}

static Value spell_numeric(Render *render, Value type, Value precision, Value scale) {
    if (value_is_nothing(precision) || value_is_nothing(scale))
        return type;
    return spell(render, "{}({},{})", (Value[]){type, precision, scale}, 3);
}

static Value data_type(Render *render, Value column) {
    const Dialect *dialect = renderer_dialect(renderer_of(render));
    const Value *fields = fields_of(column);
    bool keeps_type = dialect == &DIALECT_SPARK ||
                      (dialect == &DIALECT_POSTGRES && fields[CHAR_SIZE].kind == VALUE_NONE);
    if (family_of(column) == STRING && !keeps_type)
        return spell(render, "character varying({})", (Value[]){value_int(size_of(column))}, 1);
    if (family_of(column) == NUMERIC)
        return spell_numeric(render, fields[DTYPE], fields[PRECISION], fields[SCALE]);
    return fields[DTYPE];
}

static Value literal(Call *call) {
    TRY(type, data_type(call->render, call->self));
    return spell(call->render, "cast({} as {})", (Value[]){call->args[0], type}, 2);
}

static Value column_attribute(Render *render, const void *self, const char *name) {
    const Value *fields = ((const ColumnValue *)self)->fields;
    if (strcmp(name, "name") == 0)
        return fields[NAME];
    for (int i = 0; i < FIELD_COUNT; i++)
        if (strcmp(name, FIELD_NAMES[i]) == 0)
            return fields[i];
    if (strcmp(name, "quoted") == 0)
        return value_text(dialect_identifier(renderer_dialect(renderer_of(render)), render->arena,
                                             fields[NAME].text));
    if (strcmp(name, "data_type") == 0 || strcmp(name, "expanded_data_type") == 0)
        return data_type(render, value_object(self));
    return ABSENT;
}

static void column_print(GString *out, const void *self, bool repr G_GNUC_UNUSED) {
    for (int i = 0; i < FIELD_COUNT; i++) {
        g_string_append_printf(out, "%s%s=", i ? ", " : "Column(", FIELD_NAMES[i]);
        value_repr(out, ((const ColumnValue *)self)->fields[i]);
    }
    g_string_append_c(out, ')');
}

static int column_compare(const void *self, const void *other) {
    const Value *left = ((const ColumnValue *)self)->fields,
                *right = ((const ColumnValue *)other)->fields;
    int order = strcmp(left[NAME].text, right[NAME].text);
    return order ? order : strcmp(left[DTYPE].text, right[DTYPE].text);
}

static Value translated(const Call *call, Value type) {
    bool is_spark = renderer_dialect(renderer_of(call->render)) == &DIALECT_SPARK;
    return !is_spark && g_ascii_strcasecmp(type.text, "string") == 0 ? value_text("TEXT") : type;
}

static Value translate_type(Call *call) {
    return translated(call, call->args[0]);
}

static Value create(Call *call) {
    return column_new(call->arena, call->args[0].text, translated(call, call->args[1]).text);
}

/* Takes the sizes out of a type such as varchar(5) or numeric(9,2). */
static Value from_description(Call *call) {
    const char *type = call->args[1].text, *open = strchr(type, '('),
               *comma = open ? strchr(open, ',') : NULL;
    Value fields[FIELD_COUNT] = {call->args[0],
                                 value_string(call->arena, type, strcspn(type, "("))};
    if (open)
        fields[comma ? PRECISION : CHAR_SIZE] = value_int(g_ascii_strtoll(open + 1, NULL, 10));
    if (comma)
        fields[SCALE] = value_int(g_ascii_strtoll(comma + 1, NULL, 10));
    return column_of_fields(call->arena, fields);
}

static Value string_type(Call *call) {
    return spell(call->render, "character varying({})", call->args, 1);
}

static Value numeric_type(Call *call) {
    return spell_numeric(call->render, call->args[0], call->args[1], call->args[2]);
}

/* Those from translate_type on are also the type's own. */
enum { FIRST_TYPE_METHOD = 9 };
static const Native COLUMN_METHODS[] = {
    {"is_string", "", is_in_family, STRING},
    {"is_float", "", is_in_family, FLOAT},
    {"is_integer", "", is_in_family, INTEGER},
    {"is_numeric", "", is_in_family, NUMERIC},
    {"is_number", "", is_in_family, FLOAT | INTEGER | NUMERIC},
    {"is_struct", "", is_struct, 0},
    {"string_size", "", string_size, 0},
    {"can_expand_to", "other_column", can_expand_to, 0},
    {"literal", "value", literal, 0},
    [FIRST_TYPE_METHOD] = {"translate_type", "dtype:s", translate_type, 0},
    {"create", "name:s label_or_dtype:s", create, 0},
    {"from_description", "name:s raw_data_type:s", from_description, 0},
    {"string_type", "size", string_type, 0},
    {"numeric_type", "dtype precision scale", numeric_type, 0},
    {0},
};

static const Class COLUMN = {"Column", COLUMN_METHODS, .attribute = column_attribute,
                             .print = column_print, .compare = column_compare};

static Value construct(Call *call) {
    return column_of_fields(call->arena, call->args);
}

static Value type_call(Render *render, const void *self G_GNUC_UNUSED, Arguments arguments) {
    static const Native CONSTRUCTOR = {
        "Column", "column:s dtype:s | char_size:i numeric_precision:i numeric_scale:i", construct,
        0};
    return native_call(render, &CONSTRUCTOR, ABSENT, arguments);
}

const Object COLUMN_TYPE = {
    &(const Class){"type", COLUMN_METHODS + FIRST_TYPE_METHOD, .call = type_call}};
