/* What each `smelt.a.b` in SQL refers to. */
#include "frontend/smelt/loader.h"

/* An extern has no path, so its name alone will do. */
static Node *find(const Project *project, const char *address, bool is_call) {
    Node *node = project_node(project, address);
    if (node && node_is(node, TABLE_KINDS | KIND(NODE_FUNCTION)))
        return node;
    node = is_call ? address_find(project, address, KIND(NODE_FUNCTION), NO_SPAN, NULL) : NULL;
    return node && node->function && node->function->is_extern ? node : NULL;
}

static bool is_meta_function(const char *address) {
    return g_regex_match_simple(
        "^(config\\..*|columns_of|as_struct|(models|sources)\\.(all|with_tag))$", address, 0, 0);
}

static void report_unknown(const Project *project, const char *address, bool is_call, Span span,
                           Diagnostics *diags) {
    Diagnostic *error = diag_error(diags, span, "unknown %s \"smelt.%s\"",
                                   is_call ? "function" : "reference", address);
    if (g_str_equal(address, "ref") || g_str_equal(address, "source"))
        diag_hint(error, "refer to a table by its address, as in smelt.staging.orders");
    else if (is_call && is_meta_function(address))
        diag_hint(error, NO_META_LANGUAGE);
    else if (diagnostics_want_suggestions(diags)) {
        /* A name with dashes is cut short at the first, unless it is quoted. */
        const char *rest = span.source->text + span.end;
        g_autofree char *meant =
            g_strdup_printf("%s%.*s", address,
                            (int)strspn(rest, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-."), rest);
        address_suggest(project, error, meant, is_call ? KIND(NODE_FUNCTION) : TABLE_KINDS);
    }
}

Node *reference_resolve(const Project *project, const Source *source, const SqlTokens *tokens,
                        SqlRange reference, Diagnostics *diags) {
    Span span = sql_span(source, tokens, reference);
    g_autoptr(GString) address = g_string_sized_new(64);
    sql_append_address(address, tokens, reference);
    bool is_call = sql_is(tokens, reference.to, "(");
    Node *node = find(project, address->str, is_call);
    if (!address->len)
        diag_error(diags, span, "an address must follow \"smelt.\"");
    else if (!node)
        report_unknown(project, address->str, is_call, span, diags);
    else if (node->kind == NODE_FUNCTION && !is_call)
        diag_error(diags, span, "\"smelt.%s\" is a function, so it needs brackets", address->str);
    /* Elsewhere a bracket may follow a table: INSERT INTO smelt.log (id), INDEX ON smelt.t (id). */
    else if (node->kind != NODE_FUNCTION && is_call &&
             sql_is_any(tokens, reference.from - 1, "from join select"))
        diag_error(diags, span, "\"smelt.%s\" is a %s, not a function", address->str,
                   node_kind_name(node->kind));
    else
        return node;
    return NULL;
}

void references_collect(Project *project, Node *node, Span sql, Span origin, Diagnostics *diags) {
    const Dialect *dialect = (node ? node->target : project->target)->dialect;
    if (node && node->function) /* defaults can hold references too */
        sql.start = node->function->signature.start;
    g_auto(SqlTokens) tokens =
        sql_tokenize(sql.source->text, sql.start, sql.end, dialect->backslash_escapes);
    for (unsigned i = 0; i < tokens.count; i++) {
        SqlRange reference = {i, sql_reference_end(&tokens, i)};
        Node *found =
            reference.to ? reference_resolve(project, sql.source, &tokens, reference, diags) : NULL;
        if (found && found->function)
            g_free(function_match(found, sql.source, &tokens, reference, diags));
        if (found && node)
            project_add_reference(
                project, node, found,
                sql.source == origin.source ? sql_span(sql.source, &tokens, reference) : origin);
    }
}
