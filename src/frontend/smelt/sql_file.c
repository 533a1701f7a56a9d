/* Makes nodes of a SQL file by what it holds: models, functions and tests. */
#include "frontend/smelt/loader.h"
#include "frontend/smelt/sections.h"

/* What frontmatter may hold above declarations alone. */
static const char *const DECLARATION_KEYS[] = {UNIT_TEST_KEYS, "severity", NULL};

/* One section being read. */
typedef struct {
    Loader *loader;
    Place place;
    const Source *source;
    Span origin;
    const Yaml *frontmatter;
    bool backslash_escapes;
} Reader;

static Entry *add(Reader *reader, NodeKind kind, const char *name, Span span) {
    Entry *entry = loader_add(reader->loader, kind, reader->place, name,
                              reader->origin.source ? reader->origin : span);
    if (entry)
        entry->settings = reader->frontmatter;
    return entry;
}

/* smelt.test NAME AS (query) { PASSING name AS (rows) } EXPECT (rows)
 * smelt.check NAME AS (query) */
static bool read_test(Reader *reader, const SqlTokens *tokens, unsigned *at) {
    NodeKind kind = sql_is(tokens, *at - 1, "check") ? NODE_DATA_TEST : NODE_UNIT_TEST;
    unsigned name = *at, open = name + 2;
    Span span = sql_span(reader->source, tokens, (SqlRange){name, name + 1});
    if (!sql_is(tokens, name + 1, "as") || !sql_is(tokens, open, "("))
        return diag_fail(reader->loader->diags, span,
                         "expected AS and a query in brackets after the test's name");
    SqlRange clauses = {sql_skip(tokens, open), sql_skip(tokens, open)};
    while (kind == NODE_UNIT_TEST && sql_is_any(tokens, clauses.to, "passing expect ,")) {
        while (clauses.to < tokens->count && !sql_is(tokens, clauses.to, "("))
            clauses.to++;
        clauses.to = sql_skip(tokens, clauses.to);
    }
    *at = clauses.to;
    Entry *entry = add(reader, kind, sql_name(reader->loader->arena, tokens, name), span);
    if (entry) {
        SqlRange body = {open + 1, sql_token(tokens, open)->closer};
        entry->node->body = sql_span(reader->source, tokens, body);
        entry->tokens = tokens;
        entry->clauses = clauses;
    }
    return true;
}

static bool read_function(Reader *reader, const SqlTokens *tokens, unsigned *at) {
    Entry *entry = add(reader, NODE_FUNCTION, sql_name(reader->loader->arena, tokens, *at),
                       sql_span(reader->source, tokens, (SqlRange){*at, *at + 1}));
    Function *function = function_parse(reader->loader, reader->source, tokens, at);
    if (entry && function) {
        entry->node->function = function;
        if (!function->is_extern)
            entry->node->body = sql_span(reader->source, tokens, function->body);
    }
    return function;
}

static bool starts_declaration(const SqlTokens *tokens, unsigned at) {
    return sql_reference_end(tokens, at) == at + 3 &&
           sql_is_any(tokens, at + 2, "check define extern test") && sql_is_name(tokens, at + 3) &&
           !sql_token(tokens, at)->starts_table;
}

static unsigned next_declaration(const SqlTokens *tokens, unsigned at) {
    while (at < tokens->count && !starts_declaration(tokens, at))
        at = sql_skip(tokens, at);
    return at;
}

