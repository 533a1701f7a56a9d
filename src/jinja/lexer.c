/* Cuts a template into tokens. */
#include "jinja/lexer.h"

#include "jinja/library.h"

#include <errno.h>

static Span span_between(const Lexer *lexer, const char *start, const char *end) {
    return span_of(lexer->source, start - lexer->source->text, end - lexer->source->text);
}

static void emit(Lexer *lexer, int kind, const char *start, const char *end) {
    lexer->token.kind = lexer->failed ? TOKEN_EOF : kind;
    lexer->token.span = span_between(lexer, start, end);
    lexer->at = lexer->failed ? lexer->end : end;
}

Diagnostic *lexer_fail(Lexer *lexer, Span span, const char *format, ...) {
    if (lexer->failed)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    lexer->failed = true;
    emit(lexer, TOKEN_EOF, lexer->end, lexer->end);
    return diag_error(lexer->diags, span, "%s", message);
}

/* The byte at `at`, or NUL past the end: a template may be a part of its file. */
static inline char peek(const Lexer *lexer, const char *at) {
    return at < lexer->end ? *at : (char)0;
}

static bool looking_at(const Lexer *lexer, const char *at, const char *text) {
    return (size_t)(lexer->end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

static inline bool is_space(const char *at) {
    return *at & 0x80 ? character_is_space(g_utf8_get_char(at)) : g_ascii_isspace(*at);
}

static const char *skip_space(const Lexer *lexer, const char *at) {
    while (at < lexer->end && is_space(at))
        at = g_utf8_next_char(at);
    return at;
}

static const char *trim_end(const char *start, const char *end) {
    while (end > start && is_space(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    return end;
}

/* After `{{`, `{%` or `{#` at `at`, and its sign. */
static const char *skip_opener(const Lexer *lexer, const char *at) {
    return at + 2 + (peek(lexer, at + 2) == '-' || peek(lexer, at + 2) == '+');
}

/* After `closer` at `at`, with its sign and the white space that it removes; or NULL. */
static const char *skip_closer(const Lexer *lexer, const char *at, const char *closer) {
    char sign = peek(lexer, at);
    at += sign == '-' || (sign == '+' && *closer == '%');
    if (peek(lexer, at) != closer[0] || peek(lexer, at + 1) != closer[1])
        return NULL;
    return sign == '-' ? skip_space(lexer, at + 2) : at + 2;
}

/* After `{% word %}` at `at`, or NULL. */
static const char *skip_bare_tag(const Lexer *lexer, const char *at, const char *word) {
    at = skip_space(lexer, skip_opener(lexer, at));
    if (!looking_at(lexer, at, word))
        return NULL;
    return skip_closer(lexer, skip_space(lexer, at + strlen(word)), "%}");
}

static const char *find_opener(const char *at, const char *end) {
    while ((at = memchr(at, '{', (size_t)(end - at))) && ++at < end)
        if (*at == '{' || *at == '%' || *at == '#')
            return at - 1;
    return end;
}

bool jinja_has_markup(const char *text, size_t length) {
    return find_opener(text, text + length) != text + length;
}

/* Emits the text from `start` up to the tag at `tag`, and goes on at `next`. */
static void emit_text(Lexer *lexer, const char *start, const char *tag, const char *next) {
    emit(lexer, TOKEN_TEXT, start, peek(lexer, tag + 2) == '-' ? trim_end(start, tag) : tag);
    lexer->at = next;
}

static void read_raw(Lexer *lexer, const char *start) {
    for (const char *at = start; (at = memmem(at, (size_t)(lexer->end - at), "{%", 2)); at++) {
        const char *next = skip_bare_tag(lexer, at, "endraw");
        if (next) {
            emit_text(lexer, start, at, next);
            return;
        }
    }
    lexer_fail(lexer, span_between(lexer, lexer->at, start), "\"raw\" has no \"endraw\"");
}

/* A comment reads as empty text. */
static void read_comment(Lexer *lexer) {
    const char *start = skip_opener(lexer, lexer->at);
    const char *end = memmem(start, (size_t)(lexer->end - start), "#}", 2);
    if (!end) {
        lexer_fail(lexer, span_between(lexer, lexer->at, start), "the comment has no end");
        return;
    }
    emit(lexer, TOKEN_TEXT, lexer->at, lexer->at);
    lexer->at = end > start && end[-1] == '-' ? skip_space(lexer, end + 2) : end + 2;
}

static void read_outside(Lexer *lexer) {
    const char *at = lexer->at, *tag = find_opener(at, lexer->end), *raw;
    if (at == lexer->end) {
        emit(lexer, TOKEN_EOF, at, at);
    } else if (tag != at) {
        emit_text(lexer, at, tag, tag);
    } else if (at[1] == '#') {
        read_comment(lexer);
    } else if (at[1] == '%' && (raw = skip_bare_tag(lexer, at, "raw"))) {
        read_raw(lexer, raw);
    } else {
        lexer->closer = at[1] == '%' ? TOKEN_CLOSE_TAG : TOKEN_CLOSE_PRINT;
        emit(lexer, at[1] == '%' ? TOKEN_OPEN_TAG : TOKEN_OPEN_PRINT, at, skip_opener(lexer, at));
    }
}

/* Reads the digits of \x41, \u0041, \U00000041 or \101. Gives 0 for a bad one. */
static gunichar read_code(const char **cursor, const char *end) {
    const char *at = *cursor;
    int wanted = *at == 'x' ? 2 : *at == 'u' ? 4 : *at == 'U' ? 8 : 0, base = wanted ? 16 : 8;
    int count = 0;
    gunichar code = 0;
    for (at += wanted > 0; at < end && count < (wanted ? wanted : 3); at++, count++) {
        int digit = g_ascii_xdigit_value(*at);
        if (digit < 0 || digit >= base)
            break;
        code = code * base + digit;
    }
    *cursor = at;
    return count >= wanted && g_unichar_validate(code) ? code : 0;
}

/* An escape that Python does not know keeps its backslash. No result is longer than its source. */
static Value unescape(Lexer *lexer, const char *at, const char *end) {
    static const char LETTERS[] = "\\'\"abfnrtv", MEANINGS[] = "\\'\"\a\b\f\n\r\t\v";
    char *text = arena_alloc(lexer->arena, (size_t)(end - at) + 1), *out = text;
    while (at < end) {
        const char *start = at++;
        gunichar code = 1;
        if (*start == '\r') {
            *out++ = '\n';
            at += *at == '\n';
        } else if (*start != '\\' || !*at) {
            code = (guchar)(*out++ = *start);
        } else if (*at == '\n' || *at == '\r') {
            at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
        } else if (strchr(LETTERS, *at)) {
            *out++ = MEANINGS[strchr(LETTERS, *at++) - LETTERS];
        } else if (strchr("xuU01234567", *at)) {
            out += g_unichar_to_utf8(code = read_code(&at, end), out);
        } else {
            *out++ = '\\';
        }
        if (!code)
            lexer_fail(lexer, span_between(lexer, start, at),
                       "a string cannot hold this character");
    }
    return value_text(text);
}

static void read_string(Lexer *lexer, const char *start) {
    const char *at = start + 1;
    while (at < lexer->end && *at != *start)
        at += *at == '\\' && at + 1 < lexer->end ? 2 : 1;
    if (at == lexer->end) {
        lexer_fail(lexer, span_between(lexer, start, start + 1), "the string has no closing quote");
        return;
    }
    lexer->token.value = unescape(lexer, start + 1, at);
    emit(lexer, TOKEN_LITERAL, start, at + 1);
}

static bool is_digit(const Lexer *lexer, const char *at, int base) {
    return (unsigned)g_ascii_xdigit_value(peek(lexer, at)) < (unsigned)base;
}

static const char *skip_digits(const Lexer *lexer, const char *at, int base) {
    while (is_digit(lexer, at, base) || (peek(lexer, at) == '_' && is_digit(lexer, at + 1, base)))
        at++;
    return at;
}

static const char *skip_fraction_and_exponent(const Lexer *lexer, const char *at) {
    if (peek(lexer, at) == '.' && is_digit(lexer, at + 1, 10))
        at = skip_digits(lexer, at + 1, 10);
    if (g_ascii_tolower(peek(lexer, at)) != 'e')
        return at;
    const char *digits = at + 1 + (peek(lexer, at + 1) == '+' || peek(lexer, at + 1) == '-');
    return is_digit(lexer, digits, 10) ? skip_digits(lexer, digits, 10) : at;
}

static void read_number(Lexer *lexer, const char *start) {
    int prefix = *start == '0' ? g_ascii_tolower(peek(lexer, start + 1)) : 0;
    int base = prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 10;
    if (!is_digit(lexer, start + 2, base))
        base = 10;
    const char *digits = base == 10 ? start : start + 2, *whole = skip_digits(lexer, digits, base);
    bool is_index = lexer->token.kind == '.'; /* row.0.1 has no fraction */
    const char *end = base == 10 && !is_index ? skip_fraction_and_exponent(lexer, whole) : whole;
    char *text = arena_alloc(lexer->arena, (size_t)(end - digits) + 1), *out = text;
    for (const char *at = digits; at < end; at++)
        if (*at != '_')
            *out++ = *at;
    errno = 0;
    lexer->token.value = end != whole ? value_float(g_ascii_strtod(text, NULL))
                                      : value_int(g_ascii_strtoll(text, NULL, (guint)base));
    if (end == whole && errno == ERANGE)
        lexer_fail(lexer, span_between(lexer, start, end), "the integer does not fit in 64 bits");
    emit(lexer, TOKEN_LITERAL, start, end);
}

static inline bool is_name_character(const char *at) {
    return *at & 0x80 ? g_unichar_isalnum(g_utf8_get_char(at)) : g_ascii_isalnum(*at) || *at == '_';
}

static void read_symbol(Lexer *lexer, const char *at) {
    char first = *at, second = peek(lexer, at + 1);
    if (first && ((second == '=' && strchr("=!<>", first)) ||
                  (second == first && (first == '/' || first == '*')))) {
        emit(lexer, SYMBOL(first, second), at, at + 2);
    } else if (first && strchr("().,=[]|{}:~+-*/%<>", first)) {
        lexer->brackets += first == '(' || first == '[' || first == '{';
        lexer->brackets -= lexer->brackets && (first == ')' || first == ']' || first == '}');
        emit(lexer, first, at, at + 1);
    } else {
        const char *end = g_utf8_next_char(at);
        lexer_fail(lexer, span_between(lexer, at, end), "unexpected character \"%.*s\"",
                   (int)(end - at), at);
    }
}

static void read_inside(Lexer *lexer) {
    const char *at = skip_space(lexer, lexer->at), *end = at;
    const char *closer = lexer->closer == TOKEN_CLOSE_TAG ? "%}" : "}}";
    if (at == lexer->end) {
        emit(lexer, TOKEN_EOF, at, at);
    } else if (g_ascii_isdigit(*at)) {
        read_number(lexer, at);
    } else if (is_name_character(at)) {
        while (end < lexer->end && is_name_character(end))
            end = g_utf8_next_char(end);
        emit(lexer, TOKEN_NAME, at, end);
    } else if (*at == '\'' || *at == '"') {
        read_string(lexer, at);
    } else if (!lexer->brackets && (end = skip_closer(lexer, at, closer))) {
        emit(lexer, lexer->closer, at, at + (*at == *closer ? 2 : 3));
        lexer->at = end;
        lexer->closer = 0;
    } else {
        read_symbol(lexer, at);
    }
}

void lexer_advance(Lexer *lexer) {
    lexer->previous_end = lexer->token.span.end;
    if (lexer->closer)
        read_inside(lexer);
    else
        read_outside(lexer);
}

void lexer_skip_tag(Lexer *lexer) {
    const char *closer = lexer->closer == TOKEN_CLOSE_TAG ? "%}" : "}}";
    const char *found = memmem(lexer->at, (size_t)(lexer->end - lexer->at), closer, 2);
    lexer->at = found && lexer->closer ? found + 2 : lexer->at;
    lexer->closer = 0;
    lexer->brackets = 0;
    lexer_advance(lexer);
}

bool lexer_sees_assignment(const Lexer *lexer) {
    const char *at = skip_space(lexer, lexer->at);
    return peek(lexer, at) == '=' && peek(lexer, at + 1) != '=';
}

void lexer_start(Lexer *lexer, Arena *arena, Span span, bool in_tag, Diagnostics *diags) {
    const char *start = span_text(span), *end = start + span_length(span);
    end -= end > start && end[-1] == '\n'; /* Jinja drops one closing line break */
    end -= end > start && end[-1] == '\r';
    *lexer = (Lexer){.arena = arena,
                     .diags = diags,
                     .source = span.source,
                     .at = start,
                     .end = end,
                     .closer = in_tag ? TOKEN_CLOSE_PRINT : 0};
    lexer_advance(lexer);
}
