/* Parses statements and whole templates. Blocks that yield a value, such as `set`, `filter`, `call`
 * and `macro`, become expressions here, so that the interpreter has fewer cases. */
#include "jinja/parser.h"

/* The tag that opened a block. */
typedef struct {
    const char *name;
    Span span; /* of its `{%` and its name */
} Opening;

static Syntax *parse_statements(Parser *parser);

static void close_tag(Parser *parser) {
    parser_expect(parser, parser_accept(parser, TOKEN_CLOSE_TAG), "\"%}\"");
}

/* body = ":"? "%}" statements "{%" */
static Syntax *parse_body(Parser *parser) {
    parser_accept(parser, ':');
    close_tag(parser);
    parser_descend(parser);
    Syntax *body = parse_statements(parser);
    parser->depth--;
    return body;
}

/* end = "end" TAG, as one word */
static void parse_end(Parser *parser, Opening opening) {
    char word[64];
    g_strlcat(strcpy(word, "end"), opening.name, sizeof word);
    Span found = parser->lexer.token.span;
    if (parser_accept_word(parser, word))
        return;
    if (parser_at(parser, TOKEN_EOF)) {
        lexer_fail(&parser->lexer, opening.span, "\"%s\" has no \"%s\"", opening.name, word);
        return;
    }
    diag_relate(lexer_fail(&parser->lexer, found, "expected \"%s\", not \"%.*s\"", word,
                           (int)span_length(found), span_text(found)),
                opening.span, "the block starts here");
}

/* A body that `break` and `continue` cannot leave, and its end. */
static Syntax *parse_closed_body(Parser *parser, Opening opening) {
    bool in_loop = parser->in_loop;
    parser->in_loop = false;
    Syntax *body = parse_body(parser);
    parser->in_loop = in_loop;
    parse_end(parser, opening);
    return body;
}

/* if = tuple body ("elif" tuple body)* ("else" body)? end */
static Syntax *parse_if(Parser *parser, Opening opening) {
    Syntax *first = NULL, **rest = &first;
    do {
        Syntax *node = *rest = syntax_new(parser, SYNTAX_IF, NULL);
        node->condition = parse_tuple(parser, parse_expression);
        node->body = parse_body(parser);
        rest = &node->items;
    } while (parser_accept_word(parser, "elif"));
    if (parser_accept_word(parser, "else"))
        *rest = parse_body(parser);
    parse_end(parser, opening);
    return first;
}

/* target = NAME ("." NAME)? | "(" tuple of targets ")" */
static Syntax *parse_target(Parser *parser) {
    Syntax *node;
    if (parser_accept(parser, '(')) {
        parser_descend(parser);
        node = parse_tuple(parser, parse_target);
        parser->depth--;
        parser_expect(parser, parser_accept(parser, ')'), "\")\"");
        return node;
    }
    node = syntax_new(parser, SYNTAX_NAME, NULL);
    node->value = parser_name(parser);
    if (parser_accept(parser, '.')) {
        node = syntax_new(parser, SYNTAX_ATTRIBUTE, node);
        node->value = parser_name(parser);
    }
    return syntax_finish(parser, node);
}

/* for = targets "in" tuple ("if" expression)? "recursive"? body ("else" body)? end */
static Syntax *parse_for(Parser *parser, Opening opening) {
    Syntax *node = syntax_new(parser, SYNTAX_FOR, parse_tuple(parser, parse_target));
    parser_expect(parser, parser_accept_word(parser, "in"), "\"in\"");
    node->right = parse_tuple(parser, parse_or);
    if (parser_accept_word(parser, "if"))
        node->condition = parse_expression(parser);
    if (parser_accept_word(parser, "recursive"))
        node->flags = IS_RECURSIVE;
    bool in_loop = parser->in_loop;
    parser->in_loop = true;
    node->body = parse_body(parser);
    parser->in_loop = in_loop;
    if (parser_accept_word(parser, "else"))
        node->items = parse_body(parser);
    parse_end(parser, opening);
    return node;
}

/* capture = filter? ("|" filter)* body end */
static Syntax *parse_capture(Parser *parser, Opening opening, bool starts_with_filter) {
    Syntax *capture = syntax_new(parser, SYNTAX_CAPTURE, NULL);
    Syntax *node = starts_with_filter ? parse_filter(parser, capture) : capture;
    while (parser_accept(parser, '|'))
        node = parse_filter(parser, node);
    capture->body = parse_closed_body(parser, opening);
    return node;
}

/* set = targets ("=" tuple | capture) */
static Syntax *parse_set(Parser *parser, Opening opening) {
    Syntax *node = syntax_new(parser, SYNTAX_SET, parse_tuple(parser, parse_target));
    node->right = parser_accept(parser, '=') ? parse_tuple(parser, parse_expression)
                                             : parse_capture(parser, opening, false);
    return node;
}

