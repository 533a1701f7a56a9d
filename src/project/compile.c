#include "project/compile.h"

#include "project/data_test.h"
#include "project/seed_query.h"
#include "sql/query.h"

#include <string.h>

const Dialect *compilation_dialect(const Compilation *compilation) {
    const Node *node = compilation->consumer ? compilation->consumer : compilation->node;
    return (node ? node->target : compilation->project->target)->dialect;
}

static const char *cte_name(const Compilation *compilation, const Node *node) {
    const Dialect *dialect = compilation_dialect(compilation);
    const char *name = arena_printf(compilation->arena, "%s%s",
                                    compilation->project->conventions.cte_prefix, node->name);
    name = dialect_fit_name(dialect, compilation->arena, name);
    bool plain = !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
    return plain ? name : dialect_identifier(dialect, compilation->arena, name);
}

/* DuckDB names a database after its file, so a view that holds that name breaks when the file is
 * renamed or attached elsewhere. The name is needed only where the schema's is a database's too. */
static Relation as_referred_to(const Project *project, const Node *node) {
    Relation relation = node->relation;
    const char *const databases[] = {relation.catalog, "system", "temp"};
    bool needed = !project->conventions.movable_views || node->target->dialect != &DIALECT_DUCKDB ||
                  relation.catalog != node->target->catalog;
    for (size_t i = 0; !needed && i < G_N_ELEMENTS(databases); i++)
        needed = g_ascii_strcasecmp(relation.schema, databases[i]) == 0;
    return (Relation){needed ? relation.catalog : NULL, relation.schema, relation.name};
}

const char *compilation_reference(Compilation *compilation, const Node *node) {
    const char *substitute =
        compilation->substitute ? compilation->substitute(compilation, node) : NULL;
    if (substitute)
        return substitute;
    if (node->materialization != MATERIALIZE_EPHEMERAL)
        return dialect_relation(compilation_dialect(compilation), compilation->arena,
                                as_referred_to(compilation->project, node));
    if (node != compilation->node &&
        !(compilation->inlined && g_ptr_array_find(compilation->inlined, node, NULL)))
        arena_append(compilation->arena, &compilation->inlined, node);
    return cte_name(compilation, node);
}

/* The node's own SQL, as it would be if nothing were ephemeral. */
static MappedText *own_sql(Compilation *compilation) {
    const Node *node = compilation->node;
    if (node->problems.errors) {
        diagnostics_copy(compilation->diags, &node->problems);
        return NULL;
    }
    if (node->kind == NODE_SEED)
        return seed_query(compilation);
    if (node->data_test && node->data_test->kind != TEST_CUSTOM)
        return data_test_query(compilation);
    return compilation->project->frontend->compile(compilation);
}

static MappedText *own_query(Compilation *compilation) {
    g_autoptr(MappedText) sql = own_sql(compilation);
    return sql ? sql_single_query(sql, compilation_dialect(compilation)->backslash_escapes,
                                  compilation->diags)
               : NULL;
}

typedef struct {
    const Node *node;
    MappedText *body;
} Inlined;

static int parents_first(const void *left, const void *right) {
    return (int)((const Inlined *)left)->node->rank - (int)((const Inlined *)right)->node->rank;
}

/* Compiles an ephemeral node for the query of `outer`, whose list of such nodes may grow. */
static MappedText *compile_inlined(Compilation *outer, const Node *node) {
    Compilation inner = *outer;
    inner.node = node;
    inner.consumer = outer->consumer ? outer->consumer : outer->node;
    inner.incremental = false;
    MappedText *body = own_query(&inner);
    outer->needed_target |= inner.needed_target;
    outer->ran_sql |= inner.ran_sql;
    return mapped_text_keep(outer->arena, body);
}

/* Takes over `sql`, and defines in it the ephemeral nodes that it refers to. */
static MappedText *with_inlined(Compilation *compilation, MappedText *sql, unsigned errors_before) {
    g_autoptr(MappedText) query = sql;
    g_autoptr(GArray) bodies = g_array_new(FALSE, FALSE, sizeof(Inlined));
    for (unsigned i = 0; query && i < list_length(compilation->inlined); i++) {
        const Node *node = compilation->inlined->pdata[i];
        Inlined inlined = {node, compile_inlined(compilation, node)};
        if (!inlined.body)
            return NULL;
        g_array_append_val(bodies, inlined);
    }
    /* A substitute can only report its failure here. */
    if (compilation->diags && compilation->diags->errors > errors_before)
        return NULL;
    if (!bodies->len)
        return g_steal_pointer(&query);
    g_array_sort(bodies, parents_first);
    SqlCte *ctes = arena_array(compilation->arena, SqlCte, bodies->len);
    for (unsigned i = 0; i < bodies->len; i++) {
        const Inlined *inlined = &g_array_index(bodies, Inlined, i);
        ctes[i] = (SqlCte){cte_name(compilation, inlined->node), inlined->body};
        compilation->inlined->pdata[i] = (Node *)inlined->node;
    }
    return sql_prepend_ctes(query, ctes, bodies->len);
}

/* Takes over `sql`, and gives what an engine may be sent. */
static MappedText *finish(Compilation *compilation, MappedText *sql, unsigned errors_before) {
    g_autoptr(MappedText) whole = with_inlined(compilation, sql, errors_before);
    bool escapes = compilation_dialect(compilation)->backslash_escapes;
    return whole && sql_check_nesting(whole, escapes, compilation->diags) ? g_steal_pointer(&whole)
                                                                          : NULL;
}

/* Readies a compilation for another piece of SQL. Returns the errors that it has already. */
static unsigned restart(Compilation *compilation) {
    compilation->inlined = NULL;
    return compilation->diags ? compilation->diags->errors : 0;
}

MappedText *compile_node(Compilation *compilation) {
    unsigned errors = restart(compilation);
    return finish(compilation, own_query(compilation), errors);
}

MappedText *compile_statements(Compilation *compilation) {
    unsigned errors = restart(compilation);
    return finish(compilation, own_sql(compilation), errors);
}

MappedText *compile_hook(Compilation *compilation, const Hook *hook) {
    unsigned errors = restart(compilation);
    return finish(compilation, compilation->project->frontend->compile_hook(compilation, hook),
                  errors);
}

bool compile_save(const Project *project, const Node *node, const char *sql, Diagnostics *diags) {
    g_autofree char *below = project->frontend->compiled_path
                                 ? project->frontend->compiled_path(node)
                                 : g_strconcat("compiled/", node->id, ".sql", NULL);
    g_autofree char *path = g_build_filename(project->target_folder, below, NULL);
    return workspace_write(project->workspace, path, sql, -1, diags);
}
