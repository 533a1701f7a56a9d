#include "base/diagnostic.h"

#include "base/text.h"

/* The text that a function's `format` and the arguments after it make. */
#define FORMATTED(format)                                                                          \
    __extension__({                                                                                \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        char *formatted = g_strdup_vprintf(format, arguments);                                     \
        va_end(arguments);                                                                         \
        formatted;                                                                                 \
    })

static void diagnostic_free(void *pointer) {
    Diagnostic *diagnostic = pointer;
    location_clear(&diagnostic->location);
    g_free(diagnostic->message);
    g_free(diagnostic->hint);
    g_clear_pointer(&diagnostic->related, g_ptr_array_unref);
    g_free(diagnostic);
}

static Diagnostic *diagnostic_new(Severity severity, Location location, char *message) {
    Diagnostic *diagnostic = g_new(Diagnostic, 1);
    *diagnostic = (Diagnostic){severity, location, message, .sql_offset = -1};
    return diagnostic;
}

static void append(GPtrArray **list, Diagnostic *diagnostic) {
    if (!*list)
        *list = g_ptr_array_new_with_free_func(diagnostic_free);
    g_ptr_array_add(*list, diagnostic);
}

static Diagnostic *diagnostic_copy(const Diagnostic *from) {
    Diagnostic *copy =
        diagnostic_new(from->severity, location_copy(&from->location), g_strdup(from->message));
    copy->hint = g_strdup(from->hint);
    copy->sql_offset = from->sql_offset;
    copy->code = from->code;
    LIST_EACH (Diagnostic, related, from->related)
        append(&copy->related, diagnostic_copy(related));
    return copy;
}

static Diagnostic *add(Diagnostics *diags, Diagnostic *diagnostic) {
    if (!diags) {
        diagnostic_free(diagnostic);
        return NULL;
    }
    append(&diags->items, diagnostic);
    diags->errors += diagnostic->severity == SEVERITY_ERROR;
    diags->warnings += diagnostic->severity == SEVERITY_WARNING;
    return diagnostic;
}

void diagnostics_clear(Diagnostics *diags) {
    if (diags) {
        g_clear_pointer(&diags->items, g_ptr_array_unref);
        *diags = (Diagnostics){0};
    }
}

Diagnostic *diag_error(Diagnostics *diags, Span span, const char *format, ...) {
    return add(diags, diagnostic_new(SEVERITY_ERROR, location_of_span(span), FORMATTED(format)));
}

Diagnostic *diag_warning(Diagnostics *diags, Span span, const char *format, ...) {
    return add(diags, diagnostic_new(SEVERITY_WARNING, location_of_span(span), FORMATTED(format)));
}

Diagnostic *diag_at(Diagnostics *diags, Severity severity, Location location, const char *format,
                    ...) {
    return add(diags, diagnostic_new(severity, location, FORMATTED(format)));
}

bool diag_fail(Diagnostics *diags, Span span, const char *format, ...) {
    add(diags, diagnostic_new(SEVERITY_ERROR, location_of_span(span), FORMATTED(format)));
    return false;
}

void diag_hint(Diagnostic *diagnostic, const char *format, ...) {
    if (diagnostic) {
        char *hint = FORMATTED(format);
        g_free(diagnostic->hint);
        diagnostic->hint = hint;
    }
}

bool diagnostics_want_suggestions(const Diagnostics *diags) {
    enum { SUGGESTION_LIMIT = 50 };
    return diags && !diags->second_pass && diags->errors < SUGGESTION_LIMIT;
}

void diag_suggest(Diagnostic *diagnostic, const char *name, const GPtrArray *candidates) {
    const char *nearest = diagnostic ? text_nearest(name, candidates) : NULL;
    if (nearest)
        diag_hint(diagnostic, "did you mean \"%s\"?", nearest);
}

void diag_relate(Diagnostic *diagnostic, Span span, const char *format, ...) {
    if (diagnostic)
        append(&diagnostic->related,
               diagnostic_new(SEVERITY_NOTE, location_of_span(span), FORMATTED(format)));
}

void diagnostics_copy(Diagnostics *to, const Diagnostics *from) {
    LIST_EACH (Diagnostic, diagnostic, from ? from->items : NULL)
        add(to, diagnostic_copy(diagnostic));
}

void diagnostics_drop_warning(Diagnostics *diags, const Diagnostic *warning) {
    if (warning && diags && diags->items)
        diags->warnings -= g_ptr_array_remove(diags->items, (Diagnostic *)warning);
}

void diagnostics_move(Diagnostics *to, Diagnostics *from) {
    if (!from || !from->items)
        return;
    g_ptr_array_set_free_func(from->items, NULL);
    LIST_EACH (Diagnostic, diagnostic, from->items)
        add(to, diagnostic);
    diagnostics_clear(from);
}

Diagnostic *diagnostics_first_error(const Diagnostics *diags) {
    LIST_EACH (Diagnostic, diagnostic, diags ? diags->items : NULL)
        if (diagnostic->severity == SEVERITY_ERROR)
            return diagnostic;
    return NULL;
}

static void drop_excerpts(GPtrArray *list, const char *path) {
    LIST_EACH (Diagnostic, diagnostic, list) {
        if (diagnostic->location.path && g_str_has_suffix(diagnostic->location.path, path))
            g_clear_pointer(&diagnostic->location.excerpt, g_free);
        drop_excerpts(diagnostic->related, path);
    }
}

void diagnostics_drop_excerpts(Diagnostics *diags, const char *path) {
    drop_excerpts(diags ? diags->items : NULL, path);
}
