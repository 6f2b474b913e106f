#include "http/monitor.h"

#include <signal.h>
#include <unistd.h>

#include "http/log.h"

/* Nanoseconds between two looks: while new requests wait, while any run, and otherwise. */
enum { PRESSED_TICK = 3000000, BUSY_TICK = 10000000, IDLE_TICK = 30000000 };

/* The time allowed for headers that are on their way, and for last replies to leave. */
static const double GRACE_SECONDS = 1;

typedef struct {
    Service *service;
    size_t jobs_seen;
} Monitor;

typedef bool Condition(Service *service);

static sigset_t stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    return signals;
}

void monitor_claim_signals(void) {
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
}

static bool always(Service *service) {
    (void)service;
    return true;
}

static bool has_jobs(Service *service) {
    size_t ended = service->jobs_ended;
    return service->jobs_accepted > ended;
}

static bool has_fresh_connections(Service *service) {
    return connections_count(&service->connections).fresh;
}

static bool has_requests(Service *service) {
    ConnectionCounts connections = connections_count(&service->connections);
    return connections.open > connections.idle;
}

/* Keeps watch while the condition holds, for this long at most. False if a signal cut it short. */
static bool watch(Monitor *monitor, Condition *holds, double seconds) {
    Service *service = monitor->service;
    sigset_t signals = stop_signals();
    for (double end = clock_seconds() + seconds; holds(service) && clock_seconds() < end;) {
        bool pressed = admission_watch(&service->admission);
        connections_watch(&service->connections);
        size_t ended = service->jobs_ended;
        bool busy = has_jobs(service) || ended != monitor->jobs_seen;
        heap_watch(&service->heap, busy);
        monitor->jobs_seen = ended;
        bool alert = busy || service->state != SERVICE_READY;
        struct timespec tick = {.tv_nsec = pressed ? PRESSED_TICK : alert ? BUSY_TICK : IDLE_TICK};
        if (sigtimedwait(&signals, NULL, &tick) > 0)
            return false;
    }
    return true;
}

/* A second signal ends the wait. */
static void drain(Monitor *monitor) {
    Service *service = monitor->service;
    service->state = service->settings.drain_delay > 0 ? SERVICE_LEAVING : SERVICE_DRAINING;
    log_message("draining");
    bool patient = watch(monitor, always, service->settings.drain_delay);
    service->state = SERVICE_DRAINING;
    if (patient && watch(monitor, has_fresh_connections, GRACE_SECONDS))
        watch(monitor, has_jobs, service->settings.drain_timeout);
}

void monitor_run(Service *service, struct MHD_Daemon *daemon) {
    Monitor monitor = {.service = service};
    watch(&monitor, always, INFINITY);
    drain(&monitor);

    int listener = MHD_quiesce_daemon(daemon);
    shutdown(listener, SHUT_RDWR);
    admission_close(&service->admission);
    admission_watch(&service->admission);
    watch(&monitor, has_requests, GRACE_SECONDS);
    MHD_stop_daemon(daemon);
    close(listener);
}