/* with = (targets "=" expression ","?)* body end */
static Syntax *parse_with(Parser *parser, Opening opening) {
    Syntax *node = syntax_new(parser, SYNTAX_WITH, NULL), **end = &node->items;
    while (parser_at(parser, TOKEN_NAME) || parser_at(parser, '(')) {
        Syntax *set = syntax_new(parser, SYNTAX_SET, parse_tuple(parser, parse_target));
        parser_expect(parser, parser_accept(parser, '='), "\"=\"");
        set->right = parse_expression(parser);
        end = syntax_chain(end, set);
        parser_accept(parser, ',');
    }
    node->body = parse_body(parser);
    parse_end(parser, opening);
    return node;
}

/* parameter = NAME ("=" expression)? */
static Syntax *parse_parameter(Parser *parser) {
    Syntax *node = syntax_new(parser, SYNTAX_KEYWORD, NULL);
    node->value = parser_name(parser);
    if (parser_accept(parser, '='))
        node->right = parse_expression(parser);
    return node;
}

/* signature = ("(" (parameter ("," parameter)* ","?)? ")")? */
static Syntax *parse_signature(Parser *parser, Value name) {
    Syntax *closure = syntax_new(parser, SYNTAX_CLOSURE, NULL), **end = &closure->items;
    closure->value = name;
    if (!parser_accept(parser, '('))
        return closure;
    while (!parser_at(parser, ')')) {
        end = syntax_chain(end, parse_parameter(parser));
        if (!parser_accept(parser, ','))
            break;
    }
    parser_expect(parser, parser_accept(parser, ')'), "a comma or a closing bracket");
    return closure;
}

static void parse_closure_body(Parser *parser, Syntax *closure, Opening opening) {
    uint16_t outer = parser->uses;
    parser->uses = 0;
    closure->body = parse_closed_body(parser, opening);
    closure->flags |= parser->uses;
    parser->uses |= outer;
}

/* macro = NAME signature body end */
static Syntax *parse_macro(Parser *parser, Opening opening) {
    Syntax *node = syntax_new(parser, SYNTAX_SET, syntax_new(parser, SYNTAX_NAME, NULL));
    node->left->value = parser_name(parser);
    node->right = parse_signature(parser, node->left->value);
    parse_closure_body(parser, node->right, opening);
    return node;
}

static Syntax *new_statement(Parser *parser, SyntaxKind kind, Syntax *expression) {
    Syntax *node = syntax_new(parser, kind, NULL);
    node->right = expression;
    node->span = expression->span;
    return node;
}

/* call = signature expression body end. The body is passed as the keyword argument `caller`. */
static Syntax *parse_call_block(Parser *parser, Opening opening) {
    Syntax *caller = syntax_new(parser, SYNTAX_KEYWORD, NULL);
    caller->value = value_text("caller");
    caller->right = parse_signature(parser, caller->value);
    caller->right->flags = IS_CALLER;
    Syntax *call = parse_expression(parser);
    if (call->kind != SYNTAX_CALL)
        lexer_fail(&parser->lexer, call->span, "\"call\" needs the call of a macro");
    parse_closure_body(parser, caller->right, opening);
    caller->next = call->items;
    call->items = caller;
    return new_statement(parser, SYNTAX_PRINT, call);
}

/* filter block = capture */
static Syntax *parse_filter_block(Parser *parser, Opening opening) {
    return new_statement(parser, SYNTAX_PRINT, parse_capture(parser, opening, true));
}

/* do = tuple */
static Syntax *parse_do(Parser *parser, Opening opening G_GNUC_UNUSED) {
    return new_statement(parser, SYNTAX_DO, parse_tuple(parser, parse_expression));
}

/* print = expression */
static Syntax *parse_print(Parser *parser, Opening opening G_GNUC_UNUSED) {
    return new_statement(parser, SYNTAX_PRINT, parse_expression(parser));
}

static Syntax *parse_jump(Parser *parser, Opening opening) {
    if (!parser->in_loop)
        lexer_fail(&parser->lexer, opening.span, "\"%s\" is not directly in a loop", opening.name);
    bool is_break = strcmp(opening.name, "break") == 0;
    return syntax_new(parser, is_break ? SYNTAX_BREAK : SYNTAX_CONTINUE, NULL);
}

static Syntax *parse_unsupported(Parser *parser, Opening opening) {
    lexer_fail(&parser->lexer, opening.span, "the tag \"%s\" is not supported", opening.name);
    return syntax_new(parser, SYNTAX_TEXT, NULL);
}

static const struct {
    const char *name;
    Syntax *(*parse)(Parser *parser, Opening opening);
} STATEMENTS[] = {
    {"if", parse_if},
    {"set", parse_set},
    {"for", parse_for},
    {"do", parse_do},
    {"macro", parse_macro},
    {"call", parse_call_block},
    {"filter", parse_filter_block},
    {"with", parse_with},
    {"print", parse_print},
    {"break", parse_jump},
    {"continue", parse_jump},
    {"autoescape", parse_unsupported},
    {"block", parse_unsupported},
    {"extends", parse_unsupported},
    {"from", parse_unsupported},
    {"import", parse_unsupported},
    {"include", parse_unsupported},
};

