/* Builds the YAML tree from libyaml's events. */
#include "base/yaml_scalar.h"

#include <string.h>
#include <yaml.h>

/* Maps with more keys than this are checked for repeats through a hash table. */
enum { SMALL_MAP = 16 };

typedef struct {
    Yaml *node;
    size_t size;     /* its nodes, counting what aliases repeat */
    unsigned height; /* its levels */
} Anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; /* the current one */
    Arena *arena;
    Span span;
    YamlKeys keys;
    Diagnostics *diags;
    GHashTable *anchors; /* made on first use */
    GPtrArray *stack;    /* the children of the lists and maps that are open */
    size_t size;         /* nodes so far, counting what aliases repeat */
    unsigned deepest;    /* level reached inside the node being read */
    /* libyaml counts characters. This pair follows it, to give bytes. */
    size_t character;
    const char *byte;
} Reader;

static size_t offset_of(Reader *reader, yaml_mark_t mark) {
    const char *end = reader->span.source->text + reader->span.end;
    for (; reader->character < mark.index && reader->byte < end; reader->character++)
        reader->byte = g_utf8_next_char(reader->byte);
    for (; reader->character > mark.index; reader->character--)
        reader->byte = g_utf8_prev_char(reader->byte);
    return (size_t)(MIN(reader->byte, end) - reader->span.source->text);
}

static Span span_between(Reader *reader, yaml_mark_t start, yaml_mark_t end) {
    size_t from = offset_of(reader, start);
    return span_of(reader->span.source, from, offset_of(reader, end));
}

static Span event_span(Reader *reader) {
    return span_between(reader, reader->event.start_mark, reader->event.end_mark);
}

static bool advance(Reader *reader) {
    yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(parser, &reader->event))
        return true;
    size_t offset = parser->error == YAML_READER_ERROR ? reader->span.start + parser->problem_offset
                                                       : offset_of(reader, parser->problem_mark);
    Span span = span_of(reader->span.source, offset, offset);
    Diagnostic *error =
        diag_error(reader->diags, span, "invalid YAML: %s%s%s", parser->problem,
                   parser->context ? " " : "", parser->context ? parser->context : "");
    if (reader->span.source->text[offset] == '\t')
        diag_hint(error, "indent with spaces, not tabs");
    return false;
}

static Yaml **copy_nodes(Arena *arena, void **nodes, unsigned count) {
    Yaml **copy = arena_array(arena, Yaml *, count);
    return count ? memcpy(copy, nodes, count * sizeof(Yaml *)) : copy;
}

/* A map that is being filled. */
typedef struct {
    Yaml *map;
    GHashTable *positions; /* key -> index + 1, for a large map */
} MapBuilder;

/* Adds an entry, unless its key is there: then returns that entry's index, and otherwise -1. */
static int add_entry(MapBuilder *builder, Yaml *key, Yaml *value) {
    Yaml *map = builder->map;
    if (builder->positions) {
        int position = GPOINTER_TO_INT(g_hash_table_lookup(builder->positions, key->text));
        if (position)
            return position - 1;
        g_hash_table_insert(builder->positions, (char *)key->text, GINT_TO_POINTER(map->count + 1));
    } else {
        for (unsigned i = 0; i < map->count; i++)
            if (strcmp(map->keys[i]->text, key->text) == 0)
                return (int)i;
    }
    map->keys[map->count] = key;
    map->items[map->count++] = value;
    return -1;
}

static bool add_own_entry(Reader *reader, MapBuilder *builder, Yaml *key, Yaml *value) {
    int earlier = add_entry(builder, key, value);
    if (earlier < 0)
        return true;
    bool allowed = reader->keys == YAML_LAST_KEY_WINS;
    Diagnostic *repeat =
        diag_at(reader->diags, allowed ? SEVERITY_WARNING : SEVERITY_ERROR,
                location_of_span(key->span), "the key \"%s\" is given twice", key->text);
    diag_relate(repeat, builder->map->keys[earlier]->span, "first given here");
    builder->map->items[earlier] = value;
    return allowed;
}

static bool is_merge_key(const Yaml *key) {
    return !key->quoted && strcmp(key->text, "<<") == 0;
}

/* Collects the maps that the value of a `<<` names. */
static bool collect_merged(Reader *reader, Yaml *value, GPtrArray *maps) {
    bool list = value->kind == YAML_LIST;
    for (unsigned i = 0; i < (list ? value->count : 1); i++) {
        Yaml *map = list ? value->items[i] : value;
        if (map->kind != YAML_MAP)
            return diag_fail(reader->diags, map->span, "only maps can be merged with \"<<\"");
        g_ptr_array_add(maps, map);
    }
    return true;
}

/* `children` alternates keys and values. A map's own entries beat the merged ones. */
static bool fill_map(Reader *reader, Yaml *map, Yaml **children, unsigned count) {
    g_autoptr(GPtrArray) merged = g_ptr_array_new();
    size_t capacity = count / 2;
    for (unsigned i = 0; i < count; i += 2) {
        if (!children[i]->text) {
            diag_hint(diag_error(reader->diags, children[i]->span, "a key must be plain text"),
                      "put quotes around a value that starts with { or [");
            return false;
        }
        if (is_merge_key(children[i]) && !collect_merged(reader, children[i + 1], merged))
            return false;
    }
    LIST_EACH (Yaml, other, merged)
        capacity += other->count;
    map->keys = arena_array(reader->arena, Yaml *, capacity);
    map->items = arena_array(reader->arena, Yaml *, capacity);
    g_autoptr(GHashTable) positions =
        capacity > SMALL_MAP ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    MapBuilder builder = {map, positions};
    for (unsigned i = 0; i < count; i += 2)
        if (!is_merge_key(children[i]) &&
            !add_own_entry(reader, &builder, children[i], children[i + 1]))
            return false;
    LIST_EACH (Yaml, other, merged)
        for (unsigned i = 0; i < other->count; i++)
            add_entry(&builder, other->keys[i], other->items[i]);
    return true;
}

