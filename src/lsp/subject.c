/* Finds what the cursor is on: a reference, a table of the query, or a column. */
#include "lsp/request.h"
#include "sql/lexer.h"

static bool holds(const Request *request, Span span) {
    return span.source && span.start <= request->offset && request->offset <= span.end &&
           strcmp(span.source->path, request->path) == 0;
}

static bool is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

static Span word_around(const Source *source, size_t offset) {
    Span word = span_of(source, offset, offset);
    while (word.start > 0 && is_word_byte(source->text[word.start - 1]))
        word.start--;
    while (is_word_byte(source->text[word.end]))
        word.end++;
    return word;
}

/* The quoted name that starts on this line and holds the byte at `offset`, or a SQL_END. */
static SqlToken quoted_name_at(const Source *source, size_t offset) {
    size_t at = offset;
    while (at > 0 && source->text[at - 1] != '\n')
        at--;
    for (SqlToken token = {.kind = SQL_WORD}; token.kind != SQL_END && at <= offset;
         at = token.end) {
        token = sql_next_token(source->text, at, source->length, false);
        if (token.kind == SQL_QUOTED_NAME && token.start <= offset && offset < token.end)
            return token;
    }
    return (SqlToken){.kind = SQL_END};
}

/* The quoted name at `offset`, else the word there. */
static Span name_around(const Source *source, size_t offset) {
    SqlToken name = quoted_name_at(source, offset);
    return name.kind != SQL_END && !name.unterminated ? span_of(source, name.start, name.end)
                                                      : word_around(source, offset);
}

static const char *name_text(Arena *arena, Span name) {
    g_auto(SqlTokens) tokens = sql_tokenize(name.source->text, name.start, name.end, false);
    return sql_name(arena, &tokens, 0);
}

Span subject_word(const Request *request) {
    const Source *source = request->source;
    size_t offset = request->offset;
    char quote = request->project->target->dialect->identifier_quote;
    SqlToken name = quoted_name_at(source, offset ? offset - 1 : 0);
    if (name.kind != SQL_END && source->text[name.start] == quote && name.start < offset &&
        (name.unterminated || offset < name.end))
        return span_of(source, name.start, offset + (source->text[offset] == quote));
    return word_around(source, offset);
}

const char *subject_qualifier(Arena *arena, Span word) {
    if (word.start < 2 || word.source->text[word.start - 1] != '.')
        return NULL;
    return name_text(arena, name_around(word.source, word.start - 2));
}

const ColumnInfo *subject_column_info(const Node *node, const char *name) {
    LIST_EACH (const ColumnInfo, info, node ? node->columns : NULL)
        if (g_ascii_strcasecmp(info->name, name) == 0)
            return info;
    return NULL;
}

const Node *subject_defined(const Request *request) {
    const Node *found = NULL;
    LIST_EACH (const Node, node, analysis_file_nodes(request->analysis, request->path))
        if (node->kind != NODE_DATA_TEST &&
            (!found || analysis_current(request->analysis, node)->span.start <= request->offset))
            found = node;
    LIST_EACH (const Node, node, found ? NULL : request->project->nodes)
        if (g_strcmp0(node->sidecar_path, request->path) == 0)
            return node;
    return found;
}

/* A reference may lie within another, as in the arguments of a call. The innermost is meant. */
static Subject find_reference(const Request *request) {
    Subject subject = {0};
    LIST_EACH (const Node, node, analysis_file_nodes(request->analysis, request->path))
        LIST_EACH (const Reference, reference,
                   analysis_current(request->analysis, node)->references)
            if (holds(request, reference->span) &&
                (!subject.node || span_length(reference->span) < span_length(subject.span)))
                subject = (Subject){.span = reference->span, .node = reference->node};
    return subject;
}

static const Column *find_column(Columns columns, const char *name) {
    int index = columns_find(columns, name);
    return index < 0 ? NULL : &columns.items[index];
}

static Subject find_in_scope(const Request *request, Span word) {
    const char *name = name_text(request->arena, word);
    const char *qualifier = subject_qualifier(request->arena, word);
    Scope scope = scope_at(request->analysis, request->arena, word);
    if (scope.wants_table || word.source->text[word.end] == '.') {
        const ScopeTable *table = scope_find(scope.tables, name);
        if (table)
            return (Subject){.span = word, .node = table->node, .table = table};
    }
    LIST_EACH (const ScopeTable, table, scope.tables) {
        const Column *column = find_column(table->columns, name);
        if (column && (!qualifier || table == scope_find(scope.tables, qualifier)))
            return (Subject){word, table->node, column, table, NO_SPAN};
    }
    return (Subject){0};
}

/* A column that the file's own node gives: an alias, a declaration, or a name in a header. */
static Subject find_own_column(const Request *request, Span word) {
    const Node *node = subject_defined(request);
    const Column *column = node ? find_column(analysis_facts(request->analysis, node)->columns,
                                              name_text(request->arena, word))
                                : NULL;
    return column ? (Subject){.span = word, .node = node, .column = column} : (Subject){0};
}

static bool follows_as(Span word) {
    size_t at = word.start;
    while (at > 0 && g_ascii_isspace(word.source->text[at - 1]))
        at--;
    Span before = word_around(word.source, at);
    return span_length(before) == 2 && g_ascii_strncasecmp(span_text(before), "as", 2) == 0;
}

static Subject find_macro(const Request *request, Span word) {
    const Project *project = request->project;
    Span macro =
        project->frontend->find_macro
            ? project->frontend->find_macro(project, word, subject_qualifier(request->arena, word))
            : NO_SPAN;
    return macro.source ? (Subject){.span = word, .macro = macro} : (Subject){0};
}

Subject subject_at(const Request *request) {
    Subject subject = find_reference(request);
    Span word = name_around(request->source, request->offset);
    if (subject.node || !span_length(word))
        return subject;
    subject = find_macro(request, word);
    if (!subject.span.source && !follows_as(word))
        subject = find_in_scope(request, word);
    return subject.span.source ? subject : find_own_column(request, word);
}
