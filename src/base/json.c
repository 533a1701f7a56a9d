#include "base/json.h"

static void release(void *value) {
    json_decref(value);
}

json_t *json_keep(Arena *arena, json_t *value) {
    return arena_adopt(arena, value, release);
}

json_t *json_text(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

json_t *json_text_list(const GPtrArray *list) {
    json_t *array = json_array();
    LIST_EACH (const char, text, list)
        json_array_append_new(array, json_text(text));
    return array;
}

const char *json_get_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static int append_piece(const char *piece, size_t length, void *out) {
    g_string_append_len(out, piece, (gssize)length);
    return 0;
}

void json_append(GString *out, const json_t *value, size_t flags) {
    json_dump_callback(value, append_piece, out, flags | JSON_ENCODE_ANY);
}

static bool is_plain(unsigned char byte) {
    return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
}

/* Appends the character at `at`, which is not plain, and returns what follows it. */
static const char *append_special(GString *out, const char *at, const char *end) {
    static const char escapes[0x80] = {
        ['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    unsigned char byte = *at;
    if (byte < 0x80 && escapes[byte]) {
        g_string_append_c(g_string_append_c(out, '\\'), escapes[byte]);
    } else if (byte < 0x80) {
        g_string_append_printf(out, "\\u%04X", byte);
    } else if ((gint32)g_utf8_get_char_validated(at, end - at) < 0) {
        g_string_append(out, "\uFFFD");
    } else {
        g_string_append_len(out, at, g_utf8_next_char(at) - at);
        return g_utf8_next_char(at);
    }
    return at + 1;
}

void json_append_string(GString *out, const char *text, size_t length) {
    g_string_append_c(out, '"');
    for (const char *at = text, *end = text + length; at < end;) {
        const char *plain = at;
        while (at < end && is_plain(*at))
            at++;
        g_string_append_len(out, plain, at - plain);
        at = at < end ? append_special(out, at, end) : at;
    }
    g_string_append_c(out, '"');
}

json_t *json_state_read(const Workspace *workspace, const char *path, int version) {
    g_autoptr(Arena) arena = arena_new();
    const Source *source = workspace_read(workspace, arena, path, NULL);
    g_autoptr(json_t) state = source ? json_loadb(source->text, source->length, 0, NULL) : NULL;
    if (json_integer_value(json_object_get(state, "version")) == version)
        return g_steal_pointer(&state);
    return json_pack("{si}", "version", version);
}

json_t *json_member(json_t *object, const char *key, json_type type) {
    json_t *value = json_object_get(object, key);
    if (!value || json_typeof(value) != type)
        json_object_set_new_nocheck(object, key,
                                    value = type == JSON_ARRAY ? json_array() : json_object());
    return value;
}

json_t *json_state_section(json_t *file, const char *target, json_type type) {
    return json_member(json_member(file, "targets", JSON_OBJECT), target, type);
}

bool json_file_write(const Workspace *workspace, const char *path, const json_t *value,
                     Diagnostics *diags) {
    g_autoptr(GString) text = g_string_new(NULL);
    json_append(text, value, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    g_string_append_c(text, '\n');
    return workspace_write(workspace, path, text->str, (gssize)text->len, diags);
}
