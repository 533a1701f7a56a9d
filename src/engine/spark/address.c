/* Reads a connect_url. No message quotes any of it, since a slip can put the token anywhere. */
#include "engine/spark/address.h"

#include <string.h>

enum { DEFAULT_PORT = 15002 };

static bool is_loopback(const char *host) {
    return g_ascii_strcasecmp(host, "localhost") == 0 || strcmp(host, "::1") == 0 ||
           (g_hostname_is_ip_address(host) && g_str_has_prefix(host, "127."));
}

static bool fits_header(const char *name, const char *value) {
    return g_regex_match_simple("^[\\w.-]+$", name, G_REGEX_DOLLAR_ENDONLY, 0) &&
           g_regex_match_simple("^[ -~]*$", value, G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);
}

static bool add_header(Address *address, Arena *arena, const char *name, const char *value) {
    g_ptr_array_add(address->headers, arena_printf(arena, "%s: %s", name, value));
    return fits_header(name, value);
}

/* Keys that Spark's clients give no meaning to are headers, for gateways that want them. */
static const char *read_parameter(Address *address, Arena *arena, const char *key,
                                  const char *value, const char **token) {
    if (strcmp(key, "token") == 0) {
        *token = value;
    } else if (strcmp(key, "user_id") == 0) {
        address->user = value;
    } else if (strcmp(key, "session_id") == 0) {
        return "has a session_id, but smelt needs a session of its own";
    } else if (strcmp(key, "use_ssl") == 0) {
        address->tls = g_ascii_strcasecmp(value, "true") == 0;
        if (!address->tls && g_ascii_strcasecmp(value, "false") != 0)
            return "has a use_ssl that is neither true nor false";
    } else if (!add_header(address, arena, strcmp(key, "user_agent") ? key : "user-agent", value)) {
        return "has a parameter that cannot be sent as a header";
    }
    return NULL;
}

static const char *read_parameters(Address *address, Arena *arena, const char *text,
                                   const char **token) {
    g_auto(GStrv) parameters = g_strsplit(text, ";", -1);
    for (char **parameter = parameters; *parameter; parameter++) {
        if (!**parameter)
            continue;
        char *equals = strchr(*parameter, '=');
        char *value = equals ? g_uri_unescape_string(equals + 1, NULL) : NULL;
        if (!value)
            return "has a parameter that is not key=value";
        *equals = '\0';
        const char *fault =
            read_parameter(address, arena, *parameter, arena_take(arena, value), token);
        if (fault)
            return fault;
    }
    return NULL;
}

/* Returns what is wrong with the URL, or NULL. */
static const char *read_url(Address *address, Arena *arena, const char *url) {
    g_autoptr(GUri) uri = url ? g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL) : NULL;
    const char *host = uri ? g_uri_get_host(uri) : NULL;
    if (!host || strcmp(g_uri_get_scheme(uri), "sc") != 0 || g_uri_get_userinfo(uri) ||
        g_uri_get_query(uri) || g_uri_get_fragment(uri) ||
        !g_regex_match_simple("^[\\w.:-]+$", host, 0, 0) ||
        !g_regex_match_simple("^(/?$|/;)", g_uri_get_path(uri), 0, 0))
        return "is not a Spark Connect URL";
    int port = g_uri_get_port(uri) < 0 ? DEFAULT_PORT : g_uri_get_port(uri);
    address->server = arena_printf(arena, strchr(host, ':') ? "[%s]:%d" : "%s:%d", host, port);

    const char *path = g_uri_get_path(uri), *token = g_getenv("SPARK_CONNECT_AUTHENTICATE_TOKEN");
    const char *fault = read_parameters(address, arena, *path ? path + 1 : path, &token);
    if (fault || !token || !*token)
        return fault;
    /* A token never leaves this machine in the clear. */
    address->tls |= !is_loopback(host);
    return add_header(address, arena, "authorization", arena_printf(arena, "Bearer %s", token))
               ? NULL
               : "has a token that cannot be sent as a header";
}

bool address_parse(const Target *target, Arena *arena, Address *out, Diagnostics *diags) {
    *out = (Address){.user = g_get_user_name(), .headers = arena_list(arena)};
    const char *fault = read_url(out, arena, target->location);
    if (fault)
        diag_hint(diag_error(diags, target->span, "the connect_url of target \"%s\" %s",
                             target->name, fault),
                  "write sc://HOST:PORT, or sc://HOST:PORT/;use_ssl=true;token=${SPARK_TOKEN}");
    return !fault;
}
