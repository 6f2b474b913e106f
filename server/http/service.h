/* All that the requests of one server share.
 *
 * Each connection has a thread, on which its requests are straight-line code from the first header
 * to the last byte, so a slow request stalls no other. That thread hands a job to a worker process
 * and supervises it. Admission bounds how many compute at once. The main thread is the monitor. */
#pragma once

#include "http/admission.h"
#include "http/body.h"
#include "http/connections.h"
#include "http/guard.h"
#include "http/metrics.h"
#include "supervisor/workers.h"

typedef enum {
    SERVICE_READY,
    SERVICE_LEAVING,  /* /readyz fails, so that balancers stop sending, but work is still taken */
    SERVICE_DRAINING, /* only what was accepted is finished */
} ServiceState;

typedef struct Service {
    Settings settings;
    Workers workers;
    bool confined; /* they are */
    _Atomic ServiceState state;

    Guard guard;
    Connections connections;
    Admission admission;
    Budget budget;
    BodyShare body_share;
    Metrics metrics;

    atomic_size_t jobs_accepted, jobs_ended;
    atomic_uint_least64_t next_request_id;
} Service;
