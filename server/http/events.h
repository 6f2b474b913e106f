/* A render as server-sent events: `progress` while it lasts, then one `result` or one `error`. */
#pragma once

#include "http/request.h"

/* Starts the render of a request that has joined admission. False closes the connection. */
bool events_begin(Request *request);

/* Stops the render if it still runs, and frees the stream if there is one. */
void events_end(Request *request);
