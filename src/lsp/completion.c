/* Completes the names of nodes where a reference is being written, and elsewhere columns. */
#include "lsp/position.h"
#include "lsp/request.h"
#include "sql/syntax.h"

enum {
    /* Of more nodes than this only a sample is sent, and the editor asks again as typing goes on.
     */
    WHOLE_LIST_LIMIT = 100,
    SAMPLE_SIZE = 25,
    /* How far back a reference that is being written may start. */
    LOOK_BACK_BYTES = 400,
};

/* The protocol's CompletionItemKind. */
enum { ITEM_FUNCTION = 3, ITEM_FIELD = 5, ITEM_CLASS = 7, ITEM_MODULE = 9 };

#define TABLE_KINDS (KIND(NODE_SEED) | KIND(NODE_MODEL) | KIND(NODE_SNAPSHOT))

typedef enum { NAME_ADDRESS, NAME_WHOLE, NAME_BEFORE_DOT, NAME_AFTER_DOT } NameForm;

/* The ways of writing a reference, as the text before the cursor. The group `typed` is what an item
 * replaces, and `within` is the part of the name that is already given. */
static const struct {
    const char *pattern;
    NodeKinds kinds;
    NameForm form;
} REFERENCE_STARTS[] = {
    {"(?<![\\w.])smelt\\.(?<typed>(?:\\w|\\.|\"[^\"\\n]*\")*(?:\"[^\"\\n]*)?)\\z",
     TABLE_KINDS | KIND(NODE_SOURCE) | KIND(NODE_FUNCTION), NAME_ADDRESS},
    {"\\bref\\(\\s*(?:['\"]\\w+['\"]\\s*,\\s*)?['\"](?<typed>[\\w.-]*)\\z", TABLE_KINDS,
     NAME_WHOLE},
    {"\\bsource\\(\\s*['\"](?<typed>[\\w-]*)\\z", KIND(NODE_SOURCE), NAME_BEFORE_DOT},
    {"\\bsource\\(\\s*['\"](?<within>[\\w-]+)['\"]\\s*,\\s*['\"](?<typed>[\\w.-]*)\\z",
     KIND(NODE_SOURCE), NAME_AFTER_DOT},
};

typedef struct {
    const Request *request;
    json_t *items;
    json_t *range;      /* what an item replaces */
    GHashTable *labels; /* so far */
    bool cut;
    bool in_quotes; /* the range starts with a quote */
} List;

static void add_item(List *list, const char *label, const char *text, int kind,
                     const char *detail) {
    if (!g_hash_table_add(list->labels, (char *)label))
        return;
    json_array_append_new(list->items, json_pack("{s:o, s:o*, s:i, s:s*, s:{s:O, s:o}}", "label",
                                                 json_text(label), "filterText",
                                                 list->in_quotes ? json_text(text) : NULL, "kind",
                                                 kind, "detail", detail, "textEdit", "range",
                                                 list->range, "newText", json_text(text)));
}

/* The part of a node's name that a reference of this form spells, or NULL if it has none. */
static const char *name_part(Arena *arena, const char *name, NameForm form, const char *within) {
    if (form == NAME_BEFORE_DOT)
        return arena_strndup(arena, name, strcspn(name, "."));
    if (form != NAME_AFTER_DOT)
        return name;
    bool is_within = g_str_has_prefix(name, within) && name[strlen(within)] == '.';
    return is_within ? name + strlen(within) + 1 : NULL;
}

static void add_node(List *list, const Node *node, NameForm form, const char *within) {
    Arena *arena = list->request->arena;
    const char *label = name_part(arena, node->name, form, within);
    if (form == NAME_ADDRESS) {
        GString *address = g_string_new(NULL);
        sql_append_segments(address, node->fqn);
        label = arena_take(arena, g_string_free(address, FALSE));
    }
    int kind = form == NAME_BEFORE_DOT       ? ITEM_MODULE
               : node->kind == NODE_FUNCTION ? ITEM_FUNCTION
                                             : ITEM_CLASS;
    add_item(list, label, label, kind, node_kind_name(node->kind));
}

