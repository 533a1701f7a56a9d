/* Parses and renders any text. A failure must come with an error, and output must be UTF-8. */
#include "../jinja/host.h"

enum { STEPS = 2000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!g_utf8_validate_len((const char *)data, size, NULL))
        return 0;
    g_autoptr(Arena) arena = arena_new();
    g_auto(Diagnostics) diags = {0};
    g_autoptr(MappedText) out = mapped_text_new();
    const Source *source = source_new(arena, "fuzz", (const char *)data, size);
    jinja_literal(arena, source->text);
    jinja_parse_definitions(arena, span_whole(source), (const char *[]){"macro", NULL}, NULL);
    const Template *template = jinja_parse(arena, span_whole(source), &diags);
    Render render = {&TEST_HOST, arena, &diags, .lenient = size % 2,
                     .steps = JINJA_STEP_LIMIT - STEPS};
    bool rendered = template && jinja_render(&render, template, out);
    g_assert(rendered == !diags.errors);
    g_assert(g_utf8_validate_len(out->string->str, out->string->len, NULL));
    return 0;
}
