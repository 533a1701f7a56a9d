/* The binder's process: an empty DuckDB with no way to files or the network. */
#include "analysis/binder.h"

#include "base/json.h"
#include "engine/engine.h"

#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

/* SIGPROF ends the process after this much processor time. Zero lifts the limit. */
static void limit_time(json_int_t milliseconds) {
    struct itimerval timer = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

static json_t *failure(BindOutcome outcome, const Diagnostics *diags) {
    const Diagnostic *error = diagnostics_first_error(diags);
    /* After such an error DuckDB refuses everything. The parent starts another child. */
    if (g_strcmp0(error->code, "INTERNAL") == 0 || g_strcmp0(error->code, "FATAL") == 0)
        _exit(1);
    return json_pack("{s:i, s:o, s:o, s:o, s:I}", "outcome", outcome, "error",
                     json_text(error->message), "hint", json_text(error->hint), "code",
                     json_text(error->code), "offset", (json_int_t)error->sql_offset);
}

static json_t *answer(Session *session, const json_t *request) {
    g_auto(Diagnostics) diags = {0};
    size_t index;
    json_t *statement;
    json_array_foreach (json_object_get(request, "tables"), index, statement)
        if (!session_run(session, &diags, "%s", json_string_value(statement)))
            return failure(BIND_BAD_TABLE, &diags);

    g_autoptr(Arena) arena = arena_new();
    Columns columns;
    const char *select = json_get_text(request, "select");
    if (!session_ops(session)->describe(session, select ? select : "", arena, &columns, &diags))
        return failure(BIND_REFUSED, &diags);
    json_t *list = json_array();
    for (unsigned i = 0; i < columns.count; i++)
        json_array_append_new(list,
                              json_pack("{s:o, s:o}", "name", json_text(columns.items[i].name),
                                        "type", json_text(columns.items[i].engine_type)));
    return json_pack("{s:i, s:o}", "outcome", BIND_TYPED, "columns", list);
}

void binder_serve(void) {
    g_auto(Diagnostics) diags = {0};
    Target target = {.name = "analysis",
                     .dialect = &DIALECT_DUCKDB,
                     .catalog = "memory",
                     .schema = "main",
                     .location = ":memory:"};
    Engine *engine = engine_open(&target, ACCESS_SANDBOX, &diags);
    Session *session = engine ? engine->ops->connect(engine, &diags) : NULL;
    /* Types do not depend on the plan, and the optimizer is most of the work. */
    if (session)
        session_run(session, NULL, "PRAGMA disable_optimizer");

    g_autofree char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;) {
        g_autoptr(json_t) request = json_loads(line, 0, NULL);
        limit_time(json_integer_value(json_object_get(request, "cpu_ms")));
        g_autoptr(json_t) reply = session ? answer(session, request) : failure(BIND_BROKEN, &diags);
        limit_time(0);
        g_autofree char *text = json_dumps(reply, JSON_COMPACT);
        dprintf(STDIN_FILENO, "%s\n", text);
    }
    session_close(session);
    engine_close(engine, NULL);
}