/* Names that start with what is typed come first, then those that hold it. */
static void add_nodes(List *list, NodeKinds kinds, NameForm form, const char *typed,
                      const char *within) {
    const Request *request = list->request;
    const Node *self = subject_defined(request);
    GPtrArray *leading = arena_list(request->arena), *holding = arena_list(request->arena);
    GHashTable *seen = arena_string_map(request->arena);
    LIST_EACH (Node, node, request->project->nodes) {
        if (leading->len > WHOLE_LIST_LIMIT)
            break;
        const char *part = node_is(node, kinds) && node != self
                               ? name_part(request->arena, node->name, form, within)
                               : NULL;
        const char *found = part ? strcasestr(part, typed) : NULL;
        if (found && (form != NAME_BEFORE_DOT || g_hash_table_add(seen, (char *)part)))
            g_ptr_array_add(found == part ? leading : holding, node);
    }
    g_ptr_array_extend(leading, holding, NULL, NULL);
    list->cut = leading->len > WHOLE_LIST_LIMIT;
    for (unsigned i = 0; i < (list->cut ? SAMPLE_SIZE : leading->len); i++)
        add_node(list, leading->pdata[i], form, within);
}

/* Completes a reference, if the cursor is in one. */
static bool complete_reference(List *list) {
    const Request *request = list->request;
    const char *text = request->source->text;
    const char *start = text + request->offset;
    while (start > text && text + request->offset - start < LOOK_BACK_BYTES)
        start = g_utf8_prev_char(start);
    for (size_t i = 0; i < G_N_ELEMENTS(REFERENCE_STARTS); i++) {
        g_autoptr(GRegex) regex = g_regex_new(REFERENCE_STARTS[i].pattern, 0, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(regex, start, text + request->offset - start, 0, 0, &match, NULL))
            continue;
        g_autofree char *typed = g_match_info_fetch_named(match, "typed");
        g_autofree char *within = g_match_info_fetch_named(match, "within");
        list->range = range_of_span(
            span_of(request->source, request->offset - strlen(typed), request->offset));
        g_auto(GStrv) unquoted = g_strsplit(typed, "\"", -1);
        g_autofree char *wanted = g_strjoinv("", unquoted);
        add_nodes(list, REFERENCE_STARTS[i].kinds, REFERENCE_STARTS[i].form, wanted, within);
        return true;
    }
    return false;
}

/* A name is `exact` if it was not written in SQL, and so has not been folded by the engine. */
static void add_name(List *list, const char *name, bool exact, int kind, const char *detail) {
    const Request *request = list->request;
    const Dialect *dialect = request->project->target->dialect;
    bool bare = !list->in_quotes && sql_is_plain_name(name) && !sql_is_reserved(name) &&
                !(exact && dialect->folds_to_lower && strpbrk(name, G_CSET_A_2_Z));
    add_item(list, name, bare ? name : dialect_identifier(dialect, request->arena, name), kind,
             detail);
}

static void add_columns(List *list, const ScopeTable *table) {
    for (unsigned i = 0; i < table->columns.count; i++) {
        const Column *column = &table->columns.items[i];
        bool typed = column->type.kind != TYPE_UNKNOWN;
        add_name(list, column->name, table->node && table->node->kind == NODE_SEED, ITEM_FIELD,
                 typed ? column_type_text(list->request->arena, column) : NULL);
    }
}

static void complete_in_scope(List *list) {
    const Request *request = list->request;
    Span word = subject_word(request);
    list->in_quotes = span_length(word) &&
                      *span_text(word) == request->project->target->dialect->identifier_quote;
    list->range =
        range_of_span(list->in_quotes ? word : span_of(word.source, word.start, request->offset));
    Scope scope = scope_at(request->analysis, request->arena, word);
    const char *qualifier = subject_qualifier(request->arena, word);
    LIST_EACH (const char, cte, scope.wants_table ? scope.ctes : NULL)
        add_name(list, cte, false, ITEM_CLASS, "CTE");
    LIST_EACH (const ScopeTable, table, scope.wants_table ? NULL : scope.tables)
        if (!qualifier || table == scope_find(scope.tables, qualifier))
            add_columns(list, table);
    if (!qualifier)
        add_columns(list, &(ScopeTable){.columns = scope.outputs});
}

json_t *answer_completion(Request *request) {
    List list = {request, json_array(), .labels = arena_string_map(request->arena)};
    if (!complete_reference(&list))
        complete_in_scope(&list);
    json_decref(list.range);
    return json_pack("{s:b, s:o}", "isIncomplete", list.cut, "items", list.items);
}
