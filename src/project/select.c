/* The grammar of selectors:
 *   union        = intersection (" " intersection)*
 *   intersection = term ("," term)*
 *   term         = "@" criterion | [[depth] "+"] criterion ["+" [depth]]
 * Spaces and commas between double quotes belong to the criterion. */
#include "project/select.h"

#include "base/text.h"
#include "project/select_method.h"
#include "project/unit_test.h"

#include <string.h>

const char *const INDIRECT_SELECTION_NAMES[] = {"eager", "buildable", "cautious", "empty", NULL};

/* How firmly a node is selected. A union takes the greater and an intersection the lesser. */
enum { OUT, BY_A_PARENT, IN };

typedef struct {
    const Project *project;
    unsigned count;
    IndirectSelection indirect;
    Diagnostics *diags;
} Selecting;

typedef struct {
    const char *criterion;
    unsigned ancestors, descendants; /* steps in each direction */
    bool whole_descendants;          /* "@": also all that the descendants need */
} Term;

/* In graph order one pass settles every distance. */
static void extend(const Project *project, bool *marks, unsigned depth, bool down) {
    unsigned count = depth ? project->order->len : 0;
    /* The steps that may be taken from a node, plus one; 0 where it has not been reached. */
    g_autofree uint64_t *reach = g_new0(uint64_t, count);
    for (unsigned i = 0; i < count; i++) {
        const Node *node = project->order->pdata[down ? i : count - 1 - i];
        uint64_t own = marks[node->index] ? depth + UINT64_C(1) : reach[node->index];
        if (!own)
            continue;
        marks[node->index] = true;
        LIST_EACH (Node, next, down ? node->children : node->parents)
            reach[next->index] = MAX(reach[next->index], own - 1);
    }
}

void select_descendants(const Project *project, bool *marks, unsigned depth) {
    extend(project, marks, depth, true);
}

void select_ancestors(const Project *project, bool *marks, unsigned depth) {
    extend(project, marks, depth, false);
}

static unsigned parse_depth(const char *digits) {
    return g_ascii_isdigit(*digits) ? (unsigned)MIN(g_ascii_strtoull(digits, NULL, 10), UINT_MAX)
                                    : UINT_MAX;
}

/* Cuts `text` short before a trailing operator, and takes its quotes out. */
static Term parse_term(char *text) {
    Term term = {.criterion = text};
    size_t digits = strspn(text, G_CSET_DIGITS);
    if (*text == '@')
        term = (Term){text + 1, .descendants = UINT_MAX, .whole_descendants = true};
    else if (text[digits] == '+' && text[digits + 1])
        term = (Term){text + digits + 1, .ancestors = parse_depth(text)};
    char *plus = strrchr(term.criterion, '+');
    if (plus && !plus[1 + strspn(plus + 1, G_CSET_DIGITS)]) {
        term.descendants = parse_depth(plus + 1);
        *plus = '\0';
    }
    char *kept = text + (term.criterion - text);
    for (const char *at = term.criterion; (*kept = *at); at++)
        kept += *at != '"';
    return term;
}

/* The parts of `text` between `separators` that stand outside quotes. */
static GPtrArray *split(const char *text, const char *separators) {
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    bool quoted = false;
    for (const char *at = text; *text; at++) {
        quoted ^= *at == '"';
        if (*at && (quoted || !strchr(separators, *at)))
            continue;
        if (at > text)
            g_ptr_array_add(parts, g_strndup(text, at - text));
        text = at + (*at != '\0');
    }
    return parts;
}

/* Whether all of `text` is one term, as when the shell has taken the quotes off `Q1 plan`. */
static bool is_spaced_name(const Selecting *selecting, const char *text) {
    g_autofree char *copy = g_strdup(text);
    g_autofree bool *marks = g_new0(bool, selecting->count + 1);
    return strchr(text, ' ') && !strpbrk(text, "*?[") &&
           select_method_match(selecting->project, parse_term(copy).criterion, ALL_KINDS, marks,
                               NULL) &&
           memchr(marks, true, selecting->count);
}

static void apply_operators(const Selecting *selecting, Term term, bool *marks) {
    g_autofree bool *above = g_memdup2(marks, selecting->count);
    select_ancestors(selecting->project, above, term.ancestors);
    select_descendants(selecting->project, marks, term.descendants);
    select_ancestors(selecting->project, marks, term.whole_descendants ? UINT_MAX : 0);
    for (unsigned i = 0; i < selecting->count; i++)
        marks[i] |= above[i];
}

static bool tests_a_marked_node(const Node *node, const bool *marks) {
    if (node->unit_test && node->unit_test->model)
        return marks[node->unit_test->model->index];
    LIST_EACH (Node, parent, node_is(node, TEST_KINDS) ? node->parents : NULL)
        if (marks[parent->index])
            return true;
    return false;
}

