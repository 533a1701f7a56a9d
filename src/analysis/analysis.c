/* Works out facts in the order of the graph, once for each node. */
#include "analysis/draft.h"
#include "analysis/state.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "project/compile.h"

/* Fewer nodes than this do not repay the start of another binder. */
enum { NODES_PER_WORKER = 100 };

bool analysis_runs_setup(const Node *node) {
    return node_has_hooks(node) || node->sql_header ||
           (node->target && list_length(node->target->setup));
}

static bool runs_setup(const Project *project) {
    if (list_length(project->on_run_start) || list_length(project->on_run_end))
        return true;
    LIST_EACH (const Node, node, project->nodes)
        if (analysis_runs_setup(node))
            return true;
    return false;
}

static GHashTable *index_files(const Project *project) {
    GHashTable *files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    LIST_EACH (Node, node, project->nodes) {
        if (!node->path)
            continue;
        GPtrArray *nodes = g_hash_table_lookup(files, node->path);
        if (!nodes)
            g_hash_table_insert(files, (char *)node->path, nodes = g_ptr_array_new());
        g_ptr_array_add(nodes, node);
    }
    return files;
}

Analysis *analysis_new_cached(const Project *project, AnalysisCache *cache) {
    Analysis *analysis = g_new(Analysis, 1);
    *analysis = (Analysis){
        .project = project,
        .cache = cache,
        .runs_setup = runs_setup(project),
        .slots = g_new0(Slot, project->nodes->len),
        .files = index_files(project),
    };
    for (unsigned i = 0; i < project->nodes->len; i++)
        g_mutex_init(&analysis->slots[i].lock);
    return analysis;
}

Analysis *analysis_new(const Project *project) {
    Analysis *analysis = analysis_new_cached(project, cache_new());
    analysis->owns_cache = true;
    return analysis;
}

void analysis_free(Analysis *analysis) {
    if (!analysis)
        return;
    for (unsigned i = 0; i < analysis->project->nodes->len; i++) {
        g_clear_pointer(&analysis->slots[i].finding, finding_release);
        g_mutex_clear(&analysis->slots[i].lock);
    }
    if (analysis->owns_cache)
        cache_free(analysis->cache);
    g_clear_pointer(&analysis->drafts, g_hash_table_unref);
    g_hash_table_unref(analysis->files);
    g_free(analysis->slots);
    g_free(analysis);
}

void finding_borrow(Finding *out, Finding *from) {
    Diagnostics own = out->facts.diags;
    out->facts = from->facts;
    out->facts.diags = own;
    arena_adopt(out->arena, g_atomic_rc_box_acquire(from), (GDestroyNotify)finding_release);
}

const Node *analysis_current(const Analysis *analysis, const Node *node) {
    const Node *draft = analysis->slots[node->index].draft;
    return draft ? draft : node;
}

const Facts *analysis_settled(const Analysis *analysis, const Node *node) {
    const Slot *slot = &analysis->slots[node->index];
    return g_atomic_int_get(&slot->settled) ? &slot->finding->facts : NULL;
}

static bool hooks_may_alter(const Analysis *analysis, const Node *node, Arena *arena) {
    LIST_EACH (const Hook, hook, node->post_hooks) {
        Compilation compilation = {.project = analysis->project, .node = node, .arena = arena};
        g_auto(Diagnostics) ignored = {0};
        compilation.diags = &ignored;
        g_autoptr(MappedText) sql = compile_hook(&compilation, hook);
        if (!sql || compilation.needed_target || strcasestr(sql->string->str, "alter"))
            return true;
    }
    return false;
}

static Finding *examine(const Analysis *analysis, const Node *node) {
    Finding *finding = finding_new();
    Facts *facts = &finding->facts;
    diagnostics_copy(&facts->diags, &node->problems);
    if (node->kind == NODE_SEED)
        declared_examine_seed(analysis, node, finding);
    else if (node->kind == NODE_SOURCE)
        declared_examine_source(analysis, node, finding);
    else if (node->kind == NODE_FUNCTION)
        annotations_examine_function(analysis, node, finding);
    else if (!node_is(node, KIND(NODE_UNIT_TEST) | KIND(NODE_EXPOSURE)) && !facts->diags.errors)
        query_examine(analysis, node, finding);
    if (facts->certainty == COLUMNS_KNOWN && hooks_may_alter(analysis, node, finding->arena))
        facts->certainty = COLUMNS_PARTIAL;
    if (node->kind == NODE_MODEL && facts->certainty == COLUMNS_KNOWN && !facts->approximate &&
        !analysis->project->conventions.dbt_wording)
        declared_check_model(node, facts);
    if (facts->certainty == COLUMNS_UNKNOWN && !facts->columns.count)
        facts->columns = declared_columns(finding->arena, node);
    mapped_text_locate(NULL, node->span, &facts->diags);
    return finding;
}

