#include "http/hangup.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "base/job.h"

static int state_of(const Caller *caller) {
    struct pollfd state = {.fd = caller->socket, .events = POLLRDHUP | POLLOUT};
    return poll(&state, 1, 0) > 0 ? state.revents : 0;
}

bool caller_has_shut(const Caller *caller) {
    return state_of(caller) & POLLRDHUP;
}

bool caller_has_left(Caller *caller) {
    static const char INTERIM[] = "HTTP/1.1 100 Continue\r\n\r\n";
    int state = state_of(caller);
    if (state & (POLLHUP | POLLERR))
        return true;
    if (!(state & POLLRDHUP) || caller->probe == PROBE_NEEDLESS)
        return false;
    if (caller->probe == PROBE_IMPOSSIBLE)
        return true;
    if (!(state & POLLOUT) || clock_seconds() < caller->last_probe + PROBE_SECONDS)
        return false;
    caller->last_probe = clock_seconds();
    return send(caller->socket, INTERIM, strlen(INTERIM), MSG_DONTWAIT | MSG_NOSIGNAL) !=
           (ssize_t)strlen(INTERIM);
}
