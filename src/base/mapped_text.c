#include "base/mapped_text.h"

#include <string.h>

/* A run of the text, which ends where the next part starts. */
typedef struct {
    size_t start;
    Span origin, call;
    bool verbatim; /* its bytes are the origin's, one for one */
} Part;

MappedText *mapped_text_new(void) {
    MappedText *text = g_new(MappedText, 1);
    *text = (MappedText){g_string_sized_new(255), g_array_new(FALSE, FALSE, sizeof(Part))};
    return text;
}

void mapped_text_free(MappedText *text) {
    if (text) {
        g_string_free(text->string, TRUE);
        g_array_free(text->parts, TRUE);
        g_free(text);
    }
}

MappedText *mapped_text_keep(Arena *arena, MappedText *text) {
    return arena_adopt(arena, text, (GDestroyNotify)mapped_text_free);
}

MappedText *mapped_text_enclose(const char *before, const MappedText *text, const char *after) {
    MappedText *enclosed = mapped_text_new();
    mapped_text_add(enclosed, before, -1, NO_SPAN);
    mapped_text_append(enclosed, text, NO_SPAN);
    mapped_text_add(enclosed, after, -1, NO_SPAN);
    return enclosed;
}

static Part *part_at(const MappedText *text, size_t index) {
    return &g_array_index(text->parts, Part, index);
}

static size_t part_end(const MappedText *text, size_t index) {
    return index + 1 < text->parts->len ? part_at(text, index + 1)->start : text->string->len;
}

/* The last part that starts at or before `offset`. There must be one. */
static size_t find_part(const MappedText *text, size_t offset) {
    size_t low = 0, high = text->parts->len;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(part_at(text, middle)->start <= offset ? &low : &high) = middle;
    }
    return low;
}

static void add_part(MappedText *text, const char *bytes, size_t length, Part part) {
    if (!length)
        return;
    part.start = text->string->len;
    g_array_append_val(text->parts, part);
    g_string_append_len(text->string, bytes, (gssize)length);
}

void mapped_text_copy(MappedText *text, Span span) {
    add_part(text, span_text(span), span_length(span), (Part){.origin = span, .verbatim = true});
}

void mapped_text_add(MappedText *text, const char *added, gssize length, Span origin) {
    add_part(text, added, length < 0 ? strlen(added) : (size_t)length, (Part){.origin = origin});
}

void mapped_text_printf(MappedText *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *added = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mapped_text_add(text, added, -1, NO_SPAN);
}

static bool is_within(Span inner, Span outer) {
    return inner.source == outer.source && inner.start >= outer.start && inner.end <= outer.end;
}

static void add_slice(MappedText *text, const MappedText *from, size_t start, size_t end,
                      Span call) {
    end = MIN(end, from->string->len);
    for (size_t index = start < end ? find_part(from, start) : 0; start < end; index++) {
        Part part = *part_at(from, index);
        size_t length = MIN(end, part_end(from, index)) - start;
        if (part.verbatim) {
            part.origin.start += start - part.start;
            part.origin.end = part.origin.start + length;
        }
        if (call.source && !is_within(part.call.source ? part.call : part.origin, call))
            part.call = call;
        add_part(text, from->string->str + start, length, part);
        start += length;
    }
}

void mapped_text_slice(MappedText *text, const MappedText *from, size_t start, size_t end) {
    add_slice(text, from, start, end, NO_SPAN);
}

void mapped_text_append(MappedText *text, const MappedText *from, Span call) {
    add_slice(text, from, 0, from->string->len, call);
}

static bool is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

/* The word that starts `skipped` bytes into `span`, or else one byte. */
static Span word_at(Span span, size_t skipped) {
    size_t start = MIN(span.start + skipped, span.end - 1), end = start;
    while (end < span.end && is_word_byte(span.source->text[end]))
        end++;
    return span_of(span.source, start, MAX(end, start + 1));
}

Span mapped_text_origin(const MappedText *text, size_t offset, Span *call) {
    Part part = text->parts->len ? *part_at(text, find_part(text, offset)) : (Part){0};
    if (call)
        *call = part.call;
    return part.verbatim ? word_at(part.origin, offset - part.start) : part.origin;
}

void mapped_text_locate(const MappedText *text, Span fallback, Diagnostics *diags) {
    LIST_EACH (Diagnostic, diagnostic, diags ? diags->items : NULL) {
        if (diagnostic->location.path)
            continue;
        Span origin = NO_SPAN, call = NO_SPAN;
        if (text && diagnostic->sql_offset >= 0)
            origin = mapped_text_origin(text, (size_t)diagnostic->sql_offset, &call);
        if (call.source && origin.source)
            diag_relate(diagnostic, origin, "in this definition");
        diagnostic->location = location_of_span(call.source     ? call
                                                : origin.source ? origin
                                                                : fallback);
        diagnostic->sql_offset = -1;
    }
}
