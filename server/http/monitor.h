/* The main thread's work while the server runs: deadlines, hang-ups, idle workers, stopping. */
#pragma once

#include "http/microhttpd.h"
#include "http/service.h"

/* To be called before any other thread starts, so that the signals reach only the monitor. */
void monitor_claim_signals(void);

/* Returns after SIGTERM or SIGINT, once the requests have drained and the daemon has stopped.
 * False if it stopped because no more workers can start. */
bool monitor_run(Service *service, struct MHD_Daemon *daemon);
