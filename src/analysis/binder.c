/* The parent's side of the binder: starts the child, asks it, and gives up on it. */
#include "analysis/binder.h"

#include "base/interrupt.h"
#include "base/json.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_MS = 50,
    /* The child stops itself by processor time. This catches one that waits instead. */
    WAIT_LIMIT_SECONDS = 30,
};

struct Binder {
    GPid child;         /* or 0 */
    int socket;         /* the child's standard input */
    GHashTable *tables; /* what the child holds: a lower-case name -> its columns */
};

Binder *binder_new(void) {
    Binder *binder = g_new0(Binder, 1);
    binder->tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return binder;
}

static void stop_child(Binder *binder) {
    if (!binder->child)
        return;
    kill(binder->child, SIGKILL);
    while (waitpid(binder->child, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(binder->socket);
    g_hash_table_remove_all(binder->tables);
    binder->child = 0;
}

void binder_free(Binder *binder) {
    stop_child(binder);
    g_hash_table_unref(binder->tables);
    g_free(binder);
}

static bool start_child(Binder *binder, Diagnostics *diags) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return diag_fail(diags, NO_SPAN, "cannot start the type checker: %s", g_strerror(errno));
    const char *arguments[] = {"/proc/self/exe", "smelt", BINDER_COMMAND, NULL};
    g_autoptr(GError) error = NULL;
    g_spawn_async_with_fds(NULL, (char **)arguments, NULL,
                           G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO |
                               G_SPAWN_STDOUT_TO_DEV_NULL,
                           NULL, NULL, &binder->child, ends[1], -1, -1, &error);
    close(ends[1]);
    binder->socket = ends[0];
    if (!error)
        return true;
    close(ends[0]);
    return diag_fail(diags, NO_SPAN, "cannot start the type checker: %s", error->message);
}

/* Statements that make the tables which the child lacks, or holds with other columns. */
static json_t *missing_tables(Binder *binder, const GPtrArray *tables) {
    json_t *statements = json_array();
    LIST_EACH (const BinderTable, table, tables) {
        g_autofree char *name = g_strconcat(table->schema, ".", table->name, NULL);
        g_autofree char *key = g_ascii_strdown(name, -1);
        if (g_strcmp0(g_hash_table_lookup(binder->tables, key), table->columns) == 0)
            continue;
        if (g_hash_table_insert(binder->tables, g_strdup(table->schema), NULL))
            json_array_append_new(statements,
                                  json_sprintf("CREATE SCHEMA IF NOT EXISTS %s", table->schema));
        json_array_append_new(
            statements, json_sprintf("CREATE OR REPLACE TABLE %s (%s)", name, table->columns));
        g_hash_table_insert(binder->tables, g_steal_pointer(&key), g_strdup(table->columns));
    }
    return statements;
}

static bool send_request(Binder *binder, const BindRequest *request) {
    g_autoptr(json_t) message =
        json_pack("{s:o, s:o, s:i}", "tables", missing_tables(binder, request->tables), "select",
                  json_text(request->select), "cpu_ms", request->cpu_ms);
    g_autoptr(GString) line = g_string_new(NULL);
    json_append(line, message, JSON_COMPACT);
    g_string_append_c(line, '\n');
    for (size_t sent = 0; sent < line->len;) {
        ssize_t count = send(binder->socket, line->str + sent, line->len - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        sent += (size_t)MAX(count, 0);
    }
    return true;
}

/* NULL if the child has died, or is no longer waited for. */
static json_t *receive_reply(Binder *binder) {
    g_autoptr(GString) line = g_string_new(NULL);
    int64_t deadline = g_get_monotonic_time() + (int64_t)WAIT_LIMIT_SECONDS * G_USEC_PER_SEC;
    while (!line->len || line->str[line->len - 1] != '\n') {
        if (interrupt_raised() || g_get_monotonic_time() > deadline)
            return NULL;
        if (poll(&(struct pollfd){.fd = binder->socket, .events = POLLIN}, 1, POLL_MS) <= 0)
            continue;
        char bytes[16 << 10];
        ssize_t count = read(binder->socket, bytes, sizeof bytes);
        if (count <= 0)
            return NULL;
        g_string_append_len(line, bytes, count);
    }
    return json_loadb(line->str, line->len, 0, NULL);
}

static Columns read_columns(Arena *arena, const json_t *list) {
    Columns columns = {arena_array(arena, Column, json_array_size(list)), json_array_size(list)};
    for (unsigned i = 0; i < columns.count; i++) {
        const char *type = json_get_text(json_array_get(list, i), "type");
        columns.items[i] = (Column){
            .name = arena_strdup(arena, json_get_text(json_array_get(list, i), "name")),
            .type = column_type_parse(type),
            .engine_type = arena_strdup(arena, type),
        };
    }
    return columns;
}

static void read_error(const json_t *reply, Diagnostics *diags) {
    const char *hint = json_get_text(reply, "hint");
    Diagnostic *error = diag_error(diags, NO_SPAN, "%s", json_get_text(reply, "error"));
    error->sql_offset = json_integer_value(json_object_get(reply, "offset"));
    error->code = g_intern_string(json_get_text(reply, "code"));
    if (hint)
        diag_hint(error, "%s", hint);
}

BindOutcome binder_bind(Binder *binder, const BindRequest *request, Arena *arena, Columns *out,
                        Diagnostics *diags) {
    if (!binder->child && !start_child(binder, diags))
        return BIND_BROKEN;
    g_autoptr(json_t) reply = send_request(binder, request) ? receive_reply(binder) : NULL;
    if (!reply) {
        stop_child(binder);
        return BIND_GAVE_UP;
    }
    BindOutcome outcome = (BindOutcome)json_integer_value(json_object_get(reply, "outcome"));
    if (outcome == BIND_TYPED)
        *out = read_columns(arena, json_object_get(reply, "columns"));
    else
        read_error(reply, diags);
    if (outcome == BIND_BAD_TABLE)
        g_hash_table_remove_all(binder->tables);
    return outcome;
}
