/* `raypost serve`: starting the service. */
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

#include "commands.h"
#include "flags.h"
#include "http/address.h"
#include "http/intake.h"
#include "http/monitor.h"

enum {
    CONNECTION_BUFFER_BYTES = 32 << 10, /* any larger, and each is mapped and faulted in afresh */
    SPARE_CONNECTIONS = 256, /* beyond --max-connections, to say 503 on and to answer probes */
};

static const char USAGE[] =
    "Usage: raypost serve [FLAG]...\n\n"
    "Serves the HTTP API and the upload page. Each flag is also an environment\n"
    "variable: --max-upload is RAYPOST_MAX_UPLOAD. Sizes may end in K, M or G.\n";

static void allow_many_sockets(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

static struct MHD_Daemon *start_daemon(Service *service, int listener) {
    unsigned connections = (unsigned)service->settings.max_connections + SPARE_CONNECTIONS;
    // clang-format off
    return MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
        0, NULL, NULL, intake_request, service,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, connections,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BUFFER_BYTES,
        MHD_OPTION_NOTIFY_CONNECTION, intake_connection, service,
        MHD_OPTION_NOTIFY_COMPLETED, intake_completed, service,
        MHD_OPTION_END);
    // clang-format on
}

static void begin_service(Service *service) {
    const Settings *settings = &service->settings;
    uint64_t first_id; /* random, so that the ids of replicas differ */
    if (getentropy(&first_id, sizeof first_id) == 0)
        service->next_request_id = first_id;
    service->budget.limit = settings->max_memory;
    /* For what no job counts: connections, stacks and the allocator's free lists. */
    service->budget.reserve = settings->max_memory / 8;
    heap_begin(&service->heap, &service->budget);
    body_share_begin(&service->body_share, settings);
    connections_begin(&service->connections, settings);
    admission_begin(&service->admission, settings);
}

static bool serve(Service *service, int listener) {
    allow_many_sockets();
    monitor_claim_signals();
    begin_service(service);
    service->pool = pool_start(service->settings.workers);
    struct MHD_Daemon *daemon = service->pool ? start_daemon(service, listener) : NULL;
    if (daemon) {
        printf("raypost %s listening on ", RAYPOST_VERSION);
        address_print(stdout, listener);
        fflush(stdout);
        monitor_run(service, daemon);
    }
    if (service->pool)
        pool_stop(service->pool);
    heap_end(&service->heap);
    return daemon || complain("can't start the server's threads; try fewer --workers");
}

int command_serve(const Kernel *kernel, char **arguments) {
    Service service = {.kernel = kernel};
    const Settings *settings = &service.settings;
    if (!settings_read(&service.settings, SCOPE_ALL, arguments, USAGE))
        return settings->help ? EXIT_SUCCESS : EXIT_USAGE;
    struct addrinfo *address = address_resolve(settings);
    if (!address)
        return EXIT_USAGE;
    bool allowed = guard_begin(&service.guard, settings, address_is_loopback(address));
    int listener = allowed ? address_listen(address, settings) : -1;
    freeaddrinfo(address);
    if (!allowed)
        return EXIT_USAGE;
    return listener >= 0 && serve(&service, listener) ? EXIT_SUCCESS : EXIT_FAILURE;
}
