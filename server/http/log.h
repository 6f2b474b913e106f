/* One line of JSON on standard error for each event. Headers, queries and the text of problems
 * stay out, since they may hold a token or a file's content. */
#pragma once

#include "http/request.h"

void log_request(const Request *request);
void log_message(const char *message);

/* A number of milliseconds, to the microsecond. */
struct cJSON *json_milliseconds(double seconds);
