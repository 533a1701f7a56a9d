/* The YAML tree: what scalars mean, where nodes are, and the limits. */
#include "base/yaml.h"

#include <string.h>

static Yaml *parse(Arena *arena, const char *text, Diagnostics *diags) {
    return yaml_parse(arena, span_whole(source_new(arena, "t.yml", text, strlen(text))),
                      YAML_UNIQUE_KEYS, diags);
}

static void values(void) {
    static const char *const cases[][2] = {
        {"", "null"},
        {"[yes, Off, ~, 'true', NULL, nulL]", "[true,false,null,\"true\",null,\"nulL\"]"},
        {"[12, -0x1F, 017, 09, 1_000, 1.5, 1e3, 1.0e+3, 2024-01-01]",
         "[12,-31,15,\"09\",1000,1.5,\"1e3\",1000.0,\"2024-01-01\"]"},
        {"a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}",
         "{\"a\":{\"p\":1,\"q\":2},\"b\":{\"q\":3,\"p\":1}}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(json_t) json = yaml_to_json(parse(arena, cases[i][0], NULL));
        g_autoptr(GString) text = g_string_new(NULL);
        json_append(text, json, JSON_COMPACT);
        g_assert_cmpstr(text->str, ==, cases[i][1]);
    }
}

static void spans_count_bytes(void) {
    g_autoptr(Arena) arena = arena_new();
    Span span = yaml_get(parse(arena, "größe: '日本'\r\nb: value\r\n", NULL), "b")->span;
    g_assert_cmpmem(span_text(span), span_length(span), "value", 5);
}

static void strings_read_back(void) {
    const char *const strings[] = {"plain",         "no", "12", "a: b", " x", "",
                                   "é\"\\\n\u2028", "#x", "~"};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GString) text = g_string_new(NULL);
        yaml_append_string(text, strings[i]);
        const Yaml *node = parse(arena, text->str, NULL);
        g_assert_cmpint(node->kind, ==, YAML_STRING);
        g_assert_cmpstr(node->text, ==, strings[i]);
    }
}

static void expect_error(const char *text, const char *words) {
    g_autoptr(Arena) arena = arena_new();
    g_auto(Diagnostics) diags = {0};
    g_assert_null(parse(arena, text, &diags));
    g_assert_nonnull(strstr(diagnostics_first_error(&diags)->message, words));
}

static void errors(void) {
    expect_error("a: 1\na: 2", "given twice");
    expect_error("a: &x [*x]", "no anchor");
    expect_error("a: 1\n---\nb: 2", "second YAML document");
    expect_error("a: {{ b }}", "plain text");
    g_autofree char *deep = g_strnfill(100000, '[');
    expect_error(deep, "limit of 200 levels");
    g_autoptr(GString) wide = g_string_new("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++)
        g_string_append_printf(wide, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    expect_error(wide->str, "past the limit");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/yaml/values", values);
    g_test_add_func("/yaml/spans-count-bytes", spans_count_bytes);
    g_test_add_func("/yaml/strings-read-back", strings_read_back);
    g_test_add_func("/yaml/errors", errors);
    return g_test_run();
}
