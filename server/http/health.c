/* `raypost health`: a readiness probe for images that have no curl. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "flags.h"
#include "http/address.h"

enum { PATIENCE_SECONDS = 5 };

static const char USAGE[] =
    "Usage: raypost health [FLAG]...\n\n"
    "Exits with 0 if the server at this address is ready, and otherwise with 1.\n";

/* The status of /readyz, or 0 with errno set. */
static int ask(const struct addrinfo *address) {
    static const char QUESTION[] = "GET /readyz HTTP/1.0\r\nHost: localhost\r\n\r\n";
    int server = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0), status = 0;
    if (server < 0)
        return 0;
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(server, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(server, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    char answer[1024] = "";
    errno = EPROTO;
    if (connect(server, address->ai_addr, address->ai_addrlen) == 0 &&
        send(server, QUESTION, strlen(QUESTION), MSG_NOSIGNAL) > 0 &&
        recv(server, answer, sizeof answer - 1, MSG_WAITALL) > 0)
        sscanf(answer, "HTTP/%*s %3d", &status);
    close(server);
    return status;
}

int command_health(const Kernel *kernel, char **arguments) {
    (void)kernel;
    Settings settings;
    if (!settings_read(&settings, SCOPE_ADDRESS, arguments, USAGE))
        return settings.help ? EXIT_SUCCESS : EXIT_USAGE;
    struct addrinfo *address = address_resolve(&settings);
    if (!address)
        return EXIT_FAILURE;
    int status = ask(address);
    if (status == 200)
        puts("ready");
    else if (status)
        complain("the server isn't ready: /readyz gave %d", status);
    else
        complain("no answer from %s port %zu: %s", settings.host, settings.port, strerror(errno));
    freeaddrinfo(address);
    return status == 200 ? EXIT_SUCCESS : EXIT_FAILURE;
}
