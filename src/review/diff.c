/* Finds the two versions of each seed, and what depends on it. */
#include "review/diff.h"

#include "base/interrupt.h"
#include "project/data_test.h"
#include "project/select.h"
#include "review/compare.h"
#include "review/past.h"
#include "run/connections.h"

typedef struct {
    const Project *project;
    const DiffOptions *options;
    Arena *arena;             /* the result's */
    const Project *past;      /* what the seeds are compared with: this, */
    Connections *connections; /* or these */
} Review;

const char *change_kind_name(ChangeKind kind) {
    static const char *const names[] = {
        [CHANGE_SEED_ADDED] = "seed added",          [CHANGE_SEED_REMOVED] = "seed removed",
        [CHANGE_COLUMN_ADDED] = "column added",      [CHANGE_COLUMN_REMOVED] = "column removed",
        [CHANGE_COLUMN_RENAMED] = "column renamed",  [CHANGE_COLUMN_TYPE] = "type changed",
        [CHANGE_COLUMN_ORDER] = "columns reordered", [CHANGE_ROW_ADDED] = "row added",
        [CHANGE_ROW_REMOVED] = "row removed",        [CHANGE_CELL] = "cell changed",
        [CHANGE_ROW_ORDER] = "rows reordered",
    };
    return names[kind];
}

static GPtrArray *unique_columns(const Node *seed, Arena *arena) {
    GPtrArray *names = arena_list(arena);
    LIST_EACH (const Node, child, seed->children) {
        const DataTest *test = child->data_test;
        if (test && test->kind == TEST_UNIQUE && test->subject == seed && test->column_name &&
            !test->where)
            g_ptr_array_add(names, (char *)test->column_name);
    }
    return names;
}

static GPtrArray *downstream_models(const Project *project, const Node *seed, Arena *arena) {
    g_autofree bool *below = g_new0(bool, project->nodes->len);
    below[seed->index] = true;
    select_descendants(project, below, UINT_MAX);
    GPtrArray *models = arena_list(arena);
    LIST_EACH (Node, node, project->order)
        if (below[node->index] && node_is(node, KIND(NODE_MODEL) | KIND(NODE_SNAPSHOT)))
            g_ptr_array_add(models, node);
    return models;
}

/* These two leave `out` without columns where there is no old version. */
static bool old_table(const Review *review, Session *session, const Node *seed, Arena *arena,
                      Version *out, Diagnostics *diags) {
    CatalogEntry entry;
    return connections_lookup(review->connections, session, seed->relation, &entry, diags) &&
           (entry.kind == RELATION_NONE ||
            version_of_table(session, seed->relation, arena, out, diags));
}

/* The old file is read by its own settings, or by today's if the old project does not load. */
static bool old_file(const Review *review, const Node *seed, Arena *arena, Version *out,
                     Diagnostics *diags) {
    const Workspace *workspace = review->past->workspace;
    const Node *old = project_node(review->past, seed->id);
    if (!old || old->kind != NODE_SEED)
        old = workspace_has(workspace, seed->path) ? seed : NULL;
    g_auto(Diagnostics) problems = {0};
    if (!old || version_of_file(workspace, old->path, old->seed, NULL, arena, out, &problems))
        return true;
    const Diagnostic *first = diagnostics_first_error(&problems);
    diag_at(diags, SEVERITY_WARNING, node_location(seed),
            "the file at %s does not load, so all of it counts as new: %s",
            review->options->against, first->message);
    return interrupt_check(diags);
}

static SeedDiff *diff_seed(const Review *review, const Node *seed, Session *session,
                           Diagnostics *diags) {
    g_autoptr(Arena) arena = arena_new();
    SeedDiff *diff = arena_create(review->arena, SeedDiff);
    diff->name = seed->name;
    Version old = {0}, new;
    diagnostics_copy(diags, &seed->problems);
    if (seed->problems.errors ||
        !version_of_file(review->project->workspace, seed->path, seed->seed, session, arena, &new,
                         diags) ||
        !(session ? old_table(review, session, seed, arena, &old, diags)
                  : old_file(review, seed, arena, &old, diags)) ||
        !compare_versions(old.columns.count ? &old : NULL, &new, unique_columns(seed, arena),
                          review->options->limit, diff, review->arena, diags))
        return NULL;
    if (seed_diff_is_different(diff))
        diff->downstream = downstream_models(review->project, seed, review->arena);
    return diff;
}

static void add_diff(const Review *review, const Node *seed, Session *session, GPtrArray *diffs,
                     Diagnostics *diags) {
    g_auto(Diagnostics) own = {0};
    SeedDiff *diff = diff_seed(review, seed, session, &own);
    if (diff)
        g_ptr_array_add(diffs, diff);
    LIST_EACH (Diagnostic, diagnostic, own.items)
        if (!diagnostic->location.path)
            diagnostic->location = node_location(seed);
    diagnostics_move(diags, &own);
}

static void add_removed_seeds(const Review *review, GPtrArray *diffs) {
    LIST_EACH (const Node, old, review->past->nodes) {
        if (old->kind != NODE_SEED)
            continue;
        const Node *now = project_node(review->project, old->id);
        if (now && now->kind == NODE_SEED)
            continue;
        SeedDiff *diff = arena_create(review->arena, SeedDiff);
        Change *change = arena_create(review->arena, Change);
        change->kind = CHANGE_SEED_REMOVED;
        diff->name = arena_strdup(review->arena, old->name);
        arena_append(review->arena, &diff->changes, change);
        g_ptr_array_add(diffs, diff);
    }
}

/* An ephemeral seed has no table, and an installed package is seldom in git. */
static bool has_counterpart(const Review *review, const Node *seed) {
    if (!review->past)
        return node_is_stored(seed);
    return !seed->package || g_strcmp0(seed->package, review->project->name) == 0 ||
           workspace_has(review->past->workspace, seed->path);
}

GPtrArray *diff_seeds(const Project *project, const GPtrArray *seeds, const DiffOptions *options,
                      Arena *arena, Diagnostics *diags) {
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(Connections) connections = connections_new(project, ACCESS_READ);
    Review review = {project, options, arena, NULL, connections};
    if (options->against &&
        !(review.past = past_project(project, options->against, scratch, diags)))
        return NULL;
    GPtrArray *diffs = arena_list(arena);
    LIST_EACH (const Node, seed, seeds) {
        Session *session = NULL;
        if (!has_counterpart(&review, seed))
            continue;
        if (!interrupt_check(diags) ||
            (!review.past && !(session = connections_session(connections, seed->target, 0, diags))))
            return NULL;
        add_diff(&review, seed, session, diffs, diags);
    }
    if (review.past && options->all_seeds)
        add_removed_seeds(&review, diffs);
    return diffs;
}
