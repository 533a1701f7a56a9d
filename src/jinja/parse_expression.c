/* Parses expressions, by recursive descent. */
#include "jinja/library.h"
#include "jinja/parser.h"

void parser_expect(Parser *parser, bool found, const char *what) {
    Span span = parser->lexer.token.span;
    if (found)
        return;
    if (parser_at(parser, TOKEN_EOF))
        lexer_fail(&parser->lexer, span, "expected %s, but the template ends", what);
    else
        lexer_fail(&parser->lexer, span, "expected %s, not \"%.*s\"", what,
                   (int)MIN(span_length(span), 40), span_text(span));
}

Value parser_name(Parser *parser) {
    Span span = parser->lexer.token.span;
    parser_expect(parser, parser_accept(parser, TOKEN_NAME), "a name");
    return value_string(parser->lexer.arena, span_text(span), span_length(span));
}

void parser_descend(Parser *parser) {
    if (++parser->depth > JINJA_NESTING_LIMIT)
        lexer_fail(&parser->lexer, parser->lexer.token.span,
                   "the template is nested deeper than the limit of %d levels",
                   JINJA_NESTING_LIMIT);
}

Syntax *syntax_new(Parser *parser, SyntaxKind kind, Syntax *left) {
    Syntax *node = arena_create(parser->lexer.arena, Syntax);
    node->kind = kind;
    node->span = left ? left->span : parser->lexer.token.span;
    node->left = left;
    return node;
}

Syntax *syntax_finish(const Parser *parser, Syntax *node) {
    node->span.end = MAX(parser->lexer.previous_end, node->span.start);
    return node;
}

static Syntax *descend_into(Parser *parser, Rule *rule) {
    parser_descend(parser);
    Syntax *node = rule(parser);
    parser->depth--;
    return node;
}

static Syntax *new_literal(Parser *parser, Value value) {
    Syntax *node = syntax_new(parser, SYNTAX_LITERAL, NULL);
    node->value = value;
    return node;
}

/* elements = (element ("," element)* ","?)? closer */
static Syntax *parse_elements(Parser *parser, Syntax *node, Rule *element, char closer) {
    Syntax **end = &node->items;
    lexer_advance(&parser->lexer);
    while (!parser_at(parser, closer)) {
        for (*end = element(parser); *end;)
            end = &(*end)->next;
        if (!parser_accept(parser, ','))
            break;
    }
    parser_expect(parser, parser_accept(parser, closer), "a comma or a closing bracket");
    return syntax_finish(parser, node);
}

/* entry = expression ":" expression */
static Syntax *parse_entry(Parser *parser) {
    Syntax *key = parse_expression(parser);
    parser_expect(parser, parser_accept(parser, ':'), "\":\"");
    key->next = parse_expression(parser);
    return key;
}

/* argument = ("*" | "**" | NAME "=")? expression */
static Syntax *parse_argument(Parser *parser) {
    Syntax *node;
    if (parser_at(parser, OP_MULTIPLY) || parser_at(parser, OP_POWER)) {
        node = syntax_new(parser, SYNTAX_SPREAD, NULL);
        node->op = (uint16_t)parser->lexer.token.kind;
    } else if (parser_at(parser, TOKEN_NAME) && lexer_sees_assignment(&parser->lexer)) {
        node = syntax_new(parser, SYNTAX_KEYWORD, NULL);
        node->value = parser_name(parser);
    } else {
        return parse_expression(parser);
    }
    lexer_advance(&parser->lexer);
    node->right = parse_expression(parser);
    return syntax_finish(parser, node);
}

/* tuple = element ("," element)* ","? */
Syntax *parse_tuple(Parser *parser, Rule *element) {
    Syntax *first = element(parser);
    if (!parser_at(parser, ','))
        return first;
    Syntax *tuple = syntax_new(parser, SYNTAX_TUPLE, NULL);
    Syntax **end = syntax_chain(&tuple->items, first);
    tuple->span = first->span;
    while (parser_accept(parser, ',') && !parser_at(parser, ')') &&
           !parser_at(parser, TOKEN_CLOSE_TAG) && !parser_at(parser, TOKEN_CLOSE_PRINT) &&
           !parser_at_word(parser, "in"))
        end = syntax_chain(end, element(parser));
    return syntax_finish(parser, tuple);
}

/* word = "true" | "false" | "none", each also with a capital | NAME */
static Syntax *parse_word(Parser *parser) {
    Syntax *node = new_literal(parser, NONE);
    if (parser_accept_word(parser, "true") || parser_accept_word(parser, "True")) {
        node->value = value_bool(true);
    } else if (parser_accept_word(parser, "false") || parser_accept_word(parser, "False")) {
        node->value = value_bool(false);
    } else if (!parser_accept_word(parser, "none") && !parser_accept_word(parser, "None")) {
        parser->uses |= parser_at_word(parser, "varargs")  ? USES_VARARGS
                        : parser_at_word(parser, "kwargs") ? USES_KWARGS
                        : parser_at_word(parser, "caller") ? USES_CALLER
                                                           : 0;
        node->kind = SYNTAX_NAME;
        node->value = parser_name(parser);
    }
    return node;
}

