/* gRPC's framing and statuses on top of libcurl. */
#include "engine/spark/grpc.h"

#include "base/interrupt.h"
#include "engine/spark/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    FRAME_HEADER = 5, /* a flag for compression, then the length */
    STATUS_NONE = -1,
    STATUS_UNAUTHENTICATED = 16,
    POLL_MILLISECONDS = 50,
    CONNECT_SECONDS = 10,
    KEEPALIVE_SECONDS = 10,
};

struct GrpcCall {
    const Channel *channel;
    CURL *easy;
    struct curl_slist *headers;
    uint8_t *request;
    GByteArray *received;      /* what has arrived and is not yet unpacked */
    ProtobufCMessage *message; /* the latest */
    int status;
    char *status_text;
    bool begun, finished;
    CURLcode result;
    char result_text[CURL_ERROR_SIZE];
};

static size_t receive_body(char *bytes, size_t size, size_t count, void *data) {
    g_byte_array_append(((GrpcCall *)data)->received, (uint8_t *)bytes, size * count);
    return size * count;
}

/* The status comes in the trailers, or for an early refusal in the headers. */
static size_t receive_header(char *bytes, size_t size, size_t count, void *data) {
    GrpcCall *call = data;
    g_autofree char *line = g_strstrip(g_strndup(bytes, size * count));
    if (g_str_has_prefix(line, "grpc-status:")) {
        call->status = atoi(strchr(line, ':') + 1);
    } else if (g_str_has_prefix(line, "grpc-message:")) {
        g_free(call->status_text);
        call->status_text = g_uri_unescape_string(strchr(line, ':') + 1, NULL);
    }
    /* After an early refusal the server reads no more, and libcurl would go on sending for ever. */
    return !*line && call->status > 0 ? 0 : size * count;
}

static void set_request(GrpcCall *call, const ProtobufCMessage *request) {
    size_t size = protobuf_c_message_get_packed_size(request);
    uint32_t length = GUINT32_TO_BE(size);
    call->request = g_malloc0(FRAME_HEADER + size);
    memcpy(call->request + 1, &length, sizeof length);
    protobuf_c_message_pack(request, call->request + FRAME_HEADER);
    curl_easy_setopt(call->easy, CURLOPT_POSTFIELDS, call->request);
    curl_easy_setopt(call->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)(FRAME_HEADER + size));
    curl_easy_setopt(call->easy, CURLOPT_UPLOAD_BUFFERSIZE, size > 1 << 20 ? 1L << 20 : 1L << 16);

    call->headers = curl_slist_append(NULL, "content-type: application/grpc");
    call->headers = curl_slist_append(call->headers, "te: trailers");
    LIST_EACH (char, header, call->channel->address->headers)
        call->headers = curl_slist_append(call->headers, header);
    curl_easy_setopt(call->easy, CURLOPT_HTTPHEADER, call->headers);
    curl_easy_setopt(call->easy, CURLOPT_USERAGENT, "smelt/" SMELT_VERSION);
}

static void set_connection(CURL *easy, const Address *address, const char *method) {
    g_autofree char *url =
        g_strdup_printf("%s://%s/spark.connect.SparkConnectService/%s",
                        address->tls ? "https" : "http", address->server, method);
    curl_easy_setopt(easy, CURLOPT_URL, url);
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_2_PRIOR_KNOWLEDGE);
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPIDLE, (long)KEEPALIVE_SECONDS);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPINTVL, (long)KEEPALIVE_SECONDS);
    /* libcurl 7.88 fails the second call on a connection without TLS. */
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)!address->tls);
    curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, (long)!address->tls);
    const char *authorities = g_getenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH");
    if (authorities)
        curl_easy_setopt(easy, CURLOPT_CAINFO, authorities);
}

GrpcCall *grpc_start(const Channel *channel, const char *method, const ProtobufCMessage *request,
                     long timeout) {
    GrpcCall *call = g_new(GrpcCall, 1);
    *call = (GrpcCall){channel, curl_easy_init(), .received = g_byte_array_new(),
                       .status = STATUS_NONE};
    set_connection(call->easy, channel->address, method);
    set_request(call, request);
    curl_easy_setopt(call->easy, CURLOPT_TIMEOUT, timeout);
    curl_easy_setopt(call->easy, CURLOPT_ERRORBUFFER, call->result_text);
    curl_easy_setopt(call->easy, CURLOPT_WRITEFUNCTION, receive_body);
    curl_easy_setopt(call->easy, CURLOPT_WRITEDATA, call);
    curl_easy_setopt(call->easy, CURLOPT_HEADERFUNCTION, receive_header);
    curl_easy_setopt(call->easy, CURLOPT_HEADERDATA, call);
    curl_easy_setopt(call->easy, CURLOPT_PRIVATE, call);
    curl_multi_add_handle(channel->connections, call->easy);
    return call;
}

static void keep_message(GrpcCall *call, ProtobufCMessage *message) {
    protobuf_c_message_free_unpacked(call->message, NULL);
    call->message = message;
}

