/* dbt's own objects that templates look into: a node's result, and the configuration of the run. */
#include "frontend/dbt/artifacts.h"
#include "frontend/dbt/context/renderer.h"
#include "frontend/dbt/data.h"

typedef struct {
    Object object;
    Value fields;
    Value data; /* what to_dict() gives */
} Record;

static Value record_data(const void *self) {
    return ((const Record *)self)->data;
}

static Value record_attribute(Render *render, const void *self, const char *name) {
    return value_attribute(render, ((const Record *)self)->fields, value_text(name));
}

static Value record_item(Render *render G_GNUC_UNUSED, const void *self, Value key) {
    return dict_find(((const Record *)self)->fields, key);
}

static Value record_to_dict(Call *call) {
    return value_plain(call->self);
}

static void record_print(GString *out, const void *self, bool repr G_GNUC_UNUSED) {
    value_print(out, value_or(dict_get(record_data(self), "_message"), value_text("<record>")));
}

const Native RECORD_METHODS[] = {{"to_dict", "*", record_to_dict, 0}, {0}};

static const Class RECORD = {"record",
                             RECORD_METHODS,
                             .attribute = record_attribute,
                             .item = record_item,
                             .plain = record_data,
                             .print = record_print};

Value record_new(Arena *arena, Value fields) {
    Record *record = arena_create(arena, Record);
    *record = (Record){{&RECORD}, fields, fields};
    return value_object(record);
}

/* Gives an attribute another value than to_dict() has for it. */
static void record_set(Arena *arena, Value value, const char *name, Value attribute) {
    Record *record = (Record *)value.object;
    Value fields = value_dict(arena);
    dict_update(arena, fields, record->fields);
    dict_set(arena, fields, name, attribute);
    record->fields = fields;
}

/* Its times are naive datetimes in UTC. */
static Value timing_value(Arena *arena, Value step) {
    Value record = record_new(arena, step);
    ENTRIES_EACH (field, step) {
        const char *text = field->value.text;
        if (g_str_has_suffix(field->key.text, "_at"))
            record_set(arena, record, field->key.text,
                       datetime_parse(arena, arena_strndup(arena, text, strcspn(text, "Z"))));
    }
    return record;
}

Value result_value(Renderer *renderer, const NodeResult *result) {
    Arena *arena = renderer->render.arena;
    Value fields = value_from_yaml(arena, dbt_describe_result(renderer->dbt, arena, result));
    dict_set(arena, fields, "node", node_value(renderer, result->node->frontend));
    Value record = record_new(arena, fields), steps = dict_get(fields, "timing"),
          timing = value_list(arena);
    ITEMS_EACH (step, steps)
        value_append(arena, timing, timing_value(arena, *step));
    record_set(arena, record, "timing", timing);
    return record;
}

static Value package_fields(Arena *arena, const DbtPackage *package) {
    const Yaml *vars = yaml_get(package->file, "vars");
    Value fields = value_dict(arena);
    dict_set(arena, fields, "project_name", value_text(package->name));
    dict_set(arena, fields, "version", value_text(data_get_text(package->file, "version")));
    dict_set(arena, fields, "vars",
             record_new(arena, value_from_yaml(arena, vars ? vars : data_map(arena))));
    return fields;
}

Value runtime_config_value(Renderer *renderer) {
    static const char *const OF_TARGET[] = {"profile_name", "target_name", "threads", NULL};
    const DbtProject *dbt = renderer->dbt;
    Arena *arena = renderer->render.arena;
    TRY(arguments, get_invocation_arguments(renderer));
    Value fields = package_fields(arena, dbt_root(dbt)), packages = value_dict(arena);
    LIST_EACH (const DbtPackage, package, dbt->packages)
        dict_set(arena, packages, package->name, record_new(arena, package_fields(arena, package)));
    dict_set(arena, fields, "dependencies", packages);
    for (const char *const *key = OF_TARGET; *key; key++)
        dict_set(arena, fields, *key, value_from_yaml(arena, yaml_get(dbt->target, *key)));
    dict_set(arena, fields, "quoting", relation_default_quoting(renderer));
    dict_set(arena, fields, "args", arguments);
    dict_set(arena, fields, "cli_vars", dict_get(arguments, "vars"));
    return record_new(arena, fields);
}
