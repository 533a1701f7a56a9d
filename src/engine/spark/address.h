/* What a connect_url says: sc://host:port/;key=value;key=value */
#pragma once

#include "engine/target.h"

#include "base/diagnostic.h"

typedef struct {
    const char *server; /* "host:port": all that a message may show of the URL */
    bool tls;
    const char *user;
    GPtrArray *headers; /* "name: value" for each request, the token among them */
} Address;

/* Reads the target's URL into the arena. */
bool address_parse(const Target *target, Arena *arena, Address *out, Diagnostics *diags);
