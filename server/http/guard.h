/* Who may call: the bearer token, and the checks that keep other sites' pages out. */
#pragma once

#include "digest.h"
#include "settings.h"

typedef struct {
    const Settings *settings;
    bool has_token, checks_host;
    Digest token_digest;
} Guard;

/* Reads the token. False after a complaint, as when the server would be open to a network. */
bool guard_begin(Guard *guard, const Settings *settings, bool loopback);

/* Each takes a header's value, which is NULL if the header is absent. */
bool guard_accepts_token(const Guard *guard, const char *authorization);
bool guard_accepts_host(const Guard *guard, const char *host);
bool guard_names_origin(const Guard *guard, const char *origin);
bool origin_has_host(const char *origin, const char *host);