static bool at_string(const Parser *parser) {
    return parser_at(parser, TOKEN_LITERAL) && parser->lexer.token.value.kind == VALUE_STRING;
}

/* literal = NUMBER | STRING+ */
static Syntax *parse_literal(Parser *parser) {
    Syntax *node = new_literal(parser, parser->lexer.token.value);
    parser_expect(parser, parser_accept(parser, TOKEN_LITERAL), "an expression");
    if (node->value.kind != VALUE_STRING || !at_string(parser))
        return node;
    g_autoptr(GString) joined = g_string_new(node->value.text);
    for (; at_string(parser); lexer_advance(&parser->lexer))
        g_string_append(joined, parser->lexer.token.value.text);
    node->value = value_string(parser->lexer.arena, joined->str, joined->len);
    return syntax_finish(parser, node);
}

/* primary = word | literal | "(" tuple? ")" | "[" elements "]" | "{" elements "}" */
Syntax *parse_primary(Parser *parser) {
    if (parser_at(parser, TOKEN_NAME))
        return parse_word(parser);
    if (parser_at(parser, '['))
        return parse_elements(parser, syntax_new(parser, SYNTAX_LIST, NULL), parse_expression, ']');
    if (parser_at(parser, '{'))
        return parse_elements(parser, syntax_new(parser, SYNTAX_DICT, NULL), parse_entry, '}');
    if (!parser_accept(parser, '('))
        return parse_literal(parser);
    Syntax *node = parser_at(parser, ')') ? syntax_new(parser, SYNTAX_TUPLE, NULL)
                                          : parse_tuple(parser, parse_expression);
    parser_expect(parser, parser_accept(parser, ')'), "\")\"");
    return node;
}

/* bound = expression? */
static Syntax *parse_bound(Parser *parser) {
    bool omitted = parser_at(parser, ':') || parser_at(parser, ']');
    return omitted ? new_literal(parser, NONE) : parse_expression(parser);
}

/* subscript = tuple "]" | bound ":" bound (":" bound)? "]" */
static Syntax *parse_subscript(Parser *parser, Syntax *subject) {
    Syntax *node = syntax_new(parser, SYNTAX_ITEM, subject);
    node->right =
        parser_at(parser, ':') ? parse_bound(parser) : parse_tuple(parser, parse_expression);
    if (parser_accept(parser, ':')) {
        node->kind = SYNTAX_SLICE;
        node->items = node->right;
        Syntax *stop = node->items->next = parse_bound(parser);
        stop->next = parser_accept(parser, ':') ? parse_bound(parser) : new_literal(parser, NONE);
    }
    parser_expect(parser, parser_accept(parser, ']'), "\"]\"");
    return node;
}

/* call = "(" elements ")" */
static Syntax *parse_call(Parser *parser, Syntax *callee) {
    return parse_elements(parser, syntax_new(parser, SYNTAX_CALL, callee), parse_argument, ')');
}

/* postfix = ("." NAME | "." INTEGER | "[" subscript | call)* */
static Syntax *parse_postfix(Parser *parser, Syntax *node) {
    for (;; syntax_finish(parser, node)) {
        if (parser_at(parser, '(')) {
            node = parse_call(parser, node);
        } else if (parser_accept(parser, '[')) {
            node = parse_subscript(parser, node);
        } else if (!parser_accept(parser, '.')) {
            return node;
        } else if (parser_at(parser, TOKEN_LITERAL) && !at_string(parser)) {
            node = syntax_new(parser, SYNTAX_ITEM, node);
            node->right = parse_literal(parser);
        } else {
            node = syntax_new(parser, SYNTAX_ATTRIBUTE, node);
            node->value = parser_name(parser);
        }
    }
}

/* filter = NAME call? */
Syntax *parse_filter(Parser *parser, Syntax *subject) {
    Syntax *node = syntax_new(parser, SYNTAX_FILTER, subject);
    node->value = parser_name(parser);
    node->function = filter_find(node->value.text);
    if (parser_at(parser, '('))
        parse_elements(parser, node, parse_argument, ')');
    return syntax_finish(parser, node);
}

static bool at_test_argument(const Parser *parser) {
    if (parser_at(parser, TOKEN_NAME))
        return !parser_at_word(parser, "else") && !parser_at_word(parser, "or") &&
               !parser_at_word(parser, "and") && !parser_at_word(parser, "if");
    return parser_at(parser, TOKEN_LITERAL) || parser_at(parser, '[') || parser_at(parser, '{');
}

/* test = "not"? NAME (call | primary postfix)? */
static Syntax *parse_test(Parser *parser, Syntax *subject) {
    bool negated = parser_accept_word(parser, "not");
    Syntax *node = syntax_new(parser, SYNTAX_TEST, subject);
    node->value = parser_name(parser);
    node->function = native_find(JINJA_TESTS, node->value.text);
    if (parser_at(parser, '('))
        parse_elements(parser, node, parse_argument, ')');
    else if (at_test_argument(parser))
        node->items = parse_postfix(parser, parse_primary(parser));
    syntax_finish(parser, node);
    return negated ? syntax_new(parser, SYNTAX_NOT, node) : node;
}