void grpc_free(GrpcCall *call) {
    if (!call)
        return;
    curl_multi_remove_handle(call->channel->connections, call->easy);
    curl_easy_cleanup(call->easy);
    curl_slist_free_all(call->headers);
    keep_message(call, NULL);
    g_byte_array_unref(call->received);
    g_free(call->request);
    g_free(call->status_text);
    g_free(call);
}

/* Moves all of the channel's calls on. */
static void pump(CURLM *connections) {
    int count;
    curl_multi_poll(connections, NULL, 0, POLL_MILLISECONDS, NULL);
    curl_multi_perform(connections, &count);
    for (CURLMsg *news; (news = curl_multi_info_read(connections, &count));) {
        GrpcCall *call;
        curl_easy_getinfo(news->easy_handle, CURLINFO_PRIVATE, (char **)&call);
        call->finished = true;
        call->result = news->data.result;
    }
}

static long http_status(const GrpcCall *call) {
    long status = 0;
    curl_easy_getinfo(call->easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static void report_broken_call(const GrpcCall *call, Diagnostics *diags) {
    const char *server = call->channel->address->server;
    const char *cause = *call->result_text ? call->result_text
                        : call->result     ? curl_easy_strerror(call->result)
                                           : "the reply has no end";
    Diagnostic *error =
        diag_error(diags, NO_SPAN, "%s Spark at %s: %s",
                   http_status(call) ? "lost the connection to" : "cannot reach", server, cause);
    if (call->result == CURLE_PEER_FAILED_VERIFICATION)
        diag_hint(error, "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH can name the certificates to trust");
    else if (!http_status(call))
        diag_hint(error, "check that the server runs, and connect_url's host, port and use_ssl");
}

static GrpcEvent fail(const GrpcCall *call, const char *sql, Diagnostics *diags) {
    const char *server = call->channel->address->server;
    long http = http_status(call);
    if (call->status == STATUS_UNAUTHENTICATED || http == 401 || http == 403)
        diag_hint(diag_error(diags, NO_SPAN, "Spark at %s refused the token, or wants one", server),
                  "end connect_url with /;token=${SPARK_TOKEN}");
    else if (call->status > 0)
        spark_report_error(call->status_text ? call->status_text : "", sql, diags);
    else if (http && http != 200)
        diag_error(diags, NO_SPAN, "%s answered with HTTP status %ld, not as Spark Connect does",
                   server, http);
    else
        report_broken_call(call, diags);
    return GRPC_FAILED;
}

static GrpcEvent fail_on_reply(const GrpcCall *call, const char *fault, Diagnostics *diags) {
    diag_error(diags, NO_SPAN, "Spark at %s sent a reply that %s", call->channel->address->server,
               fault);
    return GRPC_FAILED;
}

static GrpcEvent take_message(GrpcCall *call, const ProtobufCMessageDescriptor *type,
                              Diagnostics *diags) {
    GByteArray *received = call->received;
    if (received->len < FRAME_HEADER)
        return GRPC_WAITING;
    if (http_status(call) != 200)
        return fail(call, NULL, diags);
    uint32_t length;
    memcpy(&length, received->data + 1, sizeof length);
    length = GUINT32_FROM_BE(length);
    if (received->data[0])
        return fail_on_reply(call, "is not plain gRPC", diags);
    if (length > GRPC_MESSAGE_LIMIT)
        return fail_on_reply(call, "is over the limit of 128 MiB", diags);
    if (received->len - FRAME_HEADER < length)
        return GRPC_WAITING;
    keep_message(call,
                 protobuf_c_message_unpack(type, NULL, length, received->data + FRAME_HEADER));
    g_byte_array_remove_range(received, 0, FRAME_HEADER + length);
    return call->message ? GRPC_MESSAGE : fail_on_reply(call, "cannot be read", diags);
}

bool grpc_has_begun(const GrpcCall *call) {
    return call->begun;
}

GrpcEvent grpc_next(GrpcCall *call, const ProtobufCMessageDescriptor *type, const void **message,
                    const char *sql, Diagnostics *diags) {
    GrpcEvent event = take_message(call, type, diags);
    *message = call->message;
    if (event != GRPC_WAITING)
        return event;
    if (!call->finished) {
        call->begun = true;
        pump(call->channel->connections);
        return GRPC_WAITING;
    }
    if (call->status != 0)
        return fail(call, sql, diags);
    return call->received->len ? fail_on_reply(call, "is cut short", diags) : GRPC_DONE;
}

const void *grpc_reply(GrpcCall *call, const ProtobufCMessageDescriptor *type, bool heeds_ctrl_c,
                       Diagnostics *diags) {
    const void *reply = NULL;
    GrpcEvent event = GRPC_WAITING;
    while (event == GRPC_WAITING || event == GRPC_MESSAGE)
        event = heeds_ctrl_c && !interrupt_check(diags)
                    ? GRPC_FAILED
                    : grpc_next(call, type, &reply, NULL, diags);
    if (event == GRPC_DONE && !reply)
        fail_on_reply(call, "is empty", diags);
    return event == GRPC_DONE ? reply : NULL;
}
