/* api.Relation: the name of a table or view, and how much of it is printed and quoted. */
#include "frontend/dbt/context/renderer.h"
#include "frontend/dbt/data.h"

enum { DATABASE, SCHEMA, IDENTIFIER, PART_COUNT };
static const char *const PART_NAMES[] = {"database", "schema", "identifier"};

typedef struct {
    Object object;
    const Dialect *dialect;
    const char *parts[PART_COUNT]; /* each may be NULL */
    bool included[PART_COUNT], quoted[PART_COUNT];
    const char *type;     /* "table", "view", "cte" ...; or NULL */
    const char *external; /* SQL that a source is read by instead of its name, or NULL */
    const char *stand_in; /* the same for this compilation only, as a mock is */
    bool without_rows;    /* an input under --empty */
} RelationValue;

static const Class RELATION;

static Value relation_new(Arena *arena, const RelationValue *relation) {
    return value_object(memcpy(arena_create(arena, RelationValue), relation, sizeof *relation));
}

static RelationValue copy_of(const Call *call) {
    return *(const RelationValue *)call->self.object;
}

static RelationValue named_like(const Renderer *renderer, const DbtNode *node) {
    Relation name = node->relation;
    return (RelationValue){{&RELATION},
                           renderer_dialect(renderer),
                           {name.catalog, name.schema, name.name},
                           {true, true, true},
                           {!node->bare_database, !node->bare_schema, !node->bare_identifier},
                           .external = node->external_location};
}

Value relation_of_node(Renderer *renderer, const DbtNode *node) {
    RelationValue relation = named_like(renderer, node);
    return relation_new(renderer->render.arena, &relation);
}

Value relation_reference(Renderer *renderer, const DbtNode *node, bool is_input) {
    Compilation *compilation = renderer->compilation;
    RelationValue relation = named_like(renderer, node);
    if (!compilation || !node->node)
        return relation_new(renderer->render.arena, &relation);
    if (is_input && node->node->materialization == MATERIALIZE_EPHEMERAL) {
        relation.type = "cte";
        relation.parts[DATABASE] = relation.parts[SCHEMA] = NULL;
        relation.stand_in = relation.parts[IDENTIFIER] =
            compilation_reference(compilation, node->node);
    } else if (compilation->substitute) {
        relation.stand_in = compilation->substitute(compilation, node->node);
    }
    relation.without_rows = is_input && !compilation->unit_test && renderer->context->empty;
    return relation_new(renderer->render.arena, &relation);
}

static void append_name(GString *out, const RelationValue *relation) {
    const char *instead = relation->stand_in ? relation->stand_in : relation->external, *dot = "";
    for (int i = 0; i < PART_COUNT && !instead; i++) {
        if (!relation->included[i] || !relation->parts[i])
            continue;
        g_string_append(out, dot);
        if (relation->quoted[i])
            dialect_append_identifier(relation->dialect, out, relation->parts[i]);
        else
            g_string_append(out, relation->parts[i]);
        dot = ".";
    }
    g_string_append(out, instead ? instead : "");
}

static void relation_print(GString *out, const void *self, bool repr) {
    const RelationValue *relation = self;
    g_string_append(out, repr ? "<Relation " : relation->without_rows ? "(select * from " : "");
    append_name(out, relation);
    g_string_append(out, repr ? ">" : relation->without_rows ? " where false limit 0)" : "");
    if (!repr && relation->without_rows && relation->dialect == &DIALECT_POSTGRES)
        g_string_append_printf(out, " _dbt_limit_subq_%s", relation->parts[IDENTIFIER]);
}

static int relation_compare(const void *self, const void *other) {
    g_autoptr(GString) left = g_string_new(NULL), right = g_string_new(NULL);
    append_name(left, self);
    append_name(right, other);
    return strcmp(left->str, right->str);
}

static Value policy_of(Arena *arena, const bool *switches) {
    Value policy = value_dict(arena);
    for (int i = 0; i < PART_COUNT; i++)
        dict_set(arena, policy, PART_NAMES[i], value_bool(switches[i]));
    return policy;
}

