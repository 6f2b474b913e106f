/* Running a request's job, in its turn. */
#pragma once

#include "http/request.h"

/* For a request that has joined admission. Waits for its turn, and leaves what the action yields in
 * request->run. It makes no call to libmicrohttpd, so any thread may run it. */
bool work_run(Request *request, Action action);
