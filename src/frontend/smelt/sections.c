/* To SQL, the lines that open and close frontmatter are comments, so the lexer finds them and
 * passes over look-alikes in strings and block comments. */
#include "frontend/smelt/sections.h"

#include "sql/lexer.h"

#include <string.h>

#define FENCE "---"

static Span trimmed(Span span) {
    while (span.start < span.end && g_ascii_isspace(span.source->text[span.start]))
        span.start++;
    while (span.start < span.end && g_ascii_isspace(span.source->text[span.end - 1]))
        span.end--;
    return span;
}

static bool take_prefix(Span *span, const char *prefix) {
    size_t length = strlen(prefix);
    if (span_length(*span) < length || g_ascii_strncasecmp(span_text(*span), prefix, length) != 0)
        return false;
    *span = trimmed(span_of(span->source, span->start + length, span->end));
    return true;
}

/* The rest of the line from `at`. */
static Span line_at(Span text, size_t at) {
    size_t end = at + strcspn(text.source->text + at, "\r\n");
    return span_of(text.source, at, MIN(end, text.end));
}

static bool is_fence(Span line) {
    return take_prefix(&line, FENCE) && !span_length(line);
}

/* The NAME of a `--- name: NAME ---` line, or NO_SPAN. */
static Span header_name(Span line) {
    if (!take_prefix(&line, FENCE) || !take_prefix(&line, "name:") ||
        span_length(line) <= strlen(FENCE))
        return NO_SPAN;
    Span name = span_of(line.source, line.start, line.end - strlen(FENCE));
    return is_fence(span_of(line.source, name.end, line.end)) ? trimmed(name) : NO_SPAN;
}

static SqlToken token_at(Span text, size_t at, bool backslash_escapes) {
    return sql_next_token(text.source->text, at, text.end, backslash_escapes);
}

/* A line of dashes may also be a ruler above a comment or a query. */
static bool yaml_follows(Span text, size_t at) {
    static const char *const sql_openings[] = {"select", "with",    "from", "values",
                                               "pivot",  "unpivot", "smelt"};
    SqlToken token = token_at(text, at, false);
    Span line = line_at(text, token.start);
    if (token.kind == SQL_END || token.kind == SQL_COMMENT || *span_text(line) == '(')
        return is_fence(line);
    for (size_t i = 0; i < G_N_ELEMENTS(sql_openings); i++)
        if (token.end - token.start == strlen(sql_openings[i]) &&
            take_prefix(&line, sql_openings[i]))
            return false;
    return true;
}

/* Takes the YAML that follows the line `opening` off the front of the section's SQL. */
static void cut_yaml(Section *section, Span opening, Diagnostics *diags) {
    Span text = section->sql;
    for (size_t at = opening.end + 1; at < text.end; at = line_at(text, at).end + 1) {
        Span line = line_at(text, at);
        if (is_fence(line) || header_name(line).source) {
            section->yaml = span_of(text.source, opening.end, line.start);
            section->sql.start = is_fence(line) ? line.end : line.start;
            return;
        }
    }
    diag_hint(diag_error(diags, opening, "the frontmatter never closes"),
              "end it with a line of three dashes");
    section->sql.start = text.end;
}

Section section_open(Span rest, Diagnostics *diags) {
    Section section = {.sql = rest};
    for (SqlToken token = token_at(rest, rest.start, false); token.kind == SQL_COMMENT;
         token = token_at(rest, token.end, false)) {
        Span line = span_of(rest.source, token.start, token.end);
        section.name = header_name(line);
        if (section.name.source)
            section.sql.start = line.end;
        bool has_yaml = (section.name.source || is_fence(line)) && yaml_follows(rest, line.end);
        if (has_yaml)
            cut_yaml(&section, line, diags);
        if (has_yaml || section.name.source)
            break;
    }
    return section;
}

/* Whether the comment opens frontmatter above a declaration, which needs no `name:` line. */
static bool opens_declaration(Span sql, Span comment) {
    if (!is_fence(comment) || !yaml_follows(sql, comment.end))
        return false;
    Span below = trimmed(section_open(span_of(sql.source, comment.start, sql.end), NULL).sql);
    return take_prefix(&below, "smelt.define ") || take_prefix(&below, "smelt.extern ") ||
           take_prefix(&below, "smelt.test ") || take_prefix(&below, "smelt.check ");
}

static size_t next_header(Span sql, bool backslash_escapes) {
    if (!memmem(span_text(sql), span_length(sql), FENCE, strlen(FENCE)))
        return sql.end;
    for (SqlToken token = token_at(sql, sql.start, backslash_escapes); token.kind != SQL_END;
         token = token_at(sql, token.end, backslash_escapes)) {
        Span line = span_of(sql.source, token.start, token.end);
        if (token.kind == SQL_COMMENT && (header_name(line).source || opens_declaration(sql, line)))
            return token.start;
    }
    return sql.end;
}

Span section_close(Section *section, bool backslash_escapes) {
    Span rest = section->sql;
    rest.start = section->sql.end = next_header(rest, backslash_escapes);
    section->sql = trimmed(section->sql);
    return rest;
}
