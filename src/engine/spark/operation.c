/* Runs a plan on the server, and stops it. */
#include "engine/spark/spark.h"

#include "base/interrupt.h"
#include "sql/lexer.h"

enum { STOP_SECONDS = 5, STOP_REPEAT_MICROS = G_USEC_PER_SEC / 2 };

struct Operation {
    SparkSession *session;
    char *id;
    const char *sql; /* or NULL */
    bool heeds_interrupts;
    bool ended;
    GrpcCall *call;
};

static Operation *start_plan(Session *session, Pb__Plan *plan, const char *sql) {
    Operation *operation = g_new(Operation, 1);
    *operation =
        (Operation){spark_session(session), g_uuid_string_random(), sql, .heeds_interrupts = true};
    operation->session->interrupted = false;
    Pb__ExecuteRequest request = PB__EXECUTE_REQUEST__INIT;
    request.session_id = spark_engine(session)->session_id;
    request.server_session_id = spark_engine(session)->server_session_id;
    request.user = &spark_engine(session)->user;
    request.operation_id = operation->id;
    request.plan = plan;
    operation->call = grpc_start(&operation->session->channel, "ExecutePlan", &request.base, 0);
    return operation;
}

static bool is_command(const char *sql) {
    SqlToken first = sql_next_token(sql, 0, strlen(sql), true);
    return sql_is_any(&(SqlTokens){sql, &first, 0}, 0,
                      "alter begin create describe drop insert show");
}

/* Any statement can be sent as a query, but a command's result then costs a job on the cluster. A
 * query that is sent as a command is not run. */
Operation *operation_start(Session *session, const char *sql) {
    Pb__Sql text = PB__SQL__INIT;
    text.query = (char *)sql;
    Pb__Relation root = PB__RELATION__INIT;
    root.sql = &text;
    Pb__Plan plan = PB__PLAN__INIT;
    Pb__SqlCommand statement = PB__SQL_COMMAND__INIT;
    statement.input = &root;
    Pb__Command command = PB__COMMAND__INIT;
    command.sql = &statement;
    if (is_command(sql))
        plan.command = &command;
    else
        plan.root = &root;
    return start_plan(session, &plan, sql);
}

static ProtobufCBinaryData part_of(const Pb__ExecuteResponse *response) {
    const Pb__Relation *result =
        response->command_result ? response->command_result->relation : NULL;
    if (result && result->local)
        return result->local->data;
    return response->batch ? response->batch->data : (ProtobufCBinaryData){0};
}

/* The part of the result that has come, if one has. */
static ProtobufCBinaryData advance(Operation *operation, GrpcEvent *event, Diagnostics *diags) {
    const void *message;
    *event = grpc_next(operation->call, &pb__execute_response__descriptor, &message, operation->sql,
                       diags);
    operation->ended = *event == GRPC_DONE || *event == GRPC_FAILED;
    return *event == GRPC_MESSAGE ? part_of(message) : (ProtobufCBinaryData){0};
}

bool operation_next(Operation *operation, ProtobufCBinaryData *out, Diagnostics *diags) {
    *out = (ProtobufCBinaryData){0};
    GrpcEvent event = GRPC_WAITING;
    while (!operation->ended && !out->len) {
        if (operation->heeds_interrupts && (operation->session->interrupted || interrupt_raised()))
            return diag_fail(diags, NO_SPAN, "interrupted");
        *out = advance(operation, &event, diags);
    }
    return event != GRPC_FAILED;
}

static bool send_interrupt(const Operation *operation) {
    SparkEngine *engine = spark_engine(&operation->session->base);
    Pb__InterruptRequest request = PB__INTERRUPT_REQUEST__INIT;
    request.session_id = engine->session_id;
    request.user = &engine->user;
    request.operation_id = operation->id;
    g_autoptr(GrpcCall) call =
        grpc_start(&operation->session->channel, "Interrupt", &request.base, STOP_SECONDS);
    return grpc_reply(call, &pb__empty__descriptor, false, NULL) != NULL;
}

/* Hanging up would leave the server at work. It is asked again and again, because it ignores the
 * id of a request that it has not yet read. */
static void stop(Operation *operation) {
    int64_t now = g_get_monotonic_time(), ask = now, give_up = now + STOP_SECONDS * G_USEC_PER_SEC;
    for (GrpcEvent event; !operation->ended && now < give_up; now = g_get_monotonic_time()) {
        if (now >= ask && !send_interrupt(operation))
            return;
        ask = now >= ask ? now + STOP_REPEAT_MICROS : ask;
        advance(operation, &event, NULL);
    }
}

void operation_close(Operation *operation) {
    if (!operation)
        return;
    if (grpc_has_begun(operation->call))
        stop(operation);
    grpc_free(operation->call);
    g_free(operation->id);
    g_free(operation);
}

/* Waits for the end, without a look at the result, and closes the operation. */
static bool finish(Operation *operation, Diagnostics *diags) {
    ProtobufCBinaryData part;
    bool ok = true;
    while (ok && !operation->ended)
        ok = operation_next(operation, &part, diags);
    operation_close(operation);
    return ok;
}

bool spark_run(Session *session, const char *head, const char *select, Diagnostics *diags) {
    g_autofree char *sql = g_strconcat(head, select, NULL);
    g_auto(Diagnostics) own = {0};
    bool ok = finish(operation_start(session, sql), &own);
    engine_shift_offsets(&own, select ? strlen(head) : G_MAXINT);
    diagnostics_move(diags, &own);
    return ok;
}

bool spark_commit(Session *session, const char *statements, Diagnostics *diags) {
    g_autofree char *script = g_strconcat("BEGIN ", statements, " END", NULL);
    Operation *operation = operation_start(session, script);
    operation->heeds_interrupts = false;
    operation->sql = NULL;
    return finish(operation, diags);
}

bool spark_upload(Session *session, const GByteArray *stream, Diagnostics *diags) {
    Pb__LocalRelation local = PB__LOCAL_RELATION__INIT;
    local.has_data = true;
    local.data = (ProtobufCBinaryData){stream->len, stream->data};
    Pb__Relation input = PB__RELATION__INIT;
    input.local = &local;
    Pb__CreateView view = PB__CREATE_VIEW__INIT;
    view.input = &input;
    view.name = spark_session(session)->upload_view;
    view.replace = true;
    Pb__Command command = PB__COMMAND__INIT;
    command.create_view = &view;
    Pb__Plan plan = PB__PLAN__INIT;
    plan.command = &command;
    return finish(start_plan(session, &plan, NULL), diags);
}