static Value relation_attribute(Render *render, const void *self, const char *name) {
    static const char *const TYPE_TESTS[] = {"is_table", "is_view", "is_cte",
                                             "is_materialized_view", NULL};
    const RelationValue *relation = self;
    for (int i = 0; i < PART_COUNT; i++)
        if (strcmp(name, PART_NAMES[i]) == 0)
            return value_text(relation->parts[i]);
    if (strcmp(name, "name") == 0 || strcmp(name, "table") == 0)
        return value_text(relation->parts[IDENTIFIER]);
    if (strcmp(name, "type") == 0)
        return value_text(relation->type);
    if (strcmp(name, "quote_character") == 0)
        return value_string(render->arena, &relation->dialect->identifier_quote, 1);
    if (g_strv_contains(TYPE_TESTS, name))
        return value_bool(g_strcmp0(relation->type, name + strlen("is_")) == 0);
    if (strcmp(name, "quote_policy") == 0 || strcmp(name, "include_policy") == 0)
        return policy_of(render->arena, *name == 'q' ? relation->quoted : relation->included);
    if (strcmp(name, "path") != 0 && strcmp(name, "metadata") != 0)
        return ABSENT;
    Value dict = value_dict(render->arena);
    if (*name == 'm') /* how packages tell a relation from other mappings */
        dict_set(render->arena, dict, "type", value_text("BaseRelation"));
    for (int i = 0; i < PART_COUNT && *name == 'p'; i++)
        dict_set(render->arena, dict, PART_NAMES[i], value_text(relation->parts[i]));
    return dict;
}

static Value render_name(Call *call) {
    size_t mark = render_mark(call->render);
    append_name(call->render->buffer, (const RelationValue *)call->self.object);
    return render_take(call->render, mark);
}

static void apply_policy(bool *switches, Value policy) {
    for (int i = 0; i < PART_COUNT; i++) {
        Value setting = dict_get(policy, PART_NAMES[i]);
        switches[i] = value_is_nothing(setting) ? switches[i] : value_truth(setting);
    }
}

static bool set_part(Render *render, RelationValue *relation, int part, Value name) {
    if (!value_present(name))
        return true;
    Value text = value_is_nothing(name) ? NONE : value_str(render, name);
    relation->parts[part] = value_text_or(text, NULL);
    relation->stand_in = NULL;
    return !value_failed(text);
}

/* Applies the keywords `path`, `type`, `quote_policy` and `include_policy`. */
static Value changed(Render *render, RelationValue relation, Value changes) {
    for (int i = 0; i < PART_COUNT; i++)
        if (!set_part(render, &relation, i, dict_get(dict_get(changes, "path"), PART_NAMES[i])))
            return FAILED;
    if (value_present(dict_get(changes, "type")))
        relation.type = value_text_or(dict_get(changes, "type"), NULL);
    apply_policy(relation.quoted, dict_get(changes, "quote_policy"));
    apply_policy(relation.included, dict_get(changes, "include_policy"));
    return relation_new(render->arena, &relation);
}

static Value incorporate(Call *call) {
    return changed(call->render, copy_of(call), call->rest.keywords);
}

/* Names the three parts by the first three arguments. */
static Value with_path(const Call *call, RelationValue relation) {
    for (int i = 0; i < PART_COUNT; i++)
        if (!set_part(call->render, &relation, i, call->args[i]))
            return FAILED;
    return changed(call->render, relation, call->rest.keywords);
}

static Value replace_path(Call *call) {
    return with_path(call, copy_of(call));
}

/* quote(), which the variant marks, and include(). */
static Value with_policy(Call *call) {
    RelationValue relation = copy_of(call);
    bool *switches = call->native->variant ? relation.quoted : relation.included;
    for (int i = 0; i < PART_COUNT; i++)
        switches[i] = value_is_nothing(call->args[i]) ? switches[i] : value_truth(call->args[i]);
    return relation_new(call->arena, &relation);
}

