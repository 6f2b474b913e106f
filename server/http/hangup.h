/* Telling a client that has left from one that has only shut its sending side.
 *
 * The two look alike until something is sent: the first then resets the connection. A proxy may
 * swallow a write or two before it passes that on, and a client that has shut one side may leave
 * later, so the probes go on for as long as the job does. */
#pragma once

#include <stdbool.h>

#define PROBE_SECONDS 0.015

typedef struct {
    int socket;
    enum {
        PROBE_INTERIM,    /* a 100 Continue, which every HTTP/1.1 client must pass over */
        PROBE_IMPOSSIBLE, /* HTTP/1.0 has none, so a shut side is taken for a hang-up */
        PROBE_NEEDLESS,   /* the reply is a stream, which does as well */
    } probe;
    double last_probe;
} Caller;

bool caller_has_shut(const Caller *caller);

/* Never waits. Nothing else may write to the socket meanwhile, unless no probe is needed. */
bool caller_has_left(Caller *caller);
