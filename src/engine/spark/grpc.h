/* gRPC calls to Spark Connect's service, over libcurl's HTTP/2. A call moves only while its reader
 * asks for more, so a large reply is never held whole. */
#pragma once

#include "engine/spark/address.h"

#include <curl/curl.h>
#include <protobuf-c/protobuf-c.h>

/* Spark refuses a larger request, and sends no larger reply. */
enum { GRPC_MESSAGE_LIMIT = 128 << 20 };

/* A way to a server, used by one thread at a time. */
typedef struct {
    const Address *address;
    CURLM *connections;
} Channel;

typedef struct GrpcCall GrpcCall;

typedef enum {
    GRPC_WAITING, /* nothing yet: ask again */
    GRPC_MESSAGE,
    GRPC_DONE,
    GRPC_FAILED,
} GrpcEvent;

/* Starts a call. A `timeout` of 0 seconds means none. */
GrpcCall *grpc_start(const Channel *channel, const char *method, const ProtobufCMessage *request,
                     long timeout);
/* Drops a call, which the server does not take for a wish to stop. Accepts NULL. */
void grpc_free(GrpcCall *call);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GrpcCall, grpc_free)

/* Whether any of the request can have left. Nothing does before the first grpc_next. */
bool grpc_has_begun(const GrpcCall *call);
/* Waits a moment at most for what comes next. A message, of the given type, belongs to the call
 * and lasts until the next one. `sql` is what the request holds, or NULL: errors point into it. */
GrpcEvent grpc_next(GrpcCall *call, const ProtobufCMessageDescriptor *type, const void **message,
                    const char *sql, Diagnostics *diags);
/* Waits for the end of a call that has one reply, and returns that, or NULL. */
const void *grpc_reply(GrpcCall *call, const ProtobufCMessageDescriptor *type, bool heeds_ctrl_c,
                       Diagnostics *diags);
