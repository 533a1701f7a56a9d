/* The first pass over the nodes, on all cores: what each refers to, its config and its relation. */
#include "frontend/dbt/config.h"
#include "frontend/dbt/loader.h"

#include "base/parallel.h"

#include <string.h>

const DbtRef *dbt_parse_call(const DbtProject *dbt, Arena *arena, const DbtNode *node,
                             const Yaml *call) {
    const char *text = yaml_string(call, "", NULL);
    const char *close = strchr(text, ')');
    bool alone = close && !close[1 + strspn(close + 1, " \n")];
    if (!alone || !(g_str_has_prefix(text, "ref(") || g_str_has_prefix(text, "source(")))
        return NULL;
    DbtNode probe = *node;
    probe.calls = (DbtCalls){0};
    if (!dbt_parse_hook(dbt->context, arena, &probe, arena_printf(arena, "{{ %s }}", text),
                        call->span, NULL) ||
        list_length(probe.calls.refs) != 1)
        return NULL;
    return probe.calls.refs->pdata[0];
}

DbtNode *dbt_operation_new(Arena *arena, const DbtPackage *package, const char *name) {
    DbtFile file = {
        .package = package,
        .path = arena_printf(arena, "%sdbt_project.yml", package->folder),
        .relative_path = arena_printf(arena, "hooks/%s.sql", name),
    };
    return dbt_node_new(arena, DBT_OPERATION, &file, name);
}

void dbt_set_quoting(const DbtProject *dbt, DbtNode *node, const Yaml *quoting) {
    bool usual = dbt->project->target->dialect != &DIALECT_SPARK;
    node->bare_database = !data_truth(yaml_get(quoting, "database"), usual, NULL);
    node->bare_schema = !data_truth(yaml_get(quoting, "schema"), usual, NULL);
    node->bare_identifier = !data_truth(yaml_get(quoting, "identifier"), usual, NULL);
}

static const char *custom_name(const DbtProject *dbt, Arena *arena, DbtNode *node,
                               const char *part) {
    const char *custom = yaml_string(dbt_config(dbt, node, part), NULL, &node->diags);
    return custom ? g_strstrip(arena_strdup(arena, custom)) : NULL;
}

/* The name that the project's own generate_<part>_name gives, if it has one; else `usual`. */
static const char *generated(const DbtProject *dbt, Arena *arena, DbtNode *node, const char *part,
                             const char *usual) {
    char macro[32];
    g_snprintf(macro, sizeof macro, "generate_%s_name", part);
    if (!dbt_replacement(dbt, node->package, macro))
        return usual;
    const char *custom = yaml_string(dbt_config(dbt, node, part), NULL, NULL);
    const char *name = dbt_generate_name(dbt->context, arena, node, part, custom, &node->diags);
    return name && *name ? name : usual;
}

static Relation usual_relation(const DbtProject *dbt, Arena *arena, DbtNode *node) {
    const char *database = custom_name(dbt, arena, node, "database");
    const char *schema = custom_name(dbt, arena, node, "schema");
    const char *alias = custom_name(dbt, arena, node, "alias");
    const char *base = dbt->project->target->schema;
    if (!alias || !*alias)
        alias =
            !node->version
                ? node->name
                : g_strdelimit(arena_printf(arena, "%s_v%s", node->name, node->version), ".", '_');
    return (Relation){
        database ? database : data_get_text(dbt->target, "database"),
        schema ? arena_printf(arena, "%s_%s", base, schema) : base,
        alias,
    };
}

static void name_relation(const DbtProject *dbt, Arena *arena, DbtNode *node) {
    Relation *relation = &node->relation;
    *relation = usual_relation(dbt, arena, node);
    relation->catalog = generated(dbt, arena, node, "database", relation->catalog);
    relation->schema = generated(dbt, arena, node, "schema", relation->schema);
    relation->name = generated(dbt, arena, node, "alias", relation->name);
    if (node->kind != DBT_SNAPSHOT)
        return;
    relation->catalog =
        yaml_string(dbt_config(dbt, node, "target_database"), relation->catalog, &node->diags);
    relation->schema =
        yaml_string(dbt_config(dbt, node, "target_schema"), relation->schema, &node->diags);
}