/* signed = (("-" | "+") signed | primary) postfix */
static Syntax *parse_signed(Parser *parser) {
    if (!parser_at(parser, '-') && !parser_at(parser, '+'))
        return parse_postfix(parser, parse_primary(parser));
    Syntax *node = syntax_new(parser, SYNTAX_SIGN, NULL);
    node->op = (uint16_t)parser->lexer.token.kind;
    lexer_advance(&parser->lexer);
    node->left = descend_into(parser, parse_signed);
    return syntax_finish(parser, node);
}

/* filtered = signed ("|" filter | "is" test | call)* */
static Syntax *parse_filtered(Parser *parser) {
    Syntax *node = parse_signed(parser);
    for (;;) {
        if (parser_accept(parser, '|'))
            node = parse_filter(parser, node);
        else if (parser_accept_word(parser, "is"))
            node = parse_test(parser, node);
        else if (parser_at(parser, '('))
            node = parse_call(parser, node);
        else
            return node;
    }
}

static int binding_power(int token) {
    switch (token) {
    case OP_ADD:
    case OP_SUBTRACT:
        return 1;
    case OP_CONCAT:
        return 2;
    case OP_MULTIPLY:
    case OP_DIVIDE:
    case OP_FLOOR_DIVIDE:
    case OP_MODULO:
        return 3;
    case OP_POWER:
        return 4;
    default:
        return 0;
    }
}

/* arithmetic = filtered (OPERATOR filtered)*, taking those that bind tighter than `floor`. All
 * group to the left, even `**`. */
static Syntax *parse_arithmetic(Parser *parser, int floor) {
    Syntax *node = parse_filtered(parser);
    while (binding_power(parser->lexer.token.kind) > floor) {
        node = syntax_new(parser, SYNTAX_BINARY, node);
        node->op = (uint16_t)parser->lexer.token.kind;
        lexer_advance(&parser->lexer);
        node->right = parse_arithmetic(parser, binding_power(node->op));
        syntax_finish(parser, node);
    }
    return node;
}

/* comparator = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not" "in"; 0 if there is none. */
static int parse_comparator(Parser *parser) {
    int op = parser->lexer.token.kind;
    if (parser_skip_if(parser, op == OP_EQUAL || op == OP_NOT_EQUAL || op == OP_LESS ||
                                   op == OP_LESS_EQUAL || op == OP_GREATER ||
                                   op == OP_GREATER_EQUAL))
        return op;
    if (!parser_accept_word(parser, "not"))
        return parser_accept_word(parser, "in") ? OP_IN : 0;
    parser_expect(parser, parser_accept_word(parser, "in"), "\"in\"");
    return OP_NOT_IN;
}

/* comparison = arithmetic (comparator arithmetic)* */
static Syntax *parse_comparison(Parser *parser) {
    Syntax *node = parse_arithmetic(parser, 0), **end = NULL;
    for (int op; (op = parse_comparator(parser)); syntax_finish(parser, node)) {
        if (!end) {
            node = syntax_new(parser, SYNTAX_COMPARISON, node);
            end = &node->items;
        }
        Syntax *operand = syntax_new(parser, SYNTAX_OPERAND, NULL);
        operand->op = (uint16_t)op;
        operand->right = parse_arithmetic(parser, 0);
        end = syntax_chain(end, operand);
    }
    return node;
}

/* not = "not" not | comparison */
static Syntax *parse_not(Parser *parser) {
    if (parser_accept_word(parser, "not"))
        return syntax_new(parser, SYNTAX_NOT, descend_into(parser, parse_not));
    return parse_comparison(parser);
}

static inline Syntax *parse_logic(Parser *parser, const char *word, SyntaxKind kind,
                                  Rule *operand) {
    Syntax *node = operand(parser);
    while (parser_accept_word(parser, word)) {
        node = syntax_new(parser, kind, node);
        node->right = operand(parser);
        syntax_finish(parser, node);
    }
    return node;
}

/* and = not ("and" not)* */
static Syntax *parse_and(Parser *parser) {
    return parse_logic(parser, "and", SYNTAX_AND, parse_not);
}

/* or = and ("or" and)* */
Syntax *parse_or(Parser *parser) {
    return parse_logic(parser, "or", SYNTAX_OR, parse_and);
}

/* expression = or ("if" or ("else" expression)?)* */
Syntax *parse_expression(Parser *parser) {
    parser_descend(parser);
    Syntax *node = parse_or(parser);
    while (parser_accept_word(parser, "if")) {
        node = syntax_new(parser, SYNTAX_CONDITIONAL, node);
        node->condition = parse_or(parser);
        node->right = parser_accept_word(parser, "else")
                          ? parse_expression(parser)
                          : new_literal(parser, value_undefined(NULL));
        syntax_finish(parser, node);
    }
    parser->depth--;
    return node;
}
