/* Checks the annotations of functions, at each call and in each definition.
 *
 * Only the binder knows the type of an argument where it stands. So each annotated value is wrapped
 * in SQL that has the same type if the annotation fits, and otherwise fails to bind with a message
 * that holds the number of the claim and the type that was found. */
#include "analysis/query.h"

#include "project/function.h"

#define CLAIM_MARK "smelt/"
#define WHOLE "U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)"
#define EXACT WHOLE "|DECIMAL[^[]*"

enum {
    REPORT_LIMIT = 10,             /* each broken claim takes another call to the binder */
    WRAPPED_BYTE_LIMIT = 16 << 10, /* wrapping doubles a value, at each level of calls */
};

/* What the name of a type stands for in an annotation. Any other name accepts everything. */
typedef struct {
    const char *names;
    const char *accepts; /* a pattern for what typeof() gives */
    const char *example; /* the type of a parameter while its function is checked alone */
    bool takes_strings;  /* a string literal is a way to write such a value */
} Family;

static const Family FAMILIES[] = {
    {"numeric number", EXACT "|FLOAT|DOUBLE", "INTEGER", false},
    {"double float real", EXACT "|FLOAT|DOUBLE", "DOUBLE", false},
    {"decimal", EXACT, "DECIMAL", false},
    {"integer int bigint smallint tinyint hugeint", WHOLE, "INTEGER", false},
    {"text varchar string char", "VARCHAR|JSON|ENUM.*", "VARCHAR", true},
    {"boolean bool", "BOOLEAN", "BOOLEAN", false},
    {"date", "DATE", "DATE", true},
    {"timestamp timestamptz datetime", "DATE|TIMESTAMP[^[]*", "TIMESTAMP", true},
    {"time", "TIME( WITH TIME ZONE)?", "TIME", true},
    {"interval", "INTERVAL", "INTERVAL", true},
    {"blob", "BLOB", "BLOB", true},
};

/* That a value, or one column of a table, has a type. */
typedef struct {
    Span at, annotation;
    const char *subject; /* "the result", "the argument for "x"" ... */
    const char *column;  /* or NULL */
    const char *type;
} Claim;

typedef struct Claims {
    GPtrArray *made;     /* of Claim, in the order of compiling */
    GHashTable *refuted; /* the numbers of those that have been reported */
    bool only_examples;  /* parameters are filled in, and nothing is claimed */
    bool guessed;        /* a parameter has had to do without a type */
    Diagnostics *diags;
} Claims;

static const Family *find_family(const char *type) {
    if (!type || strpbrk(type, "[<"))
        return NULL;
    g_auto(SqlTokens) tokens = sql_tokenize(type, 0, strlen(type), false);
    for (size_t i = 0; i < G_N_ELEMENTS(FAMILIES); i++)
        if (sql_is_any(&tokens, 0, FAMILIES[i].names))
            return &FAMILIES[i];
    return NULL;
}

/* `found` is the type that breaks the claim, or NULL for a column that is missing. */
static void refute(Query *query, unsigned number, const char *found) {
    Claims *claims = query->claims;
    const Claim *claim = claims->made->pdata[number];
    g_hash_table_add(claims->refuted, GUINT_TO_POINTER(number));
    Diagnostic *error;
    if (!found)
        error = diag_error(claims->diags, claim->at, "%s has no column \"%s\"", claim->subject,
                           claim->column);
    else if (claim->column)
        error = diag_error(claims->diags, claim->at, "column \"%s\" of %s is %s, not %s",
                           claim->column, claim->subject, found, claim->type);
    else
        error = diag_error(claims->diags, claim->at, "%s is %s, not %s", claim->subject, found,
                           claim->type);
    diag_relate(error, claim->annotation, "declared here");
}

/* Notes a claim. False if it is not to be tried, having been refuted before. */
static bool make_claim(Query *query, Claim claim, unsigned *number) {
    Claims *claims = query->claims;
    *number = claims->made->len;
    Claim *kept = arena_create(query->compilation.arena, Claim);
    *kept = claim;
    g_ptr_array_add(claims->made, kept);
    return !g_hash_table_contains(claims->refuted, GUINT_TO_POINTER(*number));
}

static void append_check(MappedText *out, const char *value, unsigned number,
                         const Family *family) {
    mapped_text_printf(out,
                       "(struct_extract({'" CLAIM_MARK "%u/ok': %s}, '" CLAIM_MARK
                       "%u/' || regexp_replace(typeof(%s), '^(\"NULL\"|%s)$', 'ok')))",
                       number, value, number, value, family ? family->accepts : ".*");
}

static void append_example(Claims *claims, MappedText *out, const char *type) {
    const Family *family = find_family(type);
    claims->guessed |= !family;
    if (family)
        mapped_text_printf(out, "(CAST(NULL AS %s))", family->example);
    else
        mapped_text_printf(out, "NULL");
}

