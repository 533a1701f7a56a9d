/* Generated text that remembers where in the user's files each part came from. */
#pragma once

#include "base/diagnostic.h"

typedef struct {
    GString *string;
    GArray *parts; /* private */
} MappedText;

MappedText *mapped_text_new(void);
void mapped_text_free(MappedText *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MappedText, mapped_text_free)

/* Ties `text`, which may be NULL, to the arena's life, and returns it. */
MappedText *mapped_text_keep(Arena *arena, MappedText *text);
/* A new text: `text` between two strings that have no origin. */
MappedText *mapped_text_enclose(const char *before, const MappedText *text, const char *after);

/* Appends the user's own text: each byte maps to itself. */
void mapped_text_copy(MappedText *text, Span span);
/* Appends text that stands for all of `origin`, which may be NO_SPAN. A negative length means up
 * to the NUL. */
void mapped_text_add(MappedText *text, const char *added, gssize length, Span origin);
/* Appends text that has no origin. */
void mapped_text_printf(MappedText *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Appends bytes `start` to `end` of another text, with their origins. */
void mapped_text_slice(MappedText *text, const MappedText *from, size_t start, size_t end);
/* Appends all of another text. `call`, unless NO_SPAN, is the place that pulled it in, such as a
 * function call; the outermost call wins. Text from within the call, an argument, keeps its place.
 */
void mapped_text_append(MappedText *text, const MappedText *from, Span call);

/* Where byte `offset` came from, or NO_SPAN. `call` may be NULL. */
Span mapped_text_origin(const MappedText *text, size_t offset, Span *call);

/* Gives each diagnostic that has no location one: the origin of its sql_offset in `text`, which may
 * be NULL, else `fallback`. An error inside a call is placed at the call and related to the
 * definition. */
void mapped_text_locate(const MappedText *text, Span fallback, Diagnostics *diags);