/* Lowers `levels` to what the term selects. */
static bool intersect_term(const Selecting *selecting, char *text, uint8_t *levels) {
    const Project *project = selecting->project;
    Term term = parse_term(text);
    g_autofree bool *marks = g_new0(bool, selecting->count + 1);
    if (!select_method_match(project, term.criterion, ALL_KINDS, marks, selecting->diags))
        return false;
    if (!memchr(marks, true, selecting->count)) {
        bool strict = project->conventions.strict_selection;
        select_method_report_none(project, term.criterion, ALL_KINDS,
                                  strict ? SEVERITY_ERROR : SEVERITY_WARNING, selecting->diags);
        if (strict)
            return false;
    }
    apply_operators(selecting, term, marks);
    uint8_t test_level = selecting->indirect == INDIRECT_EAGER   ? IN
                         : selecting->indirect == INDIRECT_EMPTY ? OUT
                                                                 : BY_A_PARENT;
    LIST_EACH (Node, node, project->nodes) {
        uint8_t level = marks[node->index]                 ? IN
                        : tests_a_marked_node(node, marks) ? test_level
                                                           : OUT;
        levels[node->index] = MIN(levels[node->index], level);
    }
    return true;
}

/* The level of each node, which the caller frees; or NULL. */
static uint8_t *select_union(const Selecting *selecting, const char *text) {
    g_autofree uint8_t *levels = g_new0(uint8_t, selecting->count + 1);
    g_autofree uint8_t *part = g_new(uint8_t, selecting->count + 1);
    g_autoptr(GPtrArray) intersections =
        split(text, is_spaced_name(selecting, text) ? "" : " \t\r\n");
    LIST_EACH (const char, intersection, intersections) {
        g_autoptr(GPtrArray) terms = split(intersection, ",");
        memset(part, terms->len ? IN : OUT, selecting->count);
        LIST_EACH (char, term, terms)
            if (!intersect_term(selecting, term, part))
                return NULL;
        for (unsigned i = 0; i < selecting->count; i++)
            levels[i] = MAX(levels[i], part[i]);
    }
    return g_steal_pointer(&levels);
}

/* Takes in the tests whose parents are all selected or, for "buildable", above the selection. */
static void settle_tests(const Selecting *selecting, uint8_t *levels) {
    bool buildable = selecting->indirect == INDIRECT_BUILDABLE;
    g_autofree bool *at_hand = g_new(bool, selecting->count);
    LIST_EACH (Node, node, selecting->project->nodes)
        at_hand[node->index] =
            levels[node->index] == IN || (buildable && node->kind == NODE_SOURCE);
    select_ancestors(selecting->project, at_hand, buildable ? UINT_MAX : 0);
    LIST_EACH (Node, node, selecting->project->nodes) {
        if (levels[node->index] != BY_A_PARENT)
            continue;
        levels[node->index] = IN;
        LIST_EACH (Node, parent, node->parents)
            if (!at_hand[parent->index])
                levels[node->index] = OUT;
    }
}

GPtrArray *select_nodes(const Project *project, const Selector *selector, Diagnostics *diags) {
    Selecting including = {project, project->nodes->len, selector->indirect, diags};
    Selecting excluding = {project, project->nodes->len, INDIRECT_EAGER, diags};
    g_autofree uint8_t *included =
        selector->select ? select_union(&including, selector->select) : NULL;
    g_autofree uint8_t *excluded =
        select_union(&excluding, selector->exclude ? selector->exclude : "");
    if ((selector->select && !included) || !excluded)
        return NULL;
    if (included)
        settle_tests(&including, included);
    GPtrArray *nodes = g_ptr_array_new();
    LIST_EACH (Node, node, project->order)
        if (node_is(node, selector->kinds) && (!included || included[node->index]) &&
            !excluded[node->index])
            g_ptr_array_add(nodes, node);
    return nodes;
}

Node *select_one(const Project *project, const char *name, NodeKinds kinds, Diagnostics *diags) {
    g_autofree bool *marks = g_new0(bool, project->nodes->len + 1);
    if (!select_method_match(project, name, kinds, marks, diags))
        return NULL;
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    LIST_EACH (Node, node, project->nodes) {
        bool named = node_is(node, kinds) && strcmp(node->name, name) == 0;
        if (named && node->kind == NODE_SOURCE)
            return node;
        if (marks[node->index])
            g_ptr_array_add(ids, (char *)node->id);
    }
    if (ids->len == 1)
        return project_node(project, ids->pdata[0]);
    g_autofree char *all = text_join(ids, ", ");
    if (ids->len)
        diag_hint(diag_error(diags, NO_SPAN, "\"%s\" is ambiguous", name), "it matches: %s", all);
    else
        select_method_report_none(project, name, kinds, SEVERITY_ERROR, diags);
    return NULL;
}
