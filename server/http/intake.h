/* What libmicrohttpd calls as a request comes in. Each takes the Service as its context. */
#pragma once

#include "http/microhttpd.h"

void intake_connection(void *service, struct MHD_Connection *http, void **connection,
                       enum MHD_ConnectionNotificationCode event);

/* Called with the headers, then with each piece of the body, and then once more. */
enum MHD_Result intake_request(void *service, struct MHD_Connection *http, const char *path,
                               const char *method, const char *version, const char *piece,
                               size_t *piece_size, void **request);

void intake_completed(void *service, struct MHD_Connection *http, void **request,
                      enum MHD_RequestTerminationCode reason);
