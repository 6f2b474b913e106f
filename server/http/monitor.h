/* The main thread's work while the server runs: deadlines, hang-ups, memory and shutting down. */
#pragma once

#include <microhttpd.h>

#include "http/service.h"

/* To be called before any other thread starts, so that the signals reach only the monitor. */
void monitor_claim_signals(void);

/* Returns after SIGTERM or SIGINT, once the requests have drained and the daemon has stopped. */
void monitor_run(Service *service, struct MHD_Daemon *daemon);