/* What follows `{%`. NULL, with nothing read, if the word there starts no statement. */
static Syntax *parse_statement(Parser *parser, Span open) {
    Span span = span_of(open.source, open.start, parser->lexer.token.span.end);
    for (size_t i = 0; i < G_N_ELEMENTS(STATEMENTS); i++)
        if (*span_text(parser->lexer.token.span) == *STATEMENTS[i].name &&
            parser_accept_word(parser, STATEMENTS[i].name))
            return STATEMENTS[i].parse(parser, (Opening){STATEMENTS[i].name, span});
    return NULL;
}

/* Jinja turns every line break into LF. Each piece between CRs is a node, so that it keeps its
 * place in the file. */
static Syntax **parse_text(Parser *parser, Syntax **end) {
    for (Span rest = parser->lexer.token.span; span_length(rest);) {
        const char *text = span_text(rest), *cr = memchr(text, '\r', span_length(rest));
        Syntax *node = syntax_new(parser, SYNTAX_TEXT, NULL);
        node->span = span_of(rest.source, rest.start, cr ? rest.start + (cr - text) : rest.end);
        if (cr == text) {
            node->value = value_text(span_length(rest) > 1 && text[1] == '\n' ? "" : "\n");
            node->span.end++;
        }
        rest.start = node->span.end;
        end = syntax_chain(end, node);
    }
    lexer_advance(&parser->lexer);
    return end;
}

/* statements = (TEXT | "{{" tuple "}}" | "{%" statement "%}")*
 * A `{%` that starts no statement ends them. */
static Syntax *parse_statements(Parser *parser) {
    Syntax *first = NULL, **end = &first;
    while (!parser_at(parser, TOKEN_EOF)) {
        Span open = parser->lexer.token.span;
        if (parser_at(parser, TOKEN_TEXT)) {
            end = parse_text(parser, end);
        } else if (parser_accept(parser, TOKEN_OPEN_PRINT)) {
            Syntax *expression = parse_tuple(parser, parse_expression);
            end = syntax_chain(end, new_statement(parser, SYNTAX_PRINT, expression));
            parser_expect(parser, parser_accept(parser, TOKEN_CLOSE_PRINT), "\"}}\"");
        } else {
            lexer_advance(&parser->lexer);
            parser_expect(parser, parser_at(parser, TOKEN_NAME), "the name of a tag");
            Syntax *statement = parse_statement(parser, open);
            if (!statement)
                break;
            end = syntax_chain(end, statement);
            close_tag(parser);
        }
    }
    return first;
}

const Template *jinja_parse(Arena *arena, Span span, Diagnostics *diags) {
    Template *template = arena_create(arena, Template);
    Parser parser = {0};
    lexer_start(&parser.lexer, arena, span, false, diags);
    template->body = parse_statements(&parser);
    Span word = parser.lexer.token.span;
    if (!parser_at(&parser, TOKEN_EOF))
        lexer_fail(&parser.lexer, word, "unexpected tag \"%.*s\"", (int)span_length(word),
                   span_text(word));
    return parser.lexer.failed ? NULL : template;
}

/* definition = NAME signature ("," parameter)* body end "%}" */
static Definition *parse_definition(Parser *parser, Opening opening) {
    Arena *arena = parser->lexer.arena;
    Syntax *closure = parse_signature(parser, parser_name(parser));
    Definition *definition = arena_create(arena, Definition);
    *definition = (Definition){opening.name, closure->value.text, opening.span, value_dict(arena),
                               .syntax = closure};
    while (parser_accept(parser, ',')) {
        const Syntax *option = parse_parameter(parser);
        bool constant = option->right && option->right->kind == SYNTAX_LITERAL;
        dict_put(arena, definition->options, option->value, constant ? option->right->value : NONE);
    }
    parse_closure_body(parser, closure, opening);
    definition->span.end = parser->lexer.token.span.end;
    parser_expect(parser, parser_at(parser, TOKEN_CLOSE_TAG), "\"%}\"");
    return parser->lexer.failed ? NULL : definition;
}

const Definition *jinja_parse_definitions(Arena *arena, Span span, const char *const *tags,
                                          Diagnostics *diags) {
    const Definition *first = NULL, **end = &first;
    Parser parser = {0};
    for (lexer_start(&parser.lexer, arena, span, false, diags); !parser_at(&parser, TOKEN_EOF);
         lexer_skip_tag(&parser.lexer)) {
        Span open = parser.lexer.token.span;
        if (!parser_accept(&parser, TOKEN_OPEN_TAG))
            continue;
        open.end = parser.lexer.token.span.end;
        const char *const *tag = tags;
        while (*tag && !parser_accept_word(&parser, *tag))
            tag++;
        Definition *definition = *tag ? parse_definition(&parser, (Opening){*tag, open}) : NULL;
        if (definition) {
            *end = definition;
            end = &definition->next;
        }
    }
    return first;
}
