#include "http/monitor.h"

#include <signal.h>
#include <unistd.h>

#include "http/log.h"

/* Nanoseconds between two looks: while there are jobs, and otherwise. */
enum { BUSY_TICK = 8000000, IDLE_TICK = 30000000 };

/* The time allowed for headers that are on their way, and for last replies to leave. */
static const double GRACE_SECONDS = 1;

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

static bool can_work(Service *service) {
    return workers_tend(&service->workers);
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
static bool watch(Service *service, Condition *holds, double seconds) {
    sigset_t signals = stop_signals();
    for (double end = clock_seconds() + seconds; holds(service) && clock_seconds() < end;) {
        admission_watch(&service->admission);
        connections_watch(&service->connections);
        body_cache_tend(&service->body_share.cache);
        bool alert = has_jobs(service) || service->state != SERVICE_READY;
        struct timespec tick = {.tv_nsec = alert ? BUSY_TICK : IDLE_TICK};
        if (sigtimedwait(&signals, NULL, &tick) > 0)
            return false;
    }
    return true;
}

/* A second signal ends the wait. */
static void drain(Service *service) {
    service->state = service->settings.drain_delay > 0 ? SERVICE_LEAVING : SERVICE_DRAINING;
    log_message("draining");
    bool patient = watch(service, can_work, service->settings.drain_delay);
    service->state = SERVICE_DRAINING;
    if (patient && watch(service, has_fresh_connections, GRACE_SECONDS))
        watch(service, has_jobs, service->settings.drain_timeout);
}

bool monitor_run(Service *service, struct MHD_Daemon *daemon) {
    bool signalled = !watch(service, can_work, INFINITY);
    if (signalled)
        drain(service);
    else
        log_message("the fork server has died, so no job can run");

    int listener = mhd->MHD_quiesce_daemon(daemon);
    shutdown(listener, SHUT_RDWR);
    admission_close(&service->admission);
    admission_watch(&service->admission);
    watch(service, has_requests, GRACE_SECONDS);
    mhd->MHD_stop_daemon(daemon);
    close(listener);
    return signalled;
}
