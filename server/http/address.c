#include "http/address.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

#include "flags.h"

struct addrinfo *address_resolve(const Settings *settings) {
    char host[NI_MAXHOST], port[NI_MAXSERV];
    const char *bare = settings->host + (*settings->host == '[');
    snprintf(host, sizeof host, "%.*s", (int)strcspn(bare, "]"), bare);
    snprintf(port, sizeof port, "%zu", settings->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int error = getaddrinfo(host, port, &hints, &found);
    if (!error)
        return found;
    complain("can't resolve --host %s: %s", settings->host, gai_strerror(error));
    return NULL;
}

bool address_is_loopback(const struct addrinfo *address) {
    if (address->ai_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address->ai_addr)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address->ai_addr)->sin_addr.s_addr) >> 24 ==
           IN_LOOPBACKNET;
}

static void set_option(int socket, int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof value);
}

int address_listen(const struct addrinfo *address, const Settings *settings) {
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener >= 0) {
        set_option(listener, SOL_SOCKET, SO_REUSEADDR, true);
        set_option(listener, IPPROTO_TCP, TCP_NODELAY, true);
        if (address->ai_family == AF_INET6)
            set_option(listener, IPPROTO_IPV6, IPV6_V6ONLY, false);
        if (bind(listener, address->ai_addr, address->ai_addrlen) == 0 &&
            listen(listener, SOMAXCONN) == 0)
            return listener;
    }
    complain("can't listen on %s port %zu: %s; choose another with --host or --port",
             settings->host, settings->port, strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

void address_print(FILE *out, int socket) {
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getsockname(socket, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    fprintf(out, strchr(host, ':') ? "http://[%s]:%s\n" : "http://%s:%s\n", host, port);
}
