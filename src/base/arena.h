/* A region of memory whose objects all die together. One thread uses an arena at a time. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Arena Arena;

Arena *arena_new(void);
/* Frees adopted objects, newest first, then the memory. Accepts NULL. */
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Zeroed memory, aligned for any type. Never NULL. */
void *arena_alloc(Arena *arena, size_t size);
#define arena_create(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define arena_array(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (count)))

/* Copies end in a NUL. arena_strdup(NULL) is NULL. */
char *arena_strdup(Arena *arena, const char *text);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The strings of a list, which may be NULL, with `separator` between them. */
char *arena_join(Arena *arena, const GPtrArray *list, const char *separator);

/* Ties a heap object to the arena's life, and returns it. */
void *arena_adopt(Arena *arena, void *object, GDestroyNotify destroy);
/* Adopts a string that g_free releases. */
char *arena_take(Arena *arena, char *text);
/* Containers that die with the arena. They own neither their keys nor their elements. */
GPtrArray *arena_list(Arena *arena);
GHashTable *arena_string_map(Arena *arena);
/* Adds to a list, making it first if it is NULL. */
void arena_append(Arena *arena, GPtrArray **list, const void *item);
/* Likewise, to the list that a string map has under `key`. */
void arena_append_under(Arena *arena, GHashTable *map, const char *key, const void *item);

/* Bytes handed out so far, for callers that enforce a limit. */
size_t arena_size(const Arena *arena);

/* Loops over a GPtrArray of `Type *`, which must not grow meanwhile. A NULL list is empty. */
#define LIST_EACH(Type, item, list)                                                                \
    for (Type * item, **item##_end, **item##_at = list_bounds((list), &item##_end);                \
         item##_at != item##_end && ((item = *item##_at), true); item##_at++)

static inline unsigned list_length(const GPtrArray *list) {
    return list ? list->len : 0;
}

/* For LIST_EACH: returns where the elements start, and stores where they end. */
static inline void *list_bounds(const GPtrArray *list, void *end) {
    void **first = list_length(list) ? list->pdata : NULL,
         **last = first ? first + list->len : NULL;
    memcpy(end, &last, sizeof last);
    return first;
}