static Yaml *read_node(Reader *reader, unsigned depth);

static bool read_children(Reader *reader, Yaml *node, unsigned depth) {
    GPtrArray *stack = reader->stack;
    unsigned base = stack->len;
    yaml_event_type_t end =
        node->kind == YAML_MAP ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT;
    for (;;) {
        if (!advance(reader))
            return false;
        if (reader->event.type == end)
            break;
        Yaml *child = read_node(reader, depth + 1);
        if (!child)
            return false;
        g_ptr_array_add(stack, child);
    }
    node->span.end = event_span(reader).end;
    unsigned count = stack->len - base;
    bool ok = true;
    if (node->kind == YAML_MAP) {
        ok = fill_map(reader, node, (Yaml **)stack->pdata + base, count);
    } else {
        node->count = count;
        node->items = copy_nodes(reader->arena, stack->pdata + base, count);
    }
    g_ptr_array_set_size(stack, (int)base);
    return ok;
}

static void read_scalar(Reader *reader, Yaml *node) {
    const char *tag = (const char *)reader->event.data.scalar.tag;
    node->text = arena_strndup(reader->arena, (const char *)reader->event.data.scalar.value,
                               reader->event.data.scalar.length);
    node->quoted = reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    node->kind = YAML_STRING;
    if (tag ? strcmp(tag, YAML_STR_TAG) != 0 : !node->quoted)
        yaml_scalar_resolve(node);
}

static bool within_limits(Reader *reader, size_t added, unsigned depth) {
    reader->size += added;
    reader->deepest = MAX(reader->deepest, depth);
    if (depth > YAML_DEPTH_LIMIT)
        return diag_fail(reader->diags, event_span(reader),
                         "the YAML is nested deeper than the limit of %d levels", YAML_DEPTH_LIMIT);
    return reader->size <= YAML_NODE_LIMIT ||
           diag_fail(reader->diags, event_span(reader),
                     "the YAML, with its aliases expanded, is past the limit of %d values",
                     YAML_NODE_LIMIT);
}

static Yaml *read_alias(Reader *reader, unsigned depth) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    Anchor *anchor = reader->anchors ? g_hash_table_lookup(reader->anchors, name) : NULL;
    if (!anchor)
        diag_error(reader->diags, event_span(reader),
                   "no anchor \"%s\" is complete before this alias", name);
    return anchor && within_limits(reader, anchor->size, depth + anchor->height) ? anchor->node
                                                                                 : NULL;
}

static const char *event_anchor(const yaml_event_t *event) {
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    return (const char *)(event->type == YAML_MAPPING_START_EVENT
                              ? event->data.mapping_start.anchor
                              : event->data.sequence_start.anchor);
}

static void add_anchor(Reader *reader, char *name, Anchor anchor) {
    if (!reader->anchors)
        reader->anchors = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_hash_table_insert(reader->anchors, name, g_memdup2(&anchor, sizeof anchor));
}

/* Reads the node that starts at the current event, and stops on its last event. */
static Yaml *read_node(Reader *reader, unsigned depth) {
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth);
    size_t size_before = reader->size;
    unsigned deepest_before = reader->deepest;
    reader->deepest = 0;
    if (!within_limits(reader, 1, depth))
        return NULL;
    char *anchor = arena_strdup(reader->arena, event_anchor(&reader->event));
    Yaml *node = arena_create(reader->arena, Yaml);
    node->span = event_span(reader);
    if (reader->event.type == YAML_SCALAR_EVENT) {
        read_scalar(reader, node);
    } else {
        node->kind = reader->event.type == YAML_MAPPING_START_EVENT ? YAML_MAP : YAML_LIST;
        if (!read_children(reader, node, depth))
            return NULL;
    }
    if (anchor)
        add_anchor(reader, anchor,
                   (Anchor){node, reader->size - size_before, reader->deepest - depth});
    reader->deepest = MAX(reader->deepest, deepest_before);
    return node;
}

/* Passes the event that closes one part of the stream, and stops on the one that opens the next. */
static bool advance_twice(Reader *reader) {
    bool ok = advance(reader);
    return ok && advance(reader);
}

static Yaml *read_document(Reader *reader) {
    if (!advance_twice(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT) {
        Yaml *empty = arena_create(reader->arena, Yaml);
        *empty = (Yaml){.kind = YAML_NULL, .span = reader->span, .text = ""};
        return empty;
    }
    Yaml *root = advance(reader) ? read_node(reader, 0) : NULL;
    if (!root || !advance_twice(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return root;
    diag_error(reader->diags, event_span(reader), "a second YAML document starts here");
    return NULL;
}

Yaml *yaml_parse(Arena *arena, Span span, YamlKeys keys, Diagnostics *diags) {
    g_autoptr(GPtrArray) stack = g_ptr_array_sized_new(64);
    Reader reader = {.arena = arena,
                     .span = span,
                     .keys = keys,
                     .diags = diags,
                     .stack = stack,
                     .byte = span_text(span)};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)span_text(span),
                                 span_length(span));
    Yaml *root = read_document(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    g_clear_pointer(&reader.anchors, g_hash_table_unref);
    return root;
}
