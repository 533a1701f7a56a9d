/* Splits a stream of bytes into messages, and finds its footing again after a bad one. */
#include "lsp/frames.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define LENGTH_HEADER "Content-Length:"

Frames frames_new(void) {
    return (Frames){g_string_new(NULL), 0};
}

void frames_clear(Frames *frames) {
    g_string_free(frames->bytes, TRUE);
}

void frames_feed(Frames *frames, const char *bytes, size_t length) {
    g_string_erase(frames->bytes, 0, (gssize)frames->taken);
    frames->taken = 0;
    g_string_append_len(frames->bytes, bytes, (gssize)length);
}

/* Skips to the next length header. It need not start a line, as the frame before it may have been
 * longer than it said. */
static bool seek_header(Frames *frames) {
    for (; frames->taken + strlen(LENGTH_HEADER) <= frames->bytes->len; frames->taken++)
        if (!g_ascii_strncasecmp(frames->bytes->str + frames->taken, LENGTH_HEADER,
                                 strlen(LENGTH_HEADER)))
            return true;
    return false;
}

/* What follows the first empty line, or NULL. */
static const char *find_body(const char *at, const char *end) {
    while ((at = memchr(at, '\n', (size_t)(end - at)))) {
        at += at + 1 < end && at[1] == '\r' ? 2 : 1;
        if (at < end && *at == '\n')
            return at + 1;
    }
    return NULL;
}

/* The next quote at or after `at` that no backslash escapes, or `end`. */
static const char *find_quote(const char *at, const char *end) {
    for (const char *quote; (quote = memchr(at, '"', (size_t)(end - at))); at = quote + 1) {
        const char *escapes = quote;
        while (escapes > at && escapes[-1] == '\\')
            escapes--;
        if ((quote - escapes) % 2 == 0)
            return quote;
    }
    return end;
}

/* The code unit of a \u escape at `at`, or 0. */
static unsigned escaped_unit(const char *at) {
    if (at[0] != '\\' || at[1] != 'u')
        return 0;
    unsigned unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return 0;
        unit = unit << 4 | (unsigned)g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

/* An editor's text may hold half a surrogate pair, which UTF-8 cannot. U+FFFD is as long in UTF-16,
 * so later positions stay right. */
static void replace_lone_surrogates(char *json) {
    enum { HIGH = 0xD800, LOW = 0xDC00, HALF = 0xFC00, ESCAPE_LENGTH = 6 };
    for (char *at = json; (at = strchr(at, '\\')) && at[1]; at += 2) {
        unsigned half = escaped_unit(at) & HALF;
        if (half == HIGH && (escaped_unit(at + ESCAPE_LENGTH) & HALF) == LOW)
            at += ESCAPE_LENGTH;
        else if (half == HIGH || half == LOW)
            memcpy(at + 2, (char[]){'F', 'F', 'F', 'D'}, 4);
    }
}

static json_t *decode(const char *body, const char *end) {
    g_autoptr(GString) kept = g_string_new(NULL);
    for (const char *at = body, *open, *close;
         (open = find_quote(at, end)) < end && (close = find_quote(open + 1, end)) < end;) {
        at = close + 1;
        if (close - open > FRAME_STRING_LIMIT) {
            g_string_append(g_string_append_len(kept, body, open - body), "null");
            body = at;
        }
    }
    g_string_append_len(kept, body, end - body);
    replace_lone_surrogates(kept->str);
    return json_loadb(kept->str, kept->len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
}

bool frames_next(Frames *frames, json_t **message) {
    if (!seek_header(frames))
        return false;
    const char *header = frames->bytes->str + frames->taken;
    size_t available = frames->bytes->len - frames->taken;
    const char *body = find_body(header, header + MIN(available, FRAME_HEADER_LIMIT));
    if (!body && available < FRAME_HEADER_LIMIT)
        return false;
    guint64 length = g_ascii_strtoull(header + strlen(LENGTH_HEADER), NULL, 10);
    if (!body || length > FRAME_SIZE_LIMIT) {
        frames->taken += strlen(LENGTH_HEADER);
        *message = NULL;
        return true;
    }
    size_t size = (size_t)(body - header) + length;
    if (size > available)
        return false;
    frames->taken += size;
    *message = decode(body, body + length);
    return true;
}

bool frames_write(int file, const json_t *message) {
    g_autoptr(GString) frame = g_string_new(NULL);
    json_append(frame, message, JSON_COMPACT);
    g_autofree char *header = g_strdup_printf(LENGTH_HEADER " %zu\r\n\r\n", frame->len);
    g_string_prepend(frame, header);
    return file_write_all(file, frame->str, frame->len);
}
