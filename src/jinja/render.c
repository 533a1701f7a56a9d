/* The state of a render: its errors, its limits and its buffer. */
#include "base/interrupt.h"
#include "jinja/interpreter.h"

enum { PLACES_SHOWN = 6, STEPS_BETWEEN_INTERRUPT_CHECKS = 1024 };

static bool is_users(Span span) {
    return span.source && span.source->path;
}

Span jinja_place(const Render *render, bool outermost) {
    Span place = render->at;
    for (const Frame *frame = render->frame; frame; frame = frame->parent)
        if (is_users(frame->call) && (outermost || !is_users(place)))
            place = frame->call;
    return is_users(place) ? place : render->origin;
}

static Diagnostic *report(Render *render, const char *message) {
    Diagnostic *error = diag_error(render->diags, jinja_place(render, false), "%s", message);
    unsigned places = is_users(render->at);
    for (const Frame *frame = render->frame; frame; frame = frame->parent)
        if (is_users(frame->call) && places++ && (places <= PLACES_SHOWN || !frame->parent))
            diag_relate(error, frame->call, "in \"%s\", called here", frame->name);
    return error;
}

Value jinja_fail(Render *render, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report(render, message);
    return FAILED;
}

Value value_refuse(Render *render, Value value, const char *what) {
    if (value.kind >= VALUE_NONE)
        return jinja_fail(render, "a value of type %s cannot %s", value_type_name(value), what);
    if (!value.text)
        return jinja_fail(render, "an undefined value cannot %s", what);
    Diagnostic *error =
        report(render, arena_printf(render->arena, "\"%s\" is undefined", value.text));
    if (error && render->host->names)
        diag_suggest(error, value.text, render->host->names(render));
    return FAILED;
}

bool value_check_bounded(Render *render, Value value) {
    if (value_is_bounded(value))
        return true;
    jinja_fail(render, "the value is past the limit of %d levels or %d items", VALUE_DEPTH_LIMIT,
               VALUE_COUNT_LIMIT);
    return false;
}

bool render_descend(Render *render, Span span) {
    if (render->depth < JINJA_DEPTH_LIMIT) {
        render->depth++;
        return true;
    }
    render->at = span;
    jinja_fail(render, "calls and expressions are nested deeper than the limit of %d levels",
               JINJA_DEPTH_LIMIT);
    return false;
}

bool render_has_room(Render *render, double count) {
    if ((double)arena_size(render->arena) + count * sizeof(Value) <= JINJA_MEMORY_LIMIT)
        return true;
    jinja_fail(render, "the template needs more than the limit of %d MiB of memory",
               JINJA_MEMORY_LIMIT >> 20);
    return false;
}

bool render_step(Render *render) {
    if (++render->steps > JINJA_STEP_LIMIT) {
        jinja_fail(render, "the template takes more than the limit of %d steps", JINJA_STEP_LIMIT);
        return false;
    }
    if (render->steps % STEPS_BETWEEN_INTERRUPT_CHECKS == 0 && !interrupt_check(render->diags))
        return false;
    return render_has_room(render, 0);
}

static void free_buffer(void *buffer) {
    g_string_free(buffer, true);
}

size_t render_mark(Render *render) {
    if (!render->buffer)
        render->buffer = arena_adopt(render->arena, g_string_sized_new(500), free_buffer);
    return render->buffer->len;
}

Value render_refuse_text(Render *render) {
    return jinja_fail(render, "the text is longer than the limit of %d MiB",
                      JINJA_TEXT_LIMIT >> 20);
}

Value render_take(Render *render, size_t mark) {
    if (render_is_full(render))
        return render_refuse_text(render);
    Value string =
        value_string(render->arena, render->buffer->str + mark, render->buffer->len - mark);
    g_string_truncate(render->buffer, mark);
    return render_has_room(render, 0) ? string : FAILED;
}

Value render_printf(Render *render, const char *format, ...) {
    size_t mark = render_mark(render);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(render->buffer, format, arguments);
    va_end(arguments);
    return render_take(render, mark);
}

void render_repeat(Render *render, const char *text, size_t length, int64_t count) {
    if (count <= 0 || !length || render_is_full(render))
        return;
    size_t start = render->buffer->len;
    size_t total = MIN((size_t)count, JINJA_TEXT_LIMIT / length + 1) * length;
    char *out = g_string_set_size(render->buffer, start + total)->str + start;
    memcpy(out, text, length);
    for (size_t done = length; done < total; done *= 2)
        memcpy(out + done, out, MIN(done, total - done));
}
