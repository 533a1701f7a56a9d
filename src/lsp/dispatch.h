/* JSON-RPC: checks each message and hands it to its handler. */
#pragma once

#include "lsp/server.h"

/* Deals with a message, or with NULL for one that could not be read. False if it is a request that
 * must be offered again once a check is done. */
bool dispatch_message(Server *server, const json_t *message);

/* If `message` cancels a request, that request's id; else NULL. */
const json_t *dispatch_cancelled_id(const json_t *message);
/* Whether `message` is the request with this id. If so, it is answered as cancelled. */
bool dispatch_cancel(Server *server, const json_t *message, const json_t *id);
