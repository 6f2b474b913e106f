/* Running a request's job, in its turn. */
#pragma once

#include "http/request.h"

/* For a request that has joined admission. Waits for its turn, and leaves what the action yields in
 * request->run. It makes no call to libmicrohttpd, so any thread may run it. */
bool work_run(Request *request, Action action);

/* Its parts: the run on a request's body, and any run with a ticket that has joined. */
Run *work_prepare(Request *request, Action action);
bool work_take_turn(Turn *turn, Workers *workers, Run *run);