/* A value that has been refuted gives way to one that fits, so that binding gets further. A literal
 * has no type until it is used, and wrapping would give it one. */
static MappedText *check_scalar(Query *query, const char *value, Claim claim) {
    const Family *family = find_family(claim.type);
    if (!family)
        return NULL;
    unsigned number;
    bool stands = make_claim(query, claim, &number);
    g_auto(SqlTokens) tokens = sql_tokenize(value, 0, strlen(value), false);
    bool is_string = tokens.count == 1 && tokens.items[0].kind == SQL_STRING;
    if ((is_string && family->takes_strings) || (tokens.count == 1 && sql_is(&tokens, 0, "null")))
        return NULL;
    MappedText *checked = mapped_text_new();
    if (stands)
        append_check(checked, value, number, family);
    else
        append_example(query->claims, checked, claim.type);
    return checked;
}

/* Each column is read through an alias that holds its claim's number, in case it is missing. */
static MappedText *check_table(Query *query, const char *value, Claim claim,
                               const GPtrArray *columns) {
    Arena *arena = query->compilation.arena;
    MappedText *checked = mapped_text_new();
    mapped_text_printf(checked, "(WITH smelt_checked AS (FROM %s) FROM smelt_checked WHERE true",
                       value);
    LIST_EACH (const ColumnInfo, column, columns) {
        claim.column = column->name;
        claim.type = column->type;
        unsigned number;
        if (!make_claim(query, claim, &number))
            continue;
        const char *alias = arena_printf(arena, "\"" CLAIM_MARK "%u/\"", number);
        mapped_text_printf(checked, " AND EXISTS (SELECT ");
        append_check(checked,
                     arena_printf(arena, "%s.%s", alias,
                                  dialect_identifier(&DIALECT_DUCKDB, arena, column->name)),
                     number, find_family(column->type));
        mapped_text_printf(checked, " FROM smelt_checked AS %s)", alias);
    }
    mapped_text_printf(checked, ")");
    return checked;
}

/* What a parameter holds while its function is checked alone; NULL to leave it as it is. */
static MappedText *example(Query *query, const Annotation *annotation) {
    if (!annotation->columns && !find_family(annotation->type)) {
        query->claims->guessed = true;
        return NULL;
    }
    MappedText *text = mapped_text_new();
    if (!annotation->columns) {
        append_example(query->claims, text, annotation->type);
        return text;
    }
    mapped_text_printf(text, "(SELECT ");
    LIST_EACH (const ColumnInfo, column, annotation->columns) {
        append_example(query->claims, text, column->type);
        mapped_text_printf(
            text, " AS %s, ",
            dialect_identifier(&DIALECT_DUCKDB, query->compilation.arena, column->name));
    }
    mapped_text_printf(text, ")");
    return text;
}

static MappedText *annotated(Compilation *compilation, MappedText *value,
                             const Annotation *annotation, const char *parameter, Span at) {
    Query *query = compilation->data;
    Claim claim = {
        .at = at,
        .annotation = annotation->span,
        .subject = parameter ? arena_printf(compilation->arena, "the argument \"%s\"", parameter)
                             : "the result",
        .type = annotation->type,
    };
    const GString *text = value->string;
    MappedText *replacement = NULL;
    if (!at.source)
        replacement = example(query, annotation);
    else if (text->len <= WRAPPED_BYTE_LIMIT && !query->claims->only_examples)
        replacement = annotation->columns
                          ? check_table(query, text->str, claim, annotation->columns)
                          : check_scalar(query, text->str, claim);
    if (!replacement)
        return value;
    mapped_text_free(value);
    return replacement;
}

/* A function's SQL is a value or a table, and any other node's is a query. */
static MappedText *compile_checked(Query *query) {
    const Node *node = query->compilation.node;
    g_ptr_array_set_size(query->claims->made, 0);
    g_autoptr(MappedText) sql = compile_node(&query->compilation);
    if (!sql || !node->function)
        return g_steal_pointer(&sql);
    const Function *function = node->function;
    bool is_table = function->result.shape == SHAPE_TABLE ||
                    sql_starts_query(function->tokens, function->body.from);
    return mapped_text_enclose(is_table ? "SELECT * FROM " : "SELECT ", sql, "");
}

/* Reports the claim that an error of the binder is about. False if it is about none. */
static bool refute_by_error(Query *query, const Diagnostic *error) {
    const char *mark = error ? strstr(error->message, "\"" CLAIM_MARK) : NULL;
    char *rest = NULL;
    guint64 number = mark ? g_ascii_strtoull(mark + strlen("\"" CLAIM_MARK), &rest, 10) : 0;
    if (!mark || number >= query->claims->made->len || *rest++ != '/')
        return false;
    g_autofree char *found = g_ascii_strup(rest, (gssize)strcspn(rest, "\""));
    if (!*found && (query->partial_input || query->compilation.node->function))
        return false;
    refute(query, (unsigned)number, *found ? found : NULL);
    return true;
}

