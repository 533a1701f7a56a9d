/* The protocol's framing: each message is headers, an empty line, and Content-Length bytes. */
#pragma once

#include "base/json.h"

enum { FRAME_SIZE_LIMIT = 1 << 30, FRAME_HEADER_LIMIT = 8 << 10, FRAME_STRING_LIMIT = 8 << 20 };

/* Bytes that have arrived and are not yet a whole message. */
typedef struct {
    GString *bytes;
    size_t taken; /* how many of them are dealt with */
} Frames;

Frames frames_new(void);
void frames_clear(Frames *frames);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Frames, frames_clear)

void frames_feed(Frames *frames, const char *bytes, size_t length);

/* Takes the next whole frame; false if there is none yet. Its message is a new reference, or NULL
 * if it is not JSON or its length is beyond the limit. Whatever lies between frames is skipped.
 * A string beyond its limit becomes null, since decoding it would keep every keystroke waiting. */
bool frames_next(Frames *frames, json_t **message);

/* Writes one frame. False if the reader has gone. */
bool frames_write(int file, const json_t *message);
