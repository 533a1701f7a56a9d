/* YAML 1.1, read as PyYAML reads it, into a tree with positions. Aliases and merge keys are
 * resolved; an alias shares its anchor's nodes. */
#pragma once

#include "base/diagnostic.h"
#include "base/json.h"

enum { YAML_DEPTH_LIMIT = 200, YAML_NODE_LIMIT = 5000000 /* counting what aliases repeat */ };

typedef enum {
    YAML_NULL,
    YAML_BOOL,
    YAML_INT,
    YAML_FLOAT,
    YAML_STRING,
    YAML_LIST,
    YAML_MAP
} YamlKind;

typedef struct Yaml {
    YamlKind kind;
    Span span;
    const char *text; /* a scalar of any kind as written, without its quotes; else NULL */
    bool quoted;      /* a scalar that was not plain */
    union {
        bool boolean;
        int64_t integer; /* a whole number beyond 64 bits is a YAML_FLOAT */
        double real;
    };
    unsigned count;      /* of a list's items or a map's entries */
    struct Yaml **keys;  /* a map's keys, all scalars, in file order */
    struct Yaml **items; /* a list's items or a map's values */
} Yaml;

/* A repeated key is an error, or, as in dbt, a warning with the last value winning. */
typedef enum { YAML_UNIQUE_KEYS, YAML_LAST_KEY_WINS } YamlKeys;

/* Parses the one document in `span`. An empty one is a YAML_NULL. NULL on error. */
Yaml *yaml_parse(Arena *arena, Span span, YamlKeys keys, Diagnostics *diags);

/* The value of `key`. NULL if it is absent or null, or `map` is NULL or no map. */
Yaml *yaml_get(const Yaml *map, const char *key);
/* The key's own node, also when its value is null; else NULL. */
Yaml *yaml_key(const Yaml *map, const char *key);

/* Typed readers. Each gives its fallback for NULL or null, and with an error for a wrong kind.
 * Any scalar is a string. */
const char *yaml_string(const Yaml *node, const char *fallback, Diagnostics *diags);
bool yaml_bool(const Yaml *node, bool fallback, Diagnostics *diags);
int64_t yaml_int(const Yaml *node, int64_t fallback, Diagnostics *diags);
/* The index of the node's text in `choices`, which ends in NULL. */
int yaml_choice(const Yaml *node, const char *const *choices, int fallback, Diagnostics *diags);
/* A list of strings, or one string, as a list. Never NULL. */
GPtrArray *yaml_strings(Arena *arena, const Yaml *node, Diagnostics *diags);
/* Whether `node` is of `kind`. Any other kind, bar NULL and null, is an error. */
bool yaml_expect(const Yaml *node, YamlKind kind, Diagnostics *diags);

/* Reports each key that `known`, which ends in NULL, lacks, and suggests the nearest. */
bool yaml_check_keys(const Yaml *map, const char *const *known, Severity severity,
                     Diagnostics *diags);

/* A new reference. */
json_t *yaml_to_json(const Yaml *node);
/* Appends `text` as a scalar that reads back as the same string. */
void yaml_append_string(GString *out, const char *text);
