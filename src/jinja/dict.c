/* The ordered hash table behind dicts, sets and scopes. Most hold a few names, so a small one is
 * searched from end to end and has no index. */
#include "jinja/object.h"

enum { FIRST_CAPACITY = 4, LARGEST_UNINDEXED = 16 };

static uint32_t hash_scalar(Value key) {
    key = value_plain(key);
    if (key.kind == VALUE_STRING)
        return g_str_hash(key.text);
    if (value_is_number(key)) {
        double real = value_real(key) + 0.0; /* 1 and 1.0 are one key, as are 0.0 and -0.0 */
        uint64_t bits;
        memcpy(&bits, &real, sizeof bits);
        return (uint32_t)(bits ^ bits >> 32);
    }
    if (key.kind == VALUE_OBJECT && key.object->class->compare) {
        g_autoptr(GString) text = g_string_new(NULL);
        value_print(text, key);
        return g_string_hash(text);
    }
    return key.kind;
}

static uint32_t hash(Value key) {
    key = value_plain(key);
    uint64_t sum = hash_scalar(key);
    if (value_is_sequence(key))
        ITEMS_EACH (item, key)
            sum = sum * 1000003 + hash_scalar(*item);
    return (uint32_t)(sum * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

static inline bool same_key(Value left, Value right) {
    if (left.kind == VALUE_STRING && right.kind == VALUE_STRING)
        return left.length == right.length && *left.text == *right.text &&
               memcmp(left.text, right.text, left.length) == 0;
    return value_equal(left, right);
}

/* The slot that holds `key`, or the free one where it belongs. There are twice as many slots as
 * the dict has room for entries. */
static uint32_t *find_slot(const Dict *dict, Value key) {
    uint32_t mask = dict->capacity * 2 - 1, at = hash(key) & mask;
    while (dict->slots[at] && !same_key(dict->entries[dict->slots[at] - 1].key, key))
        at = (at + 1) & mask;
    return &dict->slots[at];
}

static Entry *find_entry(const Dict *dict, Value key) {
    if (dict->slots) {
        uint32_t number = *find_slot(dict, key);
        return number ? &dict->entries[number - 1] : NULL;
    }
    for (uint32_t i = 0; i < dict->count; i++)
        if (same_key(dict->entries[i].key, key))
            return &dict->entries[i];
    return NULL;
}

static void reindex(Dict *dict) {
    if (!dict->slots)
        return;
    memset(dict->slots, 0, sizeof(uint32_t) * 2 * dict->capacity);
    for (uint32_t i = 0; i < dict->count; i++)
        *find_slot(dict, dict->entries[i].key) = i + 1;
}

static void grow(Arena *arena, Dict *dict) {
    dict->capacity *= 2;
    dict->entries = memcpy(arena_array(arena, Entry, dict->capacity), dict->entries,
                           dict->count * sizeof(Entry));
    if (dict->capacity > LARGEST_UNINDEXED)
        dict->slots = arena_array(arena, uint32_t, 2 * (size_t)dict->capacity);
    reindex(dict);
}

static bool has_entries(Value value) {
    return value.kind == VALUE_DICT || value.kind == VALUE_SET;
}

Value value_dict(Arena *arena) {
    Dict *dict = arena_alloc(arena, sizeof(Dict) + FIRST_CAPACITY * sizeof(Entry));
    *dict = (Dict){.entries = (Entry *)(dict + 1), .capacity = FIRST_CAPACITY};
    return (Value){.kind = VALUE_DICT, .dict = dict};
}

Value dict_find(Value dict, Value key) {
    const Entry *entry = has_entries(dict) ? find_entry(dict.dict, key) : NULL;
    return entry ? entry->value : ABSENT;
}

Value dict_get(Value dict, const char *key) {
    return dict_find(dict, value_text(key));
}

void dict_put(Arena *arena, Value dict, Value key, Value value) {
    Dict *table = dict.dict;
    Entry *entry = find_entry(table, key);
    if (entry) {
        entry->value = value;
        return;
    }
    if (table->count == table->capacity)
        grow(arena, table);
    if (table->slots)
        *find_slot(table, key) = table->count + 1;
    table->entries[table->count++] = (Entry){key, value};
}

void dict_set(Arena *arena, Value dict, const char *key, Value value) {
    dict_put(arena, dict, value_text(key), value);
}

void dict_update(Arena *arena, Value dict, Value from) {
    if (has_entries(from))
        ENTRIES_EACH (entry, from)
            dict_put(arena, dict, entry->key, entry->value);
}

void dict_clear(Value dict) {
    dict.dict->count = 0;
    reindex(dict.dict);
}

Value dict_remove(Value dict, Value key) {
    Entry *entry = has_entries(dict) ? find_entry(dict.dict, key) : NULL;
    if (!entry)
        return ABSENT;
    Value removed = entry->value;
    const Entry *last = dict.dict->entries + --dict.dict->count;
    memmove(entry, entry + 1, (size_t)(last - entry) * sizeof(Entry));
    reindex(dict.dict);
    return removed;
}
