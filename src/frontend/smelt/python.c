/* Python models: functions under @model that return SQL. */
#include "base/child.h"
#include "base/embedded.h"
#include "base/interrupt.h"
#include "base/program.h"
#include "base/text.h"
#include "frontend/smelt/loader.h"
#include "frontend/smelt/sections.h"

/* A model can look for others by tags that only running them reveals, so they are run again until
 * the tags stay the same. */
enum { ROUND_LIMIT = 5 };

#define DECORATED "^[ \\t]*@(?:(?:%s)\\.model|%s)\\b(?:.*\\R)+?[ \\t]*def[ \\t]+([^\\s(]+)"

typedef struct {
    Place place;
    const Source *source;
    GArray *names; /* of Span: the functions that look like models, without running anything */
} PythonFile;

/* `name`, and the other name that an import gives it, as alternatives of a pattern. */
static char *imported_names(const char *text, const char *import, const char *name) {
    g_autofree char *expression = g_strdup_printf("%s\\b%s\\s+as\\s+(\\w+)", import, name);
    g_autoptr(GRegex) pattern = g_regex_new(expression, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *alias =
        g_regex_match(pattern, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return g_strjoin("|", name, alias, NULL);
}

static GRegex *decorated_functions(const char *text) {
    g_autofree char *modules = imported_names(text, "import .*", "smelt");
    g_autofree char *decorators =
        imported_names(text, "from smelt import (?:\\([^)]*|.*)", "model");
    g_autofree char *expression = g_strdup_printf(DECORATED, modules, decorators);
    return g_regex_new(expression, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
}

void python_consider(Loader *loader, Place place) {
    const Source *source =
        workspace_read(loader->project->workspace, loader->arena, place.path, loader->diags);
    if (!source || !strstr(source->text, "model"))
        return;
    PythonFile *file = arena_create(loader->arena, PythonFile);
    *file = (PythonFile){place, source, g_array_new(FALSE, FALSE, sizeof(Span))};
    arena_adopt(loader->arena, file->names, (GDestroyNotify)g_array_unref);
    g_autoptr(GRegex) pattern = decorated_functions(source->text);
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;
    for (g_regex_match(pattern, source->text, 0, &match);
         g_match_info_matches(match) && g_match_info_fetch_pos(match, 1, &start, &end);
         g_match_info_next(match, NULL)) {
        Span name = span_of(source, start, end);
        g_array_append_val(file->names, name);
    }
    if (file->names->len)
        arena_append(loader->arena, &loader->python_files, file);
}

static const char *name_text(Loader *loader, Span name) {
    return arena_strndup(loader->arena, span_text(name), span_length(name));
}

/* Where the function is defined. One that was made some other way is put at the first. */
static Span find_name(const PythonFile *file, const char *name) {
    for (unsigned i = 0; i < file->names->len; i++) {
        Span span = g_array_index(file->names, Span, i);
        if (span_length(span) == strlen(name) && g_str_has_prefix(span_text(span), name))
            return span;
    }
    return g_array_index(file->names, Span, 0);
}

static json_t *describe(Loader *loader, const char *path, const GPtrArray *segments,
                        const Yaml *frontmatter) {
    g_autofree char *address = text_join(segments, ".");
    g_autofree char *directory = g_path_get_dirname(path);
    g_autoptr(GString) name = g_string_new(NULL);
    sql_append_segments(name, segments);
    GPtrArray *tags =
        model_tags(loader, address, segments->pdata[segments->len - 1], frontmatter, NULL);
    return json_pack("{so so so so}", "name", json_text(name->str), "tags", json_text_list(tags),
                     "directory", json_text(directory), "path", json_text(path));
}

/* SQL in a Python string is usually indented, frontmatter and all. */
static Span generated_sql(Loader *loader, const PythonFile *file, const char *name,
                          const char *sql) {
    g_autoptr(GString) text = g_string_new(sql);
    const char *first = sql + strspn(sql, "\r\n");
    g_autofree char *indent = g_strdup_printf("\n%.*s", (int)strspn(first, " \t"), first);
    if (g_str_has_prefix(first + strspn(first, " \t"), "---"))
        g_string_replace(text, indent, "\n", 0);
    const char *label = arena_printf(loader->arena, "SQL of %s in %s", name, file->place.path);
    return loader_generated(loader, label, text->str, find_name(file, name));
}

static json_t *describe_python(Loader *loader, const PythonFile *file, const char *name,
                               const char *sql) {
    Span yaml = sql ? section_open(generated_sql(loader, file, name, sql), NULL).yaml : NO_SPAN;
    return describe(loader, file->place.path,
                    address_segments(loader->arena, file->place.folder, name),
                    yaml.source ? yaml_parse(loader->arena, yaml, YAML_UNIQUE_KEYS, NULL) : NULL);
}

/* Every model, as find_models sees it. `answer` is the last round's, or NULL. */
static json_t *describe_models(Loader *loader, const json_t *answer) {
    json_t *models = json_array(), *model;
    LIST_EACH (Entry, entry, loader->entries)
        if (entry->node->kind == NODE_MODEL)
            json_array_append_new(
                models, describe(loader, entry->node->path, entry->node->fqn, entry->settings));
    for (unsigned i = 0; i < loader->python_files->len; i++) {
        const PythonFile *file = loader->python_files->pdata[i];
        const json_t *results = json_object_get(json_array_get(answer, i), "models");
        for (unsigned j = 0; !results && j < file->names->len; j++) {
            const char *name = name_text(loader, g_array_index(file->names, Span, j));
            json_array_append_new(models, describe_python(loader, file, name, NULL));
        }
        size_t index;
        json_array_foreach (results, index, model)
            json_array_append_new(models,
                                  describe_python(loader, file, json_get_text(model, "name"),
                                                  json_get_text(model, "sql")));
    }
    return models;
}

static json_t *new_request(Loader *loader) {
    json_t *files = json_array(), *roots = json_array();
    LIST_EACH (PythonFile, file, loader->python_files)
        json_array_append_new(files, json_pack("{so ss}", "path", json_text(file->place.path),
                                               "text", file->source->text));
    LIST_EACH (const char, root, loader->smelt->roots) {
        g_autofree char *absolute = workspace_path(loader->project->workspace, root);
        json_array_append_new(roots, json_text(absolute));
    }
    json_array_append_new(roots, json_text(loader->project->workspace->root));
    return json_pack("{so so so}", "files", files, "roots", roots, "models",
                     describe_models(loader, NULL));
}

/* The answer in which the tags have stopped changing, or NULL with an error. */
static json_t *ask_until_settled(Loader *loader, Child *python, const char *program, Span span) {
    g_autoptr(json_t) request = new_request(loader);
    for (unsigned round = 0; round < ROUND_LIMIT; round++) {
        g_autoptr(json_t) answer = child_ask(python, request, (ChildLimits){0});
        if (!answer) {
            if (interrupt_check(loader->diags))
                diag_error(loader->diags, span, "\"%s\" stopped before the Python models had run",
                           program);
            return NULL;
        }
        g_autoptr(json_t) models = describe_models(loader, answer);
        if (json_equal(models, json_object_get(request, "models")))
            return g_steal_pointer(&answer);
        json_object_set(request, "models", models);
    }
    diag_error(loader->diags, span,
               "the Python models' tags still change after the limit of %d rounds", ROUND_LIMIT);
    return NULL;
}

/* A result for each file, or NULL with an error. */
static json_t *run_files(Loader *loader) {
    const char *program = g_getenv("SMELT_PYTHON");
    if (!program || !*program)
        program = loader->smelt->python ? loader->smelt->python : "python3";
    Span span = find_name(loader->python_files->pdata[0], "");
    g_autoptr(GError) error = NULL;
    /* -B keeps compiled files out of the project. */
    Child *python = child_start(
        program, WORDS(program, "-B", "-c", embedded_file("frontend/smelt/smelt.py")->text),
        loader->project->workspace->root, &error);
    if (!python) {
        diag_hint(diag_error(loader->diags, span, "cannot start Python: %s", error->message),
                  "name an interpreter in SMELT_PYTHON, or as \"python\" in smelt.yml");
        return NULL;
    }
    json_t *answer = ask_until_settled(loader, python, program, span);
    (answer ? child_finish : child_kill)(python);
    return answer;
}

/* The text of a line of a traceback, without its indent. */
static Span frame_span(Loader *loader, const json_t *frame) {
    const char *path = json_get_text(frame, "path");
    const Source *source =
        path ? workspace_read(loader->project->workspace, loader->arena, path, NULL) : NULL;
    if (!source)
        return NO_SPAN;
    const char *at = source->text;
    for (json_int_t line = json_integer_value(json_object_get(frame, "line"));
         line > 1 && strchr(at, '\n'); line--)
        at = strchr(at, '\n') + 1;
    size_t start = at + strspn(at, " \t") - source->text;
    return span_of(source, start, start + strcspn(source->text + start, "\r\n"));
}

static void report_exception(Loader *loader, const json_t *result, Span fallback) {
    enum { FRAMES_SHOWN = 5 };
    const json_t *trace = json_object_get(result, "trace");
    Span innermost = frame_span(loader, json_array_get(trace, 0));
    Diagnostic *error = diag_error(loader->diags, innermost.source ? innermost : fallback, "%s",
                                   json_get_text(result, "error"));
    for (size_t i = 1; i < MIN(json_array_size(trace), FRAMES_SHOWN); i++)
        diag_relate(error, frame_span(loader, json_array_get(trace, i)), "called from here");
}

/* A model that was not run, or failed, is a node without SQL, so that references to it hold. */
static void add_models(Loader *loader, const PythonFile *file, const json_t *result) {
    const json_t *models = json_object_get(result, "models");
    if (result && !models)
        report_exception(loader, result, find_name(file, ""));
    for (unsigned i = 0; !models && i < file->names->len; i++) {
        Span name = g_array_index(file->names, Span, i);
        loader_add(loader, NODE_MODEL, file->place, name_text(loader, name), name);
    }
    for (size_t i = 0; i < json_array_size(models); i++) {
        const json_t *model = json_array_get(models, i);
        const char *sql = json_get_text(model, "sql");
        Place place = file->place;
        place.stem = arena_strdup(loader->arena, json_get_text(model, "name"));
        Span name = find_name(file, place.stem);
        if (sql) {
            sql_file_read(loader, place, generated_sql(loader, file, place.stem, sql), name);
        } else {
            report_exception(loader, model, name);
            loader_add(loader, NODE_MODEL, place, place.stem, name);
        }
    }
}

void python_run(Loader *loader) {
    g_autoptr(json_t) answer =
        loader->python_files && loader->project->options.may_run_code ? run_files(loader) : NULL;
    for (unsigned i = 0; i < list_length(loader->python_files); i++)
        add_models(loader, loader->python_files->pdata[i], json_array_get(answer, i));
}
