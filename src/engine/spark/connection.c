/* Opens and releases the session on the server, and the workers' ways to it. */
#include "engine/spark/spark.h"

enum { OPEN_SECONDS = 60, RELEASE_SECONDS = 5 };

/* The target's own settings come after these. */
static const Setting DEFAULTS[] = {
    /* Or ${x} vanishes, even from a string. */
    {"spark.sql.variable.substitute", "false"},
    /* Or a cast that fails gives NULL, and an overflow wraps round. */
    {"spark.sql.ansi.enabled", "true"},
    /* Or INSERT OVERWRITE empties the partitions that it does not write. */
    {"spark.sql.sources.partitionOverwriteMode", "dynamic"},
    {"spark.sql.session.timeZone", "UTC"},
    {"spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"},
    /* For spark_commit. */
    {"spark.sql.scripting.enabled", "true"},
};

static void add_pair(GPtrArray *pairs, Arena *arena, const Setting *setting) {
    Pb__Pair *pair = arena_create(arena, Pb__Pair);
    pb__pair__init(pair);
    pair->key = (char *)setting->key;
    pair->value = (char *)setting->value;
    g_ptr_array_add(pairs, pair);
}

/* The first request with a new id makes the session. */
static bool configure(SparkEngine *engine, const Channel *channel, Diagnostics *diags) {
    GPtrArray *list = arena_list(engine->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(DEFAULTS); i++)
        add_pair(list, engine->arena, &DEFAULTS[i]);
    LIST_EACH (Setting, setting, engine->base.target->settings)
        add_pair(list, engine->arena, setting);
    Pb__Pairs pairs = PB__PAIRS__INIT;
    pairs.pairs = (Pb__Pair **)list->pdata;
    pairs.n_pairs = list->len;
    Pb__ConfigOperation operation = PB__CONFIG_OPERATION__INIT;
    operation.set = &pairs;
    Pb__ConfigRequest request = PB__CONFIG_REQUEST__INIT;
    request.session_id = engine->session_id;
    request.user = &engine->user;
    request.operation = &operation;
    g_autoptr(GrpcCall) call = grpc_start(channel, "Config", &request.base, OPEN_SECONDS);
    const Pb__ConfigResponse *reply =
        grpc_reply(call, &pb__config_response__descriptor, true, diags);
    if (reply)
        engine->server_session_id = arena_strdup(engine->arena, reply->server_session_id);
    return reply != NULL;
}

static bool start_session(SparkEngine *engine, Diagnostics *diags) {
    pb__user__init(&engine->user);
    engine->user.id = (char *)engine->address.user;
    engine->session_id = arena_take(engine->arena, g_uuid_string_random());
    g_autoptr(Session) session = spark_connect(&engine->base, diags);
    if (!configure(engine, &spark_session(session)->channel, diags))
        return false;
    LIST_EACH (char, statement, engine->base.target->setup)
        if (!session_run(session, diags, "%s", statement))
            return false;
    return true;
}

Engine *spark_open(const Target *target, EngineAccess access, Diagnostics *diags) {
    if (access != ACCESS_READ && access != ACCESS_WRITE) {
        diag_error(diags, NO_SPAN, "Spark has no scratch database");
        return NULL;
    }
    curl_global_init(CURL_GLOBAL_DEFAULT);
    Arena *arena = arena_new();
    SparkEngine *engine = arena_create(arena, SparkEngine);
    *engine = (SparkEngine){.base = {&smelt_engine, target}, .arena = arena};
    if (address_parse(target, arena, &engine->address, diags) && start_session(engine, diags))
        return &engine->base;
    spark_close(&engine->base, NULL);
    return NULL;
}

/* If this fails, the server drops the session once it has been idle for long enough. */
static void release_session(SparkEngine *engine) {
    Pb__ReleaseRequest request = PB__RELEASE_REQUEST__INIT;
    request.session_id = engine->session_id;
    request.user = &engine->user;
    g_autoptr(Session) session = spark_connect(&engine->base, NULL);
    g_autoptr(GrpcCall) call = grpc_start(&spark_session(session)->channel, "ReleaseSession",
                                          &request.base, RELEASE_SECONDS);
    grpc_reply(call, &pb__empty__descriptor, false, NULL);
}

bool spark_close(Engine *base, G_GNUC_UNUSED Diagnostics *diags) {
    SparkEngine *engine = (SparkEngine *)base;
    if (engine->server_session_id)
        release_session(engine);
    arena_free(engine->arena);
    curl_global_cleanup();
    return true;
}

char *spark_unique_name(const char *prefix) {
    return g_strdup_printf("%s%08x%08x", prefix, g_random_int(), g_random_int());
}

Session *spark_connect(Engine *engine, G_GNUC_UNUSED Diagnostics *diags) {
    SparkSession *session = g_new0(SparkSession, 1);
    session->base.engine = engine;
    session->channel = (Channel){&((SparkEngine *)engine)->address, curl_multi_init()};
    session->upload_view = spark_unique_name("smelt__upload_");
    return &session->base;
}

void spark_disconnect(Session *session) {
    curl_multi_cleanup(spark_session(session)->channel.connections);
    g_free(spark_session(session)->upload_view);
    g_free(session);
}

void spark_interrupt(Session *session) {
    spark_session(session)->interrupted = true;
}
