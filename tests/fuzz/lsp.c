/* The framing of the language server's messages, and the edits that they carry. */
#include "lsp/frames.h"
#include "lsp/position.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    g_auto(Frames) frames = frames_new();
    size_t step = length ? 1 + bytes[0] : 1;
    for (size_t at = 0; at < length; at += step) {
        frames_feed(&frames, (const char *)bytes + at, MIN(step, length - at));
        for (json_t *message; frames_next(&frames, &message); json_decref(message)) {
            char *text = change_apply("a\xF0\x9F\x98\x80\r\n\xC3\xA9\rb\n", message);
            g_assert_true(!text || g_utf8_validate(text, -1, NULL));
            g_clear_pointer(&text, g_atomic_rc_box_release);
        }
    }
    return 0;
}
