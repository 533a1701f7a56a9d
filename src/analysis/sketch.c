/* Puts stand-ins and blanks in the holes of a file's SQL. */
#include "analysis/sketch.h"

/* What is not SQL. */
static const char HOLE[] = "(?s)\\{#(?:(?!\\{#).)*?#\\}"       /* a template's comment */
                           "|\\{[{%](?:(?!\\{[{%]).)*?[%}]\\}" /* a tag */
                           "|\\{[{%#][^\n]*"                   /* either, half typed */
                           "|\\bsmelt(?:\\.(?:[\\w\\x80-\\xff]++|\"[^\"]*+\"))++";

static const Node *table_within(const Node *node, Span hole) {
    LIST_EACH (const Reference, reference, node->references)
        if (reference->span.source == hole.source && reference->span.start >= hole.start &&
            reference->span.start < hole.end && reference->node->kind != NODE_FUNCTION)
            return reference->node;
    return NULL;
}

static void fill_hole(Query *query, Span hole, MappedText *out) {
    const char *text = span_text(hole);
    bool is_statement = text[0] == '{' && text[1] != '{';
    const Node *table = is_statement ? NULL : table_within(query->compilation.node, hole);
    if (table)
        mapped_text_add(out, compilation_reference(&query->compilation, table), -1, hole);
    else if (text[0] == '{')
        mapped_text_add(out, " ", -1, hole);
    else
        mapped_text_copy(out, hole);
}

MappedText *sketch_node(Query *query) {
    Span body = query->compilation.node->body;
    MappedText *out = mapped_text_new();
    g_autoptr(GRegex) holes = g_regex_new(HOLE, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(holes, body.source->text, (gssize)body.end, (int)body.start, 0, &match,
                       NULL);
    size_t copied = body.start;
    for (int start, end; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        mapped_text_copy(out, span_of(body.source, copied, (size_t)start));
        copied = (size_t)end;
        fill_hole(query, span_of(body.source, (size_t)start, copied), out);
    }
    mapped_text_copy(out, span_of(body.source, copied, body.end));
    return out;
}
