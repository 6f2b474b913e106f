#include "http/guard.h"

#include <arpa/inet.h>
#include <errno.h>
#include <nettle/memops.h>
#include <stdlib.h>
#include <strings.h>

#include "flags.h"
#include "upload/field.h"

enum { MAX_TOKEN_BYTES = 4096 };

static bool set_token(Guard *guard, Bytes text, const char *source) {
    Bytes token = field_take(&text, '\0');
    bool usable = token.size && token.size < MAX_TOKEN_BYTES && !text.size;
    for (size_t i = 0; i < token.size; i++)
        usable &= token.data[i] >= ' ' && token.data[i] <= '~';
    if (!usable)
        return complain("%s must hold a token: one line of plain ASCII, under %d bytes", source,
                        MAX_TOKEN_BYTES);
    guard->token_digest = digest_of(token);
    guard->has_token = true;
    return true;
}

static bool read_token(Guard *guard, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return complain("can't read the token from %s: %s", path, strerror(errno));
    char text[2 * MAX_TOKEN_BYTES];
    size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return set_token(guard, (Bytes){text + mark, size - mark}, path);
}

bool guard_begin(Guard *guard, const Settings *settings, bool loopback) {
    *guard = (Guard){.settings = settings};
    const char *token = getenv("RAYPOST_TOKEN");
    if (settings->token_file
            ? !read_token(guard, settings->token_file)
            : token && *token && !set_token(guard, bytes_of(token), "RAYPOST_TOKEN"))
        return false;
    guard->checks_host = loopback && !guard->has_token;
    return loopback || guard->has_token || settings->allow_anonymous ||
           complain("other machines can reach %s, so set RAYPOST_TOKEN or --token-file; or let "
                    "anyone in with --allow-anonymous",
                    settings->host);
}

bool guard_accepts_token(const Guard *guard, const char *authorization) {
    if (!guard->has_token)
        return true;
    Bytes rest = field_of(authorization);
    if (!field_is(field_take(&rest, ' '), "Bearer"))
        return false;
    /* Comparing digests hides the token's length as well as its bytes. */
    Digest digest = digest_of(field_take(&rest, '\0'));
    return memeql_sec(&digest, &guard->token_digest, sizeof digest);
}

/* A page whose own name was made to resolve to loopback (DNS rebinding) still sends that name. */
bool guard_accepts_host(const Guard *guard, const char *host) {
    if (!guard->checks_host || !host)
        return true;
    char name[256];
    size_t size = *host == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":");
    if (size >= sizeof name)
        return false;
    snprintf(name, sizeof name, "%.*s", (int)size, host);
    const char *dot = strrchr(name, '.');
    struct in_addr address;
    return strcasecmp(dot ? dot + 1 : name, "localhost") == 0 || strcmp(name, "[::1]") == 0 ||
           strcasecmp(name, guard->settings->host) == 0 ||
           (inet_pton(AF_INET, name, &address) == 1 &&
            ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

bool guard_names_origin(const Guard *guard, const char *origin) {
    const Origins *origins = &guard->settings->allow_origin;
    for (size_t i = 0; origin && i < origins->count; i++) {
        for (Bytes rest = bytes_of(origins->lists[i]); rest.size;) {
            Bytes named = field_take(&rest, ',');
            named.size -= named.size && named.data[named.size - 1] == '/';
            if (field_is(named, origin) || field_is(named, "*"))
                return true;
        }
    }
    return false;
}

bool origin_has_host(const char *origin, const char *host) {
    const char *authority = strstr(origin, "://");
    return authority && host && strcasecmp(authority + 3, host) == 0;
}
