/* A Jinja interpreter, with the `do` and loop-control extensions. A template is parsed once and is
 * then immutable: threads may render it at once, each with a Render of its own. */
#pragma once

#include "base/mapped_text.h"
#include "jinja/value.h"

enum {
    JINJA_NESTING_LIMIT = 200,      /* of statements and expressions in a template */
    JINJA_DEPTH_LIMIT = 2000,       /* the same while rendering, through all calls in progress */
    JINJA_STEP_LIMIT = 20000000,    /* turns of loops and calls, in one render */
    JINJA_TEXT_LIMIT = 64 << 20,    /* bytes of output, or of one string */
    JINJA_MEMORY_LIMIT = 512 << 20, /* bytes in a render's arena */
};

typedef struct Syntax Syntax;
typedef struct Render Render;

/* `{% TAG name(parameters), option=value %} body {% endTAG %}`, as `macro` is. Parameters and
 * options may be left out. */
typedef struct Definition {
    const char *tag, *name;
    Span span;     /* from the opening tag to the closing one */
    Value options; /* a dict; an option whose value is no plain constant is None */
    const Syntax *syntax;
    const struct Definition *next;
} Definition;

typedef struct Template {
    const Syntax *body;
} Template;

/* Whether `text` has any Jinja in it. */
bool jinja_has_markup(const char *text, size_t length);

/* Parses the text in `span`, whose source must outlive the template. NULL on error. */
const Template *jinja_parse(Arena *arena, Span span, Diagnostics *diags);
/* Parses only the definitions, and passes over what lies between them, Jinja or not. `tags`, which
 * ends in NULL, names the statements that make one. Gives the first, or NULL; those before an error
 * are kept. */
const Definition *jinja_parse_definitions(Arena *arena, Span span, const char *const *tags,
                                          Diagnostics *diags);

/* What a program adds to the language. Each may be NULL. */
typedef struct {
    Value (*global)(Render *render, const char *name); /* ABSENT for an unknown name */
    const struct Native *filters;                      /* see object.h */
    GPtrArray *(*names)(Render *render); /* globals to suggest for a misspelt one, in the arena */
} Host;

/* One thread's rendering. The host fills in the first group and zeroes the rest; its own struct may
 * start with this. Any number of templates may be rendered, also from within a native function. */
struct Render {
    const Host *host;
    Arena *arena; /* takes every value that is made */
    Diagnostics *diags;
    bool lenient; /* calling an undefined value, or looking into one, gives an undefined value */
    /* A template whose Source has no path is none of the user's. What goes wrong in it is placed
     * at the nearest call from one that is, or failing that here. */
    Span origin;

    Span at;           /* the expression being evaluated: in a native function, its call */
    bool changed_lent; /* see value_lend */

    /* The interpreter's own. */
    const struct Frame *frame; /* the innermost macro call */
    struct Output *output;
    GString *buffer; /* a stack of strings under construction */
    Value returned;  /* by jinja_return, on its way to the macro's caller */
    unsigned depth, steps;
};

/* Appends the template's output to `out`, or with NULL discards it. */
bool jinja_render(Render *render, const Template *template, MappedText *out);
/* The output as a string; but if it all comes from one `{{ expression }}` and `native` is set, the
 * expression's own value. FAILED on error. */
Value jinja_evaluate(Render *render, const Template *template, bool native);

/* The arguments of a call. */
typedef struct {
    const Value *items;
    unsigned count;
    Value keywords; /* a dict, or ABSENT */
} Arguments;

Value jinja_call(Render *render, Value callable, Arguments arguments);
/* Calls a definition as a macro. It sees the host's globals, not its template's variables. */
Value jinja_call_definition(Render *render, const Definition *definition, Arguments arguments);
/* A list of what such a call would give each parameter, defaults included. */
Value jinja_match_arguments(Render *render, const Definition *definition, Arguments arguments);

/* For native functions, which return what these return. jinja_fail reports an error at render->at,
 * with the macro calls that led there. jinja_return leaves the innermost macro with `value`. */
Value jinja_fail(Render *render, const char *format, ...) G_GNUC_PRINTF(2, 3);
Value jinja_return(Render *render, Value value);
/* The innermost, or the outermost, of the user's places that led to render->at. */
Span jinja_place(const Render *render, bool outermost);

/* The value of a Python literal such as `[1, 'a', None]`, or ABSENT if `text` is not one. */
Value jinja_literal(Arena *arena, const char *text);
