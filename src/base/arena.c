#include "base/arena.h"

#include "base/text.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_BLOCK = 4 << 10, LARGEST_BLOCK = 256 << 10, ALIGNMENT = alignof(max_align_t) };

typedef struct Block {
    struct Block *previous;
    max_align_t bytes[];
} Block;

typedef struct Adopted {
    struct Adopted *previous;
    void *object;
    GDestroyNotify destroy;
} Adopted;

struct Arena {
    char *free;       /* the unused part of the newest small block, */
    size_t room;      /* and its size */
    size_t next_size; /* of the next small block */
    size_t used;
    Block *blocks;
    Adopted *adopted;
};

Arena *arena_new(void) {
    Arena *arena = g_new0(Arena, 1);
    arena->next_size = FIRST_BLOCK;
    return arena;
}

void arena_free(Arena *arena) {
    if (!arena)
        return;
    for (Adopted *adopted = arena->adopted; adopted; adopted = adopted->previous)
        adopted->destroy(adopted->object);
    for (Block *block = arena->blocks, *previous; block; block = previous) {
        previous = block->previous;
        g_free(block);
    }
    g_free(arena);
}

static char *add_block(Arena *arena, size_t size) {
    Block *block = g_malloc(sizeof(Block) + size);
    block->previous = arena->blocks;
    arena->blocks = block;
    return (char *)block->bytes;
}

static void *reserve(Arena *arena, size_t size) {
    size = (MAX(size, 1) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    arena->used += size;
    if (size > arena->room) {
        if (size > arena->next_size / 4)
            return add_block(arena, size);
        arena->room = arena->next_size;
        arena->free = add_block(arena, arena->room);
        arena->next_size = MIN(arena->next_size * 2, LARGEST_BLOCK);
    }
    arena->free += size;
    arena->room -= size;
    return arena->free - size;
}

void *arena_alloc(Arena *arena, size_t size) {
    return memset(reserve(arena, size), 0, size);
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    char *copy = reserve(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return text ? arena_strndup(arena, text, strlen(text)) : NULL;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_strdup(arena, text);
}

char *arena_join(Arena *arena, const GPtrArray *list, const char *separator) {
    return arena_take(arena, text_join(list, separator));
}

void *arena_adopt(Arena *arena, void *object, GDestroyNotify destroy) {
    if (object) {
        Adopted *adopted = reserve(arena, sizeof *adopted);
        *adopted = (Adopted){arena->adopted, object, destroy};
        arena->adopted = adopted;
    }
    return object;
}

char *arena_take(Arena *arena, char *text) {
    return arena_adopt(arena, text, g_free);
}

GPtrArray *arena_list(Arena *arena) {
    return arena_adopt(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *arena_string_map(Arena *arena) {
    return arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                       (GDestroyNotify)g_hash_table_unref);
}

void arena_append(Arena *arena, GPtrArray **list, const void *item) {
    if (!*list)
        *list = arena_list(arena);
    g_ptr_array_add(*list, (void *)item);
}

void arena_append_under(Arena *arena, GHashTable *map, const char *key, const void *item) {
    GPtrArray *list = g_hash_table_lookup(map, key);
    if (!list)
        g_hash_table_insert(map, (char *)key, list = arena_list(arena));
    g_ptr_array_add(list, (void *)item);
}

size_t arena_size(const Arena *arena) {
    return arena->used;
}
