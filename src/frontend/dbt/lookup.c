/* Finds things by name, in the order of packages that dbt searches. */
#include "frontend/dbt/loader.h"

#include <string.h>

const char *dbt_kind_name(DbtKind kind) {
    static const char *const names[] = {
        [DBT_MODEL] = "model",       [DBT_SEED] = "seed",           [DBT_SNAPSHOT] = "snapshot",
        [DBT_TEST] = "test",         [DBT_UNIT_TEST] = "unit_test", [DBT_SOURCE] = "source",
        [DBT_EXPOSURE] = "exposure", [DBT_OPERATION] = "operation",
    };
    return names[kind];
}

const char *dbt_kind_section(DbtKind kind) {
    static const char *const own_sections[DBT_KIND_COUNT] = {
        [DBT_UNIT_TEST] = "unit_tests", [DBT_SOURCE] = "sources", [DBT_EXPOSURE] = "exposures"};
    return own_sections[kind] ? own_sections[kind] : "nodes";
}

const char *dbt_flag(const DbtProject *dbt, const char *name) {
    const char *value = project_flag(dbt->project, name);
    if (value)
        return value;
    g_autofree char *upper = g_strdelimit(g_ascii_strup(name, -1), "-", '_');
    g_autofree char *variable = g_strconcat("DBT_", upper, NULL);
    value = g_getenv(variable);
    return value && *value ? value : NULL;
}

bool dbt_switch(const DbtProject *dbt, const char *name) {
    const char *value = dbt_flag(dbt, name);
    return value && data_truth(&(Yaml){.kind = YAML_STRING, .text = value}, false, NULL);
}

static const Yaml *project_var(const DbtPackage *owner, const DbtPackage *user, const char *name) {
    const Yaml *vars = yaml_get(owner->file, "vars");
    const Yaml *scoped = data_find(yaml_get(vars, user->name), name);
    return scoped ? scoped : data_find(vars, name);
}

const Yaml *dbt_var(const DbtProject *dbt, const DbtPackage *package, const char *name) {
    const Yaml *value = data_find(dbt->cli_vars, name);
    if (!value && package)
        value = project_var(dbt_root(dbt), package, name);
    if (!value && package)
        value = project_var(package, package, name);
    return value;
}

void dbt_index_nodes(DbtProject *dbt) {
    g_hash_table_remove_all(dbt->refables);
    g_hash_table_remove_all(dbt->sources);
    LIST_EACH (DbtNode, node, dbt->nodes) {
        if (node->kind == DBT_SOURCE)
            arena_append_under(dbt->project->arena, dbt->sources, node->name, node);
        else if (node->kind == DBT_MODEL || node->kind == DBT_SEED || node->kind == DBT_SNAPSHOT)
            arena_append_under(dbt->project->arena, dbt->refables, node->name, node);
    }
}

/* How strongly a name that is used in `user` means the thing in `owner`; 0 for not at all. */
static int closeness(const DbtProject *dbt, const DbtPackage *user, const char *wanted,
                     const DbtPackage *owner) {
    if (wanted)
        return strcmp(owner->name, wanted) == 0;
    if (owner == dbt_root(dbt))
        return 3;
    if (owner != user)
        return 1;
    const Yaml *own_first = yaml_get(yaml_get(dbt_root(dbt)->file, "flags"),
                                     "require_ref_searches_node_package_before_root");
    return data_truth(own_first, false, NULL) ? 4 : 2;
}

static bool answers_to(const DbtNode *node, const DbtRef *ref) {
    if (ref->source)
        return strcmp(node->source_name, ref->source) == 0;
    return g_strcmp0(node->version, ref->version ? ref->version : node->latest_version) == 0;
}