/* Adds the declarations in `sql` and returns the query that is left, which may be empty. */
static Span read_declarations(Reader *reader, Span sql) {
    Arena *arena = reader->loader->arena;
    SqlTokens *tokens = arena_create(arena, SqlTokens);
    *tokens = sql_tokenize(sql.source->text, sql.start, sql.end, reader->backslash_escapes);
    arena_adopt(arena, tokens, (GDestroyNotify)sql_tokens_clear);
    sql_mark_tables(tokens);

    if (next_declaration(tokens, 0) == tokens->count)
        return sql;
    sql_mark_variables(tokens);
    SqlRange query = {0};
    for (unsigned at = 0; at < tokens->count;) {
        if (sql_is(tokens, at, ";")) {
            at++;
        } else if (starts_declaration(tokens, at)) {
            at += 3;
            if (!(sql_is_any(tokens, at - 1, "check test") ? read_test
                                                           : read_function)(reader, tokens, &at))
                at = next_declaration(tokens, at);
        } else {
            SqlRange found = {at, next_declaration(tokens, at)};
            if (!query.to && (sql_starts_query(tokens, at) || sql_is(tokens, at, "(")))
                query = found;
            else
                diag_error(reader->loader->diags,
                           sql_span(sql.source, tokens, (SqlRange){at, at + 1}),
                           "expected smelt.define, smelt.extern, smelt.test or smelt.check here");
            at = found.to;
        }
    }
    return sql_span(sql.source, tokens, query);
}

/* Spares plain models, which are most, a pass of the lexer. */
static bool may_declare(Span sql) {
    static const char *const words[] = {"smelt.define", "smelt.extern", "smelt.test",
                                        "smelt.check"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (memmem(span_text(sql), span_length(sql), words[i], strlen(words[i])))
            return true;
    return false;
}

static bool holds_sql(Span sql) {
    SqlToken token = {.kind = SQL_COMMENT, .end = sql.start};
    while (token.kind == SQL_COMMENT && !token.unterminated)
        token = sql_next_token(sql.source->text, token.end, sql.end, false);
    return token.kind != SQL_END;
}

/* A section whose frontmatter is not sound still gets a node, so that its readers have no error. */
static void read_section(Reader *reader, Section section, bool is_sound) {
    Loader *loader = reader->loader;
    Span query = may_declare(section.sql) ? read_declarations(reader, section.sql) : section.sql;
    bool has_query = holds_sql(query);
    if (!has_query && holds_sql(section.sql)) {
        config_check_keys(reader->frontmatter, DECLARATION_KEYS,
                          "append_only backends deterministic idempotent joins provenance",
                          loader->diags);
        return;
    }

    Span span = span_of(query.source, query.start, query.start);
    const char *name = reader->place.stem;
    if (section.name.source) {
        span = section.name;
        name = arena_strndup(loader->arena, span_text(span), span_length(span));
    } else if (!has_query && reader->frontmatter) {
        span =
            span_of(span.source, reader->frontmatter->span.start, reader->frontmatter->span.start);
    } else if (!has_query && is_sound) {
        diag_warning(loader->diags, span, "the file has no SQL, so it defines nothing");
        return;
    }
    const char *kind = yaml_string(yaml_get(reader->frontmatter, "materialization"), "", NULL);
    bool is_test = g_str_equal(kind, "test");
    Entry *entry = add(reader, is_test ? NODE_UNIT_TEST : NODE_MODEL, name, span);
    if (entry && has_query)
        entry->node->body = query;
    else if (entry && !is_test && is_sound)
        diag_error(&entry->node->problems, span, "the model \"%s\" has no SQL", entry->node->name);
}

void sql_file_read(Loader *loader, Place place, Span text, Span origin) {
    Reader reader = {loader, place, text.source, origin, NULL, false};
    do {
        g_auto(Diagnostics) found = {0};
        Section section = section_open(text, &found);
        const Yaml *yaml = section.yaml.source
                               ? yaml_parse(loader->arena, section.yaml, YAML_UNIQUE_KEYS, &found)
                               : NULL;
        reader.frontmatter = yaml_expect(yaml, YAML_MAP, &found) ? yaml : NULL;
        reader.backslash_escapes = targets_backslash_escapes(loader, yaml_get(yaml, "target"));
        text = section_close(&section, reader.backslash_escapes);
        bool is_sound = !found.errors;
        diagnostics_move(loader->diags, &found);
        read_section(&reader, section, is_sound);
    } while (span_length(text));
}