static Value without_identifier(Call *call) {
    RelationValue relation = copy_of(call);
    relation.external = NULL;
    set_part(call->render, &relation, IDENTIFIER, NONE);
    return relation_new(call->arena, &relation);
}

static Value information_schema(Call *call) {
    RelationValue relation = copy_of(call);
    relation.type = "view";
    relation.external = NULL;
    relation.parts[SCHEMA] = "INFORMATION_SCHEMA";
    relation.quoted[SCHEMA] = relation.quoted[IDENTIFIER] = false;
    relation.included[DATABASE] = relation.included[SCHEMA] = relation.included[IDENTIFIER] = true;
    set_part(call->render, &relation, IDENTIFIER, value_text(value_text_or(call->args[0], NULL)));
    return relation_new(call->arena, &relation);
}

static Value matches(Call *call) {
    for (int i = 0; i < PART_COUNT; i++)
        if (value_present(call->args[i]) &&
            g_strcmp0(call->args[i].text, copy_of(call).parts[i]) != 0)
            return value_bool(false);
    return value_bool(true);
}

static RelationValue unnamed(const Renderer *renderer) {
    const Yaml *quoting = yaml_get(dbt_root(renderer->dbt)->file, "quoting");
    RelationValue relation = {
        {&RELATION}, renderer_dialect(renderer), .included = {true, true, true}};
    for (int i = 0; i < PART_COUNT; i++)
        relation.quoted[i] =
            data_truth(yaml_get(quoting, PART_NAMES[i]), relation.dialect != &DIALECT_SPARK, NULL);
    return relation;
}

Value relation_default_quoting(Renderer *renderer) {
    RelationValue relation = unnamed(renderer);
    return policy_of(renderer->render.arena, relation.quoted);
}

static Value create(Call *call) {
    RelationValue relation = unnamed(renderer_of(call->render));
    relation.type = value_text_or(call->args[PART_COUNT], NULL);
    return with_path(call, relation);
}

static Value add_ephemeral_prefix(Call *call) {
    return render_printf(call->render, "%s%s",
                         renderer_of(call->render)->dbt->project->conventions.cte_prefix,
                         call->args[0].text);
}

static const Native RELATION_METHODS[] = {
    {"render", "", render_name, 0},
    {"include", "| database schema identifier", with_policy, false},
    {"quote", "| database schema identifier", with_policy, true},
    {"incorporate", "*", incorporate, 0},
    {"replace_path", "| database schema identifier", replace_path, 0},
    {"without_identifier", "", without_identifier, 0},
    {"information_schema", "| view_name", information_schema, 0},
    {"information_schema_only", "", information_schema, 0},
    {"matches", "| database:s schema:s identifier:s", matches, 0},
    {"get", "key:s | default", get_attribute, 0},
    {"create", "| database schema identifier type *", create, 0},
    {0},
};

static const Class RELATION = {"Relation",
                               RELATION_METHODS,
                               .attribute = relation_attribute,
                               .print = relation_print,
                               .compare = relation_compare,
                               .is_mapping = true};

static Value type_constant(Render *render G_GNUC_UNUSED, const void *self G_GNUC_UNUSED,
                           const char *name) {
    static const char *const TYPES[][2] = {{"Table", "table"},
                                           {"View", "view"},
                                           {"CTE", "cte"},
                                           {"External", "external"},
                                           {"MaterializedView", "materialized_view"}};
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (strcmp(name, TYPES[i][0]) == 0)
            return value_text(TYPES[i][1]);
    return ABSENT;
}

static const Native TYPE_METHODS[] = {
    {"create", "| database schema identifier type *", create, 0},
    {"add_ephemeral_prefix", "name:s", add_ephemeral_prefix, 0},
    {0},
};

const Object RELATION_TYPE = {&(const Class){"type", TYPE_METHODS, .attribute = type_constant}};
