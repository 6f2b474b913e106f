/* `raypost serve`: starting the service. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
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

const Microhttpd *mhd;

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
    return mhd->MHD_start_daemon(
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
    service->budget.reserve = service->workers.setup.reserve;
    body_share_begin(&service->body_share, settings);
    connections_begin(&service->connections, settings);
    admission_begin(&service->admission, settings);
}

static bool load_http_library(Service *service) {
    Job job;
    job_begin(&job, &service->budget, NULL, service->settings.limits);
    job.load_library = loader_load;
    mhd = microhttpd_library(&job);
    job_end(&job);
    return mhd || complain("%s", job.problem.detail);
}

static bool try_a_worker(Service *service) {
    Worker *worker = workers_take(&service->workers);
    if (!worker)
        return complain("can't start a worker process: %s", strerror(errno));
    service->confined = worker->confined;
    workers_put_back(&service->workers, worker);
    return true;
}

static bool serve(Service *service, int listener) {
    allow_many_sockets();
    monitor_claim_signals();
    begin_service(service);
    if (!load_http_library(service) || !try_a_worker(service))
        return false;
    struct MHD_Daemon *daemon = start_daemon(service, listener);
    if (!daemon)
        return complain("can't start the server's threads");
    printf("raypost %s %slistening on ", RAYPOST_VERSION,
           service->confined ? "" : "(NOT CONFINED, as the kernel offers no seccomp) ");
    address_print(stdout, listener);
    fflush(stdout);
    return monitor_run(service, daemon);
}

static int listen_and_serve(Service *service) {
    const Settings *settings = &service->settings;
    struct addrinfo *address = address_resolve(settings);
    if (!address)
        return EXIT_USAGE;
    bool allowed = guard_begin(&service->guard, settings, address_is_loopback(address));
    int listener = allowed ? address_listen(address, settings) : -1;
    freeaddrinfo(address);
    if (!allowed)
        return EXIT_USAGE;
    return listener >= 0 && serve(service, listener) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_serve(const Kernel *kernel, char **arguments) {
    Service service = {0};
    const Settings *settings = &service.settings;
    if (!settings_read(&service.settings, SCOPE_ALL, arguments, USAGE))
        return settings->help ? EXIT_SUCCESS : EXIT_USAGE;
    WorkerSetup setup = {
        .kernel = kernel,
        .threads = settings->workers,
        .max_memory = settings->max_memory,
        /* For what no job counts: connections, stacks, and what workers keep between jobs. */
        .reserve = settings->max_memory / 8,
        .limits = settings->limits,
        .own_group = true};
    if (!workers_start(&service.workers, setup, 0))
        return EXIT_FAILURE;
    int status = listen_and_serve(&service);
    workers_stop(&service.workers);
    return status;
}
