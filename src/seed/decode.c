/* Turns a compressed seed, or one in another encoding, into plain UTF-8. The text goes to a
 * temporary file that has no name, so the rest of the reader treats it like any other. */
#include "seed/input.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>
#include <zlib.h>

enum { PIECE_SIZE = 64 << 10, GZIP_ONLY = 16 + MAX_WBITS };

typedef struct {
    const SeedInput *input;
    const char *encoding;
    Diagnostics *diags;
    z_stream gzip;
    bool gzip_complete; /* the bytes so far end where a gzip member ends */
    GIConv converter;
    GString *unconverted; /* the start of a character that the next piece completes */
    int copy;
    uint64_t size, line_start; /* of the text so far, and of its last line */
} Decoder;

static bool is_compressed(const SeedInput *input) {
    return path_suffix_length(input->path, ".gz");
}

bool seed_input_is_coded(const SeedInput *input, const SeedSettings *settings) {
    return input->file && (settings->encoding || is_compressed(input));
}

static bool fail(const Decoder *decoder, const char *what, const char *why) {
    diag_at(decoder->diags, SEVERITY_ERROR, location_of_file(decoder->input->path), "%s: %s", what,
            why);
    return false;
}

/* Once this holds the scanner is sure to refuse the text, so the rest is not worth decoding. */
static bool has_overlong_line(const Decoder *decoder) {
    return decoder->size - decoder->line_start > SEED_ROW_LIMIT + 2 * PIECE_SIZE;
}

static bool take_text(Decoder *decoder, const char *text, size_t length) {
    decoder->size += length;
    if (memchr(text, '\n', length) || memchr(text, '\r', length))
        decoder->line_start = decoder->size;
    return file_write_all(decoder->copy, text, length) ||
           fail(decoder, "cannot write a temporary copy of the text", g_strerror(errno));
}

/* A byte that is not UTF-8 takes the place of one that the encoding lacks. The scanner then reports
 * it with its line and column. */
static bool take_bad_byte(Decoder *decoder) {
    return take_text(decoder, "\xC0", 1);
}

static bool take_encoded(Decoder *decoder, const char *bytes, size_t length) {
    if (!decoder->encoding)
        return take_text(decoder, bytes, length);
    char *in = g_string_append_len(decoder->unconverted, bytes, (gssize)length)->str;
    size_t left = decoder->unconverted->len;
    for (int problem = 0; left && problem != EINVAL;) {
        char text[PIECE_SIZE], *out = text;
        size_t room = sizeof text;
        problem = g_iconv(decoder->converter, &in, &left, &out, &room) == (gsize)-1 ? errno : 0;
        if (!take_text(decoder, text, out - text))
            return false;
        if (problem == EILSEQ) {
            in++, left--;
            if (!take_bad_byte(decoder))
                return false;
        }
    }
    g_string_erase(decoder->unconverted, 0, in - decoder->unconverted->str);
    return true;
}

static bool take_compressed(Decoder *decoder, char *bytes, size_t length) {
    z_stream *gzip = &decoder->gzip;
    gzip->next_in = (Bytef *)bytes;
    gzip->avail_in = length;
    do {
        if (decoder->gzip_complete)
            inflateReset(gzip); /* gzip files may be concatenated */
        char piece[PIECE_SIZE];
        gzip->next_out = (Bytef *)piece;
        gzip->avail_out = sizeof piece;
        int status = inflate(gzip, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            return fail(decoder, "the file is not valid gzip",
                        gzip->msg ? gzip->msg : zError(status));
        decoder->gzip_complete = status == Z_STREAM_END;
        if (!take_encoded(decoder, piece, sizeof piece - gzip->avail_out))
            return false;
    } while (gzip->avail_in || (!gzip->avail_out && !decoder->gzip_complete));
    return true;
}

/* Some encodings hold a letter back, in case an accent follows. */
static bool finish_encoded(Decoder *decoder) {
    char text[16], *out = text;
    size_t room = sizeof text;
    g_iconv(decoder->converter, NULL, NULL, &out, &room);
    return take_text(decoder, text, out - text) &&
           (!decoder->unconverted->len || take_bad_byte(decoder));
}

static bool decode_all(Decoder *decoder) {
    const SeedInput *input = decoder->input;
    bool compressed = is_compressed(input);
    for (uint64_t offset = 0; offset < input->size; offset += PIECE_SIZE) {
        char piece[PIECE_SIZE];
        size_t length = MIN(sizeof piece, input->size - offset);
        if (!interrupt_check(decoder->diags) ||
            !seed_input_read(input, offset, length, piece, decoder->diags) ||
            !(compressed ? take_compressed(decoder, piece, length)
                         : take_encoded(decoder, piece, length)))
            return false;
        if (has_overlong_line(decoder))
            return take_bad_byte(decoder); /* so that not even skip_rows makes the part a whole */
    }
    if (compressed && input->size && !decoder->gzip_complete)
        return fail(decoder, "the file is not valid gzip", "it ends too early");
    return !decoder->encoding || finish_encoded(decoder);
}

bool seed_input_decode(SeedInput *input, const SeedSettings *settings, Diagnostics *diags) {
    Decoder decoder = {.input = input, .encoding = settings->encoding, .diags = diags};
    g_autoptr(GError) error = NULL;
    g_autofree char *name = NULL;
    decoder.copy = g_file_open_tmp("smelt-seed-XXXXXX", &name, &error);
    if (decoder.copy < 0)
        return fail(&decoder, "cannot make a temporary copy of the text", error->message);
    g_unlink(name);

    decoder.unconverted = g_string_new(NULL);
    if (decoder.encoding)
        decoder.converter = g_iconv_open("UTF-8", decoder.encoding);
    inflateInit2(&decoder.gzip, GZIP_ONLY);
    bool decoded = decode_all(&decoder);
    inflateEnd(&decoder.gzip);
    g_string_free(decoder.unconverted, true);
    if (decoder.encoding)
        g_iconv_close(decoder.converter);

    if (input->descriptor >= 0)
        close(input->descriptor);
    g_clear_pointer(&input->memory, g_free);
    input->descriptor = decoder.copy;
    input->size = decoder.size;
    return decoded;
}