static void settle(Analysis *analysis, const Node *node) {
    Slot *slot = &analysis->slots[node->index];
    g_mutex_lock(&slot->lock);
    if (!g_atomic_int_get(&slot->settled)) {
        g_clear_pointer(&slot->finding, finding_release);
        slot->finding = examine(analysis, analysis_current(analysis, node));
        g_atomic_int_set(&slot->settled, true);
    }
    g_mutex_unlock(&slot->lock);
}

/* A node on the way up the graph. The walk keeps its own stack, as a chain may be very long. */
typedef struct {
    const Node *node;
    const GPtrArray *references;
    unsigned next;
} Visit;

/* In a cycle some input is never settled first, so every member has an unknown input, wherever the
 * walk came in. */
void analysis_settle_inputs(Analysis *analysis, const Node *node) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_array_append_vals(stack, &(Visit){.references = node->references}, 1);
    while (stack->len) {
        Visit *top = &g_array_index(stack, Visit, stack->len - 1);
        if (top->next == list_length(top->references)) {
            if (top->node)
                settle(analysis, top->node);
            g_array_set_size(stack, stack->len - 1);
            continue;
        }
        Node *input = ((const Reference *)top->references->pdata[top->next++])->node;
        if (!analysis_settled(analysis, input) && g_hash_table_add(seen, input))
            g_array_append_vals(
                stack, &(Visit){input, analysis_current(analysis, input)->references, 0}, 1);
    }
}

const Facts *analysis_facts(Analysis *analysis, const Node *node) {
    node = project_node(analysis->project, node->id);
    if (!analysis_settled(analysis, node)) {
        analysis_settle_inputs(analysis, analysis_current(analysis, node));
        settle(analysis, node);
    }
    return analysis_settled(analysis, node);
}

typedef struct {
    Analysis *analysis;
    NodeKinds kinds;
    const gint *cancel;
} Sweep;

static bool sweep_goes_on(const Sweep *sweep) {
    return !interrupt_raised() && !(sweep->cancel && g_atomic_int_get(sweep->cancel));
}

static void sweep_node(size_t index, G_GNUC_UNUSED unsigned worker, void *data) {
    const Sweep *sweep = data;
    const Node *node = sweep->analysis->project->order->pdata[index];
    if (node_is(node, sweep->kinds) && sweep_goes_on(sweep))
        analysis_facts(sweep->analysis, node);
}

bool analysis_run(Analysis *analysis, NodeKinds kinds, const gint *cancel) {
    unsigned count = list_length(analysis->project->order);
    unsigned workers = MIN(parallel_cores(), 1 + count / NODES_PER_WORKER);
    Sweep sweep = {analysis, kinds, cancel};
    parallel_for(count, workers, sweep_node, &sweep);
    return sweep_goes_on(&sweep);
}

/* Loading and compiling may both stumble over one mistake, each in its own words. */
static char *identity(const Diagnostic *diagnostic) {
    const Location *at = &diagnostic->location;
    return g_strdup_printf("%s:%" G_GUINT64_FORMAT ":%u:%s", at->path ? at->path : "", at->line,
                           at->column, diagnostic->message);
}

static int by_place(const void *left, const void *right) {
    const Location *one = &(*(Diagnostic *const *)left)->location;
    const Location *other = &(*(Diagnostic *const *)right)->location;
    int order = g_strcmp0(one->path, other->path);
    if (order == 0 && one->line != other->line)
        return one->line < other->line ? -1 : 1;
    return order ? order : (int)one->column - (int)other->column;
}

void analysis_report(Analysis *analysis, const GPtrArray *nodes, Diagnostics *diags) {
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    LIST_EACH (const Diagnostic, diagnostic, diags->items)
        g_hash_table_add(said, identity(diagnostic));
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    LIST_EACH (const Node, node, nodes)
        LIST_EACH (Diagnostic, diagnostic, analysis_facts(analysis, node)->diags.items)
            if (g_hash_table_add(said, identity(diagnostic)))
                g_ptr_array_add(fresh, diagnostic);
    diagnostics_copy(diags, &(Diagnostics){.items = fresh});
    if (diags->items)
        g_ptr_array_sort(diags->items, by_place);
}

const char *analysis_caveat(Arena *arena, const Facts *facts) {
    if (facts->unchecked)
        return arena_printf(arena, "not checked: %s", facts->unchecked);
    if (facts->certainty == COLUMNS_UNKNOWN)
        return "its columns are not known, as it has an error";
    if (facts->certainty == COLUMNS_PARTIAL)
        return "it may have more columns than these";
    return facts->approximate ? "the types are approximate: the target may work out others" : NULL;
}