static void add_subject_reference(Arena *arena, DbtNode *test) {
    const DbtNode *subject = test->generic->subject;
    DbtRef *ref = arena_create(arena, DbtRef);
    *ref = (DbtRef){subject->source_name, NULL, subject->name, subject->version, test->span};
    arena_append(arena, &test->calls.refs, ref);
}

/* A plain test needs no template, unless its `to` is more than a reference. */
static void parse_generic(const DbtProject *dbt, Arena *arena, DbtNode *node) {
    DbtGenericTest *test = (DbtGenericTest *)node->generic;
    const Yaml *to = test->plain ? yaml_get(test->arguments, "to") : NULL;
    const DbtRef *other = to ? dbt_parse_call(dbt, arena, node, to) : NULL;
    test->plain = test->plain && (!to || other);
    if (!test->plain) {
        dbt_parse_node(dbt->context, arena, node, &node->diags);
        return;
    }
    if (other)
        arena_append(arena, &node->calls.refs, other);
    add_subject_reference(arena, node);
    arena_append(arena, &node->calls.macros, arena_printf(arena, "macro.dbt.test_%s", test->name));
}

static void parse_hooks(const DbtProject *dbt, Arena *arena, DbtNode *node, const char *key) {
    DATA_EACH (hook, yaml_get(node->config, key)) {
        const Yaml *sql = yaml_get(hook, "sql");
        if (dbt_is_template(sql))
            dbt_parse_hook(dbt->context, arena, node, sql->text, sql->span, &node->diags);
    }
}

bool dbt_is_python(const DbtNode *node) {
    return node->kind == DBT_MODEL && g_str_has_suffix(node->path, ".py");
}

void dbt_parse_one(const DbtProject *dbt, Arena *arena, DbtNode *node) {
    node->config = dbt_config_resolve(dbt, arena, node, &node->diags);
    if (node->kind == DBT_SOURCE) {
        dbt_name_source(dbt, arena, node);
    } else {
        node->relation = (Relation){data_get_text(dbt->target, "database"),
                                    dbt->project->target->schema, node->name};
        dbt_set_quoting(dbt, node, yaml_get(dbt_root(dbt)->file, "quoting"));
        if (node->generic)
            parse_generic(dbt, arena, node);
        else if (node->body.source && !dbt_is_python(node))
            dbt_parse_node(dbt->context, arena, node, &node->diags);
        if (node->calls.configs)
            node->config = dbt_config_resolve(dbt, arena, node, &node->diags);
        name_relation(dbt, arena, node);
        parse_hooks(dbt, arena, node, "pre-hook");
        parse_hooks(dbt, arena, node, "post-hook");
    }
    node->enabled = data_truth(dbt_config(dbt, node, "enabled"), true, &node->diags);
}

static void parse_with_tests(size_t index, unsigned worker, void *data) {
    const Loader *loader = data;
    const DbtProject *dbt = loader->dbt;
    Arena *arena = loader->arenas[worker];
    DbtNode *node = dbt->nodes->pdata[index];
    if (node->kind == DBT_MODEL || node->kind == DBT_TEST) {
        const Source *source =
            workspace_read(dbt->project->workspace, arena, node->path, &node->diags);
        node->span = source ? span_of(source, 0, 0) : NO_SPAN;
        node->body = source ? span_whole(source) : NO_SPAN;
    }
    dbt_parse_one(dbt, arena, node);
    if (node->enabled && node->properties && node->kind != DBT_TEST)
        dbt_add_generic_tests(dbt, arena, node);
    LIST_EACH (DbtNode, test, node->tests)
        dbt_parse_one(dbt, arena, test);
}

void dbt_parse_nodes(Loader *loader) {
    enum { NODES_WORTH_A_THREAD = 16 };
    GPtrArray *nodes = loader->dbt->nodes;
    unsigned count = nodes->len;
    parallel_for(count, MIN(loader->workers, 1 + count / NODES_WORTH_A_THREAD), parse_with_tests,
                 loader);
    for (unsigned i = 0; i < count; i++) {
        const DbtNode *subject = nodes->pdata[i];
        LIST_EACH (DbtNode, test, subject->tests)
            g_ptr_array_add(nodes, test);
    }
    LIST_EACH (DbtNode, node, nodes)
        diagnostics_move(loader->diags, &node->diags);
}