DbtNode *dbt_find(const DbtProject *dbt, const DbtPackage *package, const DbtRef *ref) {
    enum { ENABLED = 10 };
    const GPtrArray *named =
        g_hash_table_lookup(ref->source ? dbt->sources : dbt->refables, ref->name);
    DbtNode *best = NULL;
    int best_score = 0;
    LIST_EACH (DbtNode, node, named) {
        int score =
            answers_to(node, ref) ? closeness(dbt, package, ref->package, node->package) : 0;
        if (score && node->enabled)
            score += ENABLED;
        if (score > best_score) {
            best = node;
            best_score = score;
        }
    }
    return best;
}

static char *spell(const char *qualifier, const char *name, const char *version) {
    return g_strconcat(qualifier ? qualifier : "", qualifier ? "." : "", name,
                       version ? ".v" : NULL, version, NULL);
}

static void report_unknown(const DbtProject *dbt, const DbtRef *ref, Diagnostics *diags) {
    g_autofree char *name =
        spell(ref->source ? ref->source : ref->package, ref->name, ref->version);
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    LIST_EACH (const DbtNode, node, diagnostics_want_suggestions(diags) ? dbt->nodes : NULL) {
        const char *package = ref->package ? node->package->name : NULL;
        if (ref->source ? node->kind == DBT_SOURCE : node->kind <= DBT_SNAPSHOT)
            g_ptr_array_add(known, spell(ref->source ? node->source_name : package, node->name,
                                         ref->version ? node->version : NULL));
    }
    diag_suggest(diag_error(diags, ref->span, "unknown %s \"%s\"",
                            ref->source ? "source" : "model, seed or snapshot", name),
                 name, known);
}

const DbtNode *dbt_resolve(const DbtProject *dbt, const DbtPackage *package, const DbtRef *ref,
                           Diagnostics *diags) {
    const DbtNode *node = dbt_find(dbt, package, ref);
    if (node && node->enabled)
        return node;
    if (node)
        diag_error(diags, ref->span, "%s \"%s\" is disabled", dbt_kind_name(node->kind),
                   node->name);
    else if (diags)
        report_unknown(dbt, ref, diags);
    return NULL;
}

const char *dbt_doc(const DbtProject *dbt, const DbtPackage *from, const char *package,
                    const char *name) {
    const GPtrArray *named = g_hash_table_lookup(dbt->docs, name);
    const char *text = NULL;
    int best_score = 0;
    LIST_EACH (const DbtDoc, doc, named) {
        int score = closeness(dbt, from, package, doc->file->package);
        if (score > best_score) {
            text = doc->text;
            best_score = score;
        }
    }
    return text;
}

/* Whether dispatch looks in `package` for the macros that dbt itself defines. */
static bool serves_dbt(const DbtProject *dbt, const DbtPackage *package) {
    const Yaml *rule =
        data_find_item(yaml_get(dbt_root(dbt)->file, "dispatch"), "macro_namespace", "dbt");
    return rule ? data_lists(yaml_get(rule, "search_order"), package->name)
                : package == dbt_root(dbt);
}

const DbtMacro *dbt_replacement(const DbtProject *dbt, const DbtPackage *package,
                                const char *name) {
    const GPtrArray *candidates = g_hash_table_lookup(dbt->macros, name);
    LIST_EACH (const DbtMacro, macro, candidates) {
        bool dispatched = strcmp(macro->name, name) != 0;
        if (dispatched ? serves_dbt(dbt, macro->package)
                       : macro->package == package || macro->package == dbt_root(dbt))
            return macro;
    }
    return NULL;
}

void dbt_index_macros(DbtProject *dbt) {
    Arena *arena = dbt->project->arena;
    const char *const prefixes[] = {"default__", arena_printf(arena, "%s__", dbt->adapter)};
    const GPtrArray *macros = dbt_context_macros(dbt->context);
    LIST_EACH (const DbtMacro, macro, macros) {
        const char *name = macro->name;
        for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
            if (g_str_has_prefix(macro->name, prefixes[i]))
                name += strlen(prefixes[i]);
        arena_append_under(arena, dbt->macros, name, macro);
    }
}
