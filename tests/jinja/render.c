/* Reads a JSON list of templates, and writes for each a list of its output and its error. */
#include "host.h"

static json_t *render_one(const json_t *text) {
    g_autoptr(Arena) arena = arena_new();
    g_auto(Diagnostics) diags = {0};
    g_autoptr(MappedText) out = mapped_text_new();
    const Source *source =
        source_new(arena, "t", json_string_value(text), json_string_length(text));
    const Template *template = jinja_parse(arena, span_whole(source), &diags);
    if (template && jinja_render(&(Render){&TEST_HOST, arena, .diags = &diags}, template, out))
        return json_pack("[s%,n]", out->string->str, out->string->len);
    const Diagnostic *error = diagnostics_first_error(&diags);
    return json_pack("[n,o]",
                     json_text(arena_printf(arena, "%u:%u: %s", (unsigned)error->location.line,
                                            error->location.column, error->message)));
}

int main(void) {
    g_autoptr(json_t) templates = json_loadf(stdin, 0, NULL), results = json_array();
    size_t index;
    json_t *text;
    json_array_foreach (templates, index, text)
        json_array_append_new(results, render_one(text));
    return json_dumpf(results, stdout, 0) != 0;
}
