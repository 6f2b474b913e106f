#include "http/hangup.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>

bool caller_has_left(Caller *caller) {
    static const char INTERIM[] = "HTTP/1.1 100 Continue\r\n\r\n";
    struct pollfd state = {.fd = caller->socket, .events = POLLRDHUP};
    if (poll(&state, 1, 0) <= 0)
        return false;
    if (state.revents != POLLRDHUP || caller->probe == PROBE_IMPOSSIBLE)
        return true;
    if (caller->probe == PROBE_NEEDLESS)
        return false;
    caller->probe = PROBE_NEEDLESS;
    return send(caller->socket, INTERIM, strlen(INTERIM), MSG_DONTWAIT | MSG_NOSIGNAL) !=
           (ssize_t)strlen(INTERIM);
}
