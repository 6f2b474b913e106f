/* Telling a client that has left from one that has only shut its sending side.
 *
 * The two look alike until something is sent: the first then resets the connection. */
#pragma once

#include <stdbool.h>

typedef struct {
    int socket;
    enum {
        PROBE_INTERIM,    /* a 100 Continue, which every HTTP/1.1 client must pass over */
        PROBE_IMPOSSIBLE, /* HTTP/1.0 has none, so a shut side is taken for a hang-up */
        PROBE_NEEDLESS,   /* it has been sent, or the reply is a stream that does as well */
    } probe;
} Caller;

/* Never waits. Nothing else may write to the socket meanwhile, unless no probe is needed. */
bool caller_has_left(Caller *caller);