static void try_claims(Query *query) {
    for (unsigned round = 0; round < REPORT_LIMIT; round++) {
        g_autoptr(MappedText) sql = compile_checked(query);
        if (!sql || !query->claims->made->len || query->approximate)
            return;
        const char *purpose = arena_printf(query->compilation.arena, "claims %u", round);
        g_autoptr(Finding) bound = query_bind(query, purpose, sql->string->str);
        if (!refute_by_error(query, diagnostics_first_error(&bound->facts.diags)))
            return;
    }
}

static Query *claims_query(const Analysis *analysis, const Node *node, Arena *arena,
                           Diagnostics *diags) {
    Query *query = query_new(analysis, node, arena, NULL);
    query->compilation.annotated = annotated;
    query->claims = arena_create(arena, Claims);
    *query->claims = (Claims){
        .made = arena_list(arena),
        .refuted =
            arena_adopt(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref),
        .diags = diags,
    };
    return query;
}

void annotations_check(const Analysis *analysis, const Node *node, Diagnostics *diags) {
    bool calls = false;
    LIST_EACH (const Reference, reference, node->references)
        calls |= reference->node->kind == NODE_FUNCTION;
    g_autoptr(Arena) arena = calls ? arena_new() : NULL;
    if (calls)
        try_claims(claims_query(analysis, node, arena, diags));
}

/* Errors that no argument of the right type could mend. */
static bool is_type_error(const Diagnostic *error) {
    return strstr(error->message, "no function matches") ||
           strstr(error->message, "cannot compare") || strstr(error->message, "cannot mix");
}

/* Some places take only a literal, which the stand-in for an argument is not. */
static bool is_syntax_error(const Query *query, const char *sql, const Diagnostic *error) {
    g_auto(SqlTokens) tokens = query_tokens(query, sql);
    unsigned at = 0;
    while (at < tokens.count && tokens.items[at].start < error->sql_offset)
        at++;
    at += sql_is(&tokens, at, "(");
    bool at_stand_in = sql_is(&tokens, at, "smelt_argument") ||
                       sql_is(&tokens, at - 1, "smelt_argument") ||
                       (sql_is(&tokens, at, "cast") && sql_is(&tokens, at + 2, "null"));
    return !at_stand_in && strstr(error->message, "syntax error");
}

/* A name that is no type of DuckDB's and is close to a family's would check nothing, in silence. */
static void check_spelling(Query *query, const Annotation *annotation) {
    if (!annotation->type || find_family(annotation->type))
        return;
    Arena *arena = query->compilation.arena;
    GPtrArray *names = arena_list(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(FAMILIES); i++)
        g_ptr_array_add(names,
                        arena_strndup(arena, FAMILIES[i].names, strcspn(FAMILIES[i].names, " ")));
    const char *nearest = text_nearest(annotation->type, names);
    const char *select = arena_printf(arena, "SELECT NULL::%s", annotation->type);
    g_autoptr(Finding) bound = nearest ? query_bind(query, select, select) : NULL;
    if (bound && bound->outcome == BIND_REFUSED)
        diag_hint(diag_warning(query->claims->diags, annotation->span,
                               "\"%s\" is no known type, so it is not checked", annotation->type),
                  "did you mean \"%c%s\"?", g_ascii_toupper(nearest[0]), nearest + 1);
}

void annotations_examine_function(const Analysis *analysis, const Node *node, Finding *out) {
    if (query_broken_function(analysis, node))
        out->facts.unchecked = "a function that it calls has an error";
    if (!node->function || node->function->is_extern || out->facts.unchecked)
        return;
    Diagnostics *diags = &out->facts.diags;
    g_autoptr(Arena) arena = arena_new();
    Query *query = claims_query(analysis, node, arena, diags);
    LIST_EACH (const Parameter, parameter, node->function->parameters) {
        query->claims->guessed |= !parameter->annotation.span.source;
        check_spelling(query, &parameter->annotation);
    }
    check_spelling(query, &node->function->result);
    query->claims->only_examples = true;
    query->compilation.diags = diags;
    g_autoptr(MappedText) sql = compile_checked(query);
    if (!sql)
        return;
    g_autoptr(Finding) bound = query_bind(query, "query", sql->string->str);
    const Diagnostic *error = diagnostics_first_error(&bound->facts.diags);
    bool typed = !query->claims->guessed;
    if (bound->outcome == BIND_REFUSED && !query_excuse(query, sql->string->str, error) &&
        (is_syntax_error(query, sql->string->str, error) || (typed && is_type_error(error)))) {
        query_blame(query, sql, &bound->facts.diags, diags);
    } else if (typed) {
        query->claims->only_examples = false;
        query->compilation.diags = NULL;
        try_claims(query);
    }
}
