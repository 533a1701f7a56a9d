/* What the files of the context share. */
#pragma once

#include "frontend/dbt/context/context.h"
#include "jinja/modules.h"

typedef struct Macro Macro;

struct DbtContext {
    DbtProject *dbt;
    GHashTable *macros;     /* name -> the first of the Macros of that name */
    GHashTable *namespaces; /* a package's name, or "dbt" -> its Namespace */
    GPtrArray *user_macros; /* of DbtMacro */
    struct GraphPool *graphs;
    bool empty; /* --empty: inputs are read without their rows */
};

/* How far the project has come. Each stage sees more than the one before. */
typedef enum {
    STAGE_YAML,    /* a string in a YAML file: see `scope` */
    STAGE_PARSE,   /* `execute` is false, and calls are noted */
    STAGE_NAMING,  /* `execute` is false, but config and vars are final */
    STAGE_EXECUTE, /* there is a `compilation` */
} Stage;

/* The text that as_bool or one of its siblings gave last, and which of them it was. */
typedef struct {
    Value text;
    int filter;
} Mark;

/* One render of one of dbt's templates. */
typedef struct {
    Render render;
    const DbtContext *context;
    const DbtProject *dbt;
    Stage stage;
    DbtScope scope;
    const DbtPackage *package; /* whose vars and macros come first; NULL only in YAML */
    const DbtNode *node;       /* or NULL */
    DbtCalls *calls;           /* in STAGE_PARSE: what the template does, */
    Arena *calls_arena;        /* and where that is kept */
    Compilation *compilation;
    const Yaml *overrides; /* a unit test's, or NULL */
    bool in_hook;
    struct Graph *graph; /* the copy of `graph` that it has taken, or NULL */
    Mark *mark;          /* NULL where the result must be text */
    Value computed;      /* a dict of the globals that have been worked out, or ABSENT */
    Value added;         /* a dict of the globals that context.update() has set, or ABSENT */
} Renderer;

static inline Renderer *renderer_of(Render *render) {
    return (Renderer *)render;
}
static inline const Dialect *renderer_dialect(const Renderer *renderer) {
    return dialect_find(renderer->dbt->adapter);
}
/* What a unit test puts in place of `name` in its "macros", "vars" or "env_vars"; or NULL. */
const Yaml *renderer_override(const Renderer *renderer, const char *section, const char *name);
/* Renders text that a template or a YAML file holds. */
Value renderer_evaluate(Renderer *renderer, const char *text, bool native);

/* globals.c */
extern const Host DBT_HOST;
/* The method get(key, default) of any object that has attributes. */
Value get_attribute(Call *call);
Value get_invocation_arguments(Renderer *renderer);

/* graph.c */
struct GraphPool *graph_pool_new(Arena *arena);
/* Called once in a render, which may change what it gets and gives it back when it ends. */
Value graph_value(Renderer *renderer);
void graph_give_back(Renderer *renderer);
/* A node's entry in the manifest. */
Value node_value(Renderer *renderer, const DbtNode *node);
/* The same for the renderer's own node, where as in dbt a field that is None is undefined. */
Value model_value(Renderer *renderer);

/* record.c */
extern const Native RECORD_METHODS[];
/* An object with the attributes in the dict `fields`, which prints as its `_message`. */
Value record_new(Arena *arena, Value fields);
/* An item of `results`. */
Value result_value(Renderer *renderer, const NodeResult *result);
/* `adapter.config`, which packages also reach as `builtins.ref.config`. */
Value runtime_config_value(Renderer *renderer);

/* macros.c: each gives ABSENT for an unknown name. `package` may be NULL or "dbt". */
Value macro_find(const Renderer *renderer, const char *package, const char *name);
Value namespace_find(const Renderer *renderer, const char *name);
/* The methods of `adapter` that are written in Jinja. */
Value macro_find_adapter_method(const Renderer *renderer, const char *name);
Value macro_dispatch(Renderer *renderer, const char *name, const char *namespace);

/* functions.c, references.c */
extern const Native BASE_FUNCTIONS[], NODE_FUNCTIONS[], CONVERSION_FILTERS[];
extern const Object DBT_REF, DBT_VAR, DBT_EXCEPTIONS, DBT_CONFIG;
/* The value that marked text stands for. */
Value mark_convert(Render *render, Mark mark);

/* relation.c, column.c, table.c, adapter.c */
extern const Object RELATION_TYPE, COLUMN_TYPE, DBT_ADAPTER;
/* The node's relation as it is named. */
Value relation_of_node(Renderer *renderer, const DbtNode *node);
/* The same as the compilation wants it written. `is_input` is false for `this`. */
Value relation_reference(Renderer *renderer, const DbtNode *node, bool is_input);
/* A dict that says which parts of a name the project quotes. */
Value relation_default_quoting(Renderer *renderer);
Value column_new(Arena *arena, const char *name, const char *type);
/* Runs a query and holds its result as dbt's agate tables do. */
Value table_query(Render *render, Session *session, const char *sql, Diagnostics *diags);
Value table_empty(Arena *arena);
bool table_has_columns(Value table);
/* Shows a line of a template's, if it is being executed. */
void renderer_log(const Renderer *renderer, const char *line);
